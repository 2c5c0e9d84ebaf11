# Single layers of real networks, for `--tag speed --time N`. mobile.yaml has the tag's other convolutions.
# Weights are dense, since some accelerators skip zeros. `mnv2` and `mnv3` are MobileNet v2 and v3-Large at 224x224.
definitions:
  pixels: &pixels {integers: [0, 3]}
  signs: &signs {choice: [-1, 1]}
  layer: &layer
    tags: [speed]
    inputs: {x: {shape: $layer.x}}
    variations: [relaxed, quant8_signed]
  pair: &pair
    <<: *layer
    inputs: {x: {shape: $layer.x, data: *pixels}, y: {shape: $layer.y, data: *signs}}
  weighted: &weighted
    <<: *layer
    inputs: {x: {shape: $layer.x, data: *pixels}}
    constants:
      weights: {shape: $layer.weights, data: *signs}
      bias: {shape: [$layer.depth], data: *signs}

cases:
  - name: convolution
    description: The 3x3 layers in which older classifiers spend most of their time.
    matrix:
      layer:
        - {name: resnet18, x: [1, 28, 28, 128], weights: [128, 3, 3, 128], depth: 128}
        - {name: squeezenet, x: [1, 13, 13, 64], weights: [256, 3, 3, 64], depth: 256}
    <<: *weighted
    op: CONV_2D
    params: {padding: same, activation: relu}

  - name: upsampling_convolution
    description: The last layer of a generator, which doubles the image.
    matrix:
      layer:
        - {name: dcgan_colour, x: [1, 32, 32, 64], weights: [3, 4, 4, 64], depth: 3}
        - {name: dcgan_grey, x: [1, 32, 32, 64], weights: [1, 4, 4, 64], depth: 1}
    <<: *weighted
    op: TRANSPOSE_CONV_2D
    params: {padding: 1, stride: 2}

  - name: dense
    description: A classifier reads its weights once for one row, and an encoder reuses them for 128 tokens.
    matrix:
      layer:
        - {name: resnet18_classifier, x: [1, 512], weights: [1000, 512], depth: 1000}
        - {name: minilm_query, x: [128, 384], weights: [384, 384], depth: 384}
        - {name: bert_tiny_widening, x: [128, 128], weights: [512, 128], depth: 512}
    <<: *weighted
    op: FULLY_CONNECTED

  - name: attention_product
    description: Each head multiplies queries by keys, and then weights by values.
    matrix:
      layer:
        - {name: bert_tiny_scores, x: [1, 2, 128, 64], y: [1, 2, 64, 128]}
        - {name: deit_tiny_values, x: [1, 3, 197, 197], y: [1, 3, 197, 64]}
    <<: *pair
    op: BATCH_MATMUL

  - name: softmax
    description: Each head's scores become weights. A few stand out, or 8 bits would make every weight zero.
    matrix:
      layer:
        - {name: bert_tiny, x: [1, 2, 128, 128]}
        - {name: minilm, x: [1, 12, 64, 64]}
        - {name: deit_tiny, x: [1, 3, 197, 197]}
    <<: *layer
    inputs: {x: {shape: $layer.x, data: {choice: [7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}}
    op: SOFTMAX
    variations: [quant8_signed]

  - name: into_heads
    description: Tokens and heads change places.
    matrix:
      layer: [{name: minilm, x: [1, 128, 12, 32]}, {name: deit_tiny, x: [1, 197, 3, 64]}]
    <<: *layer
    op: TRANSPOSE
    params: {perm: [0, 2, 1, 3]}

  - name: token_mean
    description: The first step of a layer normalization.
    matrix:
      layer: [{name: minilm, x: [1, 128, 384]}, {name: deit_tiny, x: [1, 197, 192]}]
    <<: *layer
    inputs: {x: {shape: $layer.x, data: *pixels}}
    op: MEAN
    params: {axes: [2], keep_dims: true}
    variations: [quant8_signed]

  - name: shortcut
    description: A block's result meets its input.
    matrix:
      layer:
        - {name: mnv2, x: [1, 56, 56, 24], y: [1, 56, 56, 24]}
        - {name: resnet50, x: [1, 7, 7, 2048], y: [1, 7, 7, 2048]}
    <<: *pair
    op: ADD

  - name: excitation
    description: Each channel is scaled by its own gate.
    matrix:
      layer:
        - {name: mnv3_early, x: [1, 28, 28, 120], y: [1, 1, 1, 120]}
        - {name: mnv3_late, x: [1, 7, 7, 960], y: [1, 1, 1, 960]}
    <<: *pair
    op: MUL

  - name: hard_swish
    description: The activation of a block's wide layers.
    matrix:
      layer: [{name: mnv3_early, x: [1, 14, 14, 480]}, {name: mnv3_late, x: [1, 7, 7, 960]}]
    <<: *layer
    op: HARD_SWISH

  - name: sigmoid
    description: Half of a swish, and a detector's scores.
    matrix:
      layer: [{name: efficientnet_b0, x: [1, 14, 14, 480]}, {name: yolov5, x: [1, 20, 20, 255]}]
    <<: *layer
    op: LOGISTIC

  - name: max_pool
    description: Overlapping windows, which halve the image or keep its size.
    matrix:
      layer:
        - {name: squeezenet, x: [1, 27, 27, 256], stride: 2, padding: valid}
        - {name: googlenet, x: [1, 14, 14, 512], stride: 1, padding: same}
    <<: *layer
    op: MAX_POOL_2D
    params: {filter: 3, stride: $layer.stride, padding: $layer.padding}

  - name: join
    description: Two branches are joined by channel.
    matrix:
      layer:
        - {name: squeezenet, x: [1, 13, 13, 256], y: [1, 13, 13, 256]}
        - {name: densenet121, x: [1, 14, 14, 256], y: [1, 14, 14, 32]}
    <<: *pair
    op: CONCATENATION
    params: {axis: 3}

  - name: bilinear
    description: A segmenter's class scores grow to the size of its decoder's image.
    matrix:
      layer: [{name: fcn_16s, x: [1, 16, 16, 21], size: 32}, {name: fcn_8s, x: [1, 32, 32, 21], size: 64}]
    <<: *layer
    op: RESIZE_BILINEAR
    params: {size: $layer.size}

  - name: nearest
    description: A detector's coarse features are doubled, to meet finer ones.
    matrix:
      layer: [{name: yolov3_tiny, x: [1, 13, 13, 128]}, {name: yolov3, x: [1, 13, 13, 256]}]
    <<: *layer
    op: RESIZE_NEAREST_NEIGHBOR
    params: {size: 26}
