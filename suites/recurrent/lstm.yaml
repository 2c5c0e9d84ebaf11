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
    input_to_forget: &weights {shape: [7, 3], data: *eighths}
    input_to_cell: *weights
    input_to_output: *weights
    recurrent_to_forget: &recurrent {shape: [7, 7], data: *faint}
    recurrent_to_cell: *recurrent
    recurrent_to_output: *recurrent
    forget_bias: &bias {shape: [7], data: *positive}
    cell_bias: {shape: [7], data: *quarters}
    output_bias: *bias
  input_gate: &input_gate
    input_to_input: {shape: [7, 3], data: *eighths}
    recurrent_to_input: {shape: [7, 7], data: *faint}
    input_bias: {shape: [7], data: *quarters}
  peepholes: &peepholes
    cell_to_forget: &peephole {shape: [7], data: *eighths}
    cell_to_output: *peephole
  input_peephole: &input_peephole
    cell_to_input: {shape: [7], data: *eighths}
  projected: &projected
    recurrent_to_forget: &narrow {shape: [7, 4], data: *faint}
    recurrent_to_cell: *narrow
    recurrent_to_output: *narrow
    projection: {shape: [4, 7], data: *eighths}
  projected_input_gate: &projected_input_gate
    recurrent_to_input: {shape: [7, 4], data: *faint}
  projection_bias: &projection_bias
    projection_bias: {shape: [4], data: *eighths}
  norms: &norms
    forget_norm: &norm {shape: [7], data: *gains}
    cell_norm: *norm
    output_norm: *norm
  input_norm: &input_norm
    input_norm: {shape: [7], data: *gains}

  # A cell of any size, on data with all their bits.
  halves: &halves {uniform: [-0.5, 0.5]}
  fifths: &fifths {uniform: [-0.2, 0.2]}
  any_cifg: &any_cifg
    input_to_forget: &any_weights {shape: [$size.units, $size.width], data: *halves}
    input_to_cell: *any_weights
    input_to_output: *any_weights
    recurrent_to_forget: &any_recurrent {shape: [$size.units, $size.units], data: *fifths}
    recurrent_to_cell: *any_recurrent
    recurrent_to_output: *any_recurrent
    forget_bias: &any_bias {shape: [$size.units]}
    cell_bias: *any_bias
    output_bias: *any_bias
  any_plain: &any_plain
    <<: [*any_cifg]
    input_to_input: {shape: [$size.units, $size.width], data: *halves}
    recurrent_to_input: {shape: [$size.units, $size.units], data: *fifths}
    input_bias: {shape: [$size.units]}
  any_full: &any_full
    <<: [*any_plain]
    recurrent_to_input: &any_narrow {shape: [$size.units, $size.outputs], data: *fifths}
    recurrent_to_forget: *any_narrow
    recurrent_to_cell: *any_narrow
    recurrent_to_output: *any_narrow
    cell_to_input: &any_peephole {shape: [$size.units]}
    cell_to_forget: *any_peephole
    cell_to_output: *any_peephole
    projection: {shape: [$size.outputs, $size.units], data: *halves}
    projection_bias: {shape: [$size.outputs]}
    input_norm: &any_norm {shape: [$size.units], data: *gains}
    forget_norm: *any_norm
    cell_norm: *any_norm
    output_norm: *any_norm

cases:
  - name: worked
    description: >
      The input, forget, cell and output gates sum to 1, 0, 2 and -1. So the new cell state is
      sigmoid(0) * 2 + sigmoid(1) * tanh(2), and the output is sigmoid(-1) times the tanh of that.
    op: LSTM
    by_name: true
    inputs:
      input: {data: [[1]]}
      output_state: {data: [[0.5]]}
      cell_state: {data: [[2]]}
    constants:
      input_to_input: {data: [[2]]}
      input_to_forget: {data: [[1]]}
      input_to_cell: {data: [[0.5]]}
      input_to_output: {data: [[-3]]}
      recurrent_to_input: {data: [[-2]]}
      recurrent_to_forget: {data: [[2]]}
      recurrent_to_cell: {data: [[1]]}
      recurrent_to_output: {data: [[3]]}
      input_bias: {data: [0]}
      forget_bias: {data: [-2]}
      cell_bias: {data: [1]}
      output_bias: {data: [0.5]}
    outputs:
      scratch: {}
      new_output_state: {expect: [0.2517296]}
      new_cell_state: {expect: [1.7047606]}
      output: {expect: [0.2517296]}

  - name: parts
    description: Every combination of the optional parts.
    op: LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg
          outputs: 7
          constants: {<<: *cifg}
        - name: cifg_norm
          outputs: 7
          constants: {<<: [*norms, *cifg]}
        - name: cifg_projection
          outputs: 4
          constants: {<<: [*projected, *cifg]}
        - name: cifg_projection_norm
          outputs: 4
          constants: {<<: [*projected, *norms, *cifg]}
        - name: cifg_projection_bias
          outputs: 4
          constants: {<<: [*projected, *projection_bias, *cifg]}
        - name: cifg_projection_bias_norm
          outputs: 4
          constants: {<<: [*projected, *projection_bias, *norms, *cifg]}
        - name: cifg_peephole
          outputs: 7
          constants: {<<: [*peepholes, *cifg]}
        - name: cifg_peephole_norm
          outputs: 7
          constants: {<<: [*peepholes, *norms, *cifg]}
        - name: cifg_peephole_projection
          outputs: 4
          constants: {<<: [*projected, *peepholes, *cifg]}
        - name: cifg_peephole_projection_norm
          outputs: 4
          constants: {<<: [*projected, *peepholes, *norms, *cifg]}
        - name: cifg_peephole_projection_bias
          outputs: 4
          constants: {<<: [*projected, *projection_bias, *peepholes, *cifg]}
        - name: cifg_peephole_projection_bias_norm
          outputs: 4
          constants: {<<: [*projected, *projection_bias, *peepholes, *norms, *cifg]}
        - name: gated
          outputs: 7
          constants: {<<: [*input_gate, *cifg]}
        - name: gated_norm
          outputs: 7
          constants: {<<: [*norms, *input_norm, *input_gate, *cifg]}
        - name: gated_projection
          outputs: 4
          constants: {<<: [*projected, *projected_input_gate, *input_gate, *cifg]}
        - name: gated_projection_norm
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *norms, *input_norm, *input_gate, *cifg]
        - name: gated_projection_bias
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *input_gate, *cifg]
        - name: gated_projection_bias_norm
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *norms, *input_norm, *input_gate, *cifg]
        - name: gated_peephole
          outputs: 7
          constants: {<<: [*peepholes, *input_peephole, *input_gate, *cifg]}
        - name: gated_peephole_norm
          outputs: 7
          constants: {<<: [*peepholes, *input_peephole, *norms, *input_norm, *input_gate, *cifg]}
        - name: gated_peephole_projection
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *peepholes, *input_peephole, *input_gate, *cifg]
        - name: gated_peephole_projection_norm
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *peepholes, *input_peephole, *norms, *input_norm, *input_gate, *cifg]
        - name: gated_peephole_projection_bias
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
        - name: gated_peephole_projection_bias_norm
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *norms, *input_norm, *input_gate, *cifg]
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, $parts.outputs], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants: $parts.constants
    variations: [relaxed, float16]
    tagged: {smoke: ["parts=gated_peephole_projection_bias_norm", "parts=cifg_peephole,float16"]}

  - name: activation
    description: >
      The activation serves twice, on the cell gate and on the new cell state. The bias and the
      state take both below 0 and beyond 6.
    op: LSTM
    by_name: true
    matrix:
      activation: [relu, relu6, tanh, sigmoid]
      cell_clip: [0, 6.5]
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: {repeat: [14, -9, 0.5, 2, 1]}}
    constants:
      <<: [*input_gate, *cifg]
      cell_bias: {shape: [7], data: {repeat: [9, -4, 0, 1.5]}}
    params: {activation: $activation, cell_clip: $cell_clip}
    variations: [relaxed, float16]
    tagged: {smoke: ["activation=relu6,cell_clip=0", "activation=relu,cell_clip=6.5"]}

  - name: activation_with_parts
    description: A kernel for a cell with optional parts may take tanh for granted.
    tagged: {smoke: ["activation=sigmoid,parts=cifg_projection_bias_norm"]}
    op: LSTM
    by_name: true
    matrix:
      activation: [relu, relu6, sigmoid]
      parts:
        - name: cifg_peephole
          outputs: 7
          constants: {<<: [*peepholes, *cifg]}
        - name: cifg_projection_bias_norm
          outputs: 4
          constants: {<<: [*projected, *projection_bias, *norms, *cifg]}
        - name: gated_peephole_projection_bias
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, $parts.outputs], data: *quarters}
      cell_state: {shape: [3, 7], data: {repeat: [14, -2, 0.5, 2, 1]}}
    constants: $parts.constants
    params: {activation: $activation}

  - name: no_activation
    description: >
      Activation 0 is none: both the cell gate and the new cell state pass as they are.
    op: LSTM
    by_name: true
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    params: {activation: none}
    tags: [smoke]

  - name: clips
    description: >
      Each clip has its own limit. The output gate's peephole, the output and the next step must see
      the clipped states.
    op: LSTM
    by_name: true
    matrix:
      clip:
        - {name: cell, cell_clip: 0.9, projection_clip: 0}
        - {name: projection, cell_clip: 0, projection_clip: 0.3}
        - {name: both, cell_clip: 0.9, projection_clip: 0.3}
      parts:
        - name: cifg_projection
          outputs: 4
          constants: {<<: [*projected, *cifg]}
        - name: gated_peephole_projection_bias
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
        - name: cifg_peephole_projection_bias_norm
          outputs: 4
          constants: {<<: [*projected, *projection_bias, *peepholes, *norms, *cifg]}
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, $parts.outputs], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants: $parts.constants
    params: {cell_clip: $clip.cell_clip, projection_clip: $clip.projection_clip}
    variations: [float16]
    tagged: {smoke: ["clip=both,parts=gated_peephole_projection_bias"]}

  - name: clips_without_projection
    description: >
      The cell's clip still holds. The other belongs to the projection, and must do nothing.
    op: LSTM
    by_name: true
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*peepholes, *cifg]
    params: {cell_clip: 0.9, projection_clip: 0.0625}
    variations: [float16]

  - name: saturated_gates
    description: Sums in the hundreds, where a sigmoid or tanh built on exp overflows.
    op: LSTM
    by_name: true
    inputs:
      input: {shape: [3, 3], data: {choice: [-512, -256, 128, 384]}}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    variations: [float16]

  - name: large_cell_state
    description: Without a clip the cell state has no limit, not even float16's.
    op: LSTM
    by_name: true
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: {choice: [-90000, -300, 40, 200000]}}
    constants:
      <<: [*input_gate, *cifg]

  - name: zero_state
    description: The first step of every model, where only the input and the biases count.
    op: LSTM
    by_name: true
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, 4], data: {fill: 0}}
      cell_state: {shape: [3, 7], data: {fill: 0}}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]

  - name: sizes
    description: Batches, widths and units that fill whole vectors and tiles, or leave a tail.
    tagged: {smoke: ["size=1x64x64,constants_as_inputs"]}
    op: LSTM
    by_name: true
    matrix:
      size: &sizes
        - {batches: 1, width: 1, units: 1}
        - {batches: 1, width: 4, units: 4}
        - {batches: 5, width: 3, units: 2}
        - {batches: 2, width: 1, units: 9}
        - {batches: 2, width: 8, units: 16}
        - {batches: 4, width: 7, units: 15}
        - {batches: 3, width: 17, units: 5}
        - {batches: 9, width: 2, units: 17}
        - {batches: 1, width: 33, units: 31}
        - {batches: 2, width: 16, units: 33}
        - {batches: 17, width: 5, units: 3}
        - {batches: 2, width: 65, units: 8}
        - {batches: 1, width: 9, units: 65}
        - {batches: 2, width: 257, units: 3}
        - {batches: 1, width: 1025, units: 2}
        - {batches: 2, width: 31, units: 129}
        - {batches: 33, width: 3, units: 4}
        - {batches: 8, width: 15, units: 32}
        - {batches: 3, width: 129, units: 7}
        - {batches: 1, width: 64, units: 64}
    inputs:
      input: {shape: [$size.batches, $size.width]}
      output_state: {shape: [$size.batches, $size.units]}
      cell_state: {shape: [$size.batches, $size.units]}
    constants: *any_plain
    variations: [constants_as_inputs]

  - name: cifg_sizes
    description: The same with three gates, which lie differently in a shared buffer.
    op: LSTM
    by_name: true
    matrix: {size: *sizes}
    inputs:
      input: {shape: [$size.batches, $size.width]}
      output_state: {shape: [$size.batches, $size.units]}
      cell_state: {shape: [$size.batches, $size.units]}
    constants: *any_cifg

  - name: sizes_with_parts
    description: Tails in the peepholes, the normalization and a projection that narrows or widens.
    tagged: {smoke: ["size=9x7x17x3,shared_constants"]}
    op: LSTM
    by_name: true
    matrix:
      size:
        - {batches: 1, width: 5, units: 8, outputs: 1}
        - {batches: 2, width: 3, units: 9, outputs: 17}
        - {batches: 5, width: 4, units: 16, outputs: 4}
        - {batches: 3, width: 17, units: 15, outputs: 15}
        - {batches: 2, width: 9, units: 33, outputs: 8}
        - {batches: 1, width: 33, units: 65, outputs: 31}
        - {batches: 9, width: 7, units: 17, outputs: 3}
        - {batches: 2, width: 8, units: 129, outputs: 5}
    inputs:
      input: {shape: [$size.batches, $size.width]}
      output_state: {shape: [$size.batches, $size.outputs]}
      cell_state: {shape: [$size.batches, $size.units]}
    constants: *any_full
    variations: [shared_constants]

  - name: float16_batches
    description: Half-precision kernels have tiles of their own.
    op: LSTM
    by_name: true
    matrix:
      batches: [1, 2, 5, 9, 17]
    inputs:
      input: {shape: [$batches, 3], data: *quarters}
      output_state: {shape: [$batches, 7], data: *quarters}
      cell_state: {shape: [$batches, 7], data: *large}
    constants:
      <<: [*peepholes, *input_peephole, *input_gate, *cifg]
    variations: [float16]

  - name: float16_sizes
    description: Tails in half precision, on data that keep the sums short or exact.
    op: LSTM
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
      input: {shape: [2, $size.width], data: *quarters}
      output_state: {shape: [2, $size.units], data: *quarters}
      cell_state: {shape: [2, $size.units], data: *large}
    constants:
      input_to_input: &half_weights {shape: [$size.units, $size.width], data: *eighths}
      input_to_forget: *half_weights
      input_to_cell: *half_weights
      input_to_output: *half_weights
      recurrent_to_input: &half_recurrent {shape: [$size.units, $size.units], data: *faint}
      recurrent_to_forget: *half_recurrent
      recurrent_to_cell: *half_recurrent
      recurrent_to_output: *half_recurrent
      input_bias: &half_bias {shape: [$size.units], data: *positive}
      forget_bias: *half_bias
      cell_bias: *half_bias
      output_bias: *half_bias
    variations: [relaxed, float16]

  - name: wiring
    description: >
      Weights that come at execution or in shared memory, and tensors that only the driver holds.
    op: LSTM
    by_name: true
    inputs:
      input: {shape: [3, 3], data: *quarters}
      output_state: {shape: [3, 4], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]
