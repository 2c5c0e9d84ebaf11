cases:
  - name: worked
    description: The product of each row.
    op: REDUCE_PROD
    inputs:
      input: {data: [[1, 2, 6], [-4, -1, -7]]}
    params: {axes: [1]}
    expect: [12, -28]

  - name: axes
    description: Axes alone and together, from either end, out of order and repeated.
    op: REDUCE_PROD
    matrix:
      axes: [[0], [-1], [1, 2], [3, -4], [2, -2, 1], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 2, 2], data: {repeat: [2, -0.5, 3, 1, -1, 0.25, -2]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [relaxed, float16]

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_PROD
    matrix:
      over:
        - {name: vector, shape: [7], axes: [0]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
    inputs:
      input: {shape: $over.shape, data: {repeat: [2, -0.5, 3, 1, -1, 0.25, -2]}}
    params: {axes: $over.axes}
    variations: [relaxed, float16]

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_PROD
    inputs:
      input: {shape: [2, 3, 4], data: {repeat: [2, -0.5, 3, 1, -1, 0.25, -2]}}
      axes: {type: int32, data: [2, 0]}

  - name: zero_factor
    description: A product that is taken through logarithms loses zeros and signs.
    op: REDUCE_PROD
    inputs:
      input: {data: [[3, 0, -2], [-1, -2, -4], [-3, 5, -1]]}
    params: {axes: [1]}
    variations: [relaxed, float16]
