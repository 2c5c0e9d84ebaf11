cases:
  - name: worked
    description: The least of each row.
    op: REDUCE_MIN
    inputs:
      input: {data: [[1, 2, 6], [-4, -1, -7]]}
    params: {axes: [1]}
    expect: [1, -7]

  - name: axes
    description: Axes alone and together, from either end, out of order and repeated.
    op: REDUCE_MIN
    matrix:
      axes: [[0], [-1], [1, 2], [3, -4], [2, -2, 1], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-8, 8]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [float16, quant8]

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_MIN
    matrix:
      over:
        - {name: vector, shape: [7], axes: [0]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
    inputs:
      input: {shape: $over.shape, data: {uniform: [-8, 8]}}
    params: {axes: $over.axes}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_MIN
    inputs:
      input: {shape: [2, 3, 4], data: {uniform: [-8, 8]}}
      axes: {type: int32, data: [2, 0]}

  - name: all_positive
    description: A minimum that starts from zero stays there.
    op: REDUCE_MIN
    inputs:
      input: {shape: [4, 19], data: {uniform: [10, 90]}}
    params: {axes: [1]}
    variations: [relaxed, float16, quant8, quant8_signed]
