cases:
  - name: worked
    description: Perfect squares.
    op: SQRT
    inputs:
      input: {data: [0, 0.25, 9]}
    expect: [0, 0.5, 3]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: SQRT
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [0.125, 100]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,float16"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: SQRT
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [0.125, 100]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: SQRT
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [0.125, 100]}}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: SQRT
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [0.125, 100]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [0.125, 100]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: SQRT, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: sweep
    description: Fine steps from zero, where x * rsqrt(x) is NaN.
    op: SQRT
    inputs:
      input: {shape: [256], data: {range: [0, 4, 0.015625]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16"]}

  - name: magnitudes
    description: Inputs span float32's range.
    op: SQRT
    inputs:
      input: {data: [1e-30, 1e-6, 1e6, 1e20, 3e38]}
    tags: [smoke]

  - name: not_finite
    description: Reports what comes of values that NNAPI leaves open. Their neighbors must be right.
    op: SQRT
    inputs:
      input: {data: [-1, 4, .inf, 9, -0.0, 2]}

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: SQRT
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [0.01, 70]}}
