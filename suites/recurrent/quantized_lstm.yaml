cases:
  - name: worked
    description: >
      The input stands for 0.5, the cell state for 1, and the only weight that isn't 0 for 1. So the
      new cell state is (1 + tanh(0.5)) / 2, or 0.731, and the output is half the tanh of that, 0.312.
    op: QUANTIZED_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, scale: 0.125, zero_point: 10, data: [[14]]}
      output_state: {type: quant8_asymm_signed, scale: 0.0078125, data: [[0]]}
      cell_state: {type: quant16_symm, scale: 0.001953125, data: [[512]]}
    constants:
      input_to_forget: {type: quant8_symm, scale: 0.01, data: [[0]]}
      input_to_cell: {type: quant8_symm, scale: 0.01, data: [[100]]}
      input_to_output: {type: quant8_symm, scale: 0.01, data: [[0]]}
      recurrent_to_forget: {type: quant8_symm, scale: 0.01, data: [[0]]}
      recurrent_to_cell: {type: quant8_symm, scale: 0.01, data: [[0]]}
      recurrent_to_output: {type: quant8_symm, scale: 0.01, data: [[0]]}
      forget_bias: {type: int32, data: [0]}
      cell_bias: {type: int32, data: [0]}
      output_bias: {type: int32, data: [0]}
    outputs:
      new_output_state: {expect: [40]}
      new_cell_state: {expect: [374]}
      output: {expect: [40]}

  - name: parts
    description: >
      Each optional part, with a scale of its own for every weight. The cell state's steps are
      coarse, so that any 16-bit sigmoid and tanh stay within one.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg
          outputs: 8
          constants: &cifg
            input_to_forget: &weights {type: quant8_symm, shape: [8, 3], scale: 0.006, data: &steps {integers: [-127, 127]}}
            input_to_cell: {<<: *weights, scale: 0.008}
            input_to_output: {<<: *weights, scale: 0.005}
            recurrent_to_forget: &recurrent {<<: *weights, shape: [8, 8], scale: 0.002}
            recurrent_to_cell: {<<: *recurrent, scale: 0.003}
            recurrent_to_output: {<<: *recurrent, scale: 0.004}
            forget_bias: &zeros {type: int32, shape: [8], data: {fill: 0}}
            cell_bias: *zeros
            output_bias: *zeros
        - name: plain
          outputs: 8
          constants: &plain
            <<: *cifg
            input_to_input: {<<: *weights, scale: 0.007}
            recurrent_to_input: {<<: *recurrent, scale: 0.0025}
            input_bias: *zeros
        - name: biases
          outputs: 8
          constants:
            <<: *plain
            input_bias: &bias {type: int32, shape: [8], data: {integers: [-20000, 20000]}}
            forget_bias: *bias
            cell_bias: *bias
            output_bias: *bias
        - name: peephole
          outputs: 8
          constants:
            <<: *plain
            cell_to_input: &peephole {type: quant16_symm, shape: [8], scale: 0.00003, data: {integers: [-32767, 32767]}}
            cell_to_forget: {<<: *peephole, scale: 0.00002}
            cell_to_output: {<<: *peephole, scale: 0.00004}
        - name: projection
          outputs: 5
          constants: &projection
            <<: *cifg
            recurrent_to_forget: &narrow {<<: *weights, shape: [8, 5], scale: 0.002}
            recurrent_to_cell: {<<: *narrow, scale: 0.003}
            recurrent_to_output: {<<: *narrow, scale: 0.004}
            projection: {type: quant8_symm, shape: [5, 8], scale: 0.004, data: *steps}
        - name: projection_bias
          outputs: 5
          constants: &projection_bias
            <<: *projection
            projection_bias: {type: int32, scale: 0.00003125, data: [9000, -9000, 0, 40000, -40000]}
        - name: cifg_norm
          outputs: 8
          constants: &cifg_norm
            <<: *cifg
            forget_norm: &norm {type: quant16_symm, shape: [8], scale: 0.00002, data: {integers: [10000, 32767]}}
            cell_norm: {<<: *norm, scale: 0.000015}
            output_norm: {<<: *norm, scale: 0.00003}
            forget_bias: &norm_bias {type: int32, shape: [8], data: {integers: [-30000000, 30000000]}}
            cell_bias: *norm_bias
            output_bias: *norm_bias
        - name: norm
          outputs: 8
          constants: &with_norm
            <<: [*cifg_norm, *plain]
            input_norm: {<<: *norm, scale: 0.000025}
            input_bias: *norm_bias
    inputs: &inputs
      input: {type: quant8_asymm_signed, shape: [2, 3], scale: 0.008, zero_point: -20}
      output_state: &output_state {type: quant8_asymm_signed, shape: [2, $parts.outputs], scale: 0.0078125}
      cell_state: {type: quant16_symm, shape: [2, 8], scale: 0.001953125, data: {integers: [-600, 600]}}
    constants: $parts.constants
    variations: [constants_as_inputs]

  - name: hidden_state
    description: Without a projection, the output is the hidden state, at its scale and zero point.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      hidden:
        - {name: saturating, scale: 0.003, zero_point: 0}
        - {name: low, scale: 0.01, zero_point: -30}
        - {name: high, scale: 0.006, zero_point: 100}
    inputs:
      <<: *inputs
      output_state: {type: quant8_asymm_signed, shape: [2, 8], scale: $hidden.scale, zero_point: $hidden.zero_point}
    constants: *cifg
    params: {hidden_scale: $hidden.scale, hidden_zero_point: $hidden.zero_point}

  - name: projected_hidden_state
    description: The hidden state's zero point cancels in a projection, and the output has its own.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      hidden_zero_point: [0, 25]
    inputs: &projected_inputs
      <<: *inputs
      output_state: {type: quant8_asymm_signed, shape: [2, 5], scale: 0.012, zero_point: 15}
    constants: *projection_bias
    params: {hidden_zero_point: $hidden_zero_point}

  - name: clips
    description: Each limit is a real number, whatever the scale and zero point of what it clips.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      clip:
        - {name: cell, cell_clip: 0.25}
        - {name: projection, projection_clip: 0.36}
    inputs: *projected_inputs
    constants: *projection_bias
    params: $clip

  - name: gate_scales
    description: >
      Each gate's sums have a scale of their own. Normalization cancels it; without that, it says
      what the sums stand for.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      parts:
        - {name: plain, outputs: 8, constants: *plain}
        - {name: norm, outputs: 8, constants: *with_norm}
    inputs: *inputs
    constants: $parts.constants
    params:
      {input_gate_scale: 0.0002, forget_gate_scale: 0.0004, cell_gate_scale: 0.0003, output_gate_scale: 0.0005}
