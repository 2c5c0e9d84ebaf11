cases:
  - name: worked
    description: The inputs are -log 3, 0 and log 3.
    op: LOGISTIC
    inputs:
      input: {data: [-1.0986123, 0, 1.0986123]}
    expect: [0.25, 0.5, 0.75]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: LOGISTIC
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7]]
    inputs:
      input: {shape: $shape, data: {uniform: [-6, 6]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: sweep
    description: Fine steps meet every piece of an approximation.
    op: LOGISTIC
    inputs:
      input: {shape: [512], data: {range: [-16, 16, 0.0625]}}
    variations: [relaxed, float16]

  - name: far_from_zero
    description: The exponential overflows, but the result is 0 or 1.
    op: LOGISTIC
    inputs:
      input: {data: [-60000, -1000, -100, -20, 20, 100, 1000, 60000]}
    variations: [relaxed, float16]

  - name: every_byte
    description: Every stored value, with the zero point off center.
    op: LOGISTIC
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 100, all: [0, 256]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -28, all: [-128, 128]}
      scale: [0.01, 0.06, 0.5]
    inputs:
      input: {type: $quant.type, scale: $scale, zero_point: $quant.zero, data: {range: $quant.all}}
