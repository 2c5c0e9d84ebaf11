# The layers of MobileNet v1, v2 and v3 at 224x224. No name here holds that word, for which CTS widens its tolerance.
# Whole numbers and sparse weights keep every float sum exact.
definitions:
  pixels: &pixels {integers: [0, 3]}
  signs: &signs {integers: [-1, 1]}
  sparse: &sparse {choice: [-1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
  offsets: &offsets {integers: [-3, 3]}
  tensors: &tensors
    inputs: {x: {shape: $layer.x, data: *pixels}}
    constants:
      filter: {shape: $layer.filter, data: *signs}
      bias: {shape: [$layer.depth], data: *offsets}

cases:
  - name: stem
    description: The first convolution has only 3 channels and a large image, and so a kernel of its own.
    tags: [speed]
    matrix:
      layer: [{name: 224x3_to_32, x: [1, 224, 224, 3], filter: [32, 3, 3, 3], depth: 32}]
    <<: *tensors
    op: CONV_2D
    params: {padding: same, stride: 2, activation: relu6}
    variations: [quant8]

  - name: depthwise
    description: Real depthwise layers, whose sizes choose a driver's tiling.
    tags: [speed]
    matrix:
      layer:
        - {name: 112x32_by_2, x: [1, 112, 112, 32], filter: [1, 3, 3, 32], depth: 32, stride: 2}
        - {name: 56x144_by_2, x: [1, 56, 56, 144], filter: [1, 3, 3, 144], depth: 144, stride: 2}
        - {name: 28x192, x: [1, 28, 28, 192], filter: [1, 3, 3, 192], depth: 192, stride: 1}
        - {name: 28x120_5x5, x: [1, 28, 28, 120], filter: [1, 5, 5, 120], depth: 120, stride: 1}
        - {name: 14x512, x: [1, 14, 14, 512], filter: [1, 3, 3, 512], depth: 512, stride: 1}
        - {name: 14x576_by_2, x: [1, 14, 14, 576], filter: [1, 3, 3, 576], depth: 576, stride: 2}
        - {name: 14x672_5x5_by_2, x: [1, 14, 14, 672], filter: [1, 5, 5, 672], depth: 672, stride: 2}
        - {name: 7x1024, x: [1, 7, 7, 1024], filter: [1, 3, 3, 1024], depth: 1024, stride: 1}
    <<: *tensors
    op: DEPTHWISE_CONV_2D
    params: {padding: same, stride: $layer.stride, activation: relu6}
    variations: [relaxed, quant8, per_channel]
    tagged: {smoke: ["layer=14x576_by_2,quant8"]}

  - name: pointwise
    description: Real 1x1 layers run as matrix products, from wide and shallow to narrow and deep.
    tags: [speed]
    matrix:
      layer:
        - {name: 56x96_to_24, x: [1, 56, 56, 96], filter: [24, 1, 1, 96], depth: 24}
        - {name: 28x32_to_192, x: [1, 28, 28, 32], filter: [192, 1, 1, 32], depth: 192}
        - {name: 28x144_to_32, x: [1, 28, 28, 144], filter: [32, 1, 1, 144], depth: 32}
        - {name: 14x384_to_96, x: [1, 14, 14, 384], filter: [96, 1, 1, 384], depth: 96}
        - {name: 14x512_to_512, x: [1, 14, 14, 512], filter: [512, 1, 1, 512], depth: 512}
        - {name: 7x960_to_160, x: [1, 7, 7, 960], filter: [160, 1, 1, 960], depth: 160}
        - {name: 7x320_to_1280, x: [1, 7, 7, 320], filter: [1280, 1, 1, 320], depth: 1280}
        - {name: 1x1024_to_1001, x: [1, 1, 1, 1024], filter: [1001, 1, 1, 1024], depth: 1001}
    <<: *tensors
    op: CONV_2D
    variations: [relaxed, quant8, per_channel]
    tagged: {smoke: ["layer=7x960_to_160,per_channel"]}

  - name: global_pool
    description: The last image is averaged down to one cell, as in v1 and v2.
    tags: [speed]
    op: AVERAGE_POOL_2D
    inputs: {x: &features {shape: [1, 7, 7, 1280], data: {integers: [0, 6]}}}
    params: {filter: 7}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: global_mean
    description: The same as v3 spells it. A thousand quantized means show whether they are rounded.
    tags: [speed]
    op: MEAN
    inputs: {x: *features}
    params: {axes: [1, 2], keep_dims: true}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: classifier
    description: Each of 1,001 classes counts in the sum, up to the last odd one.
    inputs:
      logits: {shape: [1, 1, 1, 1001], data: {range: [-3, 4, 0.125]}}
    operations:
      - {op: RESHAPE, inputs: [logits], params: {shape: [1, 1001]}, outputs: [row]}
      - {op: SOFTMAX, inputs: [row], outputs: [scores]}

  - name: separable_block
    description: A depthwise layer feeds a pointwise one, through a temporary too large for on-chip memory.
    matrix:
      stride: [1, 2]
    inputs: {x: {shape: [1, 28, 28, 128], data: *pixels}}
    constants:
      depthwise: {shape: [1, 3, 3, 128], data: *signs}
      first_bias: {shape: [128], data: *offsets}
      pointwise: {shape: [64, 1, 1, 128], data: *sparse}
      second_bias: {shape: [64], data: *offsets}
    operations:
      - op: DEPTHWISE_CONV_2D
        inputs: [x, depthwise, first_bias]
        params: {padding: same, stride: $stride, activation: relu6}
        outputs: [y]
      - {op: CONV_2D, inputs: [y, pointwise, second_bias], outputs: [z]}
    variations: [relaxed, quant8, per_channel]

  - name: inverted_residual
    description: Expansion, depthwise layer, projection and sum, which drivers run as one unit.
    inputs: {x: {shape: [1, 14, 14, 64], data: *offsets}}
    constants:
      expand: {shape: [384, 1, 1, 64], data: *sparse}
      expand_bias: {shape: [384], data: *offsets}
      depthwise: {shape: [1, 3, 3, 384], data: *signs}
      depthwise_bias: {shape: [384], data: *offsets}
      project: {shape: [64, 1, 1, 384], data: *sparse}
      project_bias: {shape: [64], data: *offsets}
    operations:
      - {op: CONV_2D, inputs: [x, expand, expand_bias], params: {activation: relu6}, outputs: [wide]}
      - op: DEPTHWISE_CONV_2D
        inputs: [wide, depthwise, depthwise_bias]
        params: {padding: same, activation: relu6}
        outputs: [filtered]
      - {op: CONV_2D, inputs: [filtered, project, project_bias], outputs: [narrow]}
      - {op: ADD, inputs: [x, narrow], outputs: [y]}
    variations: [nchw, shared_constants]
    tagged: {smoke: [shared_constants]}

  - name: squeeze_and_excite
    description: A side branch shrinks to one cell, and then scales each channel of the image that it came from.
    tagged: {smoke: [""]}
    inputs: {x: {shape: [1, 28, 28, 72], data: *pixels}}
    constants:
      squeeze: {shape: [24, 1, 1, 72], data: *sparse}
      squeeze_bias: {shape: [24], data: *offsets}
      excite: {shape: [72, 1, 1, 24], data: *sparse}
      excite_bias: {shape: [72], data: *pixels}
    operations:
      - {op: MEAN, inputs: [x], params: {axes: [1, 2], keep_dims: true}, outputs: [mean]}
      - {op: CONV_2D, inputs: [mean, squeeze, squeeze_bias], params: {activation: relu}, outputs: [few]}
      - {op: CONV_2D, inputs: [few, excite, excite_bias], outputs: [logits]}
      - {op: LOGISTIC, inputs: [logits], outputs: [gate]}
      - {op: MUL, inputs: [x, gate], outputs: [y]}
    variations: [quant8]
