cases:
  - name: worked
    description: The two greatest elements of each row, the greater first.
    op: TOPK_V2
    inputs:
      input: {data: [[3, 7, 1], [-5, -2, -1]]}
    params: {k: 2}
    outputs:
      values: {expect: [[7, 3], [-1, -2]]}
      indices: {expect: [[1, 0], [2, 1]]}

  - name: sweep
    description: >
      From one element to the whole row. The 13 values repeat out of step with the rows, so there
      are no ties.
    op: TOPK_V2
    matrix:
      shape: [[9], [4, 9], [2, 1, 3, 2, 9]]
      k: [1, 4, 9]
    inputs:
      input: {shape: $shape, data: {repeat: [3, -5, 0, 6, -2, 1, -6, 4, -1, 5, -4, 2, -3]}}
    params: {k: $k}
    variations: [float16, int32, quant8, quant8_signed]

  - name: long_rows
    description: The first row's indices need more than 8 bits.
    op: TOPK_V2
    inputs:
      input: {shape: [3, 283], data: {range: [0, 300]}}
    params: {k: 33}
    variations: [relaxed, float16, int32]

  - name: large_integers
    description: Neighbors past 2^24 are the same number in float32.
    op: TOPK_V2
    inputs:
      input: {type: int32, data: [1073741829, 1073741825, 1073741827, -2147483648, 1073741826]}
    params: {k: 4}
