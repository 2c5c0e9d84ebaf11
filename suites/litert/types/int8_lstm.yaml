definitions:
  halves: &halves {uniform: [-0.5, 0.5]}
  fifths: &fifths {uniform: [-0.2, 0.2]}
  coupled: &coupled
    input_to_forget: &weights {shape: [$size.units, $size.width], data: *halves}
    input_to_cell: *weights
    input_to_output: *weights
    recurrent_to_forget: &recurrent {shape: [$size.units, $size.outputs], data: *fifths}
    recurrent_to_cell: *recurrent
    recurrent_to_output: *recurrent
    forget_bias: &bias {shape: [$size.units]}
    cell_bias: *bias
    output_bias: *bias
  plain: &plain
    <<: [*coupled]
    input_to_input: *weights
    recurrent_to_input: *recurrent
    input_bias: *bias
  states: &states
    input: {shape: [$size.batches, $size.steps, $size.width]}
    output_state: {shape: [$size.batches, $size.outputs], data: *halves}
    cell_state: {shape: [$size.batches, $size.units]}
  small: &small [{name: small, batches: 2, steps: 4, width: 5, units: 7, outputs: 7}]

cases:
  - name: sizes
    description: Each batch has its own state. Widths lie on both sides of a vector's.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size:
        - {name: one_step, batches: 1, steps: 1, width: 3, units: 4, outputs: 4}
        - {name: batches, batches: 3, steps: 5, width: 4, units: 3, outputs: 3}
        - {name: wide, batches: 5, steps: 3, width: 33, units: 17, outputs: 17}
        - {name: long, batches: 1, steps: 20, width: 8, units: 4, outputs: 4}
    inputs: *states
    constants: *plain
    variations: [quant8_signed]
    tagged: {smoke: ["size=batches,quant8_signed"]}

  - name: time_major
    description: Time comes first. There are as many batches as steps, so only the values tell.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size: [{name: square, batches: 3, steps: 3, width: 5, units: 7, outputs: 7}]
    inputs: *states
    constants: *plain
    params: {time_major: true}
    variations: [quant8_signed]
    tagged: {smoke: ["size=square,quant8_signed"]}

  - name: coupled_gates
    description: The input gate is one minus the forget gate. A clip holds the cell state in.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size: *small
      clip: [0, 0.25]
    inputs: *states
    constants: *coupled
    params: {cell_clip: $clip}
    variations: [quant8_signed]

  - name: peepholes
    description: Gates read the cell state through 16-bit weights.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size: *small
    inputs: *states
    constants:
      <<: [*plain]
      cell_to_input: *bias
      cell_to_forget: *bias
      cell_to_output: *bias
    variations: [quant8_signed]

  - name: projection
    description: The hidden state is rounded to 8 bits, and projected to fewer outputs.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size: [{name: narrow, batches: 2, steps: 3, width: 5, units: 7, outputs: 4}]
    inputs: *states
    constants:
      <<: [*plain]
      projection: {shape: [4, 7], data: *halves}
      projection_bias: {shape: [4], data: *fifths}
    variations: [quant8_signed]

  - name: normalization
    description: Each gate's sums are normalized in fixed point, before its bias.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size: [{name: short, batches: 2, steps: 2, width: 9, units: 16, outputs: 16}]
    inputs: *states
    constants:
      <<: [*plain]
      input_norm: &norm {shape: [16], data: {uniform: [0.15, 0.35]}}
      forget_norm: *norm
      cell_norm: *norm
      output_norm: *norm
    variations: [quant8_signed]

  - name: stated_scales
    description: The scales are the converter's, with zero points, and the states start at zero.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, shape: [2, 5, 4], scale: 0.012, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [2, 3], scale: 0.005, zero_point: 25, data: {fill: 25}}
      cell_state: {type: quant16_symm, shape: [2, 3], scale: 0.000244140625, data: {fill: 0}}
    constants:
      input_to_forget: &stored {type: quant8_symm, shape: [3, 4], scale: 0.005, data: {integers: [-127, 127]}}
      input_to_cell: *stored
      input_to_output: *stored
      recurrent_to_forget: &stored_recurrent {type: quant8_symm, shape: [3, 3], scale: 0.004, data: {integers: [-127, 127]}}
      recurrent_to_cell: *stored_recurrent
      recurrent_to_output: *stored_recurrent
      forget_bias: &stored_bias {type: int32, shape: [3], data: {integers: [-5000, 15000]}}
      cell_bias: *stored_bias
      output_bias: *stored_bias
    params: {hidden_scale: 0.005, hidden_zero_point: 25, input_gate_scale: 0.001, forget_gate_scale: 0.001, cell_gate_scale: 0.001, output_gate_scale: 0.001}
    tagged: {smoke: [""]}
