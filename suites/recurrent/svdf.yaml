cases:
  - name: worked
    description: >
      The feature filter gives 1 + 2 * 2 = 5, which takes the memory's last slot. The time filter
      then gives 3 * 100 + 4 * 10 + 5, and the memory moves on by one.
    op: SVDF
    by_name: true
    inputs:
      input: {data: [[1, 2]]}
      state: {data: [[3, 4, 0]]}
    constants:
      feature_weights: {data: [[1, 2]]}
      time_weights: {data: [[100, 10, 1]]}
    outputs:
      new_state: {expect: [4, 5, 0]}
      output: {expect: [345]}

  - name: ranks
    description: >
      A unit sums consecutive filters, not every nth. The data are small integers, so every order
      of summing gives the same answer.
    op: SVDF
    by_name: true
    matrix:
      rank: [1, 2, 3, 6]
    inputs:
      input: {shape: [2, 5], data: &small {integers: [-2, 3]}}
      state: {shape: [2, 24], data: {repeat: [1, -2, 3, 0, 2, 4, -1, 0, -3, 1, 2, 0, 5, 1, -4, 0, 2, 2, 1, 0]}}
    constants:
      feature_weights: {shape: [6, 5], data: *small}
      time_weights: {shape: [6, 4], data: *small}
    params: {rank: $rank}
    variations: [relaxed, float16]

  - name: activation
    description: The biases take results beyond both ends of every activation, and leave some inside.
    op: SVDF
    by_name: true
    inputs:
      input: {shape: [3, 2], data: &quarters {choice: [-0.75, -0.25, 0.25, 0.5]}}
      state: {shape: [3, 24], data: {repeat: [0.5, -1, 0, 1, 0.25, 0, -0.5, 0.75, 0]}}
    constants:
      feature_weights: {shape: [8, 2], data: {integers: [-1, 1]}}
      time_weights: {shape: [8, 3], data: *quarters}
      bias: {data: [0, 11, -6, 3]}
    params: {rank: 2}
    variations:
      - [relu, relu1, relu6]
      - [float16]

  - name: memory
    description: >
      A memory with no past, and one that leaves a tail after a vector. Each filter's last slot
      holds a stale value, which must not count.
    op: SVDF
    by_name: true
    matrix:
      memory:
        - {name: 1, size: 1, of_all: 3}
        - {name: 17, size: 17, of_all: 51}
    inputs:
      input: {shape: [2, 4], data: *small}
      state: {shape: [2, $memory.of_all], data: {choice: [-2, -1, 1, 3]}}
    constants:
      feature_weights: {shape: [3, 4], data: *small}
      time_weights: {shape: [3, $memory.size], data: {choice: [-2, -1, 1, 2]}}
      bias: {shape: [3], data: *small}
    variations: [float16, constants_as_inputs]
