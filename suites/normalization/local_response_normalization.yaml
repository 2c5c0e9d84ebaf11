cases:
  - name: worked
    description: The sums of squares are 5, 14 and 13, so the divisors are 16, 34 and 32.
    op: LOCAL_RESPONSE_NORMALIZATION
    inputs:
      input: {data: [[[[1, 2, -3]]]]}
    params: {radius: 1, bias: 6, alpha: 2, beta: 1}
    expect: [[[[0.0625, 0.05882353, -0.09375]]]]

  - name: radius
    description: The window is cut off at both ends, and may be wider than the depth.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      radius: [0, 1, 2, 6, 20]
    inputs:
      input: {shape: [2, 2, 3, 7], data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: $radius, bias: 2, alpha: 0.25, beta: 0.75}
    variations: [relaxed, float16]
    tagged: {smoke: ["radius=6,float16"]}

  - name: beta
    description: Drivers have shortcuts for some exponents.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      beta: [0.5, 1, 1.25, -0.5]
    inputs:
      input: {shape: [1, 2, 3, 9], data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: 2, bias: 0.5, alpha: 0.125, beta: $beta}
    variations: [relaxed, float16]

  - name: axes
    description: Every axis of every rank, counted from either end.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      shape: [[7], [3, 5], [2, 3, 5], [2, 3, 4, 5]]
    inputs:
      input: {shape: $shape, data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: 1, alpha: 0.5, axis: -1}
    variations:
      - [every_axis]
      - [float16]

  - name: depths
    description: Windows cross the ends of vectors, and must not reach into the next pixel.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      depth: [1, 2, 3, 4, 5, 8, 9, 17, 33, 65, 257, 1025]
      radius: [1, 5]
    inputs:
      input: {shape: [2, 1, 2, $depth], data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: $radius, bias: 1.5, alpha: 0.25, beta: 0.75}
    variations: [float16]

  - name: networks
    description: >
      The published networks' parameters, with inputs large enough for a small alpha to count.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      network:
        - {name: alexnet, radius: 2, bias: 2, alpha: 0.0001, beta: 0.75}
        - {name: inception, radius: 5, bias: 1, alpha: 0.0002, beta: 0.5}
        - {name: cifar, radius: 4, bias: 1, alpha: 0.000111, beta: 0.75}
    inputs:
      input: {shape: [1, 5, 3, 24], data: {integers: [-60, 60]}}
    params: {radius: $network.radius, bias: $network.bias, alpha: $network.alpha, beta: $network.beta}
    variations: [relaxed, float16]

  - name: bias_and_alpha
    description: >
      Each may be far from 1, and alpha may be 0. It is not divided by the size of the window.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      bias: [0.001, 9]
      alpha: [0, 0.125, 7]
    inputs:
      input: {shape: [1, 2, 3, 7], data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: 2, bias: $bias, alpha: $alpha, beta: 0.5}
    variations: [float16]

  - name: magnitudes
    description: The squares pass float16's range.
    op: LOCAL_RESPONSE_NORMALIZATION
    inputs:
      input: {shape: [1, 2, 3, 7], data: {uniform: [-9000, 9000]}}
    params: {radius: 2, beta: 0.5}

  - name: strided
    description: The axis is not the last, so vectors run across slices, with tails of their own.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      channels: [3, 17]
    inputs:
      input: {shape: [2, 5, $channels], data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: 2, bias: 1.5, alpha: 0.25, beta: 0.75, axis: 1}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: LOCAL_RESPONSE_NORMALIZATION
    inputs:
      input: {shape: [2, 3, 4, 5], data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: 2, bias: 1.5, alpha: 0.25, beta: 0.75}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      No parameter has its default, with over 4 batches. One form has over 256 rows, and the other
      has rows past 256 along a negative axis.
    tagged: {smoke: ["form=many_rows", "form=long_rows"]}
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      form:
        - {name: many_rows, shape: [5, 3, 19, 67], axis: -1}
        - {name: long_rows, shape: [5, 259, 2, 3], axis: -3}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {radius: 9, bias: 2.5, alpha: 0.125, beta: 0.75, axis: $form.axis}
