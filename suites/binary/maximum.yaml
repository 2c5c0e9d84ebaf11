cases:
  - name: worked
    description: The second operand is broadcast over the first one's rows.
    op: MAXIMUM
    inputs:
      a: {data: [[1, 5], [3, -4]]}
      b: {data: [2, -1]}
    expect: [[2, 5], [3, -1]]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: MAXIMUM
    matrix:
      shapes:
        - {name: same, first: [2, 3, 4, 5], second: [2, 3, 4, 5]}
        - {name: channels, first: [2, 3, 4, 5], second: [5]}
        - {name: rows_first, first: [2, 3, 1, 5], second: [2, 3, 4, 5]}
        - {name: single_value, first: [3, 17], second: [1]}
        - {name: both, first: [3, 1, 2], second: [5, 3, 4, 1]}
        - {name: rank_5, first: [2, 1, 3, 2, 4], second: [3, 1, 2, 1]}
    inputs:
      a: {shape: $shapes.first, data: {uniform: [-4, 4]}}
      b: {shape: $shapes.second, data: {uniform: [-2, 3]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: saturates
    description: Each tensor has its own scale, and the output's range is too small at both ends.
    op: MAXIMUM
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, middle: 128, high: 200}
        - {name: quant8_signed, type: quant8_asymm_signed, middle: 0, high: 72}
    inputs:
      a: {type: $quant.type, shape: [4, 33], scale: 0.05, zero_point: $quant.middle}
      b: {type: $quant.type, shape: [4, 33], scale: 0.04, zero_point: $quant.high}
    outputs:
      result: {scale: 0.01, zero_point: $quant.middle}

  - name: large_integers
    description: Float32 can't hold these, and the difference of the extremes overflows.
    op: MAXIMUM
    inputs:
      a: {type: int32, data: [[1073741827], [2147483641], [-2147483645]]}
      b: {type: int32, data: [1073741833, 2147483647, -2147483648]}
