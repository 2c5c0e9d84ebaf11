cases:
  - name: worked
    description: Only the first row is true throughout.
    op: REDUCE_ALL
    inputs:
      input: {type: bool, data: [[true, true], [false, true], [false, false]]}
    params: {axes: [1]}
    expect: [true, false, false]

  - name: axes
    description: Axes alone and together, from either end, out of order and repeated.
    op: REDUCE_ALL
    matrix:
      axes: [[0], [-1], [1, 2], [3, -4], [2, -2, 1], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 2, 4], type: bool, data: {repeat: [true, true, false, true, true, true, true, true, true, true, true, true, true]}}
    params: {axes: $axes, keep_dims: $keep_dims}

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_ALL
    matrix:
      over:
        - {name: vector, shape: [7], axes: [0]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
    inputs:
      input: {shape: $over.shape, type: bool, data: {repeat: [true, true, false, true, true, true, true, true, true, true, true, true, true]}}
    params: {axes: $over.axes}

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_ALL
    inputs:
      input: {shape: [2, 3, 4], type: bool, data: {repeat: [true, true, false, true, true, true, true, true, true, true, true, true, true]}}
      axes: {type: int32, data: [2, 0]}

  - name: one_decides
    description: The one element that decides a row is its first, its last, or missing.
    op: REDUCE_ALL
    inputs:
      input: {type: bool, data: [[false, true, true], [true, true, false], [true, true, true]]}
    params: {axes: [-1]}
