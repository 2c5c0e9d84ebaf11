cases:
  - name: worked
    description: Both truth values.
    op: LOGICAL_NOT
    inputs:
      input: {type: bool, data: [true, false]}
    expect: [false, true]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: LOGICAL_NOT
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, type: bool}
