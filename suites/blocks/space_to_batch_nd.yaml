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
    tagged: {smoke: ["blocks=padded,nchw,quant8_signed", "blocks=padded,quant8"]}

  - name: paddings
    description: >
      Each side alone, the padding of dilated convolutions, and whole blocks of nothing else.
    op: SPACE_TO_BATCH_ND
    matrix:
      part:
        - {name: top, block: [2, 1], paddings: [[1, 0], [0, 0]]}
        - {name: bottom, block: [3, 7], paddings: [[0, 1], [0, 0]]}
        - {name: left, block: [1, 2], paddings: [[0, 0], [1, 0]]}
        - {name: right, block: [5, 3], paddings: [[0, 0], [0, 2]]}
        - {name: dilation_2, block: [2, 2], paddings: [[2, 3], [2, 3]]}
        - {name: dilation_4, block: [4, 4], paddings: [[4, 7], [4, 5]]}
        - {name: one_block, block: [6, 8], paddings: [[1, 0], [0, 1]]}
        - {name: empty_blocks, block: [2, 3], paddings: [[5, 0], [1, 7]]}
      batches: [1, 3]
    inputs:
      x: {shape: [$batches, 5, 7, 3], data: {uniform: [-3, 1]}}
    params: {block_shape: $part.block, paddings: $part.paddings}
    variations:
      - [nchw]
      - [float16, quant8_signed]
    tagged: {smoke: ["part=dilation_2,batches=3,float16"]}

  - name: channels
    description: Each cell's channels fill whole vectors, or don't.
    op: SPACE_TO_BATCH_ND
    matrix:
      channels: [1, 3, 4, 9, 16, 17, 33, 65]
    inputs:
      x: {shape: [2, 3, 4, $channels], data: {uniform: [-3, 1]}}
    params: {block_shape: [2, 2], paddings: [[0, 1], [1, 1]]}
    variations:
      - [nchw]
      - [float16, quant8]

  - name: block_at_execution
    description: The block and the paddings come as inputs.
    op: SPACE_TO_BATCH_ND
    inputs:
      x: {shape: [2, 4, 3, 2], data: {uniform: [-3, 1]}}
      block_shape: {type: int32, data: [3, 2]}
      paddings: {type: int32, data: [[2, 0], [0, 1]]}
    variations: [nchw, quant8]

  - name: large
    description: Rows, columns and channels past 256 and 1,024, where work is split.
    op: SPACE_TO_BATCH_ND
    matrix:
      shape: [[1, 1, 2049, 1], [257, 1, 3, 3], [1, 1, 3, 1025]]
    inputs:
      x: {shape: $shape}
    params: {block_shape: [2, 2], paddings: [[1, 0], [0, 1]]}
    variations:
      - [nchw]
      - [quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: SPACE_TO_BATCH_ND
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [2, 3, 5, 3], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {block_shape: [2, 2], paddings: [[1, 0], [0, 1]]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: SPACE_TO_BATCH_ND
    inputs:
      x: {shape: [2, 3, 5, 3]}
    params: {block_shape: [2, 2], paddings: [[1, 0], [0, 1]]}
    variations:
      - [quant8]
      - [nchw]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Blocks are oblong and paddings unequal, with odd counts of batches past 4 and of channels past
      16 or 64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep", "form=large,nchw,quant8"]}
    op: SPACE_TO_BATCH_ND
    matrix:
      form:
        - {name: deep, shape: [5, 6, 5, 67], block_shape: [3, 2], paddings: [[2, 1], [0, 3]]}
        - {name: large, shape: [1, 15, 259, 17], block_shape: [2, 3], paddings: [[0, 1], [3, 2]]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {block_shape: $form.block_shape, paddings: $form.paddings}
    variations:
      - [nchw]
      - [quant8]
