cases:
  - name: worked
    description: The mean of each row.
    op: MEAN
    inputs:
      input: {data: [[1, 2, 6], [-4, -1, -7]]}
    params: {axes: [1]}
    expect: [3, -4]

  - name: axes
    description: Axes alone and together, from either end, out of order and repeated.
    op: MEAN
    matrix:
      axes:
        [[0], [1], [2], [3], [-1], [-3], [1, 2], [2, 3], [0, 2], [3, -4], [2, -2, 1], [0, 1, 2],
         [-1, -2, -3], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 4, 5], data: {integers: [-4, 9]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["axes=3x-4,keep_dims=true,quant8", "axes=2x-2x1,keep_dims=false,float16"]}

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    tagged: {smoke: ["over=single"]}
    op: MEAN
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
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: axes_as_input
    description: The driver doesn't know the axes until the model runs.
    op: MEAN
    inputs:
      input: {shape: [2, 3, 4], data: {integers: [-4, 9]}}
      axes: {type: int32, data: [2, 0]}

  - name: tails
    description: Rows on both sides of each vector width, reduced along them and across them.
    op: MEAN
    matrix:
      length: [2, 3, 4, 7, 8, 9, 16, 17, 31, 33, 65]
      axis: [0, 1]
    inputs:
      input: {shape: [5, $length], data: {integers: [-4, 9]}}
    params: {axes: [$axis]}
    variations: [float16, quant8, quant8_signed]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: MEAN
    inputs:
      input: {shape: [2, 3, 2, 5], data: {integers: [-4, 9]}}
    params: {axes: [1, 2]}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: long
    description: >
      Past the sizes of tiles, textures and 16-bit counters, along different axes. Sums of small
      integers are exact in any order.
    op: MEAN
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
    op: MEAN
    matrix:
      axis: [0, 1]
    inputs:
      input: {shape: [9, 11, 13], data: {uniform: [-8, 8]}}
    params: {axes: [$axis]}
    variations: [relaxed, float16]

  - name: magnitudes
    description: Sums pass float16's range.
    tagged: {smoke: ["range=1000x60000"]}
    op: MEAN
    matrix:
      range: [[1000, 60000], [-1e30, 3e30]]
    inputs:
      input: {shape: [3, 17], data: {uniform: $range}}
    params: {axes: [1]}

  - name: global_pool
    description: The mean of each channel of an image, which drivers turn into a pooling.
    op: MEAN
    matrix:
      shape: [[1, 7, 7, 33], [5, 3, 5, 8], [2, 8, 8, 3], [2, 1, 9, 17]]
      keep_dims: [false, true]
    inputs:
      input: {shape: $shape, data: {integers: [-2, 9]}}
    params: {axes: [1, 2], keep_dims: $keep_dims}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=1x7x7x33,keep_dims=true,quant8_signed"]}

  - name: accumulator
    description: >
      Sums of stored values pass 16 bits, and then 24, with the zero point near them or far.
    op: MEAN
    matrix:
      shape: [[2, 17, 17, 3], [1, 33, 65, 2], [1, 259, 257, 1]]
      zero_point: [10, 200]
    inputs:
      input:
        type: quant8_asymm
        shape: $shape
        scale: 0.1
        zero_point: $zero_point
        data: {integers: [240, 255]}
    params: {axes: [1, 2], keep_dims: true}
    variations: [quant8_signed]
    tagged: {smoke: ["shape=2x17x17x3,zero_point=10"]}

  - name: zero_points
    description: The zero point is taken off once for each element, or not at all.
    op: MEAN
    matrix:
      zero_point: [0, 60, 255]
      axis: [0, -1]
    inputs:
      input: {type: quant8_asymm, shape: [5, 9], scale: 0.1, zero_point: $zero_point}
    params: {axes: [$axis]}
    variations: [quant8_signed]

  - name: rounding
    description: Enough results on each side of zero to tell truncation from rounding.
    op: MEAN
    inputs:
      input: {type: quant8_asymm, shape: [2053, 11], scale: 0.1, zero_point: 128}
    params: {axes: [1]}
    variations: [quant8_signed]
    tagged: {smoke: ["", "quant8_signed"]}

  - name: combined
    description: >
      The axes are negative and not the last. The first form has over 256 terms in each result, and
      the second has over 256 results. Both have over 4 batches.
    tagged: {smoke: ["form=many_terms", "form=many_results,quant8"]}
    op: MEAN
    matrix:
      form:
        - {name: many_terms, shape: [5, 17, 19, 9], axes: [-2, 1], keep_dims: true}
        - {name: many_results, shape: [5, 3, 7, 67], axes: [-3], keep_dims: false}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {axes: $form.axes, keep_dims: $form.keep_dims}
    variations: [quant8]
