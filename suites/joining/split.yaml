cases:
  - name: worked
    description: The left and the right half.
    op: SPLIT
    inputs:
      x: {data: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    params: {axis: 1, splits: 2}
    outputs:
      left: {expect: [[1, 2], [5, 6]]}
      right: {expect: [[3, 4], [7, 8]]}

  - name: sweep
    description: Along any axis but the first, each part is scattered through the input.
    op: SPLIT
    matrix:
      axis: [0, 1, -1]
    inputs:
      x: {shape: [3, 6, 15]}
    params: {axis: $axis, splits: 3}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: part_counts
    description: From one part to as many as the axis is long, at rank 5.
    op: SPLIT
    matrix:
      splits: [1, 2, 10]
    inputs:
      x: {shape: [2, 1, 3, 10, 2]}
    params: {axis: 3, splits: $splits}
