cases:
  - name: worked
    description: The condition is broadcast over the rows, and b over everything.
    op: SELECT_V2
    inputs:
      condition: {type: bool, data: [true, false]}
      a: {data: [[1, 2], [3, 4]]}
      b: {data: [-9]}
    expect: [[1, -9], [3, -9]]

  - name: broadcast
    description: >
      Any of the three may be the largest. A condition of rank 1 meets the last axis, not the first.
    op: SELECT_V2
    matrix:
      shapes:
        - {name: same, condition: [2, 3, 4, 5], a: [2, 3, 4, 5], b: [2, 3, 4, 5]}
        - {name: square, condition: [7], a: [7, 7], b: [7, 7]}
        - {name: mask, condition: [1, 1, 6, 7], a: [2, 3, 6, 7], b: [1]}
        - {name: mask_first, condition: [2, 1, 1, 7], a: [1], b: [2, 3, 6, 7]}
        - {name: pixels, condition: [2, 3, 4, 1], a: [2, 3, 4, 5], b: [2, 3, 4, 5]}
        - {name: one_condition, condition: [1], a: [3, 17], b: [3, 17]}
        - {name: two_values, condition: [2, 3, 4, 5], a: [1], b: [1]}
        - {name: each_its_axis, condition: [5, 1, 1], a: [4, 1], b: [3]}
        - {name: rank_5, condition: [2, 1, 3, 1, 4], a: [3, 1, 2, 1], b: [2, 3, 3, 2, 4]}
    inputs:
      condition: {type: bool, shape: $shapes.condition}
      a: {shape: $shapes.a}
      b: {shape: $shapes.b}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["shapes=square", "shapes=mask,relaxed", "shapes=each_its_axis,quant8_signed"]}

  - name: tails
    description: Channel counts on both sides of each vector width, and past 16-bit counters.
    op: SELECT_V2
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 22003]
    inputs:
      condition: {type: bool, shape: [3, $channels]}
      a: {shape: [3, $channels]}
      b: {shape: [3, $channels]}
    variations: [quant8_signed]
    tagged: {smoke: ["channels=22003"]}

  - name: masked_scores
    description: >
      The other value is a huge constant of rank 0. Blending by the condition would swamp the
      scores.
    op: SELECT_V2
    inputs:
      visible: {type: bool, shape: [1, 1, 9, 17]}
      scores: {shape: [1, 3, 9, 17]}
    constants:
      hidden: {type: tensor_float32, shape: [], data: -3e38}
    tagged: {smoke: [""]}

  - name: computed_condition
    description: GPUs take a condition only from a comparison in the same graph.
    inputs:
      a: {shape: [2, 3, 4, 5], data: {integers: [-3, 3]}}
      b: {shape: [2, 3, 4, 5], data: {integers: [-3, 3]}}
    constants:
      limit: {data: [0.5]}
    operations:
      - {op: GREATER, inputs: [a, limit], outputs: [is_high]}
      - {op: SELECT_V2, inputs: [is_high, b, a], outputs: [result]}
    variations: [relaxed, unknown_shapes]

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    op: SELECT_V2
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: int64, type: int64, scale: 0, zero: 0, data: {choice: [9007199254740993, -4294967297, 1]}}
        - {name: int16, type: int16, scale: 0, zero: 0, data: {integers: [-32768, 32767]}}
        - {name: int8, type: int8, scale: 0, zero: 0, data: {integers: [-128, 127]}}
        - {name: uint8, type: uint8, scale: 0, zero: 0, data: {integers: [0, 255]}}
        - {name: bool, type: bool, scale: 0, zero: 0, data: {choice: [true, false]}}
        - {name: quant8, type: quant8_asymm, scale: 0.1, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3, zero: -128, data: {integers: [-128, 127]}}
        - {name: quant16, type: quant16_symm, scale: 0.001, zero: 0, data: {integers: [-32768, 32767]}}
    inputs:
      condition: {type: bool, shape: [14]}
      a: {shape: [3, 14], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
      b: {shape: [3, 1], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
    tagged: {smoke: ["kind=int32", "kind=int64"]}
