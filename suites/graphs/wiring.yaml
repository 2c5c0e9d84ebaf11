definitions:
  x: &x {shape: [2, 5, 4, 3], data: {uniform: [-3, 3]}}
  row: &row {shape: [5], data: {integers: [-50, 50]}}
  square: &square {shape: [5, 5], data: {integers: [-9, 9]}}
  # Each keeps its input's shape, and so could overwrite it.
  in_place: &in_place
    - {name: relu, op: RELU, inputs: [t], outputs: [y]}
    - {name: logistic, op: LOGISTIC, inputs: [t], outputs: [y]}
    - {name: add, op: ADD, inputs: [t, t], outputs: [y]}
    - {name: softmax, op: SOFTMAX, inputs: [t], outputs: [y]}
    - {name: l2, op: L2_NORMALIZATION, inputs: [t], outputs: [y]}
    - {name: pool, op: AVERAGE_POOL_2D, inputs: [t], params: {filter: 3, padding: same}, outputs: [y]}
    - {name: shuffle, op: CHANNEL_SHUFFLE, inputs: [t], params: {groups: 2, axis: 2}, outputs: [y]}

cases:
  - name: residual
    description: The sum is fused into the convolution, whose input must live until then.
    matrix:
      layer:
        - {name: pointwise, op: CONV_2D, filter: [3, 1, 1, 3]}
        - {name: conv, op: CONV_2D, filter: [3, 3, 3, 3]}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, filter: [1, 3, 3, 3]}
      sum:
        - {name: add, op: ADD, inputs: [y, x]}
        - {name: swapped, op: ADD, inputs: [x, y]}
        - {name: sub, op: SUB, inputs: [x, y]}
    inputs: {x: *x}
    constants: {filter: {shape: $layer.filter}, bias: {shape: [3]}}
    operations:
      - {op: $layer.op, inputs: [x, filter, bias], params: {padding: same}, outputs: [y]}
      - {op: $sum.op, inputs: $sum.inputs, params: {activation: relu}, outputs: [z]}
    variations: [[float16, quant8, per_channel], [internal_inputs]]
    tagged: {smoke: ["layer=conv,sum=swapped,internal_inputs", "layer=depthwise,sum=sub,per_channel"]}

  - name: read_again_later
    description: A temporary is read again after an operation that could have overwritten it.
    matrix:
      step: *in_place
    inputs: {x: *x}
    operations:
      - {op: TRANSPOSE, inputs: [x], params: {perm: [0, 3, 2, 1]}, outputs: [t]}
      - $step
      - {op: SUB, inputs: [y, t], outputs: [z]}
    variations: [float16, quant8, unknown_shapes]
    tagged: {smoke: ["step=relu"]}

  - name: view_of_a_live_tensor
    description: A reshaped tensor shares its memory with the original, which is still needed.
    matrix:
      step: *in_place
    inputs: {x: *x}
    operations:
      - {op: RESHAPE, inputs: [x], params: {shape: [1, 5, 4, 6]}, outputs: [t]}
      - $step
      - {op: RESHAPE, inputs: [y], params: {shape: [2, 5, 4, 3]}, outputs: [back]}
      - {op: SUB, inputs: [back, x], outputs: [z]}
    variations: [[quant8], [internal_inputs]]
    tagged: {smoke: ["step=add,internal_inputs"]}

  - name: smaller_operand_dies
    description: A broadcast operand dies at the sum, but its buffer is too small to hold the result.
    tagged: {smoke: ["shape=3,inputs=smallxx"]}
    matrix:
      shape: [[3], [5, 1, 1], [2, 1, 4, 1]]
      inputs: [[small, x], [x, small]]
    inputs: {x: *x, s: {shape: $shape, data: {uniform: [-3, 3]}}}
    operations:
      - {op: RELU1, inputs: [s], outputs: [small]}
      - {op: SUB, inputs: $inputs, outputs: [y]}
      - {op: RELU6, inputs: [y], outputs: [z]}
    variations: [float16, quant8]

  - name: shared_weights
    description: Two layers read one filter, so repacking it, or folding a factor into it, must not spoil the other's.
    matrix:
      second:
        - {name: conv, op: CONV_2D, params: {stride: 2}, bias: [1]}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, params: {}, bias: [3]}
        - {name: transposed, op: TRANSPOSE_CONV_2D, params: {padding: 0}, bias: [1]}
    inputs: {a: *x, b: {shape: [1, 4, 6, 3]}}
    constants:
      filter: {shape: [1, 2, 3, 3]}
      bias: {shape: [1]}
      second_bias: {shape: $second.bias}
      factor: {data: [-2]}
    operations:
      - {op: CONV_2D, inputs: [a, filter, bias], outputs: [sums]}
      - {op: MUL, inputs: [sums, factor], outputs: [y]}
      - {op: $second.op, inputs: [b, filter, second_bias], params: $second.params, outputs: [z]}
    variations: [[float16, quant8, quant8_signed], [shared_constants, constants_as_inputs]]
    tagged: {smoke: ["second=depthwise,quant8,shared_constants", "second=conv"]}

  - name: twin_operations
    description: Two operations differ in one parameter only, so one can't stand in for the other.
    matrix:
      twins:
        - {name: activation, op: MAX_POOL_2D, first: {filter: 2}, second: {filter: 2, activation: relu1}}
        - name: padding
          op: AVERAGE_POOL_2D
          first: {filter: 2, padding: {top: 1, bottom: 0, left: 1, right: 0}}
          second: {filter: 2, padding: {top: 0, bottom: 1, left: 0, right: 1}}
        - {name: beta, op: SOFTMAX, first: {beta: 1}, second: {beta: 0.25}}
        - {name: axis, op: SOFTMAX, first: {axis: 1}, second: {axis: 2}}
        - name: begin
          op: SLICE
          first: {begin: [0, 0, 0, 0], size: [1, 2, 2, 2]}
          second: {begin: [0, 0, 0, 1], size: [1, 2, 2, 2]}
        - name: corners
          op: RESIZE_BILINEAR
          first: {size: 7, align_corners: true}
          second: {size: 7, half_pixel_centers: true}
    inputs: {x: *x}
    operations:
      - {op: $twins.op, inputs: [x], params: $twins.first, outputs: [y]}
      - {op: $twins.op, inputs: [x], params: $twins.second, outputs: [z]}
    variations: [float16, quant8]
    tagged: {smoke: ["twins=padding"]}

  - name: equal_bytes_at_other_scales
    description: Two constants hold the same bytes and mean different numbers, so they can't be merged.
    tagged: {smoke: [""]}
    inputs: {x: &stored {type: quant8_asymm, shape: [4, 40], scale: 0.5, zero_point: 128}}
    constants:
      a: {<<: *stored, data: {range: [40, 200]}}
      b: {<<: *stored, data: {range: [40, 200]}, scale: 0.25, zero_point: 20}
    operations:
      - {op: ADD, inputs: [x, a], outputs: [y]}
      - {op: ADD, inputs: [x, b], outputs: [z]}
    outputs: {y: {scale: 1, zero_point: 128}, z: {scale: 1, zero_point: 128}}
    variations: [[quant8_signed], [shared_constants]]

  - name: constant_branch
    description: Part of the graph reads only constants, and is computed while compiling. It has an output too.
    matrix:
      op: [ADD, MUL, MAXIMUM]
    inputs: {x: *square}
    constants: {a: *square, b: *row}
    operations:
      - {op: $op, inputs: [a, b], outputs: [folded]}
      - {op: SUB, inputs: [x, folded], outputs: [y]}
    outputs: {y: {}, folded: {}}
    variations: [[float16, int32, quant8], [shared_constants]]
    tagged: {smoke: ["op=MUL,int32"]}

  - name: unused_results
    description: One part of a split and the indices of TOPK_V2 are never read, and still need somewhere to go.
    tagged: {smoke: ["part=b"]}
    matrix:
      part: [a, b, c]
    inputs: {x: {shape: [4, 15], data: {repeat: [3, -1, 4, 0, 5, 9, 2]}}}
    operations:
      - {op: SPLIT, inputs: [x], params: {axis: 1, splits: 3}, outputs: [a, b, c]}
      - {op: TOPK_V2, inputs: [$part], params: {k: 2}, outputs: [values, indices]}
    outputs: {values: {}}
    variations: [float16, int32, quant8]

  - name: unused_operands
    description: An input that nothing reads, and an operation that leads nowhere, shift no other operand.
    inputs: {unread: *row, a: *square, dead_end: *row, b: *square}
    operations:
      - {op: MUL, inputs: [dead_end, a], outputs: [nowhere]}
      - {op: SUB, inputs: [a, b], outputs: [y]}
    outputs: {y: {}}
    variations: [float16, int32, quant8]

  - name: any_order
    description: Operations, inputs and outputs are each listed in an order unlike the one in which they are used.
    tagged: {smoke: [""]}
    inputs: {c: *square, a: *square, b: *row}
    operations:
      - {op: SUB, inputs: [second, first], outputs: [third]}
      - {op: MAXIMUM, inputs: [first, c], outputs: [second]}
      - {op: SUB, inputs: [b, a], outputs: [first]}
    outputs: {second: {}, third: {}, first: {}}
    variations: [[float16, int32, quant8], [unknown_shapes]]

  - name: types_side_by_side
    description: Unconnected parts of four types and odd sizes share a model, and its memory's alignment.
    inputs:
      bytes: {type: quant8_asymm, shape: [3], scale: 0.5, zero_point: 100}
      floats: {shape: [5]}
      flags: {type: bool, shape: [7]}
      halves: {type: float16, shape: [9]}
      counts: {type: int32, shape: [3]}
    operations:
      - {op: RELU, inputs: [bytes], outputs: [a]}
      - {op: NEG, inputs: [floats], outputs: [b]}
      - {op: LOGICAL_NOT, inputs: [flags], outputs: [c]}
      - {op: ABS, inputs: [halves], outputs: [d]}
      - {op: NEG, inputs: [counts], outputs: [e]}
    variations: [[internal_inputs], [internal_outputs]]
    tagged: {smoke: ["internal_inputs,internal_outputs"]}

  - name: many_inputs_and_outputs
    description: Twenty of each pass a table of 16, and are out of order where names are sorted as text.
    inputs:
      x0: *row
      x1: *row
      x2: *row
      x3: *row
      x4: *row
      x5: *row
      x6: *row
      x7: *row
      x8: *row
      x9: *row
      x10: *row
      x11: *row
      x12: *row
      x13: *row
      x14: *row
      x15: *row
      x16: *row
      x17: *row
      x18: *row
      x19: *row
    operations:
      - {op: SUB, inputs: [x0, x3], outputs: [y0]}
      - {op: SUB, inputs: [x1, x10], outputs: [y1]}
      - {op: SUB, inputs: [x2, x17], outputs: [y2]}
      - {op: SUB, inputs: [x3, x4], outputs: [y3]}
      - {op: SUB, inputs: [x4, x11], outputs: [y4]}
      - {op: SUB, inputs: [x5, x18], outputs: [y5]}
      - {op: SUB, inputs: [x6, x5], outputs: [y6]}
      - {op: SUB, inputs: [x7, x12], outputs: [y7]}
      - {op: SUB, inputs: [x8, x19], outputs: [y8]}
      - {op: SUB, inputs: [x9, x6], outputs: [y9]}
      - {op: SUB, inputs: [x10, x13], outputs: [y10]}
      - {op: SUB, inputs: [x11, x0], outputs: [y11]}
      - {op: SUB, inputs: [x12, x7], outputs: [y12]}
      - {op: SUB, inputs: [x13, x14], outputs: [y13]}
      - {op: SUB, inputs: [x14, x1], outputs: [y14]}
      - {op: SUB, inputs: [x15, x8], outputs: [y15]}
      - {op: SUB, inputs: [x16, x15], outputs: [y16]}
      - {op: SUB, inputs: [x17, x2], outputs: [y17]}
      - {op: SUB, inputs: [x18, x9], outputs: [y18]}
      - {op: SUB, inputs: [x19, x16], outputs: [y19]}
    variations: [float16, int32, quant8]
    tagged: {smoke: [quant8]}

  - name: long_chain
    description: Buffers are reused all along 33 operations, whose small whole numbers never round.
    tagged: {smoke: ["unknown_shapes"]}
    inputs: {x: *square, a: *square}
    constants: {b: *square, c: *square}
    operations:
      - {op: ADD, inputs: [x, a], outputs: [t0]}
      - {op: SUB, inputs: [t0, b], outputs: [t1]}
      - {op: SUB, inputs: [t1, c], outputs: [t2]}
      - {op: TRANSPOSE, inputs: [t2], params: {perm: [1, 0]}, outputs: [t3]}
      - {op: SUB, inputs: [t3, b], outputs: [t4]}
      - {op: SUB, inputs: [t4, c], outputs: [t5]}
      - {op: ADD, inputs: [t5, a], outputs: [t6]}
      - {op: TRANSPOSE, inputs: [t6], params: {perm: [1, 0]}, outputs: [t7]}
      - {op: SUB, inputs: [t7, c], outputs: [t8]}
      - {op: ADD, inputs: [t8, a], outputs: [t9]}
      - {op: SUB, inputs: [t9, b], outputs: [t10]}
      - {op: TRANSPOSE, inputs: [t10], params: {perm: [1, 0]}, outputs: [t11]}
      - {op: ADD, inputs: [t11, a], outputs: [t12]}
      - {op: SUB, inputs: [t12, b], outputs: [t13]}
      - {op: SUB, inputs: [t13, c], outputs: [t14]}
      - {op: TRANSPOSE, inputs: [t14], params: {perm: [1, 0]}, outputs: [t15]}
      - {op: SUB, inputs: [t15, b], outputs: [t16]}
      - {op: SUB, inputs: [t16, c], outputs: [t17]}
      - {op: ADD, inputs: [t17, a], outputs: [t18]}
      - {op: TRANSPOSE, inputs: [t18], params: {perm: [1, 0]}, outputs: [t19]}
      - {op: SUB, inputs: [t19, c], outputs: [t20]}
      - {op: ADD, inputs: [t20, a], outputs: [t21]}
      - {op: SUB, inputs: [t21, b], outputs: [t22]}
      - {op: TRANSPOSE, inputs: [t22], params: {perm: [1, 0]}, outputs: [t23]}
      - {op: ADD, inputs: [t23, a], outputs: [t24]}
      - {op: SUB, inputs: [t24, b], outputs: [t25]}
      - {op: SUB, inputs: [t25, c], outputs: [t26]}
      - {op: TRANSPOSE, inputs: [t26], params: {perm: [1, 0]}, outputs: [t27]}
      - {op: SUB, inputs: [t27, b], outputs: [t28]}
      - {op: SUB, inputs: [t28, c], outputs: [t29]}
      - {op: ADD, inputs: [t29, a], outputs: [t30]}
      - {op: TRANSPOSE, inputs: [t30], params: {perm: [1, 0]}, outputs: [t31]}
      - {op: SUB, inputs: [t31, c], outputs: [t32]}
    variations: [[relaxed, float16], [unknown_shapes]]
