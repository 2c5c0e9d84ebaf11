cases:
  - name: worked
    description: Zero up to -3, the input from 3 on, and a parabola between.
    op: HARD_SWISH
    inputs:
      input: {data: [-4, -1.5, 1.5, 4]}
    expect: [0, -0.375, 1.125, 4]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: HARD_SWISH
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 5]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=5x3x7x2,quant8_signed"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    tagged: {smoke: ["channels=33,float16"]}
    op: HARD_SWISH
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-4, 5]}}
    variations: [float16, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: HARD_SWISH
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 5]}}
    variations: [float16, quant8]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: HARD_SWISH
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-4, 5]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-4, 5]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: HARD_SWISH, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: sweep
    description: Fine steps across both corners and the dip.
    op: HARD_SWISH
    inputs:
      input: {shape: [256], data: {range: [-8, 8, 0.0625]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["relaxed"]}

  - name: every_byte
    description: >
      Every stored value, at scales that reach little or all of the curve, and far zero points.
    op: HARD_SWISH
    matrix:
      scale: [0.01, 0.03, 0.08, 0.6]
      zero_point: [0, 100, 200]
    inputs:
      input: {type: quant8_asymm, scale: $scale, zero_point: $zero_point, data: {range: [0, 256]}}
    outputs:
      result: {scale: 0.023, zero_point: 20}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=0.03,zero_point=100"]}

  - name: output_scales
    description: The multiplier from input to output is far above 1, or below it.
    op: HARD_SWISH
    matrix:
      scale: [0.002, 0.05, 0.2]
    inputs:
      input: {type: quant8_asymm, scale: 0.05, zero_point: 70, data: {range: [0, 256]}}
    outputs:
      result: {scale: $scale, zero_point: 190}
    variations: [quant8_signed]

  - name: far_from_zero
    description: The result is the input or zero, though the product of both factors is huge.
    op: HARD_SWISH
    inputs:
      input: {data: [-10000, -300, -20, 20, 300, 10000]}
    variations: [relaxed, float16]

  - name: magnitudes
    description: Inputs lie outside float16's range.
    op: HARD_SWISH
    inputs:
      input: {data: [-1e30, -70000, -0.0, 1, 70000, 1e30]}

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: HARD_SWISH, inputs: [none], outputs: [nothing]}
      - {op: HARD_SWISH, inputs: [whole], outputs: [result]}
    variations: [float16, quant8]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: HARD_SWISH
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-5, 7]}}
