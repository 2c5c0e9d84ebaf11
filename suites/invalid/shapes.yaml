# Each case breaks one rule of NNAPI's documentation, and is otherwise valid.
definitions:
  one_input: &one_input
    op: $mistake.op
    inputs: {x: {shape: [2, 4, 6, 3]}}
    params: $mistake.params
    outputs: {y: {shape: $mistake.y}}
    expect_error: true
  stored: &stored {type: quant8_asymm, shape: [2, 4, 6, 3], scale: 0.5, zero_point: 128}
  rescaled: &rescaled
    op: $move.op
    inputs: {x: *stored}
    params: $move.params
    outputs: {y: {<<: *stored, shape: $move.y, scale: 0.25}}
    expect_error: true
  none: &none [0, 0]

cases:
  - name: reshape
    description: The new shape holds the same number of elements, has at most one -1, and is the output's.
    matrix:
      mistake:
        - {name: fewer, op: RESHAPE, params: {shape: [2, 70]}, y: [2, 70]}
        - {name: more, op: RESHAPE, params: {shape: [2, 73]}, y: [2, 73]}
        - {name: remainder, op: RESHAPE, params: {shape: [5, -1]}, y: [5, 28]}
        - {name: two_open_sizes, op: RESHAPE, params: {shape: [-1, -1]}, y: [1, 144]}
        - {name: output, op: RESHAPE, params: {shape: [2, 72]}, y: [72, 2]}
    <<: *one_input
    tagged: {smoke: [mistake=more]}

  - name: dimensions
    description: Only dimensions of size 1 are squeezed, a new one lies within the rank, and an order names each once.
    matrix:
      mistake:
        - {name: squeeze_size_2, op: SQUEEZE, params: {axes: [0]}, y: [4, 6, 3]}
        - {name: squeeze_past_rank, op: SQUEEZE, params: {axes: [4]}, y: [2, 4, 6, 3]}
        - {name: expand_past_rank, op: EXPAND_DIMS, params: {axis: 5}, y: [2, 4, 6, 3, 1]}
        - {name: expand_before_rank, op: EXPAND_DIMS, params: {axis: -6}, y: [1, 2, 4, 6, 3]}
        - {name: short_order, op: TRANSPOSE, params: {perm: [1, 0, 2]}, y: [4, 2, 6, 3]}
        - {name: order_past_rank, op: TRANSPOSE, params: {perm: [0, 1, 2, 4]}, y: [2, 4, 6, 3]}
        - {name: inverse_order, op: TRANSPOSE, params: {perm: [0, 3, 1, 2]}, y: [2, 6, 3, 4]}
    <<: *one_input

  - name: blocks
    description: Blocks and groups divide the dimensions that they cut.
    matrix:
      mistake:
        - {name: depth, op: DEPTH_TO_SPACE, params: {block_size: 2}, y: [2, 8, 12, 1]}
        - {name: height, op: SPACE_TO_DEPTH, params: {block_size: 3}, y: [2, 1, 2, 27]}
        - {name: width, op: SPACE_TO_DEPTH, params: {block_size: 4}, y: [2, 1, 1, 48]}
        - {name: space_to_depth_output, op: SPACE_TO_DEPTH, params: {block_size: 2}, y: [2, 3, 2, 12]}
        - {name: batch_to_space_output, op: BATCH_TO_SPACE_ND, params: {block_shape: [2, 1]}, y: [1, 4, 12, 3]}
        - {name: space_to_batch_output, op: SPACE_TO_BATCH_ND, params: {block_shape: [2, 3]}, y: [6, 2, 4, 3]}
        - {name: groups, op: CHANNEL_SHUFFLE, params: {groups: 2}, y: [2, 4, 6, 3]}
    <<: *one_input

  - name: padding
    description: There is a pair for each dimension, the output grows by them, and a mirror image fits in the input.
    matrix:
      mistake:
        - {name: too_few_pairs, op: PAD, params: {paddings: [*none, [1, 1]]}, y: [2, 6, 6, 3]}
        - {name: output, op: PAD, params: {paddings: [*none, [1, 1], *none, *none]}, y: [2, 5, 6, 3]}
        - {name: value_output, op: PAD_V2, params: {paddings: [*none, [1, 1], *none, *none], value: 1}, y: [2, 4, 8, 3]}
        - {name: reflect, op: MIRROR_PAD, params: {paddings: [*none, [4, 0], *none, *none]}, y: [2, 8, 6, 3]}
        - name: symmetric
          op: MIRROR_PAD
          params: {paddings: [*none, [0, 5], *none, *none], mode: symmetric}
          y: [2, 9, 6, 3]
        - {name: mode, op: MIRROR_PAD, params: {paddings: [*none, [1, 1], *none, *none], mode: 2}, y: [2, 6, 6, 3]}
    <<: *one_input

  - name: slices
    description: A slice lies within its input, has an entry for each dimension, and no stride of 0.
    matrix:
      mistake:
        - {name: past_the_end, op: SLICE, params: {begin: [0, 2, 0, 0], size: [2, 3, 6, 3]}, y: [2, 3, 6, 3]}
        - {name: short_begin, op: SLICE, params: {begin: [0, 0, 0], size: [1, 1, 1, 1]}, y: [1, 1, 1, 1]}
        - {name: slice_output, op: SLICE, params: {begin: &origin [0, 0, 0, 0], size: [1, 2, 3, 1]}, y: [1, 3, 2, 1]}
        - name: stride_0
          op: STRIDED_SLICE
          params: {begin: *origin, end: &ones [1, 1, 1, 1], strides: [1, 0, 1, 1]}
          y: *ones
        - {name: short_end, op: STRIDED_SLICE, params: {begin: *origin, end: [1, 1, 1]}, y: *ones}
        - name: shrink_two_elements
          op: STRIDED_SLICE
          params: {begin: *origin, end: [2, 1, 1, 1], shrink_axis_mask: 1}
          y: [1, 1, 1]
        - {name: reverse_past_rank, op: REVERSE, params: {axis: [4]}, y: [2, 4, 6, 3]}
        - {name: reverse_two_axes, op: REVERSE, params: {axis: [1, 2]}, y: [2, 4, 6, 3]}
        - {name: tile_output, op: TILE, params: {multiples: [1, 2, 1, 1]}, y: [4, 4, 6, 3]}
    <<: *one_input

  - name: too_many_multiples
    description: TILE takes one multiple for each dimension.
    matrix:
      mistake: [{name: five, op: TILE, params: {multiples: [1, 1, 1, 1, 2]}, y: [2, 4, 6, 3]}]
    <<: *one_input

  - name: axis_out_of_range
    description: An axis lies in [-rank, rank).
    tagged: {smoke: ["op=SOFTMAX,axis=2"]}
    matrix:
      op: [SOFTMAX, LOG_SOFTMAX, L2_NORMALIZATION, LOCAL_RESPONSE_NORMALIZATION]
      axis: [2, -3]
    op: $op
    inputs: {x: {shape: [2, 3]}}
    params: {axis: $axis}
    outputs: {y: {shape: [2, 3]}}
    expect_error: true

  - name: reduction
    description: Axes lie in [-rank, rank), and reduced dimensions stay only with `keep_dims`.
    matrix:
      op: [REDUCE_SUM, REDUCE_PROD, REDUCE_MAX, REDUCE_MIN]
      mistake:
        - {name: axis_past_rank, params: {axes: [3], keep_dims: true}, y: [1, 3, 4]}
        - {name: axis_before_rank, params: {axes: [-4], keep_dims: true}, y: [2, 3, 1]}
        - {name: dimension_kept, params: {axes: [1]}, y: [2, 1, 4]}
    op: $op
    inputs: {x: {shape: [2, 3, 4]}}
    params: $mistake.params
    outputs: {y: {shape: $mistake.y}}
    expect_error: true

  - name: mean_output
    description: MEAN's reduced dimensions stay with `keep_dims`, and only then.
    matrix:
      mistake:
        - {name: kept, op: MEAN, params: {axes: [1, 2]}, y: [2, 1, 1, 3]}
        - {name: dropped, op: MEAN, params: {axes: [1, 2], keep_dims: true}, y: [2, 3]}
    <<: *one_input

  - name: mean_axis
    description: MEAN's axes lie in [-rank, rank).
    matrix:
      mistake: [{name: before_rank, op: MEAN, params: {axes: [-5], keep_dims: true}, y: [2, 4, 6, 1]}]
    <<: *one_input

  - name: ranking
    description: The axis lies in [-rank, rank), and is dropped from the output.
    matrix:
      op: [ARGMAX, ARGMIN]
      mistake: [{name: axis, axis: 3, y: [3, 4]}, {name: dimension_kept, axis: 1, y: [2, 1, 4]}]
    op: $op
    inputs: {x: {shape: [2, 3, 4]}}
    params: {axis: $mistake.axis}
    outputs: {y: {type: int32, shape: $mistake.y}}
    expect_error: true

  - name: top_k_outputs
    description: Both outputs of TOPK_V2 hold k elements of each row.
    matrix:
      mistake: [{name: values, values: [2, 3], indices: [2, 2]}, {name: indices, values: [2, 2], indices: [2, 3]}]
    op: TOPK_V2
    inputs: {x: {shape: [2, 5]}}
    params: {k: 2}
    outputs: {values: {shape: $mistake.values}, indices: {type: int32, shape: $mistake.indices}}
    expect_error: true

  - name: joining
    description: Joined tensors agree in every other dimension, and the axis lies within the rank.
    matrix:
      mistake:
        - {name: other_dimension, op: CONCATENATION, b: [2, 4], axis: 0, y: [4, 3]}
        - {name: other_rank, op: CONCATENATION, b: [2, 3, 1], axis: 0, y: [4, 3]}
        - {name: axis, op: CONCATENATION, b: [2, 3], axis: 2, y: [4, 3]}
        - {name: output, op: CONCATENATION, b: [2, 3], axis: 1, y: [4, 3]}
        - {name: pack_shapes, op: PACK, b: [3, 2], axis: 0, y: [2, 2, 3]}
        - {name: pack_axis, op: PACK, b: [2, 3], axis: 3, y: [2, 3, 2]}
        - {name: pack_negative_axis, op: PACK, b: [2, 3], axis: -1, y: [2, 3, 2]}
    op: $mistake.op
    inputs: {a: {shape: [2, 3]}, b: {shape: $mistake.b}}
    params: {axis: $mistake.axis}
    outputs: {y: {shape: $mistake.y}}
    expect_error: true

  - name: split
    description: The number of parts divides the axis, and is the number of outputs.
    matrix:
      mistake:
        - {name: remainder, x: [2, 7], splits: 2, part: [2, 3]}
        - {name: too_few_outputs, x: [2, 6], splits: 3, part: [2, 2]}
        - {name: output, x: [2, 6], splits: 2, part: [1, 6]}
    op: SPLIT
    inputs: {x: {shape: $mistake.x}}
    params: {axis: 1, splits: $mistake.splits}
    outputs: {a: {shape: $mistake.part}, b: {shape: $mistake.part}}
    expect_error: true

  - name: gather
    description: The axis lies in [-rank, rank), and the indices' dimensions take its place.
    matrix:
      mistake: [{name: axis, axis: 2, y: [2, 3]}, {name: output, axis: 1, y: [2, 3]}]
    inputs: {x: {shape: [4, 3]}, indices: {type: int32, data: [1, 0]}}
    operations:
      - {op: GATHER, inputs: [x, indices], params: {axis: $mistake.axis}, outputs: [y]}
    outputs: {y: {shape: $mistake.y}}
    expect_error: true

  - name: lookup_out_of_bounds
    description: EMBEDDING_LOOKUP must fail, and say so, for a row that isn't there.
    tagged: {smoke: ["row=4"]}
    matrix:
      row: [-1, 4]
    op: EMBEDDING_LOOKUP
    inputs: {lookups: {type: int32, data: [0, $row]}, values: {shape: [4, 3]}}
    outputs: {y: {shape: [2, 3]}}
    expect_error: true

  - name: matmul
    description: The inner dimensions agree, after any transposing.
    matrix:
      mistake:
        - {name: inner, b: [2, 5, 3], params: {}, y: [2, 3, 3]}
        - {name: inner_once_transposed, b: [2, 4, 5], params: {transpose_a: false, transpose_b: true}, y: [2, 3, 5]}
        - {name: output, b: [2, 4, 5], params: {}, y: [2, 5, 3]}
    op: BATCH_MATMUL
    inputs: {a: {shape: [2, 3, 4]}, b: {shape: $mistake.b}}
    params: $mistake.params
    outputs: {y: {shape: $mistake.y}}
    expect_error: true

  - name: rescaling_move
    description: These operations' outputs have their input's scale.
    tagged: {smoke: ["move=max_pool"]}
    matrix:
      move:
        - {name: reshape, op: RESHAPE, params: {shape: [2, 72]}, y: [2, 72]}
        - {name: transpose, op: TRANSPOSE, params: {perm: [3, 2, 1, 0]}, y: [3, 6, 4, 2]}
        - {name: expand_dims, op: EXPAND_DIMS, params: {axis: 0}, y: [1, 2, 4, 6, 3]}
        - {name: pad, op: PAD, params: {paddings: [*none, [1, 1], *none, *none]}, y: [2, 6, 6, 3]}
        - {name: tile, op: TILE, params: {multiples: [2, 1, 1, 1]}, y: [4, 4, 6, 3]}
        - {name: space_to_depth, op: SPACE_TO_DEPTH, params: {block_size: 2}, y: [2, 2, 3, 12]}
        - {name: shuffle, op: CHANNEL_SHUFFLE, params: {groups: 3}, y: [2, 4, 6, 3]}
        - {name: reverse, op: REVERSE, params: {axis: [1]}, y: [2, 4, 6, 3]}
        - {name: relu, op: RELU, params: {}, y: [2, 4, 6, 3]}
        - {name: max_pool, op: MAX_POOL_2D, params: {filter: 2}, y: [2, 3, 5, 3]}
        - {name: average_pool, op: AVERAGE_POOL_2D, params: {filter: 2}, y: [2, 3, 5, 3]}
        - {name: resize, op: RESIZE_BILINEAR, params: {size: 5}, y: [2, 5, 5, 3]}
        - {name: mean, op: MEAN, params: {axes: [1]}, y: [2, 6, 3]}
        - {name: reduce_max, op: REDUCE_MAX, params: {axes: [1]}, y: [2, 6, 3]}
    <<: *rescaled

  - name: rescaling_slice
    description: A slice has its input's scale.
    matrix:
      move:
        - {name: slice, op: SLICE, params: {begin: *origin, size: *ones}, y: *ones}
        - {name: strided_slice, op: STRIDED_SLICE, params: {begin: *origin, end: *ones}, y: *ones}
    <<: *rescaled
