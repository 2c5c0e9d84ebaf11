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
    tagged:
      smoke:
        - "keep=limit_before,nchw"
        - "keep=limit_after,quant8"
        - "keep=suppressed,nchw,quant8_signed"
        - "keep=all,float16"
    op: GENERATE_PROPOSALS
    matrix:
      keep:
        - {name: all, before: -1, after: -1, iou: 0.95, min_size: 0.5}
        - {name: suppressed, before: 0, after: 100, iou: 0.3, min_size: 0.5}
        - {name: limit_before, before: 5, after: -1, iou: 0.3, min_size: 5}
        - {name: limit_after, before: -1, after: 3, iou: 0.3, min_size: 5}
    inputs:
      scores:
        shape: [2, 2, 3, 2]
        data: [7, 12, 1, 4, 11, 9, 3, 6, 10, 2, 5, 8, 2, 5, 9, 10, 12, 3, 6, 1, 4, 8, 7, 11]
      deltas: {shape: [2, 2, 3, 8], data: {uniform: [-0.02, 0.02]}}
    constants:
      anchors: {data: [[8, 8, 16, 14], [8, 8, 16, 18]]}
      image_sizes: {data: [[32, 64], [29, 44]]}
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

  - name: maps
    description: >
      Maps and batches that leave part of a vector. The boxes lie apart, so all are kept, in any
      order, whether or not their scores tie.
    tagged: {smoke: ["map=5x1x3"]}
    op: GENERATE_PROPOSALS
    matrix:
      map:
        - {batches: 1, height: 1, width: 1}
        - {batches: 5, height: 1, width: 3}
        - {batches: 1, height: 17, width: 1}
        - {batches: 1, height: 5, width: 7}
    inputs:
      scores: {shape: [$map.batches, $map.height, $map.width, 1], data: {uniform: [0.25, 1]}}
      deltas: {shape: [$map.batches, $map.height, $map.width, 4], data: {uniform: [-0.2, 0.2]}}
    constants:
      anchors: {data: [[3, 2, 7, 8]]}
      image_sizes: {shape: [$map.batches, 2], data: {repeat: [400, 300]}}
    params: {stride: {height: 12.5, width: 9}, min_size: 1}
    variations: [float16, quant8, nchw]

  - name: anchors
    description: >
      Five anchors of different shapes lie on each cell, and each has its own four deltas.
    op: GENERATE_PROPOSALS
    matrix:
      keep:
        - {before: -1, after: -1}
        - {before: 17, after: 9}
        - {before: 7, after: 20}
    inputs:
      scores: {shape: [1, 2, 3, 5], data: {range: [1, 31]}}
      deltas: {shape: [1, 2, 3, 20], data: {uniform: [-0.1, 0.1]}}
    constants:
      anchors:
        data: [[2, 2, 6, 8], [10, 2, 18, 5], [2, 12, 5, 20], [9, 9, 14, 14], [17, 16, 23, 22]]
      image_sizes: {data: [[60, 90]]}
    params: {stride: 28, pre_nms_limit: $keep.before, post_nms_limit: $keep.after, min_size: 1}
    variations:
      - [nchw]
      - [float16, quant8_signed]

  - name: best_of_many
    description: The limits keep the best of over a thousand boxes, which come last.
    op: GENERATE_PROPOSALS
    matrix:
      keep:
        - {before: -1, after: 10}
        - {before: 12, after: -1}
    inputs:
      scores: {shape: [1, 33, 35, 1], data: {range: [1, 1156]}}
      deltas: {shape: [1, 33, 35, 4], data: {uniform: [-0.1, 0.1]}}
    constants:
      anchors: {data: [[2, 2, 6, 7]]}
      image_sizes: {data: [[270, 290]]}
    params: {stride: 8, pre_nms_limit: $keep.before, post_nms_limit: $keep.after, min_size: 1}

  - name: min_size
    description: One anchor is too narrow, and one too low. The greatest minimum leaves nothing.
    tagged: {smoke: ["min_size=6,nchw"]}
    op: GENERATE_PROPOSALS
    matrix:
      min_size: [3, 6, 20]
    inputs:
      scores: {shape: [1, 1, 1, 3], data: [0.9, 0.7, 0.5]}
      deltas: {shape: [1, 1, 1, 12], data: {uniform: [-0.05, 0.05]}}
    constants:
      anchors: {data: [[2, 2, 4, 12], [8, 2, 20, 6], [10, 10, 18, 19]]}
      image_sizes: {data: [[30, 30]]}
    params: {min_size: $min_size}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: storage
    description: >
      Anchors that arrive with each execution or lie in shared memory, and tensors that the driver
      holds itself.
    op: GENERATE_PROPOSALS
    inputs:
      scores: {shape: [1, 2, 2, 1], data: [0.2, 0.8, 0.6, 0.4]}
      deltas: {shape: [1, 2, 2, 4], data: {uniform: [-0.2, 0.2]}}
    constants:
      anchors: {data: [[3, 2, 9, 12]]}
      image_sizes: {data: [[40, 50]]}
    params: {stride: 16, min_size: 1}
    variations:
      - [float16, quant8]
      - [constants_as_inputs, shared_constants, internal_inputs, unknown_shapes]

  - name: zero_is_no_limit
    description: A limit of 0 after NMS keeps every box.
    op: GENERATE_PROPOSALS
    inputs:
      scores: {shape: [1, 1, 2, 1], data: [0.25, 0.75]}
      deltas: {shape: [1, 1, 2, 4], data: {fill: 0}}
      anchors: {data: [[1, 1, 4, 6]]}
      image_sizes: {data: [[8, 16]]}
    params: {stride: 8, post_nms_limit: 0}

  - name: size_at_minimum
    description: >
      Only boxes smaller than the minimum are filtered. This one is clipped to exactly that width.
    op: GENERATE_PROPOSALS
    inputs:
      scores: {shape: [1, 1, 1, 1], data: [0.75]}
      deltas: {shape: [1, 1, 1, 4], data: {fill: 0}}
    constants:
      anchors: {data: [[-4, 2, 12, 14]]}
      image_sizes: {data: [[16, 8]]}
    params: {min_size: 8}
