definitions:
  cube: &cube {shape: [3, 3, 3, 3]}
  image: &image {shape: [2, 4, 6, 4]}
  orders: &orders [[0, 3, 1, 2], [0, 2, 3, 1], [1, 0, 3, 2], [3, 0, 2, 1]]
  # Each takes any tensor of rank 4 whose last three dimensions are even.
  moves: &moves
    - {name: transpose, op: TRANSPOSE, params: {perm: [0, 3, 1, 2]}}
    - {name: reshape, op: RESHAPE, params: {shape: [1, -1, 2, 4]}}
    - {name: pad, op: PAD, params: {paddings: [[0, 0], [2, 0], [1, 1], [0, 4]]}}
    - {name: slice, op: SLICE, params: {begin: [0, 0, 0, 2], size: [-1, 2, -1, 2]}}
    - {name: flip, op: STRIDED_SLICE, params: {begin: [0, -1, 0, 0], end: [9, -99, 99, 99], strides: [1, -1, 1, 1]}}
    - {name: to_depth, op: SPACE_TO_DEPTH, params: {block_size: 2}}

cases:
  - name: two_transposes
    description: Two orders merge into one, which is the identity only for inverses. Equal sizes hide nothing.
    matrix:
      first: *orders
      second: *orders
    inputs: {x: *cube}
    operations:
      - {op: TRANSPOSE, inputs: [x], params: {perm: $first}, outputs: [y]}
      - {op: TRANSPOSE, inputs: [y], params: {perm: $second}, outputs: [z]}
    variations: [quant8]
    tagged: {smoke: ["first=0x3x1x2,second=3x0x2x1"]}

  - name: two_moves
    description: Moves become views with strides and offsets, and the second must start from the first's.
    matrix:
      first: *moves
      second:
        - {name: transpose, op: TRANSPOSE, params: {perm: [2, 0, 3, 1]}}
        - {name: flatten, op: RESHAPE, params: {shape: [2, -1]}}
        - {name: pad, op: PAD_V2, params: {paddings: [[0, 1], [1, 0], [0, 0], [1, 2]], value: 0.75}}
        - {name: slice, op: SLICE, params: {begin: [0, 1, 1, 1], size: [1, -1, -1, -1]}}
        - {name: tile, op: TILE, params: {multiples: [1, 2, 1, 3]}}
    inputs: {x: *image}
    operations:
      - {op: $first.op, inputs: [x], params: $first.params, outputs: [y]}
      - {op: $second.op, inputs: [y], params: $second.params, outputs: [z]}
    variations: [float16, quant8]
    tagged:
      smoke:
        - "first=flip,second=slice,quant8"
        - "first=pad,second=pad"
        - "first=slice,second=slice"
        - "first=reshape,second=transpose"

  - name: between_transposes
    description: >
      Converters wrap NCHW models in transposes. A driver that cancels them must move the axis, the
      paddings or the broadcast of what stands between.
    matrix:
      middle:
        - {name: softmax, op: SOFTMAX, inputs: [y], outputs: [z]}
        - {name: l2, op: L2_NORMALIZATION, inputs: [y], params: {axis: 1}, outputs: [z]}
        - {name: mean, op: MEAN, inputs: [y], params: {axes: [2], keep_dims: true}, outputs: [z]}
        - {name: join, op: CONCATENATION, inputs: [y, y], params: {axis: 1}, outputs: [z]}
        - {name: pad, op: PAD, inputs: [y], params: {paddings: [[0, 0], [1, 0], [0, 2], [0, 0]]}, outputs: [z]}
        - {name: pool, op: MAX_POOL_2D, inputs: [y], params: {filter: {height: 2, width: 1}}, outputs: [z]}
        - {name: resize, op: RESIZE_NEAREST_NEIGHBOR, inputs: [y], params: {size: {height: 6, width: 12}}, outputs: [z]}
      order:
        - {name: to_nhwc, there: [0, 2, 3, 1], back: [0, 3, 1, 2]}
        - {name: to_nchw, there: [0, 3, 1, 2], back: [0, 2, 3, 1]}
    inputs: {x: {<<: *cube, data: {uniform: [-2, 2]}}}
    operations:
      - {op: TRANSPOSE, inputs: [x], params: {perm: $order.there}, outputs: [y]}
      - $middle
      - {op: TRANSPOSE, inputs: [z], params: {perm: $order.back}, outputs: [result]}
    variations: [float16, quant8]
    tagged: {smoke: ["middle=softmax,order=to_nhwc"]}

  - name: move_after_layer
    description: A convolution leaves its result in the driver's own layout, which the next move must undo.
    matrix:
      move: *moves
      channels: [{name: 4, filter: [4, 1, 1, 4], bias: [4]}, {name: 18, filter: [18, 1, 1, 4], bias: [18]}]
    inputs: {x: *image}
    constants: {filter: {shape: $channels.filter}, bias: {shape: $channels.bias}}
    operations:
      - {op: CONV_2D, inputs: [x, filter, bias], outputs: [y]}
      - {op: $move.op, inputs: [y], params: $move.params, outputs: [z]}
    variations: [float16, quant8]
    tagged: {smoke: ["move=reshape,channels=18,quant8"]}

  - name: flatten_into_dense
    description: FULLY_CONNECTED reads an image in NHWC's order, whatever layout the pool left it in.
    matrix:
      flatten: [{name: rank_2, shape: [2, 18]}, {name: rank_4, shape: [2, 1, 1, 18]}]
      pool: [MAX_POOL_2D, AVERAGE_POOL_2D]
    inputs: {x: {shape: [2, 4, 6, 3]}}
    constants: {weights: {shape: [7, 18], data: {choice: [-1, 0, 0, 1]}}, bias: {shape: [7]}}
    operations:
      - {op: $pool, inputs: [x], params: {filter: 2, stride: 2}, outputs: [pooled]}
      - {op: RESHAPE, inputs: [pooled], params: {shape: $flatten.shape}, outputs: [rows]}
      - {op: FULLY_CONNECTED, inputs: [rows, weights, bias], outputs: [y]}
    variations: [float16, quant8, unknown_shapes]
    tagged: {smoke: ["flatten=rank_2,pool=MAX_POOL_2D"]}

  - name: shuffle_by_reshapes
    description: Drivers match this spelling of CHANNEL_SHUFFLE, and can confuse the groups with their size.
    matrix:
      groups: [[20, 2, 6], [20, 3, 4], [20, 4, 3], [10, 4, 6]]
    inputs: {x: {shape: [1, 4, 5, 12]}}
    operations:
      - {op: RESHAPE, inputs: [x], params: {shape: $groups}, outputs: [grouped]}
      - {op: TRANSPOSE, inputs: [grouped], params: {perm: [0, 2, 1]}, outputs: [shuffled]}
      - {op: RESHAPE, inputs: [shuffled], params: {shape: [1, 4, 5, 12]}, outputs: [y]}
    variations: [quant8]

  - name: split_then_join
    description: The parts come back in another order or along another axis, so the pair doesn't cancel.
    matrix:
      split: [0, 1, 3]
      join: [1, 3]
      parts: [[a, b, c], [c, a, b], [b, b, a]]
    inputs: {x: {shape: [3, 6, 2, 9]}}
    operations:
      - {op: SPLIT, inputs: [x], params: {axis: $split, splits: 3}, outputs: [a, b, c]}
      - {op: CONCATENATION, inputs: $parts, params: {axis: $join}, outputs: [y]}
    variations: [quant8]
    tagged: {smoke: ["split=3,join=3,parts=cxaxb,quant8"]}

  - name: joined_branches
    description: Three branches of odd widths write straight into their parts of one tensor, as in Inception.
    matrix:
      shape: [[1, 5, 4, 3], [3, 2, 7, 3]]
      outputs: [{name: joined, are: {y: {}}}, {name: branch_too, are: {y: {}, wide: {}}}]
    inputs: {x: {shape: $shape}}
    constants:
      point: {shape: [5, 1, 1, 3]}
      point_bias: {shape: [5]}
      window: {shape: [9, 2, 2, 3]}
      window_bias: {shape: [9]}
    operations:
      - {op: CONV_2D, inputs: [x, point, point_bias], params: {activation: relu}, outputs: [narrow]}
      - {op: CONV_2D, inputs: [x, window, window_bias], params: {padding: same}, outputs: [wide]}
      - {op: MAX_POOL_2D, inputs: [x], params: {filter: 3, padding: same}, outputs: [pooled]}
      - {op: CONCATENATION, inputs: [narrow, wide, pooled], params: {axis: 3}, outputs: [y]}
    outputs: $outputs.are
    variations: [float16, quant8, per_channel, unknown_shapes]
    tagged: {smoke: ["shape=3x2x7x3,outputs=branch_too,per_channel"]}

  - name: nested_joins
    description: Two joins merge into one only where their axes agree.
    tagged: {smoke: ["axes=inner_then_outer"]}
    matrix:
      axes:
        - {name: same, first: 1, second: 1, c: [2, 1, 5]}
        - {name: inner_then_outer, first: 2, second: 0, c: [1, 3, 10]}
        - {name: outer_then_inner, first: 0, second: 2, c: [4, 3, 2]}
    inputs: {a: {shape: [2, 3, 5]}, b: {shape: [2, 3, 5]}, c: {shape: $axes.c}}
    operations:
      - {op: CONCATENATION, inputs: [a, b], params: {axis: $axes.first}, outputs: [ab]}
      - {op: CONCATENATION, inputs: [c, ab], params: {axis: $axes.second}, outputs: [y]}
    variations: [float16, quant8]

  - name: nothing_but_views
    description: Every operation can be optimized away, and the input must still reach both outputs.
    inputs: {x: {shape: [3, 1, 5]}}
    operations:
      - {op: SQUEEZE, inputs: [x], params: {axes: [1]}, outputs: [squeezed]}
      - {op: EXPAND_DIMS, inputs: [squeezed], params: {axis: 1}, outputs: [expanded]}
      - {op: TRANSPOSE, inputs: [expanded], params: {perm: [0, 1, 2]}, outputs: [y]}
      - {op: RESHAPE, inputs: [y], params: {shape: [3, 1, 5]}, outputs: [z]}
    outputs: {y: {}, z: {}}
    variations: [[float16, quant8, quant8_signed], [unknown_shapes]]
    tagged: {smoke: [quant8]}

  - name: transposed_factor
    description: A TRANSPOSE folds into BATCH_MATMUL's flag, which may be set already.
    tagged: {smoke: ["perm=0x2x1,factors=bxturned,flag=true"]}
    matrix:
      perm: [[0, 2, 1], [1, 0, 2]]
      factors: [[turned, b], [b, turned]]
      flag: [false, true]
    inputs: {a: {shape: [4, 4, 4]}, b: {shape: [4, 4, 4]}}
    operations:
      - {op: TRANSPOSE, inputs: [a], params: {perm: $perm}, outputs: [turned]}
      - {op: BATCH_MATMUL, inputs: $factors, params: {transpose_a: false, transpose_b: $flag}, outputs: [y]}
    variations: [quant8_signed]
