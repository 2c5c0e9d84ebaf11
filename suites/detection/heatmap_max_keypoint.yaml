cases:
  - name: worked
    description: >
      The parabola through 1, 4 and 3 peaks a quarter of a cell right of the middle, at 4.125.
      A cell is 4 pixels wide and 2 high.
    op: HEATMAP_MAX_KEYPOINT
    inputs:
      heatmaps: {shape: [1, 3, 3, 1], data: [0, 2, 0, 1, 4, 3, 0, 2, 0]}
      boxes: {data: [[10, 20, 22, 26]]}
    outputs:
      scores: {expect: [[4.125]]}
      keypoints: {expect: [[[17, 23]]]}

  - name: peaks
    description: >
      Two boxes have two keypoints each, whose values alternate below. Two peaks lean, one lies on
      an edge and one in a corner.
    tagged:
      smoke:
        - "nchw,float16"
        - "quant8"
        - ""
    op: HEATMAP_MAX_KEYPOINT
    inputs:
      heatmaps:
        data:
          - - [[1, 0], [3, 1], [2, 2], [0, 1]]
            - [[2, 1], [8, 0], [6, 3], [1, 5]]
            - [[0, 2], [4, 1], [5, 4], [1, 9]]
            - [[1, 0], [0, 1], [2, 2], [0, 7]]
          - - [[7, -4], [3, -3], [1, -4], [0, -2]]
            - [[4, 0], [2, 2], [0, -1], [1, -3]]
            - [[1, 3], [0, 5], [1, 0], [2, -4]]
            - [[0, 1], [1, -1], [0, -3], [1, -2]]
      boxes: {data: [[10, 20, 42, 36], [5.5, 8, 13.5, 48]]}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: smallest
    description: In a heatmap of 2 by 2 every cell is a corner, and mirroring keeps the peak on it.
    op: HEATMAP_MAX_KEYPOINT
    inputs:
      heatmaps: {shape: [1, 2, 2, 3], data: [9, 1, 2, 3, 7, 4, 1, 2, 8, 5, 4, 1]}
      boxes: {data: [[4, 8, 12, 24]]}
    variations: [float16, quant8, quant8_signed]

  - name: places
    description: >
      Five boxes have their peaks between cells in the middle, on each edge and in a corner. One
      heatmap is all negative.
    tagged: {smoke: ["quant8_signed"]}
    op: HEATMAP_MAX_KEYPOINT
    inputs:
      heatmaps:
        data:
          - - - [0, 1, 5, 6, 3]
              - [1, 5, 12, 12, 5]
              - [2, 8, 15, 12, 4]
              - [2, 6, 9, 5, 1]
              - [1, 2, 3, 1, 0]
          - - - [4, 3, 2, 2, 2]
              - [11, 7, 3, 2, 2]
              - [17, 12, 5, 2, 2]
              - [15, 10, 4, 2, 2]
              - [8, 6, 3, 2, 2]
          - - - [-24, -24, -24, -24, -24]
              - [-24, -24, -24, -23, -24]
              - [-24, -23, -21, -20, -22]
              - [-24, -21, -15, -13, -19]
              - [-23, -20, -11, -9, -17]
          - - - [1, 1, 3, 8, 10]
              - [1, 1, 4, 11, 17]
              - [1, 1, 3, 8, 14]
              - [1, 1, 1, 3, 6]
              - [1, 1, 1, 1, 2]
          - - - [19, 14, 6, 3, 3]
              - [14, 11, 5, 3, 3]
              - [7, 6, 4, 3, 3]
              - [4, 3, 3, 3, 3]
              - [3, 3, 3, 3, 3]
      boxes:
        data: [[1, 2, 31, 22], [40, 8, 45, 58], [3.5, 7.25, 13, 9], [100, 200, 180, 230], [6, 6, 6, 6]]
    params: {layout: nchw}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: keypoints
    description: >
      Keypoints and boxes that leave part of a vector. The cycle of 11 values puts each peak on
      another cell.
    tagged: {smoke: ["count=17x2,nchw"]}
    op: HEATMAP_MAX_KEYPOINT
    matrix:
      count:
        - {boxes: 1, keypoints: 1}
        - {boxes: 1, keypoints: 17}
        - {boxes: 5, keypoints: 3}
        - {boxes: 2, keypoints: 9}
        - {boxes: 17, keypoints: 2}
        - {boxes: 1, keypoints: 65}
    inputs:
      heatmaps:
        shape: [$count.boxes, 3, 3, $count.keypoints]
        data: {repeat: [1, 3, 0, 2, 24, 1, 4, 0, 12, 2, 7]}
      boxes: {shape: [$count.boxes, 4], data: {repeat: [10, 20, 42, 36, 5.5, 8, 13.5, 48]}}
    variations:
      - [nchw]
      - [float16, quant8, quant8_signed]

  - name: sides
    description: The greatest cell is the last of up to 66,049, past what 8 or 16 bits can count.
    op: HEATMAP_MAX_KEYPOINT
    matrix:
      side: [4, 7, 17, 56, 257]
    inputs:
      heatmaps: {shape: [1, $side, $side, 1], data: {range: [0, 70000]}}
      boxes: {data: [[10, 20, 420, 360]]}
    variations: [nchw]

  - name: large_boxes
    description: Quantized coordinates pass 32,767, and the scores have a scale of their own.
    op: HEATMAP_MAX_KEYPOINT
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 40}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -100}
    inputs:
      heatmaps:
        type: $quant.type
        shape: [1, 3, 3, 1]
        scale: 0.25
        zero_point: $quant.zero
        data: [20, 50, 30, 60, 120, 90, 10, 70, 55]
      boxes: {type: quant16_asymm, scale: 0.125, data: [[33000, 500, 60000, 41000]]}
    outputs:
      scores: {scale: 0.4, zero_point: 20}
      keypoints: {}
