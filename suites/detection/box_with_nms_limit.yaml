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
    tagged:
      smoke:
        - "kernel=gaussian,max_detections=-1"
        - "kernel=linear,max_detections=3,quant8"
        - "kernel=hard,max_detections=-1,float16"
        - "kernel=hard,max_detections=3,quant8_signed"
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

  - name: thresholds
    description: Each parameter in turn changes what is kept, or the scores.
    op: BOX_WITH_NMS_LIMIT
    matrix:
      with:
        - {name: high_score, kernel: hard, score: 0.7, most: -1, iou: 0.4, sigma: 1, floor: 0.1}
        - {name: low_iou, kernel: hard, score: 0.2, most: -1, iou: 0.1, sigma: 1, floor: 0.1}
        - {name: high_iou, kernel: hard, score: 0.2, most: -1, iou: 0.8, sigma: 1, floor: 0.1}
        - {name: one_each, kernel: hard, score: 0.2, most: 1, iou: 0.4, sigma: 1, floor: 0.1}
        - {name: limit_unreached, kernel: hard, score: 0.2, most: 100, iou: 0.4, sigma: 1, floor: 0.1}
        - {name: linear_low_iou, kernel: linear, score: 0.2, most: -1, iou: 0.1, sigma: 1, floor: 0.02}
        - {name: linear_high_floor, kernel: linear, score: 0.42, most: -1, iou: 0.1, sigma: 1, floor: 0.41}
        - {name: narrow_sigma, kernel: gaussian, score: 0.2, most: -1, iou: 0.4, sigma: 0.25, floor: 0.08}
        - {name: wide_sigma, kernel: gaussian, score: 0.2, most: -1, iou: 0.4, sigma: 4, floor: 0.1}
    inputs: *inputs
    params:
      score_threshold: $with.score
      max_detections: $with.most
      kernel: $with.kernel
      iou_threshold: $with.iou
      sigma: $with.sigma
      nms_score_threshold: $with.floor
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: chain
    description: >
      Each box overlaps its neighbors in a row. One that was suppressed must not suppress the next.
    tagged: {smoke: ["kernel=hard"]}
    op: BOX_WITH_NMS_LIMIT
    matrix:
      kernel: [hard, linear, gaussian]
    inputs:
      scores: {data: [[0, 0.8], [0, 0.95], [0, 0.65], [0, 0.5], [0, 0.3]]}
      boxes:
        data:
          - [0, 0, 0, 0, 4, 2, 14, 12]
          - [0, 0, 0, 0, 0, 2, 10, 12]
          - [0, 0, 0, 0, 8, 2, 18, 12]
          - [0, 0, 0, 0, 12, 2, 22, 12]
          - [0, 0, 0, 0, 16, 2, 26, 12]
      batch_index: {type: int32, data: [0, 0, 0, 0, 0]}
    params:
      {score_threshold: 0.1, kernel: $kernel, iou_threshold: 0.3, sigma: 2, nms_score_threshold: 0.05}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: counts
    description: >
      Many boxes or classes, which lie apart. All are kept, in any order, whether or not their
      scores tie.
    tagged: {smoke: ["count=9x3x12"]}
    op: BOX_WITH_NMS_LIMIT
    matrix:
      count:
        - {boxes: 1, classes: 2, columns: 8}
        - {boxes: 1, classes: 17, columns: 68}
        - {boxes: 9, classes: 3, columns: 12}
        - {boxes: 33, classes: 2, columns: 8}
        - {boxes: 3, classes: 21, columns: 84}
    inputs:
      scores: {shape: [$count.boxes, $count.classes], data: {uniform: [0.25, 1]}}
      boxes: {shape: [$count.boxes, $count.columns], data: {range: [0, 2000]}}
      batch_index: {type: int32, shape: [$count.boxes], data: {fill: 0}}
    params: {score_threshold: 0.125}
    variations: [float16, quant8]

  - name: best_of_many
    description: The limit keeps the best of 130 boxes, which come last.
    tagged: {smoke: ["limit=65"]}
    op: BOX_WITH_NMS_LIMIT
    matrix:
      limit: [1, 9, 65]
    inputs:
      scores: {shape: [130, 2], data: {range: [1, 261]}}
      boxes: {shape: [130, 8], data: {range: [0, 1040]}}
      batch_index: {type: int32, shape: [130], data: {fill: 0}}
    params: {max_detections: $limit}
    variations: [float16, quant8_signed]

  - name: images
    description: >
      Five images hold the same box, and one of them has no score to keep. Neither overlap nor the
      limit reaches across images.
    op: BOX_WITH_NMS_LIMIT
    inputs:
      scores: {data: [[0, 0.5], [0, 0.9], [0, 0.1], [0, 0.7], [0, 0.6]]}
      boxes: {shape: [5, 8], data: {repeat: [2, 3, 9, 8]}}
      batch_index: {type: int32, data: [0, 1, 2, 4, 7]}
    params: {score_threshold: 0.3, max_detections: 1}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: score_at_threshold
    description: Only scores lower than the threshold are filtered, so an equal one stays.
    op: BOX_WITH_NMS_LIMIT
    inputs:
      scores: {data: [[0, 0.75], [0, 0.5], [0, 0.25]]}
      boxes: {shape: [3, 8], data: {range: [0, 24]}}
      batch_index: {type: int32, data: [0, 0, 0]}
    params: {score_threshold: 0.5}
    variations: [float16]

  - name: no_boxes
    description: Empty inputs give empty results.
    inputs:
      scores: {data: [[0.2, 0.9]]}
      boxes: {data: [[1, 1, 3, 3, 0, 0, 2, 2]]}
      index: {type: int32, data: [0]}
    operations:
      - {op: SLICE, inputs: [scores], params: {begin: [0, 0], size: [0, 2]}, outputs: [no_scores]}
      - {op: SLICE, inputs: [boxes], params: {begin: [0, 0], size: [0, 8]}, outputs: [no_boxes]}
      - {op: SLICE, inputs: [index], params: {begin: [0], size: [0]}, outputs: [no_index]}
      - op: BOX_WITH_NMS_LIMIT
        inputs: [no_scores, no_boxes, no_index]
        outputs: [best_scores, best_boxes, classes, images]
    variations: [float16]
