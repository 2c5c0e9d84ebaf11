cases:
  - name: worked
    description: The least elements of the rows are 1 and -5.
    op: ARGMIN
    inputs:
      input: {data: [[3, 7, 1], [-5, -2, -1]]}
    params: {axis: 1}
    expect: [2, 0]

  - name: axes
    description: Every axis of every rank, counted from either end.
    op: ARGMIN
    matrix:
      shape: [[7], [3, 5], [2, 3, 5], [2, 3, 4, 5], [2, 3, 2, 2, 5]]
    inputs:
      input: {shape: $shape, data: {uniform: [-9, 9]}}
    params: {axis: -1}
    variations:
      - [every_axis]
      - [float16, int32, quant8_signed]
    tagged: {smoke: ["shape=2x3x4x5,axis=-3,quant8_signed", "shape=2x3x2x2x5,axis=1,float16"]}

  - name: strided
    description: The axis is not the last, so vectors run across slices, with tails of their own.
    op: ARGMIN
    matrix:
      channels: [3, 17, 65]
    inputs:
      input: {shape: [2, 5, $channels], data: {uniform: [-9, 9]}}
    params: {axis: 1}
    variations: [float16, quant8]

  - name: each_position
    description: >
      The winner lies one place further on in each row, through every vector lane and the tail.
    op: ARGMIN
    matrix:
      size:
        - {name: rows_of_7, shape: [7, 7], period: 8}
        - {name: rows_of_17, shape: [17, 17], period: 18}
        - {name: rows_of_33, shape: [33, 33], period: 34}
        - {name: rows_of_67, shape: [67, 67], period: 68}
    inputs:
      input: {shape: $size.shape, data: {range: [0, $size.period]}}
    params: {axis: -1}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: long_rows
    description: The winner is last, at an index that 8 bits, float16 or 16 bits can't hold.
    op: ARGMIN
    matrix:
      length: [258, 2050, 4098, 65538]
    inputs:
      input: {shape: [1, $length], data: {range: [$length, 0, -1]}}
    params: {axis: -1}
    variations: [int32]
    tagged: {smoke: ["length=4098"]}

  - name: many_classes
    description: Long rows in the narrow types, where the index is wider than the data.
    tagged: {smoke: ["classes=4099,quant8"]}
    op: ARGMIN
    matrix:
      classes: [1001, 4099]
    inputs:
      input: {shape: [5, $classes], data: {uniform: [-9, 9]}}
    params: {axis: -1}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: single
    description: A row of one element has only one answer.
    op: ARGMIN
    matrix:
      shape: [[1], [3, 1]]
    inputs:
      input: {shape: $shape, data: {uniform: [-9, 9]}}
    params: {axis: -1}
    variations: [quant8]

  - name: ties
    description: Any of the equal elements is right, but not the sum or the mean of their indices.
    op: ARGMIN
    inputs:
      input: {shape: [5, 19], data: {integers: [-2, 2]}}
    params: {axis: -1}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: one_sign
    description: A search that starts from zero finds nothing.
    op: ARGMIN
    inputs:
      input: {shape: [5, 9], data: {uniform: [1, 9]}}
    params: {axis: -1}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: ends_of_range
    description: >
      Rows near one end of the stored range, or across its middle, where the top bit flips.
    op: ARGMIN
    matrix:
      stored: [[0, 3], [125, 130], [252, 255]]
    inputs:
      input: {type: quant8_asymm, shape: [9, 4], scale: 0.1, zero_point: 100, data: {integers: $stored}}
    params: {axis: -1}
    variations: [quant8_signed]

  - name: large_integers
    description: Neighbors past 2^24 are the same number in float32.
    op: ARGMIN
    inputs:
      input: {type: int32, data: [1073741829, 1073741828, 1073741827, 1073741826, 1073741825]}
    params: {axis: 0}

  - name: magnitudes
    description: In float16, the elements of each row would be equal.
    op: ARGMIN
    inputs:
      input:
        data: [[-2e38, -3e38, -1e38], [2e38, 1e38, 3e38], [2e-30, 3e-30, 1e-30], [1, 1.0000001, 0.99999994]]
    params: {axis: -1}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: ARGMIN
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-9, 9]}}
    params: {axis: -1}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Rows past 256 lie along a negative axis, with over 4 batches, 256 results and 65,536 elements.
    tagged: {smoke: [""]}
    op: ARGMIN
    inputs:
      x: {shape: [5, 259, 3, 19], data: {uniform: [-2, 5]}}
    params: {axis: -3}
