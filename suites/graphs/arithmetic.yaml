definitions:
  x: &x {shape: [2, 3, 5, 7], data: {uniform: [-3, 3]}}
  positive: &positive {shape: [2, 3, 5, 7], data: {uniform: [1, 3]}}

cases:
  - name: two_steps
    description: Element-wise operations merge into one kernel, which must keep their order and their operands'.
    matrix:
      first: [ADD, SUB, MUL, MAXIMUM]
      second: [ADD, SUB, MUL, MINIMUM]
      order: [{name: result_first, inputs: [y, c]}, {name: result_last, inputs: [c, y]}]
    inputs: {a: *x, b: {shape: [7], data: {uniform: [1, 3]}}, c: {shape: [3, 1, 1], data: [-2, 1.5, 2.5]}}
    operations:
      - {op: $first, inputs: [a, b], outputs: [y]}
      - {op: $second, inputs: $order.inputs, outputs: [z]}
    variations: [float16, quant8]
    tagged:
      smoke:
        - "first=MUL,second=SUB,order=result_last"
        - "first=MUL,second=ADD,order=result_first,quant8"

  - name: clamp_between_steps
    description: A multiply-add can't be fused across the product's activation.
    tagged: {smoke: ["activation=relu1"]}
    matrix:
      activation: [relu, relu1, relu6]
    inputs: {a: *x, b: *x, c: *x}
    operations:
      - {op: MUL, inputs: [a, b], params: {activation: $activation}, outputs: [y]}
      - {op: ADD, inputs: [y, c], outputs: [z]}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: step_then_clamp
    description: A separate clamp becomes the operation's fused activation.
    tagged: {smoke: ["op=ADD,clamp=RELU6,quant8"]}
    matrix:
      op: [ADD, SUB, MUL]
      clamp: [RELU, RELU1, RELU6]
    inputs: {a: {<<: *x, data: {uniform: [-6, 6]}}, b: *x}
    operations:
      - {op: $op, inputs: [a, b], outputs: [y]}
      - {op: $clamp, inputs: [y], outputs: [z]}
    variations: [float16, quant8]

  - name: one_tensor_twice
    description: Both operands are one tensor, which breaks drivers that count readers or work in place.
    matrix:
      op: [ADD, SUB, MUL, MAXIMUM, MINIMUM, PRELU, CONCATENATION, EQUAL, LESS]
    inputs: {x: *x}
    operations:
      - {op: $op, inputs: [x, x], outputs: [y]}
    variations: [[float16, quant8], [internal_inputs]]
    tagged: {smoke: ["op=MUL,quant8,internal_inputs"]}

  - name: one_tensor_as_both_factors
    description: A matrix is its own weights, so it can't be repacked where it lies.
    matrix:
      product:
        - {name: dense, op: FULLY_CONNECTED, inputs: [x, x, bias], outputs: [y]}
        - {name: matmul, op: BATCH_MATMUL, inputs: [x, x], outputs: [y]}
    inputs: {x: {shape: [9, 9], data: {integers: [-4, 4]}}, bias: {shape: [9], data: {integers: [-9, 9]}}}
    operations: [$product]
    variations: [[float16], [internal_inputs]]

  - name: gated
    description: Drivers match x * f(x) as swish, which is right only for LOGISTIC of the same tensor.
    matrix:
      gate: [LOGISTIC, TANH, RELU6]
      gated: [x, other]
    inputs: {x: *x, other: *x}
    operations:
      - {op: $gate, inputs: [x], outputs: [gate]}
      - {op: MUL, inputs: [$gated, gate], outputs: [y]}
      - {op: RELU, inputs: [other], outputs: [z]}
    variations: [float16, quant8]
    tagged: {smoke: ["gate=LOGISTIC,gated=other"]}

  - name: hard_swish_spelled_out
    description: The pattern is HARD_SWISH only with a shift of 3 and a factor of one sixth.
    tagged: {smoke: ["shift=2,factor=0.25"]}
    matrix:
      shift: [3, 2]
      factor: [0.16666667, 0.25]
    inputs: {x: {shape: [3, 67], data: {uniform: [-4, 8]}}}
    constants: {shift: {data: [$shift]}, factor: {data: [$factor]}}
    operations:
      - {op: ADD, inputs: [x, shift], params: {activation: relu6}, outputs: [gate]}
      - {op: MUL, inputs: [x, gate], outputs: [product]}
      - {op: MUL, inputs: [product, factor], outputs: [y]}
    variations: [relaxed, float16, quant8]

  - name: leaky_relu_spelled_out
    description: max(x, slope * x) is a leaky RELU only for a slope of at most 1.
    tagged: {smoke: ["slope=2,pick=MAXIMUM"]}
    matrix:
      slope: [0.5, 2, -0.5]
      pick: [MAXIMUM, MINIMUM]
    inputs: {x: *x}
    constants: {slope: {data: [$slope]}}
    operations:
      - {op: MUL, inputs: [x, slope], outputs: [sloped]}
      - {op: $pick, inputs: [x, sloped], outputs: [y]}
    variations: [quant8]

  - name: clip_spelled_out
    description: MAXIMUM and MINIMUM with constants become one clamp, whose limits may even cross.
    matrix:
      limits: [{low: 0, high: 6}, {low: -1, high: 1}, {low: -2, high: 0.5}, {low: 2, high: 1}]
    inputs: {x: {shape: [3, 67], data: {uniform: [-8, 8]}}}
    constants: {low: {data: [$limits.low]}, high: {data: [$limits.high]}}
    operations:
      - {op: MAXIMUM, inputs: [x, low], outputs: [raised]}
      - {op: MINIMUM, inputs: [raised, high], outputs: [y]}
    variations: [float16, quant8_signed]

  - name: two_functions
    description: Pairs that an optimizer simplifies, though few of them cancel on all of their inputs.
    tagged: {smoke: ["pair=SOFTMAXxLOG"]}
    matrix:
      pair:
        - {first: NEG, second: NEG}
        - {first: NEG, second: RELU}
        - {first: RELU, second: NEG}
        - {first: NEG, second: ABS}
        - {first: ABS, second: SQRT}
        - {first: ABS, second: RSQRT}
        - {first: EXP, second: LOG}
        - {first: NEG, second: EXP}
        - {first: RELU6, second: RELU1}
        - {first: FLOOR, second: NEG}
        - {first: SOFTMAX, second: LOG}
        - {first: TANH, second: LOGISTIC}
    inputs: {x: {shape: [3, 15], data: {range: [-3.3125, 7, 0.375]}}}
    operations:
      - {op: $pair.first, inputs: [x], outputs: [y]}
      - {op: $pair.second, inputs: [y], outputs: [z]}
    variations: [relaxed]

  - name: neutral_constant
    description: An operation with 0 or 1 is dropped, but its broadcast, its activation and its sign must stay.
    matrix:
      step:
        - {name: plus_zero, op: ADD, inputs: [y, c], value: 0}
        - {name: from_zero, op: SUB, inputs: [c, y], value: 0}
        - {name: times_one, op: MUL, inputs: [c, y], value: 1}
      shape: [[1], [3, 1, 1]]
      activation: [none, relu1]
    inputs: {x: {shape: [4, 9], data: {uniform: [-3, 3]}}}
    constants: {c: {shape: $shape, data: {fill: $step.value}}}
    operations:
      - {op: TRANSPOSE, inputs: [x], params: {perm: [1, 0]}, outputs: [y]}
      - {op: $step.op, inputs: $step.inputs, params: {activation: $activation}, outputs: [z]}
    variations: [quant8]
    tagged: {smoke: ["step=plus_zero,shape=3x1x1,activation=relu1"]}

  - name: compare_then_select
    description: A mask stays inside the driver, in whatever form it keeps bools.
    matrix:
      relation: [LESS, GREATER_EQUAL, EQUAL, NOT_EQUAL]
    inputs:
      a: {shape: [3, 11], data: {integers: [-2, 2]}}
      b: {shape: [3, 11], data: {integers: [-2, 2]}}
      c: {shape: [3, 11], data: {integers: [3, 9]}}
    operations:
      - {op: $relation, inputs: [a, b], outputs: [mask]}
      - {op: LOGICAL_NOT, inputs: [mask], outputs: [opposite]}
      - {op: SELECT, inputs: [opposite, c, a], outputs: [y]}
      - {op: REDUCE_ANY, inputs: [mask], params: {axes: [0]}, outputs: [any]}
    variations: [float16, int32, quant8]
    tagged: {smoke: ["relation=GREATER_EQUAL,int32"]}

  - name: computed_indices
    description: Indices that one operation computes are read by the next.
    matrix:
      pick: [ARGMAX, ARGMIN]
    inputs:
      scores: {shape: [6, 5], data: {repeat: [3, -1, 4, 0, 5, 9, 2]}}
      table: {shape: [5, 7]}
    operations:
      - {op: $pick, inputs: [scores], params: {axis: 1}, outputs: [indices]}
      - {op: GATHER, inputs: [table, indices], outputs: [rows]}
    variations: [float16, int32, quant8]

  - name: reduce_then_broadcast
    description: A reduction must finish before its result is spread back over its own input.
    matrix:
      reduce: [MEAN, REDUCE_MAX]
      axes: [[3], [1, 2], [0]]
      op: [SUB, MUL]
    inputs: {x: *positive}
    operations:
      - {op: $reduce, inputs: [x], params: {axes: $axes, keep_dims: true}, outputs: [summary]}
      - {op: $op, inputs: [x, summary], outputs: [y]}
    variations: [float16, quant8]
    tagged: {smoke: ["reduce=MEAN,axes=1x2,op=MUL,quant8"]}
