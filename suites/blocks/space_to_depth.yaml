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
    tagged: {smoke: ["block_size=3,nchw,quant8_signed", "block_size=2,relaxed"]}

  - name: channels
    description: Each cell's channels fill whole vectors, or don't.
    op: SPACE_TO_DEPTH
    matrix:
      block_size: [2, 4]
      channels: [1, 2, 3, 4, 8, 15, 17, 33]
    inputs:
      x: {shape: [2, 8, 12, $channels]}
    params: {block_size: $block_size}
    variations:
      - [nchw]
      - [float16, quant8]
    tagged: {smoke: ["block_size=4,channels=17,float16"]}

  - name: thin_images
    description: One block, one row of them, one column, and five batches.
    op: SPACE_TO_DEPTH
    matrix:
      shape: [[1, 2, 2, 3], [1, 2, 34, 3], [1, 18, 2, 3], [5, 4, 2, 3]]
    inputs:
      x: {shape: $shape}
    params: {block_size: 2}
    variations:
      - [nchw]
      - [quant8]

  - name: large
    description: Rows, columns and channels past 256 and 1,024, where work is split.
    op: SPACE_TO_DEPTH
    matrix:
      shape: [[1, 2, 2050, 1], [1, 514, 4, 3], [1, 2, 4, 1025]]
    inputs:
      x: {shape: $shape}
    params: {block_size: 2}
    variations:
      - [nchw]
      - [quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: SPACE_TO_DEPTH
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [2, 4, 6, 3], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {block_size: 2}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: SPACE_TO_DEPTH
    inputs:
      x: {shape: [2, 4, 6, 3]}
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
    op: SPACE_TO_DEPTH
    matrix:
      form:
        - {name: deep, shape: [5, 6, 9, 67], block_size: 3}
        - {name: large, shape: [1, 20, 260, 17], block_size: 4}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {block_size: $form.block_size}
    variations:
      - [nchw]
      - [quant8]
