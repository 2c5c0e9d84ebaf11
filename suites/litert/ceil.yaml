cases:
  - name: worked
    description: A whole number stays, and any other rises.
    op: CEIL
    inputs:
      input: {data: [-1.5, -1, 0.25, 2, 2.01]}
    expect: [-1, -1, 1, 2, 3]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: CEIL
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-9, 9]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,relaxed"]}

  - name: scalar
    description: A tensor of rank 0 holds one value.
    op: CEIL
    inputs:
      input: {type: tensor_float32, shape: [], data: -1.75}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: CEIL
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-9, 9]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: CEIL
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-9, 9]}}
    variations: [float16]

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: CEIL
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-9, 9]}}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]

  - name: constant_input
    description: Back ends work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-9, 9]}}
    inputs:
      other: {shape: [2, 67]}
    operations:
      - {op: CEIL, inputs: [input], outputs: [folded]}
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
      - {op: CEIL, inputs: [sums], outputs: [result]}
    variations: [relaxed]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    op: CEIL
    inputs:
      input: {shape: [5, 3, 19, 259], data: {uniform: [-9, 9]}}
    tagged: {smoke: [""]}

  - name: quarters
    description: Whole numbers must stay as they are, and negative ones round toward zero.
    op: CEIL
    inputs:
      input: {data: {range: [-16, 16, 0.25]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16"]}

  - name: next_to_whole
    description: The neighbors of whole numbers in float32.
    op: CEIL
    inputs:
      input: {data: [-1.0000001, -0.99999994, -1e-30, 1e-30, 0.99999994, 1.0000001, 1000.0001]}
    tagged: {smoke: [""]}

  - name: magnitudes
    description: Numbers past the last one with a fraction, and past int32.
    op: CEIL
    inputs:
      input: {data: [-3e38, -4294967296, -8388609, -8388607.5, 4194304.5, 8388607.5, 8388609, 2147483648, 3e38]}
    tagged: {smoke: [""]}
