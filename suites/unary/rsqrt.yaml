cases:
  - name: worked
    description: Perfect squares.
    op: RSQRT
    inputs:
      input: {data: [0.25, 1, 16]}
    expect: [2, 1, 0.25]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: RSQRT
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [0.25, 8]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: magnitudes
    description: Inputs span float32's range.
    op: RSQRT
    inputs:
      input: {data: [1e-37, 1e-20, 1e-6, 3, 1e6, 3e38]}

  - name: every_byte
    description: Every positive stored value. The smallest ones saturate the output.
    op: RSQRT
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, positive: [11, 256]}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, positive: [-117, 128]}
    inputs:
      input: {type: $quant.type, scale: 0.05, zero_point: $quant.low, data: {range: $quant.positive}}
    outputs:
      result: {scale: 0.01, zero_point: $quant.low}
