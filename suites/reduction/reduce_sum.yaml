cases:
  - name: worked
    description: The sum of each row.
    op: REDUCE_SUM
    inputs:
      input: {data: [[1, 2, 6], [-4, -1, -7]]}
    params: {axes: [1]}
    expect: [9, -12]

  - name: axes
    description: Axes alone and together, from either end, out of order and repeated.
    op: REDUCE_SUM
    matrix:
      axes: [[0], [-1], [1, 2], [3, -4], [2, -2, 1], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 4, 5], data: {integers: [-4, 9]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [relaxed, float16]

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_SUM
    matrix:
      over:
        - {name: vector, shape: [7], axes: [0]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
    inputs:
      input: {shape: $over.shape, data: {integers: [-4, 9]}}
    params: {axes: $over.axes}
    variations: [relaxed, float16]

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_SUM
    inputs:
      input: {shape: [2, 3, 4], data: {integers: [-4, 9]}}
      axes: {type: int32, data: [2, 0]}

  - name: long_rows
    description: A tail past 256 must not be dropped. Every order of summing gives the same answer.
    op: REDUCE_SUM
    inputs:
      input: {shape: [3, 259], data: {choice: [-1, 1, 2]}}
    params: {axes: [1]}
    variations: [relaxed, float16]
