cases:
  - name: worked
    description: Each output is the input, plus twice the output before it, plus 1.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [1, 3, 1], data: [1, 2, 3]}
      state: {data: [[10]]}
    constants:
      input_weights: {data: [[1]]}
      recurrent_weights: {data: [[2]]}
      bias: {data: [1]}
    expect: [22, 47, 98]

  - name: sweep
    description: >
      Batches, steps, width and units all differ, so a swapped dimension shows. The data are
      quarters and small integers, so every order of summing gives the same answer.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      order: &orders
        - {name: batch_major, time_major: false, shape: [2, 4, 5]}
        - {name: time_major, time_major: true, shape: [4, 2, 5]}
    inputs: &inputs
      input: {shape: $order.shape, data: &quarters {choice: [-1, -0.25, 0.25, 0.5, 0.75]}}
      state: {shape: [2, 3], data: *quarters}
    constants: &constants
      input_weights: {shape: [3, 5], data: {integers: [-2, 2]}}
      recurrent_weights: {data: [[0, 1, -1], [-1, 0, 0], [1, 1, 1]]}
      bias: {data: [0.25, -1, 3]}
    params: {time_major: $order.time_major}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, float16]

  - name: new_state
    description: The optional state output is each batch's last step, in either order.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix: {order: *orders}
    inputs: *inputs
    constants: *constants
    params: {time_major: $order.time_major}
    outputs: {output: {}, new_state: {}}
    variations: [float16, constants_as_inputs]

  - name: lengths
    description: One step, and many. The state rotates, so the first input still counts at the end.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      steps: [1, 67]
    inputs:
      input: {shape: [1, $steps, 1], data: {integers: [-3, 3]}}
      state: {data: [[1, 2, 3]]}
    constants:
      input_weights: {data: [[1], [0], [-2]]}
      recurrent_weights: {data: [[0, 1, 0], [0, 0, 1], [-1, 0, 0]]}
      bias: {data: [0, 1, 0]}
    variations: [float16]
