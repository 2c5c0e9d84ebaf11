cases:
  - name: worked
    description: Both signs, and zero.
    op: NEG
    inputs:
      input: {data: [-2.5, 0, 3]}
    expect: [2.5, 0, -3]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: NEG
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-8, 8]}}
    variations: [relaxed, float16, int32]
    tagged: {smoke: ["shape=5x3x7x2,int32"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: NEG
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-8, 8]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: NEG
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-8, 8]}}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: NEG
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-8, 8]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-8, 8]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: NEG, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: large_integers
    description: Float32 can't hold these.
    op: NEG
    inputs:
      input: {type: int32, data: [1073741827, -1073741829, 2147483647, -2147483647]}
    tags: [smoke]

  - name: magnitudes
    description: Numbers that float16 can't hold, and negative zero.
    op: NEG
    inputs:
      input: {data: [1e-30, -1e-30, 1e-6, -0.0, 1.0000001, -1.0000001, 70000, -70000, 3e38, -3e38]}

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: NEG
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-90, 70]}}
