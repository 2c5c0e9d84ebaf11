# Each case breaks one rule of NNAPI's documentation, and is otherwise valid.
definitions:
  rnn: &rnn {weights: [4, 3], recurrent: [4, 4], bias: [4], state: [2, 4]}
  svdf: &svdf {features: [4, 3], time: [4, 5], bias: [2]}
  boxes: &boxes {boxes: [2, 4], batches: [2], y: [2, 2, 2, 3]}

cases:
  - name: rnn
    description: Weights and bias agree on the numbers of inputs and units.
    matrix:
      mistake:
        - {<<: *rnn, name: weights, weights: [4, 2]}
        - {<<: *rnn, name: recurrent_weights, recurrent: [4, 3]}
        - {<<: *rnn, name: bias, bias: [3]}
      layer: &layers
        - {name: step, op: RNN, x: [2, 3], outputs: {next: {shape: [2, 4]}, y: {shape: [2, 4]}}}
        - {name: sequence, op: UNIDIRECTIONAL_SEQUENCE_RNN, x: [2, 2, 3], outputs: {y: {shape: [2, 2, 4]}}}
    op: $layer.op
    inputs: &rnn_inputs
      x: {shape: $layer.x}
      weights: {shape: $mistake.weights}
      recurrent: {shape: $mistake.recurrent}
      bias: {shape: $mistake.bias}
      state: {shape: $mistake.state}
    params: {activation: relu}
    outputs: $layer.outputs
    expect_error: true

  - name: rnn_state
    description: The state has a row for each batch.
    matrix:
      mistake: [{<<: *rnn, name: spare_row, state: [3, 4]}]
      layer: *layers
    op: $layer.op
    inputs: *rnn_inputs
    params: {activation: relu}
    outputs: $layer.outputs
    expect_error: true

  - name: svdf
    description: Both weights have a row for each filter, and the bias a value for each unit.
    matrix:
      mistake:
        - {<<: *svdf, name: feature_weights, features: [4, 2]}
        - {<<: *svdf, name: time_weights, time: [3, 5]}
        - {<<: *svdf, name: bias, bias: [4]}
    op: SVDF
    inputs:
      x: {shape: [2, 3]}
      features: {shape: $mistake.features}
      time: {shape: $mistake.time}
      bias: {shape: $mistake.bias}
      state: {shape: [2, 20]}
    params: {rank: 2}
    outputs: {next: {shape: [2, 20]}, y: {shape: [2, 2]}}
    expect_error: true

  - name: regions
    description: Each box has four coordinates and a batch, and gives one image.
    matrix:
      op: [ROI_ALIGN, ROI_POOLING]
      mistake:
        - {<<: *boxes, name: five_coordinates, boxes: [2, 5]}
        - {<<: *boxes, name: batches, batches: [3]}
        - {<<: *boxes, name: output, y: [1, 2, 2, 3]}
    op: $op
    inputs:
      x: {shape: [1, 4, 4, 3]}
      boxes: {shape: $mistake.boxes, data: {repeat: [0, 0, 2, 2]}}
      batches: {type: int32, shape: $mistake.batches, data: {fill: 0}}
    params: {size: 2}
    outputs: {y: {shape: $mistake.y}}
    expect_error: true

  - name: box_scale
    description: Quantized boxes count in eighths.
    matrix:
      op: [ROI_ALIGN, ROI_POOLING]
    op: $op
    inputs:
      x: &image {type: quant8_asymm, shape: [1, 4, 4, 3], scale: 0.5}
      boxes: {type: quant16_asymm, scale: 0.25, data: [[0, 0, 8, 8]]}
      batches: {type: int32, data: [0]}
    params: {size: 2}
    outputs: {y: {<<: *image, shape: [1, 2, 2, 3]}}
    expect_error: true

  - name: heatmap
    description: A heatmap is square, and has one box.
    matrix:
      mistake: [{name: oblong, heatmaps: [1, 3, 4, 2], boxes: [1, 4]}, {name: boxes, heatmaps: [1, 3, 3, 2], boxes: [2, 4]}]
    op: HEATMAP_MAX_KEYPOINT
    inputs:
      heatmaps: {shape: $mistake.heatmaps}
      boxes: {shape: $mistake.boxes, data: {repeat: [0, 0, 2, 2]}}
    outputs: {scores: {shape: [1, 2]}, keypoints: {shape: [1, 2, 2]}}
    expect_error: true
