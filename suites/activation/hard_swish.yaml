cases:
  - name: worked
    description: Zero up to -3, the input from 3 on, and a parabola between.
    op: HARD_SWISH
    inputs:
      input: {data: [-4, -1.5, 1.5, 4]}
    expect: [0, -0.375, 1.125, 4]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: HARD_SWISH
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-5, 5]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: sweep
    description: Fine steps across both corners and the dip.
    op: HARD_SWISH
    inputs:
      input: {shape: [256], data: {range: [-8, 8, 0.0625]}}
    variations: [relaxed, float16]

  - name: every_byte
    description: Every stored value. The output has its own scale, and saturates.
    op: HARD_SWISH
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, zero: 100, all: [0, 256]}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, zero: -28, all: [-128, 128]}
      scale: [0.02, 0.08]
    inputs:
      input: {type: $quant.type, scale: $scale, zero_point: $quant.zero, data: {range: $quant.all}}
    outputs:
      result: {scale: 0.03, zero_point: $quant.low}
