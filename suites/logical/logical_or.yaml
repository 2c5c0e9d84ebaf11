cases:
  - name: worked
    description: A column and a row broadcast to the truth table.
    op: LOGICAL_OR
    inputs:
      a: {type: bool, data: [[false], [true]]}
      b: {type: bool, data: [false, true]}
    expect: [[false, true], [true, true]]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: LOGICAL_OR
    matrix:
      shapes:
        - {name: same, first: [2, 3, 4, 5], second: [2, 3, 4, 5]}
        - {name: channels, first: [2, 3, 4, 5], second: [5]}
        - {name: rows_first, first: [2, 3, 1, 5], second: [2, 3, 4, 5]}
        - {name: single_value, first: [3, 17], second: [1]}
        - {name: both, first: [3, 1, 2], second: [5, 3, 4, 1]}
        - {name: rank_5, first: [2, 1, 3, 2, 4], second: [3, 1, 2, 1]}
    inputs:
      a: {shape: $shapes.first, type: bool}
      b: {shape: $shapes.second, type: bool}

  - name: constant_operand
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    op: LOGICAL_OR
    inputs:
      a: {type: bool, shape: [2, 131]}
    constants:
      b: {type: bool, shape: [131]}
    variations: [shared_constants]
