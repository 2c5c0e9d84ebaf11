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
      axes: [[0], [-1], [1, 2], [3, -4], [2, -2, 1], [0, 1, 2, 3]]
      keep_dims: [false, true]
    inputs:
      input: {shape: [2, 3, 4, 5], data: {integers: [-4, 9]}}
    params: {axes: $axes, keep_dims: $keep_dims}
    variations: [float16, quant8]

  - name: low_ranks
    description: >
      Where no axis is left, the shape is [1]. An axis of size 1 is dropped like any other.
    op: MEAN
    matrix:
      over:
        - {name: vector, shape: [7], axes: [0]}
        - {name: rows, shape: [3, 5], axes: [1]}
        - {name: size_1, shape: [2, 1, 3], axes: [1]}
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

  - name: global_pool
    description: Sums of 289 stored values pass 16 bits, and the zero point is far from them.
    op: MEAN
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, top: [240, 255]}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, top: [112, 127]}
    inputs:
      input: {type: $quant.type, shape: [2, 17, 17, 3], scale: 0.1, zero_point: $quant.low, data: {integers: $quant.top}}
    params: {axes: [1, 2], keep_dims: true}
