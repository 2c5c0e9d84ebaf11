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
        - {name: same, first: [2, 3, 4, 5], second: [2, 3, 4, 5]}
        - {name: channels, first: [2, 3, 4, 5], second: [5]}
        - {name: rows_first, first: [2, 3, 1, 5], second: [2, 3, 4, 5]}
        - {name: single_value, first: [3, 17], second: [1]}
        - {name: both, first: [3, 1, 2], second: [5, 3, 4, 1]}
        - {name: rank_5, first: [2, 1, 3, 2, 4], second: [3, 1, 2, 1]}
    inputs:
      base: {shape: $shapes.first, data: {uniform: [0.5, 2]}}
      exponent: {shape: $shapes.second, data: {uniform: [-2, 2]}}
    variations: [relaxed, float16]

  - name: negative_base
    description: Whole exponents take a negative base, which exp(y * log(x)) doesn't.
    op: POW
    inputs:
      base: {data: [[-2], [-1.5], [-1], [-0.5]]}
      exponent: {data: [-2, -1, 0, 1, 2, 3]}
    variations: [relaxed, float16]

  - name: zero_base
    description: The logarithm of the base is infinite, but the power is 0.
    op: POW
    inputs:
      base: {data: [0, 1, 2]}
      exponent: {data: [[0.5], [1], [3]]}
    variations: [relaxed, float16]

  - name: constant_exponent
    description: Drivers replace these powers with other operations.
    op: POW
    matrix:
      exponent: [-1, -0.5, 0.5, 1, 2, 3]
    inputs:
      base: {shape: [3, 11], data: {range: [0.25, 4.25, 0.125]}}
    constants:
      exponent: {data: [$exponent]}
    variations: [float16]
