cases:
  - name: worked
    description: >
      The input stands for 0.5 and the cell state for 1. Only one weight isn't 0, and in the crossed
      order it meets the input. So the new cell state is (1 + tanh(0.5)) / 2, or 0.731, and the
      output is half the tanh of that, 0.312.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm, data: [[192]]}
      cell_state: {type: quant16_symm, data: [[2048]]}
      output_state: {type: quant8_asymm, data: [[96]]}
    constants:
      input_to_input: {type: quant8_asymm, scale: 0.015625, zero_point: 100, data: [[100]]}
      input_to_forget: {type: quant8_asymm, data: [[100]]}
      input_to_cell: {type: quant8_asymm, data: [[100]]}
      input_to_output: {type: quant8_asymm, data: [[100]]}
      recurrent_to_input: {type: quant8_asymm, data: [[100]]}
      recurrent_to_forget: {type: quant8_asymm, data: [[100]]}
      recurrent_to_cell: {type: quant8_asymm, data: [[164]]}
      recurrent_to_output: {type: quant8_asymm, data: [[100]]}
      input_bias: {type: int32, data: [0]}
      forget_bias: {type: int32, data: [0]}
      cell_bias: {type: int32, data: [0]}
      output_bias: {type: int32, data: [0]}
    outputs:
      new_cell_state: {expect: [1497]}
      output: {expect: [168]}

  - name: sweep
    description: >
      Inputs narrower and wider than the state, which decides where the crossed order splits, and
      far zero points.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    matrix:
      size:
        - {batches: 1, width: 1, units: 1}
        - {batches: 3, width: 2, units: 5}
        - {batches: 2, width: 9, units: 4}
        - {batches: 2, width: 3, units: 17}
        - {batches: 1, width: 8, units: 8}
        - {batches: 5, width: 16, units: 16}
        - {batches: 4, width: 33, units: 7}
        - {batches: 9, width: 7, units: 33}
        - {batches: 17, width: 4, units: 3}
      zero_point: [10, 128, 240]
    inputs:
      input: {type: quant8_asymm, shape: [$size.batches, $size.width]}
      cell_state: {type: quant16_symm, shape: [$size.batches, $size.units], data: {integers: [-3000, 3000]}}
      output_state: {type: quant8_asymm, shape: [$size.batches, $size.units]}
    constants:
      input_to_input: {type: quant8_asymm, shape: [$size.units, $size.width], scale: 0.002, zero_point: $zero_point}
      input_to_forget: &weights {type: quant8_asymm, shape: [$size.units, $size.width]}
      input_to_cell: *weights
      input_to_output: *weights
      recurrent_to_input: &recurrent {type: quant8_asymm, shape: [$size.units, $size.units]}
      recurrent_to_forget: *recurrent
      recurrent_to_cell: *recurrent
      recurrent_to_output: *recurrent
      input_bias: {type: int32, shape: [$size.units], data: {integers: [-90000, 40000]}}
      forget_bias: &bias {type: int32, shape: [$size.units], data: {integers: [-60000, 60000]}}
      cell_bias: *bias
      output_bias: *bias
    variations: [constants_as_inputs]
    tagged:
      smoke:
        - "size=3x2x5,zero_point=240"
        - "size=5x16x16,zero_point=128"
        - "size=9x7x33,zero_point=10,constants_as_inputs"

  - name: saturation
    description: >
      With the cell state near either end and the output gate wide open, the output is 1, which must
      saturate at 255, or -1, which is 0. The cell state saturates too.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm, shape: [1, 1]}
      cell_state: {type: quant16_symm, data: [[32700, -32700]]}
      output_state: {type: quant8_asymm, shape: [1, 2]}
    constants:
      input_to_input: {type: quant8_asymm, shape: [2, 1], scale: 0.002, zero_point: 128}
      input_to_forget: &column {type: quant8_asymm, shape: [2, 1]}
      input_to_cell: *column
      input_to_output: *column
      recurrent_to_input: &square {type: quant8_asymm, shape: [2, 2]}
      recurrent_to_forget: *square
      recurrent_to_cell: *square
      recurrent_to_output: *square
      input_bias: &open {type: int32, data: [700000, 700000]}
      forget_bias: *open
      cell_bias: {type: int32, data: [700000, -700000]}
      output_bias: *open
    outputs:
      new_cell_state: {}
      output: {expect: [255, 0]}
    tags: [smoke]

  - name: scales
    description: >
      The weights' scale sets the sums' multiplier, from far below 1 to above it, where the gates
      saturate.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    matrix:
      scale: [0.0001, 0.001, 0.0078125, 0.02, 0.04]
    inputs:
      input: {type: quant8_asymm, shape: [3, 4]}
      cell_state: {type: quant16_symm, shape: [3, 9], data: {integers: [-3000, 3000]}}
      output_state: {type: quant8_asymm, shape: [3, 9]}
    constants:
      input_to_input: {type: quant8_asymm, shape: [9, 4], scale: $scale, zero_point: 128}
      input_to_forget: &weights_of_scales {type: quant8_asymm, shape: [9, 4]}
      input_to_cell: *weights_of_scales
      input_to_output: *weights_of_scales
      recurrent_to_input: &recurrent_of_scales {type: quant8_asymm, shape: [9, 9]}
      recurrent_to_forget: *recurrent_of_scales
      recurrent_to_cell: *recurrent_of_scales
      recurrent_to_output: *recurrent_of_scales
      input_bias: &bias_of_scales {type: int32, shape: [9], data: {integers: [-20000, 20000]}}
      forget_bias: *bias_of_scales
      cell_bias: *bias_of_scales
      output_bias: *bias_of_scales

  - name: cell_range
    description: Cell states from a few steps to the whole range, past which tanh must saturate.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    matrix:
      range: [[-40, 40], [-9000, 9000], [-32768, 32767]]
    inputs:
      input: {type: quant8_asymm, shape: [3, 4]}
      cell_state: {type: quant16_symm, shape: [3, 9], data: {integers: $range}}
      output_state: {type: quant8_asymm, shape: [3, 9]}
    constants:
      input_to_input: {type: quant8_asymm, shape: [9, 4], scale: 0.004, zero_point: 128}
      input_to_forget: &weights_of_cell_range {type: quant8_asymm, shape: [9, 4]}
      input_to_cell: *weights_of_cell_range
      input_to_output: *weights_of_cell_range
      recurrent_to_input: &recurrent_of_cell_range {type: quant8_asymm, shape: [9, 9]}
      recurrent_to_forget: *recurrent_of_cell_range
      recurrent_to_cell: *recurrent_of_cell_range
      recurrent_to_output: *recurrent_of_cell_range
      input_bias: &bias_of_cell_range {type: int32, shape: [9], data: {integers: [-20000, 20000]}}
      forget_bias: *bias_of_cell_range
      cell_bias: *bias_of_cell_range
      output_bias: *bias_of_cell_range

  - name: long_sums
    description: Sums far past 16 bits, which the small scale brings back into range.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    matrix:
      width: [129, 257, 1025]
    inputs:
      input: {type: quant8_asymm, shape: [2, $width]}
      cell_state: {type: quant16_symm, shape: [2, 5], data: {integers: [-3000, 3000]}}
      output_state: {type: quant8_asymm, shape: [2, 5]}
    constants:
      input_to_input: {type: quant8_asymm, shape: [5, $width], scale: 0.0005, zero_point: 128}
      input_to_forget: &weights_of_long_sums {type: quant8_asymm, shape: [5, $width]}
      input_to_cell: *weights_of_long_sums
      input_to_output: *weights_of_long_sums
      recurrent_to_input: &recurrent_of_long_sums {type: quant8_asymm, shape: [5, 5]}
      recurrent_to_forget: *recurrent_of_long_sums
      recurrent_to_cell: *recurrent_of_long_sums
      recurrent_to_output: *recurrent_of_long_sums
      input_bias: &bias_of_long_sums {type: int32, shape: [5], data: {integers: [-200000, 200000]}}
      forget_bias: *bias_of_long_sums
      cell_bias: *bias_of_long_sums
      output_bias: *bias_of_long_sums

  - name: wiring
    description: Weights in shared memory, and tensors that only the driver holds.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm, shape: [3, 4]}
      cell_state: {type: quant16_symm, shape: [3, 9], data: {integers: [-3000, 3000]}}
      output_state: {type: quant8_asymm, shape: [3, 9]}
    constants:
      input_to_input: {type: quant8_asymm, shape: [9, 4], scale: 0.004, zero_point: 128}
      input_to_forget: &weights_of_wiring {type: quant8_asymm, shape: [9, 4]}
      input_to_cell: *weights_of_wiring
      input_to_output: *weights_of_wiring
      recurrent_to_input: &recurrent_of_wiring {type: quant8_asymm, shape: [9, 9]}
      recurrent_to_forget: *recurrent_of_wiring
      recurrent_to_cell: *recurrent_of_wiring
      recurrent_to_output: *recurrent_of_wiring
      input_bias: &bias_of_wiring {type: int32, shape: [9], data: {integers: [-20000, 20000]}}
      forget_bias: *bias_of_wiring
      cell_bias: *bias_of_wiring
      output_bias: *bias_of_wiring
    variations: [shared_constants, internal_inputs, internal_outputs, unknown_shapes]
