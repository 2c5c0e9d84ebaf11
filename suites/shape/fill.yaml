cases:
  - name: worked
    description: Two rows of three.
    op: FILL
    inputs:
      shape: {type: int32, data: [2, 3]}
    params: {value: 1.5}
    expect: [[1.5, 1.5, 1.5], [1.5, 1.5, 1.5]]

  - name: sweep
    description: No value's bytes are all alike, so a fill by bytes shows, as does a missed tail.
    op: FILL
    matrix:
      shape: [[1], [67], [3, 5, 7], [2, 1, 3, 2, 3]]
      value:
        - {name: float32, type: FLOAT32, data: -3.1415927}
        - {name: float16, type: FLOAT16, data: 0.333}
        - {name: int32, type: INT32, data: -2000000001}
    inputs:
      value: {type: $value.type, data: $value.data}
    params: {shape: $shape}

  - name: shape_at_execution
    description: The driver learns the output's size only from the input's values.
    op: FILL
    inputs:
      shape: {type: int32, data: [3, 1, 5]}
    params: {value: -7}
    outputs:
      filled: {shape: [0, 0, 0]}
    variations: [relaxed, float16, int32]
