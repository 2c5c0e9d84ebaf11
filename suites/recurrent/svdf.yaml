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
    tagged: {smoke: ["rank=3"]}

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
    tagged: {smoke: ["relu6,float16", "relu"]}

  - name: memory
    description: >
      A memory with no past, and one that leaves a tail after a vector. Each filter's last slot
      holds a stale value, which must not count.
    tagged: {smoke: ["memory=17,constants_as_inputs"]}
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

  - name: sizes
    description: >
      Batches, width, units, rank and memory, in that order, that fill whole vectors or leave a
      tail.
    op: SVDF
    by_name: true
    matrix:
      size:
        - {name: 1x1x1x1x1, batches: 1, width: 1, units: 1, rank: 1, filters: 1, memory: 1, state: 1}
        - {name: 1x4x4x1x4, batches: 1, width: 4, units: 4, rank: 1, filters: 4, memory: 4, state: 16}
        - {name: 5x3x2x2x2, batches: 5, width: 3, units: 2, rank: 2, filters: 4, memory: 2, state: 8}
        - {name: 2x8x16x1x8, batches: 2, width: 8, units: 16, rank: 1, filters: 16, memory: 8, state: 128}
        - {name: 4x7x5x3x9, batches: 4, width: 7, units: 5, rank: 3, filters: 15, memory: 9, state: 135}
        - {name: 3x17x3x4x3, batches: 3, width: 17, units: 3, rank: 4, filters: 12, memory: 3, state: 36}
        - {name: 9x2x17x2x5, batches: 9, width: 2, units: 17, rank: 2, filters: 34, memory: 5, state: 170}
        - {name: 1x33x1x8x7, batches: 1, width: 33, units: 1, rank: 8, filters: 8, memory: 7, state: 56}
        - {name: 2x16x33x1x16, batches: 2, width: 16, units: 33, rank: 1, filters: 33, memory: 16, state: 528}
        - {name: 17x5x3x1x10, batches: 17, width: 5, units: 3, rank: 1, filters: 3, memory: 10, state: 30}
        - {name: 2x65x2x2x3, batches: 2, width: 65, units: 2, rank: 2, filters: 4, memory: 3, state: 12}
        - {name: 2x3x4x2x33, batches: 2, width: 3, units: 4, rank: 2, filters: 8, memory: 33, state: 264}
        - {name: 1x5x65x1x2, batches: 1, width: 5, units: 65, rank: 1, filters: 65, memory: 2, state: 130}
        - {name: 2x4x3x1x65, batches: 2, width: 4, units: 3, rank: 1, filters: 3, memory: 65, state: 195}
    inputs:
      input: {shape: [$size.batches, $size.width], data: *quarters}
      state: {shape: [$size.batches, $size.state], data: *quarters}
    constants:
      feature_weights: {shape: [$size.filters, $size.width], data: {choice: [-1, -0.5, 0.5, 1]}}
      time_weights: {shape: [$size.filters, $size.memory], data: {choice: [-1, -0.5, 0.5, 1]}}
      bias: {shape: [$size.units], data: *quarters}
    params: {rank: $size.rank}
    variations:
      - [float16]
      - [relu]
    tagged: {smoke: ["size=4x7x5x3x9"]}

  - name: large
    description: Long sums over the features and over time, and many filters.
    tagged: {smoke: ["size=1x5x257x2x3"]}
    op: SVDF
    by_name: true
    matrix:
      size:
        - {name: 2x1025x3x1x4, batches: 2, width: 1025, units: 3, rank: 1, filters: 3, memory: 4, state: 12}
        - {name: 2x3x2x2x1025, batches: 2, width: 3, units: 2, rank: 2, filters: 4, memory: 1025, state: 4100}
        - {name: 1x5x257x2x3, batches: 1, width: 5, units: 257, rank: 2, filters: 514, memory: 3, state: 1542}
    inputs:
      input: {shape: [$size.batches, $size.width], data: *quarters}
      state: {shape: [$size.batches, $size.state], data: *quarters}
    constants:
      feature_weights: {shape: [$size.filters, $size.width], data: {choice: [-1, -0.5, 0.5, 1]}}
      time_weights: {shape: [$size.filters, $size.memory], data: {choice: [-1, -0.5, 0.5, 1]}}
      bias: {shape: [$size.units], data: *quarters}
    params: {rank: $size.rank}

  - name: precision
    description: Short sums of numbers with all their bits, where arithmetic in float16 shows.
    op: SVDF
    by_name: true
    matrix:
      size:
        - {name: 33x5x31x1x3, batches: 33, width: 5, units: 31, rank: 1, filters: 31, memory: 3, state: 93}
        - {name: 9x3x17x2x4, batches: 9, width: 3, units: 17, rank: 2, filters: 34, memory: 4, state: 136}
    inputs:
      input: {shape: [$size.batches, $size.width]}
      state: {shape: [$size.batches, $size.state]}
    constants:
      feature_weights: {shape: [$size.filters, $size.width]}
      time_weights: {shape: [$size.filters, $size.memory]}
      bias: {shape: [$size.units]}
    params: {rank: $size.rank}
    tagged: {smoke: ["size=9x3x17x2x4"]}

  - name: wiring
    description: >
      Weights that come at execution or in shared memory, and tensors that only the driver holds.
    op: SVDF
    by_name: true
    inputs:
      input: {shape: [3, 5], data: *quarters}
      state: {shape: [3, 24], data: *quarters}
    constants:
      feature_weights: {shape: [6, 5], data: *small}
      time_weights: {shape: [6, 4], data: *small}
      bias: {shape: [3], data: *small}
    params: {rank: 2}
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]
