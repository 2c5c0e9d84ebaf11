cases:
  - name: worked
    description: One anchor lies on two cells, 8 pixels apart. The second copy moves down, and is clipped.
    op: GENERATE_PROPOSALS
    inputs:
      scores: {shape: [1, 1, 2, 1], data: [0.25, 0.75]}
      deltas: {shape: [1, 1, 2, 4], data: [0, 0, 0, 0, 0, 0.5, 0, 0]}
      anchors: {data: [[0, 0, 4, 6]]}
      image_sizes: {data: [[8, 16]]}
    params: {stride: 8}
    outputs:
      best_scores: {expect: [0.75, 0.25]}
      boxes: {expect: [[8, 3, 12, 8], [0, 0, 4, 6]]}
      images: {expect: [0, 0]}

  - name: sweep
    description: >
      A cell's two anchors overlap each other, and no others. The second image is too narrow for
      its last column's boxes. Each limit and threshold changes what is kept.
    op: GENERATE_PROPOSALS
    matrix:
      keep:
        - {name: all, before: -1, after: -1, iou: 0.95, min_size: 0.5}
        - {name: suppressed, before: 0, after: 100, iou: 0.3, min_size: 0.5}
        - {name: limit_before, before: 5, after: -1, iou: 0.3, min_size: 3}
        - {name: limit_after, before: -1, after: 3, iou: 0.3, min_size: 3}
    inputs:
      scores:
        shape: [2, 2, 3, 2]
        data: [7, 12, 1, 4, 11, 9, 3, 6, 10, 2, 5, 8, 2, 5, 9, 10, 12, 3, 6, 1, 4, 8, 7, 11]
      deltas: {shape: [2, 2, 3, 8], data: {uniform: [-0.04, 0.04]}}
    constants:
      anchors: {data: [[8, 8, 16, 14], [8, 8, 16, 17]]}
      image_sizes: {data: [[32, 64], [26, 42]]}
    params:
      stride: {height: 12, width: 16}
      pre_nms_limit: $keep.before
      post_nms_limit: $keep.after
      iou_threshold: $keep.iou
      min_size: $keep.min_size
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: negative_anchors
    description: Anchors are centered on their cell, so their quantized coordinates have a sign.
    op: GENERATE_PROPOSALS
    inputs:
      scores: {shape: [1, 2, 2, 1], data: [0.2, 0.8, 0.6, 0.4]}
      deltas: {shape: [1, 2, 2, 4], data: {repeat: [0.25, -0.125, 0.5, -0.25, 0]}}
      anchors: {data: [[-4, -3, 4, 3]]}
      image_sizes: {data: [[40, 40]]}
    params: {stride: 16, min_size: 1}
    variations: [float16, quant8, quant8_signed]

  - name: zero_is_no_limit
    description: A limit of 0 after NMS keeps every box.
    op: GENERATE_PROPOSALS
    inputs:
      scores: {shape: [1, 1, 2, 1], data: [0.25, 0.75]}
      deltas: {shape: [1, 1, 2, 4], data: {fill: 0}}
      anchors: {data: [[1, 1, 4, 6]]}
      image_sizes: {data: [[8, 16]]}
    params: {stride: 8, post_nms_limit: 0}
