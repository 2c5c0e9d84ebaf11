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
      Every gate is sigmoid(0), a half. So the cell state becomes half the sum of itself, the input
      and the last output: 2 and then 5.5. The output is half of that.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [1, 2, 1], data: [4, 8]}
      output_state: {data: [[0]]}
      cell_state: {data: [[0]]}
    constants:
      input_to_forget: {data: [[0]]}
      input_to_cell: {data: [[1]]}
      input_to_output: {data: [[0]]}
      recurrent_to_forget: {data: [[0]]}
      recurrent_to_cell: {data: [[1]]}
      recurrent_to_output: {data: [[0]]}
      forget_bias: {data: [0]}
      cell_bias: {data: [0]}
      output_bias: {data: [0]}
    params: {activation: relu}
    expect: [1, 2.75]

  - name: parts
    description: Every combination of the optional parts.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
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
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, $parts.outputs], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants: $parts.constants
    variations: [relaxed, float16]
    tagged: {smoke: ["parts=gated_peephole_projection_bias_norm", "parts=cifg_peephole,float16"]}

  - name: activation
    description: >
      The activation serves twice, on the cell gate and on the new cell state. The bias and the
      state take both below 0 and beyond 6.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      activation: [relu, relu6, tanh, sigmoid]
      cell_clip: [0, 6.5]
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: {repeat: [14, -9, 0.5, 2, 1]}}
    constants:
      <<: [*input_gate, *cifg]
      cell_bias: {shape: [7], data: {repeat: [9, -4, 0, 1.5]}}
    params: {activation: $activation, cell_clip: $cell_clip}
    variations: [relaxed, float16]
    tagged: {smoke: ["activation=relu6,cell_clip=0"]}

  - name: activation_with_parts
    description: A kernel for a cell with optional parts may take tanh for granted.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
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
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, $parts.outputs], data: *quarters}
      cell_state: {shape: [3, 7], data: {repeat: [14, -2, 0.5, 2, 1]}}
    constants: $parts.constants
    params: {activation: $activation}

  - name: no_activation
    description: >
      Activation 0 is none: both the cell gate and the new cell state pass as they are.
    tagged: {smoke: [""]}
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    params: {activation: none}

  - name: clips
    description: >
      Each clip has its own limit. The output gate's peephole, the output and the next step must see
      the clipped states.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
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
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, $parts.outputs], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants: $parts.constants
    params: {cell_clip: $clip.cell_clip, projection_clip: $clip.projection_clip}
    outputs: {output: {}, new_output_state: {}, new_cell_state: {}}
    variations: [float16]
    tagged: {smoke: ["clip=both,parts=gated_peephole_projection_bias"]}

  - name: clips_without_projection
    description: >
      The cell's clip still holds. The other belongs to the projection, and must do nothing.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*peepholes, *cifg]
    params: {cell_clip: 0.9, projection_clip: 0.0625}
    variations: [float16]

  - name: saturated_gates
    description: Sums in the hundreds, where a sigmoid or tanh built on exp overflows.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: {choice: [-512, -256, 128, 384]}}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    variations: [float16]

  - name: large_cell_state
    description: Without a clip the cell state has no limit, not even float16's.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: {choice: [-90000, -300, 40, 200000]}}
    constants:
      <<: [*input_gate, *cifg]
    outputs: {output: {}, new_output_state: {}, new_cell_state: {}}

  - name: zero_state
    description: The first step of every model, where only the input and the biases count.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, 4], data: {fill: 0}}
      cell_state: {shape: [3, 7], data: {fill: 0}}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    outputs: {output: {}, new_output_state: {}, new_cell_state: {}}

  - name: sizes
    description: Batches, widths and units that fill whole vectors and tiles, or leave a tail.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size: &sizes
        - {name: 1x1x1x1, batches: 1, input: [1, 1, 1], time_major: false, width: 1, units: 1}
        - {name: 1x2x4x4_by_time, batches: 1, input: [2, 1, 4], time_major: true, width: 4, units: 4}
        - {name: 5x3x3x2, batches: 5, input: [5, 3, 3], time_major: false, width: 3, units: 2}
        - {name: 2x1x1x9_by_time, batches: 2, input: [1, 2, 1], time_major: true, width: 1, units: 9}
        - {name: 2x2x8x16, batches: 2, input: [2, 2, 8], time_major: false, width: 8, units: 16}
        - {name: 4x3x7x15_by_time, batches: 4, input: [3, 4, 7], time_major: true, width: 7, units: 15}
        - {name: 3x1x17x5, batches: 3, input: [3, 1, 17], time_major: false, width: 17, units: 5}
        - {name: 9x2x2x17_by_time, batches: 9, input: [2, 9, 2], time_major: true, width: 2, units: 17}
        - {name: 1x3x33x31, batches: 1, input: [1, 3, 33], time_major: false, width: 33, units: 31}
        - {name: 2x1x16x33_by_time, batches: 2, input: [1, 2, 16], time_major: true, width: 16, units: 33}
        - {name: 17x2x5x3, batches: 17, input: [17, 2, 5], time_major: false, width: 5, units: 3}
        - {name: 2x3x65x8_by_time, batches: 2, input: [3, 2, 65], time_major: true, width: 65, units: 8}
        - {name: 1x1x9x65, batches: 1, input: [1, 1, 9], time_major: false, width: 9, units: 65}
        - {name: 2x2x257x3_by_time, batches: 2, input: [2, 2, 257], time_major: true, width: 257, units: 3}
        - {name: 1x3x1025x2, batches: 1, input: [1, 3, 1025], time_major: false, width: 1025, units: 2}
    inputs:
      input: {shape: $size.input}
      output_state: {shape: [$size.batches, $size.units]}
      cell_state: {shape: [$size.batches, $size.units]}
    params: {time_major: $size.time_major}
    constants: *any_plain
    outputs: {output: {}, new_output_state: {}, new_cell_state: {}}
    variations: [constants_as_inputs]

  - name: cifg_sizes
    description: The same with three gates, which lie differently in a shared buffer.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix: {size: *sizes}
    inputs:
      input: {shape: $size.input}
      output_state: {shape: [$size.batches, $size.units]}
      cell_state: {shape: [$size.batches, $size.units]}
    params: {time_major: $size.time_major}
    constants: *any_cifg

  - name: sizes_with_parts
    description: Tails in the peepholes, the normalization and a projection that narrows or widens.
    tagged: {smoke: ["size=9x2x7x17x3"]}
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      size:
        - {name: 1x2x5x8x1, batches: 1, input: [1, 2, 5], time_major: false, width: 5, units: 8, outputs: 1}
        - {name: 2x2x3x9x17_by_time, batches: 2, input: [2, 2, 3], time_major: true, width: 3, units: 9, outputs: 17}
        - {name: 5x2x4x16x4, batches: 5, input: [5, 2, 4], time_major: false, width: 4, units: 16, outputs: 4}
        - {name: 3x2x17x15x15_by_time, batches: 3, input: [2, 3, 17], time_major: true, width: 17, units: 15, outputs: 15}
        - {name: 2x2x9x33x8, batches: 2, input: [2, 2, 9], time_major: false, width: 9, units: 33, outputs: 8}
        - {name: 1x2x33x65x31_by_time, batches: 1, input: [2, 1, 33], time_major: true, width: 33, units: 65, outputs: 31}
        - {name: 9x2x7x17x3, batches: 9, input: [9, 2, 7], time_major: false, width: 7, units: 17, outputs: 3}
        - {name: 2x2x8x129x5_by_time, batches: 2, input: [2, 2, 8], time_major: true, width: 8, units: 129, outputs: 5}
    inputs:
      input: {shape: $size.input}
      output_state: {shape: [$size.batches, $size.outputs]}
      cell_state: {shape: [$size.batches, $size.units]}
    params: {time_major: $size.time_major}
    constants: *any_full
    outputs: {output: {}, new_output_state: {}, new_cell_state: {}}
    variations: [shared_constants]

  - name: float16_batches
    description: Half-precision kernels have tiles of their own.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      batches: [1, 2, 5, 9, 17]
    inputs:
      input: {shape: [$batches, 2, 3], data: *quarters}
      output_state: {shape: [$batches, 7], data: *quarters}
      cell_state: {shape: [$batches, 7], data: *large}
    constants:
      <<: [*peepholes, *input_peephole, *input_gate, *cifg]
    variations: [float16]

  - name: float16_sizes
    description: Tails in half precision, on data that keep the sums short or exact.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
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
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs:
      input: {shape: [3, 2, 3], data: *quarters}
      output_state: {shape: [3, 4], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: orders
    description: >
      Every list of outputs, in both orders. Batches and steps differ, so a swapped dimension shows,
      also in the states, which are each batch's last.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: &orders
        - {name: batch_major, time_major: false, first: 5, second: 2}
        - {name: time_major, time_major: true, first: 2, second: 5}
      results:
        - {name: output, outputs: {output: {}}}
        - {name: with_states, outputs: {output: {}, new_output_state: {}, new_cell_state: {}}}
      parts:
        - name: cifg_peephole
          outputs: 7
          constants: {<<: [*peepholes, *cifg]}
        - name: gated_peephole_projection_bias
          outputs: 4
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *input_gate, *cifg]
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      output_state: {shape: [5, $parts.outputs], data: *quarters}
      cell_state: {shape: [5, 7], data: *large}
    constants: $parts.constants
    params: {time_major: $order.time_major}
    outputs: $results.outputs
    variations: [float16]
    tagged: {smoke: ["order=time_major,results=with_states,parts=gated_peephole_projection_bias"]}

  - name: lengths
    description: >
      From one step to more than are unrolled at a time. As many steps as batches hide a swap from
      every check of shapes.
    tagged: {smoke: ["order=17_steps_by_time"]}
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order:
        - {name: 1_steps, time_major: false, first: 3, second: 1}
        - {name: 1_steps_by_time, time_major: true, first: 1, second: 3}
        - {name: 3_steps, time_major: false, first: 3, second: 3}
        - {name: 3_steps_by_time, time_major: true, first: 3, second: 3}
        - {name: 9_steps, time_major: false, first: 3, second: 9}
        - {name: 17_steps_by_time, time_major: true, first: 17, second: 3}
        - {name: 33_steps, time_major: false, first: 3, second: 33}
        - {name: 65_steps_by_time, time_major: true, first: 65, second: 3}
    inputs:
      input: {shape: [$order.first, $order.second, 3], data: *quarters}
      output_state: {shape: [3, 7], data: *quarters}
      cell_state: {shape: [3, 7], data: *large}
    constants:
      <<: [*input_gate, *cifg]
    params: {time_major: $order.time_major}
    outputs: {output: {}, new_output_state: {}, new_cell_state: {}}
