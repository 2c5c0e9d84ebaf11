cases:
  - name: worked
    description: Only the listed dimension goes, so [1, 2, 1] becomes [1, 2].
    op: SQUEEZE
    inputs:
      x: {shape: [1, 2, 1], data: [5, 6]}
    params: {axes: [2]}
    expect: [[5, 6]]

  - name: listed_axes
    description: Dimensions of size 1 that aren't listed must stay, whatever the list's order.
    op: SQUEEZE
    matrix:
      axes: [[0], [2], [2, 0]]
    inputs:
      x: {shape: [1, 3, 1, 5]}
    params: {axes: $axes}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: axes_omitted
    description: Every dimension of size 1 goes. There may be none, or nothing else.
    tagged: {smoke: ["shape=1x3x1x5"]}
    op: SQUEEZE
    matrix:
      shape: [[1, 3, 1, 5], [4, 1], [2, 3], [1, 1, 1]]
    inputs:
      x: {shape: $shape}
    variations: [quant8]

  - name: every_pattern
    description: With no list, dimensions of size 1 go from wherever they stand.
    op: SQUEEZE
    matrix:
      shape:
        [[2, 1], [1, 3], [2, 3, 1], [2, 1, 5], [2, 1, 1], [1, 3, 5], [1, 3, 1], [1, 1, 5],
         [2, 3, 5, 1], [2, 3, 1, 7], [2, 3, 1, 1], [2, 1, 5, 7], [2, 1, 5, 1], [2, 1, 1, 7],
         [2, 1, 1, 1], [1, 3, 5, 7], [1, 3, 5, 1], [1, 3, 1, 7], [1, 3, 1, 1], [1, 1, 5, 7],
         [1, 1, 5, 1], [1, 1, 1, 7]]
    inputs:
      x: {shape: $shape}
    variations: [float16, quant8_signed]
    tagged: {smoke: ["shape=2x1x1x7,quant8_signed"]}

  - name: some_axes
    description: Each subset of an image's dimensions of size 1. Listing them all leaves [1].
    op: SQUEEZE
    matrix:
      part:
        - {shape: [1, 1, 1, 17], axes: [0]}
        - {shape: [1, 1, 1, 17], axes: [1, 2]}
        - {shape: [1, 1, 1, 17], axes: [2, 0, 1]}
        - {shape: [3, 1, 1, 9], axes: [1]}
        - {shape: [1, 5, 1, 1], axes: [3]}
        - {shape: [1, 5, 1, 1], axes: [0, 3]}
        - {shape: [1, 1, 1, 1], axes: [0, 1, 2, 3]}
        - {shape: [1, 1], axes: [1]}
        - {shape: [1], axes: [0]}
    inputs:
      x: {shape: $part.shape}
    params: {axes: $part.axes}
    variations: [float16, quant8]
    tagged: {smoke: ["part=1x5x1x1x0x3,float16"]}

  - name: negative_axes
    description: They count from the end, as in TensorFlow. A driver that can't tell must decline.
    op: SQUEEZE
    matrix:
      axes: [[-1], [-3], [0, -1]]
    inputs:
      x: {shape: [1, 1, 5, 1]}
    params: {axes: $axes}
    variations: [quant8]
    tagged: {smoke: ["axes=0x-1"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: SQUEEZE
    matrix:
      size:
        - {name: classes, shape: [1, 1, 1, 1001]}
        - {name: long_row, shape: [1, 70001, 1]}
    inputs:
      x: {shape: $size.shape}
    params: {axes: [0]}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: SQUEEZE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 1, 11], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {axes: [1]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: SQUEEZE
    inputs:
      x: {shape: [2, 1, 3, 5]}
    params: {axes: [1]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]
