definitions:
  # Few bits each, so that every order of summing gives the same answer.
  fractions: &fractions {choice: [-1, -0.75, -0.25, 0.25, 0.5, 1]}
  whole: &whole {choice: [-2, -1, 1, 2]}
  sparse: &sparse {choice: [-1, 0, 0, 0, 0, 1]}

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
      - [relu, relu6]
      - [relaxed, float16]
    tagged: {smoke: ["order=batch_major,relu6,float16"]}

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
    tagged: {smoke: ["order=time_major"]}

  - name: lengths
    description: One step, and many. The state rotates, so the first input still counts at the end.
    tagged: {smoke: ["steps=67"]}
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

  - name: sizes
    description: Batches, widths and units that fill whole vectors and tiles, or leave a tail.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      size:
        - {name: 1x2x1x1, batches: 1, input: [1, 2, 1], time_major: false, width: 1, units: 1}
        - {name: 1x3x4x4_by_time, batches: 1, input: [3, 1, 4], time_major: true, width: 4, units: 4}
        - {name: 5x1x3x2, batches: 5, input: [5, 1, 3], time_major: false, width: 3, units: 2}
        - {name: 2x2x1x9_by_time, batches: 2, input: [2, 2, 1], time_major: true, width: 1, units: 9}
        - {name: 2x3x8x16, batches: 2, input: [2, 3, 8], time_major: false, width: 8, units: 16}
        - {name: 4x1x7x15_by_time, batches: 4, input: [1, 4, 7], time_major: true, width: 7, units: 15}
        - {name: 3x2x17x5, batches: 3, input: [3, 2, 17], time_major: false, width: 17, units: 5}
        - {name: 9x3x2x17_by_time, batches: 9, input: [3, 9, 2], time_major: true, width: 2, units: 17}
        - {name: 1x2x33x31, batches: 1, input: [1, 2, 33], time_major: false, width: 33, units: 31}
        - {name: 2x2x16x33_by_time, batches: 2, input: [2, 2, 16], time_major: true, width: 16, units: 33}
        - {name: 17x2x5x3, batches: 17, input: [17, 2, 5], time_major: false, width: 5, units: 3}
        - {name: 2x2x65x8_by_time, batches: 2, input: [2, 2, 65], time_major: true, width: 65, units: 8}
        - {name: 1x2x9x65, batches: 1, input: [1, 2, 9], time_major: false, width: 9, units: 65}
        - {name: 2x2x257x3_by_time, batches: 2, input: [2, 2, 257], time_major: true, width: 257, units: 3}
    inputs:
      input: {shape: $size.input, data: *fractions}
      state: {shape: [$size.batches, $size.units], data: *fractions}
    constants:
      input_weights: {shape: [$size.units, $size.width], data: *whole}
      recurrent_weights: {shape: [$size.units, $size.units], data: *sparse}
      bias: {shape: [$size.units], data: *fractions}
    params: {time_major: $size.time_major}
    outputs: {output: {}, new_state: {}}
    variations:
      - [float16]
      - [relu6]

  - name: large
    description: Long sums, many units and many batches.
    tagged: {smoke: ["size=65x2x5x7_by_time"]}
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      size:
        - {name: 2x2x1025x5, batches: 2, input: [2, 2, 1025], time_major: false, width: 1025, units: 5}
        - {name: 1x2x4099x3_by_time, batches: 1, input: [2, 1, 4099], time_major: true, width: 4099, units: 3}
        - {name: 2x2x3x129, batches: 2, input: [2, 2, 3], time_major: false, width: 3, units: 129}
        - {name: 65x2x5x7_by_time, batches: 65, input: [2, 65, 5], time_major: true, width: 5, units: 7}
    inputs:
      input: {shape: $size.input, data: *fractions}
      state: {shape: [$size.batches, $size.units], data: *fractions}
    constants:
      input_weights: {shape: [$size.units, $size.width], data: *whole}
      recurrent_weights: {shape: [$size.units, $size.units], data: *sparse}
      bias: {shape: [$size.units], data: *fractions}
    params: {time_major: $size.time_major}

  - name: precision
    description: Short sums of numbers with all their bits, where arithmetic in float16 shows.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      size:
        - {name: 33x2x5x7, batches: 33, input: [33, 2, 5], time_major: false, width: 5, units: 7}
        - {name: 9x3x3x17_by_time, batches: 9, input: [3, 9, 3], time_major: true, width: 3, units: 17}
    inputs:
      input: {shape: $size.input}
      state: {shape: [$size.batches, $size.units]}
    constants:
      input_weights: {shape: [$size.units, $size.width]}
      recurrent_weights: {shape: [$size.units, $size.units], data: {uniform: [-0.3, 0.3]}}
      bias: {shape: [$size.units]}
    params: {time_major: $size.time_major}
    variations: [relu]
    tagged: {smoke: ["size=33x2x5x7"]}

  - name: large_values
    description: Sums past float16's range.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [3, 2, 5], data: {integers: [-90000, 90000]}}
      state: {shape: [3, 6], data: {integers: [-90000, 90000]}}
    constants:
      input_weights: {shape: [6, 5], data: *whole}
      recurrent_weights: {shape: [6, 6], data: *sparse}
      bias: {shape: [6], data: *whole}

  - name: relu1
    description: RELU1 is a fused activation like the others, and clamps at both ends.
    tagged: {smoke: [""]}
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [3, 2, 5], data: *fractions}
      state: {shape: [3, 6], data: *fractions}
    constants:
      input_weights: {shape: [6, 5], data: *fractions}
      recurrent_weights: {shape: [6, 6], data: *sparse}
      bias: {shape: [6], data: *fractions}
    params: {activation: relu1}

  - name: wiring
    description: >
      Weights that come at execution or in shared memory, and tensors that only the driver holds.
    op: UNIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [3, 2, 5], data: *fractions}
      state: {shape: [3, 6], data: *fractions}
    constants:
      input_weights: {shape: [6, 5], data: *whole}
      recurrent_weights: {shape: [6, 6], data: *sparse}
      bias: {shape: [6], data: *fractions}
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]
