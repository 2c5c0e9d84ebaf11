cases:
  - name: worked
    description: >
      The inputs are -20, -1.8, 2.4 and 400 steps from the zero point. The outer two saturate.
    op: QUANTIZE
    inputs:
      input: {data: [-10, -0.9, 1.2, 200]}
    outputs:
      result: {type: quant8_asymm, scale: 0.5, zero_point: 10, expect: [0, 8, 12, 255]}

  - name: ranks
    description: Every rank and type, with inputs beyond both ends of the range.
    op: QUANTIZE
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, high: 200}
        - {name: quant8_signed, type: quant8_asymm_signed, high: 72}
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-12, 5]}}
    outputs:
      result: {type: $quant.type, scale: 0.05, zero_point: $quant.high}
    variations: [relaxed, float16]

  - name: far_out_of_range
    description: The number of steps doesn't fit in 16 or 32 bits, and must still saturate.
    op: QUANTIZE
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118}
    inputs:
      input: {data: [-3e9, -70000, -300, 0, 300, 70000, 3e9]}
    outputs:
      result: {type: $quant.type, scale: 0.5, zero_point: $quant.low}
