definitions:
  image: &image {shape: [2, 6, 5, 3], data: {uniform: [-3, 1]}}
  negative: &negative {shape: [2, 6, 5, 3], data: {uniform: [-3, -1]}}
  weights: &weights {filter: {shape: $layer.filter}, bias: {shape: [3]}}
  layer: &layer {op: $layer.op, inputs: [padded, filter, bias], params: $layer.params, outputs: [y]}
  layers: &layers
    - {name: conv, op: CONV_2D, filter: [3, 3, 3, 3], params: {}}
    - {name: strided, op: CONV_2D, filter: [3, 3, 2, 3], params: {stride: 2}}
    - {name: same, op: CONV_2D, filter: [3, 3, 3, 3], params: {padding: same}}
    - {name: explicit, op: CONV_2D, filter: [3, 2, 2, 3], params: {padding: {top: 1, bottom: 0, left: 0, right: 1}}}
    - {name: depthwise, op: DEPTHWISE_CONV_2D, filter: [1, 3, 3, 3], params: {stride: 2}}
  paddings: &paddings
    - {name: even, sizes: [[0, 0], [1, 1], [1, 1], [0, 0]]}
    - {name: after, sizes: [[0, 0], [0, 1], [0, 1], [0, 0]]}
    - {name: uneven, sizes: [[0, 0], [2, 0], [1, 3], [0, 0]]}
    - {name: batch, sizes: [[1, 0], [1, 1], [1, 1], [0, 0]]}

cases:
  - name: pad_then_layer
    description: PAD folds into a convolution's own padding, adding to any that it has. Batches don't fold.
    matrix:
      layer: *layers
      padding: *paddings
    inputs: {x: *image}
    constants: *weights
    operations:
      - {op: PAD, inputs: [x], params: {paddings: $padding.sizes}, outputs: [padded]}
      - *layer
    variations: [float16, quant8, per_channel]
    tagged: {smoke: ["layer=depthwise,padding=after,quant8", "layer=same,padding=uneven"]}

  - name: pad_channels_then_layer
    description: Padded channels shift the ones that the filter sees.
    tagged: {smoke: ["layer=conv"]}
    matrix:
      layer: *layers
    inputs: {x: {shape: [1, 5, 4, 2]}}
    constants: *weights
    operations:
      - {op: PAD, inputs: [x], params: {paddings: [[0, 0], [1, 1], [0, 1], [1, 0]]}, outputs: [padded]}
      - *layer
    variations: [quant8_signed]

  - name: other_padding_then_layer
    description: Padding with a value or a mirror image is not a convolution's padding.
    matrix:
      layer: *layers
      pad:
        - {name: value, op: PAD_V2, params: {paddings: &around [[0, 0], [1, 2], [2, 1], [0, 0]], value: 2.5}}
        - {name: reflect, op: MIRROR_PAD, params: {paddings: *around, mode: reflect}}
    inputs: {x: *image}
    constants: *weights
    operations:
      - {op: $pad.op, inputs: [x], params: $pad.params, outputs: [padded]}
      - *layer
    variations: [quant8]
    tagged: {smoke: ["layer=conv,pad=value", "layer=depthwise,pad=reflect"]}

  - name: pad_then_pool
    description: >
      PAD's zeros count in a mean and win over negative values, whereas a pool's own padding takes no part.
      So it must not be folded.
    matrix:
      pool: [MAX_POOL_2D, AVERAGE_POOL_2D]
      padding: *paddings
      stride: [1, 2]
    inputs: {x: *negative}
    operations:
      - {op: PAD, inputs: [x], params: {paddings: $padding.sizes}, outputs: [padded]}
      - {op: $pool, inputs: [padded], params: {filter: 3, stride: $stride}, outputs: [y]}
    variations: [float16, quant8, quant8_signed]
    tagged:
      smoke: ["pool=MAX_POOL_2D,padding=even,stride=2", "pool=AVERAGE_POOL_2D,padding=after,stride=1,quant8"]

  - name: pad_then_nchw_layer
    description: Under NCHW the last two dimensions are the ones that fold.
    inputs: {x: {shape: [1, 3, 5, 4]}}
    matrix:
      padding:
        - {name: space, sizes: [[0, 0], [0, 0], [1, 2], [0, 1]], filter: [4, 2, 3, 3]}
        - {name: channels_and_rows, sizes: [[0, 0], [1, 1], [1, 1], [0, 0]], filter: [4, 2, 3, 5]}
    constants: {filter: {shape: $padding.filter}, bias: {shape: [4]}}
    operations:
      - {op: PAD, inputs: [x], params: {paddings: $padding.sizes}, outputs: [padded]}
      - {op: CONV_2D, inputs: [padded, filter, bias], params: {layout: nchw}, outputs: [y]}
    variations: [float16, quant8]

  - name: dilation_by_blocks
    description: Converters spell a dilated convolution with two block moves, which drivers turn back into one.
    matrix:
      layer:
        - {name: conv, op: CONV_2D, filter: [3, 3, 3, 3], params: {}}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, filter: [1, 3, 3, 3], params: {}}
      blocks:
        - {name: 2x2, shape: [2, 2], paddings: [[2, 2], [2, 2]]}
        - {name: 2x3, shape: [2, 3], paddings: [[1, 3], [4, 2]]}
    inputs: {x: {shape: [1, 8, 6, 3]}}
    constants: *weights
    operations:
      - op: SPACE_TO_BATCH_ND
        inputs: [x]
        params: {block_shape: $blocks.shape, paddings: $blocks.paddings}
        outputs: [padded]
      - *layer
      - {op: BATCH_TO_SPACE_ND, inputs: [y], params: {block_shape: $blocks.shape}, outputs: [z]}
    variations: [[nchw], [float16, quant8]]
    tagged: {smoke: ["layer=depthwise,blocks=2x3,quant8"]}
