# Each case shows the planted fault that it is named for, and those in its tags.
definitions:
  q8: &q8 {type: quant8_asymm, scale: 0.5, zero_point: 128}
  s8: &s8 {type: quant8_asymm_signed, scale: 0.5, zero_point: 0}
  counting: &counting
    small:
      op: LESS
      inputs: {i: {type: int32, shape: [1]}}
      constants: {limit: {type: int32, data: [101]}}
    count:
      op: ADD
      inputs: {i: {type: int32, shape: [1]}}
      constants: {one: {type: int32, data: [1]}}

cases:
  - name: padding_mirrored
    op: CONV_2D
    inputs: {x: {shape: [1, 4, 4, 1]}, w: {shape: [1, 2, 2, 1]}, b: {shape: [1]}}
    params: {padding: same}
  - name: same_padding_as_nhwc
    op: CONV_2D
    inputs: {x: {shape: [1, 2, 5, 6]}, w: {shape: [1, 3, 3, 2]}, b: {shape: [1]}}
    params: {padding: same, stride: 2, layout: nchw}
  - name: transposed_conv_pads_from_input
    op: TRANSPOSE_CONV_2D
    inputs: {x: {shape: [1, 3, 3, 1]}, w: {shape: [1, 3, 3, 1]}, b: {shape: [1]}}
    params: {padding: same, stride: 2, output_shape: [1, 6, 6, 1]}
  - name: transposed_conv_gaps_lack_bias
    op: TRANSPOSE_CONV_2D
    inputs: {x: {shape: [1, 3, 3, 1]}, w: {shape: [1, 1, 1, 1]}, b: {shape: [1]}}
    params: {padding: 0, stride: 2}
  - name: wide_padding_clamped
    tags: [dilations_swapped]
    op: CONV_2D
    inputs: {x: {shape: [1, 4, 4, 1]}, w: {shape: [1, 2, 2, 1]}, b: {shape: [1]}}
    params: {padding: 3, dilation: {height: 1, width: 2}}
  - name: same_padding_ignores_dilation
    op: CONV_2D
    inputs: {x: {shape: [1, 5, 5, 1]}, w: {shape: [1, 3, 3, 1]}, b: {shape: [1]}}
    params: {padding: same, dilation: 2}
  - name: strides_swapped
    tags: [pointwise_conv_ignores_stride]
    op: CONV_2D
    inputs: {x: {shape: [1, 5, 5, 1]}, w: {shape: [1, 1, 1, 1]}, b: {shape: [1]}}
    params: {stride: {height: 1, width: 2}}
  - name: depthwise_stride_2_shifted
    op: DEPTHWISE_CONV_2D
    inputs:
      x: {<<: *q8, shape: [1, 5, 5, 2]}
      w: {<<: *q8, shape: [1, 3, 3, 2]}
      b: {type: int32, shape: [2]}
    params: {padding: same, stride: 2}
    outputs: {y: {scale: 100, zero_point: 128}}
  - name: depthwise_7x7_loses_taps
    op: DEPTHWISE_CONV_2D
    inputs:
      x: {<<: *q8, shape: [1, 8, 8, 2]}
      w: {<<: *q8, shape: [1, 7, 7, 2]}
      b: {type: int32, shape: [2]}
    outputs: {y: {scale: 200, zero_point: 128}}
  - name: depthwise_multiplier_order
    op: DEPTHWISE_CONV_2D
    inputs: {x: {shape: [1, 2, 2, 2]}, w: {shape: [1, 1, 1, 6]}, b: {shape: [6]}}
    params: {multiplier: 3}
  - name: grouped_conv_repeats_bias
    op: GROUPED_CONV_2D
    inputs: {x: {shape: [1, 2, 2, 3]}, w: {shape: [3, 1, 1, 1]}, b: {shape: [3]}}
    params: {groups: 3}
  - name: conv_channel_tail_dropped
    tags: [conv_tile_edge_unwritten]
    op: CONV_2D
    inputs: {x: {shape: [1, 3, 19, 5]}, w: {shape: [1, 3, 3, 5]}, b: {shape: [1]}}
  - name: batches_after_4_repeat
    tags: [weights_must_be_constant, wider_than_a_texture]
    op: CONV_2D
    inputs: {x: {shape: [5, 1, 4097, 1]}, w: {shape: [1, 1, 1, 1]}, b: {shape: [1]}}
  - name: deep_conv_in_float16
    tags: [float16_when_not_relaxed]
    op: CONV_2D
    inputs: {x: {shape: [1, 8, 8, 32]}, w: {shape: [32, 1, 1, 32]}, b: {shape: [32]}}
  - name: average_pool_counts_padding
    op: AVERAGE_POOL_2D
    inputs: {x: {shape: [1, 3, 3, 1]}}
    params: {filter: 3, padding: same}
  - name: average_pool_overflows
    op: AVERAGE_POOL_2D
    inputs: {x: {<<: *q8, shape: [1, 17, 17, 1], data: {fill: 255}}}
    params: {filter: 17}
  - name: average_pool_truncates
    tags: [pool_channel_tail_unwritten]
    op: AVERAGE_POOL_2D
    inputs: {x: {<<: *q8, shape: [1, 12, 12, 17]}}
    params: {filter: 3}
  - name: max_pool_pads_with_zero
    tags: [global_pool_assumed]
    op: MAX_POOL_2D
    inputs: {x: {shape: [1, 2, 5, 4]}}
    params: {filter: 2, padding: same}
  - name: l2_pool_ignores_activation
    tags: [activation_dropped]
    op: L2_POOL_2D
    inputs: {x: {shape: [1, 1, 1, 1], data: [3]}}
    params: {filter: 1, activation: relu1}
  - name: resize_swaps_sides
    tags: [resize_ignores_align_corners, resize_coarse_weights, odd_batch_unwritten]
    op: RESIZE_BILINEAR
    inputs: {x: {shape: [3, 3, 3, 1]}}
    params: {size: {height: 4, width: 8}, align_corners: true}
  - name: resize_half_pixel_only_up
    op: RESIZE_BILINEAR
    inputs: {x: {shape: [1, 5, 5, 1]}}
    params: {size: 2, half_pixel_centers: true}
  - name: quantized_relu1_as_relu
    op: ADD
    inputs: {a: {<<: *s8, shape: [16]}, b: {<<: *s8, shape: [16]}}
    params: {activation: relu1}
    outputs: {y: {scale: 0.1, zero_point: 0}}
  - name: broadcast_swaps_operands
    tags: [broadcast_one_way_only]
    op: SUB
    inputs: {a: {shape: [2, 1]}, b: {shape: [3]}}
  - name: broadcast_skips_batches
    op: MUL
    inputs: {a: {shape: [2, 2, 2, 3]}, b: {shape: [2, 1, 1, 3]}}
  - name: logical_broadcast_as_scalar
    op: LOGICAL_AND
    inputs: {a: {type: bool, data: [[true, true]]}, b: {type: bool, data: [true, false]}}
  - name: int32_through_float
    op: ADD
    inputs: {a: {type: int32, data: [16777217]}, b: {type: int32, data: [2]}}
  - name: int32_division_truncates
    op: DIV
    inputs: {a: {type: int32, data: [-5]}, b: {type: int32, data: [2]}}
  - name: pow_of_negative_base
    op: POW
    inputs: {a: {data: [-2]}, b: {data: [3]}}
  - name: prelu_as_maximum
    op: PRELU
    inputs: {x: {data: [-2]}, alpha: {data: [3]}}
  - name: elu_ignores_alpha
    op: ELU
    inputs: {x: {data: [-2]}}
    params: {alpha: 2}
  - name: floor_through_int32
    op: FLOOR
    inputs: {x: {data: [1e10]}}
  - name: equal_compares_bits
    op: EQUAL
    inputs: {a: {data: [-0.0]}, b: {data: [0.0]}}
  - name: cast_wraps
    op: CAST
    inputs: {x: {data: [300]}}
    outputs: {y: {type: quant8_asymm}}
  - name: requantization_wraps
    op: ADD
    inputs: {a: {<<: *q8, shape: [16]}, b: {<<: *q8, shape: [16]}}
    outputs: {y: {scale: 0.25, zero_point: 128}}
  - name: requantization_truncates
    tags: [accumulator_16_bits]
    op: FULLY_CONNECTED
    inputs:
      x: {<<: *q8, shape: [64, 16]}
      w: {<<: *q8, shape: [64, 16]}
      b: {type: int32, shape: [64]}
    outputs: {y: {scale: 150, zero_point: 128}}
  - name: multiplier_in_q15
    op: FULLY_CONNECTED
    inputs:
      x: {<<: *q8, shape: [1, 1]}
      w: {<<: *q8, shape: [1, 1]}
      b: {type: int32, data: [2000000]}
    outputs: {y: {scale: 6000, zero_point: 128}}
  - name: mul_rounds_toward_zero
    op: MUL
    inputs: {a: {<<: *q8, shape: [2000]}, b: {<<: *q8, shape: [2000]}}
    outputs: {y: {scale: 33, zero_point: 128}}
  - name: quantize_truncates
    op: QUANTIZE
    inputs: {x: {shape: [2000]}}
    outputs: {y: {<<: *q8, scale: 0.01}}
  - name: accumulator_24_bits
    op: CONV_2D
    inputs:
      x: {<<: *q8, shape: [1, 1, 1, 200], zero_point: 0, data: {fill: 255}}
      w: {<<: *q8, shape: [1, 1, 1, 200], zero_point: 0, data: {fill: 255}}
      b: {type: int32, shape: [1]}
    outputs: {y: {scale: 40000, zero_point: 128}}
  - name: bias_16_bits
    op: DEPTHWISE_CONV_2D
    inputs:
      x: {<<: *q8, shape: [1, 1, 1, 1]}
      w: {<<: *q8, shape: [1, 1, 1, 1]}
      b: {type: int32, data: [100000]}
    outputs: {y: {scale: 400, zero_point: 128}}
  - name: multiplier_above_1_clamped
    op: FULLY_CONNECTED
    inputs:
      x: {<<: *q8, shape: [1, 1], data: [133]}
      w: {<<: *q8, shape: [1, 1], data: [133]}
      b: {type: int32, data: [0]}
    outputs: {y: {scale: 0.125, zero_point: 128}}
  - name: per_channel_wrong_dimension
    op: DEPTHWISE_CONV_2D
    inputs:
      x: {<<: *q8, shape: [1, 2, 2, 2]}
      w: {type: quant8_symm_per_channel, data: [[[[90, 90]]]], channel_scales: [1, 0.1], channel_dim: 3}
      b: {type: int32, shape: [2]}
    outputs: {y: {scale: 50, zero_point: 128}}
  - name: signed_weights_assumed_symmetric
    op: FULLY_CONNECTED
    inputs:
      x: {<<: *s8, shape: [2, 4]}
      w: {<<: *s8, shape: [2, 4], zero_point: 60}
      b: {type: int32, shape: [2]}
    outputs: {y: {scale: 60, zero_point: 0}}
  - name: pad_ignores_zero_point
    tags: [pad_channels_at_the_end]
    op: PAD
    inputs: {x: {<<: *q8, shape: [1, 1, 1, 2]}}
    params: {paddings: [[0, 0], [0, 0], [0, 0], [1, 0]]}
  - name: add_loses_finer_operand
    op: ADD
    inputs: {a: {<<: *q8, shape: [8], data: {fill: 128}}, b: {<<: *q8, shape: [8], scale: 0.001}}
    outputs: {y: {scale: 0.001, zero_point: 128}}
  - name: concatenation_skips_rescaling
    op: CONCATENATION
    inputs: {a: {<<: *q8, shape: [4]}, b: {<<: *q8, shape: [4], zero_point: 100}}
    outputs: {y: {scale: 0.5, zero_point: 128}}
  - name: comparison_ignores_scales
    op: LESS
    inputs:
      a: {<<: *q8, shape: [1], data: [140]}
      b: {<<: *q8, shape: [1], scale: 4, data: [135]}
  - name: select_skips_rescaling
    op: SELECT
    inputs:
      which: {type: bool, data: [false]}
      a: {<<: *q8, shape: [1]}
      b: {<<: *q8, shape: [1], scale: 1, data: [150]}
    outputs: {y: {scale: 0.5, zero_point: 128}}
  - name: matmul_in_tf32
    tags: [matmul_both_transposed]
    op: BATCH_MATMUL
    inputs: {a: {shape: [4, 20]}, b: {shape: [20, 4]}}
    params: {transpose_a: true, transpose_b: true}
  - name: relaxed_in_bfloat16
    op: SUB
    inputs: {a: {shape: [64], data: {uniform: [8, 9]}}, b: {data: [8]}}
    relaxed: true
  - name: float32_in_half_range
    op: ADD
    inputs: {a: {data: [60000]}, b: {data: [60000]}}
  - name: copies_through_float16
    tags: [transpose_inverts_permutation]
    op: TRANSPOSE
    inputs: {x: {shape: [2, 3, 4, 2]}}
    params: {perm: [1, 2, 0, 3]}
  - name: coarse_exp
    tags: [vector_tail_unwritten]
    op: EXP
    inputs: {x: {shape: [129]}}
  - name: coarse_tanh
    tags: [tanh_overflows]
    op: TANH
    inputs: {x: {data: [1.5, 50]}}
  - name: coarse_reciprocal
    op: SQRT
    inputs: {x: {data: [2, 3, 5]}}
  - name: sin_without_range_reduction
    op: SIN
    inputs: {x: {data: [300]}}
  - name: softmax_overflows
    op: SOFTMAX
    inputs: {x: {data: [[100, 101]]}}
  - name: variance_in_float16
    tags: [instance_norm_fixed_epsilon]
    op: INSTANCE_NORMALIZATION
    inputs: {x: {shape: [1, 3, 3, 2], data: {uniform: [4, 6]}}}
    params: {epsilon: 0.1}
  - name: fully_connected_flattens_as_nchw
    tags: [fully_connected_row_tail, many_channels_reuse_bias]
    op: FULLY_CONNECTED
    inputs: {x: {shape: [1, 2, 5, 7]}, w: {shape: [257, 70]}, b: {shape: [257]}}
  - name: fully_connected_fails_on_columns
    op: FULLY_CONNECTED
    inputs: {x: {shape: [1, 3, 1, 1]}, w: {shape: [2, 3]}, b: {shape: [2]}}
  - name: softmax_ignores_beta
    op: SOFTMAX
    inputs: {x: {<<: *q8, shape: [1, 2], data: [130, 140]}}
    params: {beta: 0.1}
  - name: softmax_long_row
    op: LOG_SOFTMAX
    inputs: {x: {shape: [1, 1100]}}
  - name: negative_axis_unsigned
    op: SOFTMAX
    inputs: {x: {shape: [2, 3]}}
    params: {axis: -2}
  - name: lrn_alpha_divided
    op: LOCAL_RESPONSE_NORMALIZATION
    inputs: {x: {shape: [1, 1, 1, 4]}}
  - name: l2_normalization_large_epsilon
    op: L2_NORMALIZATION
    inputs: {x: {data: [[3e-4, 4e-4]]}}
  - name: mean_counts_repeated_axes
    tags: [reduce_sum_tail_dropped]
    op: MEAN
    inputs: {x: {shape: [2, 33]}}
    params: {axes: [1, 1]}
  - name: reduce_max_starts_at_zero
    tags: [single_element_crashes]
    op: REDUCE_MAX
    inputs: {x: {data: [-1]}}
    params: {axes: [0]}
  - name: argmax_index_8_bits
    tags: [argmax_index_in_float16]
    inputs: {x: {<<: *q8, shape: [1], data: [200]}}
    operations:
      - {op: PAD, inputs: [x], params: {paddings: [[2049, 0]]}, outputs: [row]}
      - {op: ARGMAX, inputs: [row], params: {axis: 0}, outputs: [y]}
  - name: topk_unsorted
    op: TOPK_V2
    inputs: {x: {shape: [20]}}
    params: {k: 17}
  - name: strided_slice_shrink_forgets_reversal
    tags: [strided_slice_mask_with_reversal]
    op: STRIDED_SLICE
    inputs: {x: {shape: [2, 4]}}
    params: {begin: [0, 0], end: [1, 0], strides: [1, -1], begin_mask: 2, shrink_axis_mask: 1}
  - name: slice_ignores_batch_offset
    op: SLICE
    inputs: {x: {shape: [2, 1, 1, 2]}}
    params: {begin: [1, 0, 0, 0], size: [1, 1, 1, 2]}
  - name: gather_index_16_bits
    op: GATHER
    inputs: {x: {shape: [65537]}, i: {type: int32, data: [65536]}}
  - name: pad_value_ignored
    op: PAD_V2
    inputs: {x: {type: float16, shape: [2]}}
    params: {paddings: [[1, 1]], value: 3}
  - name: mirror_pad_always_symmetric
    op: MIRROR_PAD
    inputs: {x: {shape: [3]}}
    params: {paddings: [[1, 1]]}
  - name: depth_to_space_channel_order
    op: DEPTH_TO_SPACE
    inputs: {x: {shape: [1, 1, 1, 18]}}
    params: {block_size: 3}
  - name: concatenation_of_many
    inputs: {x: {shape: [1]}}
    operations:
      - {op: CONCATENATION, inputs: [x, x, x, x, x, x, x, x, x], outputs: [y]}
  - name: split_unaligned_channels
    op: SPLIT
    inputs: {x: {shape: [1, 1, 1, 6]}}
    params: {axis: 3, splits: 2}
  - name: tile_repeats_elements
    op: TILE
    inputs: {x: {shape: [1, 1, 1, 2]}}
    params: {multiples: [1, 1, 1, 2]}
  - name: hashtable_miss_takes_neighbor
    op: HASHTABLE_LOOKUP
    inputs:
      lookups: {type: int32, data: [15]}
      keys: {type: int32, data: [10, 20]}
      values: {shape: [2, 2]}
  - name: lsh_ignores_weights
    op: LSH_PROJECTION
    inputs:
      seeds: {shape: [4, 4]}
      x: {type: int32, data: [7, -2, 30]}
      weights: {data: [-1, -1, -1]}
    params: {projection: dense}
  - name: multinomial_reuses_first_row
    op: RANDOM_MULTINOMIAL
    inputs: {x: {data: [[0, 5], [5, 0]]}}
    params: {samples: 4000, seeds: [1, 2]}
  - name: roi_ignores_batch_index
    tags: [roi_align_samples_swapped]
    op: ROI_ALIGN
    inputs:
      x: {shape: [2, 5, 5, 1]}
      boxes: {data: [[0, 0, 4, 3]]}
      images: {type: int32, data: [1]}
    params: {size: 1, samples: {height: 1, width: 3}}
  - name: nms_ignores_sigma
    op: BOX_WITH_NMS_LIMIT
    inputs:
      scores: {data: [[0, 0.9], [0, 0.8]]}
      boxes: {data: [[0, 0, 0, 0, 0, 0, 4, 4], [0, 0, 0, 0, 0, 0, 4, 3]]}
      images: {type: int32, data: [0, 0]}
    params: {kernel: gaussian, sigma: 2}
  - name: proposals_ignore_min_size
    op: GENERATE_PROPOSALS
    inputs:
      scores: {data: [[[[0.25, 0.75]]]]}
      deltas: {shape: [1, 1, 1, 8], data: {fill: 0}}
      anchors: {data: [[0, 0, 2, 2], [0, 0, 6, 6]]}
      sizes: {data: [[8, 8]]}
    params: {min_size: 3}
  - name: postprocessing_shares_scales
    op: DETECTION_POSTPROCESSING
    inputs:
      scores: {data: [[[0, 0.9]]]}
      deltas: {data: [[[0.5, 0.5, 0, 0]]]}
      anchors: {data: [[1, 2, 2, 4]]}
    params: {max_detections: 1, scale_x: 2}
  - name: lstm_ignores_cell_clip
    tags: [lstm_ignores_projection_clip, lstm_ignores_projection_bias, lstm_always_tanh, cifg_drops_peepholes]
    op: LSTM
    inputs:
      input: {shape: [8, 2]}
      input_to_forget: {shape: [2, 2]}
      input_to_cell: {shape: [2, 2]}
      input_to_output: {shape: [2, 2]}
      recurrent_to_forget: {shape: [2, 2]}
      recurrent_to_cell: {shape: [2, 2]}
      recurrent_to_output: {shape: [2, 2]}
      cell_to_forget: {shape: [2]}
      cell_to_output: {shape: [2]}
      forget_bias: {shape: [2]}
      cell_bias: {shape: [2]}
      output_bias: {shape: [2]}
      projection: {shape: [2, 2]}
      projection_bias: {data: [2, 0.1]}
      output_state: {shape: [8, 2]}
      cell_state: {shape: [8, 2]}
    params: {activation: sigmoid, cell_clip: 0.4, projection_clip: 0.8}
    by_name: true
  - name: sequence_ignores_initial_state
    tags: [long_sequence_fails]
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    inputs:
      x: {shape: [2, 17, 2]}
      w: {shape: [2, 2]}
      r: {shape: [2, 2]}
      b: {shape: [2]}
      state: {shape: [2, 2]}
  - name: backward_cell_shares_state
    op: BIDIRECTIONAL_SEQUENCE_RNN
    inputs:
      input: {shape: [2, 2, 2]}
      fw_input_weights: {shape: [2, 2]}
      fw_recurrent_weights: {shape: [2, 2]}
      fw_bias: {shape: [2]}
      fw_state: {shape: [2, 2]}
      bw_input_weights: {shape: [2, 2]}
      bw_recurrent_weights: {shape: [2, 2]}
      bw_bias: {shape: [2]}
      bw_state: {shape: [2, 2]}
    by_name: true
  - name: svdf_ignores_bias
    op: SVDF
    inputs:
      x: {shape: [2, 2]}
      features: {shape: [2, 2]}
      times: {shape: [2, 2]}
      bias: {shape: [2]}
      state: {shape: [2, 4]}
  - name: element_index_16_bits
    tags: [large_tensor_hangs]
    op: NEG
    inputs: {x: {shape: [262145]}}
  - name: empty_input_crashes
    inputs: {x: {shape: [2]}}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [0], size: [0]}, outputs: [none]}
      - {op: CONCATENATION, inputs: [none, x], outputs: [y]}
  - name: rank_5_loses_a_dimension
    op: MAXIMUM
    inputs: {a: {shape: [2, 1, 1, 1, 2]}, b: {data: [-1]}}
  - name: quantize_then_concatenation_crashes
    tags: [requantization_elided]
    inputs: {x: {<<: *q8, shape: [4]}}
    operations:
      - {op: DEQUANTIZE, inputs: [x], outputs: [real]}
      - {op: QUANTIZE, inputs: [real], outputs: [q]}
      - {op: CONCATENATION, inputs: [q, q], outputs: [y]}
    temporaries: {q: {<<: *q8, scale: 2}}
    outputs: {y: {scale: 2, zero_point: 128}}
  - name: second_activation_lost
    tags: [same_operand_twice]
    inputs: {x: {data: [0.25, 3]}}
    operations:
      - {op: ADD, inputs: [x, x], params: {activation: relu}, outputs: [t]}
      - {op: RELU1, inputs: [t], outputs: [y]}
  - name: padding_fused_as_zeros
    tags: [residual_fused_before_activation]
    inputs: {x: {shape: [1, 2, 2, 1]}, w: {data: [[[[1]]]]}, b: {data: [0]}, z: {data: [-2]}}
    operations:
      - {op: PAD_V2, inputs: [x], params: {paddings: [[0, 0], [1, 1], [0, 0], [0, 0]], value: 3}, outputs: [padded]}
      - {op: CONV_2D, inputs: [padded, w, b], params: {activation: relu}, outputs: [t]}
      - {op: ADD, inputs: [t, z], outputs: [y]}
  - name: transposes_cancelled
    inputs: {x: {shape: [2, 3, 4]}}
    operations:
      - {op: TRANSPOSE, inputs: [x], params: {perm: [1, 0, 2]}, outputs: [t]}
      - {op: TRANSPOSE, inputs: [t], params: {perm: [0, 2, 1]}, outputs: [y]}
  - name: long_model_gives_zeros
    inputs: {x: {shape: [2]}}
    operations:
      - {op: NEG, inputs: [x], outputs: [a]}
      - {op: NEG, inputs: [a], outputs: [b]}
      - {op: NEG, inputs: [b], outputs: [c]}
      - {op: NEG, inputs: [c], outputs: [d]}
      - {op: NEG, inputs: [d], outputs: [e]}
      - {op: NEG, inputs: [e], outputs: [f]}
      - {op: NEG, inputs: [f], outputs: [g]}
      - {op: NEG, inputs: [g], outputs: [h]}
      - {op: NEG, inputs: [h], outputs: [y]}
  - name: in_place_overwrites_shared_tensor
    tags: [output_not_readable]
    inputs: {x: {shape: [2]}}
    operations:
      - {op: ABS, inputs: [x], outputs: [t]}
      - {op: NEG, inputs: [t], outputs: [u]}
      - {op: MUL, inputs: [t, u], outputs: [y]}
    outputs: {t: {}, y: {}}
  - name: unknown_dimension_taken_as_1
    inputs: {x: {shape: [2, 2]}}
    operations:
      - {op: ABS, inputs: [x], outputs: [t]}
      - {op: NEG, inputs: [t], outputs: [y]}
    temporaries: {t: {shape: [0, 2]}}
  - name: shared_constant_offset
    op: ADD
    inputs: {a: {shape: [3]}}
    constants: {b: {shape: [3], storage: shared}}
  - name: copied_constant_cut
    op: ADD
    inputs: {a: {shape: [40]}}
    constants: {b: {shape: [40]}}
  - name: while_runs_at_least_once
    inputs: {i: {type: int32, data: [200]}}
    operations:
      - {op: WHILE, inputs: [small, count, i], outputs: [y]}
    subgraphs: *counting
  - name: while_stops_at_100
    inputs: {i: {type: int32, data: [0]}}
    operations:
      - {op: WHILE, inputs: [small, count, i], outputs: [y]}
    subgraphs: *counting
  - name: nested_if_takes_then
    subgraphs:
      negate: {op: NEG, inputs: {x: {shape: [1]}}}
      keep: {op: ABS, inputs: {x: {shape: [1]}}}
      choose:
        inputs: {c: {type: bool, shape: [1]}, x: {shape: [1]}}
        operations:
          - {op: IF, inputs: [c, negate, keep, x], outputs: [y]}
    inputs: {c: {type: bool, data: [false]}, x: {data: [2]}}
    operations:
      - {op: IF, inputs: [c, choose, choose, c, x], outputs: [y]}
  - name: accepts_any_activation
    op: ADD
    inputs: {a: {shape: [2]}, b: {shape: [2]}}
    params: {activation: 7}
    expect_error: true
    outputs: {y: {shape: [2]}}
  - name: accepts_any_axis
    op: SOFTMAX
    inputs: {x: {shape: [2, 2]}}
    params: {axis: 2}
    expect_error: true
    outputs: {y: {shape: [2, 2]}}
  - name: accepts_any_bias
    op: FULLY_CONNECTED
    inputs: {x: {shape: [2, 2]}, w: {shape: [2, 2]}, b: {shape: [3]}}
    expect_error: true
    outputs: {y: {shape: [2, 2]}}
  - name: accepts_any_output
    op: NEG
    inputs: {x: {shape: [2]}}
    expect_error: true
    outputs: {y: {shape: [3]}}
  - {name: output_tail_unwritten, op: SUB, inputs: {a: {shape: [3]}, b: {shape: [3]}}}
  - name: accepts_any_stride
    op: AVERAGE_POOL_2D
    inputs: {x: {shape: [1, 1, 1, 1]}}
    params: {filter: 1, stride: 0}
    expect_error: true
    outputs: {y: {shape: [1, 1, 1, 1]}}
  - name: accepts_lookup_out_of_bounds
    op: EMBEDDING_LOOKUP
    inputs: {lookups: {type: int32, data: [2]}, values: {shape: [2, 2]}}
    expect_error: true
    outputs: {y: {shape: [1, 2]}}
