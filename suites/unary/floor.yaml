cases:
  - name: worked
    description: Negative fractions go away from zero.
    op: FLOOR
    inputs:
      input: {data: [-1.5, -0.25, 0.75, 2]}
    expect: [-2, -1, 0, 2]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: FLOOR
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2]]
    inputs:
      input: {shape: $shape, data: {uniform: [-40, 40]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,float16"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: FLOOR
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-40, 40]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: FLOOR
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-40, 40]}}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: FLOOR
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-40, 40]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-40, 40]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: FLOOR, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: near_steps
    description: The closest floats to a whole number, and floats beyond int32.
    op: FLOOR
    inputs:
      input: {data: [0.99999994, -1.0000001, -1e-30, 8388607.5, -8388607.5, 3e9, -3e9]}
    tags: [smoke]

  - name: sweep
    description: Whole numbers stay, and halves and quarters of both signs go down.
    op: FLOOR
    inputs:
      input: {data: {range: [-9, 9, 0.25]}}
    variations: [relaxed, float16]

  - name: float16_steps
    description: The closest float16s to a whole number, and those beyond 16-bit integers.
    op: FLOOR
    inputs:
      input: {data: [0.99951171875, -1.0009765625, -0.0001220703125, 1023.5, -1023.5, 40000, -65504]}
    variations: [relaxed, float16]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: FLOOR
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-90, 70]}}
