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
    tagged: {smoke: ["block_shape=2x3,nchw,quant8_signed", "block_shape=4x1,relaxed"]}

  - name: blocks
    description: >
      Square blocks, as after a dilated convolution, and flat ones, leaving one batch or several.
    op: BATCH_TO_SPACE_ND
    matrix:
      part:
        - {name: 2x2_leaving_1, block: [2, 2], batches: 4}
        - {name: 2x2_leaving_5, block: [2, 2], batches: 20}
        - {name: 3x3_leaving_2, block: [3, 3], batches: 18}
        - {name: 4x4_leaving_1, block: [4, 4], batches: 16}
        - {name: 1x2_leaving_3, block: [1, 2], batches: 6}
        - {name: 3x1_leaving_1, block: [3, 1], batches: 3}
        - {name: 3x2_leaving_2, block: [3, 2], batches: 12}
        - {name: 2x5_leaving_1, block: [2, 5], batches: 10}
    inputs:
      x: {shape: [$part.batches, 2, 3, 3]}
    params: {block_shape: $part.block}
    variations:
      - [nchw]
      - [float16, quant8]

  - name: channels
    description: Each cell's channels fill whole vectors, or don't.
    op: BATCH_TO_SPACE_ND
    matrix:
      channels: [1, 3, 4, 9, 16, 17, 33, 65]
    inputs:
      x: {shape: [8, 3, 2, $channels]}
    params: {block_shape: [2, 2]}
    variations:
      - [nchw]
      - [float16, quant8]
    tagged: {smoke: ["channels=17,float16"]}

  - name: thin_images
    description: One cell, one row and one column.
    op: BATCH_TO_SPACE_ND
    matrix:
      shape: [[6, 1, 1, 1], [6, 1, 17, 2], [6, 9, 1, 2]]
    inputs:
      x: {shape: $shape}
    params: {block_shape: [3, 2]}
    variations:
      - [nchw]
      - [quant8]

  - name: block_at_execution
    description: The block comes as an input.
    op: BATCH_TO_SPACE_ND
    inputs:
      x: {shape: [12, 2, 3, 2]}
      block_shape: {type: int32, data: [3, 2]}
    variations: [nchw, quant8]

  - name: large
    description: Rows, columns and channels past 256 and 1,024, where work is split.
    op: BATCH_TO_SPACE_ND
    matrix:
      shape: [[4, 2, 1025, 1], [1028, 1, 2, 3], [4, 1, 2, 1025]]
    inputs:
      x: {shape: $shape}
    params: {block_shape: [2, 2]}
    variations:
      - [nchw]
      - [quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: BATCH_TO_SPACE_ND
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [8, 2, 3, 5], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {block_shape: [2, 2]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: BATCH_TO_SPACE_ND
    inputs:
      x: {shape: [8, 2, 3, 5]}
    params: {block_shape: [2, 2]}
    variations:
      - [quant8]
      - [nchw]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Blocks are oblong, with odd counts of batches past 4 and of channels past 16 or 64. The large
      form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep", "form=large,nchw,quant8"]}
    op: BATCH_TO_SPACE_ND
    matrix:
      form:
        - {name: deep, shape: [30, 2, 3, 67], block_shape: [3, 2]}
        - {name: large, shape: [6, 3, 259, 17], block_shape: [2, 3]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {block_shape: $form.block_shape}
    variations:
      - [nchw]
      - [quant8]
