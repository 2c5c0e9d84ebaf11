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
        - {name: channels, a: [2, 3, 4, 5], b: [5]}
        - {name: channels_first, a: [5], b: [2, 3, 4, 5]}
        - {name: rows, a: [2, 3, 4, 5], b: [2, 3, 1, 5]}
        - {name: rows_first, a: [2, 3, 1, 5], b: [2, 3, 4, 5]}
        - {name: columns, a: [2, 3, 4, 5], b: [2, 1, 4, 5]}
        - {name: columns_first, a: [2, 1, 4, 5], b: [2, 3, 4, 5]}
        - {name: batches, a: [5, 3, 4, 2], b: [1, 3, 4, 2]}
        - {name: batches_first, a: [1, 3, 4, 2], b: [5, 3, 4, 2]}
        - {name: pixels, a: [2, 3, 4, 5], b: [2, 3, 4, 1]}
        - {name: pixels_first, a: [2, 3, 4, 1], b: [2, 3, 4, 5]}
        - {name: excitation, a: [2, 3, 4, 17], b: [2, 1, 1, 17]}
        - {name: excitation_first, a: [2, 1, 1, 17], b: [2, 3, 4, 17]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: both_first, a: [4, 1, 2], b: [5, 4, 3, 1]}
        - {name: outer, a: [9, 1], b: [1, 7]}
        - {name: outer_first, a: [1, 7], b: [9, 1]}
        - {name: square, a: [4, 4, 4, 4], b: [4, 1]}
        - {name: square_first, a: [4, 1], b: [4, 4, 4, 4]}
        - {name: higher_rank, a: [3, 5], b: [1, 1, 1, 5]}
        - {name: higher_rank_first, a: [1, 1, 1, 5], b: [3, 5]}
        - {name: alternating, a: [2, 1, 4, 1], b: [1, 3, 1, 5]}
        - {name: alternating_first, a: [1, 3, 1, 5], b: [2, 1, 4, 1]}
    inputs:
      a: {shape: $shapes.a, data: {uniform: [-20, 20]}}
      b: {shape: $shapes.b, data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    variations: [relaxed, float16, int32]
    tagged: {smoke: ["shapes=both_first,float16", "shapes=excitation_first,int32"]}

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: DIV
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2]]
    inputs:
      a: {shape: $shape, data: {uniform: [-20, 20]}}
      b: {shape: $shape, data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    variations: [relaxed, float16, int32]

  - name: tails
    description: Channel counts on both sides of each vector width.
    op: DIV
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      a: {shape: [3, $channels], data: {uniform: [-20, 20]}}
      b: {shape: [$channels], data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    variations: [float16, int32]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: DIV
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
    inputs:
      a: {shape: $shapes.a, data: {uniform: [-20, 20]}}
      b: {shape: $shapes.b, data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    variations: [float16]

  - name: constant_second
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      a: {shape: [2, 67], data: {uniform: [-20, 20]}}
    constants:
      b: {shape: $shape, data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    operations:
      - {op: DIV, inputs: [a, b], outputs: [result]}
    variations: [float16, int32, shared_constants]

  - name: constant_first
    description: >
      Drivers prepare a constant ahead of time, and may swap the operands to put it second.
    tagged: {smoke: ["shape=1"]}
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      b: {shape: [2, 67], data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    constants:
      a: {shape: $shape, data: {uniform: [-20, 20]}}
    operations:
      - {op: DIV, inputs: [a, b], outputs: [result]}
    variations: [float16, int32, shared_constants]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: DIV
    inputs:
      a: {shape: [2, 3, 4, 5], data: {uniform: [-20, 20]}}
      b: {shape: [3, 1, 5], data: {choice: [-7, -3, -2, -1, 1, 2, 3, 5]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16]

  - name: same_tensor
    description: One tensor is both operands, so working in place would spoil it.
    inputs:
      x: {shape: [3, 17], data: {uniform: [1, 4]}}
    operations:
      - {op: DIV, inputs: [x, x], outputs: [result]}
    variations: [float16, int32]

  - name: activation
    description: Results lie beyond both ends of every activation, with and without broadcasting.
    op: DIV
    matrix:
      shape: [[2, 3, 17], [3, 1]]
    inputs:
      a: {shape: [2, 3, 17], data: {uniform: [-12, 12]}}
      b: {shape: $shape, data: {choice: [-1.5, -0.75, 0.5, 3]}}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, float16]
    tagged: {smoke: ["shape=3x1,relu6", "shape=2x3x17,relu1,relaxed"]}

  - name: magnitudes
    description: >
      Operands or results lie outside float16's range, which only a relaxed model may assume.
    op: DIV
    matrix:
      size:
        - {name: large, a: [-1000000.0, 1000000.0], b: [100000.0, 900000.0]}
        - {name: tiny, a: [-1e-20, 1e-20], b: [1e-21, 1e-20]}
        - {name: huge, a: [-1e30, 1e30], b: [1, 9]}
    inputs:
      a: {shape: [3, 33], data: {uniform: $size.a}}
      b: {shape: [3, 33], data: {uniform: $size.b}}
    tagged: {smoke: ["size=large"]}

  - name: float16_range
    description: Results come near float16's greatest number, far past any fixed-point format.
    op: DIV
    inputs:
      a: {shape: [3, 33], data: {uniform: [-30000, 30000]}}
      b: {shape: [33], data: {uniform: [0.5, 4]}}
    variations: [relaxed, float16]

  - name: large_integers
    description: Float32 can't hold these quotients.
    op: DIV
    inputs:
      a: {type: int32, data: [[2147483641], [-2147483641], [1073741863]]}
      b: {type: int32, data: [1, -1, 3, -7]}
    tags: [smoke]

  - name: integer_signs
    description: Every small quotient, of each sign, exact or not, must be rounded down.
    tagged: {smoke: [""]}
    op: DIV
    inputs:
      a: {type: int32, shape: [41, 1], data: {range: [-20, 21]}}
      b: {type: int32, data: [-7, -4, -3, -2, -1, 1, 2, 3, 4, 7]}

  - name: precision
    description: A reciprocal from a table, with too few refinements, shows on arbitrary divisors.
    op: DIV
    inputs:
      a: {shape: [1031], data: {uniform: [-90, 90]}}
      b: {shape: [1031], data: {uniform: [0.1, 4]}}
    variations: [relaxed, float16]

  - name: by_zero
    description: Reports what division by zero gives, which must not disturb its neighbors.
    op: DIV
    inputs:
      a: {data: [1, 6, -1, 0, 9, -8]}
      b: {data: [0, 3, 0, 0, 2, 4]}

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    constants:
      b: {shape: [5], data: {uniform: [1, 2]}}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: DIV, inputs: [none, b], outputs: [nothing]}
      - {op: DIV, inputs: [whole, b], outputs: [result]}
    variations: [float16]

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches and 64 channels, under an activation. The
      large form has over 256 rows and 65,536 elements.
    tagged: {smoke: ["form=large"]}
    op: DIV
    matrix:
      form:
        - {name: large, a: [5, 3, 19, 259], b: [5, 1, 1, 259]}
        - {name: both_broadcast, a: [7, 1, 67], b: [5, 1, 3, 67]}
    inputs:
      a: {shape: $form.a, data: {uniform: [-2, 5]}}
    constants:
      b: {shape: $form.b, data: {uniform: [0.5, 3]}}
    params: {activation: relu6}
    variations: [shared_constants]
