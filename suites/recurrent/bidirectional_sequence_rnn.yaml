cases:
  - name: worked
    description: The forward cell sums the inputs so far, and the backward cell those still to come.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [1, 3, 1], data: [1, 2, 4]}
      fw_state: {data: [[10]]}
      bw_state: {data: [[20]]}
    constants:
      fw_input_weights: {data: [[1]]}
      fw_recurrent_weights: {data: [[1]]}
      fw_bias: {data: [0]}
      bw_input_weights: {data: [[1]]}
      bw_recurrent_weights: {data: [[1]]}
      bw_bias: {data: [0]}
    outputs:
      output: {expect: [11, 13, 17]}
      bw_output: {expect: [27, 26, 24]}

  - name: outputs
    description: >
      Every list of outputs, from cells of different sizes. The data are quarters and small
      integers, so every order of summing gives the same answer.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      order: &orders
        - {name: batch_major, time_major: false, first: 2, second: 4}
        - {name: time_major, time_major: true, first: 4, second: 2}
      results:
        - {name: apart, merge: false, outputs: {output: {}, bw_output: {}}}
        - {name: merged, merge: true, outputs: {output: {}}}
        - name: apart_with_states
          merge: false
          outputs: {output: {}, bw_output: {}, new_fw_state: {}, new_bw_state: {}}
        - name: merged_with_states
          merge: true
          outputs: {output: {}, new_fw_state: {}, new_bw_state: {}}
    inputs: &inputs
      input:
        shape: [$order.first, $order.second, 5]
        data: &quarters {choice: [-1, -0.25, 0.25, 0.5, 0.75]}
      fw_state: {shape: [2, 3], data: *quarters}
      bw_state: {shape: [2, 2], data: *quarters}
    constants: &constants
      fw_input_weights: {shape: [3, 5], data: &small {choice: [-2, -1, 1, 2]}}
      fw_recurrent_weights: {data: [[0, 1, -1], [-1, 0, 0], [1, 1, 1]]}
      fw_bias: {data: [0.25, -1, 3]}
      bw_input_weights: {shape: [2, 5], data: *small}
      bw_recurrent_weights: {data: [[1, -1], [1, 0]]}
      bw_bias: {data: [4, -0.5]}
    params: {time_major: $order.time_major, merge_outputs: $results.merge}
    outputs: $results.outputs
    variations: [float16]

  - name: activation
    description: Both cells feed back what the activation leaves, not the sum before it.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      <<: *inputs
      input: {shape: [2, 4, 5], data: *quarters}
    constants: *constants
    variations:
      - [relu, relu1, relu6]
      - [relaxed, float16]

  - name: cross_linked
    description: Both cells add an auxiliary input that is narrower than the input, as wide, or wider.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      order: *orders
      aux_width: [3, 5, 7]
    inputs: &with_aux
      <<: *inputs
      aux_input: {shape: [$order.first, $order.second, $aux_width], data: *quarters}
    constants:
      <<: *constants
      fw_aux_weights: {shape: [3, $aux_width], data: *small}
      bw_aux_weights: {shape: [2, $aux_width], data: *small}
    params: {time_major: $order.time_major}
    variations: [float16]

  - name: parallel_linked
    description: With no auxiliary weights, the backward cell reads only the auxiliary input.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      order: *orders
      aux_width: [5]
    inputs: *with_aux
    constants: *constants
    params: {time_major: $order.time_major}
    variations: [float16, constants_as_inputs]
