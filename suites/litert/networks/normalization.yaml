# LiteRT has no builtin for these. Back ends match the steps that converters write.
cases:
  - name: rms_norm
    description: >
      Each token is divided by its root mean square. A fused kernel must keep the model's epsilon.
    matrix:
      width: [16, 67, 128]
      epsilon: [1e-6, 1]
    inputs:
      x: {shape: [1, 5, $width], data: {integers: [-3, 4]}}
    constants:
      epsilon: {type: tensor_float32, shape: [], data: $epsilon}
      gamma: {shape: [$width], data: {uniform: [0.5, 2]}}
    operations:
      - {op: SQUARE, inputs: [x], outputs: [squares]}
      - {op: MEAN, inputs: [squares], params: {axes: [-1], keep_dims: true}, outputs: [power]}
      - {op: ADD, inputs: [power, epsilon], outputs: [safe]}
      - {op: RSQRT, inputs: [safe], outputs: [factor]}
      - {op: MUL, inputs: [x, factor], outputs: [normal]}
      - {op: MUL, inputs: [normal, gamma], outputs: [y]}
    variations: [relaxed, float16]
    tagged: {smoke: ["width=67,epsilon=1", "width=128,epsilon=1e-06,relaxed"]}

  - name: rms_norm_of_outliers
    description: >
      Language models have a few activations in the thousands, whose squares overflow float16.
    matrix:
      width: [640, 2051]
    inputs:
      x: {shape: [2, 3, $width], data: {repeat: [900, -700, 500, -3000, 800, 600, -400]}}
    constants:
      epsilon: {type: tensor_float32, shape: [], data: 1e-6}
      gamma: {shape: [$width], data: {uniform: [0.5, 2]}}
    operations:
      - {op: SQUARE, inputs: [x], outputs: [squares]}
      - {op: MEAN, inputs: [squares], params: {axes: [-1], keep_dims: true}, outputs: [power]}
      - {op: ADD, inputs: [power, epsilon], outputs: [safe]}
      - {op: RSQRT, inputs: [safe], outputs: [factor]}
      - {op: MUL, inputs: [x, factor], outputs: [normal]}
      - {op: MUL, inputs: [normal, gamma], outputs: [y]}
    tagged: {smoke: ["width=2051"]}

  - name: rms_norm_of_each_head
    description: Queries and keys are normalized head by head, at rank 4.
    matrix:
      width: [16, 64]
    inputs:
      x: {shape: [2, 5, 3, $width], data: {integers: [-3, 4]}}
    constants:
      epsilon: {type: tensor_float32, shape: [], data: 1e-6}
      gamma: {shape: [$width], data: {uniform: [0.5, 2]}}
    operations:
      - {op: SQUARE, inputs: [x], outputs: [squares]}
      - {op: MEAN, inputs: [squares], params: {axes: [-1], keep_dims: true}, outputs: [power]}
      - {op: ADD, inputs: [power, epsilon], outputs: [safe]}
      - {op: RSQRT, inputs: [safe], outputs: [factor]}
      - {op: MUL, inputs: [x, factor], outputs: [normal]}
      - {op: MUL, inputs: [normal, gamma], outputs: [y]}
    variations: [relaxed]

  - name: layer_norm
    description: >
      The converter's form folds the mean into a shift. A fused kernel must keep the model's
      epsilon.
    matrix:
      width: [16, 64]
      epsilon: [1e-5, 1]
    inputs:
      x: {shape: [1, 5, $width], data: {integers: [-3, 4]}}
    constants:
      epsilon: {type: tensor_float32, shape: [], data: $epsilon}
      gamma: {shape: [$width], data: {uniform: [0.5, 2]}}
      beta: {shape: [$width]}
    operations:
      - {op: MEAN, inputs: [x], params: {axes: [-1], keep_dims: true}, outputs: [mean]}
      - {op: SQUARED_DIFFERENCE, inputs: [x, mean], outputs: [squares]}
      - {op: MEAN, inputs: [squares], params: {axes: [-1], keep_dims: true}, outputs: [variance]}
      - {op: ADD, inputs: [variance, epsilon], outputs: [safe]}
      - {op: RSQRT, inputs: [safe], outputs: [factor]}
      - {op: MUL, inputs: [factor, gamma], outputs: [gain]}
      - {op: MUL, inputs: [x, gain], outputs: [scaled]}
      - {op: MUL, inputs: [mean, gain], outputs: [offset]}
      - {op: SUB, inputs: [beta, offset], outputs: [shift]}
      - {op: ADD, inputs: [scaled, shift], outputs: [y]}
    variations: [relaxed]
    tagged: {smoke: ["width=64,epsilon=1"]}

  - name: layer_norm_far_from_zero
    description: >
      The mean is far greater than the spread, so the variance can't come from the mean square.
    matrix:
      width: [67, 384]
    inputs:
      x: {shape: [2, 3, $width], data: {integers: [296, 304]}}
    constants:
      epsilon: {type: tensor_float32, shape: [], data: 1e-5}
      gamma: {shape: [$width], data: {uniform: [0.5, 2]}}
      beta: {shape: [$width]}
    operations:
      - {op: MEAN, inputs: [x], params: {axes: [-1], keep_dims: true}, outputs: [mean]}
      - {op: SQUARED_DIFFERENCE, inputs: [x, mean], outputs: [squares]}
      - {op: MEAN, inputs: [squares], params: {axes: [-1], keep_dims: true}, outputs: [variance]}
      - {op: ADD, inputs: [variance, epsilon], outputs: [safe]}
      - {op: RSQRT, inputs: [safe], outputs: [factor]}
      - {op: SUB, inputs: [x, mean], outputs: [centred]}
      - {op: MUL, inputs: [centred, factor], outputs: [normal]}
      - {op: MUL, inputs: [normal, gamma], outputs: [scaled]}
      - {op: ADD, inputs: [scaled, beta], outputs: [y]}
    tagged: {smoke: ["width=67"]}
