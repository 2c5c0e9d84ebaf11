cases:
  - name: worked
    description: The two batches take turns along the width.
    op: BATCH_TO_SPACE_ND
    inputs:
      image: {shape: [2, 1, 2, 1], data: [1, 2, 3, 4]}
    params: {block_shape: [1, 2]}
    expect: [[[[1], [3], [2], [4]]]]

  - name: sweep
    description: Blocks aren't square, and several batches remain, so that any other order shows.
    op: BATCH_TO_SPACE_ND
    matrix:
      block_shape: [[1, 1], [2, 3], [4, 1]]
    inputs:
      image: {shape: [12, 3, 4, 5]}
    params: {block_shape: $block_shape}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]
