cases:
  - name: activations
    description: The activation comes after the division, so negative values count in the length.
    op: L2_NORMALIZATION
    matrix:
      activation: [relu, relu1, relu6]
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {activation: $activation}
    variations: [relaxed, quant8_signed]
