cases:
  - name: worked
    description: A cube, a square root, a reciprocal and a power of 0.
    op: POW
    inputs:
      base: {data: [2, 9, 4, 5]}
      exponent: {data: [3, 0.5, -1, 0]}
    expect: [8, 3, 0.25, 1]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: POW
    matrix:
      shapes:
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
        - {name: pixels, a: [2, 3, 4, 5], b: [2, 3, 4, 1]}
        - {name: pixels_first, a: [2, 3, 4, 1], b: [2, 3, 4, 5]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: both_first, a: [4, 1, 2], b: [5, 4, 3, 1]}
        - {name: rank_5, a: [2, 1, 3, 2, 4], b: [3, 1, 2, 1]}
        - {name: rank_5_first, a: [3, 1, 2, 1], b: [2, 1, 3, 2, 4]}
        - {name: rank_6, a: [2, 3, 1, 2, 2, 3], b: [2, 1, 2, 1, 2, 1]}
        - {name: rank_6_first, a: [2, 1, 2, 1, 2, 1], b: [2, 3, 1, 2, 2, 3]}
    inputs:
      base: {shape: $shapes.a, data: {uniform: [0.5, 2]}}
      exponent: {shape: $shapes.b, data: {uniform: [-2, 2]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shapes=both_first,float16", "shapes=rank_5"]}

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: POW
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5]]
    inputs:
      base: {shape: $shape, data: {uniform: [0.5, 2]}}
      exponent: {shape: $shape, data: {uniform: [-2, 2]}}
    variations: [relaxed, float16]

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: POW
    matrix:
      channels: [8, 17, 33, 65]
    inputs:
      base: {shape: [3, $channels], data: {uniform: [0.5, 2]}}
      exponent: {shape: [$channels], data: {uniform: [-2, 2]}}
    variations: [float16]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: POW
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      base: {shape: $shapes.a, data: {uniform: [0.5, 2]}}
      exponent: {shape: $shapes.b, data: {uniform: [-2, 2]}}
    variations: [float16]

  - name: constant_second
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      base: {shape: [2, 67], data: {uniform: [0.5, 2]}}
    constants:
      exponent: {shape: $shape, data: {uniform: [-2, 2]}}
    operations:
      - {op: POW, inputs: [base, exponent], outputs: [result]}
    variations: [float16, shared_constants]

  - name: constant_first
    description: >
      Drivers prepare a constant ahead of time, and may swap the operands to put it second.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      exponent: {shape: [2, 67], data: {uniform: [-2, 2]}}
    constants:
      base: {shape: $shape, data: {uniform: [0.5, 2]}}
    operations:
      - {op: POW, inputs: [base, exponent], outputs: [result]}
    variations: [float16, shared_constants]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: POW
    inputs:
      base: {shape: [2, 3, 4, 5], data: {uniform: [0.5, 2]}}
      exponent: {shape: [3, 1, 5], data: {uniform: [-2, 2]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16]

  - name: negative_base
    description: Whole exponents take a negative base, which exp(y * log(x)) doesn't.
    op: POW
    inputs:
      base: {data: [[-2], [-1.5], [-1], [-0.5]]}
      exponent: {data: [-2, -1, 0, 1, 2, 3]}
    variations: [relaxed, float16]
    tagged: {smoke: ["relaxed"]}

  - name: zero_base
    description: The logarithm of the base is infinite, but the power is 0.
    op: POW
    inputs:
      base: {data: [0, 1, 2]}
      exponent: {data: [[0.5], [1], [3]]}
    variations: [relaxed, float16]

  - name: constant_exponent
    description: Drivers replace these powers with other operations.
    tagged: {smoke: ["exponent=0.5"]}
    op: POW
    matrix:
      exponent: [-1, -0.5, 0.5, 1, 2, 3]
    inputs:
      base: {shape: [3, 11], data: {range: [0.25, 4.25, 0.125]}}
    constants:
      exponent: {data: [$exponent]}
    variations: [float16]

  - name: magnitudes
    description: Results pass float16's range, through a large base or a large exponent.
    op: POW
    matrix:
      size:
        - {name: base, base: [100, 100000], exponent: [0.5, 3]}
        - {name: exponent, base: [1.5, 2], exponent: [10, 100]}
        - {name: tiny_base, base: [1e-12, 1e-10], exponent: [-2, -0.1]}
    inputs:
      base: {shape: [67], data: {uniform: $size.base}}
      exponent: {shape: [67], data: {uniform: $size.exponent}}

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches and 64 channels. The large form has over 256
      rows and 65,536 elements.
    tagged: {smoke: ["form=both_broadcast"]}
    op: POW
    matrix:
      form:
        - {name: large, a: [5, 3, 19, 259], b: [5, 1, 1, 259]}
        - {name: both_broadcast, a: [7, 1, 67], b: [5, 1, 3, 67]}
    inputs:
      a: {shape: $form.a, data: {uniform: [0.2, 5]}}
    constants:
      b: {shape: $form.b, data: {uniform: [-2, 3]}}
