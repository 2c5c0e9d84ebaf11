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
    op: AXIS_ALIGNED_BBOX_TRANSFORM
    inputs:
      boxes: {data: [[2, 2, 10, 6]]}
      deltas: {data: [[-0.5, -1, 0, 0, 0.5, 1, 0, 0, 4, -4, 0, 0, 0, 0, 3, 3]]}
      batch_index: {type: int32, data: [0]}
      image_sizes: {data: [[8, 12]]}
    variations: [relaxed, float16]

  - name: quantized
    description: Coordinates count eighths of a pixel and pass 32,767. The deltas have their own type.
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
