cases:
  - name: worked
    description: The inputs are -log 3, 0 and log 3.
    op: LOGISTIC
    inputs:
      input: {data: [-1.0986123, 0, 1.0986123]}
    expect: [0.25, 0.5, 0.75]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: LOGISTIC
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [1, 1, 1, 9], [3, 1, 1, 1]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 5]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=5x3x7x2,quant8_signed"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: LOGISTIC
    matrix:
      channels: [1, 3, 4, 7, 8, 9, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-3, 5]}}
    variations: [float16, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: LOGISTIC
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 5]}}
    variations: [float16, quant8]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: LOGISTIC
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-3, 5]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-3, 5]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: LOGISTIC, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: sweep
    description: Fine steps meet every piece of an approximation.
    op: LOGISTIC
    inputs:
      input: {shape: [512], data: {range: [-16, 16, 0.0625]}}
    variations: [relaxed, float16]

  - name: far_from_zero
    description: The exponential overflows, but the result is at its limit.
    op: LOGISTIC
    inputs:
      input: {data: [-60000, -1000, -100, -20, -12, 12, 20, 45, 100, 1000, 60000]}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16", ""]}

  - name: magnitudes
    description: Inputs lie outside float16's range, and past any integer's.
    op: LOGISTIC
    inputs:
      input: {data: [-3e38, -3e9, -70000, -0.0, 70000, 3e9, 3e38]}

  - name: near_zero
    description: A formula that cancels loses its digits near zero.
    op: LOGISTIC
    inputs:
      input: {data: {range: [-0.0625, 0.0625, 0.00048828125]}}

  - name: every_byte
    description: >
      Every stored value, at scales that reach little or all of the curve, and far zero points.
    op: LOGISTIC
    matrix:
      scale: [0.004, 0.02, 0.06, 0.5, 2]
      zero_point: [0, 100, 200]
    inputs:
      input: {type: quant8_asymm, scale: $scale, zero_point: $zero_point, data: {range: [0, 256]}}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=0.06,zero_point=100"]}

  - name: coarse_scale
    description: >
      One step leaves the whole curve behind, but an input of zero is still at its middle.
    op: LOGISTIC
    inputs:
      input: {type: quant8_asymm, scale: 8, zero_point: 100, data: {range: [0, 256]}}
    variations: [quant8_signed]

  - name: rounding
    description: Enough results on each side of zero to tell truncation from rounding.
    op: LOGISTIC
    inputs:
      input: {type: quant8_asymm, shape: [2053], scale: 0.0173, zero_point: 128}
    variations: [quant8_signed]

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: LOGISTIC, inputs: [none], outputs: [nothing]}
      - {op: LOGISTIC, inputs: [whole], outputs: [result]}
    variations: [float16, quant8]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: ["", "quant8"]}
    op: LOGISTIC
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-5, 7]}}
    variations: [quant8]
