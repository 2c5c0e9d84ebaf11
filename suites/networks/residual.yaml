# The layers of ResNet-18 and ResNet-50. Whole numbers and sparse weights keep every float sum exact.
definitions:
  pixels: &pixels {integers: [0, 3]}
  sparse: &sparse {choice: [-1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
  offsets: &offsets {integers: [-3, 3]}

cases:
  - name: convolution
    description: Real layers, with sums of up to 4,608 products. Drivers switch to Winograd's method at these sizes.
    matrix:
      layer:
        - {name: stem, x: [1, 112, 112, 3], filter: [64, 7, 7, 3], depth: 64, stride: 2, padding: 3}
        - {name: 56x64, x: [1, 56, 56, 64], filter: [64, 3, 3, 64], depth: 64, stride: 1, padding: 1}
        - {name: 28x128_by_2, x: [1, 28, 28, 128], filter: [256, 3, 3, 128], depth: 256, stride: 2, padding: 1}
        - {name: 28x128_shortcut, x: [1, 28, 28, 128], filter: [256, 1, 1, 128], depth: 256, stride: 2, padding: 0}
        - {name: 14x256, x: [1, 14, 14, 256], filter: [256, 3, 3, 256], depth: 256, stride: 1, padding: 1}
        - {name: 7x512, x: [1, 7, 7, 512], filter: [128, 3, 3, 512], depth: 128, stride: 1, padding: 1}
        - {name: 7x2048_narrowing, x: [1, 7, 7, 2048], filter: [256, 1, 1, 2048], depth: 256, stride: 1, padding: 0}
    op: CONV_2D
    inputs: {x: {shape: $layer.x, data: *pixels}}
    constants:
      filter: {shape: $layer.filter, data: *sparse}
      bias: {shape: [$layer.depth], data: *offsets}
    params: {padding: $layer.padding, stride: $layer.stride, activation: relu}
    variations: [quant8, per_channel]
    tagged: {smoke: ["layer=7x512,quant8"]}

  - name: stem_pool
    description: Overlapping windows on a large image, behind the PAD that converters put there.
    inputs: {x: {shape: [1, 112, 112, 64]}}
    operations:
      - {op: PAD, inputs: [x], params: {paddings: [[0, 0], [1, 1], [1, 1], [0, 0]]}, outputs: [padded]}
      - {op: MAX_POOL_2D, inputs: [padded], params: {filter: 3, stride: 2}, outputs: [y]}
    variations: [quant8]

  - name: classifier
    description: One row meets 1,000 rows of weights, which come from shared memory in real apps.
    op: FULLY_CONNECTED
    inputs: {x: {shape: [1, 512], data: *pixels}}
    constants:
      weights: {shape: [1000, 512], data: *sparse, storage: shared}
      bias: {shape: [1000], data: *offsets}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: block_end
    description: A block's last layer, the shortcut's projection and their sum become one kernel.
    inputs:
      x: {shape: [1, 28, 28, 64], data: *pixels}
      inner: {shape: [1, 14, 14, 32], data: *pixels}
    constants:
      widen: {shape: [128, 1, 1, 32], data: *sparse}
      widen_bias: {shape: [128], data: *offsets}
      shortcut: {shape: [128, 1, 1, 64], data: *sparse}
      shortcut_bias: {shape: [128], data: *offsets}
    operations:
      - {op: CONV_2D, inputs: [inner, widen, widen_bias], outputs: [main]}
      - {op: CONV_2D, inputs: [x, shortcut, shortcut_bias], params: {stride: 2}, outputs: [skipped]}
      - {op: ADD, inputs: [main, skipped], params: {activation: relu}, outputs: [y]}
    variations: [[relaxed, quant8, per_channel], [nchw]]

  - name: bottleneck
    description: Three layers and the sum with their input, whose buffer must outlive them.
    inputs: {x: {shape: [1, 14, 14, 128], data: *pixels}}
    constants:
      narrow: {shape: [32, 1, 1, 128], data: *sparse}
      narrow_bias: {shape: [32], data: *offsets}
      window: {shape: [32, 3, 3, 32], data: *sparse}
      window_bias: {shape: [32], data: *offsets}
      widen: {shape: [128, 1, 1, 32], data: *sparse}
      widen_bias: {shape: [128], data: *offsets}
    operations:
      - {op: CONV_2D, inputs: [x, narrow, narrow_bias], params: {activation: relu}, outputs: [a]}
      - {op: CONV_2D, inputs: [a, window, window_bias], params: {padding: same, activation: relu}, outputs: [b]}
      - {op: CONV_2D, inputs: [b, widen, widen_bias], outputs: [c]}
      - {op: ADD, inputs: [c, x], params: {activation: relu}, outputs: [y]}
    variations: [nchw, internal_inputs]
