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
    tagged:
      smoke:
        - "samples=0,nchw"
        - "samples=1x2,quant8"
        - "samples=2x0,nchw,float16"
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
    tagged: {smoke: [quant8_signed]}
    op: ROI_ALIGN
    inputs:
      features: {shape: [1, 4, 4, 2], data: {uniform: [1, 2]}}
      boxes: {data: [[0, 0, 4, 4], [1, 2, 1, 2], [3, 2.5, 4, 4]]}
      batch_index: {type: int32, data: [0, 0, 0]}
    params: {size: 2}
    variations: [float16, quant8, quant8_signed]

  - name: depth
    description: Channels on both sides of each vector width.
    tagged: {smoke: ["depth=257,quant8"]}
    op: ROI_ALIGN
    matrix:
      depth: [1, 4, 7, 9, 17, 33, 257]
    inputs:
      features: {shape: [2, 5, 6, $depth], data: {uniform: [1, 2]}}
      boxes: {data: [[0.75, 0.25, 5, 3.75], [2, 1, 4.25, 4]]}
      batch_index: {type: int32, data: [0, 1]}
    params: {size: 2}
    variations: [float16, quant8]

  - name: bins
    description: Detectors' usual sizes, with more bins than cells and fewer.
    op: ROI_ALIGN
    matrix:
      size: [3, 7, 14, {height: 1, width: 13}]
    inputs:
      features: {shape: [1, 16, 19, 2], data: {uniform: [1, 2]}}
      boxes: {data: [[3, 5, 70, 57], [21, 9, 37, 27]]}
      batch_index: {type: int32, data: [0, 0]}
    params: {size: $size, stride: 4}
    variations:
      - [nchw]
      - [float16, quant8_signed]

  - name: strides
    description: Strides below 1, and ones that are no power of two.
    tagged: {smoke: ["scaled=uneven"]}
    op: ROI_ALIGN
    matrix:
      scaled:
        - {name: half, stride: 0.5, boxes: [[0.375, 0.625, 3.625, 2.875]]}
        - {name: sixteen, stride: 16, boxes: [[13, 19, 115, 93]]}
        - {name: uneven, stride: {height: 3, width: 1.25}, boxes: [[1, 3.5, 9, 17]]}
    inputs:
      features: {shape: [1, 7, 9, 2], data: {uniform: [1, 2]}}
      boxes: {data: $scaled.boxes}
      batch_index: {type: int32, data: [0]}
    params: {size: 2, stride: $scaled.stride}
    variations: [float16, quant8]

  - name: many_boxes
    description: Boxes that leave part of a tile, on the last of five images.
    tagged: {smoke: ["count=65"]}
    op: ROI_ALIGN
    matrix:
      count: [5, 17, 65]
    inputs:
      features: {shape: [5, 5, 6, 2], data: {uniform: [1, 2]}}
      boxes: {shape: [$count, 4], data: {repeat: [0, 1, 5, 4, 2, 0, 3, 3, 1, 2, 4, 3]}}
      batch_index: {type: int32, shape: [$count], data: {fill: 4}}
    params: {size: 2}
    variations: [quant8]

  - name: far_boxes
    description: Coordinates past 4,096 pixels, which pass 32,767 when quantized.
    op: ROI_ALIGN
    inputs:
      features: {shape: [1, 2, 1100, 1], data: {uniform: [1, 2]}}
      boxes: {data: [[4101, 1, 4163, 5], [13, 0, 4391, 4]]}
      batch_index: {type: int32, data: [0, 0]}
    params: {size: {height: 1, width: 4}, stride: 4}
    variations: [quant8, quant8_signed]

  - name: storage
    description: The driver holds the inputs or the result itself, or works out its shape.
    op: ROI_ALIGN
    inputs:
      features: {shape: [2, 5, 6, 3], data: {uniform: [1, 2]}}
      boxes: {data: [[0.75, 0.25, 5, 3.75], [2, 1, 4.25, 4]]}
      batch_index: {type: int32, data: [0, 1]}
    params: {size: 2}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: magnitudes
    description: Float32 values beyond the range of float16, and with more digits than it holds.
    op: ROI_ALIGN
    matrix:
      range:
        - {name: large, values: [-1e9, -1e8]}
        - {name: close_together, values: [1000, 1001]}
    inputs:
      features: {shape: [1, 5, 6, 3], data: {uniform: $range.values}}
      boxes: {data: [[0.75, 0.25, 5, 3.75]]}
      batch_index: {type: int32, data: [0]}
    params: {size: 2}

  - name: output_scale
    description: The result has a scale and a zero point of its own, and saturates at both ends.
    op: ROI_ALIGN
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, input: 120, output: 140}
        - {name: quant8_signed, type: quant8_asymm_signed, input: 10, output: -20}
      scale: [0.02, 0.11]
      samples: [1, 2]
    inputs:
      features: {type: $quant.type, shape: [1, 5, 6, 9], scale: 0.05, zero_point: $quant.input}
      boxes: {type: quant16_asymm, scale: 0.125, data: [[4, 4, 36, 36]]}
      batch_index: {type: int32, data: [0]}
    params: {size: 2, samples: $samples}
    outputs:
      regions: {scale: $scale, zero_point: $quant.output}

  - name: no_boxes
    description: When NMS leaves no box, the result is empty.
    inputs:
      features: {shape: [1, 4, 4, 2]}
      scores: {data: [[0.9, 0.1]]}
      boxes: {data: [[1, 1, 3, 3, 0, 0, 2, 2]]}
      batch_index: {type: int32, data: [0]}
    operations:
      - op: BOX_WITH_NMS_LIMIT
        inputs: [scores, boxes, batch_index]
        params: {score_threshold: 0.5}
        outputs: [no_scores, no_boxes, no_classes, no_images]
      - {op: ROI_ALIGN, inputs: [features, no_boxes, no_images], params: {size: 2}, outputs: [regions]}
    variations: [relaxed, float16, quant8, quant8_signed]
