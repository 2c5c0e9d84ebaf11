cases:
  - name: worked
    description: Fractions are dropped, toward zero.
    op: CAST
    inputs:
      input: {data: [-2.75, -0.5, 1.75, 3]}
    outputs:
      result: {type: int32, expect: [-2, 0, 1, 3]}

  - name: conversions
    description: Every pair of types that convert. Scales and zero points are ignored.
    op: CAST
    matrix:
      from: &types
        - {name: float32, type: float32, scale: 0, zero_point: 0}
        - {name: float16, type: float16, scale: 0, zero_point: 0}
        - {name: int32, type: int32, scale: 0, zero_point: 0}
        - {name: quant8, type: quant8_asymm, scale: 0.25, zero_point: 100}
      to: *types
    inputs:
      input:
        type: $from.type
        shape: [2, 3, 1, 5, 7]
        scale: $from.scale
        zero_point: $from.zero_point
        data: {integers: [0, 255]}
    outputs:
      result: {type: $to.type, scale: $to.scale, zero_point: $to.zero_point}

  - name: fractions
    description: Fractions of both signs are dropped, not rounded or floored.
    op: CAST
    inputs:
      input: {data: {range: [-5, 5, 0.25]}}
    outputs:
      result: {type: int32}
    variations: [relaxed, float16]

  - name: saturates
    description: As in CTS, values beyond a byte stick at its ends.
    op: CAST
    matrix:
      from: [float32, float16, int32]
    inputs:
      input: {type: $from, data: [-1000, -1, 0, 255, 256, 1000]}
    outputs:
      result: {type: quant8_asymm}

  - name: copies
    description: These types are cast only to themselves.
    op: CAST
    matrix:
      type: [quant8_asymm_signed, quant8_symm, quant16_asymm, quant16_symm]
    inputs:
      input: {type: $type, shape: [3, 17], scale: 0.125}

  - name: copies_bool
    description: Truth values are cast only to themselves.
    op: CAST
    inputs:
      input: {type: bool, shape: [3, 17]}

  - name: large_integers
    description: Float32 can't hold these.
    op: CAST
    inputs:
      input: {type: int32, data: [1073741827, -1073741829, 2147483647, -2147483647]}
