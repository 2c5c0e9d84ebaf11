cases:
  - name: worked
    description: Values on both sides of every limit.
    op: RELU1
    inputs:
      input: {data: [-2, -0.5, 0.5, 3, 8]}
    expect: [-1, -0.5, 0.5, 1, 1]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: RELU1
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: every_byte
    description: Every stored value. The limits fall between steps, or beyond the stored range.
    op: RELU1
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 100, all: [0, 256]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -28, all: [-128, 128]}
      scale: [0.003, 0.07, 0.9]
    inputs:
      input: {type: $quant.type, scale: $scale, zero_point: $quant.zero, data: {range: $quant.all}}
