cases:
  - name: worked
    description: The second operand is broadcast over the first one's rows.
    op: MAXIMUM
    inputs:
      a: {data: [[1, 5], [3, -4]]}
      b: {data: [2, -1]}
    expect: [[2, 5], [3, -1]]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: MAXIMUM
    matrix:
      shapes:
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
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
      a: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      b: {shape: $shapes.b, data: {uniform: [-2, 2]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["shapes=rank_5_first,float16", "shapes=both,quant8_signed"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: MAXIMUM
    matrix:
      channels: [8, 17, 33, 65, 129]
    inputs:
      a: {shape: [3, $channels], data: {uniform: [-4, 4]}}
      b: {shape: [$channels], data: {uniform: [-2, 2]}}
    variations: [float16, int32, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: MAXIMUM
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      a: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      b: {shape: $shapes.b, data: {uniform: [-2, 2]}}
    variations: [float16, quant8]

  - name: constant_second
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    matrix:
      shape: [[1], [2, 67]]
    inputs:
      a: {shape: [2, 67], data: {uniform: [-4, 4]}}
    constants:
      b: {shape: $shape, data: {uniform: [-2, 2]}}
    operations:
      - {op: MAXIMUM, inputs: [a, b], outputs: [result]}
    variations: [float16, int32, quant8, shared_constants]

  - name: constant_first
    description: >
      Drivers prepare a constant ahead of time, and may swap the operands to put it second.
    matrix:
      shape: [[1], [2, 67]]
    inputs:
      b: {shape: [2, 67], data: {uniform: [-2, 2]}}
    constants:
      a: {shape: $shape, data: {uniform: [-4, 4]}}
    operations:
      - {op: MAXIMUM, inputs: [a, b], outputs: [result]}
    variations: [float16, int32, quant8, shared_constants]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: MAXIMUM
    inputs:
      a: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
      b: {shape: [3, 1, 5], data: {uniform: [-2, 2]}}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: same_shape
    description: Every rank, single elements, and batches that hold different data.
    op: MAXIMUM
    matrix:
      shape: [[1], [5, 3, 7, 2]]
    inputs:
      a: {shape: $shape}
      b: {shape: $shape}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: shared_scale
    description: >
      With one scale, the stored bytes are compared, and must be read with the right sign.
    op: MAXIMUM
    matrix:
      zero_point: [0, 128, 255]
    inputs:
      a: {type: quant8_asymm, shape: [5, 33], scale: 0.1, zero_point: $zero_point}
      b: {type: quant8_asymm, shape: [5, 33], scale: 0.1, zero_point: $zero_point}
    outputs:
      result: {scale: 0.1, zero_point: $zero_point}
    variations: [quant8_signed]

  - name: zero_points
    description: >
      Each tensor has its own zero point, out to the ends of the range, where offsets need 9 bits.
    op: MAXIMUM
    matrix:
      zero:
        - {name: a_differs, a: 90, b: 128, result: 128}
        - {name: b_differs, a: 128, b: 170, result: 128}
        - {name: result_differs, a: 128, b: 128, result: 60}
    inputs:
      a: {type: quant8_asymm, shape: [5, 33], scale: 0.05, zero_point: $zero.a}
      b: {type: quant8_asymm, shape: [5, 33], scale: 0.05, zero_point: $zero.b}
    outputs:
      result: {scale: 0.05, zero_point: $zero.result}
    variations: [quant8_signed]

  - name: scales
    description: >
      Scales far apart, alike, or tiny. A result too big for its range must stick at an end, not
      wrap.
    op: MAXIMUM
    matrix:
      scale:
        - {name: saturating, a: 0.05, b: 0.01, result: 0.01}
        - {name: result_coarse, a: 0.01, b: 0.013, result: 0.09}
        - {name: tiny, a: 1e-6, b: 3e-6, result: 2.5e-6}
        - {name: a_coarse, a: 0.1, b: 0.02, result: 0.05}
        - {name: b_coarse, a: 0.02, b: 0.1, result: 0.05}
      rows: [5, 1]
    inputs:
      a: {type: quant8_asymm, shape: [5, 33], scale: $scale.a, zero_point: 120}
      b: {type: quant8_asymm, shape: [$rows, 33], scale: $scale.b, zero_point: 135}
    outputs:
      result: {scale: $scale.result, zero_point: 125}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=saturating,rows=5"]}

  - name: rounding
    description: Enough results on each side of zero to tell truncation from rounding.
    op: MAXIMUM
    matrix:
      rows: [64, 1]
    inputs:
      a: {type: quant8_asymm, shape: [64, 65], scale: 0.0473, zero_point: 128}
      b: {type: quant8_asymm, shape: [$rows, 65], scale: 0.0419, zero_point: 128}
    outputs:
      result: {scale: 0.0611, zero_point: 128}
    variations: [quant8_signed]

  - name: large_integers
    description: Float32 can't hold these, and the difference of the extremes overflows.
    op: MAXIMUM
    inputs:
      a: {type: int32, data: [[1073741827], [2147483641], [-2147483645]]}
      b: {type: int32, data: [1073741833, 2147483647, -2147483648]}
    tags: [smoke]

  - name: magnitudes
    description: Neighbors in float32, both zeros, and numbers outside float16's range.
    op: MAXIMUM
    inputs:
      a: {data: [[1], [1.0000001], [-0.0], [1e-30], [-1e-30], [3e38], [-3e38]]}
      b: {data: [1, 0, 2e-30, -2e-30, 70000, -70000, 2e38, -2e38]}

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches and 64 channels. The large form has over 256
      rows and 65,536 elements.
    tagged: {smoke: ["form=large,quant8", "form=both_broadcast"]}
    op: MAXIMUM
    matrix:
      form:
        - {name: large, a: [5, 3, 19, 259], b: [5, 1, 1, 259]}
        - {name: both_broadcast, a: [7, 1, 67], b: [5, 1, 3, 67]}
    inputs:
      a: {shape: $form.a, data: {uniform: [-4, 5]}}
    constants:
      b: {shape: $form.b, data: {uniform: [-1, 3]}}
    variations: [quant8]
