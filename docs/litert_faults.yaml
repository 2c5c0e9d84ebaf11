# Each case shows one fault of ai-edge-litert 2.4.1, on the back end that its tag names.
# litert.md lists them.
cases:
  - name: lrn_window
    description: >
      LOCAL_RESPONSE_NORMALIZATION: The window ends one element short.
    tags: [reference]
    op: LOCAL_RESPONSE_NORMALIZATION
    inputs:
      x: {data: [1]}
    params: {radius: 0}

  - name: compare_coarse
    description: >
      Quantized comparisons: At a scale of 1 or more, they are wrong or abort.
    tags: [reference]
    op: GREATER
    inputs:
      a: {type: quant8_asymm, scale: 2, data: [1]}
      b: {type: quant8_asymm, scale: 2, data: [0]}

  - name: compare_fine
    description: >
      Quantized comparisons: They miss differences under 1/256.
    tags: [reference]
    op: EQUAL
    inputs:
      a: {type: quant8_asymm_signed, scale: 1e-4, data: [0]}
      b: {type: quant8_asymm_signed, scale: 1e-4, data: [5]}

  - name: compare_uint8
    description: >
      EQUAL: It aborts on uint8 with no scale.
    tags: [reference]
    op: EQUAL
    inputs:
      a: {type: uint8, data: [0]}
      b: {type: uint8, data: [0]}

  - name: lstm_no_activation
    description: >
      LSTMs: With no activation, the output is computed from scratch memory.
    tags: [reference]
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {data: [[[0]]]}
      output_state: &zero {data: [[0]]}
      cell_state: *zero
    constants:
      {input_to_forget: *zero, input_to_cell: *zero, input_to_output: *zero,
       recurrent_to_forget: *zero, recurrent_to_cell: *zero, recurrent_to_output: *zero,
       forget_bias: {data: [0]}, cell_bias: {data: [1]}, output_bias: {data: [0]}}
    params: {activation: none}

  - name: lstm_merged_states
    description: >
      BIDIRECTIONAL_SEQUENCE_LSTM: With merged outputs and batches first, it looks for each later batch's
      output state at twice its offset, and so reads and writes past the state's end.
    tags: [reference]
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {data: [[[0]], [[0]]]}
      fw_output_state: &states {data: [[0], [1]]}
      fw_cell_state: *states
      bw_output_state: *states
      bw_cell_state: *states
    constants:
      {fw_input_to_forget: *zero, fw_input_to_cell: *zero, fw_input_to_output: *zero,
       fw_recurrent_to_forget: *zero, fw_recurrent_to_cell: *zero, fw_recurrent_to_output: {data: [[1]]},
       fw_forget_bias: &zero_bias {data: [0]}, fw_cell_bias: *zero_bias, fw_output_bias: *zero_bias,
       bw_input_to_forget: *zero, bw_input_to_cell: *zero, bw_input_to_output: *zero,
       bw_recurrent_to_forget: *zero, bw_recurrent_to_cell: *zero, bw_recurrent_to_output: *zero,
       bw_forget_bias: *zero_bias, bw_cell_bias: *zero_bias, bw_output_bias: *zero_bias}
    params: {activation: tanh, merge_outputs: true, time_major: false}

  - name: int8_lstm_hidden_zero_point
    description: >
      The int8 sequence LSTM: Before a projection, the hidden state's zero point is negated.
    tags: [reference]
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, scale: 1, data: [[[0]]]}
    constants: &cell
      input_to_forget: &zeros {type: quant8_symm, scale: 0.01, data: [[0], [0]]}
      input_to_cell: *zeros
      input_to_output: *zeros
      recurrent_to_forget: *zeros
      recurrent_to_cell: *zeros
      recurrent_to_output: *zeros
      forget_bias: &no_bias {type: int32, data: [0, 0]}
      cell_bias: *no_bias
      output_bias: *no_bias
      projection: {type: quant8_symm, scale: 0.01, data: [[0, 100]]}
      output_state: {type: quant8_asymm_signed, scale: 0.01, data: [[0]]}
      cell_state: {type: quant16_symm, scale: 0.000244140625, data: [[0, 8192]]}
    params: {hidden_scale: 0.002, hidden_zero_point: -100}

  - name: int8_lstm_peepholes
    description: >
      The int8 sequence LSTM: With a projection, only as many units get their peepholes as there are
      outputs.
    tags: [reference]
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, scale: 1, data: [[[0]]]}
    constants:
      <<: *cell
      cell_to_forget: &peephole {type: quant16_symm, scale: 0.001, data: [0, 1000]}
      cell_to_output: *peephole

  - name: int8_lstm_projection_clip
    description: >
      The int8 sequence LSTM: The projection's clip ignores the zero point.
    tags: [reference]
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, scale: 1, data: [[[0]]]}
    constants:
      <<: *cell
      output_state: {type: quant8_asymm_signed, scale: 0.01, zero_point: 50, data: [[50]]}
    params: {projection_clip: 0.5}

  - name: svdf_keeps_time_weights
    description: >
      SVDF: Dynamic-range time weights that are an input are read only in the first execution.
    tags: [reference]
    op: SVDF
    by_name: true
    inputs:
      input: {data: [[1]]}
      time_weights: {type: quant8_symm, scale: 1, data: [[100]]}
      state: {data: [[0]]}
    constants:
      feature_weights: {type: quant8_symm, scale: 1, data: [[1]]}

  - name: rnn_auxiliary_input
    description: >
      BIDIRECTIONAL_SEQUENCE_RNN: It misreads the auxiliary input.
    tags: [reference]
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs: {input: {data: [[[1]]]}, aux_input: {data: [[[0]]]}, fw_state: *zero, bw_state: *zero}
    constants:
      {fw_input_weights: *zero, fw_recurrent_weights: *zero, fw_bias: {data: [0]},
       bw_input_weights: {data: [[1]]}, bw_recurrent_weights: *zero, bw_bias: {data: [0]}}

  - name: rnn_backward_repeats
    description: >
      BIDIRECTIONAL_SEQUENCE_RNN: With dynamic-range weights and time first, the backward pass runs
      once for each step.
    tags: [reference]
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs: {input: {data: [[[0]], [[0]]]}, fw_state: *zero, bw_state: {data: [[1]]}}
    constants:
      fw_input_weights: &none {type: quant8_symm, scale: 1, data: [[0]]}
      fw_recurrent_weights: *none
      fw_bias: {data: [0]}
      bw_input_weights: *none
      bw_recurrent_weights: {type: quant8_symm, scale: 1, data: [[2]]}
      bw_bias: {data: [0]}
    params: {time_major: true, activation: none}

  - name: resize_positions
    description: >
      RESIZE_BILINEAR: In int8 and int16, the step between samples has 10 bits, so positions drift.
    tags: [reference]
    op: RESIZE_BILINEAR
    inputs:
      x: {type: quant16_symm, scale: 1, shape: [1, 1, 2, 1], data: [0, 30000]}
    params: {scale: 2, align_corners: true}

  - name: quantize_overflow
    description: >
      QUANTIZE: It overflows before it clamps.
    tags: [reference]
    op: QUANTIZE
    inputs:
      x: {data: [1e10]}
    outputs:
      y: {type: quant8_asymm, scale: 1}

  - name: int16_overflow
    description: >
      Convolutions, FULLY_CONNECTED: In int16, a result far outside the output's range overflows
      before it is clamped.
    tags: [reference]
    op: FULLY_CONNECTED
    inputs:
      x: {type: quant16_symm, scale: 1, data: [[0]]}
    constants:
      w: {type: quant8_symm, scale: 1, data: [[0]]}
      b: {type: int64, data: [7461312]}
    outputs:
      y: {scale: 3e-5}

  - name: relu6_tiny_scale
    description: >
      RELU6: At a tiny scale, its upper limit overflows.
    tags: [reference]
    op: RELU6
    inputs:
      x: {type: quant8_asymm, scale: 6e-11, data: [255]}

  - name: softmax_512
    description: >
      SOFTMAX: In 8 bits, it aborts on 512 equal values.
    tags: [reference]
    op: SOFTMAX
    inputs:
      x: {type: quant8_asymm_signed, scale: 1, shape: [512], data: {fill: 0}}

  - name: softmax_int16
    description: >
      SOFTMAX: In int16, a large gap between logits overflows.
    tags: [reference]
    op: SOFTMAX
    inputs:
      x: {type: quant16_symm, scale: 3, data: [0, 10816]}
    params: {beta: 10}

  - name: log_softmax_cut_off
    description: >
      LOG_SOFTMAX: In 8 bits, a value near the bottom of the range is cut off too soon.
    tags: [reference]
    op: LOG_SOFTMAX
    inputs:
      x: {type: quant8_asymm_signed, scale: 0.25, data: [73, 0, 0, 10]}

  - name: quantized_div
    description: >
      DIV: In 8 bits, a tiny quotient comes out as the top of the range.
    tags: [reference]
    op: DIV
    inputs:
      a: {type: quant8_asymm, scale: 1, data: [1]}
      b: {type: quant8_asymm, scale: 1, data: [183]}
    outputs:
      y: {scale: 1}

  - name: sqrt_truncates
    description: >
      SQRT: In int8, results are truncated and not rounded.
    tags: [reference]
    op: SQRT
    inputs:
      x: {type: quant8_asymm_signed, scale: 0.03, zero_point: -128, shape: [1024], data: {range: [-128, 128]}}
    outputs:
      y: {scale: 0.011, zero_point: -128}

  - name: uint32_relu1
    description: >
      MUL: In uint32, a fused RELU1 makes every result 1.
    tags: [reference]
    op: MUL
    inputs:
      a: {type: uint32, data: [0]}
      b: {type: uint32, data: [0]}
    params: {activation: relu1}

  - name: one_hot_int64
    description: >
      ONE_HOT: It cuts an int64 index to 32 bits.
    tags: [reference]
    op: ONE_HOT
    inputs:
      index: {type: int64, data: [4294967296]}
    constants:
      on_value: {data: [1]}
      off_value: {data: [0]}
    params: {depth: 1}

  - name: empty_ellipsis
    description: >
      STRIDED_SLICE: An ellipsis that stands for no dimension takes one.
    tags: [reference]
    op: STRIDED_SLICE
    inputs:
      x: {data: [1, 2]}
    params: {begin: [0, 0], end: [0, 1], strides: [1, 1], ellipsis_mask: 1}

  - name: offset_with_ellipsis
    description: >
      STRIDED_SLICE: With offset, an ellipsis or a new axis makes it crash.
    tags: [reference]
    op: STRIDED_SLICE
    inputs:
      x: {data: [1]}
    params: {begin: [0], end: [0], ellipsis_mask: 1, offset: true}

  - name: matmul_row_scales
    description: >
      BATCH_MATMUL: With broadcast dynamic-range weights and two batch dimensions, rows get the
      wrong scales.
    tags: [reference]
    op: BATCH_MATMUL
    inputs:
      a: {shape: [2, 2, 1, 1], data: [0, 0, 1, 0]}
    constants:
      b: {type: quant8_symm, scale: 1, data: [[1]]}

  - name: depthwise_int4
    description: >
      DEPTHWISE_CONV_2D: In int16, an int4 filter isn't unpacked.
    tags: [reference]
    op: DEPTHWISE_CONV_2D
    inputs:
      x: {type: quant16_symm, scale: 1, shape: [1, 1, 1, 1], data: [100]}
    constants:
      f: {type: quant4_symm, scale: 1, shape: [1, 1, 1, 1], data: [-1]}
      b: {type: int64, data: [0]}
    outputs:
      y: {scale: 1}

  - name: embedding_int4
    description: >
      EMBEDDING_LOOKUP: It misreads int4 rows of odd width.
    tags: [reference]
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [1]}
    constants:
      values: {type: quant4_symm, scale: 1, data: [[1], [2]]}

  - name: sparse_long_rows
    description: >
      FULLY_CONNECTED: Sparse dynamic-range weights are wrong past 255 blocks in a row.
    tags: [reference]
    op: FULLY_CONNECTED
    inputs:
      x: {shape: [1, 4112], data: {fill: 1}}
    constants:
      w: {type: quant8_symm, scale: 1, shape: [1, 4112], data: {fill: 1}, sparse: [1, 16]}
      b: {data: [0]}

  - name: top_of_float32
    description: >
      SQRT, LOG: They are wrong near the top of float32's range.
    tags: [xnnpack]
    op: SQRT
    inputs:
      x: {data: [3.4028235e38]}

  - name: huge_angle
    description: >
      SIN, COS: For a huge angle, they give numbers far outside -1 to 1.
    tags: [xnnpack]
    op: COS
    inputs:
      x: {data: [-2147483648]}

  - name: concatenation_activation
    description: >
      CONCATENATION: It drops its activation, which LiteRT's own kernel refuses.
    tags: [xnnpack]
    op: CONCATENATION
    inputs:
      a: {data: [0]}
      b: {data: [-1]}
    params: {activation: relu}

  - name: matmul_varying_weights
    description: >
      BATCH_MATMUL: It gives zeros for dynamic-range weights that are an input, or sparse.
    tags: [xnnpack]
    op: BATCH_MATMUL
    inputs:
      a: {data: [[1]]}
      b: {type: quant8_symm, scale: 1, data: [[1]]}

  - name: sparse_int8
    description: >
      Convolutions, FULLY_CONNECTED: Sparse int8 weights are claimed, and then fail to compile.
    tags: [xnnpack]
    op: FULLY_CONNECTED
    inputs:
      x: {data: [[1]]}
    constants:
      w: {type: quant8_symm, scale: 1, data: [[1]], sparse: true}
      b: {data: [0]}

  - name: large_multiplier
    description: >
      DEPTHWISE_CONV_2D, TRANSPOSE_CONV_2D: A large ratio of scales is claimed, and then fails to
      compile.
    tags: [xnnpack]
    op: TRANSPOSE_CONV_2D
    inputs:
      x: {type: quant8_asymm, scale: 392, shape: [1, 1, 1, 1]}
    constants:
      f: {type: quant8_asymm, scale: 1, shape: [1, 1, 1, 1]}
      b: {type: int32, data: [0]}
    params: {padding: 0}
    outputs:
      y: {scale: 1}

  - name: broadcast_then_transpose
    description: >
      MUL: If it broadcasts a TANH's result to a higher rank for a TRANSPOSE, the model fails to
      compile.
    tags: [xnnpack]
    inputs:
      x: {type: quant8_asymm, scale: 1, data: [1]}
    constants:
      k: {type: quant8_asymm, scale: 1, data: [[10]]}
    temporaries:
      product: {scale: 0.1}
    operations:
      - {op: TANH, inputs: [x], outputs: [curve]}
      - {op: MUL, inputs: [curve, k], outputs: [product]}
      - {op: TRANSPOSE, inputs: [product], outputs: [y]}

  - name: variable_scales
    description: >
      ASSIGN_VARIABLE: A value with another scale than its variable is claimed, and then fails to
      compile.
    tags: [xnnpack]
    op: ASSIGN_VARIABLE
    inputs:
      variable: {type: quant8_asymm_signed, scale: 0.05, data: [0]}
    constants:
      value: {type: quant8_asymm_signed, scale: 1, data: [9]}

  - name: flattened_input
    description: >
      FULLY_CONNECTED: It misreads an input that must be flattened.
    tags: [gpu]
    op: FULLY_CONNECTED
    inputs:
      x: {shape: [1, 2, 1, 1], data: [1, 2]}
    constants:
      w: {data: [[1, 10]]}
      b: {data: [0]}

  - name: sparse_weights
    description: >
      FULLY_CONNECTED: It takes sparse weights, and reads them as dense.
    tags: [gpu]
    op: FULLY_CONNECTED
    inputs:
      x: {data: [[1, 10]]}
    constants:
      w: {data: [[0, 2]], sparse: true}
      b: {data: [0]}

  - name: broadcast_in_rank
    description: >
      Arithmetic and comparisons: They misread an input that is broadcast to a higher rank.
    tags: [gpu]
    op: SQUARED_DIFFERENCE
    inputs:
      a: {type: quant8_asymm_signed, scale: 1, data: [[1, 2], [3, 4]]}
      b: {type: quant8_asymm_signed, scale: 1, data: [5, 9]}
    outputs:
      y: {scale: 1}

  - name: broadcast_to_constant
    description: >
      Arithmetic and comparisons: They are wrong if an input is broadcast over a constant's batches.
    tags: [gpu]
    op: MUL
    inputs:
      a: {shape: [1, 1, 1, 2], data: [1, 2]}
    constants:
      b: {shape: [2, 1, 1, 2], data: [1, 2, 3, 4]}

  - name: constant_low_rank
    description: >
      Arithmetic and comparisons: Below rank 4, they read only the first row of a constant of the
      input's rank.
    tags: [gpu]
    op: SUB
    inputs:
      a: {data: [0, 0]}
    constants:
      b: {data: [1, 2]}

  - name: constant_integers
    description: >
      Arithmetic and comparisons: On integers, some misread a constant vector.
    tags: [gpu]
    op: FLOOR_DIV
    inputs:
      a: {type: int32, data: [[12, 12], [24, 24]]}
    constants:
      b: {type: int32, data: [2, 3]}

  - name: constant_through_float
    description: >
      Arithmetic and comparisons: A single int32 constant passes through float32.
    tags: [gpu]
    inputs:
      b: {type: int32, data: [0]}
    constants:
      a: {type: int32, data: [16777217]}
    operations:
      - {op: RIGHT_SHIFT, inputs: [a, b], outputs: [y]}

  - name: constant_int8
    description: >
      Arithmetic and comparisons: An 8-bit constant with no scale crashes their compilation.
    tags: [gpu]
    op: FLOOR_MOD
    inputs:
      a: {type: int8, data: [[5, 6]]}
    constants:
      b: {type: int8, data: [[3, 4]]}

  - name: constant_int16
    description: >
      Arithmetic and comparisons: A 16-bit constant aborts their compilation.
    tags: [gpu]
    op: MUL
    inputs:
      a: {type: int16, data: [1]}
    constants:
      b: {type: int16, data: [1, 2]}

  - name: integer_activation
    description: >
      Arithmetic and comparisons: On integers, a fused activation makes every result zero.
    tags: [gpu]
    op: ADD
    inputs:
      a: {type: int32, data: [1]}
      b: {type: int32, data: [2]}
    params: {activation: relu}

  - name: int16_scales
    description: >
      Arithmetic and comparisons: In quantized int16, ADD and MUL ignore the scales.
    tags: [gpu]
    op: ADD
    inputs:
      a: {type: quant16_symm, scale: 0.3, data: [[10]]}
      b: {type: quant16_symm, scale: 0.7, data: [[10]]}
    outputs:
      y: {scale: 0.1}

  - name: pad_int16
    description: >
      PAD: It gives zeros in int16.
    tags: [gpu]
    op: PAD
    inputs:
      x: {type: quant16_symm, scale: 1, shape: [1, 1, 1, 1], data: [5]}
    params: {paddings: [[0, 0], [0, 0], [1, 0], [0, 0]]}

  - name: reverse_channels
    description: >
      REVERSE: It is wrong if the last dimension isn't a multiple of 4.
    tags: [gpu]
    op: REVERSE
    inputs:
      x: {shape: [1, 1, 1, 5], data: [1, 2, 3, 4, 5]}
    params: {axis: [3]}

  - name: top_k_short_rows
    description: >
      TOPK_V2: If the last dimension isn't a multiple of 4, it is wrong, or crashes with SIGFPE.
    tags: [gpu]
    op: TOPK_V2
    inputs:
      x: {data: [[1, 4]]}
    params: {k: 1}

  - name: top_k_bytes
    description: >
      TOPK_V2: It gives zeros for 8-bit values.
    tags: [gpu]
    op: TOPK_V2
    inputs:
      x: {type: uint8, data: [1, 4, 3, 2]}
    params: {k: 2}

  - name: mirror_uint8
    description: >
      MIRROR_PAD: It gives zeros for uint8 with no scale.
    tags: [gpu]
    op: MIRROR_PAD
    inputs:
      x: {type: uint8, data: [[[1, 2]]]}
    params: {paddings: [[0, 0], [0, 0], [1, 0]]}

  - name: split_then_join
    description: >
      PAD, PAD_V2, SPLIT, SPLIT_V: They are wrong when a pool, a convolution or a CONCATENATION
      follows them.
    tags: [gpu]
    inputs:
      x: {shape: [2, 3, 1], data: [1, 2, 3, 4, 5, 6]}
    operations:
      - {op: SPLIT, inputs: [x], params: {axis: 1, splits: 3}, outputs: [a, b, c]}
      - {op: CONCATENATION, inputs: [c, a], params: {axis: 1}, outputs: [y]}
    outputs: {y: {}, b: {}}

  - name: split_then_gate
    description: >
      SPLIT: It is wrong when one part passes through a function, and then multiplies the other.
    tags: [gpu]
    inputs:
      x: {data: [1, 1]}
    operations:
      - {op: SPLIT, inputs: [x], params: {splits: 2}, outputs: [gate, up]}
      - {op: GELU, inputs: [gate], outputs: [opened]}
      - {op: MUL, inputs: [opened, up], outputs: [y]}

  - name: also_an_output
    description: >
      PAD, SLICE: A result that is an output isn't written if the next operation is merged with it.
    tags: [gpu]
    inputs:
      x: {data: [1, 2, 3]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [1], size: [2]}, outputs: [part]}
      - {op: SLICE, inputs: [part], params: {begin: [0], size: [-1]}, outputs: [y]}
    outputs: {y: {}, part: {}}

  - name: empty_part
    description: >
      SPLIT_V: A part of size 0 spoils the others.
    tags: [gpu]
    op: SPLIT_V
    inputs:
      x: {data: [[1, 2]]}
    params: {sizes: [1, 0, 1], axis: 1}

  - name: depthwise_multiplier
    description: >
      DEPTHWISE_CONV_2D: With a 1x1 filter and a multiplier above 1, channels are mixed up.
    tags: [gpu]
    op: DEPTHWISE_CONV_2D
    inputs:
      x: {shape: [1, 1, 1, 2], data: [1, 10]}
    constants:
      f: {shape: [1, 1, 1, 6], data: [1, 2, 3, 4, 5, 6]}
      b: {shape: [6], data: {fill: 0}}
    params: {multiplier: 3}

  - name: depthwise_sparse
    description: >
      DEPTHWISE_CONV_2D: With a multiplier, a sparse filter crashes its compilation.
    tags: [gpu]
    op: DEPTHWISE_CONV_2D
    inputs:
      x: {shape: [1, 3, 3, 1]}
    constants:
      f: {shape: [1, 3, 3, 2], sparse: true}
      b: {shape: [2]}
    params: {multiplier: 2}

  - name: bias_as_input
    description: >
      DEPTHWISE_CONV_2D: A bias that is an input aborts its compilation.
    tags: [gpu]
    inputs:
      x: {shape: [1, 1, 1, 1]}
      b: {data: [1]}
    constants:
      f: {shape: [1, 1, 1, 1]}
    operations:
      - {op: DEPTHWISE_CONV_2D, inputs: [x, f, b], outputs: [y]}

  - name: grouped_int8
    description: >
      GROUPED_CONV_2D: In int8, it is wrong if a group's channels don't fill a vector.
    tags: [gpu]
    op: GROUPED_CONV_2D
    inputs:
      x: {type: quant8_asymm_signed, scale: 1, shape: [1, 1, 1, 4], data: [1, 2, 3, 4]}
    constants:
      f: {type: quant8_asymm_signed, scale: 1, shape: [4, 1, 1, 2], data: [1, 0, 0, 1, 10, 0, 0, 10]}
      b: {type: int32, data: [0, 0, 0, 0]}
    params: {groups: 2}
    outputs:
      y: {scale: 1}

  - name: grouped_filter_as_input
    description: >
      GROUPED_CONV_2D: It is also wrong for such groups if its filter is an input.
    tags: [gpu]
    op: GROUPED_CONV_2D
    inputs:
      x: {shape: [1, 1, 1, 4], data: [1, 2, 3, 4]}
      f: {shape: [4, 1, 1, 2], data: [1, 0, 0, 1, 10, 0, 0, 10]}
    constants:
      b: {data: [0, 0, 0, 0]}
    params: {groups: 2}

  - name: transposed_padding
    description: >
      TRANSPOSE_CONV_2D: It misplaces same padding for some output sizes.
    tags: [gpu]
    op: TRANSPOSE_CONV_2D
    inputs:
      x: {shape: [1, 1, 2, 1], data: [1, 10]}
    constants:
      f: {shape: [1, 1, 3, 1], data: [1, 2, 3]}
      b: {data: [0]}
    params: {padding: same, stride: {height: 1, width: 2}, output_shape: [1, 1, 3, 1]}

  - name: pool_floor
    description: >
      MAX_POOL_2D: It never gives less than -10,000.
    tags: [gpu]
    op: MAX_POOL_2D
    inputs:
      x: {shape: [1, 1, 2, 1], data: [-20000, -30000]}
    params: {filter: {height: 1, width: 2}}

  - name: negative_base
    description: >
      POW: It gives NaN for a negative base.
    tags: [gpu]
    op: POW
    inputs:
      base: {data: [-2]}
      exponent: {data: [3]}

  - name: dequantized_zero
    description: >
      DEQUANTIZE: At a large scale, it doesn't give exactly zero where it should.
    tags: [gpu]
    op: DEQUANTIZE
    inputs:
      x: {type: quant8_asymm, scale: 12345.6, zero_point: 255, data: [255]}

  - name: dequantized_weights
    description: >
      DEQUANTIZE: A model that dequantizes its weights is claimed, and then fails to compile.
    tags: [gpu]
    inputs:
      x: {shape: [1, 10, 8]}
    constants:
      w: {type: quant8_symm_per_channel, shape: [8, 8], channel_scales: {fill: 0.004}}
      b: {shape: [8]}
    operations:
      - {op: DEQUANTIZE, inputs: [w], outputs: [weights]}
      - {op: FULLY_CONNECTED, inputs: [x, weights, b], outputs: [sums]}
      - {op: ADD, inputs: [x, sums], outputs: [y]}

  - name: embedding_rank_3
    description: >
      EMBEDDING_LOOKUP: It aborts on values of rank 3.
    tags: [gpu]
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [1]}
    constants:
      values: {shape: [2, 2, 2]}

  - name: empty_tensor
    description: >
      Most operations: An empty tensor crashes their compilation with SIGFPE.
    tags: [gpu]
    inputs:
      x: {shape: [2, 2]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [0, 0], size: [0, 2]}, outputs: [none]}
      - {op: RELU, inputs: [none], outputs: [nothing]}
      - {op: ABS, inputs: [x], outputs: [y]}

  - name: leaky_slope
    description: >
      LEAKY_RELU: It is wrong for an alpha above 1 or below 0.
    tags: [gpu]
    op: LEAKY_RELU
    inputs:
      x: {data: [-1, 1]}
    params: {alpha: 2}

  - name: cumsum_flags
    description: >
      CUMSUM: It ignores exclusive and reverse.
    tags: [gpu]
    op: CUMSUM
    inputs:
      x: {shape: [1, 1, 1, 2], data: [1, 2]}
    params: {axis: 3, reverse: true}

  - name: cumsum_low_rank
    description: >
      CUMSUM: Below rank 4, it sums along the wrong axis.
    tags: [gpu]
    op: CUMSUM
    inputs:
      x: {data: [1, 2]}

  - name: negative_axis
    description: >
      CUMSUM, TRANSPOSE: A negative axis crashes their compilation with SIGILL.
    tags: [gpu]
    op: TRANSPOSE
    inputs:
      x: {shape: [1, 1, 1, 2]}
    params: {perm: [0, 1, -1, -2]}

  - name: update_low_rank
    description: >
      DYNAMIC_UPDATE_SLICE: Below rank 4, it misplaces the update.
    tags: [gpu]
    op: DYNAMIC_UPDATE_SLICE
    inputs:
      x: {data: [1, 2]}
      update: {data: [9]}
      start: {type: int32, data: [1]}

  - name: update_negative_start
    description: >
      DYNAMIC_UPDATE_SLICE: It doesn't clamp a negative start.
    tags: [gpu]
    op: DYNAMIC_UPDATE_SLICE
    inputs:
      x: {shape: [1, 2, 1, 1], data: [1, 2]}
      update: {shape: [1, 1, 1, 1], data: [9]}
      start: {type: int32, data: [0, -1, 0, 0]}

  - name: select_by_rows
    description: >
      SELECT_V2: It lines a condition of rank 1 up with the first axis.
    tags: [gpu]
    op: SELECT_V2
    inputs:
      condition: {type: bool, data: [true, false]}
      a: {data: [[1, 2], [3, 4]]}
      b: {data: [[5, 6], [7, 8]]}

  - name: select_computed_mask
    description: >
      SELECT_V2: A computed condition that is broadcast is claimed, and then fails to compile.
    tags: [gpu]
    inputs:
      scores: {shape: [1, 4, 5, 24]}
      positions: {type: int32, shape: [5, 1]}
    constants:
      places: {type: int32, shape: [24]}
      hidden: {data: [-9]}
    operations:
      - {op: GREATER_EQUAL, inputs: [positions, places], outputs: [visible]}
      - {op: SELECT_V2, inputs: [visible, scores, hidden], outputs: [y]}

  - name: gather_batch_dims
    description: >
      GATHER: It ignores batch_dims.
    tags: [gpu]
    op: GATHER
    inputs:
      x: {data: [[1, 2], [3, 4]]}
      indices: {type: int32, data: [0, 1]}
    params: {axis: 1, batch_dims: 1}

  - name: bitcast_bytes
    description: >
      BITCAST: From float32 to int8, and from int8 to a wider type, it gives zeros.
    tags: [gpu]
    op: BITCAST
    inputs:
      x: {data: [1.1]}
    outputs:
      y: {type: int8}

  - name: bitcast_sign
    description: >
      BITCAST: Between int8 and uint8, it is claimed, and then fails to compile.
    tags: [gpu]
    op: BITCAST
    inputs:
      x: {type: int8, data: [-1]}
    outputs:
      y: {type: uint8}
