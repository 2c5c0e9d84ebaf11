cases:
  - name: worked
    description: A negative quotient is rounded up, toward zero.
    op: TRUNCATE_DIV
    inputs:
      a: {type: int32, data: [5, -5, 5, -6]}
      b: {type: int32, data: [2, 2, -2, 2]}
    expect: [2, -2, -2, -3]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: TRUNCATE_DIV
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
      a: {shape: $shapes.a, type: int32, data: {integers: [-999, 999]}}
      b: {shape: $shapes.b, type: int32, data: {choice: [-7, -3, -1, 2, 3, 50]}}
    tagged: {smoke: ["shapes=both"]}

  - name: scalar
    description: The second operand is a constant of rank 0, as converters write a plain number.
    op: TRUNCATE_DIV
    inputs:
      a: {shape: [2, 3, 5], type: int32, data: {integers: [-999, 999]}}
    constants:
      b: {shape: [], type: tensor_int32, data: -3}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: TRUNCATE_DIV
    matrix:
      channels: [3, 8, 17, 33, 65, 129]
    inputs:
      a: {shape: [3, $channels], type: int32, data: {integers: [-999, 999]}}
      b: {shape: [$channels], type: int32, data: {choice: [-7, -3, -1, 2, 3, 50]}}

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: TRUNCATE_DIV
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      a: {shape: $shapes.a, type: int32, data: {integers: [-999, 999]}}
      b: {shape: $shapes.b, type: int32, data: {choice: [-7, -3, -1, 2, 3, 50]}}

  - name: constant_second
    description: Back ends prepare a constant ahead of time, and have a path for a single value.
    op: TRUNCATE_DIV
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      a: {shape: [2, 67], type: int32, data: {integers: [-999, 999]}}
    constants:
      b: {shape: $shape, type: int32, data: {choice: [-7, -3, -1, 2, 3, 50]}}

  - name: constant_first
    description: Back ends may swap the operands to put a constant second.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      b: {shape: [2, 67], type: int32, data: {choice: [-7, -3, -1, 2, 3, 50]}}
    constants:
      a: {shape: $shape, type: int32, data: {integers: [-999, 999]}}
    operations:
      - {op: TRUNCATE_DIV, inputs: [a, b], outputs: [result]}
    tagged: {smoke: ["shape=67"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: TRUNCATE_DIV
    inputs:
      a: {shape: [2, 3, 4, 5], type: int32, data: {integers: [-999, 999]}}
      b: {shape: [3, 1, 5], type: int32, data: {choice: [-7, -3, -1, 2, 3, 50]}}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches, 256 rows, 256 channels and 65,536 elements.
    op: TRUNCATE_DIV
    inputs:
      a: {shape: [5, 3, 19, 259], type: int32, data: {integers: [-999, 999]}}
    constants:
      b: {shape: [5, 1, 1, 259], type: int32, data: {choice: [-7, -3, -1, 2, 3, 50]}}
    tagged: {smoke: [""]}

  - name: integer_signs
    description: Every pair of signs, with and without a remainder, in each type of integer.
    op: TRUNCATE_DIV
    matrix:
      type: [int32]
    inputs:
      a: {type: $type, shape: [255, 1], data: {range: [-127, 128]}}
      b: {type: $type, data: [-100, -7, -2, -1, 1, 2, 3, 7, 64, 127]}
    tagged: {smoke: ["type=int32"]}

  - name: large_integers
    description: Float32 can't hold these, so a quotient by way of it is wrong.
    op: TRUNCATE_DIV
    inputs:
      a: {type: int32, data: [[2147483647], [-2147483647], [16777217], [-1000000007]]}
      b: {type: int32, data: [1, -1, 3, -7, 65537, 2147483646]}
    tagged: {smoke: [""]}

  - name: activations
    description: The activation clamps the whole quotient.
    op: TRUNCATE_DIV
    matrix:
      activation: [relu, relu1, relu6]
    inputs:
      a: {type: int32, data: {range: [-30, 30]}}
      b: {type: int32, data: [3]}
    params: {activation: $activation}
