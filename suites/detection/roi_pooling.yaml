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
    tagged:
      smoke:
        - "size=2x4,nchw"
        - "size=8x2,quant8"
        - "size=2x4,nchw,float16"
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
    tagged: {smoke: [quant8_signed]}
    op: ROI_POOLING
    inputs:
      features: {shape: [1, 4, 4, 2], data: {uniform: [-8, -1]}}
      boxes: {data: [[0, 0, 4, 4], [1, 2, 1, 2]]}
      batch_index: {type: int32, data: [0, 0]}
    params: {size: 2}
    variations: [float16, quant8, quant8_signed]

  - name: depth
    description: Channels on both sides of each vector width.
    tagged: {smoke: ["depth=257,quant8"]}
    op: ROI_POOLING
    matrix:
      depth: [1, 4, 7, 9, 17, 33, 257]
    inputs:
      features: {shape: [2, 5, 6, $depth], data: {uniform: [-4, 4]}}
      boxes: {data: [[0.75, 0.25, 5, 3.75], [2, 1, 4.25, 4]]}
      batch_index: {type: int32, data: [0, 1]}
    params: {size: 2}
    variations: [float16, quant8]

  - name: bins
    description: Detectors' usual sizes, with more bins than cells and fewer.
    op: ROI_POOLING
    matrix:
      size: [3, 7, 14, {height: 1, width: 13}]
    inputs:
      features: {shape: [1, 16, 19, 2], data: {uniform: [-4, 4]}}
      boxes: {data: [[3, 5, 70, 57], [21, 9, 37, 27]]}
      batch_index: {type: int32, data: [0, 0]}
    params: {size: $size, stride: 4}
    variations:
      - [nchw]
      - [float16, quant8_signed]

  - name: strides
    description: Strides below 1, and ones that are no power of two.
    tagged: {smoke: ["scaled=uneven"]}
    op: ROI_POOLING
    matrix:
      scaled:
        - {name: half, stride: 0.5, boxes: [[0.375, 0.625, 3.625, 2.875]]}
        - {name: sixteen, stride: 16, boxes: [[13, 19, 115, 93]]}
        - {name: uneven, stride: {height: 3, width: 1.25}, boxes: [[1, 3.5, 9, 17]]}
    inputs:
      features: {shape: [1, 7, 9, 2], data: {uniform: [-4, 4]}}
      boxes: {data: $scaled.boxes}
      batch_index: {type: int32, data: [0]}
    params: {size: 2, stride: $scaled.stride}
    variations: [float16, quant8]

  - name: many_boxes
    description: Boxes that leave part of a tile, on the last of five images.
    tagged: {smoke: ["count=65"]}
    op: ROI_POOLING
    matrix:
      count: [5, 17, 65]
    inputs:
      features: {shape: [5, 5, 6, 2], data: {uniform: [-4, 4]}}
      boxes: {shape: [$count, 4], data: {repeat: [0, 1, 5, 4, 2, 0, 3, 3, 1, 2, 4, 3]}}
      batch_index: {type: int32, shape: [$count], data: {fill: 4}}
    params: {size: 2}
    variations: [quant8]

  - name: far_boxes
    description: Coordinates past 4,096 pixels, which pass 32,767 when quantized.
    op: ROI_POOLING
    inputs:
      features: {shape: [1, 2, 1100, 1], data: {uniform: [-4, 4]}}
      boxes: {data: [[4101, 1, 4163, 5], [13, 0, 4391, 4]]}
      batch_index: {type: int32, data: [0, 0]}
    params: {size: {height: 1, width: 4}, stride: 4}
    variations: [quant8, quant8_signed]

  - name: storage
    description: The driver holds the inputs or the result itself, or works out its shape.
    op: ROI_POOLING
    inputs:
      features: {shape: [2, 5, 6, 3], data: {uniform: [-4, 4]}}
      boxes: {data: [[0.75, 0.25, 5, 3.75], [2, 1, 4.25, 4]]}
      batch_index: {type: int32, data: [0, 1]}
    params: {size: 2}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: magnitudes
    description: Float32 values beyond the range of float16, and with more digits than it holds.
    op: ROI_POOLING
    matrix:
      range:
        - {name: large, values: [-1e9, -1e8]}
        - {name: close_together, values: [1000, 1001]}
    inputs:
      features: {shape: [1, 5, 6, 3], data: {uniform: $range.values}}
      boxes: {data: [[0.75, 0.25, 5, 3.75]]}
      batch_index: {type: int32, data: [0]}
    params: {size: 2}
