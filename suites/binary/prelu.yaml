cases:
  - name: worked
    description: Each column's negative element is multiplied by its alpha.
    op: PRELU
    inputs:
      input: {data: [[-4, 3], [2, -1]]}
      alpha: {data: [0.25, -2]}
    expect: [[-1, 3], [2, 2]]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: PRELU
    matrix:
      shapes:
        - {name: same, first: [2, 3, 4, 5], second: [2, 3, 4, 5]}
        - {name: channels, first: [2, 3, 4, 5], second: [5]}
        - {name: rows_first, first: [2, 3, 1, 5], second: [2, 3, 4, 5]}
        - {name: single_value, first: [3, 17], second: [1]}
        - {name: both, first: [3, 1, 2], second: [5, 3, 4, 1]}
        - {name: rank_5, first: [2, 1, 3, 2, 4], second: [3, 1, 2, 1]}
    inputs:
      input: {shape: $shapes.first, data: {uniform: [-4, 4]}}
      alpha: {shape: $shapes.second, data: {uniform: [-1.5, 1.5]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: constant_alpha
    description: One slope for each channel, as models have. Those above 1 aren't max(x, alpha * x).
    op: PRELU
    inputs:
      input: {shape: [1, 4, 3, 5], data: {uniform: [-4, 4]}}
    constants:
      alpha: {shape: [1, 1, 5], data: [0, 0.25, 1, 2.5, -0.5]}
    variations:
      - [float16, quant8, quant8_signed]
      - [shared_constants]

  - name: saturates
    description: The output's range is too small, so results must stick at both ends, not wrap.
    op: PRELU
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, middle: 128, high: 200}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, middle: 0, high: 72}
    inputs:
      input: {type: $quant.type, shape: [4, 33], scale: 0.05, zero_point: $quant.middle}
      alpha: {type: $quant.type, shape: [33], scale: 0.01, zero_point: $quant.low}
    outputs:
      result: {scale: 0.02, zero_point: $quant.high}
