cases:
  - name: worked
    description: A cell holds 10y + x. The two bins have their centers at y = 1, and x = 0.5 and 1.5.
    op: ROI_ALIGN
    inputs:
      features: {shape: [1, 3, 3, 1], data: [0, 1, 2, 10, 11, 12, 20, 21, 22]}
      boxes: {data: [[0, 0, 2, 2]]}
      batch_index: {type: int32, data: [0]}
    params: {size: {height: 1, width: 2}}
    expect: [10.5, 11.5]

  - name: sweep
    description: Height is unlike width everywhere, and one image has no box.
    op: ROI_ALIGN
    matrix:
      samples: [0, 1, {height: 1, width: 2}, {height: 2, width: 0}]
    inputs:
      features: {shape: [3, 6, 9, 3], data: {uniform: [1, 2]}}
      boxes: {data: [[2, 1, 30, 8], [10, 3, 18, 6], [4, 2, 24, 9]]}
      batch_index: {type: int32, data: [0, 2, 2]}
    params: {size: {height: 2, width: 4}, stride: {height: 2, width: 4}, samples: $samples}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: edges
    description: The whole image, a box with no area, and one whose samples lie past the last cell.
    op: ROI_ALIGN
    inputs:
      features: {shape: [1, 4, 4, 2], data: {uniform: [1, 2]}}
      boxes: {data: [[0, 0, 4, 4], [1, 2, 1, 2], [3, 2.5, 4, 4]]}
      batch_index: {type: int32, data: [0, 0, 0]}
    params: {size: 2}
    variations: [float16, quant8, quant8_signed]
