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
    tagged:
      smoke:
        - "nms=fast,max_detections=8,background_in_labels=true"
        - "nms=regular,max_detections=2,background_in_labels=false,float16"
        - "nms=regular_one_each,max_detections=8,background_in_labels=false"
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
      anchors:
        data: [[12, 20, 4, 8], [12, 20, 4, 8], [12, 20, 4.5, 8], [20, 10, 6, 2], [12, 30, 4, 4]]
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

  - name: counts
    description: >
      Anchors, classes and images that leave part of a vector. The anchors lie apart, and the best
      come last.
    tagged: {smoke: ["count=2x3x91,regular=true"]}
    op: DETECTION_POSTPROCESSING
    matrix:
      count:
        - {images: 1, anchors: 1, classes: 2}
        - {images: 5, anchors: 3, classes: 3}
        - {images: 1, anchors: 9, classes: 17}
        - {images: 2, anchors: 3, classes: 91}
      regular: [false, true]
    inputs:
      scores: {shape: [$count.images, $count.anchors, $count.classes], data: {range: [1, 2000]}}
      deltas: {shape: [$count.images, $count.anchors, 4], data: {uniform: [-0.2, 0.2]}}
    constants:
      anchors:
        shape: [$count.anchors, 4]
        data:
          repeat: [10, 9, 3, 6, 10, 23, 4, 5, 10, 37, 5, 4, 22, 9, 6, 6, 22, 23, 3, 5, 22,
                   37, 4, 4, 34, 9, 5, 6, 34, 23, 6, 5, 34, 37, 3, 4]
    params: {regular_nms: $regular, max_detections: 5, iou_threshold: 0.9}
    variations: [float16]

  - name: many_anchors
    description: Over a thousand anchors lie on two places. Only the best on each is kept.
    tagged: {smoke: ["regular=false"]}
    op: DETECTION_POSTPROCESSING
    matrix:
      regular: [false, true]
    inputs:
      scores: {shape: [1, 1030, 2], data: {range: [1, 2061]}}
      deltas: {shape: [1, 1030, 4], data: {uniform: [-0.02, 0.02]}}
    constants:
      anchors: {shape: [1030, 4], data: {repeat: [10, 12, 4, 6, 30, 20, 8, 5]}}
    params: {regular_nms: $regular, max_detections: 4}

  - name: thresholds
    description: >
      The first three boxes overlap by 0.6 and 0.33. The highest score threshold leaves one image
      with no detection.
    op: DETECTION_POSTPROCESSING
    matrix:
      regular: [false, true]
      score: [0.1, 0.6]
      iou: [0.2, 0.5, 0.8]
    inputs:
      scores:
        data: [[[0, 0.9], [0, 0.8], [0, 0.7], [0, 0.4]], [[1, 0.2], [1, 0.5], [1, 0.3], [1, 0.45]]]
      deltas: {shape: [2, 4, 4], data: {fill: 0}}
    constants:
      anchors: {data: [[10, 10, 4, 8], [10, 12, 4, 8], [10, 14, 4, 8], [20, 5, 2, 2]]}
    params: {regular_nms: $regular, max_detections: 4, score_threshold: $score, iou_threshold: $iou}
    variations: [float16]

  - name: equal_scores
    description: Boxes that lie apart have equal scores, and may come in any order.
    op: DETECTION_POSTPROCESSING
    matrix:
      regular: [false, true]
    inputs:
      scores: {data: [[[0, 0.5, 0.1], [0, 0.1, 0.75], [0, 0.1, 0.5], [0, 0.75, 0.1]]]}
      deltas: {shape: [1, 4, 4], data: {uniform: [-0.2, 0.2]}}
    constants:
      anchors: {data: [[10, 10, 4, 8], [10, 30, 4, 6], [30, 14, 5, 8], [20, 5, 2, 2]]}
    params: {regular_nms: $regular, max_detections: 6, score_threshold: 0.25}
    variations: [relaxed, float16]

  - name: storage
    description: >
      Anchors that arrive with each execution or lie in shared memory, and tensors that the driver
      holds itself.
    op: DETECTION_POSTPROCESSING
    inputs:
      scores: {data: [[[0, 0.6], [0, 0.9]]]}
      deltas: {shape: [1, 2, 4], data: {uniform: [-0.2, 0.2]}}
    constants:
      anchors: {data: [[10, 10, 4, 8], [10, 30, 4, 6]]}
    params: {max_detections: 2}
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: unclipped
    description: Unlike the other operations' boxes, these may have negative corners.
    op: DETECTION_POSTPROCESSING
    matrix:
      regular: [false, true]
    inputs:
      scores: {data: [[[0, 0.9], [0, 0.6]]]}
      deltas: {data: [[[-2, -3, 1, 0.5], [1, -1, -1, 2]]]}
    constants:
      anchors: {data: [[0.5, 0.5, 1, 2], [9, 4, 2, 3]]}
    params: {regular_nms: $regular, max_detections: 2}
    variations: [float16]

  - name: score_at_threshold
    description: Only scores lower than the threshold are filtered, so an equal one stays.
    op: DETECTION_POSTPROCESSING
    matrix:
      regular: [false, true]
    inputs:
      scores: {data: [[[0, 0.75], [0, 0.5], [0, 0.25]]]}
      deltas: {shape: [1, 3, 4], data: {fill: 0}}
    constants:
      anchors: {data: [[10, 10, 4, 8], [10, 30, 4, 6], [30, 14, 5, 8]]}
    params: {regular_nms: $regular, max_detections: 3, score_threshold: 0.5}

  - name: several_classes
    description: >
      Each box yields its two best classes. The outputs still have the documented room for
      `max_detections`.
    tagged: {smoke: [""]}
    op: DETECTION_POSTPROCESSING
    inputs:
      scores: {data: [[[0, 0.8, 0.1, 0.9], [0, 0.2, 0.6, 0.5]]]}
      deltas: {shape: [1, 2, 4], data: {fill: 0}}
    constants:
      anchors: {data: [[10, 10, 4, 8], [10, 30, 4, 6]]}
    params: {max_detections: 4, max_classes_per_detection: 2}
