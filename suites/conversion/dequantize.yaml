cases:
  - name: worked
    description: The stored values are -10, 0 and 245 steps from the zero point.
    op: DEQUANTIZE
    inputs:
      input: {type: quant8_asymm, scale: 0.5, zero_point: 10, data: [0, 10, 255]}
    expect: [-5, 0, 122.5]

  - name: ranks
    description: Every rank, and every type that has one scale.
    op: DEQUANTIZE
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero_point: 200}
        - {name: quant8_signed, type: quant8_asymm_signed, zero_point: -118}
        - {name: symmetric, type: quant8_symm, zero_point: 0}
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7]]
    inputs:
      input: {type: $quant.type, shape: $shape, scale: 0.07, zero_point: $quant.zero_point}
    variations: [float16]

  - name: per_channel
    description: >
      The channels may lie along any axis. Their scales are far apart, so using one for another
      shows.
    op: DEQUANTIZE
    matrix:
      dim: [0, 1, 2, 3]
    inputs:
      input:
        type: quant8_symm_per_channel
        shape: [3, 3, 3, 3]
        channel_scales: [0.01, 2, 0.3]
        channel_dim: $dim
    variations: [float16]
