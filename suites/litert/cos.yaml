cases:
  - name: worked
    description: The angles are 0, pi / 3, pi / 2 and pi.
    op: COS
    inputs:
      input: {data: [0, 1.0471976, 1.5707963, 3.1415927]}
    expect: [1, 0.5, 0, -1]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: COS
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,relaxed"]}

  - name: scalar
    description: A tensor of rank 0 holds one value.
    op: COS
    inputs:
      input: {type: tensor_float32, shape: [], data: -1.75}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: COS
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-3, 3]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: COS
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [float16]

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: COS
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]

  - name: constant_input
    description: Back ends work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-3, 3]}}
    inputs:
      other: {shape: [2, 67]}
    operations:
      - {op: COS, inputs: [input], outputs: [folded]}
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
      - {op: COS, inputs: [sums], outputs: [result]}
    variations: [relaxed]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    op: COS
    inputs:
      input: {shape: [5, 3, 19, 259], data: {uniform: [-3, 3]}}
    tagged: {smoke: [""]}

  - name: sweep
    description: Two turns each way meet every quadrant, and need the angle to be reduced.
    op: COS
    inputs:
      input: {data: {range: [-13, 13, 0.0625]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16"]}

  - name: large_angles
    description: The angle must be reduced by many turns, with enough digits of pi.
    op: COS
    matrix:
      angles:
        - {name: hundreds, range: [-400, 400]}
        - {name: thousands, range: [-20000, 20000]}
    inputs:
      input: {shape: [257], data: {uniform: $angles.range}}
    tagged: {smoke: ["angles=hundreds"]}
