cases:
  - name: worked
    description: The second operand is broadcast over the first one's rows.
    op: SQUARED_DIFFERENCE
    inputs:
      a: {data: [[1, 5], [3, -4]]}
      b: {data: [2, -1]}
    expect: [[1, 36], [1, 9]]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: SQUARED_DIFFERENCE
    matrix:
      shapes:
        - {name: same, a: [5, 3, 7, 2], b: [5, 3, 7, 2]}
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
        - {name: pixels, a: [2, 3, 4, 5], b: [2, 3, 4, 1]}
        - {name: pixels_first, a: [2, 3, 4, 1], b: [2, 3, 4, 5]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: rank_5, a: [2, 1, 3, 2, 4], b: [3, 1, 2, 1]}
        - {name: rank_6, a: [2, 1, 2, 1, 2, 1], b: [2, 3, 1, 2, 2, 3]}
    inputs:
      a: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      b: {shape: $shapes.b, data: {uniform: [-1, 3]}}
    variations: [relaxed, float16, int32, quant8_signed]
    tagged: {smoke: ["shapes=both,quant8_signed", "shapes=pixels,relaxed"]}

  - name: scalar
    description: The second operand is a constant of rank 0, as converters write a plain number.
    op: SQUARED_DIFFERENCE
    inputs:
      a: {shape: [2, 3, 5], data: {uniform: [-4, 4]}}
    constants:
      b: {shape: [], type: tensor_float32, data: 0.75}

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: SQUARED_DIFFERENCE
    matrix:
      channels: [3, 8, 17, 33, 65, 129]
    inputs:
      a: {shape: [3, $channels], data: {uniform: [-4, 4]}}
      b: {shape: [$channels], data: {uniform: [-1, 3]}}
    variations: [float16, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: SQUARED_DIFFERENCE
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      a: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      b: {shape: $shapes.b, data: {uniform: [-1, 3]}}

  - name: constant_second
    description: Back ends prepare a constant ahead of time, and have a path for a single value.
    op: SQUARED_DIFFERENCE
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      a: {shape: [2, 67], data: {uniform: [-4, 4]}}
    constants:
      b: {shape: $shape, data: {uniform: [-1, 3]}}
    variations: [float16, quant8_signed]

  - name: constant_first
    description: Back ends may swap the operands to put a constant second.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      b: {shape: [2, 67], data: {uniform: [-1, 3]}}
    constants:
      a: {shape: $shape, data: {uniform: [-4, 4]}}
    operations:
      - {op: SQUARED_DIFFERENCE, inputs: [a, b], outputs: [result]}
    variations: [float16, quant8_signed]
    tagged: {smoke: ["shape=67"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: SQUARED_DIFFERENCE
    inputs:
      a: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
      b: {shape: [3, 1, 5], data: {uniform: [-1, 3]}}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches, 256 rows, 256 channels and 65,536 elements.
    op: SQUARED_DIFFERENCE
    inputs:
      a: {shape: [5, 3, 19, 259], data: {uniform: [-4, 4]}}
    constants:
      b: {shape: [5, 1, 1, 259], data: {uniform: [-1, 3]}}
    tagged: {smoke: [""]}

  - name: close_values
    description: Large values that nearly cancel, as in a variance. Expanding the square loses them.
    op: SQUARED_DIFFERENCE
    inputs:
      a: {shape: [3, 67], data: {uniform: [1000, 1001]}}
      b: {shape: [3, 1], data: {uniform: [1000, 1001]}}
    tagged: {smoke: [""]}

  - name: large_integers
    description: Float32 can't hold these squares.
    op: SQUARED_DIFFERENCE
    inputs:
      a: {type: int32, data: [[46339], [-23001], [4097]]}
      b: {type: int32, data: [0, -1, 2]}
    tagged: {smoke: [""]}

  - name: scales
    description: >
      Each tensor has its own scale and zero point. A result too big for its range must stick at the
      top.
    op: SQUARED_DIFFERENCE
    matrix:
      scale:
        - {name: alike, a: 0.02, b: 0.02, result: 0.1}
        - {name: a_coarse, a: 0.1, b: 0.004, result: 0.7}
        - {name: b_coarse, a: 0.004, b: 0.1, result: 0.7}
        - {name: saturating, a: 0.05, b: 0.03, result: 0.08}
        - {name: tiny, a: 1e-4, b: 3e-4, result: 1e-5}
      zero_point: [-128, 3, 127]
    inputs:
      a: {type: quant8_asymm_signed, shape: [9, 33], scale: $scale.a, zero_point: $zero_point}
      b: {type: quant8_asymm_signed, shape: [9, 33], scale: $scale.b, zero_point: -20}
    outputs:
      result: {scale: $scale.result, zero_point: -128}
    tagged: {smoke: ["scale=saturating,zero_point=3"]}
