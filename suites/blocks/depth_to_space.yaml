cases:
  - name: worked
    description: Eight channels become a square of four cells, each with two neighbouring channels.
    op: DEPTH_TO_SPACE
    inputs:
      image: {shape: [1, 1, 1, 8], data: [1, 2, 3, 4, 5, 6, 7, 8]}
    params: {block_size: 2}
    expect: [[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]]

  - name: sweep
    description: Several channels remain, which tells NNAPI's order from that of a pixel shuffle.
    op: DEPTH_TO_SPACE
    matrix:
      block_size: [1, 2, 3]
    inputs:
      image: {shape: [2, 3, 5, 36]}
    params: {block_size: $block_size}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: one_channel
    description: The whole depth becomes space, as in the last layer of an upscaling model.
    op: DEPTH_TO_SPACE
    inputs:
      image: {shape: [1, 3, 5, 16]}
    params: {block_size: 4}
    variations: [nchw, quant8]
