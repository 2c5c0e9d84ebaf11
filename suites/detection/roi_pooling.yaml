cases:
  - name: worked
    description: The box holds rows 0 and 1, and columns 0 to 3. Each bin takes two of the columns.
    op: ROI_POOLING
    inputs:
      features: {shape: [1, 3, 4, 1], data: [1, 5, 2, 3, 4, 0, 7, 6, 9, 9, 9, 9]}
      boxes: {data: [[0, 0, 3, 1]]}
      batch_index: {type: int32, data: [0]}
    params: {size: {height: 1, width: 2}}
    expect: [5, 7]

  - name: sweep
    description: Corners round both ways, bins share cells, and one image has no box.
    op: ROI_POOLING
    matrix:
      size: [1, {height: 2, width: 4}, {height: 8, width: 2}]
    inputs:
      features: {shape: [3, 6, 9, 3], data: {uniform: [-4, 4]}}
      boxes: {data: [[1, 1.5, 27, 8.5], [11, 2.5, 17, 6], [4, 0, 25, 9.5]]}
      batch_index: {type: int32, data: [0, 2, 2]}
    params: {size: $size, stride: {height: 2, width: 4}}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: edges
    description: Every cell is negative, so a maximum that starts from zero shows. One box is a single cell.
    op: ROI_POOLING
    inputs:
      features: {shape: [1, 4, 4, 2], data: {uniform: [-8, -1]}}
      boxes: {data: [[0, 0, 4, 4], [1, 2, 1, 2]]}
      batch_index: {type: int32, data: [0, 0]}
    params: {size: 2}
    variations: [float16, quant8, quant8_signed]
