cases:
  - name: worked
    description: Rows become columns.
    op: TRANSPOSE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {perm: [1, 0]}
    expect: [[1, 4], [2, 5], [3, 6]]

  - name: sweep
    description: Every size differs, and most of these orders differ from their own inverse.
    op: TRANSPOSE
    matrix:
      perm: [[0, 1, 2, 3], [0, 3, 1, 2], [0, 2, 3, 1], [2, 0, 1, 3], [3, 2, 0, 1]]
    inputs:
      x: {shape: [2, 3, 5, 7]}
    params: {perm: $perm}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: perm_omitted
    description: The dimensions are reversed at every rank, not only for a matrix.
    op: TRANSPOSE
    matrix:
      shape: [[5], [3, 5], [2, 3, 5], [2, 3, 4, 5]]
    inputs:
      x: {shape: $shape}

  - name: tile_tails
    description: Kernels transpose in square tiles, and both sizes leave part of one over.
    op: TRANSPOSE
    inputs:
      x: {shape: [33, 67]}
    params: {perm: [1, 0]}
    variations: [float16, quant8]

  - name: perm_at_execution
    description: Every order gives the same shape, so only the values can show a wrong guess.
    op: TRANSPOSE
    inputs:
      x: {shape: [3, 3, 3]}
      perm: {type: int32, data: [1, 2, 0]}

  - name: zero_sized
    description: An empty tensor's dimensions move too.
    inputs:
      x: {shape: [2, 3, 5]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [0, 0, 0], size: [0, 3, 5]}, outputs: [empty]}
      - {op: TRANSPOSE, inputs: [empty], params: {perm: [2, 0, 1]}, outputs: [y]}
