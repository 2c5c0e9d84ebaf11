cases:
  - name: worked
    description: Both truth values.
    op: LOGICAL_NOT
    inputs:
      input: {type: bool, data: [true, false]}
    expect: [false, true]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: LOGICAL_NOT
    matrix:
      shape:
        [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [1, 1, 1, 9], [3, 1, 1, 1], [2, 3, 1, 2, 5],
         [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {type: bool, shape: $shape}
    tagged: {smoke: ["shape=5x3x7x2"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: LOGICAL_NOT
    matrix:
      channels: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257]
    inputs:
      input: {type: bool, shape: [1, 3, 1, $channels]}

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: LOGICAL_NOT
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {type: bool, shape: $shape}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: LOGICAL_NOT
    inputs:
      input: {type: bool, shape: [2, 3, 4, 5]}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {type: bool, shape: [2, 67]}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: LOGICAL_NOT, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: LOGICAL_NOT
    inputs:
      x: {type: bool, shape: [5, 3, 19, 259]}
