cases:
  - name: worked
    description: The stored values are -10, 0 and 245 steps from the zero point.
    op: DEQUANTIZE
    inputs:
      input: {type: quant8_asymm, scale: 0.5, zero_point: 10, data: [0, 10, 255]}
    expect: [-5, 0, 122.5]

  - name: ranks
    description: Every rank, and every type that has one scale.
    op: DEQUANTIZE
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero_point: 200}
        - {name: quant8_signed, type: quant8_asymm_signed, zero_point: -118}
        - {name: symmetric, type: quant8_symm, zero_point: 0}
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7]]
    inputs:
      input: {type: $quant.type, shape: $shape, scale: 0.07, zero_point: $quant.zero_point}
    variations: [float16]
    tagged: {smoke: ["quant=symmetric,shape=2x3x5x7,float16"]}

  - name: per_channel
    description: >
      The channels may lie along any axis. Their scales are far apart, so using one for another
      shows.
    op: DEQUANTIZE
    matrix:
      dim: [0, 1, 2, 3]
    inputs:
      input:
        type: quant8_symm_per_channel
        shape: [3, 3, 3, 3]
        channel_scales: [0.01, 2, 0.3]
        channel_dim: $dim
    variations: [float16]
    tagged: {smoke: ["dim=1", "dim=3,float16"]}

  - name: per_channel_shapes
    description: The channels are as many as no other dimension, at every rank.
    op: DEQUANTIZE
    matrix:
      along:
        - {name: vector, shape: [5], dim: 0}
        - {name: rows, shape: [5, 17], dim: 0}
        - {name: columns, shape: [17, 5], dim: 1}
        - {name: middle, shape: [2, 5, 3], dim: 1}
        - {name: filter, shape: [5, 3, 2, 4], dim: 0}
        - {name: depthwise, shape: [1, 3, 2, 5], dim: 3}
    inputs:
      input:
        type: quant8_symm_per_channel
        shape: $along.shape
        channel_scales: [0.01, 2, 0.3, 0.07, 11]
        channel_dim: $along.dim
    variations: [float16]

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: DEQUANTIZE
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {type: quant8_asymm, shape: [3, $channels], scale: 0.06, zero_point: 110}
    variations:
      - [float16]
      - [quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: DEQUANTIZE
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {type: quant8_asymm, shape: $shape, scale: 0.06, zero_point: 110}
    variations: [float16]

  - name: every_byte
    description: >
      Every stored value, with zero points at both ends, and results past float16's range.
    op: DEQUANTIZE
    matrix:
      scale: [0.0007, 1, 12345.6]
      zero_point: [0, 128, 255]
    inputs:
      input: {type: quant8_asymm, scale: $scale, zero_point: $zero_point, data: {range: [0, 256]}}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=12345.6,zero_point=255"]}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: DEQUANTIZE
    inputs:
      input: {type: quant8_asymm, shape: [2, 3, 4, 5], scale: 0.06, zero_point: 110}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [relaxed]

  - name: weights
    description: >
      Models keep float weights as quantized constants, which drivers expand while they compile.
    inputs:
      x: {shape: [2, 67]}
    constants:
      weights: {type: quant8_asymm, shape: [2, 67], scale: 0.06, zero_point: 110}
    operations:
      - {op: DEQUANTIZE, inputs: [weights], outputs: [real]}
      - {op: ADD, inputs: [x, real], outputs: [result]}
    variations:
      - [shared_constants]
      - [quant8_signed]

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {type: quant8_asymm, shape: [2, 3, 4, 5], scale: 0.06, zero_point: 110}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: DEQUANTIZE, inputs: [none], outputs: [nothing]}
      - {op: DEQUANTIZE, inputs: [whole], outputs: [result]}
    variations: [float16]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: DEQUANTIZE
    inputs:
      x: {type: quant8_asymm, scale: 0.05, zero_point: 61, shape: [5, 3, 19, 259]}
