cases:
  - name: worked
    description: The angles are 0, pi / 6, pi / 2 and -pi / 2.
    op: SIN
    inputs:
      input: {data: [0, 0.5235988, 1.5707963, -1.5707963]}
    expect: [0, 0.5, 1, -1]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: SIN
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,float16"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: SIN
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [1, 3, 1, $channels], data: {uniform: [-3, 3]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: SIN
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: SIN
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
      - {op: SIN, inputs: [input], outputs: [result]}
      - {op: RELU, inputs: [other], outputs: [beside]}
    variations: [shared_constants]

  - name: sweep
    description: Two turns each way meet every quadrant, and need the angle to be reduced.
    op: SIN
    inputs:
      input: {shape: [416], data: {range: [-13, 13, 0.0625]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16"]}

  - name: large_angles
    description: The angle must be reduced by many turns, with enough digits of pi.
    op: SIN
    matrix:
      angles:
        - {name: hundreds, range: [-400, 400]}
        - {name: thousands, range: [-20000, 20000]}
    inputs:
      input: {shape: [257], data: {uniform: $angles.range}}
    tagged: {smoke: ["angles=hundreds"]}

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: SIN
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-3, 3]}}
