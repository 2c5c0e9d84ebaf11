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
    description: Every axis, counted from either end.
    op: LOCAL_RESPONSE_NORMALIZATION
    matrix:
      along:
        - {name: rank_1, shape: [7], axis: 0}
        - {name: columns, shape: [5, 3], axis: 0}
        - {name: middle, shape: [2, 5, 3], axis: -2}
        - {name: batches, shape: [3, 2, 4, 5], axis: -4}
        - {name: height, shape: [2, 3, 4, 5], axis: 1}
        - {name: width, shape: [2, 3, 4, 5], axis: 2}
        - {name: depth, shape: [2, 3, 4, 5], axis: 3}
    inputs:
      input: {shape: $along.shape, data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    params: {radius: 1, alpha: 0.5, axis: $along.axis}
    variations: [float16]
