cases:
  - name: worked
    description: The elements are below, at and above the one value of b.
    op: LESS
    inputs:
      a: {data: [-3, 2, 2.5]}
      b: {data: [2]}
    expect: [true, false, false]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: LESS
    matrix:
      shapes:
        - {name: same, first: [2, 3, 4, 5], second: [2, 3, 4, 5]}
        - {name: channels, first: [2, 3, 4, 5], second: [5]}
        - {name: rows_first, first: [2, 3, 1, 5], second: [2, 3, 4, 5]}
        - {name: single_value, first: [3, 17], second: [1]}
        - {name: both, first: [3, 1, 2], second: [5, 3, 4, 1]}
        - {name: rank_5, first: [2, 1, 3, 2, 4], second: [3, 1, 2, 1]}
    inputs:
      a: {shape: $shapes.first, data: {integers: [-2, 2]}}
      b: {shape: $shapes.second, data: {integers: [-2, 2]}}
    variations: [relaxed, float16, int32]

  - name: bool
    description: Every pair of truth values.
    op: LESS
    inputs:
      a: {type: bool, data: [[false], [true]]}
      b: {type: bool, data: [false, true]}

  - name: large_integers
    description: >
      Neighbors past 2^24 are the same number in float32. The difference of the extremes overflows.
    op: LESS
    inputs:
      a: {type: int32, data: [[16777216], [16777217], [2147483647], [-2147483648]]}
      b: {type: int32, data: [16777216, 16777217, 2147483647, -2147483648]}

  - name: close_floats
    description: Neighbors in float32 differ, and the two zeros are equal.
    op: LESS
    inputs:
      a: {data: [[1], [1.0000001], [0.0], [-0.0]]}
      b: {data: [1, 1.0000001, 0.0, -0.0]}

  - name: quantized
    description: >
      Real values are compared, not stored ones. The scales are powers of two, so that equal values
      are exactly equal.
    op: LESS
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, middle: 128, a: [120, 137], b: [2, 19]}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, middle: 0, a: [-8, 9], b: [-126, -109]}
      scale: [0.5, 0.125, 2]
    inputs:
      a: {type: $quant.type, shape: [17, 1], scale: 0.5, zero_point: $quant.middle, data: {range: $quant.a}}
      b: {type: $quant.type, shape: [17], scale: $scale, zero_point: $quant.low, data: {range: $quant.b}}
