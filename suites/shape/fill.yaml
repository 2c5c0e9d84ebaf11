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
    tagged: {smoke: ["shape=3x5x7,value=int32", "shape=67,value=float16"]}

  - name: shape_at_execution
    description: The driver learns the output's size only from the input's values.
    op: FILL
    inputs:
      shape: {type: int32, data: [3, 1, 5]}
    params: {value: -7}
    outputs:
      filled: {shape: [0, 0, 0]}
    variations: [relaxed, float16, int32]
    tagged: {smoke: ["relaxed"]}

  - name: tails
    description: Stores are as wide as a vector, and must neither miss the tail nor pass it.
    tagged: {smoke: ["type=float32,length=66001"]}
    op: FILL
    matrix:
      type: [float32, float16, int32]
      length: [2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 33, 129, 1025, 4099, 66001]
    inputs:
      shape: {type: int32, data: [$length]}
    params: {value: -1234}
    outputs:
      filled: {type: $type}

  - name: values
    description: Zero may take another path. The rest do not survive a narrower or another type.
    op: FILL
    matrix:
      value:
        - {type: FLOAT32, data: 0}
        - {type: FLOAT32, data: 3e38}
        - {type: FLOAT32, data: -1e-30}
        - {type: FLOAT32, data: 1.0000001}
        - {type: FLOAT16, data: 0}
        - {type: FLOAT16, data: -65504}
        - {type: INT32, data: 0}
        - {type: INT32, data: -1}
        - {type: INT32, data: 16777217}
        - {type: INT32, data: 2147483647}
        - {type: INT32, data: -2147483648}
    inputs:
      value: $value
    params: {shape: [2, 3, 1, 5]}

  - name: relaxed_value
    description: The value may be rounded to float16, but no further.
    op: FILL
    matrix:
      value: [0.1, -2049]
    inputs:
      shape: {type: int32, data: [3, 11]}
    params: {value: $value}
    variations: [relaxed]
