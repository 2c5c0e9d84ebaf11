cases:
  - name: worked
    description: Along a new last axis, the two vectors become columns.
    op: PACK
    inputs:
      a: {data: [1, 2, 3]}
      b: {data: [4, 5, 6]}
    params: {axis: 1}
    expect: [[1, 4], [2, 5], [3, 6]]

  - name: sweep
    description: The number of tensors is unlike every dimension, so a misplaced axis shows.
    op: PACK
    matrix:
      axis: [0, 1, 2, 3]
    inputs:
      a: {shape: [2, 4, 5]}
      b: {shape: [2, 4, 5]}
    constants:
      c: {shape: [2, 4, 5]}
    params: {axis: $axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: one_tensor
    description: Only the rank grows, and here past four.
    op: PACK
    inputs:
      a: {shape: [2, 3, 4, 5]}
    params: {axis: 2}
