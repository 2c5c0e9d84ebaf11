cases:
  - name: worked
    description: The mean is 4 and the variance 9, so the deviations of 3 are divided by 5.
    op: INSTANCE_NORMALIZATION
    inputs:
      image: {shape: [1, 1, 2, 1], data: [1, 7]}
    params: {gamma: 10, beta: 1, epsilon: 16}
    expect: [-5, 7]

  - name: sweep
    description: >
      Each image and channel has its own mean and variance, which is not the sample variance.
    op: INSTANCE_NORMALIZATION
    matrix:
      shape: [[2, 3, 5, 4], [3, 1, 4, 1], [1, 4, 2, 17]]
    inputs:
      image: {shape: $shape, data: {integers: [-3, 5]}}
    params: {gamma: -1.5, beta: 0.75, epsilon: 0.5}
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
