# Each case breaks one rule of NNAPI's documentation, and is otherwise valid.
definitions:
  types: &types
    - {name: float32, type: float32, scale: 0, bias: float32, bias_scale: 0}
    - {name: quant8, type: quant8_asymm, scale: 0.5, bias: int32, bias_scale: 0.25}
  layer: &layer
    inputs: {x: {type: $type.type, scale: $type.scale, shape: $mistake.x}}
    constants:
      filter: {type: $type.type, scale: $type.scale, shape: $mistake.filter}
      bias: {type: $type.bias, scale: $type.bias_scale, shape: $mistake.bias}
    params: $mistake.params
    outputs: {y: {type: $type.type, scale: $type.scale, shape: $mistake.y}}
    expect_error: true
  conv: &conv {x: [1, 5, 4, 3], filter: [2, 2, 2, 3], bias: [2], params: {}, y: [1, 4, 3, 2]}
  depthwise: &depthwise {x: [1, 5, 4, 2], filter: [1, 2, 2, 4], bias: [4], params: {multiplier: 2}, y: [1, 4, 3, 4]}
  grouped: &grouped {x: [1, 5, 4, 4], filter: [6, 2, 2, 2], bias: [6], params: {groups: 2}, y: [1, 4, 3, 6]}
  transposed: &transposed {<<: *conv, params: {padding: 0}, y: [1, 6, 5, 2]}
  dense: &dense {x: [2, 6], filter: [4, 6], bias: [4], params: {}, y: [2, 4]}
  stored: &stored {type: quant8_asymm, scale: 0.5}

cases:
  - name: conv_2d
    description: The filter has the input's depth, the bias one value for each filter, and the output what they give.
    op: CONV_2D
    matrix:
      mistake:
        - {<<: *conv, name: filter_depth, filter: [2, 2, 2, 4]}
        - {<<: *conv, name: bias_length, bias: [3]}
        - {<<: *conv, name: bias_rank, bias: [1, 2]}
        - {<<: *conv, name: output_depth, y: [1, 4, 3, 3]}
        - {<<: *conv, name: output_transposed, y: [1, 3, 4, 2]}
        - {<<: *conv, name: output_as_if_same, y: [1, 5, 4, 2]}
        - {<<: *conv, name: output_as_if_undilated, params: {dilation: 2}}
        - {<<: *conv, name: dilation_0, params: {dilation: 0}, y: [1, 5, 4, 2]}
      type: *types
    <<: *layer
    tagged:
      smoke:
        - "mistake=filter_depth,type=float32"
        - "mistake=bias_length,type=quant8"
        - "mistake=dilation_0,type=float32"

  - name: depthwise_conv_2d
    description: The filter is [1, height, width, depth times multiplier], and the bias is as deep.
    op: DEPTHWISE_CONV_2D
    matrix:
      mistake:
        - {<<: *depthwise, name: multiplier, params: {multiplier: 3}}
        - {<<: *depthwise, name: two_filters, filter: [2, 2, 2, 4]}
        - {<<: *depthwise, name: bias_length, bias: [2]}
        - {<<: *depthwise, name: output_depth, y: [1, 4, 3, 2]}
      type: *types
    <<: *layer

  - name: grouped_conv_2d
    description: The groups divide both the input's depth and the filters.
    op: GROUPED_CONV_2D
    matrix:
      mistake:
        - {<<: *grouped, name: input_depth, x: [1, 5, 4, 6]}
        - {<<: *grouped, name: filter_count, filter: [5, 2, 2, 2], bias: [5], y: [1, 4, 3, 5]}
        - {<<: *grouped, name: bias_length, bias: [3]}
      type: *types
    <<: *layer

  - name: transpose_conv_2d
    description: The filter has the input's depth, and the output's shape follows from them.
    op: TRANSPOSE_CONV_2D
    matrix:
      mistake:
        - {<<: *transposed, name: filter_depth, filter: [2, 2, 2, 2]}
        - {<<: *transposed, name: bias_length, bias: [3]}
        - {<<: *transposed, name: output_as_if_forward, y: [1, 4, 3, 2]}
      type: *types
    <<: *layer

  - name: fully_connected
    description: The input divides into rows as long as the weights', and there is a bias for each unit.
    op: FULLY_CONNECTED
    matrix:
      mistake:
        - {<<: *dense, name: row_length, x: [2, 7]}
        - {<<: *dense, name: input_rank_1, x: [12]}
        - {<<: *dense, name: weights_rank, filter: [4, 6, 1]}
        - {<<: *dense, name: bias_length, bias: [6]}
        - {<<: *dense, name: output_transposed, y: [4, 2]}
      type: *types
    <<: *layer

  - name: bias_scale
    description: A quantized bias has the product of the input's and the filter's scales.
    matrix:
      layer:
        - {<<: *conv, name: conv, op: CONV_2D}
        - {<<: *depthwise, name: depthwise, op: DEPTHWISE_CONV_2D}
        - {<<: *grouped, name: grouped, op: GROUPED_CONV_2D}
        - {<<: *transposed, name: transposed, op: TRANSPOSE_CONV_2D}
        - {<<: *dense, name: dense, op: FULLY_CONNECTED}
    op: $layer.op
    inputs: {x: {<<: *stored, shape: $layer.x}}
    constants:
      filter: {<<: *stored, shape: $layer.filter}
      bias: {type: int32, shape: $layer.bias, scale: 0.5}
    params: $layer.params
    outputs: {y: {<<: *stored, shape: $layer.y}}
    expect_error: true

  - name: channel_dimension
    description: A filter's scales run along its output channels.
    matrix:
      layer:
        - {<<: *conv, name: conv, op: CONV_2D}
        - {<<: *depthwise, name: depthwise, op: DEPTHWISE_CONV_2D}
        - {<<: *transposed, name: transposed, op: TRANSPOSE_CONV_2D}
    op: $layer.op
    inputs: {x: {<<: *stored, shape: $layer.x}}
    constants:
      filter: {type: quant8_symm_per_channel, shape: $layer.filter, channel_scales: [0.5, 0.25], channel_dim: 1}
      bias: {type: int32, shape: $layer.bias}
    params: $layer.params
    outputs: {y: {<<: *stored, shape: $layer.y}}
    expect_error: true

  - name: pool
    description: A pool takes an image of rank 4, keeps its depth, and gives the size that its window leaves.
    matrix:
      op: [AVERAGE_POOL_2D, MAX_POOL_2D, L2_POOL_2D]
      mistake:
        - {name: rank_3, x: [6, 4, 3], params: {filter: 2}, y: [5, 3, 3]}
        - {name: output_depth, x: &image [1, 6, 4, 3], params: {filter: 2}, y: [1, 5, 3, 1]}
        - {name: output_as_if_unstrided, x: *image, params: {filter: 2, stride: 2}, y: [1, 5, 3, 3]}
        - {name: output_as_if_nhwc, x: *image, params: {filter: 2, layout: nchw}, y: [1, 5, 3, 3]}
    op: $op
    inputs: {x: {shape: $mistake.x}}
    params: $mistake.params
    outputs: {y: {shape: $mistake.y}}
    expect_error: true

  - name: resize
    description: The output has the size asked for, and half-pixel centres exclude aligned corners.
    matrix:
      op: [RESIZE_BILINEAR, RESIZE_NEAREST_NEIGHBOR]
      mistake:
        - {name: output_transposed, params: {size: {height: 3, width: 5}}, y: [1, 5, 3, 3]}
        - {name: output_rounded_up, params: {scale: 1.4}, y: [1, 9, 6, 3]}
        - {name: both_flags, params: {size: 5, align_corners: true, half_pixel_centers: true}, y: [1, 5, 5, 3]}
    op: $op
    inputs: {x: {shape: *image}}
    params: $mistake.params
    outputs: {y: {shape: $mistake.y}}
    expect_error: true
