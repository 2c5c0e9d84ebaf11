cases:
  - name: worked
    description: Only the last row holds nothing true.
    op: REDUCE_ANY
    inputs:
      input: {type: bool, data: [[true, true], [false, true], [false, false]]}
    params: {axes: [1]}
    expect: [true, true, false]

  - name: axes
    description: Axes alone and together, from either end, out of order and repeated.
    op: REDUCE_ANY
    matrix:
      axes: [[0], [-1], [1, 2], [3, -4], [2, -2, 1], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 2, 4], type: bool, data: {repeat: [false, false, true, false, false, false, false, false, false, false, false, false, false]}}
    params: {axes: $axes, keep_dims: $keep_dims}

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_ANY
    matrix:
      over:
        - {name: vector, shape: [7], axes: [0]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
    inputs:
      input: {shape: $over.shape, type: bool, data: {repeat: [false, false, true, false, false, false, false, false, false, false, false, false, false]}}
    params: {axes: $over.axes}

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_ANY
    inputs:
      input: {shape: [2, 3, 4], type: bool, data: {repeat: [false, false, true, false, false, false, false, false, false, false, false, false, false]}}
      axes: {type: int32, data: [2, 0]}

  - name: one_decides
    description: The one element that decides a row is its first, its last, or missing.
    op: REDUCE_ANY
    inputs:
      input: {type: bool, data: [[true, false, false], [false, false, true], [false, false, false]]}
    params: {axes: [-1]}
