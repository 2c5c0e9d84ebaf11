cases:
  - name: worked
    description: The first anchor moves down by half its height, onto the second, and suppresses it.
    op: DETECTION_POSTPROCESSING
    inputs:
      scores: {data: [[[0, 0.1, 0.9], [0, 0.8, 0.2], [0.7, 0.3, 0]]]}
      deltas: {data: [[[0.5, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]]}
      anchors: {data: [[1, 2, 2, 4], [2, 2, 2, 4], [8, 8, 2, 2]]}
    params: {max_detections: 2}
    outputs:
      best_scores: {expect: [[0.9, 0.3]]}
      boxes: {expect: [[[1, 0, 3, 4], [7, 7, 9, 9]]]}
      classes: {expect: [[1, 0]]}
      count: {expect: [2]}

  - name: sweep
    description: >
      The first three anchors overlap and favor different classes, so the two kinds of NMS differ.
      The four scales differ too, and the deltas have two columns to ignore.
    op: DETECTION_POSTPROCESSING
    matrix:
      nms:
        - {name: fast, regular: false, per_class: 1}
        - {name: regular, regular: true, per_class: 10}
        - {name: regular_one_each, regular: true, per_class: 1}
      max_detections: [2, 8]
      background_in_labels: [false, true]
    inputs:
      scores:
        data:
          - [[0.99, 0.9, 0.1], [0.1, 0.2, 0.8], [0.3, 0.7, 0.6], [0.2, 0.5, 0.4], [0.9, 0.1, 0.35]]
          - [[0.5, 0.1, 0.2], [0.1, 0.6, 0.1], [0.3, 0.1, 0.7], [0.9, 0.2, 0.1], [0.1, 0.4, 0.15]]
      deltas: {shape: [2, 5, 6], data: {uniform: [-0.25, 0.25]}}
    constants:
      anchors: {data: [[12, 20, 4, 8], [12, 20, 4, 8], [12, 20, 4.5, 8], [20, 10, 6, 2], [12, 30, 4, 4]]}
    params:
      scale_y: 10
      scale_x: 6
      scale_height: 5
      scale_width: 3
      regular_nms: $nms.regular
      max_detections: $max_detections
      max_detections_per_class: $nms.per_class
      score_threshold: 0.3
      iou_threshold: 0.4
      background_in_labels: $background_in_labels
    variations: [relaxed, float16]
