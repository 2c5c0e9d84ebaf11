cases:
  - name: worked
    description: Values on both sides of every limit.
    op: RELU
    inputs:
      input: {data: [-2, -0.5, 0.5, 3, 8]}
    expect: [0, 0, 0.5, 3, 8]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: RELU
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 9]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: every_byte
    description: Every stored value. The lower limit is the zero point, not a stored 0.
    op: RELU
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 100, all: [0, 256]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -28, all: [-128, 128]}
      scale: [0.003, 0.07, 0.9]
    inputs:
      input: {type: $quant.type, scale: $scale, zero_point: $quant.zero, data: {range: $quant.all}}
