cases:
  - name: worked
    description: The limit is left out.
    op: RANGE
    inputs:
      start: {type: tensor_int32, shape: [], data: 2}
      limit: {type: tensor_int32, shape: [], data: 11}
      delta: {type: tensor_int32, shape: [], data: 3}
    expect: [2, 5, 8]

  - name: spans
    description: Up and down, to a limit that a step meets or passes.
    op: RANGE
    matrix:
      span:
        - {name: positions, start: 0, limit: 67, delta: 1}
        - {name: one_value, start: 5, limit: 6, delta: 9}
        - {name: meets, start: -6, limit: 15, delta: 3}
        - {name: passes, start: -6, limit: 16, delta: 3}
        - {name: down_meets, start: 9, limit: -5, delta: -2}
        - {name: down_passes, start: 9, limit: -6, delta: -2}
        - {name: long, start: 0, limit: 65539, delta: 1}
      type: [tensor_int32, tensor_int64, tensor_float32]
    inputs:
      start: {type: $type, shape: [], data: $span.start}
      limit: {type: $type, shape: [], data: $span.limit}
      delta: {type: $type, shape: [], data: $span.delta}
    tagged: {smoke: ["span=down_passes,type=tensor_int32", "span=passes,type=tensor_float32"]}

  - name: fractions
    description: Steps that float32 holds exactly, and steps whose errors add up.
    op: RANGE
    matrix:
      span:
        - {name: eighths, start: -1, limit: 1, delta: 0.125}
        - {name: tenths, start: 0, limit: 9.95, delta: 0.1}
        - {name: down, start: 3, limit: -0.1, delta: -0.7}
    inputs:
      start: {type: tensor_float32, shape: [], data: $span.start}
      limit: {type: tensor_float32, shape: [], data: $span.limit}
      delta: {type: tensor_float32, shape: [], data: $span.delta}

  - name: large_integers
    description: Float32 can't hold these.
    op: RANGE
    matrix:
      span:
        - {name: int32, type: tensor_int32, start: 2000000001, limit: 2000000020, delta: 3}
        - {name: int64, type: tensor_int64, start: 9007199254740993, limit: 9007199254741003, delta: 3}
    inputs:
      start: {type: $span.type, shape: [], data: $span.start}
      limit: {type: $span.type, shape: [], data: $span.limit}
      delta: {type: $span.type, shape: [], data: $span.delta}
