cases:
  - name: worked
    description: >
      The inputs are -20, -1.8, 2.4 and 400 steps from the zero point. The outer two saturate.
    op: QUANTIZE
    inputs:
      input: {data: [-10, -0.9, 1.2, 200]}
    outputs:
      result: {type: quant8_asymm, scale: 0.5, zero_point: 10, expect: [0, 8, 12, 255]}

  - name: ranks
    description: Every rank and type, with inputs beyond both ends of the range.
    op: QUANTIZE
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, high: 200}
        - {name: quant8_signed, type: quant8_asymm_signed, high: 72}
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-12, 5]}}
    outputs:
      result: {type: $quant.type, scale: 0.05, zero_point: $quant.high}
    variations: [relaxed, float16]
    tagged: {smoke: ["quant=quant8_signed,shape=2x3x5x7,float16"]}

  - name: far_out_of_range
    description: The number of steps doesn't fit in 16 or 32 bits, and must still saturate.
    op: QUANTIZE
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118}
    inputs:
      input: {data: [-3e9, -70000, -300, 0, 300, 70000, 3e9]}
    outputs:
      result: {type: $quant.type, scale: 0.5, zero_point: $quant.low}
    tagged: {smoke: ["quant=quant8"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: QUANTIZE
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [3, $channels], data: {uniform: [-7, 9]}}
    outputs:
      result: {type: quant8_asymm, scale: 0.06, zero_point: 110}
    variations:
      - [float16]
      - [quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: QUANTIZE
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-7, 9]}}
    outputs:
      result: {type: quant8_asymm, scale: 0.06, zero_point: 110}
    variations: [float16]

  - name: scales
    description: >
      Scales from far below float16's range to far above it, with zero points at both ends.
    op: QUANTIZE
    matrix:
      size:
        - {name: tiny, scale: 1e-9, range: [-3e-7, 3e-7]}
        - {name: one, scale: 1, range: [-300, 300]}
        - {name: huge, scale: 1e6, range: [-3e8, 3e8]}
      zero_point: [0, 128, 255]
    inputs:
      input: {shape: [3, 67], data: {uniform: $size.range}}
    outputs:
      result: {type: quant8_asymm, scale: $size.scale, zero_point: $zero_point}
    variations: [quant8_signed]

  - name: rounding
    description: Enough results on each side of zero to tell truncation from rounding.
    op: QUANTIZE
    inputs:
      input: {shape: [2053], data: {uniform: [-6, 6]}}
    outputs:
      result: {type: quant8_asymm, scale: 0.05, zero_point: 128}
    variations:
      - [float16]
      - [quant8_signed]
    tagged: {smoke: ["quant8_signed"]}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: QUANTIZE
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-7, 9]}}
    outputs:
      result: {type: quant8_asymm, scale: 0.06, zero_point: 110}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [quant8_signed]

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: QUANTIZE, inputs: [none], outputs: [nothing]}
      - {op: QUANTIZE, inputs: [whole], outputs: [result]}
    outputs:
      nothing: {type: quant8_asymm, scale: 0.01, zero_point: 110}
      result: {type: quant8_asymm, scale: 0.01, zero_point: 110}
    variations: [float16]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: QUANTIZE
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-4, 11]}}
    outputs:
      result: {type: quant8_asymm, scale: 0.05, zero_point: 61}
