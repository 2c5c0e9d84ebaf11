cases:
  - name: worked
    description: The second operand is broadcast over the first one's rows.
    op: SUB
    inputs:
      a: {data: [[1, 2], [3, -4]]}
      b: {data: [10, 0.5]}
    expect: [[-9, 1.5], [-7, -4.5]]

  - name: worked_quantized
    description: The operands stand for -3, 0, 2.5, 10 and 1, 0, 1, 2, and the results for -4, 0, 1.5, 8.
    op: SUB
    inputs:
      a: {type: quant8_asymm, scale: 0.5, zero_point: 10, data: [4, 10, 15, 30]}
      b: {type: quant8_asymm, scale: 0.25, zero_point: 0, data: [4, 0, 4, 8]}
    outputs:
      result: {scale: 0.5, zero_point: 128, expect: [120, 128, 131, 144]}

  - name: same_shape
    description: The plainest use, in every type.
    op: SUB
    inputs:
      a: {shape: [1, 2, 2, 2]}
      b: {shape: [1, 2, 2, 2]}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: SUB
    matrix:
      shapes:
        - {name: channels, a: [1, 2, 2, 2], b: [1, 1, 1, 2]}
        - {name: channels_first, a: [1, 1, 1, 2], b: [1, 2, 2, 2]}
        - {name: rows, a: [2, 3, 4, 5], b: [2, 3, 1, 5]}
        - {name: batches_first, a: [1, 3, 4, 5], b: [2, 3, 4, 5]}
        - {name: single_value, a: [3, 5], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 5]}
        - {name: both, a: [4, 1, 2], b: [5, 4, 3, 1]}
    inputs:
      a: {shape: $shapes.a}
      b: {shape: $shapes.b}
    variations: [float16, int32, quant8, quant8_signed]

  - name: activation
    description: Results lie beyond both ends of every activation.
    op: SUB
    inputs:
      a: {shape: [3, 17], data: {uniform: [-5, 5]}}
      b: {shape: [3, 17], data: {integers: [-4, 4]}}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed]

  - name: constant_operand
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    op: SUB
    matrix:
      length: [3, 67]
      storage: [copy, shared]
    inputs:
      a: {shape: [2, $length]}
    constants:
      b: {shape: [$length], storage: $storage}
    variations: [quant8]

  - name: saturates
    description: The output's range is far too small, so results must stick at both ends, not wrap.
    op: SUB
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, middle: 128, far: 250}
        - {name: quant8_signed, type: quant8_asymm_signed, middle: 0, far: -120}
    inputs:
      a: {type: $quant.type, shape: [4, 33], scale: 0.05, zero_point: $quant.middle}
      b: {type: $quant.type, shape: [4, 33], scale: 0.01, zero_point: $quant.far}
    outputs:
      result: {scale: 0.01, zero_point: $quant.middle}

  - name: shapes_that_do_not_broadcast
    description: An invalid model must be refused.
    op: SUB
    inputs:
      a: {shape: [2, 3]}
      b: {shape: [2, 4]}
    outputs:
      result: {shape: [2, 4]}
    expect_error: true
