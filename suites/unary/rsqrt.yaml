cases:
  - name: worked
    description: Perfect squares.
    op: RSQRT
    inputs:
      input: {data: [0.25, 1, 16]}
    expect: [2, 1, 0.25]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: RSQRT
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [0.25, 8]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=5x3x7x2,quant8_signed"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: RSQRT
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [0.25, 8]}}
    variations: [float16, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: RSQRT
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [0.25, 8]}}
    variations: [float16, quant8]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: RSQRT
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [0.25, 8]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [0.25, 8]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: RSQRT, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: magnitudes
    description: Inputs span float32's range.
    op: RSQRT
    inputs:
      input: {data: [1e-37, 1e-20, 1e-6, 3, 1e6, 3e38]}

  - name: every_byte
    description: Every positive stored value. The smallest ones saturate the output.
    op: RSQRT
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, positive: [11, 256]}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, positive: [-117, 128]}
    inputs:
      input: {type: $quant.type, scale: 0.05, zero_point: $quant.low, data: {range: $quant.positive}}
    outputs:
      result: {scale: 0.01, zero_point: $quant.low}
    tagged: {smoke: ["quant=quant8"]}

  - name: sweep
    description: An estimate with too few refinements shows within two octaves.
    op: RSQRT
    inputs:
      input: {data: {range: [1, 4, 0.0078125]}}
    variations: [relaxed, float16]

  - name: not_finite
    description: Reports what comes of values that NNAPI leaves open. Their neighbors must be right.
    op: RSQRT
    inputs:
      input: {data: [0, 4, -1, 16, .inf, 2]}

  - name: rounding
    description: Enough results to tell truncation from rounding.
    op: RSQRT
    inputs:
      input:
        type: quant8_asymm
        shape: [1031]
        scale: 0.013
        zero_point: 0
        data: {integers: [12, 255]}
    outputs:
      result: {scale: 0.0107, zero_point: 5}
    variations: [quant8_signed]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: RSQRT
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [0.01, 70]}}
