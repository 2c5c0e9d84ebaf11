cases:
  - name: worked
    description: A large value stays, and a very negative one vanishes.
    op: GELU
    inputs:
      input: {data: [-10, -1, 0, 1, 10]}
    expect: [0, -0.15865526, 0, 0.8413447, 10]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: GELU
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=5x3x7x2,relaxed"]}

  - name: scalar
    description: A tensor of rank 0 holds one value.
    op: GELU
    inputs:
      input: {type: tensor_float32, shape: [], data: -1.75}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: GELU
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-4, 4]}}
    variations: [float16, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: GELU
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    variations: [float16]

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: GELU
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]

  - name: constant_input
    description: Back ends work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-4, 4]}}
    inputs:
      other: {shape: [2, 67]}
    operations:
      - {op: GELU, inputs: [input], outputs: [folded]}
      - {op: ADD, inputs: [other, folded], outputs: [result]}

  - name: after_a_convolution
    description: GPUs fuse an element-wise operation into the layer before it.
    inputs:
      image: {shape: [1, 5, 6, 3], data: {integers: [-2, 2]}}
    constants:
      filter: {shape: [7, 1, 1, 3], data: {choice: [-0.5, 0.25, 0.5]}}
      bias: {shape: [7], data: {choice: [-0.125, 0.375]}}
    operations:
      - {op: CONV_2D, inputs: [image, filter, bias], outputs: [sums]}
      - {op: GELU, inputs: [sums], outputs: [result]}
    variations: [relaxed]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    op: GELU
    inputs:
      input: {shape: [5, 3, 19, 259], data: {uniform: [-4, 4]}}
    tagged: {smoke: [""]}

  - name: sweep
    description: >
      Fine steps across the dip. The two formulas differ by up to 0.0005, so each tells if the other
      was used.
    op: GELU
    matrix:
      approximate: [false, true]
    inputs:
      input: {data: {range: [-8, 8, 0.03125]}}
    params: {approximate: $approximate}
    variations: [relaxed, float16, quant16]
    tagged: {smoke: ["approximate=false", "approximate=true", "approximate=true,float16"]}

  - name: saturating_16_bits
    description: The result reaches the top of its range, between two entries of a kernel's table.
    op: GELU
    inputs:
      input: {type: quant16_symm, scale: 0.0002, data: {range: [-32768, 32768, 13]}}
    outputs:
      result: {scale: 0.00003}
    tagged: {smoke: [""]}

  - name: far_from_zero
    description: The result is the input or zero, though its cube, or exp of that, overflows.
    op: GELU
    matrix:
      approximate: [false, true]
    inputs:
      input: {data: [-10000, -300, -41, -12, 12, 41, 300, 10000]}
    params: {approximate: $approximate}
    variations: [relaxed, float16]
    tagged: {smoke: ["approximate=true", "approximate=true,relaxed"]}

  - name: magnitudes
    description: Inputs lie outside float16's range.
    op: GELU
    matrix:
      approximate: [false, true]
    inputs:
      input: {data: [-1e30, -70000, -1e-20, -0.0, 1e-20, 70000, 1e30]}
    params: {approximate: $approximate}

  - name: hidden_layer
    description: The width of a transformer's hidden layer, with a tail.
    op: GELU
    matrix:
      approximate: [false, true]
    inputs:
      input: {shape: [1, 5, 1539], data: {uniform: [-3, 5]}}
    params: {approximate: $approximate}
    variations: [relaxed]

  - name: every_byte
    description: >
      Every stored value, at scales that reach little or all of the curve, and far zero points.
    op: GELU
    matrix:
      scale: [0.01, 0.03, 0.3]
      zero_point: [0, 100, 255]
      approximate: [false, true]
    inputs:
      input: {type: quant8_asymm, scale: $scale, zero_point: $zero_point, data: {range: [0, 256]}}
    params: {approximate: $approximate}
    outputs:
      result: {scale: 0.019, zero_point: 20}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=0.03,zero_point=100,approximate=false,quant8_signed"]}

  - name: output_scales
    description: The multiplier from input to output is far above 1, or near it.
    op: GELU
    matrix:
      scale: [0.0008, 0.008, 0.02]
    inputs:
      input: {type: quant8_asymm, scale: 0.02, zero_point: 150, data: {range: [0, 256]}}
    outputs:
      result: {scale: $scale, zero_point: 70}
    variations: [quant8_signed]
