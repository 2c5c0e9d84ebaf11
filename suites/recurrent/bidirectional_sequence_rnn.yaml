definitions:
  # Few bits each, so that every order of summing gives the same answer.
  fractions: &fractions {choice: [-1, -0.75, -0.25, 0.25, 0.5, 1]}
  whole: &whole {choice: [-2, -1, 1, 2]}
  sparse: &sparse {choice: [-1, 0, 0, 0, 0, 1]}

cases:
  - name: worked
    description: The forward cell sums the inputs so far, and the backward cell those still to come.
    tagged: {smoke: [""]}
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
    tagged:
      smoke:
        - "order=time_major,results=merged_with_states"
        - "order=batch_major,results=apart_with_states,float16"

  - name: activation
    description: Both cells feed back what the activation leaves, not the sum before it.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      <<: *inputs
      input: {shape: [2, 4, 5], data: *quarters}
    constants: *constants
    variations:
      - [relu, relu6]
      - [relaxed, float16]
    tagged: {smoke: ["relu6,float16"]}

  - name: cross_linked
    description: Both cells add an auxiliary input, each through weights of its own.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      order: *orders
      aux_width: [5]
      merge: [false, true]
    inputs: &with_aux
      <<: *inputs
      aux_input: {shape: [$order.first, $order.second, $aux_width], data: *quarters}
    constants: &with_aux_weights
      <<: *constants
      fw_aux_weights: {shape: [3, $aux_width], data: *small}
      bw_aux_weights: {shape: [2, $aux_width], data: *small}
    params: {time_major: $order.time_major, merge_outputs: $merge}
    variations:
      - [relu6]
      - [float16]
    tagged: {smoke: ["order=batch_major,aux_width=5,merge=false"]}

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

  - name: sizes
    description: Batches, widths and units that fill whole vectors and tiles, or leave a tail.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      size:
        - {name: 1x2x1x1x3, batches: 1, input: [1, 2, 1], time_major: false, width: 1, units: 1, bw_units: 3}
        - {name: 1x3x4x4x1_by_time, batches: 1, input: [3, 1, 4], time_major: true, width: 4, units: 4, bw_units: 1}
        - {name: 5x1x3x2x4, batches: 5, input: [5, 1, 3], time_major: false, width: 3, units: 2, bw_units: 4}
        - {name: 2x2x1x9x2_by_time, batches: 2, input: [2, 2, 1], time_major: true, width: 1, units: 9, bw_units: 2}
        - {name: 2x3x8x16x9, batches: 2, input: [2, 3, 8], time_major: false, width: 8, units: 16, bw_units: 9}
        - {name: 4x1x7x15x16_by_time, batches: 4, input: [1, 4, 7], time_major: true, width: 7, units: 15, bw_units: 16}
        - {name: 3x2x17x5x15, batches: 3, input: [3, 2, 17], time_major: false, width: 17, units: 5, bw_units: 15}
        - {name: 9x3x2x17x5_by_time, batches: 9, input: [3, 9, 2], time_major: true, width: 2, units: 17, bw_units: 5}
        - {name: 1x2x33x31x17, batches: 1, input: [1, 2, 33], time_major: false, width: 33, units: 31, bw_units: 17}
        - {name: 2x2x16x33x31_by_time, batches: 2, input: [2, 2, 16], time_major: true, width: 16, units: 33, bw_units: 31}
        - {name: 17x2x5x3x33, batches: 17, input: [17, 2, 5], time_major: false, width: 5, units: 3, bw_units: 33}
        - {name: 2x2x65x8x3_by_time, batches: 2, input: [2, 2, 65], time_major: true, width: 65, units: 8, bw_units: 3}
        - {name: 1x2x9x65x8, batches: 1, input: [1, 2, 9], time_major: false, width: 9, units: 65, bw_units: 8}
        - {name: 2x2x257x3x65_by_time, batches: 2, input: [2, 2, 257], time_major: true, width: 257, units: 3, bw_units: 65}
    inputs:
      input: {shape: $size.input, data: *fractions}
      fw_state: {shape: [$size.batches, $size.units], data: *fractions}
      bw_state: {shape: [$size.batches, $size.bw_units], data: *fractions}
    constants:
      fw_input_weights: {shape: [$size.units, $size.width], data: *whole}
      fw_recurrent_weights: {shape: [$size.units, $size.units], data: *sparse}
      fw_bias: {shape: [$size.units], data: *fractions}
      bw_input_weights: {shape: [$size.bw_units, $size.width], data: *whole}
      bw_recurrent_weights: {shape: [$size.bw_units, $size.bw_units], data: *sparse}
      bw_bias: {shape: [$size.bw_units], data: *fractions}
    params: {time_major: $size.time_major}
    outputs: {output: {}, bw_output: {}, new_fw_state: {}, new_bw_state: {}}
    variations:
      - [float16]
      - [relu6]

  - name: large
    description: Long sums, many units and many batches.
    tagged: {smoke: ["size=65x2x5x7x129_by_time"]}
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      size:
        - {name: 2x2x1025x5x7, batches: 2, input: [2, 2, 1025], time_major: false, width: 1025, units: 5, bw_units: 7}
        - {name: 1x2x4099x3x5_by_time, batches: 1, input: [2, 1, 4099], time_major: true, width: 4099, units: 3, bw_units: 5}
        - {name: 2x2x3x129x3, batches: 2, input: [2, 2, 3], time_major: false, width: 3, units: 129, bw_units: 3}
        - {name: 65x2x5x7x129_by_time, batches: 65, input: [2, 65, 5], time_major: true, width: 5, units: 7, bw_units: 129}
    inputs:
      input: {shape: $size.input, data: *fractions}
      fw_state: {shape: [$size.batches, $size.units], data: *fractions}
      bw_state: {shape: [$size.batches, $size.bw_units], data: *fractions}
    constants:
      fw_input_weights: {shape: [$size.units, $size.width], data: *whole}
      fw_recurrent_weights: {shape: [$size.units, $size.units], data: *sparse}
      fw_bias: {shape: [$size.units], data: *fractions}
      bw_input_weights: {shape: [$size.bw_units, $size.width], data: *whole}
      bw_recurrent_weights: {shape: [$size.bw_units, $size.bw_units], data: *sparse}
      bw_bias: {shape: [$size.bw_units], data: *fractions}
    params: {time_major: $size.time_major}

  - name: precision
    description: Short sums of numbers with all their bits, where arithmetic in float16 shows.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      size:
        - {name: 33x2x5x7x17, batches: 33, input: [33, 2, 5], time_major: false, width: 5, units: 7, bw_units: 17}
        - {name: 9x3x3x17x7_by_time, batches: 9, input: [3, 9, 3], time_major: true, width: 3, units: 17, bw_units: 7}
    inputs:
      input: {shape: $size.input}
      fw_state: {shape: [$size.batches, $size.units]}
      bw_state: {shape: [$size.batches, $size.bw_units]}
    constants:
      fw_input_weights: {shape: [$size.units, $size.width]}
      fw_recurrent_weights: {shape: [$size.units, $size.units], data: {uniform: [-0.3, 0.3]}}
      fw_bias: {shape: [$size.units]}
      bw_input_weights: {shape: [$size.bw_units, $size.width]}
      bw_recurrent_weights: {shape: [$size.bw_units, $size.bw_units], data: {uniform: [-0.3, 0.3]}}
      bw_bias: {shape: [$size.bw_units]}
    params: {time_major: $size.time_major}
    variations: [relu]

  - name: large_values
    description: Sums past float16's range.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [3, 2, 5], data: {integers: [-90000, 90000]}}
      fw_state: {shape: [3, 6], data: {integers: [-90000, 90000]}}
      bw_state: {shape: [3, 4], data: {integers: [-90000, 90000]}}
    constants:
      fw_input_weights: {shape: [6, 5], data: *whole}
      fw_recurrent_weights: {shape: [6, 6], data: *sparse}
      fw_bias: {shape: [6], data: *whole}
      bw_input_weights: {shape: [4, 5], data: *whole}
      bw_recurrent_weights: {shape: [4, 4], data: *sparse}
      bw_bias: {shape: [4], data: *whole}

  - name: relu1
    description: RELU1 is a fused activation like the others, and clamps at both ends.
    tagged: {smoke: [""]}
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [3, 2, 5], data: *fractions}
      fw_state: {shape: [3, 6], data: *fractions}
      bw_state: {shape: [3, 4], data: *fractions}
    constants:
      fw_input_weights: {shape: [6, 5], data: *fractions}
      fw_recurrent_weights: {shape: [6, 6], data: *sparse}
      fw_bias: {shape: [6], data: *fractions}
      bw_input_weights: {shape: [4, 5], data: *fractions}
      bw_recurrent_weights: {shape: [4, 4], data: *sparse}
      bw_bias: {shape: [4], data: *fractions}
    params: {activation: relu1}

  - name: wiring
    description: >
      Weights that come at execution or in shared memory, and tensors that only the driver holds.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    inputs:
      input: {shape: [3, 2, 5], data: *fractions}
      fw_state: {shape: [3, 6], data: *fractions}
      bw_state: {shape: [3, 4], data: *fractions}
    constants:
      fw_input_weights: {shape: [6, 5], data: *whole}
      fw_recurrent_weights: {shape: [6, 6], data: *sparse}
      fw_bias: {shape: [6], data: *fractions}
      bw_input_weights: {shape: [4, 5], data: *whole}
      bw_recurrent_weights: {shape: [4, 4], data: *sparse}
      bw_bias: {shape: [4], data: *fractions}
    variations:
      - [float16]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: cross_linked_widths
    description: The auxiliary input may be narrower or wider than the input.
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      order: *orders
      aux_width: [3, 7]
    inputs: *with_aux
    constants: *with_aux_weights
    params: {time_major: $order.time_major}

  - name: lengths
    description: >
      From one step to more than are unrolled at a time. Each state rotates, so that every input
      counts to the end.
    tagged: {smoke: ["steps=17,merge=true"]}
    op: BIDIRECTIONAL_SEQUENCE_RNN
    by_name: true
    matrix:
      steps: [1, 2, 17, 67]
      merge: [false, true]
    inputs:
      input: {shape: [2, $steps, 1], data: {integers: [-3, 3]}}
      fw_state: {data: [[1, 2, 3], [-4, 0, 5]]}
      bw_state: {data: [[6, -1], [2, 7]]}
    constants:
      fw_input_weights: {data: [[1], [0], [-2]]}
      fw_recurrent_weights: {data: [[0, 1, 0], [0, 0, 1], [-1, 0, 0]]}
      fw_bias: {data: [0, 1, 0]}
      bw_input_weights: {data: [[2], [-1]]}
      bw_recurrent_weights: {data: [[0, 1], [-1, 0]]}
      bw_bias: {data: [1, 0]}
    params: {merge_outputs: $merge}
