cases:
  - name: worked
    description: The mean is 4 and the variance 9, so the deviations of 3 are divided by 5.
    op: INSTANCE_NORMALIZATION
    inputs:
      image: {shape: [1, 1, 2, 1], data: [1, 7]}
    params: {gamma: 10, beta: 1, epsilon: 16}
    expect: [-5, 7]

  - name: shapes
    description: >
      Each image and channel has its own mean and variance, which is not the sample variance.
    op: INSTANCE_NORMALIZATION
    matrix:
      shape: [[2, 3, 5, 4], [5, 1, 4, 1], [1, 4, 2, 17], [3, 7, 1, 2], [2, 1, 1, 3], [1, 3, 3, 3]]
    inputs:
      image: {shape: $shape, data: {uniform: [-3, 5]}}
    params: {gamma: -1.5, beta: 0.75, epsilon: 0.5}
    variations:
      - [nchw]
      - [relaxed, float16]
    tagged: {smoke: ["shape=2x3x5x4,nchw,float16", "shape=1x4x2x17"]}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: INSTANCE_NORMALIZATION
    matrix:
      channels: [7, 8, 9, 33, 65, 129]
    inputs:
      image: {shape: [2, 2, 3, $channels], data: {uniform: [-3, 5]}}
    params: {gamma: -1.5, beta: 0.75, epsilon: 0.5}
    variations:
      - [nchw]
      - [float16]

  - name: large_images
    description: More pixels than a vector, a tile or a 12-bit counter holds.
    op: INSTANCE_NORMALIZATION
    matrix:
      shape: [[1, 17, 15, 3], [2, 33, 32, 2], [1, 65, 67, 1]]
    inputs:
      image: {shape: $shape, data: {integers: [-3, 5]}}
    params: {gamma: -1.5, beta: 0.75, epsilon: 0.5}
    variations: [nchw]
    tagged: {smoke: ["shape=2x33x32x2,nchw"]}

  - name: parameters
    description: >
      Gamma and beta matter alone, and epsilon lies under the root, from negligible to dominant.
    op: INSTANCE_NORMALIZATION
    matrix:
      with:
        - {name: plain, gamma: 1, beta: 0, epsilon: 0}
        - {name: gamma, gamma: 3, beta: 0, epsilon: 0.001}
        - {name: beta, gamma: 1, beta: -2, epsilon: 0.001}
        - {name: zero_gamma, gamma: 0, beta: 2, epsilon: 0.001}
        - {name: epsilon, gamma: 4, beta: 0, epsilon: 30}
    inputs:
      image: {shape: [2, 3, 4, 3], data: {uniform: [-3, 5]}}
    params: {gamma: $with.gamma, beta: $with.beta, epsilon: $with.epsilon}
    variations:
      - [nchw]
      - [relaxed, float16]

  - name: constant_channel
    description: The variance of the first channel is 0, so only epsilon keeps its result at beta.
    op: INSTANCE_NORMALIZATION
    inputs:
      image: {shape: [1, 2, 2, 2], data: [2, 1, 2, -3, 2, 4, 2, 0]}
    params: {beta: 0.5, epsilon: 0.25}
    variations:
      - [nchw]
      - [relaxed, float16]

  - name: magnitudes
    description: >
      A variance smaller than epsilon, one past float16's range, and a mean far from zero.
    op: INSTANCE_NORMALIZATION
    matrix:
      values:
        - {name: small, range: [-0.002, 0.002]}
        - {name: large, range: [-9000, 9000]}
        - {name: offset, range: [20, 24]}
    inputs:
      image: {shape: [2, 3, 4, 3], data: {uniform: $values.range}}
    params: {epsilon: 1e-5}
    variations: [nchw]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: INSTANCE_NORMALIZATION
    inputs:
      image: {shape: [2, 3, 4, 5], data: {uniform: [-3, 5]}}
    params: {gamma: -1.5, beta: 0.75, epsilon: 0.5}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [nchw]

  - name: combined
    description: >
      No parameter has its default, with over 4 batches, 16 channels and 256 cells in an image.
    tagged: {smoke: [""]}
    op: INSTANCE_NORMALIZATION
    inputs:
      x: {shape: [5, 13, 21, 19], data: {uniform: [-2, 5]}}
    params: {gamma: -1.5, beta: 0.75, epsilon: 0.5}
    variations: [nchw]
