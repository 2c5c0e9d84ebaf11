definitions:
  high: &high [[2, 3, 2, 3, 5], [2, 1, 3, 2, 2, 3]]

cases:
  - name: functions
    description: An element-wise function takes any rank, down to a single value with none.
    op: $op
    matrix:
      op: [RELU, RELU1, RELU6, LOGISTIC, TANH, HARD_SWISH, ABS, EXP, LOG, RSQRT]
    inputs:
      input: {shape: [3, 2, 3, 5], data: {uniform: [0.5, 3]}}
    variations: [[rank_0, rank_5], [quant8_signed]]
    tagged: {smoke: ["op=LOGISTIC,rank_0", "op=RELU6,rank_5"]}

  - name: arithmetic
    description: Both operands have rank 0, or rank 5.
    op: $op
    matrix:
      op: [ADD, SUB, MUL, DIV, MAXIMUM, POW, GREATER]
    inputs:
      a: {shape: [3, 2, 3, 5], data: {uniform: [0.5, 3]}}
      b: {shape: [2, 1, 5], data: {uniform: [0.5, 3]}}
    variations: [[rank_0, rank_5], [relaxed]]

  - name: with_a_scalar
    description: A tensor of rank 0 is broadcast from either side, and often folded into the kernel.
    matrix:
      op: [ADD, SUB, MUL, DIV]
      order: [[tensor, scalar], [scalar, tensor]]
    inputs:
      tensor: {shape: [2, 3, 4, 5], data: {uniform: [0.5, 3]}}
    constants:
      scalar: {type: tensor_float32, shape: [], data: 1.75}
    operations:
      - {op: $op, inputs: $order, outputs: [result]}
    variations: [[constants_as_inputs], [quant8_signed]]
    tagged: {smoke: ["op=SUB,order=scalarxtensor", "op=DIV,order=tensorxscalar,constants_as_inputs"]}

  - name: broadcasts
    description: Stretched and whole dimensions alternate, so none can be merged with the next.
    op: $op
    matrix:
      op: [ADD, SUB, MUL, DIV]
      shapes: [{a: [2, 1, 3, 1, 4], b: [1, 3, 1, 2, 1]}, {a: [2, 1, 3, 1, 2, 1], b: [1, 2, 1, 3, 1, 5]}, {a: [2, 3, 2, 3, 4], b: [4]}]
    inputs:
      a: {shape: $shapes.a}
      b: {shape: $shapes.b, data: {uniform: [0.5, 2]}}
    variations: [quant8_signed]
    tagged: {smoke: ["op=ADD,shapes=2x1x3x1x4x1x3x1x2x1"]}

  - name: along_an_axis
    description: The outer dimensions of a high rank must not be folded into the axis.
    op: $use.op
    matrix:
      use:
        - {name: mean, op: MEAN, params: {axes: [1, 3]}}
        - {name: sum, op: REDUCE_SUM, params: {axes: [0, -1], keep_dims: true}}
        - {name: max, op: REDUCE_MAX, params: {axes: [2]}}
        - {name: softmax, op: SOFTMAX, params: {}}
        - {name: l2, op: L2_NORMALIZATION, params: {}}
        - {name: reshape, op: RESHAPE, params: {shape: [2, 1, 3, 1, -1]}}
        - {name: reversed_axes, op: TRANSPOSE, params: {}}
      shape: *high
    inputs:
      input: {shape: $shape}
    params: $use.params
    variations: [quant8_signed]
    tagged: {smoke: ["use=mean,shape=2x3x2x3x5", "use=reversed_axes,shape=2x1x3x2x2x3"]}

  - name: moves
    description: Each of five dimensions has its own offset, stride or place.
    op: $use.op
    matrix:
      use:
        - {name: transpose, op: TRANSPOSE, params: {perm: [3, 0, 4, 2, 1]}}
        - {name: pad, op: PAD, params: {paddings: [[1, 0], [0, 1], [2, 0], [0, 0], [1, 2]]}}
        - {name: strided_slice, op: STRIDED_SLICE, params: {begin: [1, 0, 1, 2, 0], end: [2, 3, 2, 0, 5], strides: [1, 2, 1, -1, 2]}}
    inputs:
      input: {shape: [2, 3, 2, 3, 5]}
    params: $use.params
    variations: [quant8_signed, int64]

  - name: joining
    description: Tensors of rank 5 are joined along each axis.
    op: CONCATENATION
    matrix:
      axis: [0, 1, 2, 3, 4]
    inputs:
      a: {shape: [2, 3, 2, 3, 5]}
      b: {shape: [2, 3, 2, 3, 5]}
    params: {axis: $axis}

  - name: matrices
    description: Three dimensions of batches, some of them broadcast.
    op: BATCH_MATMUL
    inputs:
      a: {shape: [2, 1, 3, 4, 5], data: {integers: [-3, 5]}}
      b: {shape: [2, 2, 1, 5, 3], data: {integers: [-3, 5]}}
    variations: [relaxed, quant8_signed]

  - name: down_to_rank_0
    description: With its last dimension gone, a result still holds one value.
    op: $use.op
    matrix:
      use:
        - {name: mean, op: MEAN, shape: [3, 17], params: {axes: [0, 1]}}
        - {name: sum, op: REDUCE_SUM, shape: [67], params: {axes: [0]}}
        - {name: min, op: REDUCE_MIN, shape: [3, 17], params: {axes: [0, 1]}}
        - {name: argmax, op: ARGMAX, shape: [67], params: {axis: 0}}
        - {name: squeeze, op: SQUEEZE, shape: [1, 1], params: {}}
        - {name: reshape, op: RESHAPE, shape: [1, 1], params: {shape: [1]}}
        - {name: element, op: STRIDED_SLICE, shape: [5], params: {begin: [3], end: [4], shrink_axis_mask: 1}}
    inputs:
      input: {shape: $use.shape, data: {uniform: [0.5, 3]}}
    params: $use.params
    outputs:
      result: {shape: []}
    tagged: {smoke: ["use=mean"]}

  - name: up_from_rank_0
    description: Single values become a list, as when a model works out a shape.
    inputs:
      first: {type: tensor_int32, shape: [], data: 7}
      second: {type: tensor_int32, shape: [], data: -3}
    operations:
      - {op: PACK, inputs: [first, second], outputs: [packed]}
      - {op: EXPAND_DIMS, inputs: [first], params: {axis: 0}, outputs: [expanded]}
      - {op: RESHAPE, inputs: [second], params: {shape: [1, 1]}, outputs: [reshaped]}

  - name: one_index
    description: An index of rank 0 removes the axis.
    op: GATHER
    matrix:
      axis: [0, 2]
    inputs:
      input: {shape: [3, 4, 5]}
    constants:
      index: {type: tensor_int32, shape: [], data: 2}
    params: {axis: $axis}
    variations: [constants_as_inputs]

  - name: through_variables
    description: Inputs reach the operation through variables, which keep their type and shape.
    op: SUB
    inputs:
      a: {shape: [2, 3, 5]}
      b: {shape: [5]}
    variations: [[variables], [rank_0, rank_5], [int64, quant8_signed, quant16]]
