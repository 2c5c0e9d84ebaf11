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
    tagged: {smoke: ["block_size=3,nchw,quant8_signed", "block_size=2,relaxed"]}

  - name: one_channel
    description: The whole depth becomes space, as in the last layer of an upscaling model.
    op: DEPTH_TO_SPACE
    inputs:
      image: {shape: [1, 3, 5, 16]}
    params: {block_size: 4}
    variations: [nchw, quant8]

  - name: channels
    description: The channels that remain fill whole vectors, or don't.
    op: DEPTH_TO_SPACE
    matrix:
      part:
        - {name: 1_from_2x2, block: 2, channels: 4}
        - {name: 2_from_2x2, block: 2, channels: 8}
        - {name: 3_from_2x2, block: 2, channels: 12}
        - {name: 4_from_2x2, block: 2, channels: 16}
        - {name: 8_from_2x2, block: 2, channels: 32}
        - {name: 15_from_2x2, block: 2, channels: 60}
        - {name: 17_from_2x2, block: 2, channels: 68}
        - {name: 33_from_2x2, block: 2, channels: 132}
        - {name: 1_from_3x3, block: 3, channels: 9}
        - {name: 3_from_3x3, block: 3, channels: 27}
        - {name: 16_from_3x3, block: 3, channels: 144}
        - {name: 2_from_4x4, block: 4, channels: 32}
        - {name: 5_from_4x4, block: 4, channels: 80}
        - {name: 1_from_5x5, block: 5, channels: 25}
        - {name: 2_from_5x5, block: 5, channels: 50}
        - {name: 3_from_8x8, block: 8, channels: 192}
    inputs:
      x: {shape: [2, 2, 3, $part.channels]}
    params: {block_size: $part.block}
    variations:
      - [nchw]
      - [float16, quant8]
    tagged: {smoke: ["part=17_from_2x2,float16"]}

  - name: thin_images
    description: One cell, one row, one column, and five batches.
    op: DEPTH_TO_SPACE
    matrix:
      shape: [[1, 1, 1, 12], [1, 1, 17, 12], [1, 9, 1, 12], [5, 2, 1, 12]]
    inputs:
      x: {shape: $shape}
    params: {block_size: 2}
    variations:
      - [nchw]
      - [quant8]

  - name: large
    description: Rows, columns and channels past 256 and 1,024, where work is split.
    op: DEPTH_TO_SPACE
    matrix:
      shape: [[1, 2, 1025, 4], [1, 257, 3, 8], [1, 2, 3, 4100]]
    inputs:
      x: {shape: $shape}
    params: {block_size: 2}
    variations:
      - [nchw]
      - [quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: DEPTH_TO_SPACE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [2, 3, 5, 8], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {block_size: 2}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: DEPTH_TO_SPACE
    inputs:
      x: {shape: [2, 3, 5, 8]}
    params: {block_size: 2}
    variations:
      - [quant8]
      - [nchw]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Blocks are wider than 2, with odd counts of batches past 4 and of channels past 16 or 64. The
      large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep", "form=large,nchw,quant8"]}
    op: DEPTH_TO_SPACE
    matrix:
      form:
        - {name: deep, shape: [5, 2, 3, 603], block_size: 3}
        - {name: large, shape: [1, 3, 259, 112], block_size: 4}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {block_size: $form.block_size}
    variations:
      - [nchw]
      - [quant8]
