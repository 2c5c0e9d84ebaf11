cases:
  - name: worked_rows
    description: A condition of rank 1 picks whole rows.
    op: SELECT
    inputs:
      condition: {type: bool, data: [true, false]}
      a: {data: [[1, 2], [3, 4]]}
      b: {data: [[-1, -2], [-3, -4]]}
    expect: [[1, 2], [-3, -4]]

  - name: rows
    description: A condition of rank 1 meets the first axis, where SELECT_V2's would meet the last.
    op: SELECT
    matrix:
      shape: [[5, 5], [5, 3, 17], [5, 2, 3, 5]]
    inputs:
      condition: {type: bool, data: [true, false, false, true, false]}
      a: {shape: $shape}
      b: {shape: $shape}
    variations: [int32]
    tagged: {smoke: ["shape=5x2x3x5"]}

  - name: one_condition
    description: A condition of rank 0 picks a whole tensor.
    op: SELECT
    matrix:
      value: [false, true]
    inputs:
      condition: {type: tensor_bool8, shape: [], data: $value}
      a: {shape: [3, 17]}
      b: {shape: [3, 17]}
