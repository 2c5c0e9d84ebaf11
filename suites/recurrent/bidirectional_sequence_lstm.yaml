definitions:
  # Few bits each, so that the first sums are exact even in float16.
  quarters: &quarters {choice: [-1, -0.75, -0.25, 0.25, 0.5, 1]}
  eighths: &eighths {choice: [-0.5, -0.375, -0.125, 0.125, 0.25, 0.5]}
  faint: &faint {choice: [-0.25, -0.125, 0, 0, 0.125, 0.25]}
  large: &large {choice: [-1.5, -1, -0.75, 0.75, 1, 1.25]}
  positive: &positive {choice: [0.25, 0.5, 0.75, 1, 1.25]}
  gains: &gains {uniform: [0.15, 0.35]}

  # The parts of a cell. Where two give the same tensor, the first in a list wins.
  cifg: &cifg
    fw_input_to_forget: &fw_weights {shape: [7, 3], data: *eighths}
    fw_input_to_cell: *fw_weights
    fw_input_to_output: *fw_weights
    fw_recurrent_to_forget: &fw_recurrent {shape: [7, 7], data: *faint}
    fw_recurrent_to_cell: *fw_recurrent
    fw_recurrent_to_output: *fw_recurrent
    fw_forget_bias: &fw_bias {shape: [7], data: *positive}
    fw_cell_bias: {shape: [7], data: *quarters}
    fw_output_bias: *fw_bias
    bw_input_to_forget: &bw_weights {shape: [6, 3], data: *eighths}
    bw_input_to_cell: *bw_weights
    bw_input_to_output: *bw_weights
    bw_recurrent_to_forget: &bw_recurrent {shape: [6, 6], data: *faint}
    bw_recurrent_to_cell: *bw_recurrent
    bw_recurrent_to_output: *bw_recurrent
    bw_forget_bias: &bw_bias {shape: [6], data: *positive}
    bw_cell_bias: {shape: [6], data: *quarters}
    bw_output_bias: *bw_bias
  input_gate: &input_gate
    fw_input_to_input: {shape: [7, 3], data: *eighths}
    fw_recurrent_to_input: {shape: [7, 7], data: *faint}
    fw_input_bias: {shape: [7], data: *quarters}
    bw_input_to_input: {shape: [6, 3], data: *eighths}
    bw_recurrent_to_input: {shape: [6, 6], data: *faint}
    bw_input_bias: {shape: [6], data: *quarters}
  peepholes: &peepholes
    fw_cell_to_forget: &fw_peephole {shape: [7], data: *eighths}
    fw_cell_to_output: *fw_peephole
    bw_cell_to_forget: &bw_peephole {shape: [6], data: *eighths}
    bw_cell_to_output: *bw_peephole
  input_peephole: &input_peephole
    fw_cell_to_input: {shape: [7], data: *eighths}
    bw_cell_to_input: {shape: [6], data: *eighths}
  projected: &projected
    fw_recurrent_to_forget: &fw_narrow {shape: [7, 4], data: *faint}
    fw_recurrent_to_cell: *fw_narrow
    fw_recurrent_to_output: *fw_narrow
    fw_projection: {shape: [4, 7], data: *eighths}
    bw_recurrent_to_forget: &bw_narrow {shape: [6, 5], data: *faint}
    bw_recurrent_to_cell: *bw_narrow
    bw_recurrent_to_output: *bw_narrow
    bw_projection: {shape: [5, 6], data: *eighths}
  projected_input_gate: &projected_input_gate
    fw_recurrent_to_input: {shape: [7, 4], data: *faint}
    bw_recurrent_to_input: {shape: [6, 5], data: *faint}
  projection_bias: &projection_bias
    fw_projection_bias: {shape: [4], data: *eighths}
    bw_projection_bias: {shape: [5], data: *eighths}
  norms: &norms
    fw_forget_norm: &fw_norm {shape: [7], data: *gains}
    fw_cell_norm: *fw_norm
    fw_output_norm: *fw_norm
    bw_forget_norm: &bw_norm {shape: [6], data: *gains}
    bw_cell_norm: *bw_norm
    bw_output_norm: *bw_norm
  input_norm: &input_norm
    fw_input_norm: {shape: [7], data: *gains}
    bw_input_norm: {shape: [6], data: *gains}

  # A cell of any size, on data with all their bits.
  halves: &halves {uniform: [-0.5, 0.5]}
  fifths: &fifths {uniform: [-0.2, 0.2]}
  any_cifg: &any_cifg
    fw_input_to_forget: &any_fw_weights {shape: [$size.units, $size.width], data: *halves}
    fw_input_to_cell: *any_fw_weights
    fw_input_to_output: *any_fw_weights
    fw_recurrent_to_forget: &any_fw_recurrent {shape: [$size.units, $size.units], data: *fifths}
    fw_recurrent_to_cell: *any_fw_recurrent
    fw_recurrent_to_output: *any_fw_recurrent
    fw_forget_bias: &any_fw_bias {shape: [$size.units]}
    fw_cell_bias: *any_fw_bias
    fw_output_bias: *any_fw_bias
    bw_input_to_forget: &any_bw_weights {shape: [$size.bw_units, $size.width], data: *halves}
    bw_input_to_cell: *any_bw_weights
    bw_input_to_output: *any_bw_weights
    bw_recurrent_to_forget: &any_bw_recurrent
      {shape: [$size.bw_units, $size.bw_units], data: *fifths}
    bw_recurrent_to_cell: *any_bw_recurrent
    bw_recurrent_to_output: *any_bw_recurrent
    bw_forget_bias: &any_bw_bias {shape: [$size.bw_units]}
    bw_cell_bias: *any_bw_bias
    bw_output_bias: *any_bw_bias
  any_plain: &any_plain
    <<: [*any_cifg]
    fw_input_to_input: {shape: [$size.units, $size.width], data: *halves}
    fw_recurrent_to_input: {shape: [$size.units, $size.units], data: *fifths}
    fw_input_bias: {shape: [$size.units]}
    bw_input_to_input: {shape: [$size.bw_units, $size.width], data: *halves}
    bw_recurrent_to_input: {shape: [$size.bw_units, $size.bw_units], data: *fifths}
    bw_input_bias: {shape: [$size.bw_units]}
  any_full: &any_full
    <<: [*any_plain]
    fw_recurrent_to_input: &any_fw_narrow {shape: [$size.units, $size.outputs], data: *fifths}
    fw_recurrent_to_forget: *any_fw_narrow
    fw_recurrent_to_cell: *any_fw_narrow
    fw_recurrent_to_output: *any_fw_narrow
    fw_cell_to_input: &any_fw_peephole {shape: [$size.units]}
    fw_cell_to_forget: *any_fw_peephole
    fw_cell_to_output: *any_fw_peephole
    fw_projection: {shape: [$size.outputs, $size.units], data: *halves}
    fw_projection_bias: {shape: [$size.outputs]}
    fw_input_norm: &any_fw_norm {shape: [$size.units], data: *gains}
    fw_forget_norm: *any_fw_norm
    fw_cell_norm: *any_fw_norm
    fw_output_norm: *any_fw_norm
    bw_recurrent_to_input: &any_bw_narrow {shape: [$size.bw_units, $size.outputs], data: *fifths}
    bw_recurrent_to_forget: *any_bw_narrow
    bw_recurrent_to_cell: *any_bw_narrow
    bw_recurrent_to_output: *any_bw_narrow
    bw_cell_to_input: &any_bw_peephole {shape: [$size.bw_units]}
    bw_cell_to_forget: *any_bw_peephole
    bw_cell_to_output: *any_bw_peephole
    bw_projection: {shape: [$size.outputs, $size.bw_units], data: *halves}
    bw_projection_bias: {shape: [$size.outputs]}
    bw_input_norm: &any_bw_norm {shape: [$size.bw_units], data: *gains}
    bw_forget_norm: *any_bw_norm
    bw_cell_norm: *any_bw_norm
    bw_output_norm: *any_bw_norm

cases:
  - name: worked
    description: >
      Every gate is sigmoid(0), a half. So a cell state becomes half the sum of itself, the input
      and the last output: 2 and then 5.5 going forward, 4 and then 5 going backward. The outputs
      are half of that, each at its input's time.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [1, 2, 1], data: [4, 8]}
      fw_output_state: {data: [[0]]}
      fw_cell_state: {data: [[0]]}
      bw_output_state: {data: [[0]]}
      bw_cell_state: {data: [[0]]}
    constants:
      fw_input_to_forget: {data: [[0]]}
      fw_input_to_cell: {data: [[1]]}
      fw_input_to_output: {data: [[0]]}
      fw_recurrent_to_forget: {data: [[0]]}
      fw_recurrent_to_cell: {data: [[1]]}
      fw_recurrent_to_output: {data: [[0]]}
      fw_forget_bias: {data: [0]}
      fw_cell_bias: {data: [0]}
      fw_output_bias: {data: [0]}
      bw_input_to_forget: {data: [[0]]}
      bw_input_to_cell: {data: [[1]]}
      bw_input_to_output: {data: [[0]]}
      bw_recurrent_to_forget: {data: [[0]]}
      bw_recurrent_to_cell: {data: [[1]]}
      bw_recurrent_to_output: {data: [[0]]}
      bw_forget_bias: {data: [0]}
      bw_cell_bias: {data: [0]}
      bw_output_bias: {data: [0]}
    params: {activation: relu}
    outputs:
      output: {expect: [1, 2.75]}
      bw_output: {expect: [2.5, 2]}

  - name: parts
    description: Every combination of the optional parts, in two cells of different sizes.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg
          outputs: {fw: 7, bw: 6}
          constants: {<<: *cifg}
        - name: cifg_norm
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*norms, *cifg]}
        - name: cifg_projection
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *cifg]}
        - name: cifg_projection_norm
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *norms, *cifg]}
        - name: cifg_projection_bias
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *projection_bias, *cifg]}
        - name: cifg_projection_bias_norm
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *projection_bias, *norms, *cifg]}
        - name: cifg_peephole
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*peepholes, *cifg]}
        - name: cifg_peephole_norm
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*peepholes, *norms, *cifg]}
        - name: cifg_peephole_projection
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *peepholes, *cifg]}
        - name: cifg_peephole_projection_norm
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *peepholes, *norms, *cifg]}
        - name: cifg_peephole_projection_bias
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *projection_bias, *peepholes, *cifg]}
        - name: cifg_peephole_projection_bias_norm
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *projection_bias, *peepholes, *norms, *cifg]}
        - name: gated
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*input_gate, *cifg]}
        - name: gated_norm
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*norms, *input_norm, *input_gate, *cifg]}
        - name: gated_projection
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *projected_input_gate, *input_gate, *cifg]}
        - name: gated_projection_norm
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *norms, *input_norm, *input_gate, *cifg]
        - name: gated_projection_bias
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *input_gate, *cifg]
        - name: gated_projection_bias_norm
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *norms, *input_norm, *input_gate, *cifg]
        - name: gated_peephole
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*peepholes, *input_peephole, *input_gate, *cifg]}
        - name: gated_peephole_norm
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*peepholes, *input_peephole, *norms, *input_norm, *input_gate, *cifg]}
        - name: gated_peephole_projection
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *peepholes, *input_peephole, *input_gate, *cifg]
        - name: gated_peephole_projection_norm
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *peepholes, *input_peephole, *norms, *input_norm, *input_gate, *cifg]
        - name: gated_peephole_projection_bias
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
        - name: gated_peephole_projection_bias_norm
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *norms, *input_norm, *input_gate, *cifg]
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, $parts.outputs.fw], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, $parts.outputs.bw], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants: $parts.constants
    variations: [float16]
    tagged: {smoke: ["parts=gated_peephole_projection_bias_norm", "parts=cifg_peephole,float16"]}

  - name: activation
    description: >
      The activation serves twice, on the cell gate and on the new cell state. The bias and the
      state take both below 0 and beyond 6.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      activation: [relu, relu6, tanh, sigmoid]
      cell_clip: [0, 6.5]
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: {repeat: [14, -9, 0.5, 2, 1]}}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: {repeat: [14, -9, 0.5, 2, 1]}}
    constants:
      <<: [*input_gate, *cifg]
      fw_cell_bias: {shape: [7], data: {repeat: [9, -4, 0, 1.5]}}
      bw_cell_bias: {shape: [6], data: {repeat: [9, -4, 0, 1.5]}}
    params: {activation: $activation, cell_clip: $cell_clip}
    variations: [relaxed, float16]
    tagged: {smoke: ["activation=relu6,cell_clip=0", "activation=sigmoid,cell_clip=6.5"]}

  - name: activation_with_parts
    description: A kernel for a cell with optional parts may take tanh for granted.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      activation: [relu, relu6, sigmoid]
      parts:
        - name: cifg_peephole
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*peepholes, *cifg]}
        - name: cifg_projection_bias_norm
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *projection_bias, *norms, *cifg]}
        - name: gated_peephole_projection_bias
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, $parts.outputs.fw], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: {repeat: [14, -2, 0.5, 2, 1]}}
      bw_output_state: {shape: [3, $parts.outputs.bw], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: {repeat: [14, -2, 0.5, 2, 1]}}
    constants: $parts.constants
    params: {activation: $activation}

  - name: no_activation
    description: >
      Activation 0 is none: both the cell gate and the new cell state pass as they are.
    tagged: {smoke: [""]}
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    params: {activation: none}

  - name: clips
    description: >
      Each clip has its own limit. The output gate's peephole, the output and the next step must see
      the clipped states.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      clip:
        - {name: cell, cell_clip: 0.9, projection_clip: 0}
        - {name: projection, cell_clip: 0, projection_clip: 0.3}
        - {name: both, cell_clip: 0.9, projection_clip: 0.3}
      parts:
        - name: cifg_projection
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *cifg]}
        - name: gated_peephole_projection_bias
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
        - name: cifg_peephole_projection_bias_norm
          outputs: {fw: 4, bw: 5}
          constants: {<<: [*projected, *projection_bias, *peepholes, *norms, *cifg]}
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, $parts.outputs.fw], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, $parts.outputs.bw], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants: $parts.constants
    params: {cell_clip: $clip.cell_clip, projection_clip: $clip.projection_clip}
    outputs: {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}
    variations: [float16]
    tagged: {smoke: ["clip=both,parts=gated_peephole_projection_bias"]}

  - name: clips_without_projection
    description: >
      The cell's clip still holds. The other belongs to the projection, and must do nothing.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: [*peepholes, *cifg]
    params: {cell_clip: 0.9, projection_clip: 0.0625}
    variations: [float16]

  - name: saturated_gates
    description: Sums in the hundreds, where a sigmoid or tanh built on exp overflows.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: {choice: [-512, -256, 128, 384]}}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    variations: [float16]

  - name: large_cell_state
    description: Without a clip the cell state has no limit, not even float16's.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: {choice: [-90000, -300, 40, 200000]}}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: {choice: [-90000, -300, 40, 200000]}}
    constants:
      <<: [*input_gate, *cifg]
    outputs: {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}

  - name: zero_state
    description: The first step of every model, where only the input and the biases count.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 4], data: {fill: 0}}
      fw_cell_state: {shape: [3, 7], data: {fill: 0}}
      bw_output_state: {shape: [3, 5], data: {fill: 0}}
      bw_cell_state: {shape: [3, 6], data: {fill: 0}}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    outputs: {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}

  - name: sizes
    description: Batches, widths and units that fill whole vectors and tiles, or leave a tail.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size: &sizes
        - {name: 1x1x1x1x1, batches: 1, input: [1, 1, 1], time_major: false, width: 1, units: 1, bw_units: 1}
        - {name: 1x2x4x4x1_by_time, batches: 1, input: [2, 1, 4], time_major: true, width: 4, units: 4, bw_units: 1}
        - {name: 5x3x3x2x4, batches: 5, input: [5, 3, 3], time_major: false, width: 3, units: 2, bw_units: 4}
        - {name: 2x1x1x9x2_by_time, batches: 2, input: [1, 2, 1], time_major: true, width: 1, units: 9, bw_units: 2}
        - {name: 2x2x8x16x16, batches: 2, input: [2, 2, 8], time_major: false, width: 8, units: 16, bw_units: 16}
        - {name: 4x3x7x15x16_by_time, batches: 4, input: [3, 4, 7], time_major: true, width: 7, units: 15, bw_units: 16}
        - {name: 3x1x17x5x15, batches: 3, input: [3, 1, 17], time_major: false, width: 17, units: 5, bw_units: 15}
        - {name: 9x2x2x17x5_by_time, batches: 9, input: [2, 9, 2], time_major: true, width: 2, units: 17, bw_units: 5}
        - {name: 1x3x33x31x31, batches: 1, input: [1, 3, 33], time_major: false, width: 33, units: 31, bw_units: 31}
        - {name: 2x1x16x33x31_by_time, batches: 2, input: [1, 2, 16], time_major: true, width: 16, units: 33, bw_units: 31}
        - {name: 17x2x5x3x33, batches: 17, input: [17, 2, 5], time_major: false, width: 5, units: 3, bw_units: 33}
        - {name: 2x3x65x8x3_by_time, batches: 2, input: [3, 2, 65], time_major: true, width: 65, units: 8, bw_units: 3}
        - {name: 1x1x9x65x65, batches: 1, input: [1, 1, 9], time_major: false, width: 9, units: 65, bw_units: 65}
        - {name: 2x2x257x3x65_by_time, batches: 2, input: [2, 2, 257], time_major: true, width: 257, units: 3, bw_units: 65}
        - {name: 1x3x1025x2x3, batches: 1, input: [1, 3, 1025], time_major: false, width: 1025, units: 2, bw_units: 3}
    inputs:
      input: {shape: $size.input}
      fw_output_state: {shape: [$size.batches, $size.units]}
      fw_cell_state: {shape: [$size.batches, $size.units]}
      bw_output_state: {shape: [$size.batches, $size.bw_units]}
      bw_cell_state: {shape: [$size.batches, $size.bw_units]}
    params: {time_major: $size.time_major}
    constants: *any_plain
    outputs: {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}
    variations: [constants_as_inputs]

  - name: cifg_sizes
    description: The same with three gates, which lie differently in a shared buffer.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix: {size: *sizes}
    inputs:
      input: {shape: $size.input}
      fw_output_state: {shape: [$size.batches, $size.units]}
      fw_cell_state: {shape: [$size.batches, $size.units]}
      bw_output_state: {shape: [$size.batches, $size.bw_units]}
      bw_cell_state: {shape: [$size.batches, $size.bw_units]}
    params: {time_major: $size.time_major}
    constants: *any_cifg

  - name: sizes_with_parts
    description: Tails in the peepholes, the normalization and a projection that narrows or widens.
    tagged: {smoke: ["size=9x2x7x17x65x3"]}
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size:
        - {name: 1x2x5x8x29x1, batches: 1, input: [1, 2, 5], time_major: false, width: 5, units: 8, bw_units: 29, outputs: 1}
        - {name: 2x2x3x9x8x17_by_time, batches: 2, input: [2, 2, 3], time_major: true, width: 3, units: 9, bw_units: 8, outputs: 17}
        - {name: 5x2x4x16x9x4, batches: 5, input: [5, 2, 4], time_major: false, width: 4, units: 16, bw_units: 9, outputs: 4}
        - {name: 3x2x17x15x16x15_by_time, batches: 3, input: [2, 3, 17], time_major: true, width: 17, units: 15, bw_units: 16, outputs: 15}
        - {name: 2x2x9x33x15x8, batches: 2, input: [2, 2, 9], time_major: false, width: 9, units: 33, bw_units: 15, outputs: 8}
        - {name: 1x2x33x65x33x31_by_time, batches: 1, input: [2, 1, 33], time_major: true, width: 33, units: 65, bw_units: 33, outputs: 31}
        - {name: 9x2x7x17x65x3, batches: 9, input: [9, 2, 7], time_major: false, width: 7, units: 17, bw_units: 65, outputs: 3}
        - {name: 2x2x8x129x17x5_by_time, batches: 2, input: [2, 2, 8], time_major: true, width: 8, units: 129, bw_units: 17, outputs: 5}
    inputs:
      input: {shape: $size.input}
      fw_output_state: {shape: [$size.batches, $size.outputs]}
      fw_cell_state: {shape: [$size.batches, $size.units]}
      bw_output_state: {shape: [$size.batches, $size.outputs]}
      bw_cell_state: {shape: [$size.batches, $size.bw_units]}
    params: {time_major: $size.time_major}
    constants: *any_full
    outputs: {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}
    variations: [shared_constants]

  - name: float16_batches
    description: Half-precision kernels have tiles of their own.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      batches: [1, 2, 5, 9, 17]
    inputs:
      input: {shape: [$batches, 2, 3], data: *quarters}
      fw_output_state: {shape: [$batches, 7], data: *quarters}
      fw_cell_state: {shape: [$batches, 7], data: *large}
      bw_output_state: {shape: [$batches, 6], data: *quarters}
      bw_cell_state: {shape: [$batches, 6], data: *large}
    constants:
      <<: [*peepholes, *input_peephole, *input_gate, *cifg]
    variations: [float16]

  - name: float16_sizes
    description: Tails in half precision, on data that keep the sums short or exact.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size:
        - {width: 1, units: 1}
        - {width: 8, units: 8}
        - {width: 9, units: 17}
        - {width: 17, units: 3}
        - {width: 33, units: 16}
        - {width: 5, units: 33}
    inputs:
      input: {shape: [2, 1, $size.width], data: *quarters}
      fw_output_state: {shape: [2, $size.units], data: *quarters}
      fw_cell_state: {shape: [2, $size.units], data: *large}
      bw_output_state: {shape: [2, $size.units], data: *quarters}
      bw_cell_state: {shape: [2, $size.units], data: *large}
    constants:
      fw_input_to_input: &half_weights {shape: [$size.units, $size.width], data: *eighths}
      fw_input_to_forget: *half_weights
      fw_input_to_cell: *half_weights
      fw_input_to_output: *half_weights
      fw_recurrent_to_input: &half_recurrent {shape: [$size.units, $size.units], data: *faint}
      fw_recurrent_to_forget: *half_recurrent
      fw_recurrent_to_cell: *half_recurrent
      fw_recurrent_to_output: *half_recurrent
      fw_input_bias: &half_bias {shape: [$size.units], data: *positive}
      fw_forget_bias: *half_bias
      fw_cell_bias: *half_bias
      fw_output_bias: *half_bias
      bw_input_to_input: *half_weights
      bw_input_to_forget: *half_weights
      bw_input_to_cell: *half_weights
      bw_input_to_output: *half_weights
      bw_recurrent_to_input: *half_recurrent
      bw_recurrent_to_forget: *half_recurrent
      bw_recurrent_to_cell: *half_recurrent
      bw_recurrent_to_output: *half_recurrent
      bw_input_bias: *half_bias
      bw_forget_bias: *half_bias
      bw_cell_bias: *half_bias
      bw_output_bias: *half_bias
    variations: [relaxed, float16]

  - name: wiring
    description: >
      Weights that come at execution or in shared memory, and tensors that only the driver holds.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 4], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 5], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: orders
    description: >
      Every list of outputs, in both orders. Batches and steps differ, so a swapped dimension shows,
      also in the states, which are each batch's last.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: &orders
        - {name: batch_major, time_major: false, first: 5, second: 2}
        - {name: time_major, time_major: true, first: 2, second: 5}
      results:
        - {name: apart, merge: false, outputs: {output: {}, bw_output: {}}}
        - {name: merged, merge: true, outputs: {output: {}}}
        - name: apart_with_states
          merge: false
          outputs: {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}
        - name: merged_with_states
          merge: true
          outputs: {output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}
      parts:
        - name: cifg_peephole
          outputs: {fw: 7, bw: 6}
          constants: {<<: [*peepholes, *cifg]}
        - name: gated_peephole_projection_bias
          outputs: {fw: 4, bw: 5}
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      fw_output_state: {shape: [5, $parts.outputs.fw], data: *quarters}
      fw_cell_state: {shape: [5, 7], data: *large}
      bw_output_state: {shape: [5, $parts.outputs.bw], data: *quarters}
      bw_cell_state: {shape: [5, 6], data: *large}
    constants: $parts.constants
    params: {time_major: $order.time_major, merge_outputs: $results.merge}
    outputs: $results.outputs
    variations: [float16]
    tagged:
      smoke:
        - "order=time_major,results=merged_with_states,parts=gated_peephole_projection_bias"

  - name: lengths
    description: >
      From one step to more than are unrolled at a time. As many steps as batches hide a swap from
      every check of shapes.
    tagged: {smoke: ["order=9_steps"]}
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order:
        - {name: 1_steps, time_major: false, first: 3, second: 1}
        - {name: 1_steps_by_time, time_major: true, first: 1, second: 3}
        - {name: 3_steps, time_major: false, first: 3, second: 3}
        - {name: 3_steps_by_time, time_major: true, first: 3, second: 3}
        - {name: 9_steps, time_major: false, first: 3, second: 9}
        - {name: 17_steps_by_time, time_major: true, first: 17, second: 3}
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    params: {time_major: $order.time_major}
    outputs: {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}

  - name: cross_linked
    description: Both cells add an auxiliary input, each through weights of its own.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: *orders
      merge: [false, true]
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      fw_output_state: {shape: [5, 4], data: *quarters}
      fw_cell_state: {shape: [5, 7], data: *large}
      bw_output_state: {shape: [5, 5], data: *quarters}
      bw_cell_state: {shape: [5, 6], data: *large}
      aux_input: {shape: [$order.first, $order.second, 3], data: *quarters}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
      fw_aux_to_input: &fw_aux {shape: [7, 3], data: *eighths}
      fw_aux_to_forget: *fw_aux
      fw_aux_to_cell: *fw_aux
      fw_aux_to_output: *fw_aux
      bw_aux_to_input: &bw_aux {shape: [6, 3], data: *eighths}
      bw_aux_to_forget: *bw_aux
      bw_aux_to_cell: *bw_aux
      bw_aux_to_output: *bw_aux
    params: {time_major: $order.time_major, merge_outputs: $merge}
    variations: [float16, constants_as_inputs]
    tagged: {smoke: ["order=batch_major,merge=true"]}

  - name: cross_linked_widths
    description: The auxiliary input may be narrower or wider than the input.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: *orders
      width: [1, 5]
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      fw_output_state: {shape: [5, 7], data: *quarters}
      fw_cell_state: {shape: [5, 7], data: *large}
      bw_output_state: {shape: [5, 6], data: *quarters}
      bw_cell_state: {shape: [5, 6], data: *large}
      aux_input: {shape: [$order.first, $order.second, $width], data: *quarters}
    constants:
      <<: [*input_gate, *cifg]
      fw_aux_to_input: &fw_aux_any {shape: [7, $width], data: *eighths}
      fw_aux_to_forget: *fw_aux_any
      fw_aux_to_cell: *fw_aux_any
      fw_aux_to_output: *fw_aux_any
      bw_aux_to_input: &bw_aux_any {shape: [6, $width], data: *eighths}
      bw_aux_to_forget: *bw_aux_any
      bw_aux_to_cell: *bw_aux_any
      bw_aux_to_output: *bw_aux_any
    params: {time_major: $order.time_major}

  - name: cross_linked_cifg
    description: A cell with no input gate has no auxiliary weights for one either.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix: {order: *orders}
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      fw_output_state: {shape: [5, 7], data: *quarters}
      fw_cell_state: {shape: [5, 7], data: *large}
      bw_output_state: {shape: [5, 6], data: *quarters}
      bw_cell_state: {shape: [5, 6], data: *large}
      aux_input: {shape: [$order.first, $order.second, 3], data: *quarters}
    constants:
      <<: *cifg
      fw_aux_to_forget: &fw_cifg_aux {shape: [7, 3], data: *eighths}
      fw_aux_to_cell: *fw_cifg_aux
      fw_aux_to_output: *fw_cifg_aux
      bw_aux_to_forget: &bw_cifg_aux {shape: [6, 3], data: *eighths}
      bw_aux_to_cell: *bw_cifg_aux
      bw_aux_to_output: *bw_cifg_aux
    params: {time_major: $order.time_major}

  - name: parallel_linked
    description: With no auxiliary weights, the backward cell reads only the auxiliary input.
    tagged: {smoke: ["order=time_major,width=3,merge=false"]}
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: *orders
      width: [3, 4]
      merge: [false, true]
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      fw_output_state: {shape: [5, 7], data: *quarters}
      fw_cell_state: {shape: [5, 7], data: *large}
      bw_output_state: {shape: [5, 6], data: *quarters}
      bw_cell_state: {shape: [5, 6], data: *large}
      aux_input: {shape: [$order.first, $order.second, $width], data: *quarters}
    constants:
      <<: [*peepholes, *cifg]
      bw_input_to_forget: &linked {shape: [6, $width], data: *eighths}
      bw_input_to_cell: *linked
      bw_input_to_output: *linked
    params: {time_major: $order.time_major, merge_outputs: $merge}
    variations: [float16]

  - name: one_input_gate
    description: Only one cell has an input gate. The other couples it to its forget gate.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      only:
        - name: forward
          <<: *cifg
          fw_input_to_input: {shape: [7, 3], data: *eighths}
          fw_recurrent_to_input: {shape: [7, 7], data: *faint}
          fw_input_bias: {shape: [7], data: *quarters}
        - name: backward
          <<: *cifg
          bw_input_to_input: {shape: [6, 3], data: *eighths}
          bw_recurrent_to_input: {shape: [6, 6], data: *faint}
          bw_input_bias: {shape: [6], data: *quarters}
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants: $only

  - name: one_with_peepholes
    description: Only the forward cell has peepholes.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: [*input_gate, *cifg]
      fw_cell_to_input: {shape: [7], data: *eighths}
      fw_cell_to_forget: {shape: [7], data: *eighths}
      fw_cell_to_output: {shape: [7], data: *eighths}

  - name: one_normalized
    description: Only the forward cell normalizes its gates.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: *cifg
      fw_forget_norm: {shape: [7], data: *gains}
      fw_cell_norm: {shape: [7], data: *gains}
      fw_output_norm: {shape: [7], data: *gains}

  - name: one_projection_bias
    description: Both cells have a projection, but only one has a bias for it.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      only:
        - name: forward
          <<: [*projected, *cifg]
          fw_projection_bias: {shape: [4], data: *eighths}
        - name: backward
          <<: [*projected, *cifg]
          bw_projection_bias: {shape: [5], data: *eighths}
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 4], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 5], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants: $only

  - name: one_projection
    description: Only the forward cell has a projection, which keeps its width.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      fw_output_state: {shape: [3, 7], data: *quarters}
      fw_cell_state: {shape: [3, 7], data: *large}
      bw_output_state: {shape: [3, 6], data: *quarters}
      bw_cell_state: {shape: [3, 6], data: *large}
    constants:
      <<: *cifg
      fw_projection: {shape: [7, 7], data: *eighths}
