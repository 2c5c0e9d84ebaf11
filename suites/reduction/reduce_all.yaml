definitions:
  rare: &rare
    repeat:
      [true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
       true, true, true, true, true, true, true, true, true, true, true, true, true, true, true,
       true, true, true, true, true, true, true, true, true, true, false]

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
      axes:
        [[0], [1], [2], [3], [-1], [-3], [1, 2], [2, 3], [0, 2], [3, -4], [2, -2, 1], [0, 1, 2],
         [-1, -2, -3], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input:
        type: bool
        shape: [2, 3, 4, 5]
        data: {choice: [true, true, true, true, true, true, true, false]}
    params: {axes: $axes, keep_dims: $keep_dims}
    tagged: {smoke: ["axes=3x-4,keep_dims=true", "axes=2x-2x1,keep_dims=false"]}

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_ALL
    matrix:
      over:
        - {name: single, shape: [1], axes: [0]}
        - {name: vector, shape: [7], axes: [-1]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: columns, shape: [3, 5], axes: [-2]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
        - {name: ends, shape: [2, 5, 3], axes: [0, 2]}
    inputs:
      input:
        type: bool
        shape: $over.shape
        data: {choice: [true, true, true, true, true, true, true, false]}
    params: {axes: $over.axes}

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_ALL
    inputs:
      input: {shape: [2, 3, 4], type: bool, data: {repeat: [true, true, false, true, true, true, true, true, true, true, true, true, true]}}
      axes: {type: int32, data: [2, 0]}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: REDUCE_ALL
    inputs:
      input:
        type: bool
        shape: [2, 3, 2, 5]
        data: {choice: [true, true, true, true, true, true, true, false]}
    params: {axes: [1, 2]}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: one_decides
    description: The one element that decides a row is its first, its last, or missing.
    op: REDUCE_ALL
    inputs:
      input: {type: bool, data: [[false, true, true], [true, true, false], [true, true, true]]}
    params: {axes: [-1]}

  - name: tails
    description: One element in 41 decides, so short rows differ, along vectors and across them.
    op: REDUCE_ALL
    matrix:
      length: [3, 8, 15, 17, 31, 33]
      axis: [0, 1]
    inputs:
      input: {type: bool, shape: [29, $length], data: *rare}
    params: {axes: [$axis]}
    tagged: {smoke: ["length=33,axis=1"]}

  - name: counts
    description: Counting the true elements in 8 or 16 bits wraps to zero.
    op: REDUCE_ALL
    matrix:
      length: [256, 65536]
      truth: [true, false]
    inputs:
      input: {type: bool, shape: [2, $length], data: {fill: $truth}}
    params: {axes: [1]}

  - name: combined
    description: >
      The axis is negative and not the last, with over 4 batches, 64 channels and 256 results.
    tagged: {smoke: [""]}
    op: REDUCE_ALL
    inputs:
      x: {type: bool, shape: [5, 3, 7, 67], data: {choice: [true, true, true, true, false]}}
    params: {axes: [-3], keep_dims: true}
