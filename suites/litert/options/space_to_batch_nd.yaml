cases:
  - name: worked_sequence
    description: A zero goes in front, and the steps are dealt out to two batches.
    op: SPACE_TO_BATCH_ND
    inputs:
      x: {shape: [1, 3, 1], data: [1, 2, 3]}
    params: {block_shape: [2], paddings: [[1, 0]]}
    expect: [0, 2, 1, 3]

  - name: sequence
    description: A sequence has no width, as around a dilated convolution in one dimension.
    op: SPACE_TO_BATCH_ND
    inputs:
      x: {shape: [2, 11, 7], data: {uniform: [-1, 3]}}
    params: {block_shape: [3], paddings: [[1, 3]]}
    variations: [quant8, quant8_signed]
    tagged: {smoke: ["quant8_signed"]}
