cases:
  - name: worked
    description: The elements are below, at and above the one value of b.
    op: LESS_EQUAL
    inputs:
      a: {data: [-3, 2, 2.5]}
      b: {data: [2]}
    expect: [true, true, false]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: LESS_EQUAL
    matrix:
      shapes:
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: both_first, a: [4, 1, 2], b: [5, 4, 3, 1]}
    inputs:
      a: {shape: $shapes.a, data: {integers: [-2, 2]}}
      b: {shape: $shapes.b, data: {integers: [-2, 2]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["shapes=both_first,float16"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: LESS_EQUAL
    matrix:
      channels: [8, 17, 33, 65]
    inputs:
      a: {shape: [3, $channels], data: {integers: [-2, 2]}}
      b: {shape: [$channels], data: {integers: [-2, 2]}}
    variations: [float16, int32, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: LESS_EQUAL
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      a: {shape: $shapes.a, data: {integers: [-2, 2]}}
      b: {shape: $shapes.b, data: {integers: [-2, 2]}}
    variations: [float16, quant8]

  - name: constant_second
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    matrix:
      shape: [[1], [2, 67]]
    inputs:
      a: {shape: [2, 67], data: {integers: [-2, 2]}}
    constants:
      b: {shape: $shape, data: {integers: [-2, 2]}}
    operations:
      - {op: LESS_EQUAL, inputs: [a, b], outputs: [result]}
    variations: [float16, int32, quant8, shared_constants]

  - name: constant_first
    description: >
      Drivers prepare a constant ahead of time, and may swap the operands to put it second.
    matrix:
      shape: [[1], [2, 67]]
    inputs:
      b: {shape: [2, 67], data: {integers: [-2, 2]}}
    constants:
      a: {shape: $shape, data: {integers: [-2, 2]}}
    operations:
      - {op: LESS_EQUAL, inputs: [a, b], outputs: [result]}
    variations: [float16, int32, quant8, shared_constants]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: LESS_EQUAL
    inputs:
      a: {shape: [2, 3, 4, 5], data: {integers: [-2, 2]}}
      b: {shape: [3, 1, 5], data: {integers: [-2, 2]}}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: same_shape
    description: Every rank, single elements, and batches that hold different data.
    op: LESS_EQUAL
    matrix:
      shape: [[1], [5, 3, 7, 2], [2, 3, 1, 2, 5]]
    inputs:
      a: {shape: $shape, data: {integers: [-2, 2]}}
      b: {shape: $shape, data: {integers: [-2, 2]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: rank_5
    description: Broadcasting past the four dimensions that most kernels have.
    op: LESS_EQUAL
    inputs:
      a: {shape: [2, 1, 3, 2, 4], data: {integers: [-2, 2]}}
      b: {shape: [3, 1, 2, 1], data: {integers: [-2, 2]}}
    variations: [quant8]

  - name: bool
    description: Every pair of truth values.
    op: LESS_EQUAL
    inputs:
      a: {type: bool, data: [[false], [true]]}
      b: {type: bool, data: [false, true]}

  - name: large_integers
    description: >
      Neighbors past 2^24 are the same number in float32. The difference of the extremes overflows.
    op: LESS_EQUAL
    inputs:
      a: {type: int32, data: [[16777216], [16777217], [2147483647], [-2147483648]]}
      b: {type: int32, data: [16777216, 16777217, 2147483647, -2147483648]}

  - name: close_floats
    description: Neighbors in float32 differ, and the two zeros are equal.
    op: LESS_EQUAL
    inputs:
      a: {data: [[1], [1.0000001], [0.0], [-0.0]]}
      b: {data: [1, 1.0000001, 0.0, -0.0]}
    tags: [smoke]

  - name: quantized
    description: >
      Real values are compared, not stored ones. The scales are powers of two, so that equal values
      are exactly equal.
    op: LESS_EQUAL
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, middle: 128, a: [120, 137], b: [2, 19]}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, middle: 0, a: [-8, 9], b: [-126, -109]}
      scale: [0.5, 0.125, 2]
    inputs:
      a: {type: $quant.type, shape: [17, 1], scale: 0.5, zero_point: $quant.middle, data: {range: $quant.a}}
      b: {type: $quant.type, shape: [17], scale: $scale, zero_point: $quant.low, data: {range: $quant.b}}
    tagged: {smoke: ["quant=quant8_signed,scale=0.125"]}

  - name: magnitudes
    description: These differ, though in float16 they are all zero or infinite.
    op: LESS_EQUAL
    inputs:
      a: {data: [[1e-30], [-1e-30], [70000], [3e38], [-3e38]]}
      b: {data: [0, 1e-30, 2e-30, -1e-30, 70000, 80000, 3e38, -3e38]}

  - name: every_byte
    description: >
      Stored values from end to end, with zero points that put their differences past 8 bits.
    op: LESS_EQUAL
    matrix:
      zero_point: [0, 85, 255]
    inputs:
      a: {type: quant8_asymm, shape: [256, 1], scale: 0.5, zero_point: 85, data: {range: [0, 256]}}
      b:
        type: quant8_asymm
        scale: 0.5
        zero_point: $zero_point
        data: [0, 1, 85, 127, 128, 170, 254, 255]
    variations: [quant8_signed]

  - name: unrelated_scales
    description: Neither scale is a multiple of the other, and both may be far from 1.
    op: LESS_EQUAL
    matrix:
      scale:
        - {name: near_1, a: 1.3, b: 0.7}
        - {name: large, a: 130, b: 70}
        - {name: small, a: 0.013, b: 0.007}
    inputs:
      a:
        type: quant8_asymm
        shape: [41, 1]
        scale: $scale.a
        zero_point: 100
        data: {range: [80, 121]}
      b: {type: quant8_asymm, shape: [67], scale: $scale.b, zero_point: 150, data: {range: [117, 184]}}
    variations: [quant8_signed]

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches and 64 channels. The large form has over 256
      rows and 65,536 elements.
    tagged: {smoke: ["form=both_broadcast"]}
    op: LESS_EQUAL
    matrix:
      form:
        - {name: large, a: [5, 3, 19, 259], b: [5, 1, 1, 259]}
        - {name: both_broadcast, a: [7, 1, 67], b: [5, 1, 3, 67]}
    inputs:
      a: {shape: $form.a, data: {integers: [-1, 2]}}
    constants:
      b: {shape: $form.b, data: {integers: [-1, 2]}}
    variations: [quant8]
