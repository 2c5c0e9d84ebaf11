cases:
  - name: worked
    description: A new last dimension makes a column of a vector.
    op: EXPAND_DIMS
    inputs:
      x: {data: [1, 2, 3]}
    params: {axis: -1}
    expect: [[1], [2], [3]]

  - name: sweep
    description: A negative axis counts from the end of the output, not of the input.
    op: EXPAND_DIMS
    matrix:
      axis: [0, 2, 3, -1, -4]
    inputs:
      x: {shape: [2, 3, 5]}
    params: {axis: $axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: past_rank_4
    description: Many drivers hold only four dimensions, and must decline rather than drop one.
    op: EXPAND_DIMS
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {axis: 1}
