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
