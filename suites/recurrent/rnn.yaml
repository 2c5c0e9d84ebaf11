definitions:
  # Few bits each, so that every order of summing gives the same answer.
  fractions: &fractions {choice: [-1, -0.75, -0.25, 0.25, 0.5, 1]}
  whole: &whole {choice: [-2, -1, 1, 2]}
  sparse: &sparse {choice: [-1, 0, 0, 0, 0, 1]}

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
      - [relu, relu6]
      - [relaxed, float16]
    tagged: {smoke: ["relu6,float16"]}

  - name: sizes
    description: Batches, widths and units that fill whole vectors and tiles, or leave a tail.
    tagged: {smoke: ["size=1x9x65,relu6"]}
    op: RNN
    by_name: true
    matrix:
      size:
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
    inputs:
      input: {shape: [$size.batches, $size.width], data: *fractions}
      state: {shape: [$size.batches, $size.units], data: *fractions}
    constants:
      input_weights: {shape: [$size.units, $size.width], data: *whole}
      recurrent_weights: {shape: [$size.units, $size.units], data: *sparse}
      bias: {shape: [$size.units], data: *fractions}
    variations:
      - [float16]
      - [relu6]

  - name: large
    description: Long sums, many units and many batches.
    tagged: {smoke: ["size=65x5x7"]}
    op: RNN
    by_name: true
    matrix:
      size:
        - {batches: 2, width: 1025, units: 5}
        - {batches: 1, width: 4099, units: 3}
        - {batches: 2, width: 3, units: 129}
        - {batches: 65, width: 5, units: 7}
    inputs:
      input: {shape: [$size.batches, $size.width], data: *fractions}
      state: {shape: [$size.batches, $size.units], data: *fractions}
    constants:
      input_weights: {shape: [$size.units, $size.width], data: *whole}
      recurrent_weights: {shape: [$size.units, $size.units], data: *sparse}
      bias: {shape: [$size.units], data: *fractions}

  - name: precision
    description: Short sums of numbers with all their bits, where arithmetic in float16 shows.
    op: RNN
    by_name: true
    matrix:
      size:
        - {batches: 33, width: 5, units: 7}
        - {batches: 9, width: 3, units: 17}
    inputs:
      input: {shape: [$size.batches, $size.width]}
      state: {shape: [$size.batches, $size.units]}
    constants:
      input_weights: {shape: [$size.units, $size.width]}
      recurrent_weights: {shape: [$size.units, $size.units], data: {uniform: [-0.3, 0.3]}}
      bias: {shape: [$size.units]}
    variations: [relu]
    tagged: {smoke: ["size=9x3x17,relu"]}

  - name: large_values
    description: Sums past float16's range.
    op: RNN
    by_name: true
    inputs:
      input: {shape: [3, 5], data: {integers: [-90000, 90000]}}
      state: {shape: [3, 6], data: {integers: [-90000, 90000]}}
    constants:
      input_weights: {shape: [6, 5], data: *whole}
      recurrent_weights: {shape: [6, 6], data: *sparse}
      bias: {shape: [6], data: *whole}

  - name: relu1
    description: RELU1 is a fused activation like the others, and clamps at both ends.
    op: RNN
    by_name: true
    inputs:
      input: {shape: [3, 5], data: *fractions}
      state: {shape: [3, 6], data: *fractions}
    constants:
      input_weights: {shape: [6, 5], data: *fractions}
      recurrent_weights: {shape: [6, 6], data: *sparse}
      bias: {shape: [6], data: *fractions}
    params: {activation: relu1}
    tags: [smoke]

  - name: wiring
    description: >
      Weights that come at execution or in shared memory, and tensors that only the driver holds.
    op: RNN
    by_name: true
    inputs:
      input: {shape: [3, 5], data: *fractions}
      state: {shape: [3, 6], data: *fractions}
    constants:
      input_weights: {shape: [6, 5], data: *whole}
      recurrent_weights: {shape: [6, 6], data: *sparse}
      bias: {shape: [6], data: *fractions}
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]
