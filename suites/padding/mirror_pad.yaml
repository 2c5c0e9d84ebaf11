cases:
  - name: worked
    description: The border cells 1 and 3 are the mirrors, and aren't repeated.
    op: MIRROR_PAD
    inputs:
      x: {data: [1, 2, 3]}
    params: {paddings: [[1, 2]], mode: reflect}
    expect: [2, 1, 2, 3, 2, 1]

  - name: sweep
    description: Corners are mirrored in several dimensions at once.
    op: MIRROR_PAD
    matrix:
      mode: [reflect, symmetric]
      sides:
        - {name: spatial, paddings: [[0, 0], [1, 2], [3, 0], [0, 0]]}
        - {name: all, paddings: [[1, 0], [0, 2], [2, 1], [3, 4]]}
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {paddings: $sides.paddings, mode: $mode}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["mode=symmetric,sides=all,quant8_signed", "mode=reflect,sides=all,float16"]}

  - name: widest
    description: The most padding that each mode allows, at rank 5 and with a dimension of size 1.
    op: MIRROR_PAD
    matrix:
      mode:
        - {name: reflect, paddings: [[1, 1], [0, 0], [2, 2], [0, 1], [3, 3]]}
        - {name: symmetric, paddings: [[2, 2], [1, 1], [3, 3], [0, 2], [4, 4]]}
    inputs:
      x: {shape: [2, 1, 3, 2, 4]}
    params: {paddings: $mode.paddings, mode: $mode.name}
    tagged: {smoke: ["mode=symmetric"]}

  - name: one_side
    description: Each side alone, so that swapped sides or dimensions show.
    op: MIRROR_PAD
    matrix:
      mode: [reflect, symmetric]
      sides:
        - {name: batches_before, paddings: [[1, 0], [0, 0], [0, 0], [0, 0]]}
        - {name: batches_after, paddings: [[0, 1], [0, 0], [0, 0], [0, 0]]}
        - {name: height_before, paddings: [[0, 0], [2, 0], [0, 0], [0, 0]]}
        - {name: height_after, paddings: [[0, 0], [0, 2], [0, 0], [0, 0]]}
        - {name: width_before, paddings: [[0, 0], [0, 0], [3, 0], [0, 0]]}
        - {name: width_after, paddings: [[0, 0], [0, 0], [0, 3], [0, 0]]}
        - {name: depth_before, paddings: [[0, 0], [0, 0], [0, 0], [2, 0]]}
        - {name: depth_after, paddings: [[0, 0], [0, 0], [0, 0], [0, 2]]}
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {paddings: $sides.paddings, mode: $mode}
    variations: [float16, quant8]

  - name: borders
    description: As before a convolution. A cell's channels must keep their order.
    op: MIRROR_PAD
    matrix:
      mode: [reflect, symmetric]
      sides:
        - {name: same_3x3, paddings: [[0, 0], [1, 1], [1, 1], [0, 0]]}
        - {name: same_stride_2, paddings: [[0, 0], [0, 1], [0, 1], [0, 0]]}
        - {name: uneven, paddings: [[0, 0], [2, 3], [4, 1], [0, 0]]}
      channels: [1, 4, 17]
    inputs:
      x: {shape: [2, 4, 7, $channels]}
    params: {paddings: $sides.paddings, mode: $mode}
    variations: [float16, quant8]

  - name: rows
    description: Mirrored runs that are shorter and longer than a vector.
    op: MIRROR_PAD
    matrix:
      mode: [reflect, symmetric]
      added: [[1, 1], [3, 8], [17, 0], [33, 32]]
    inputs:
      x: {shape: [34]}
    params: {paddings: [$added], mode: $mode}
    variations: [float16, quant8]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: MIRROR_PAD
    matrix:
      size:
        - {name: long_row, shape: [66001], paddings: [[4099, 1025]], mode: reflect}
        - {name: image, shape: [1, 65, 67, 3], paddings: [[0, 0], [3, 2], [2, 3], [0, 1]], mode: symmetric}
    inputs:
      x: {shape: $size.shape}
    params: {paddings: $size.paddings, mode: $size.mode}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: MIRROR_PAD
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {paddings: [[1, 0], [2, 3]]}
    tagged: {smoke: ["kind=int32"]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: MIRROR_PAD
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {paddings: [[0, 1], [1, 2], [2, 0], [1, 3]], mode: symmetric}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Paddings differ from side to side, with odd counts of batches past 4 and of channels past 16
      or 64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep"]}
    op: MIRROR_PAD
    matrix:
      form:
        - {name: deep, shape: [5, 4, 7, 67], paddings: [[1, 2], [3, 0], [2, 5], [4, 1]]}
        - {name: large, shape: [1, 15, 259, 17], paddings: [[0, 0], [1, 2], [5, 3], [0, 0]]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {paddings: $form.paddings, mode: symmetric}
