cases:
  - name: worked
    description: Negative values shrink to a tenth.
    op: LEAKY_RELU
    inputs:
      input: {data: [-20, -1, 0, 3]}
    params: {alpha: 0.1}
    expect: [-2, -0.1, 0, 3]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: LEAKY_RELU
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    variations: [relaxed, float16, quant8, quant8_signed, quant16]
    tagged: {smoke: ["shape=5x3x7x2,relaxed"]}

  - name: scalar
    description: A tensor of rank 0 holds one value.
    op: LEAKY_RELU
    inputs:
      input: {type: tensor_float32, shape: [], data: -1.75}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: LEAKY_RELU
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-4, 4]}}
    variations: [float16, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: LEAKY_RELU
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    variations: [float16]

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: LEAKY_RELU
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
      - {op: LEAKY_RELU, inputs: [input], outputs: [folded]}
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
      - {op: LEAKY_RELU, inputs: [sums], outputs: [result]}
    variations: [relaxed]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    op: LEAKY_RELU
    inputs:
      input: {shape: [5, 3, 19, 259], data: {uniform: [-4, 4]}}
    tagged: {smoke: [""]}

  - name: slopes
    description: Above 1 or below 0, the result isn't the greater of x and alpha * x.
    op: LEAKY_RELU
    matrix:
      alpha: [-2, -0.5, 0, 0.01, 0.3, 1, 1.5, 10]
    inputs:
      input: {shape: [3, 67], data: {uniform: [-4, 4]}}
    params: {alpha: $alpha}
    variations: [relaxed, float16, quant8, quant8_signed, quant16]
    tagged: {smoke: ["alpha=1.5", "alpha=-0.5,quant8_signed", "alpha=0.01,quant16"]}

  - name: magnitudes
    description: Both zeros, and numbers outside float16's range.
    op: LEAKY_RELU
    inputs:
      input: {data: [-3e38, -70000, -1e-30, -0.0, 1e-30, 70000, 3e38]}

  - name: every_byte
    description: >
      Every stored value, at scales that reach little or all of the curve, and far zero points.
    op: LEAKY_RELU
    matrix:
      scale: [0.005, 0.02, 0.1]
      zero_point: [0, 100, 255]
    inputs:
      input: {type: quant8_asymm, scale: $scale, zero_point: $zero_point, data: {range: [0, 256]}}
    outputs:
      result: {scale: 0.023, zero_point: 60}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=0.02,zero_point=100"]}

  - name: output_scales
    description: The multiplier from input to output is far above 1, or near it.
    op: LEAKY_RELU
    matrix:
      scale: [0.002, 0.02, 0.05]
    inputs:
      input: {type: quant8_asymm, scale: 0.02, zero_point: 150, data: {range: [0, 256]}}
    outputs:
      result: {scale: $scale, zero_point: 70}
    variations: [quant8_signed]
