cases:
  - name: worked
    description: A column and a row broadcast to the truth table.
    op: LOGICAL_AND
    inputs:
      a: {type: bool, data: [[false], [true]]}
      b: {type: bool, data: [false, true]}
    expect: [[false, false], [false, true]]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: LOGICAL_AND
    matrix:
      shapes:
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
        - {name: rows, a: [2, 3, 4, 5], b: [2, 3, 1, 5]}
        - {name: rows_first, a: [2, 3, 1, 5], b: [2, 3, 4, 5]}
        - {name: columns, a: [2, 3, 4, 5], b: [2, 1, 4, 5]}
        - {name: columns_first, a: [2, 1, 4, 5], b: [2, 3, 4, 5]}
        - {name: batches, a: [5, 3, 4, 2], b: [1, 3, 4, 2]}
        - {name: batches_first, a: [1, 3, 4, 2], b: [5, 3, 4, 2]}
        - {name: pixels, a: [2, 3, 4, 5], b: [2, 3, 4, 1]}
        - {name: pixels_first, a: [2, 3, 4, 1], b: [2, 3, 4, 5]}
        - {name: excitation, a: [2, 3, 4, 17], b: [2, 1, 1, 17]}
        - {name: excitation_first, a: [2, 1, 1, 17], b: [2, 3, 4, 17]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: both_first, a: [4, 1, 2], b: [5, 4, 3, 1]}
        - {name: outer, a: [9, 1], b: [1, 7]}
        - {name: outer_first, a: [1, 7], b: [9, 1]}
        - {name: rank_5, a: [2, 1, 3, 2, 4], b: [3, 1, 2, 1]}
        - {name: rank_5_first, a: [3, 1, 2, 1], b: [2, 1, 3, 2, 4]}
        - {name: rank_6, a: [2, 3, 1, 2, 2, 3], b: [2, 1, 2, 1, 2, 1]}
        - {name: rank_6_first, a: [2, 1, 2, 1, 2, 1], b: [2, 3, 1, 2, 2, 3]}
    inputs:
      a: {type: bool, shape: $shapes.a}
      b: {type: bool, shape: $shapes.b}
    tagged: {smoke: ["shapes=both_first", "shapes=rank_5"]}

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: LOGICAL_AND
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5]]
    inputs:
      a: {type: bool, shape: $shape}
      b: {type: bool, shape: $shape}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: LOGICAL_AND
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      a: {type: bool, shape: [3, $channels]}
      b: {type: bool, shape: [$channels]}

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: LOGICAL_AND
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      a: {type: bool, shape: $shapes.a}
      b: {type: bool, shape: $shapes.b}

  - name: constant_second
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      a: {type: bool, shape: [2, 67]}
    constants:
      b: {type: bool, shape: $shape}
    operations:
      - {op: LOGICAL_AND, inputs: [a, b], outputs: [result]}
    variations: [shared_constants]

  - name: constant_first
    description: >
      Drivers prepare a constant ahead of time, and may swap the operands to put it second.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      b: {type: bool, shape: [2, 67]}
    constants:
      a: {type: bool, shape: $shape}
    operations:
      - {op: LOGICAL_AND, inputs: [a, b], outputs: [result]}
    variations: [shared_constants]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: LOGICAL_AND
    inputs:
      a: {type: bool, shape: [2, 3, 4, 5]}
      b: {type: bool, shape: [3, 1, 5]}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches and 64 channels. The large form has over 256
      rows and 65,536 elements.
    tagged: {smoke: ["form=large"]}
    op: LOGICAL_AND
    matrix:
      form:
        - {name: large, a: [5, 3, 19, 259], b: [5, 1, 1, 259]}
        - {name: both_broadcast, a: [7, 1, 67], b: [5, 1, 3, 67]}
    inputs:
      a: {type: bool, shape: $form.a}
    constants:
      b: {type: bool, shape: $form.b}
