cases:
  - name: worked
    description: The rows' lengths are 5 and 2.
    op: L2_NORMALIZATION
    inputs:
      input: {data: [[3, -4], [0, 2]]}
    expect: [[0.6, -0.8], [0, 1]]

  - name: last_axis
    description: The oldest signature, which has no axis.
    op: L2_NORMALIZATION
    matrix:
      shape: [[2, 17], [2, 3, 2, 5], [1, 2, 3, 1]]
    inputs:
      input: {shape: $shape, data: {choice: [-3, -2, -0.5, 1, 1.5, 4]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: axes
    description: Every axis, counted from either end.
    op: L2_NORMALIZATION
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
    params: {axis: $along.axis}
    variations: [float16, quant8]

  - name: zeros
    description: From feature level 4, a row of zeros stays zero.
    op: L2_NORMALIZATION
    inputs:
      input: {data: [[0, 0, 0], [1, -2, 2], [0, 0, 0]]}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: short_vectors
    description: The formula has no epsilon, and one that is added to the squares shows here.
    op: L2_NORMALIZATION
    inputs:
      input: {data: [[0.003, -0.004], [0.0005, 0.0012]]}
