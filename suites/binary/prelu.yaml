cases:
  - name: worked
    description: Each column's negative element is multiplied by its alpha.
    op: PRELU
    inputs:
      input: {data: [[-4, 3], [2, -1]]}
      alpha: {data: [0.25, -2]}
    expect: [[-1, 3], [2, 2]]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: PRELU
    matrix:
      shapes:
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
        - {name: rows, a: [2, 3, 4, 5], b: [2, 3, 1, 5]}
        - {name: rows_first, a: [2, 3, 1, 5], b: [2, 3, 4, 5]}
        - {name: pixels, a: [2, 3, 4, 5], b: [2, 3, 4, 1]}
        - {name: pixels_first, a: [2, 3, 4, 1], b: [2, 3, 4, 5]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: both_first, a: [4, 1, 2], b: [5, 4, 3, 1]}
        - {name: rank_5, a: [2, 1, 3, 2, 4], b: [3, 1, 2, 1]}
        - {name: rank_5_first, a: [3, 1, 2, 1], b: [2, 1, 3, 2, 4]}
        - {name: rank_6, a: [2, 3, 1, 2, 2, 3], b: [2, 1, 2, 1, 2, 1]}
        - {name: rank_6_first, a: [2, 1, 2, 1, 2, 1], b: [2, 3, 1, 2, 2, 3]}
    inputs:
      input: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      alpha: {shape: $shapes.b, data: {uniform: [-1.5, 1.5]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shapes=both_first,float16", "shapes=channels"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: PRELU
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [3, $channels], data: {uniform: [-4, 4]}}
      alpha: {shape: [$channels], data: {uniform: [-1.5, 1.5]}}
    variations: [float16, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: PRELU
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      input: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      alpha: {shape: $shapes.b, data: {uniform: [-1.5, 1.5]}}
    variations: [float16, quant8]

  - name: constant_second
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    matrix:
      shape: [[1], [2, 67]]
    inputs:
      input: {shape: [2, 67], data: {uniform: [-4, 4]}}
    constants:
      alpha: {shape: $shape, data: {uniform: [-1.5, 1.5]}}
    operations:
      - {op: PRELU, inputs: [input, alpha], outputs: [result]}
    variations: [float16, quant8, shared_constants]

  - name: constant_first
    description: >
      Drivers prepare a constant ahead of time, and may swap the operands to put it second.
    matrix:
      shape: [[1], [2, 67]]
    inputs:
      alpha: {shape: [2, 67], data: {uniform: [-1.5, 1.5]}}
    constants:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    operations:
      - {op: PRELU, inputs: [input, alpha], outputs: [result]}
    variations: [float16, quant8, shared_constants]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: PRELU
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
      alpha: {shape: [3, 1, 5], data: {uniform: [-1.5, 1.5]}}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: same_shape
    description: Every rank, single elements, and batches that hold different data.
    op: PRELU
    matrix:
      shape: [[1], [3, 17], [5, 3, 7, 2]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 1]}}
      alpha: {shape: $shape, data: {uniform: [0.25, 2]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: constant_alpha
    description: One slope for each channel, as models have. Those above 1 aren't max(x, alpha * x).
    op: PRELU
    inputs:
      input: {shape: [1, 4, 3, 5], data: {uniform: [-4, 4]}}
    constants:
      alpha: {shape: [1, 1, 5], data: [0, 0.25, 1, 2.5, -0.5]}
    variations:
      - [float16, quant8, quant8_signed]
      - [shared_constants]
    tagged: {smoke: ["quant8,shared_constants"]}

  - name: zero_points
    description: >
      Each tensor has its own zero point, out to the ends of the range, where offsets need 9 bits.
    op: PRELU
    matrix:
      zero:
        - {name: alpha_positive, a: 128, b: 0, result: 128}
        - {name: alpha_negative, a: 128, b: 255, result: 20}
        - {name: all_negative, a: 255, b: 100, result: 160}
        - {name: result_high, a: 131, b: 128, result: 240}
    inputs:
      input: {type: quant8_asymm, shape: [5, 33], scale: 0.05, zero_point: $zero.a}
      alpha: {type: quant8_asymm, shape: [5, 33], scale: 0.01, zero_point: $zero.b}
    outputs:
      result: {scale: 0.07, zero_point: $zero.result}
    variations: [quant8_signed]

  - name: scales
    description: >
      Scales far apart, alike, or tiny. A result too big for its range must stick at an end, not
      wrap.
    op: PRELU
    matrix:
      scale:
        - {name: same_in_and_out, a: 0.05, b: 0.01, result: 0.05}
        - {name: saturating, a: 0.05, b: 0.02, result: 0.015}
        - {name: steep, a: 0.02, b: 0.5, result: 0.2}
        - {name: multiplier_above_1, a: 0.5, b: 0.25, result: 0.1}
      rows: [5, 1]
    inputs:
      input: {type: quant8_asymm, shape: [5, 33], scale: $scale.a, zero_point: 120}
      alpha: {type: quant8_asymm, shape: [$rows, 33], scale: $scale.b, zero_point: 135}
    outputs:
      result: {scale: $scale.result, zero_point: 125}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=saturating,rows=1,quant8_signed"]}

  - name: rounding
    description: Enough results on each side of zero to tell truncation from rounding.
    op: PRELU
    matrix:
      rows: [64, 1]
    inputs:
      input: {type: quant8_asymm, shape: [64, 65], scale: 0.0473, zero_point: 128}
      alpha: {type: quant8_asymm, shape: [$rows, 65], scale: 0.0079, zero_point: 128}
    outputs:
      result: {scale: 0.0531, zero_point: 128}
    variations: [quant8_signed]

  - name: magnitudes
    description: Inputs lie outside float16's range.
    op: PRELU
    inputs:
      input: {shape: [3, 17], data: {uniform: [-1e9, 1e9]}}
      alpha: {shape: [17]}

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches and 64 channels. The large form has over 256
      rows and 65,536 elements.
    tagged: {smoke: ["form=large,quant8", "form=both_broadcast"]}
    op: PRELU
    matrix:
      form:
        - {name: large, a: [5, 3, 19, 259], b: [5, 1, 1, 259]}
        - {name: both_broadcast, a: [7, 1, 67], b: [5, 1, 3, 67]}
    inputs:
      a: {shape: $form.a, data: {uniform: [-4, 5]}}
    constants:
      b: {shape: $form.b, data: {uniform: [-1, 3]}}
    variations: [quant8]
