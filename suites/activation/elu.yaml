cases:
  - name: worked
    description: The first input is -log 2, so its result is 3 * (0.5 - 1).
    op: ELU
    inputs:
      input: {data: [-0.6931472, 0, 2]}
    params: {alpha: 3}
    expect: [-1.5, 0, 2]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: ELU
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    params: {alpha: 1.5}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,float16"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: ELU
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-4, 4]}}
    params: {alpha: 1.5}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: ELU
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    params: {alpha: 1.5}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: ELU
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
    params: {alpha: 1.5}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16]

  - name: constant_input
    description: Drivers work out an operation on a constant while they compile.
    constants:
      input: {shape: [2, 67], data: {uniform: [-4, 4]}}
    inputs:
      other: {shape: [2]}
    operations:
      - {op: ELU, inputs: [input], params: {alpha: 1.5}, outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: alpha
    description: Alpha scales the negative side only.
    op: ELU
    matrix:
      alpha: [0, 0.125, 2.5]
    inputs:
      input: {shape: [96], data: {range: [-8, 4, 0.125]}}
    params: {alpha: $alpha}
    variations: [relaxed, float16]
    tagged: {smoke: ["alpha=0.125,relaxed"]}

  - name: far_from_zero
    description: The exponential overflows on the side where it is not used.
    op: ELU
    inputs:
      input: {data: [-60000, -1000, -100, -20, 20, 100, 1000, 60000]}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16"]}

  - name: magnitudes
    description: Inputs lie outside float16's range.
    op: ELU
    inputs:
      input: {data: [-3e38, -70000, -0.0, -1, 70000, 3e38]}

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: ELU, inputs: [none], outputs: [nothing]}
      - {op: ELU, inputs: [whole], outputs: [result]}
    variations: [float16]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: ELU
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-5, 3]}}
    params: {alpha: 1.75}
