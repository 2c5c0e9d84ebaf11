cases:
  - name: worked
    description: Each of the two squares becomes one cell, row by row.
    op: SPACE_TO_DEPTH
    inputs:
      image: {shape: [1, 2, 4, 1], data: [1, 2, 3, 4, 5, 6, 7, 8]}
    params: {block_size: 2}
    expect: [[[[1, 2, 5, 6], [3, 4, 7, 8]]]]

  - name: sweep
    description: A cell's channels must stay together. The largest block spans the whole height.
    op: SPACE_TO_DEPTH
    matrix:
      block_size: [1, 2, 3, 6]
    inputs:
      image: {shape: [2, 6, 12, 5]}
    params: {block_size: $block_size}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]
