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
      axes:
        [[0], [1], [2], [3], [-1], [-3], [1, 2], [2, 3], [0, 2], [3, -4], [2, -2, 1], [0, 1, 2],
         [-1, -2, -3], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 2, 2], data: {choice: [-2, -1.5, -0.75, 0.5, 1, 1.25]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [float16]
    tagged: {smoke: ["axes=3x-4,keep_dims=true,float16", "axes=2x-2x1,keep_dims=false"]}

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_PROD
    matrix:
      over:
        - {name: single, shape: [1], axes: [0]}
        - {name: vector, shape: [7], axes: [-1]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: columns, shape: [3, 5], axes: [-2]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
        - {name: ends, shape: [2, 5, 3], axes: [0, 2]}
    inputs:
      input: {shape: $over.shape, data: {choice: [-2, -1, -1, -0.5, 0.5, 1, 1, 2]}}
    params: {axes: $over.axes}
    variations: [relaxed, float16]

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_PROD
    inputs:
      input: {shape: [2, 3, 4], data: {repeat: [2, -0.5, 3, 1, -1, 0.25, -2]}}
      axes: {type: int32, data: [2, 0]}

  - name: tails
    description: Rows on both sides of each vector width, reduced along them and across them.
    op: REDUCE_PROD
    matrix:
      length: [3, 8, 17]
      axis: [0, 1]
    inputs:
      input: {shape: [5, $length], data: {choice: [-2, -1, -1, -0.5, 0.5, 1, 1, 2]}}
    params: {axes: [$axis]}
    variations: [float16]
    tagged: {smoke: ["length=17,axis=1"]}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: REDUCE_PROD
    inputs:
      input: {shape: [2, 3, 2, 5], data: {choice: [-2, -1, -1, -0.5, 0.5, 1, 1, 2]}}
    params: {axes: [1, 2]}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: zero_factor
    description: A product that is taken through logarithms loses zeros and signs.
    op: REDUCE_PROD
    inputs:
      input: {data: [[3, 0, -2], [-1, -2, -4], [-3, 5, -1]]}
    params: {axes: [1]}
    variations: [relaxed, float16]

  - name: signs
    description: Long rows of 1 and -1, where any factor that is dropped may flip the sign.
    op: REDUCE_PROD
    matrix:
      length: [33, 65, 257, 1025, 4097]
    inputs:
      input: {shape: [17, $length], data: {choice: [-1, 1]}}
    params: {axes: [1]}
    variations: [float16]

  - name: precision
    description: Arbitrary factors show float16 arithmetic, or a detour through logarithms.
    op: REDUCE_PROD
    matrix:
      range: [[0.5, 2], [-3, -0.5], [100, 900]]
    inputs:
      input: {shape: [17, 7], data: {uniform: $range}}
    params: {axes: [1]}
    tagged: {smoke: ["range=100x900"]}

  - name: combined
    description: >
      The axes are negative and not the last. The first form has over 256 terms in each result, and
      the second has over 256 results. Both have over 4 batches.
    tagged: {smoke: ["form=many_terms"]}
    op: REDUCE_PROD
    matrix:
      form:
        - {name: many_terms, shape: [5, 17, 19, 9], axes: [-2, 1], keep_dims: true}
        - {name: many_results, shape: [5, 3, 7, 67], axes: [-3], keep_dims: false}
    inputs:
      x: {shape: $form.shape, data: {uniform: [0.8, 1.22]}}
    params: {axes: $form.axes, keep_dims: $form.keep_dims}
