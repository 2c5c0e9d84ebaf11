cases:
  - name: worked
    description: The groups 1, 2, 3 and 4, 5, 6 take turns.
    op: CHANNEL_SHUFFLE
    inputs:
      x: {data: [1, 2, 3, 4, 5, 6]}
    params: {groups: 2}
    expect: [1, 4, 2, 5, 3, 6]

  - name: group_counts
    description: One group, or one for each channel, changes nothing. Those between do.
    op: CHANNEL_SHUFFLE
    matrix:
      groups: [1, 3, 8, 24]
    inputs:
      x: {shape: [3, 24]}
    params: {groups: $groups}

  - name: sweep
    description: >
      Every axis with both signs. No group's size equals the number of groups, so the inverse
      shuffle differs.
    op: CHANNEL_SHUFFLE
    matrix:
      shape: [[12], [5, 12], [2, 5, 12], [2, 5, 6, 12]]
    inputs:
      x: {shape: $shape, data: {uniform: [-3, 1]}}
    params: {groups: 3, axis: -1}
    variations:
      - [float16, quant8, quant8_signed]
      - [every_axis]

  - name: group_sizes
    description: >
      Two, three and four groups have kernels of their own. Groups fill whole vectors, or don't.
    op: CHANNEL_SHUFFLE
    matrix:
      part:
        - {name: 2_of_3, groups: 2, channels: 6}
        - {name: 2_of_4, groups: 2, channels: 8}
        - {name: 2_of_8, groups: 2, channels: 16}
        - {name: 2_of_17, groups: 2, channels: 34}
        - {name: 2_of_58, groups: 2, channels: 116}
        - {name: 3_of_2, groups: 3, channels: 6}
        - {name: 3_of_5, groups: 3, channels: 15}
        - {name: 3_of_16, groups: 3, channels: 48}
        - {name: 3_of_33, groups: 3, channels: 99}
        - {name: 4_of_2, groups: 4, channels: 8}
        - {name: 4_of_7, groups: 4, channels: 28}
        - {name: 4_of_16, groups: 4, channels: 64}
        - {name: 4_of_65, groups: 4, channels: 260}
        - {name: 5_of_3, groups: 5, channels: 15}
        - {name: 8_of_3, groups: 8, channels: 24}
        - {name: 8_of_9, groups: 8, channels: 72}
        - {name: 17_of_2, groups: 17, channels: 34}
    inputs:
      x: {shape: [2, 2, 3, $part.channels]}
    params: {groups: $part.groups}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["part=3_of_5,quant8_signed", "part=2_of_17,float16", "part=8_of_9"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: CHANNEL_SHUFFLE
    matrix:
      size:
        - {name: long_row, shape: [66003], axis: 0}
        - {name: planes, shape: [1, 6, 33, 35], axis: 1}
    inputs:
      x: {shape: $size.shape}
    params: {groups: 3, axis: $size.axis}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: CHANNEL_SHUFFLE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 14], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {groups: 2}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: CHANNEL_SHUFFLE
    inputs:
      x: {shape: [2, 6, 4, 5]}
    params: {groups: 2, axis: -3}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      The axis is negative, with odd counts of batches past 4 and of channels past 16 or 64. The
      large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep", "form=large,quant8"]}
    op: CHANNEL_SHUFFLE
    matrix:
      form:
        - {name: deep, shape: [5, 2, 35, 67], groups: 5, axis: -2}
        - {name: large, shape: [5, 3, 19, 259], groups: 37, axis: -1}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {groups: $form.groups, axis: $form.axis}
    variations: [quant8]
