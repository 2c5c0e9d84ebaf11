cases:
  - name: worked
    description: In binary, 1100 and 1010 give 0110. Against -1, every bit flips.
    op: BITWISE_XOR
    inputs:
      a: {type: int32, data: [12, 5, 7]}
      b: {type: int32, data: [10, -1, 7]}
    expect: [6, -6, 0]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: BITWISE_XOR
    matrix:
      shapes:
        - {name: same, a: [5, 3, 7, 2], b: [5, 3, 7, 2]}
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
        - {name: pixels, a: [2, 3, 4, 5], b: [2, 3, 4, 1]}
        - {name: pixels_first, a: [2, 3, 4, 1], b: [2, 3, 4, 5]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: rank_5, a: [2, 1, 3, 2, 4], b: [3, 1, 2, 1]}
        - {name: rank_6, a: [2, 1, 2, 1, 2, 1], b: [2, 3, 1, 2, 2, 3]}
    inputs:
      a: {shape: $shapes.a, type: int32, data: {integers: [-2147483648, 2147483647]}}
      b: {shape: $shapes.b, type: int32, data: {integers: [-2147483648, 2147483647]}}
    tagged: {smoke: ["shapes=both"]}

  - name: scalar
    description: The second operand is a constant of rank 0, as converters write a plain number.
    op: BITWISE_XOR
    inputs:
      a: {shape: [2, 3, 5], type: int32, data: {integers: [-2147483648, 2147483647]}}
    constants:
      b: {shape: [], type: tensor_int32, data: -21846}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: BITWISE_XOR
    matrix:
      channels: [3, 8, 17, 33, 65, 129]
    inputs:
      a: {shape: [3, $channels], type: int32, data: {integers: [-2147483648, 2147483647]}}
      b: {shape: [$channels], type: int32, data: {integers: [-2147483648, 2147483647]}}

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: BITWISE_XOR
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      a: {shape: $shapes.a, type: int32, data: {integers: [-2147483648, 2147483647]}}
      b: {shape: $shapes.b, type: int32, data: {integers: [-2147483648, 2147483647]}}

  - name: constant_second
    description: Back ends prepare a constant ahead of time, and have a path for a single value.
    op: BITWISE_XOR
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      a: {shape: [2, 67], type: int32, data: {integers: [-2147483648, 2147483647]}}
    constants:
      b: {shape: $shape, type: int32, data: {integers: [-2147483648, 2147483647]}}

  - name: constant_first
    description: Back ends may swap the operands to put a constant second.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      b: {shape: [2, 67], type: int32, data: {integers: [-2147483648, 2147483647]}}
    constants:
      a: {shape: $shape, type: int32, data: {integers: [-2147483648, 2147483647]}}
    operations:
      - {op: BITWISE_XOR, inputs: [a, b], outputs: [result]}
    tagged: {smoke: ["shape=67"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: BITWISE_XOR
    inputs:
      a: {shape: [2, 3, 4, 5], type: int32, data: {integers: [-2147483648, 2147483647]}}
      b: {shape: [3, 1, 5], type: int32, data: {integers: [-2147483648, 2147483647]}}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches, 256 rows, 256 channels and 65,536 elements.
    op: BITWISE_XOR
    inputs:
      a: {shape: [5, 3, 19, 259], type: int32, data: {integers: [-2147483648, 2147483647]}}
    constants:
      b: {shape: [5, 1, 1, 259], type: int32, data: {integers: [-2147483648, 2147483647]}}
    tagged: {smoke: [""]}

  - name: types
    description: >
      The whole range of each type, whose highest bit a signed or a float register mangles.
    op: BITWISE_XOR
    matrix:
      kind:
        - {name: int8, range: [-128, 127]}
        - {name: uint8, range: [0, 255]}
        - {name: int16, range: [-32768, 32767]}
        - {name: uint32, range: [0, 4294967295]}
      rows: [5, 1]
    inputs:
      a: {type: $kind.name, shape: [5, 67], data: {integers: $kind.range}}
      b: {type: $kind.name, shape: [$rows, 67], data: {integers: $kind.range}}
    tagged: {smoke: ["kind=uint32,rows=5", "kind=int8,rows=1"]}
