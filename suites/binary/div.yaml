cases:
  - name: worked
    description: The divisors are broadcast over the rows.
    op: DIV
    inputs:
      a: {data: [[1, 6], [-3, 2]]}
      b: {data: [2, -4]}
    expect: [[0.5, -1.5], [-1.5, -0.5]]

  - name: worked_int32
    description: An int32 quotient is rounded down, not toward zero.
    op: DIV
    inputs:
      a: {type: int32, data: [7, -7, 7, -7, -6]}
      b: {type: int32, data: [2, 2, -2, -2, 2]}
    expect: [3, -4, -4, 3, -3]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: DIV
    matrix:
      shapes:
        - {name: same, first: [2, 3, 4, 5], second: [2, 3, 4, 5]}
        - {name: channels, first: [2, 3, 4, 5], second: [5]}
        - {name: rows_first, first: [2, 3, 1, 5], second: [2, 3, 4, 5]}
        - {name: single_value, first: [3, 17], second: [1]}
        - {name: both, first: [3, 1, 2], second: [5, 3, 4, 1]}
    inputs:
      a: {shape: $shapes.first, data: {uniform: [-20, 20]}}
      b: {shape: $shapes.second, data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    variations: [relaxed, float16, int32]

  - name: activation
    description: Results lie beyond both ends of every activation.
    op: DIV
    inputs:
      a: {shape: [3, 17], data: {range: [-12, 13, 0.5]}}
      b: {shape: [3, 17], data: {repeat: [0.5, -1.5, 3, -0.75]}}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, float16]

  - name: constant_divisor
    description: Drivers multiply by the reciprocal of a constant, which is 0 in integers.
    op: DIV
    inputs:
      a: {shape: [2, 67], data: {integers: [-100, 100]}}
    constants:
      b: {shape: [67], data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    variations: [float16, int32, shared_constants]

  - name: large_integers
    description: Float32 can't hold these quotients.
    op: DIV
    inputs:
      a: {type: int32, data: [[2147483641], [-2147483641], [1073741863]]}
      b: {type: int32, data: [1, -1, 3, -7]}
