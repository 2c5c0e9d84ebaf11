definitions:
  # Each takes this image to 6 channels.
  image: &image {shape: [2, 7, 6, 3], data: {uniform: [-3, 3]}}
  weights: &weights {filter: {shape: $layer.filter}, bias: {shape: [6]}}
  layer: &layer {op: $layer.op, inputs: [x, filter, bias], params: $layer.params, outputs: [y]}
  convolutions: &convolutions
    - &pointwise {name: pointwise, op: CONV_2D, filter: [6, 1, 1, 3], params: {}}
    - &conv {name: conv, op: CONV_2D, filter: [6, 3, 3, 3], params: {padding: same}}
    - &strided {name: strided, op: CONV_2D, filter: [6, 3, 2, 3], params: {padding: same, stride: 2}}
    - &depthwise
      {name: depthwise, op: DEPTHWISE_CONV_2D, filter: [1, 3, 3, 6], params: {padding: same, multiplier: 2}}
    - &grouped {name: grouped, op: GROUPED_CONV_2D, filter: [6, 2, 3, 1], params: {groups: 3}}
    - &transposed {name: transposed, op: TRANSPOSE_CONV_2D, filter: [6, 3, 3, 3], params: {padding: 1, stride: 2}}
  dense: &dense {name: dense, op: FULLY_CONNECTED, filter: [6, 18], params: {}}
  layers: &layers [*pointwise, *conv, *strided, *depthwise, *grouped, *transposed, *dense]
  common: &common [*conv, *depthwise, *dense]

cases:
  - name: layer_then_clamp
    description: A driver folds a separate clamp into the layer before it, and must keep its limits.
    matrix:
      layer: *layers
      clamp: [RELU, RELU1, RELU6]
    inputs: {x: *image}
    constants: *weights
    operations:
      - *layer
      - {op: $clamp, inputs: [y], outputs: [z]}
    variations: [float16, quant8, quant8_signed]
    tagged:
      smoke:
        - "layer=depthwise,clamp=RELU6,quant8"
        - "layer=dense,clamp=RELU1"
        - "layer=transposed,clamp=RELU"

  - name: layer_then_clamp_by_channel
    description: The folded clamp meets the kernels for NCHW and for per-channel scales.
    matrix:
      layer: *convolutions
    inputs: {x: *image}
    constants: *weights
    operations:
      - *layer
      - {op: RELU6, inputs: [y], outputs: [z]}
    variations: [[nchw], [per_channel]]
    tagged: {smoke: ["layer=strided,nchw,per_channel"]}

  - name: layer_then_curve
    description: A curve runs in the layer's last step, or from a table, with an output scale of its own.
    matrix:
      layer: *common
      curve: [LOGISTIC, TANH, HARD_SWISH]
    inputs: {x: {shape: [2, 7, 6, 3], data: {choice: [-2, -1, 0, 0, 0, 1, 2]}}}
    constants: {<<: *weights, bias: {shape: [6], data: {uniform: [0, 2]}}}
    operations:
      - *layer
      - {op: $curve, inputs: [y], outputs: [z]}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["layer=conv,curve=HARD_SWISH,quant8_signed", "layer=dense,curve=LOGISTIC"]}

  - name: two_clamps
    description: A layer that has a fused activation is followed by another. Neither may replace the other.
    matrix:
      layer:
        - {name: conv, op: CONV_2D, filter: [6, 2, 2, 3]}
        - {name: dense, op: FULLY_CONNECTED, filter: [6, 18]}
      clamps:
        - {fused: relu, then: RELU1}
        - {fused: relu1, then: RELU}
        - {fused: relu1, then: RELU6}
        - {fused: relu6, then: RELU}
    inputs: {x: *image}
    constants: *weights
    operations:
      - {op: $layer.op, inputs: [x, filter, bias], params: {activation: $clamps.fused}, outputs: [y]}
      - {op: $clamps.then, inputs: [y], outputs: [z]}
    variations: [float16, quant8]
    tagged: {smoke: ["layer=conv,clamps=relu1xRELU"]}

  - name: layer_then_constant
    description: >
      An operation with a constant for each channel folds into the bias or the weights. The order of its
      operands and its own activation must survive.
    matrix:
      layer: *common
      op: [ADD, SUB, MUL]
      order: [{name: layer_first, inputs: [y, c]}, {name: constant_first, inputs: [c, y]}]
      activation: [none, relu]
    inputs: {x: *image}
    constants:
      <<: *weights
      c: {data: [2, -1.5, 1.25, -2.5, 3, 1.75]}
    operations:
      - *layer
      - {op: $op, inputs: $order.inputs, params: {activation: $activation}, outputs: [z]}
    variations: [float16, quant8]
    tagged:
      smoke:
        - layer=conv,op=SUB,order=constant_first,activation=relu
        - layer=dense,op=MUL,order=layer_first,activation=none,quant8

  - name: constant_that_is_no_bias
    description: The image is a cube, so a constant along its batch, height or width looks like a bias, and isn't.
    matrix:
      layer: [*pointwise, *depthwise]
      op: [ADD, MUL]
      shape: [[1], [6, 1], [6, 1, 1], [6, 1, 1, 1], [6, 6, 6]]
    inputs: {x: {shape: [6, 6, 6, 3]}}
    constants:
      <<: *weights
      c: {shape: $shape, data: {repeat: [2, -1.5, 1.25, -2.5, 3, 1.75, -1]}}
    operations:
      - *layer
      - {op: $op, inputs: [y, c], outputs: [z]}
    variations: [nchw]
    tagged: {smoke: ["layer=pointwise,op=ADD,shape=6x1"]}

  - name: activation_before_constant
    description: An activation stands between the layer and the constant, so the two can't be folded.
    matrix:
      layer: [{name: conv, op: CONV_2D, filter: [6, 2, 2, 3]}, {name: dense, op: FULLY_CONNECTED, filter: [6, 18]}]
      op: [ADD, MUL]
      activation: [relu, relu6]
    inputs: {x: *image}
    constants:
      <<: *weights
      c: {data: [2, -1.5, 1.25, -2.5, 3, 1.75]}
    operations:
      - {op: $layer.op, inputs: [x, filter, bias], params: {activation: $activation}, outputs: [y]}
      - {op: $op, inputs: [y, c], outputs: [z]}
    variations: [quant8]
    tagged: {smoke: ["layer=conv,op=MUL,activation=relu", "layer=conv,op=ADD,activation=relu6"]}

  - name: batch_norm
    description: A scale and a shift for each channel fold into the layer. The scale applies to the bias too.
    matrix:
      layer: *layers
    inputs: {x: *image}
    constants:
      <<: *weights
      gamma: {data: [1, -0.75, 1.25, -1.5, 0.875, 1.125]}
      beta: {shape: [6], data: {uniform: [-2, 2]}}
    operations:
      - *layer
      - {op: MUL, inputs: [y, gamma], outputs: [scaled]}
      - {op: ADD, inputs: [scaled, beta], params: {activation: relu}, outputs: [z]}
    variations: [[relaxed, float16, quant8, quant8_signed], [constants_as_inputs]]
    tagged: {smoke: ["layer=depthwise"]}

  - name: shift_then_padded_layer
    description: A shift before a padded layer can't fold into its bias, since the padding isn't shifted.
    tagged: {smoke: ["layer=conv,op=ADD"]}
    matrix:
      layer: [*conv, *strided, *depthwise]
      op: [ADD, MUL]
    inputs: {image: {shape: [2, 4, 3, 3]}}
    constants:
      <<: *weights
      c: {data: [1, -0.75, 1.25]}
    operations:
      - {op: $op, inputs: [image, c], outputs: [x]}
      - *layer
    variations: [nchw, float16]

  - name: layer_then_pool
    description: A pool runs on the layer's tiles as they are made, and its windows cross their edges.
    matrix:
      layer: [*pointwise, *conv, *depthwise]
      pool: [MAX_POOL_2D, AVERAGE_POOL_2D]
    inputs: {x: {shape: [1, 19, 17, 3], data: {uniform: [0, 3]}}}
    constants: *weights
    operations:
      - *layer
      - {op: $pool, inputs: [y], params: {filter: 3, stride: 2, padding: same}, outputs: [z]}
    variations: [[nchw], [float16, quant8]]
    tagged:
      smoke:
        - "layer=conv,pool=MAX_POOL_2D,nchw,quant8"
        - "layer=depthwise,pool=AVERAGE_POOL_2D"

  - name: layer_then_prelu
    description: A slope for each channel is applied in the layer's last step.
    tagged: {smoke: ["layer=conv"]}
    matrix:
      layer: *common
    inputs: {x: *image}
    constants:
      <<: *weights
      alpha: {data: [0.5, -0.75, 1.5, 0.625, -1, 2]}
    operations:
      - *layer
      - {op: PRELU, inputs: [y, alpha], outputs: [z]}
    variations: [float16, quant8, quant8_signed]

  - name: fused_result_is_needed
    description: The layer's own result is an output or has a second reader, so no fusion may consume it.
    matrix:
      layer: *common
      second:
        - {name: relu, op: RELU, inputs: [y], outputs: [z]}
        - {name: square, op: MUL, inputs: [y, y], outputs: [z]}
        - {name: tanh, op: TANH, inputs: [y], outputs: [z]}
      kept: [{name: output, outputs: {y: {}, z: {}, w: {}}}, {name: reader, outputs: {z: {}, w: {}}}]
    inputs: {x: {shape: [2, 7, 6, 3]}}
    constants: *weights
    operations:
      - *layer
      - $second
      - {op: RELU1, inputs: [y], outputs: [w]}
    outputs: $kept.outputs
    variations: [quant8]
    tagged: {smoke: ["layer=conv,second=relu,kept=output"]}

  - name: output_before_clamp
    description: The clamp is the layer's only reader, but the unclamped result is an output too.
    matrix:
      layer: *layers
    inputs: {x: *image}
    constants: *weights
    operations:
      - *layer
      - {op: RELU6, inputs: [y], outputs: [z]}
    outputs: {z: {}, y: {}}
    variations: [float16, quant8]
    tagged: {smoke: ["layer=depthwise,quant8"]}

  - name: separable
    description: A depthwise and a pointwise convolution run as one kernel, with a clamp between them.
    matrix:
      channels: [{name: 3, x: [1, 9, 8, 3], depthwise: [1, 3, 3, 3], bias: [3], pointwise: [5, 1, 1, 3]},
                 {name: 8, x: [2, 9, 8, 8], depthwise: [1, 3, 3, 8], bias: [8], pointwise: [5, 1, 1, 8]}]
      stride: [1, 2]
    inputs: {x: {shape: $channels.x, data: {uniform: [-4, 4]}}}
    constants:
      depthwise: {shape: $channels.depthwise}
      first_bias: {shape: $channels.bias}
      pointwise: {shape: $channels.pointwise}
      second_bias: {shape: [5]}
    operations:
      - op: DEPTHWISE_CONV_2D
        inputs: [x, depthwise, first_bias]
        params: {padding: same, stride: $stride, activation: relu6}
        outputs: [y]
      - {op: CONV_2D, inputs: [y, pointwise, second_bias], outputs: [z]}
    variations: [[nchw], [float16, quant8, per_channel]]
    tagged: {smoke: ["channels=8,stride=2,per_channel"]}
