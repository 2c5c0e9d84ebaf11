cases:
  - name: worked
    description: Values on both sides of every limit.
    op: RELU1
    inputs:
      input: {data: [-2, -0.5, 0.5, 3, 8]}
    expect: [-1, -0.5, 0.5, 1, 1]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: RELU1
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2]]
    inputs:
      input: {shape: $shape, data: {uniform: [-2, 2]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=5x3x7x2,quant8_signed"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: RELU1
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-2, 2]}}
    variations: [float16, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: RELU1
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-2, 2]}}
    variations: [float16, quant8]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: RELU1
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-2, 2]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-2, 2]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: RELU1, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: every_byte
    description: >
      Every stored value, at scales that reach little or all of the curve, and far zero points.
    op: RELU1
    matrix:
      scale: [0.003, 0.03, 0.11]
      zero_point: [0, 100, 235]
    inputs:
      input: {type: quant8_asymm, scale: $scale, zero_point: $zero_point, data: {range: [0, 256]}}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=0.03,zero_point=100"]}

  - name: magnitudes
    description: Numbers that float16 can't hold, and negative zero.
    op: RELU1
    inputs:
      input: {data: [1e-30, -1e-30, 1e-6, -0.0, 1.0000001, -1.0000001, 70000, -70000, 3e38, -3e38]}
    tags: [smoke]

  - name: sweep
    description: Fine steps across every limit.
    op: RELU1
    inputs:
      input: {data: {range: [-2, 7, 0.0625]}}
    variations: [relaxed, float16]

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: RELU1, inputs: [none], outputs: [nothing]}
      - {op: RELU1, inputs: [whole], outputs: [result]}
    variations: [float16, quant8]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: ["", "quant8"]}
    op: RELU1
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-1.5, 2]}}
    variations: [quant8]
