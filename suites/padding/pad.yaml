cases:
  - name: worked
    description: One row above, and two columns on the right.
    op: PAD
    inputs:
      x: {data: [[1, 2]]}
    params: {paddings: [[1, 0], [0, 2]]}
    expect: [[0, 0, 0, 0], [1, 2, 0, 0]]

  - name: sweep
    description: No two sides are alike. Quantized, the padding is a zero point far from 0.
    op: PAD
    matrix:
      sides:
        - {name: none, paddings: [[0, 0], [0, 0], [0, 0], [0, 0]]}
        - {name: spatial, paddings: [[0, 0], [1, 2], [3, 0], [0, 0]]}
        - {name: depth, paddings: [[0, 0], [0, 0], [0, 0], [2, 9]]}
        - {name: all, paddings: [[1, 2], [0, 3], [2, 1], [4, 0]]}
    inputs:
      x: {shape: [2, 3, 4, 5], data: {uniform: [-3, 1]}}
    params: {paddings: $sides.paddings}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["sides=all,quant8", "sides=all,quant8_signed"]}

  - name: low_ranks
    description: A driver that extends the shape to four dimensions must extend the paddings alike.
    op: PAD
    matrix:
      x:
        - {name: rank_1, shape: [3], paddings: [[5, 1]]}
        - {name: rank_3, shape: [2, 1, 3], paddings: [[1, 0], [2, 3], [0, 4]]}
    inputs:
      x: {shape: $x.shape, data: {uniform: [1, 2]}}
    params: {paddings: $x.paddings}
    variations: [quant8]

  - name: paddings_at_execution
    description: The output's shape doesn't tell on which side the padding goes.
    op: PAD
    inputs:
      x: {shape: [2, 3], data: {uniform: [1, 2]}}
      paddings: {type: int32, data: [[2, 0], [1, 3]]}

  - name: one_side
    description: Each side alone, so that swapped sides or dimensions show.
    op: PAD
    matrix:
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
      x: {shape: [2, 3, 4, 5], data: {uniform: [-3, 1]}}
    params: {paddings: $sides.paddings}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["sides=batches_before"]}

  - name: borders
    description: As before a convolution, with channels that fill whole vectors or don't.
    op: PAD
    matrix:
      sides:
        - {name: same_3x3, paddings: [[0, 0], [1, 1], [1, 1], [0, 0]]}
        - {name: same_stride_2, paddings: [[0, 0], [0, 1], [0, 1], [0, 0]]}
        - {name: uneven, paddings: [[0, 0], [2, 3], [4, 1], [0, 0]]}
      channels: [1, 3, 4, 16, 17, 65]
    inputs:
      x: {shape: [2, 4, 7, $channels], data: {uniform: [-3, 1]}}
    params: {paddings: $sides.paddings}
    variations: [float16, quant8]
    tagged: {smoke: ["sides=uneven,channels=17,float16"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: PAD
    matrix:
      size:
        - {name: long_row, shape: [66001], paddings: [[3, 1025]]}
        - {name: many_rows, shape: [4099, 3], paddings: [[2, 1], [1, 2]]}
        - {name: image, shape: [1, 65, 67, 3], paddings: [[0, 0], [3, 2], [2, 3], [0, 1]]}
    inputs:
      x: {shape: $size.shape, data: {uniform: [-3, 1]}}
    params: {paddings: $size.paddings}
    variations: [float16, quant8]

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: PAD
    inputs:
      x: {shape: [2, 3, 4, 5], data: {uniform: [-3, 1]}}
    params: {paddings: [[0, 1], [1, 2], [2, 0], [1, 3]]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: channels
    description: Added channels share a vector with real ones, and shift them.
    op: PAD
    matrix:
      channels: [1, 3, 8, 17]
      added: [[0, 1], [1, 0], [0, 13], [4, 4], [15, 33]]
    inputs:
      x: {shape: [2, 2, 3, $channels], data: {uniform: [-3, 1]}}
    params: {paddings: [[0, 0], [0, 0], [0, 0], $added]}
    variations: [float16, quant8, quant8_signed]

  - name: wide_padding
    description: Far more padding than data, and more than a byte can count.
    tagged: {smoke: ["paddings=9x8x257x0,quant8"]}
    op: PAD
    matrix:
      paddings: [[[0, 300], [0, 0]], [[9, 8], [257, 0]]]
    inputs:
      x: {shape: [1, 1], data: [-2.5]}
    params: {paddings: $paddings}
    variations: [float16, quant8, quant8_signed]

  - name: zero_points
    description: The padding is the zero point, wherever that lies.
    op: PAD
    matrix:
      kind:
        - {type: quant8_asymm, zero_point: 0}
        - {type: quant8_asymm, zero_point: 1}
        - {type: quant8_asymm, zero_point: 127}
        - {type: quant8_asymm, zero_point: 128}
        - {type: quant8_asymm, zero_point: 255}
        - {type: quant8_asymm_signed, zero_point: -128}
        - {type: quant8_asymm_signed, zero_point: -1}
        - {type: quant8_asymm_signed, zero_point: 0}
        - {type: quant8_asymm_signed, zero_point: 1}
        - {type: quant8_asymm_signed, zero_point: 127}
    inputs:
      x: {type: $kind.type, shape: [2, 3, 4, 3], scale: 0.5, zero_point: $kind.zero_point}
    params: {paddings: [[0, 0], [1, 2], [2, 1], [0, 1]]}

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: PAD
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {paddings: [[1, 0], [2, 3]]}

  - name: combined
    description: >
      Paddings differ from side to side, with odd counts of batches past 4 and of channels past 16
      or 64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep", "form=large,quant8"]}
    op: PAD
    matrix:
      form:
        - {name: deep, shape: [5, 4, 7, 67], paddings: [[1, 2], [3, 0], [2, 5], [4, 1]]}
        - {name: large, shape: [1, 15, 259, 17], paddings: [[0, 0], [1, 2], [5, 3], [0, 0]]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {paddings: $form.paddings}
    variations: [quant8]
