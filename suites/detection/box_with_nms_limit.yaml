cases:
  - name: worked
    description: Class 0 is the background. In class 1, the second box covers 3/4 of the better first one.
    op: BOX_WITH_NMS_LIMIT
    inputs:
      scores: {data: [[0.1, 0.9], [0.2, 0.8], [0.7, 0.3]]}
      boxes:
        data:
          - [0, 0, 0, 0, 0, 0, 4, 4]
          - [0, 0, 0, 0, 0, 0, 4, 3]
          - [0, 0, 0, 0, 5, 5, 7, 8]
      batch_index: {type: int32, data: [0, 0, 0]}
    outputs:
      best_scores: {expect: [0.9, 0.3]}
      best_boxes: {expect: [[0, 0, 4, 4], [5, 5, 7, 8]]}
      classes: {expect: [1, 1]}
      images: {expect: [0, 0]}

  - name: kernels
    description: >
      In two images and two classes, boxes overlap on both sides of the threshold. Soft kernels
      change their order, and the limit counts an image's classes together.
    op: BOX_WITH_NMS_LIMIT
    matrix:
      kernel: [hard, linear, gaussian]
      max_detections: [-1, 3]
    inputs: &inputs
      scores:
        data:
          - [0.99, 0.95, 0.15]
          - [0.10, 0.85, 0.75]
          - [0.50, 0.60, 0.90]
          - [0.30, 0.45, 0.55]
          - [0.20, 0.35, 0.80]
          - [0.70, 0.65, 0.25]
      boxes:
        data:
          - [0, 0, 1, 1, 0, 0, 10, 10, 20, 20, 30, 30]
          - [0, 0, 1, 1, 0, 0, 10, 6, 2, 2, 12, 8]
          - [0, 0, 1, 1, 6, 0, 16, 10, 2, 2, 11, 8]
          - [0, 0, 1, 1, 20, 0, 24, 5, 8, 2, 14, 8]
          - [0, 0, 1, 1, 0, 0, 10, 10, 2, 2, 12, 8]
          - [0, 0, 1, 1, 0, 0, 7, 10, 12, 8, 14, 9]
      batch_index: {type: int32, data: [0, 0, 0, 0, 2, 2]}
    params:
      score_threshold: 0.2
      max_detections: $max_detections
      kernel: $kernel
      iou_threshold: 0.4
      sigma: 0.75
      nms_score_threshold: 0.14
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: nothing_left
    description: Only the background passes the threshold, so every output is empty.
    op: BOX_WITH_NMS_LIMIT
    inputs: *inputs
    params: {score_threshold: 0.97}
    variations: [float16, quant8]
