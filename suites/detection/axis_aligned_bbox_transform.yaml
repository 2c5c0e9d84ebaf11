cases:
  - name: worked
    description: The box moves right by half its width and up by a quarter of its height. The image is 11 wide.
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    inputs:
      boxes: {data: [[2, 4, 10, 8]]}
      deltas: {data: [[0.5, -0.25, 0, 0]]}
      batch_index: {type: int32, data: [0]}
      image_sizes: {data: [[20, 11]]}
    expect: [[6, 3, 11, 7]]

  - name: classes
    description: Each class has its own deltas, and each image its own size to clip to.
    tagged:
      smoke:
        - "columns=12"
        - "columns=12,float16"
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    matrix:
      columns: [4, 12]
    inputs:
      boxes: {data: [[20, 30, 28, 34], [40, 16, 44, 24], [20, 30, 28, 34]]}
      deltas: {shape: [3, $columns], data: {uniform: [-0.5, 0.5]}}
      batch_index: {type: int32, data: [0, 0, 2]}
      image_sizes: {data: [[60, 43], [1, 1], [33, 25]]}
    variations: [relaxed, float16]

  - name: clipping
    description: Boxes leave the image on each side, wholly or in part.
    tagged: {smoke: [""]}
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    inputs:
      boxes: {data: [[2, 2, 10, 6]]}
      deltas: {data: [[-0.5, -1, 0, 0, 0.5, 1, 0, 0, 4, -4, 0, 0, 0, 0, 3, 3]]}
      batch_index: {type: int32, data: [0]}
      image_sizes: {data: [[8, 12]]}
    variations: [relaxed, float16]

  - name: quantized
    description: Coordinates count eighths of a pixel and pass 32,767. The deltas have their own type.
    tagged:
      smoke:
        - "deltas=quant8"
        - "deltas=quant8_signed"
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    matrix:
      deltas:
        - {name: quant8, type: quant8_asymm, zero_point: 100}
        - {name: quant8_signed, type: quant8_asymm_signed, zero_point: -20}
    inputs:
      boxes: {type: quant16_asymm, scale: 0.125, data: [[9, 21, 300, 170], [40001, 800, 40950, 1203]]}
      deltas: {type: $deltas.type, shape: [2, 12], scale: 0.01, zero_point: $deltas.zero_point}
      batch_index: {type: int32, data: [0, 1]}
      image_sizes: {type: quant16_asymm, scale: 0.125, data: [[240, 400], [1600, 60000]]}

  - name: counts
    description: Boxes and classes that leave part of a vector.
    tagged: {smoke: ["count=257x4"]}
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    matrix:
      count:
        - {boxes: 1, columns: 36}
        - {boxes: 5, columns: 20}
        - {boxes: 9, columns: 8}
        - {boxes: 17, columns: 4}
        - {boxes: 33, columns: 12}
        - {boxes: 2, columns: 324}
        - {boxes: 257, columns: 4}
        - {boxes: 1025, columns: 8}
    inputs:
      boxes: {shape: [$count.boxes, 4], data: {repeat: [20, 30, 28, 34, 40, 16, 44, 24, 9, 11, 30, 15]}}
      deltas: {shape: [$count.boxes, $count.columns], data: {uniform: [-0.7, 0.7]}}
      batch_index: {type: int32, shape: [$count.boxes], data: {fill: 1}}
      image_sizes: {data: [[5, 5], [36, 45]]}
    variations: [relaxed, float16]

  - name: quantized_counts
    description: The same with quantized deltas, whose scale is fine or coarse.
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    matrix:
      count:
        - {boxes: 5, columns: 20}
        - {boxes: 33, columns: 12}
        - {boxes: 257, columns: 4}
      deltas:
        - {name: quant8, type: quant8_asymm, zero_point: 100}
        - {name: quant8_signed, type: quant8_asymm_signed, zero_point: -20}
      scale: [0.002, 0.02]
    inputs:
      boxes:
        type: quant16_asymm
        shape: [$count.boxes, 4]
        scale: 0.125
        data: {repeat: [200, 300, 281, 345, 400, 163, 440, 247, 90, 110, 307, 150]}
      deltas:
        type: $deltas.type
        shape: [$count.boxes, $count.columns]
        scale: $scale
        zero_point: $deltas.zero_point
      batch_index: {type: int32, shape: [$count.boxes], data: {fill: 1}}
      image_sizes: {type: quant16_asymm, scale: 0.125, data: [[50, 50], [360, 450]]}

  - name: extremes
    description: Boxes with no area keep none, and one grows 400 times, which a driver must not cap.
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    inputs:
      boxes: {data: [[5, 6, 5, 6], [3, 7, 9, 7], [900, 800, 902, 801], [40, 50, 90, 70]]}
      deltas: {data: [[1, -1, 2, 2], [0.5, 3, 0.5, 1], [0, 0, 6, 5], [0.1, 0.1, -8, -8]]}
      batch_index: {type: int32, data: [0, 1, 3, 4]}
      image_sizes: {data: [[9, 9], [20, 10], [1, 1], [2000, 1500], [99, 98]]}
    variations: [relaxed, float16]

  - name: large_coordinates
    description: Float32 coordinates beyond the range of float16.
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    inputs:
      boxes: {data: [[70001, 90003, 70011, 90009], [1000.25, 2000.5, 1003, 2007]]}
      deltas: {shape: [2, 8]}
      batch_index: {type: int32, data: [0, 0]}
      image_sizes: {data: [[100000, 80000]]}
