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
    description: >
      Each optional part, with and without an input gate. Nine units leave a tail after a vector,
      and keep the variance that normalization divides by away from zero.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg
          outputs: 9
          constants: &cifg
            input_to_forget: &weights {shape: [9, 3]}
            input_to_cell: *weights
            input_to_output: *weights
            recurrent_to_forget: &recurrent {shape: [9, 9], data: &halves {uniform: [-0.5, 0.5]}}
            recurrent_to_cell: *recurrent
            recurrent_to_output: *recurrent
            forget_bias: &vector {shape: [9]}
            cell_bias: *vector
            output_bias: *vector
        - name: plain
          outputs: 9
          constants: &plain
            <<: *cifg
            input_to_input: *weights
            recurrent_to_input: *recurrent
            input_bias: *vector
        - name: cifg_peephole
          outputs: 9
          constants: {<<: *cifg, cell_to_forget: *vector, cell_to_output: *vector}
        - name: peephole
          outputs: 9
          constants: &peephole
            {<<: *plain, cell_to_input: *vector, cell_to_forget: *vector, cell_to_output: *vector}
        - name: projection
          outputs: 4
          constants: &projection
            <<: *peephole
            recurrent_to_input: &narrow {shape: [9, 4], data: *halves}
            recurrent_to_forget: *narrow
            recurrent_to_cell: *narrow
            recurrent_to_output: *narrow
            projection: {shape: [4, 9], data: *halves}
        - name: projection_bias
          outputs: 4
          constants: {<<: *projection, projection_bias: {shape: [4]}}
        - name: cifg_norm
          outputs: 9
          constants:
            <<: *cifg
            forget_norm: &norm {shape: [9], data: {uniform: [0.2, 0.7]}}
            cell_norm: *norm
            output_norm: *norm
        - name: everything
          outputs: 4
          constants:
            <<: *projection
            projection_bias: {shape: [4]}
            input_norm: *norm
            forget_norm: *norm
            cell_norm: *norm
            output_norm: *norm
    inputs:
      input: &input {shape: [2, 3, 3], data: &far_from_zero {choice: [-1, -0.75, 0.5, 1]}}
      output_state: {shape: [2, $parts.outputs]}
      cell_state: {shape: [2, 9]}
    constants: $parts.constants
    variations: [relaxed, float16]

  - name: orders
    description: >
      Batches, steps, width, units and outputs all differ, so a swapped dimension shows, also in
      the optional states, which are each batch's last.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      order:
        - {name: batch_major, time_major: false, shape: [2, 5, 3]}
        - {name: time_major, time_major: true, shape: [5, 2, 3]}
      results:
        - {name: output, output: {}}
        - {name: with_states, output: {}, new_output_state: {}, new_cell_state: {}}
    inputs:
      input: {shape: $order.shape}
      output_state: {shape: [2, 4]}
      cell_state: {shape: [2, 9]}
    constants: *projection
    params: {time_major: $order.time_major}
    outputs: $results
    variations: [float16, constants_as_inputs]

  - name: activation
    description: >
      The activation serves twice, on the cell gate and on the new cell state. One unit's bias and
      state take both beyond 6. The recurrent weights are small, so that errors don't grow.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      activation: [none, relu, relu6, tanh, sigmoid]
    inputs:
      input: *input
      output_state: {shape: [2, 9]}
      cell_state: {shape: [2, 9], data: {repeat: [14, -2, 0.5, 0, 1, -1, 0.25, 0, -0.5]}}
    constants:
      <<: *cifg
      recurrent_to_forget: &faint {shape: [9, 9], data: {uniform: [-0.1, 0.1]}}
      recurrent_to_cell: *faint
      recurrent_to_output: *faint
      cell_bias: {data: [9, -2, 0, 1, 0.5, -1, 0, 0.25, -0.5]}
    params: {activation: $activation}
    variations: [float16]

  - name: clips
    description: Each clip has its own limit, and the next step must start from the clipped states.
    op: UNIDIRECTIONAL_SEQUENCE_LSTM
    by_name: true
    matrix:
      clip:
        - {name: cell, cell_clip: 0.375}
        - {name: projection, projection_clip: 0.125}
    inputs:
      input: *input
      output_state: {shape: [2, 4]}
      cell_state: {shape: [2, 9], data: {uniform: [-2, 2]}}
    constants: *projection
    params: $clip
    variations: [float16]
