cases:
  - name: worked
    description: The last column, and then the first.
    op: GATHER
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
      indices: {type: int32, data: [2, 0]}
    params: {axis: 1}
    expect: [[3, 1], [6, 4]]

  - name: sweep
    description: Indices are out of order and repeat. A matrix of them raises the rank.
    op: GATHER
    matrix:
      axis: [0, 1, -1]
      indices:
        - {name: vector, data: [2, 0, 2, 1, 2, 0]}
        - {name: matrix, data: [[1, 2, 0], [2, 2, 1]]}
    inputs:
      x: {shape: [3, 4, 5]}
    constants:
      indices: {type: int32, data: $indices.data}
    params: {axis: $axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: large_indices
    description: Indices that 16 bits can't hold, whether as integers or as floats.
    op: GATHER
    inputs:
      x: {shape: [70001]}
      indices: {type: int32, data: [70000, 2049, 0, 32769, 65537]}
    variations: [relaxed, quant8]
