definitions:
  sides: &sides
    - {name: rank_1, shape: [3], paddings: [[5, 1]]}
    - {name: spatial, shape: [2, 3, 4, 5], paddings: [[0, 0], [1, 2], [3, 0], [0, 0]]}
    - {name: all, shape: [2, 3, 4, 5], paddings: [[1, 2], [0, 3], [2, 1], [4, 0]]}

cases:
  - name: worked
    description: One 9 before, and two after.
    op: PAD_V2
    inputs:
      x: {data: [1, 2]}
    params: {paddings: [[1, 2]], value: 9}
    expect: [9, 1, 2, 9, 9]

  - name: float
    description: The value is a fraction outside the data's range, and no two sides are alike.
    op: PAD_V2
    matrix:
      sides: *sides
    inputs:
      x: {shape: $sides.shape}
    params: {paddings: $sides.paddings, value: -7.3}
    variations: [relaxed, float16]

  - name: quantized
    description: The value is stored as it is, with no scale or zero point applied to it.
    op: PAD_V2
    matrix:
      sides: *sides
      pad:
        - {name: unsigned_0, type: quant8_asymm, value: 0}
        - {name: unsigned_255, type: quant8_asymm, value: 255}
        - {name: signed_lowest, type: quant8_asymm_signed, value: -128}
        - {name: signed_9, type: quant8_asymm_signed, value: 9}
    inputs:
      x: {type: $pad.type, shape: $sides.shape, scale: 0.25, zero_point: 70}
    params: {paddings: $sides.paddings, value: $pad.value}
