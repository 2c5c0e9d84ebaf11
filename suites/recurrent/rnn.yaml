cases:
  - name: worked
    description: The first unit is 1 + 2 * 2 + 20 + 100, and the second -2 + 3 * 10 + 200.
    op: RNN
    by_name: true
    inputs:
      input: {data: [[1, 2]]}
      state: {data: [[10, 20]]}
    constants:
      input_weights: {data: [[1, 2], [0, -1]]}
      recurrent_weights: {data: [[0, 1], [3, 0]]}
      bias: {data: [100, 200]}
    outputs:
      new_state: {expect: [125, 228]}
      output: {expect: [125, 228]}

  - name: activation
    description: The biases take results beyond both ends of every activation, and leave some inside.
    op: RNN
    by_name: true
    inputs:
      input: {shape: [3, 2], data: &quarters {choice: [-0.75, -0.25, 0.25, 0.5]}}
      state: {shape: [3, 5], data: *quarters}
    constants:
      input_weights: {shape: [5, 2], data: {integers: [-1, 1]}}
      recurrent_weights: {shape: [5, 5], data: *quarters}
      bias: {data: [0, 11, -6, 0.5, 3]}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, float16]

  - name: sizes
    description: Single elements, and lengths that leave a tail after a vector of 4, 8 or 16.
    op: RNN
    by_name: true
    matrix:
      size:
        - {batches: 1, width: 1, units: 1}
        - {batches: 5, width: 19, units: 2}
        - {batches: 2, width: 3, units: 17}
    inputs:
      input: {shape: [$size.batches, $size.width], data: &small {integers: [-3, 4]}}
      state: {shape: [$size.batches, $size.units], data: *small}
    constants:
      input_weights: {shape: [$size.units, $size.width], data: *small}
      recurrent_weights: {shape: [$size.units, $size.units], data: *small}
      bias: {shape: [$size.units], data: *small}
    variations:
      - [float16]
      - [constants_as_inputs]
