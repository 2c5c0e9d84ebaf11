# Each case breaks one rule of NNAPI's documentation, and is otherwise valid.
definitions:
  x: &x {type: float32, shape: [3, 4]}
  stored: &stored {type: quant8_asymm, shape: [3, 4], scale: 0.5, zero_point: 10}
  flag: &flag {type: bool, shape: [1]}
  one: &one {type: float32, shape: [1]}

cases:
  - name: wiring
    description: Every result is written once, before it is read, and nothing writes an input.
    matrix:
      mistake:
        - name: cycle
          operations: [{op: ADD, inputs: [x, y], outputs: [t]}, {op: NEG, inputs: [t], outputs: [y]}]
        - name: own_input
          operations: [{op: ADD, inputs: [x, t], outputs: [t]}, {op: NEG, inputs: [t], outputs: [y]}]
        - name: written_twice
          operations:
            [{op: NEG, inputs: [x], outputs: [t]}, {op: NEG, inputs: [t], outputs: [y]}, {op: ABS, inputs: [x], outputs: [y]}]
        - {name: temporary_never_written, operations: [{op: ADD, inputs: [x, t], outputs: [y]}]}
        - {name: output_never_written, operations: [{op: NEG, inputs: [x], outputs: [t]}]}
        - name: input_written
          operations:
            [{op: NEG, inputs: [c], outputs: [t]}, {op: ABS, inputs: [t], outputs: [x]}, {op: NEG, inputs: [x], outputs: [y]}]
        - name: constant_written
          operations:
            [{op: NEG, inputs: [x], outputs: [t]}, {op: ABS, inputs: [t], outputs: [c]}, {op: NEG, inputs: [c], outputs: [y]}]
    inputs: {x: *x}
    constants: {c: *x}
    temporaries: {t: *x}
    operations: $mistake.operations
    outputs: {y: *x}
    expect_error: true

  - name: operand_list
    description: An operation has the operands of one of its signatures, with their types, and none left out.
    matrix:
      mistake:
        - {name: too_few, op: ADD, operands: [x, x]}
        - {name: too_many, op: ADD, operands: [x, x, zero, zero]}
        - {name: float_activation, op: ADD, operands: [x, x, real]}
        - {name: scalar_for_tensor, op: ADD, operands: [x, real, zero]}
        - {name: omitted_tensor, op: ADD, operands: [x, nothing, zero]}
        - {name: whole_beta, op: SOFTMAX, operands: [x, zero]}
        - {name: no_input, op: RELU, operands: []}
    inputs: {x: *x}
    constants:
      zero: {type: INT32, data: 0}
      real: {type: FLOAT32, data: 0}
      nothing: {<<: *x, omitted: true}
    operations:
      - {op: $mistake.op, operands: $mistake.operands, outputs: [y]}
    outputs: {y: *x}
    expect_error: true

  - name: quantization
    description: A quantized tensor has a positive scale and a zero point that it can store. A float has neither.
    matrix:
      tensor:
        - {<<: *stored, name: scale_0, scale: 0}
        - {<<: *stored, name: negative_scale, scale: -0.5}
        - {<<: *stored, name: zero_point_256, zero_point: 256}
        - {<<: *stored, name: negative_zero_point, zero_point: -1}
        - {<<: *stored, name: signed_zero_point_128, type: quant8_asymm_signed, zero_point: 128}
        - {<<: *stored, name: symmetric_zero_point, type: quant16_symm}
        - {<<: *x, name: float_scale, scale: 0.5}
    op: CAST
    inputs: {x: $tensor}
    outputs: {y: $tensor}
    expect_error: true

  - name: temporary_of_another_shape
    description: A temporary's shape is wrong though nothing outside shows it, and the next operation agrees with it.
    matrix:
      shape: [[4, 3], [3, 3], [12]]
    inputs: {x: *x}
    temporaries: {t: {shape: $shape}}
    operations:
      - {op: NEG, inputs: [x], outputs: [t]}
      - {op: ABS, inputs: [t], outputs: [y]}
    outputs: {y: {shape: $shape}}
    expect_error: true

  - name: if_branch
    description: Each branch has the inputs and outputs of the IF, even the one that isn't taken.
    matrix:
      mistake:
        - {name: input_shape, op: RESHAPE, inputs: {x: {shape: [4, 3]}}, params: {shape: [3, 4]}}
        - {name: input_count, op: ADD, inputs: {x: *x, extra: *x}}
        - {name: input_type, op: DEQUANTIZE, inputs: {x: *stored}}
        - {name: output_shape, op: TRANSPOSE, inputs: {x: *x}, params: {perm: [1, 0]}}
        - {name: output_type, op: QUANTIZE, inputs: {x: *x}, outputs: {y: *stored}}
        - name: output_count
          inputs: {x: *x}
          operations: [{op: NEG, inputs: [x], outputs: [a]}, {op: ABS, inputs: [x], outputs: [b]}]
    subgraphs:
      right: {op: NEG, inputs: {x: *x}}
      wrong: $mistake
    inputs: {condition: {<<: *flag, data: [true]}, x: *x}
    operations:
      - {op: IF, inputs: [condition, right, wrong, x], outputs: [y]}
    outputs: {y: *x}
    expect_error: true

  - name: if_condition
    description: The condition is one bool, of shape [1].
    matrix:
      condition:
        - {name: two, type: bool, shape: [2]}
        - {name: rank_2, type: bool, shape: [1, 1]}
        - {name: int32, type: int32, data: [1]}
    subgraphs:
      negate: {op: NEG, inputs: {x: *x}}
    inputs: {condition: $condition, x: *x}
    operations:
      - {op: IF, inputs: [condition, negate, negate, x], outputs: [y]}
    outputs: {y: *x}
    expect_error: true

  - name: while_subgraphs
    description: The condition gives one bool of shape [1], and both subgraphs keep the loop's operands.
    matrix:
      mistake:
        - {name: float_condition, condition: double, body: double}
        - {name: two_conditions, condition: both_small, body: double}
        - {name: condition_inputs, condition: smaller, body: double}
        - {name: body_inputs, condition: small, body: sum}
        - {name: body_output_shape, condition: small, body: repeat}
        - {name: body_output_type, condition: small, body: small}
    subgraphs:
      small: {op: LESS, inputs: {x: *one}, constants: {limit: {data: [20]}}}
      both_small: {op: LESS, inputs: {x: *one}, constants: {limit: {data: [20, 30]}}}
      smaller: {op: LESS, inputs: {x: *one, limit: *one}}
      double: {op: MUL, inputs: {x: *one}, constants: {two: {data: [2]}}}
      sum: {op: ADD, inputs: {x: *one, step: *one}}
      repeat: {op: TILE, inputs: {x: *one}, params: {multiples: [2]}}
    inputs: {x: {data: [3]}}
    operations:
      - {op: WHILE, inputs: [$mistake.condition, $mistake.body, x], outputs: [y]}
    outputs: {y: *one}
    expect_error: true
