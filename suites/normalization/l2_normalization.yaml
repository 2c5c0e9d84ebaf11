cases:
  - name: worked
    description: The rows' lengths are 5 and 2.
    op: L2_NORMALIZATION
    inputs:
      input: {data: [[3, -4], [0, 2]]}
    expect: [[0.6, -0.8], [0, 1]]

  - name: last_axis
    description: >
      The oldest signature, which has no axis. A single element gives 1 or -1, which saturates.
    op: L2_NORMALIZATION
    matrix:
      shape: [[2, 17], [5, 3, 2, 5], [1, 2, 3, 1]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=5x3x2x5,quant8"]}

  - name: axes
    description: Every axis of every rank, counted from either end.
    op: L2_NORMALIZATION
    matrix:
      shape: [[7], [3, 5], [2, 3, 5], [2, 3, 4, 5]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    params: {axis: -1}
    variations:
      - [every_axis]
      - [float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=2x3x4x5,axis=-3,quant8_signed", "shape=2x3x5,axis=0,float16"]}

  - name: lengths
    description: Slices on both sides of each vector width.
    op: L2_NORMALIZATION
    matrix:
      length: [2, 3, 8, 9, 17, 33, 65]
    inputs:
      input: {shape: [3, $length], data: {uniform: [-4, 4]}}
    params: {axis: 1}
    variations: [float16, quant8, quant8_signed]

  - name: strided
    description: The axis is not the last, so vectors run across slices, with tails of their own.
    op: L2_NORMALIZATION
    matrix:
      channels: [3, 17, 65]
    inputs:
      input: {shape: [2, 5, $channels], data: {uniform: [-4, 4]}}
    params: {axis: 1}
    variations: [float16, quant8]

  - name: long_rows
    description: >
      Embeddings of many elements. Most are zero, so that the rest are large enough to judge.
    tagged: {smoke: ["length=4097"]}
    op: L2_NORMALIZATION
    matrix:
      length: [129, 257, 1025, 4097]
    inputs:
      input: {shape: [2, $length], data: {choice: [-3, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}}
    variations: [float16, quant8]

  - name: zeros
    description: From feature level 4, a row of zeros stays zero.
    op: L2_NORMALIZATION
    inputs:
      input: {data: [[0, 0, 0], [1, -2, 2], [0, 0, 0]]}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["quant8"]}

  - name: short_vectors
    description: The formula has no epsilon, and one that is added to the squares shows here.
    op: L2_NORMALIZATION
    inputs:
      input: {data: [[0.003, -0.004], [0.0005, 0.0012]]}

  - name: long_vectors
    description: The squares pass float16's range.
    op: L2_NORMALIZATION
    matrix:
      range: [[-900, 900], [-1e15, 1e15]]
    inputs:
      input: {shape: [3, 17], data: {uniform: $range}}

  - name: zero_points
    description: The sum of squares passes 16 bits, and the scale must cancel out.
    op: L2_NORMALIZATION
    matrix:
      zero_point: [0, 100, 255]
      scale: [0.0001, 50]
    inputs:
      input: {type: quant8_asymm, shape: [3, 33], scale: $scale, zero_point: $zero_point}
    variations: [quant8_signed]

  - name: rounding
    description: Enough results on each side of zero to tell truncation from rounding.
    op: L2_NORMALIZATION
    inputs:
      input: {type: quant8_asymm, shape: [257, 8], scale: 0.1, zero_point: 128}
    variations: [quant8_signed]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: L2_NORMALIZATION
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
    params: {axis: 1}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: short_vectors
    description: The lengths are far below 1, so an epsilon that guards the division shows.
    tagged: {smoke: ["values=tiny"]}
    op: L2_NORMALIZATION
    matrix:
      values: [{name: small, range: [0.001, 0.004]}, {name: tiny, range: [0.00005, 0.0003]}]
    inputs:
      x: {shape: [2, 2, 3, 5], data: {uniform: $values.range}}

  - name: combined
    description: >
      The data is off center, with over 4 batches. One form has over 256 rows, and the other has
      rows past 256 along a negative axis.
    tagged: {smoke: ["form=many_rows", "form=long_rows,quant8"]}
    op: L2_NORMALIZATION
    matrix:
      form:
        - {name: many_rows, shape: [5, 3, 19, 67], axis: -1}
        - {name: long_rows, shape: [5, 259, 2, 3], axis: -3}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {axis: $form.axis}
    variations: [quant8]
