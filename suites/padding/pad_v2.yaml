definitions:
  sides: &sides
    - {name: rank_1, shape: [3], paddings: [[5, 1]]}
    - {name: spatial, shape: [2, 3, 4, 5], paddings: [[0, 0], [1, 2], [3, 0], [0, 0]]}
    - {name: all, shape: [2, 3, 4, 5], paddings: [[1, 2], [0, 3], [2, 1], [4, 0]]}

cases:
  - name: worked
    description: One 9 before, and two after.
    op: PAD_V2
    inputs:
      x: {data: [1, 2]}
    params: {paddings: [[1, 2]], value: 9}
    expect: [9, 1, 2, 9, 9]

  - name: float
    description: The value is a fraction outside the data's range, and no two sides are alike.
    op: PAD_V2
    matrix:
      sides: *sides
    inputs:
      x: {shape: $sides.shape}
    params: {paddings: $sides.paddings, value: -7.3}
    variations: [relaxed, float16]

  - name: quantized
    description: The value is stored as it is, with no scale or zero point applied to it.
    op: PAD_V2
    matrix:
      sides: *sides
      pad:
        - {name: unsigned_0, type: quant8_asymm, value: 0}
        - {name: unsigned_255, type: quant8_asymm, value: 255}
        - {name: signed_lowest, type: quant8_asymm_signed, value: -128}
        - {name: signed_9, type: quant8_asymm_signed, value: 9}
    inputs:
      x: {type: $pad.type, shape: $sides.shape, scale: 0.25, zero_point: 70}
    params: {paddings: $sides.paddings, value: $pad.value}
    tagged: {smoke: ["sides=all,pad=signed_lowest", "sides=spatial,pad=unsigned_255"]}

  - name: one_side
    description: Each side alone, so that swapped sides or dimensions show.
    op: PAD_V2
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
    params: {paddings: $sides.paddings, value: 101}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["sides=depth_after"]}

  - name: borders
    description: As before a convolution, with channels that fill whole vectors or don't.
    op: PAD_V2
    matrix:
      sides:
        - {name: same_3x3, paddings: [[0, 0], [1, 1], [1, 1], [0, 0]]}
        - {name: same_stride_2, paddings: [[0, 0], [0, 1], [0, 1], [0, 0]]}
        - {name: uneven, paddings: [[0, 0], [2, 3], [4, 1], [0, 0]]}
      channels: [1, 3, 4, 16, 17, 65]
    inputs:
      x: {shape: [2, 4, 7, $channels], data: {uniform: [-3, 1]}}
    params: {paddings: $sides.paddings, value: 101}
    variations: [float16, quant8]
    tagged: {smoke: ["sides=uneven,channels=17,float16"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: PAD_V2
    matrix:
      size:
        - {name: long_row, shape: [66001], paddings: [[3, 1025]]}
        - {name: many_rows, shape: [4099, 3], paddings: [[2, 1], [1, 2]]}
        - {name: image, shape: [1, 65, 67, 3], paddings: [[0, 0], [3, 2], [2, 3], [0, 1]]}
    inputs:
      x: {shape: $size.shape, data: {uniform: [-3, 1]}}
    params: {paddings: $size.paddings, value: 101}
    variations: [float16, quant8]

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: PAD_V2
    inputs:
      x: {shape: [2, 3, 4, 5], data: {uniform: [-3, 1]}}
    params: {paddings: [[0, 1], [1, 2], [2, 0], [1, 3]], value: 101}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: channels
    description: Added channels share a vector with real ones, and shift them.
    op: PAD_V2
    matrix:
      channels: [3, 8]
      added: [[0, 1], [1, 0], [0, 13], [4, 4], [15, 33]]
    inputs:
      x: {shape: [2, 2, 3, $channels], data: {uniform: [-3, 1]}}
    params: {paddings: [[0, 0], [0, 0], [0, 0], $added], value: 77}
    variations: [float16, quant8]

  - name: float_values
    description: Zero may take another path, and the rest do not survive float16 or an integer.
    op: PAD_V2
    matrix:
      value: [0, 0.1, 1.0000001, -3e38, 70000.5, 1e-30]
    inputs:
      x: {shape: [3, 5]}
    params: {paddings: [[1, 0], [2, 9]], value: $value}

  - name: value_at_execution
    description: Both the paddings and the value come as inputs.
    op: PAD_V2
    inputs:
      x: {shape: [2, 3]}
      paddings: {type: int32, data: [[2, 0], [1, 3]]}
      value: {type: FLOAT32, data: -7.3}
    variations: [relaxed, float16]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: PAD_V2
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
    params: {paddings: [[1, 0], [2, 3]], value: 0}

  - name: combined
    description: >
      Paddings differ from side to side, with odd counts of batches past 4 and of channels past 16
      or 64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=large"]}
    op: PAD_V2
    matrix:
      form:
        - {name: deep, shape: [5, 4, 7, 67], paddings: [[1, 2], [3, 0], [2, 5], [4, 1]]}
        - {name: large, shape: [1, 15, 259, 17], paddings: [[0, 0], [1, 2], [5, 3], [0, 0]]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {paddings: $form.paddings, value: -1.25}
