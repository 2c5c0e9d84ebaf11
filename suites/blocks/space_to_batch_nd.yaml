cases:
  - name: worked
    description: The padded row is 0, 1, 2, 3, and its cells go to two batches in turn.
    op: SPACE_TO_BATCH_ND
    inputs:
      image: {shape: [1, 1, 3, 1], data: [1, 2, 3]}
    params: {block_shape: [1, 2], paddings: [[0, 0], [1, 0]]}
    expect: [[[[0], [2]]], [[[1], [3]]]]

  - name: sweep
    description: >
      Blocks aren't square, and the input has batches of its own. Quantized, the padding is a zero
      point far from 0.
    op: SPACE_TO_BATCH_ND
    matrix:
      blocks:
        - {name: unpadded, shape: [2, 3], paddings: [[0, 0], [0, 0]]}
        - {name: padded, shape: [3, 2], paddings: [[2, 0], [1, 4]]}
        - {name: only_padded, shape: [1, 1], paddings: [[0, 1], [2, 0]]}
    inputs:
      image: {shape: [2, 4, 9, 5], data: {uniform: [-3, 1]}}
    params: {block_shape: $blocks.shape, paddings: $blocks.paddings}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]
