cases:
  - name: worked_crops
    description: Two batches interleave into one row, whose first cell is cut off.
    op: BATCH_TO_SPACE_ND
    inputs:
      x: {shape: [2, 1, 2, 1], data: [1, 3, 2, 4]}
    params: {block_shape: [1, 2], crops: [[0, 0], [1, 0]]}
    expect: [2, 3, 4]

  - name: crops
    description: Cells are cut from each side, fewer than a block or more.
    op: BATCH_TO_SPACE_ND
    matrix:
      cut:
        - {name: top, crops: [[1, 0], [0, 0]]}
        - {name: bottom, crops: [[0, 1], [0, 0]]}
        - {name: left, crops: [[0, 0], [2, 0]]}
        - {name: right, crops: [[0, 0], [0, 2]]}
        - {name: past_a_block, crops: [[3, 1], [4, 5]]}
    inputs:
      x: {shape: [12, 4, 5, 3]}
    params: {block_shape: [2, 3], crops: $cut.crops}
    variations: [float16, quant8_signed]
    tagged: {smoke: ["cut=past_a_block"]}

  - name: sequence
    description: A sequence has no width, as around a dilated convolution in one dimension.
    op: BATCH_TO_SPACE_ND
    inputs:
      x: {shape: [6, 5, 7]}
    params: {block_shape: [3], crops: [[1, 3]]}
    variations: [quant8_signed]
    tagged: {smoke: [""]}
