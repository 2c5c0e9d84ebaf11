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
      far zero points. The cell state is small and the input gate mostly shut, so that a 16-bit
      sigmoid and tanh stay within a step.
    op: QUANTIZED_16BIT_LSTM
    by_name: true
    matrix:
      size:
        - {batches: 1, width: 1, units: 1}
        - {batches: 3, width: 2, units: 5}
        - {batches: 2, width: 9, units: 4}
        - {batches: 2, width: 3, units: 17}
      zero_point: [10, 128, 240]
    inputs:
      input: {type: quant8_asymm, shape: [$size.batches, $size.width]}
      cell_state: {type: quant16_symm, shape: [$size.batches, $size.units], data: {integers: [-600, 600]}}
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
      input_bias: {type: int32, shape: [$size.units], data: {integers: [-90000, -40000]}}
      forget_bias: &bias {type: int32, shape: [$size.units], data: {integers: [-60000, 60000]}}
      cell_bias: *bias
      output_bias: *bias
    variations: [constants_as_inputs]

  - name: saturation
    description: >
      With the cell state near either end and the output gate wide open, the output is 1, which must
      saturate at 255, or -1, which is 0. Only the output is compared, since an error in the forget
      gate's last bit is a whole step of so large a cell state.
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
      new_cell_state: {ignore: true}
      output: {expect: [255, 0]}
