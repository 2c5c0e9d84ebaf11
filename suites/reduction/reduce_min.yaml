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
      axes:
        [[0], [1], [2], [3], [-1], [-3], [1, 2], [2, 3], [0, 2], [3, -4], [2, -2, 1], [0, 1, 2],
         [-1, -2, -3], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-9, 9]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [float16, quant8]
    tagged: {smoke: ["axes=3x-4,keep_dims=true,quant8", "axes=2x-2x1,keep_dims=false,float16"]}

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: REDUCE_MIN
    matrix:
      over:
        - {name: single, shape: [1], axes: [0]}
        - {name: vector, shape: [7], axes: [-1]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: columns, shape: [3, 5], axes: [-2]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
        - {name: ends, shape: [2, 5, 3], axes: [0, 2]}
    inputs:
      input: {shape: $over.shape, data: {uniform: [-9, 9]}}
    params: {axes: $over.axes}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: REDUCE_MIN
    inputs:
      input: {shape: [2, 3, 4], data: {uniform: [-8, 8]}}
      axes: {type: int32, data: [2, 0]}

  - name: tails
    description: Rows on both sides of each vector width, reduced along them and across them.
    op: REDUCE_MIN
    matrix:
      length: [3, 8, 17, 33, 65, 129]
      axis: [0, 1]
    inputs:
      input: {shape: [5, $length], data: {uniform: [-9, 9]}}
    params: {axes: [$axis]}
    variations: [float16, quant8_signed]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: REDUCE_MIN
    inputs:
      input: {shape: [2, 3, 2, 5], data: {uniform: [-9, 9]}}
    params: {axes: [1, 2]}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: all_positive
    description: A minimum that starts from zero stays there.
    op: REDUCE_MIN
    inputs:
      input: {shape: [4, 19], data: {uniform: [10, 90]}}
    params: {axes: [1]}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: REDUCE_MIN
    matrix:
      over:
        - {name: row, shape: [3, 1025], axes: [1]}
        - {name: column, shape: [4097, 2], axes: [0]}
        - {name: many_results, shape: [1031, 3], axes: [1]}
        - {name: everything, shape: [65539], axes: [0]}
    inputs:
      input: {shape: $over.shape, data: {uniform: [-9, 9]}}
    params: {axes: $over.axes}
    variations: [float16]

  - name: each_position
    description: The deciding element lies one place further on in each row, up to the last.
    op: REDUCE_MIN
    matrix:
      size:
        - {name: short, shape: [17, 17], period: 18}
        - {name: medium, shape: [67, 67], period: 68}
        - {name: long, shape: [250, 250], period: 251}
    inputs:
      input: {shape: $size.shape, data: {range: [0, $size.period]}}
    params: {axes: [1]}
    variations: [float16, quant8]

  - name: magnitudes
    description: >
      A search that starts from float16's limit, or from a small number, finds nothing here.
    op: REDUCE_MIN
    inputs:
      input:
        data: [[-3e38, -1e38, -2e38], [3e38, 1e38, 2e38], [1e-30, 3e-30, 2e-30], [1, 1.0000001, 0.99999994]]
    params: {axes: [1]}

  - name: ends_of_range
    description: Rows near one end of the stored range, far from the zero point.
    op: REDUCE_MIN
    matrix:
      stored: [[0, 3], [126, 129], [252, 255]]
    inputs:
      input: {type: quant8_asymm, shape: [9, 3], scale: 0.1, zero_point: 100, data: {integers: $stored}}
    params: {axes: [1]}
    variations: [quant8_signed]

  - name: combined
    description: >
      The axes are negative and not the last. The first form has over 256 terms in each result, and
      the second has over 256 results. Both have over 4 batches.
    tagged: {smoke: ["form=many_terms", "form=many_results,quant8"]}
    op: REDUCE_MIN
    matrix:
      form:
        - {name: many_terms, shape: [5, 17, 19, 9], axes: [-2, 1], keep_dims: true}
        - {name: many_results, shape: [5, 3, 7, 67], axes: [-3], keep_dims: false}
    inputs:
      x: {shape: $form.shape, data: {uniform: [1, 9]}}
    params: {axes: $form.axes, keep_dims: $form.keep_dims}
    variations: [quant8]
