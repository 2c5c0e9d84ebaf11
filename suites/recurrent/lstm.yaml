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
    description: >
      Each optional part, with and without an input gate. Nine units leave a tail after a vector,
      and keep the variance that normalization divides by away from zero.
    op: LSTM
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
      input: &input {shape: [2, 3], data: &far_from_zero {choice: [-1, -0.75, 0.5, 1]}}
      output_state: {shape: [2, $parts.outputs]}
      cell_state: {shape: [2, 9]}
    constants: $parts.constants
    variations: [relaxed, float16, constants_as_inputs]

  - name: activation
    description: >
      The activation serves twice, on the cell gate and on the new cell state. The bias and the
      state take both below 0 and beyond 6.
    op: LSTM
    by_name: true
    matrix:
      activation: [none, relu, relu6, tanh, sigmoid]
    inputs:
      input: *input
      output_state: {shape: [2, 9], data: *halves}
      cell_state: {shape: [2, 9], data: {repeat: [14, -9, 0.5]}}
    constants:
      <<: *plain
      cell_bias: {shape: [9], data: {repeat: [9, -4, 0]}}
    params: {activation: $activation}
    variations: [float16]

  - name: clips
    description: >
      Each clip has its own limit. The output gate's peephole and the output must see the clipped
      cell state.
    op: LSTM
    by_name: true
    matrix:
      clip:
        - {name: cell, cell_clip: 0.375}
        - {name: projection, projection_clip: 0.125}
        - {name: both, cell_clip: 0.375, projection_clip: 0.125}
    inputs:
      input: *input
      output_state: {shape: [2, 4]}
      cell_state: {shape: [2, 9], data: {uniform: [-2, 2]}}
    constants: *projection
    params: $clip
    variations: [float16]

  - name: projection_clip_without_projection
    description: The clip belongs to the projection, so here it must do nothing.
    op: LSTM
    by_name: true
    inputs:
      input: *input
      output_state: {shape: [2, 9]}
      cell_state: {shape: [2, 9]}
    constants: *plain
    params: {projection_clip: 0.0625}
