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
    description: >
      Each optional part, in cells of different sizes, and parts that only one cell has. There are
      enough units to keep the variance that normalization divides by away from zero.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg
          outputs: &unprojected {fw: 9, bw: 10}
          constants: &cifg
            fw_input_to_forget: &fw_weights {shape: [9, 3]}
            fw_input_to_cell: *fw_weights
            fw_input_to_output: *fw_weights
            fw_recurrent_to_forget: &fw_recurrent {shape: [9, 9], data: &faint {uniform: [-0.3, 0.3]}}
            fw_recurrent_to_cell: *fw_recurrent
            fw_recurrent_to_output: *fw_recurrent
            fw_forget_bias: &fw_vector {shape: [9]}
            fw_cell_bias: *fw_vector
            fw_output_bias: *fw_vector
            bw_input_to_forget: &bw_weights {shape: [10, 3]}
            bw_input_to_cell: *bw_weights
            bw_input_to_output: *bw_weights
            bw_recurrent_to_forget: &bw_recurrent {shape: [10, 10], data: *faint}
            bw_recurrent_to_cell: *bw_recurrent
            bw_recurrent_to_output: *bw_recurrent
            bw_forget_bias: &bw_vector {shape: [10]}
            bw_cell_bias: *bw_vector
            bw_output_bias: *bw_vector
        - name: backward_cifg
          outputs: *unprojected
          constants: &backward_cifg
            <<: *cifg
            fw_input_to_input: *fw_weights
            fw_recurrent_to_input: *fw_recurrent
            fw_input_bias: *fw_vector
        - name: plain
          outputs: *unprojected
          constants: &plain
            <<: *backward_cifg
            bw_input_to_input: *bw_weights
            bw_recurrent_to_input: *bw_recurrent
            bw_input_bias: *bw_vector
        - name: forward_peephole
          outputs: *unprojected
          constants: &forward_peephole
            <<: *plain
            fw_cell_to_input: *fw_vector
            fw_cell_to_forget: *fw_vector
            fw_cell_to_output: *fw_vector
        - name: peephole
          outputs: *unprojected
          constants: &peephole
            <<: *forward_peephole
            bw_cell_to_input: *bw_vector
            bw_cell_to_forget: *bw_vector
            bw_cell_to_output: *bw_vector
        - name: projection
          outputs: &projected {fw: 4, bw: 6}
          constants: &projection
            <<: *peephole
            fw_recurrent_to_input: &fw_narrow {shape: [9, 4], data: &halves {uniform: [-0.5, 0.5]}}
            fw_recurrent_to_forget: *fw_narrow
            fw_recurrent_to_cell: *fw_narrow
            fw_recurrent_to_output: *fw_narrow
            fw_projection: {shape: [4, 9], data: *halves}
            bw_recurrent_to_input: &bw_narrow {shape: [10, 6], data: *halves}
            bw_recurrent_to_forget: *bw_narrow
            bw_recurrent_to_cell: *bw_narrow
            bw_recurrent_to_output: *bw_narrow
            bw_projection: {shape: [6, 10], data: *halves}
        - name: forward_projection_bias
          outputs: *projected
          constants: {<<: *projection, fw_projection_bias: {shape: [4]}}
        - name: backward_projection_bias
          outputs: *projected
          constants: {<<: *projection, bw_projection_bias: {shape: [6]}}
        - name: everything
          outputs: *projected
          constants:
            <<: *projection
            fw_projection_bias: {shape: [4]}
            fw_input_norm: &fw_norm {shape: [9], data: {uniform: [0.2, 0.7]}}
            fw_forget_norm: *fw_norm
            fw_cell_norm: *fw_norm
            fw_output_norm: *fw_norm
            bw_projection_bias: {shape: [6]}
            bw_input_norm: &bw_norm {shape: [10], data: {uniform: [0.2, 0.7]}}
            bw_forget_norm: *bw_norm
            bw_cell_norm: *bw_norm
            bw_output_norm: *bw_norm
    inputs:
      input: &input {shape: [2, 3, 3], data: {choice: [-1, -0.75, 0.5, 1]}}
      fw_output_state: {shape: [2, $parts.outputs.fw]}
      fw_cell_state: {shape: [2, 9]}
      bw_output_state: {shape: [2, $parts.outputs.bw]}
      bw_cell_state: {shape: [2, 10]}
    constants: $parts.constants
    variations: [relaxed, float16]

  - name: outputs
    description: Every list of outputs, in both orders, with sizes that all differ.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: &orders
        - {name: batch_major, time_major: false, first: 2, second: 5}
        - {name: time_major, time_major: true, first: 5, second: 2}
      results:
        - {name: apart, merge: false, outputs: {output: {}, bw_output: {}}}
        - {name: merged, merge: true, outputs: {output: {}}}
        - name: apart_with_states
          merge: false
          outputs:
            {output: {}, bw_output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}
        - name: merged_with_states
          merge: true
          outputs: {output: {}, fw_last: {}, fw_cell: {}, bw_last: {}, bw_cell: {}}
    inputs: &projected_inputs
      input: &ordered {shape: [$order.first, $order.second, 3]}
      fw_output_state: {shape: [2, 4]}
      fw_cell_state: {shape: [2, 9]}
      bw_output_state: {shape: [2, 6]}
      bw_cell_state: {shape: [2, 10]}
    constants: *projection
    params: {time_major: $order.time_major, merge_outputs: $results.merge}
    outputs: $results.outputs
    variations: [float16]

  - name: clips
    description: Each clip has its own limit, and holds in both directions.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs: {<<: *projected_inputs, input: *input}
    constants: *projection
    params: {cell_clip: 0.375, projection_clip: 0.125}
    variations: [float16, constants_as_inputs]

  - name: activation
    description: The activation serves twice in each cell, on the cell gate and on the new cell state.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      activation: [none, relu, relu6, sigmoid]
    inputs: &inputs
      input: {shape: [2, 2, 3]}
      fw_output_state: {shape: [2, 9]}
      fw_cell_state: {shape: [2, 9]}
      bw_output_state: {shape: [2, 10]}
      bw_cell_state: {shape: [2, 10]}
    constants:
      <<: *cifg
      fw_cell_bias: {data: [9, -2, 0, 1, 0.5, -1, 0, 0.25, -0.5]}
      bw_cell_bias: {data: [0, 1, -2, 0.5, -1, 0, 0.25, -0.5, 0, 9]}
    params: {activation: $activation}

  - name: cross_linked
    description: Both cells add an auxiliary input that is narrower than the input, as wide, or wider.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: *orders
      aux_width: [1, 3, 4]
    inputs: &with_aux
      <<: *inputs
      input: *ordered
      aux_input: {shape: [$order.first, $order.second, $aux_width]}
    constants:
      <<: *plain
      fw_aux_to_input: &fw_aux {shape: [9, $aux_width]}
      fw_aux_to_forget: *fw_aux
      fw_aux_to_cell: *fw_aux
      fw_aux_to_output: *fw_aux
      bw_aux_to_input: &bw_aux {shape: [10, $aux_width]}
      bw_aux_to_forget: *bw_aux
      bw_aux_to_cell: *bw_aux
      bw_aux_to_output: *bw_aux
    params: {time_major: $order.time_major}

  - name: cross_linked_cifg
    description: A cell with no input gate has no auxiliary weights for one either.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    inputs: {<<: *inputs, aux_input: {shape: [2, 2, 3]}}
    constants:
      <<: *cifg
      fw_aux_to_forget: *fw_weights
      fw_aux_to_cell: *fw_weights
      fw_aux_to_output: *fw_weights
      bw_aux_to_forget: *bw_weights
      bw_aux_to_cell: *bw_weights
      bw_aux_to_output: *bw_weights
    variations: [float16]

  - name: parallel_linked
    description: With no auxiliary weights, the backward cell reads only the auxiliary input.
    op: BIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order: *orders
      aux_width: [3, 4]
    inputs: *with_aux
    constants:
      <<: *cifg
      bw_input_to_forget: *bw_aux
      bw_input_to_cell: *bw_aux
      bw_input_to_output: *bw_aux
    params: {time_major: $order.time_major}
