cases:
  - name: worked
    description: The greatest elements of the rows are 7 and -1.
    op: ARGMAX
    inputs:
      input: {data: [[3, 7, 1], [-5, -2, -1]]}
    params: {axis: 1}
    expect: [1, 2]

  - name: axes
    description: >
      Every axis, counted from either end. The 13 values repeat out of step with every axis, so
      there are no ties.
    op: ARGMAX
    matrix:
      along:
        - {name: rank_1, shape: [7], axis: 0}
        - {name: columns, shape: [5, 3], axis: 0}
        - {name: middle, shape: [2, 5, 3], axis: -2}
        - {name: batches, shape: [3, 2, 4, 5], axis: -4}
        - {name: height, shape: [2, 3, 4, 5], axis: 1}
        - {name: width, shape: [2, 3, 4, 5], axis: 2}
        - {name: depth, shape: [2, 3, 4, 5], axis: 3}
        - {name: rank_5, shape: [2, 3, 2, 4, 3], axis: -2}
    inputs:
      input: {shape: $along.shape, data: {repeat: [3, -5, 0, 6, -2, 1, -6, 4, -1, 5, -4, 2, -3]}}
    params: {axis: $along.axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: long_rows
    description: The first row's index needs more than 8 bits, and lies in the tail.
    op: ARGMAX
    inputs:
      input: {shape: [3, 283], data: {range: [0, 300]}}
    params: {axis: -1}
    variations: [float16, int32]

  - name: one_sign
    description: A search that starts from zero finds nothing.
    op: ARGMAX
    inputs:
      input: {data: [[-9, -7, -8, -2, -5], [-6, -8, -1, -9, -4]]}
    params: {axis: 1}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: large_integers
    description: Neighbors past 2^24 are the same number in float32.
    op: ARGMAX
    inputs:
      input: {type: int32, data: [-1073741829, -1073741828, -1073741827, -1073741826, -1073741825]}
    params: {axis: 0}
