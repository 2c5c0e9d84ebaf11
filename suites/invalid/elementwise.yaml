# Each case breaks one rule of NNAPI's documentation, and is otherwise valid.
definitions:
  floats: &floats {type: float32, shape: [2, 3]}
  stored: &stored {type: quant8_asymm, shape: [2, 3], scale: 0.5, zero_point: 128}

cases:
  - name: arithmetic_shapes
    description: Dimensions are equal or 1, and the output has the larger of each.
    matrix:
      op: [ADD, SUB, MUL, DIV, MAXIMUM, MINIMUM, POW, PRELU]
      mistake:
        - {name: no_broadcast, b: [2], y: [2, 3]}
        - {name: output_not_broadcast, b: [4, 1, 3], y: [1, 2, 3]}
    op: $op
    inputs: {a: {<<: *floats, data: {fill: 2}}, b: {shape: $mistake.b, data: {fill: 3}}}
    outputs: {y: {shape: $mistake.y}}
    expect_error: true
    tagged: {smoke: ["op=ADD,mistake=no_broadcast"]}

  - name: comparison_shapes
    description: Compared tensors must broadcast.
    matrix:
      op: [EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL, LOGICAL_AND, LOGICAL_OR]
    op: $op
    inputs: {a: {type: bool, shape: [2, 3]}, b: {type: bool, shape: [3, 2]}}
    outputs: {y: {type: bool, shape: [2, 3]}}
    expect_error: true

  - name: mixed_types
    description: Both inputs and the output have one type.
    matrix:
      op: [ADD, MAXIMUM]
      mistake:
        - {name: float16_input, a: *floats, b: {<<: *floats, type: float16}, y: *floats}
        - {name: other_sign, a: *stored, b: {<<: *stored, type: quant8_asymm_signed, zero_point: 0}, y: *stored}
        - {name: float16_output, a: *floats, b: *floats, y: {<<: *floats, type: float16}}
    op: $op
    inputs: {a: $mistake.a, b: $mistake.b}
    outputs: {y: $mistake.y}
    expect_error: true

  - name: int32_with_activation
    description: For int32 the fused activation must be none.
    matrix:
      op: [ADD, SUB, MUL, DIV]
    op: $op
    inputs: {a: &counts {type: int32, shape: [2, 3], data: {fill: 7}}, b: *counts}
    params: {activation: relu}
    outputs: {y: {type: int32, shape: [2, 3]}}
    expect_error: true

  - name: product_scale
    description: MUL's output scale must be greater than the product of its inputs'.
    op: MUL
    inputs: {a: *stored, b: *stored}
    outputs: {y: {<<: *stored, scale: 0.125}}
    expect_error: true

  - name: unknown_activation
    description: There are four fused activations, numbered from 0.
    tagged: {smoke: ["code=7"]}
    matrix:
      code: [-1, 7]
    op: ADD
    inputs: {a: *floats, b: *floats}
    params: {activation: $code}
    outputs: {y: *floats}
    expect_error: true

  - name: output_shape
    description: The output has the input's shape, not merely its size.
    matrix:
      op: [RELU, RELU1, RELU6, LOGISTIC, TANH, ELU, HARD_SWISH, ABS, NEG, EXP, LOG, SIN, SQRT, RSQRT, FLOOR, CAST,
           SOFTMAX, LOG_SOFTMAX, L2_NORMALIZATION]
    op: $op
    inputs: {x: {<<: *floats, data: {fill: 2}}}
    outputs: {y: {shape: [3, 2]}}
    expect_error: true

  - name: rank_5
    description: These operations take up to 4 dimensions.
    matrix:
      op: [RELU, LOGISTIC, TANH, FLOOR, SOFTMAX, L2_NORMALIZATION]
    op: $op
    inputs: {x: &rank_5 {shape: [2, 1, 2, 1, 3]}}
    outputs: {y: *rank_5}
    expect_error: true

  - name: unsupported_type
    description: These operations take no quantized tensor.
    matrix:
      op: [FLOOR, EXP, ABS, LOG_SOFTMAX]
    op: $op
    inputs: {x: *stored}
    outputs: {y: *stored}
    expect_error: true

  - name: fixed_output_scale
    description: These operations' quantized outputs have a scale and a zero point that NNAPI sets.
    matrix:
      mistake:
        - {name: logistic_scale, op: LOGISTIC, scale: 0.0078125, zero_point: 0}
        - {name: logistic_zero_point, op: LOGISTIC, scale: 0.00390625, zero_point: 128}
        - {name: softmax_scale, op: SOFTMAX, scale: 0.0078125, zero_point: 0}
        - {name: softmax_zero_point, op: SOFTMAX, scale: 0.00390625, zero_point: 128}
        - {name: tanh_scale, op: TANH, scale: 0.00390625, zero_point: 128}
        - {name: tanh_zero_point, op: TANH, scale: 0.0078125, zero_point: 0}
        - {name: l2_scale, op: L2_NORMALIZATION, scale: 0.00390625, zero_point: 128}
        - {name: l2_zero_point, op: L2_NORMALIZATION, scale: 0.0078125, zero_point: 0}
    op: $mistake.op
    inputs: {x: *stored}
    outputs: {y: {<<: *stored, scale: $mistake.scale, zero_point: $mistake.zero_point}}
    expect_error: true

  - name: softmax_beta
    description: SOFTMAX's beta is positive.
    matrix:
      beta: [0, -1]
    op: SOFTMAX
    inputs: {x: *floats}
    params: {beta: $beta}
    outputs: {y: *floats}
    expect_error: true

  - name: log_softmax_beta
    description: LOG_SOFTMAX's beta is positive.
    op: LOG_SOFTMAX
    inputs: {x: *floats}
    params: {beta: -1}
    outputs: {y: *floats}
    expect_error: true

  - name: select_shapes
    description: SELECT doesn't broadcast.
    matrix:
      mistake: [{name: condition, condition: [3], b: [2, 3]}, {name: values, condition: [2, 3], b: [1, 3]}]
    op: SELECT
    inputs: {condition: {type: bool, shape: $mistake.condition}, a: *floats, b: {shape: $mistake.b}}
    outputs: {y: *floats}
    expect_error: true

  - name: conversion_types
    description: QUANTIZE goes from floats to 8 bits, DEQUANTIZE the other way, and CAST makes no bools.
    matrix:
      mistake:
        - {name: quantize_int32, op: QUANTIZE, x: {<<: *floats, type: int32}, y: *stored}
        - {name: quantize_to_16_bits, op: QUANTIZE, x: *floats, y: {<<: *stored, type: quant16_asymm}}
        - {name: dequantize_to_int32, op: DEQUANTIZE, x: *stored, y: {<<: *floats, type: int32}}
        - {name: cast_to_bool, op: CAST, x: *floats, y: {<<: *floats, type: bool}}
    op: $mistake.op
    inputs: {x: $mistake.x}
    outputs: {y: $mistake.y}
    expect_error: true
