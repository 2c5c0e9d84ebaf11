cases:
  - name: worked
    description: The results are 1 / e, 1 and e.
    op: EXP
    inputs:
      input: {data: [-1, 0, 1]}
    expect: [0.3678794, 1, 2.718282]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: EXP
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,float16"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: EXP
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-3, 3]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: EXP
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: EXP
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-3, 3]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: EXP, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: sweep
    description: Fine steps meet every piece of an approximation.
    op: EXP
    inputs:
      input: {data: {range: [-8, 10, 0.03125]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["relaxed"]}

  - name: large
    description: Results up to the end of float32's range.
    op: EXP
    inputs:
      input: {data: {range: [10, 88.5, 0.25]}}
    tags: [smoke]

  - name: underflow
    description: Results are too small for the type, and must not wrap around.
    op: EXP
    inputs:
      input: {data: [-20, -88, -104, -1000, -60000, 0, 1, -1, 2, 0.5]}
    variations: [relaxed, float16]

  - name: not_finite
    description: Reports what comes of values that NNAPI leaves open. Their neighbors must be right.
    op: EXP
    inputs:
      input: {data: [100, 1, -.inf, 2, .nan, 0]}

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: EXP
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-9, 7]}}
