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
      axes:
        [[0], [1], [2], [3], [-1], [-3], [1, 2], [2, 3], [0, 2], [3, -4], [2, -2, 1], [0, 1, 2],
         [-1, -2, -3], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 4, 5], data: {integers: [-4, 9]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [float16]
    tagged: {smoke: ["axes=3x-4,keep_dims=true,float16", "axes=2x-2x1,keep_dims=false"]}

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_SUM
    matrix:
      over:
        - {name: single, shape: [1], axes: [0]}
        - {name: vector, shape: [7], axes: [-1]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: columns, shape: [3, 5], axes: [-2]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
        - {name: ends, shape: [2, 5, 3], axes: [0, 2]}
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

  - name: tails
    description: Rows on both sides of each vector width, reduced along them and across them.
    op: REDUCE_SUM
    matrix:
      length: [3, 8, 17, 33, 65, 129]
      axis: [0, 1]
    inputs:
      input: {shape: [5, $length], data: {integers: [-4, 9]}}
    params: {axes: [$axis]}
    variations: [float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: REDUCE_SUM
    inputs:
      input: {shape: [2, 3, 2, 5], data: {integers: [-4, 9]}}
    params: {axes: [1, 2]}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: long
    description: >
      Past the sizes of tiles, textures and 16-bit counters, along different axes. Sums of small
      integers are exact in any order.
    op: REDUCE_SUM
    matrix:
      over:
        - {name: row, shape: [3, 1025], axes: [1]}
        - {name: column, shape: [4097, 2], axes: [0]}
        - {name: many_results, shape: [1031, 3], axes: [1]}
        - {name: everything, shape: [65539], axes: [0]}
    inputs:
      input: {shape: $over.shape, data: {integers: [-2, 9]}}
    params: {axes: $over.axes}
    tagged: {smoke: ["over=column", "over=row"]}

  - name: precision
    description: >
      Short sums of arbitrary numbers show float16 arithmetic where float32 was asked for.
    op: REDUCE_SUM
    matrix:
      axis: [0, 1]
    inputs:
      input: {shape: [9, 11, 13], data: {uniform: [-8, 8]}}
    params: {axes: [$axis]}
    variations: [relaxed, float16]

  - name: magnitudes
    description: Sums pass float16's range.
    op: REDUCE_SUM
    matrix:
      range: [[1000, 60000], [-1e30, 3e30]]
    inputs:
      input: {shape: [3, 17], data: {uniform: $range}}
    params: {axes: [1]}

  - name: long_float16
    description: Few terms are not zero, so even float16 adds a long row exactly.
    tagged: {smoke: ["length=1025,relaxed"]}
    op: REDUCE_SUM
    matrix:
      length: [257, 1025, 4097]
    inputs:
      input: {shape: [3, $length], data: {choice: [0, 0, 0, 0, 0, 0, 1]}}
    params: {axes: [1]}
    variations: [relaxed, float16]

  - name: combined
    description: >
      The axes are negative and not the last. The first form has over 256 terms in each result, and
      the second has over 256 results. Both have over 4 batches.
    tagged: {smoke: ["form=many_terms", "form=many_results"]}
    op: REDUCE_SUM
    matrix:
      form:
        - {name: many_terms, shape: [5, 17, 19, 9], axes: [-2, 1], keep_dims: true}
        - {name: many_results, shape: [5, 3, 7, 67], axes: [-3], keep_dims: false}
    inputs:
      x: {shape: $form.shape, data: {integers: [-3, 5]}}
    params: {axes: $form.axes, keep_dims: $form.keep_dims}
