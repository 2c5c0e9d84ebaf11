definitions:
  weights: &weights {type: quant8_symm, data: {integers: [-127, 127]}}
  zeros: &zeros {type: int32, shape: [9], data: {fill: 0}}
  bias: &bias {type: int32, shape: [9], data: {integers: [-20000, 20000]}}
  peephole: &peephole {type: quant16_symm, shape: [9], data: {integers: [-32767, 32767]}}
  norm: &norm {type: quant16_symm, shape: [9], data: {integers: [10000, 32767]}}
  norm_bias: &norm_bias {type: int32, shape: [9], data: {integers: [-30000000, 30000000]}}

  # The parts of a cell, with a scale of its own for every weight. The first in a list wins.
  cifg: &cifg
    input_to_forget: {<<: *weights, shape: [9, 3], scale: 0.006}
    input_to_cell: {<<: *weights, shape: [9, 3], scale: 0.008}
    input_to_output: {<<: *weights, shape: [9, 3], scale: 0.005}
    recurrent_to_forget: {<<: *weights, shape: [9, 9], scale: 0.002}
    recurrent_to_cell: {<<: *weights, shape: [9, 9], scale: 0.003}
    recurrent_to_output: {<<: *weights, shape: [9, 9], scale: 0.004}
    forget_bias: *zeros
    cell_bias: *zeros
    output_bias: *zeros
  input_gate: &input_gate
    input_to_input: {<<: *weights, shape: [9, 3], scale: 0.007}
    recurrent_to_input: {<<: *weights, shape: [9, 9], scale: 0.0025}
    input_bias: *zeros
  peepholes: &peepholes
    cell_to_forget: {<<: *peephole, scale: 0.00002}
    cell_to_output: {<<: *peephole, scale: 0.00004}
  input_peephole: &input_peephole
    cell_to_input: {<<: *peephole, scale: 0.00003}
  projected: &projected
    recurrent_to_forget: {<<: *weights, shape: [9, 5], scale: 0.002}
    recurrent_to_cell: {<<: *weights, shape: [9, 5], scale: 0.003}
    recurrent_to_output: {<<: *weights, shape: [9, 5], scale: 0.004}
    projection: {<<: *weights, shape: [5, 9], scale: 0.004}
  projected_input_gate: &projected_input_gate
    recurrent_to_input: {<<: *weights, shape: [9, 5], scale: 0.0025}
  projection_bias: &projection_bias
    projection_bias: {type: int32, shape: [5], data: {integers: [-12000, 12000]}}
  norms: &norms
    forget_norm: {<<: *norm, scale: 0.00002}
    cell_norm: {<<: *norm, scale: 0.000015}
    output_norm: {<<: *norm, scale: 0.00003}
    forget_bias: *norm_bias
    cell_bias: *norm_bias
    output_bias: *norm_bias
  input_norm: &input_norm
    input_norm: {<<: *norm, scale: 0.000025}
    input_bias: *norm_bias

  # A cell of any size.
  any_plain: &any_plain
    input_to_input: {<<: *weights, shape: [$size.units, $size.width], scale: 0.00175}
    input_to_forget: {<<: *weights, shape: [$size.units, $size.width], scale: 0.0015}
    input_to_cell: {<<: *weights, shape: [$size.units, $size.width], scale: 0.002}
    input_to_output: {<<: *weights, shape: [$size.units, $size.width], scale: 0.00125}
    recurrent_to_input: {<<: *weights, shape: [$size.units, $size.outputs], scale: 0.00125}
    recurrent_to_forget: {<<: *weights, shape: [$size.units, $size.outputs], scale: 0.001}
    recurrent_to_cell: {<<: *weights, shape: [$size.units, $size.outputs], scale: 0.0015}
    recurrent_to_output: {<<: *weights, shape: [$size.units, $size.outputs], scale: 0.002}
    input_bias: {<<: *zeros, shape: [$size.units]}
    forget_bias: {<<: *zeros, shape: [$size.units]}
    cell_bias: {<<: *zeros, shape: [$size.units]}
    output_bias: {<<: *zeros, shape: [$size.units]}
  any_full: &any_full
    <<: [*any_plain]
    input_norm: {<<: *norm, shape: [$size.units], scale: 0.000025}
    forget_norm: {<<: *norm, shape: [$size.units], scale: 0.00002}
    cell_norm: {<<: *norm, shape: [$size.units], scale: 0.000015}
    output_norm: {<<: *norm, shape: [$size.units], scale: 0.00003}
    input_bias: {<<: *norm_bias, shape: [$size.units]}
    forget_bias: {<<: *norm_bias, shape: [$size.units]}
    cell_bias: {<<: *norm_bias, shape: [$size.units]}
    output_bias: {<<: *norm_bias, shape: [$size.units]}
    projection: {<<: *weights, shape: [$size.outputs, $size.units], scale: 0.002}
    projection_bias: {type: int32, shape: [$size.outputs], data: {integers: [-20000, 20000]}}

cases:
  - name: worked
    description: >
      The input stands for 0.5, the cell state for 1, and the only weight that isn't 0 for 1. So the
      new cell state is (1 + tanh(0.5)) / 2, or 0.731, and the output is half the tanh of that, 0.312.
    op: QUANTIZED_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, scale: 0.125, zero_point: 10, data: [[14]]}
      output_state: {type: quant8_asymm_signed, scale: 0.0078125, data: [[0]]}
      cell_state: {type: quant16_symm, scale: 0.001953125, data: [[512]]}
    constants:
      input_to_forget: {type: quant8_symm, scale: 0.01, data: [[0]]}
      input_to_cell: {type: quant8_symm, scale: 0.01, data: [[100]]}
      input_to_output: {type: quant8_symm, scale: 0.01, data: [[0]]}
      recurrent_to_forget: {type: quant8_symm, scale: 0.01, data: [[0]]}
      recurrent_to_cell: {type: quant8_symm, scale: 0.01, data: [[0]]}
      recurrent_to_output: {type: quant8_symm, scale: 0.01, data: [[0]]}
      forget_bias: {type: int32, data: [0]}
      cell_bias: {type: int32, data: [0]}
      output_bias: {type: int32, data: [0]}
    outputs:
      new_output_state: {expect: [40]}
      new_cell_state: {expect: [374]}
      output: {expect: [40]}

  - name: parts
    description: Every combination of an input gate, a projection and normalization.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg
          outputs: 9
          constants: {<<: *cifg}
        - name: cifg_norm
          outputs: 9
          constants: {<<: [*norms, *cifg]}
        - name: cifg_projection_bias
          outputs: 5
          constants: {<<: [*projected, *projection_bias, *cifg]}
        - name: cifg_projection_bias_norm
          outputs: 5
          constants: {<<: [*projected, *projection_bias, *norms, *cifg]}
        - name: gated
          outputs: 9
          constants: {<<: [*input_gate, *cifg]}
        - name: gated_norm
          outputs: 9
          constants: {<<: [*norms, *input_norm, *input_gate, *cifg]}
        - name: gated_projection_bias
          outputs: 5
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *input_gate, *cifg]
        - name: gated_projection_bias_norm
          outputs: 5
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *norms, *input_norm, *input_gate, *cifg]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants: $parts.constants
    variations: [constants_as_inputs]
    tagged: {smoke: ["parts=gated_projection_bias_norm", "parts=cifg"]}

  - name: peepholes
    description: >
      Each gate also weighs the cell state: the old one, but for the output gate.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg_peephole
          outputs: 9
          constants: {<<: [*peepholes, *cifg]}
        - name: gated_peephole
          outputs: 9
          constants: {<<: [*peepholes, *input_peephole, *input_gate, *cifg]}
        - name: cifg_peephole_projection_bias_norm
          outputs: 5
          constants: {<<: [*projected, *projection_bias, *peepholes, *norms, *cifg]}
        - name: gated_peephole_projection_bias_norm
          outputs: 5
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *peepholes, *input_peephole, *norms, *input_norm, *input_gate, *cifg]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants: $parts.constants
    tagged: {smoke: ["parts=gated_peephole"]}

  - name: biases
    description: >
      Without normalization, a bias has the product of the input's and its weights' scales.
    op: QUANTIZED_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, 9], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants:
      <<: [*input_gate, *cifg]
      input_bias: *bias
      forget_bias: *bias
      cell_bias: *bias
      output_bias: *bias
    tags: [smoke]

  - name: projection_without_bias
    description: The projection's bias is optional.
    op: QUANTIZED_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, 5], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants:
      <<: [*projected, *cifg]

  - name: sizes
    description: >
      Batches, widths and units that fill whole vectors and tiles, or leave a tail. The long sums
      pass 16 bits.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      size:
        - {batches: 1, width: 1, units: 1, outputs: 1}
        - {batches: 1, width: 4, units: 4, outputs: 4}
        - {batches: 5, width: 3, units: 2, outputs: 2}
        - {batches: 2, width: 1, units: 9, outputs: 9}
        - {batches: 2, width: 8, units: 16, outputs: 16}
        - {batches: 4, width: 7, units: 15, outputs: 15}
        - {batches: 3, width: 17, units: 5, outputs: 5}
        - {batches: 9, width: 2, units: 17, outputs: 17}
        - {batches: 1, width: 33, units: 31, outputs: 31}
        - {batches: 2, width: 16, units: 33, outputs: 33}
        - {batches: 17, width: 5, units: 3, outputs: 3}
        - {batches: 2, width: 65, units: 8, outputs: 8}
        - {batches: 1, width: 9, units: 65, outputs: 65}
        - {batches: 2, width: 257, units: 3, outputs: 3}
        - {batches: 4, width: 32, units: 32, outputs: 32}
        - {batches: 1, width: 1025, units: 4, outputs: 4}
    inputs:
      input:
        {type: quant8_asymm_signed, shape: [$size.batches, $size.width], scale: 0.008,
         zero_point: -20}
      output_state:
        {type: quant8_asymm_signed, shape: [$size.batches, $size.outputs], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [$size.batches, $size.units], scale: 0.00048828125,
         data: {integers: [-3000, 3000]}}
    constants: *any_plain
    variations: [constants_as_inputs]

  - name: sizes_with_parts
    description: Tails in the normalization, and in a projection that narrows or widens.
    tagged: {smoke: ["size=9x7x17x3,shared_constants"]}
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      size:
        - {batches: 1, width: 5, units: 8, outputs: 1}
        - {batches: 2, width: 3, units: 9, outputs: 17}
        - {batches: 5, width: 4, units: 16, outputs: 4}
        - {batches: 3, width: 17, units: 15, outputs: 15}
        - {batches: 2, width: 9, units: 33, outputs: 8}
        - {batches: 1, width: 33, units: 65, outputs: 31}
        - {batches: 9, width: 7, units: 17, outputs: 3}
        - {batches: 4, width: 16, units: 32, outputs: 16}
        - {batches: 2, width: 8, units: 129, outputs: 5}
    inputs:
      input:
        {type: quant8_asymm_signed, shape: [$size.batches, $size.width], scale: 0.008,
         zero_point: -20}
      output_state:
        {type: quant8_asymm_signed, shape: [$size.batches, $size.outputs], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [$size.batches, $size.units], scale: 0.00048828125,
         data: {integers: [-3000, 3000]}}
    constants: *any_full
    variations: [shared_constants]

  - name: input_quantization
    description: >
      The input's zero point is folded into the biases, and its scale into each multiplier.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      zero_point: [-128, 0, 127]
      scale: [0.001, 0.008]
      parts:
        - name: gated
          outputs: 9
          constants: {<<: [*input_gate, *cifg]}
        - name: gated_projection_bias_norm
          outputs: 5
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *norms, *input_norm, *input_gate, *cifg]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: $scale, zero_point: $zero_point}
      output_state: {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants: $parts.constants

  - name: output_quantization
    description: >
      A projected output has a scale and a zero point of its own, and saturates at both ends.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      zero_point: [-100, 0, 15, 110]
      scale: [0.003, 0.012]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state:
        {type: quant8_asymm_signed, shape: [3, 5], scale: $scale, zero_point: $zero_point}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants:
      <<: [*projected, *projection_bias, *cifg]
    tagged: {smoke: ["zero_point=15,scale=0.003"]}

  - name: cell_scales
    description: Each power of two takes another tanh. The cell state spans its whole range.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      cell:
        - {name: 9_fraction_bits, scale: 0.001953125}
        - {name: 10_fraction_bits, scale: 0.0009765625}
        - {name: 11_fraction_bits, scale: 0.00048828125}
        - {name: 12_fraction_bits, scale: 0.000244140625}
        - {name: 13_fraction_bits, scale: 0.0001220703125}
        - {name: 14_fraction_bits, scale: 0.00006103515625}
        - {name: 15_fraction_bits, scale: 0.000030517578125}
      parts:
        - name: gated
          outputs: 9
          constants: {<<: [*input_gate, *cifg]}
        - name: gated_norm
          outputs: 9
          constants: {<<: [*norms, *input_norm, *input_gate, *cifg]}
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: 0.0078125}
      cell_state: {type: quant16_symm, shape: [3, 9], scale: $cell.scale}
    constants: $parts.constants

  - name: hidden_scale
    description: >
      Without a projection, the output is the hidden state at its scale, and may saturate.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      scale: [0.002, 0.005, 0.02]
      parts:
        - name: gated
          outputs: 9
          constants: {<<: [*input_gate, *cifg]}
        - name: gated_norm
          outputs: 9
          constants: {<<: [*norms, *input_norm, *input_gate, *cifg]}
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: $scale}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants: $parts.constants
    params: {hidden_scale: $scale}

  - name: projected_hidden_scale
    description: The hidden state's scale is in the projection's multiplier, and in its bias.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      scale: [0.007, 0.011]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, 5], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants:
      <<: [*projected, *projection_bias, *cifg]
    params: {hidden_scale: $scale}

  - name: hidden_zero_point
    description: The hidden state's zero point is added. A projection takes it off again.
    tagged: {smoke: ["zero_point=-30,parts=cifg_projection_bias"]}
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      zero_point: [-30, 25]
      parts:
        - name: gated
          outputs: 9
          constants: {<<: [*input_gate, *cifg]}
        - name: cifg_projection_bias
          outputs: 5
          constants: {<<: [*projected, *projection_bias, *cifg]}
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state:
        {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: 0.0078125,
         zero_point: $zero_point}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants: $parts.constants
    params: {hidden_zero_point: $zero_point}

  - name: cell_clip
    description: The limit is a real number, whatever the cell state's scale.
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      limit: [0.25, 0.7, 100]
      parts:
        - name: gated
          outputs: 9
          constants: {<<: [*input_gate, *cifg]}
        - name: gated_projection_bias_norm
          outputs: 5
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *norms, *input_norm, *input_gate, *cifg]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants: $parts.constants
    params: {cell_clip: $limit}
    tagged: {smoke: ["limit=0.7,parts=gated"]}

  - name: projection_clip
    description: The limit is a real number, whatever the output's scale and zero point.
    tagged: {smoke: ["zero_point=15"]}
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      zero_point: [0, 15]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state:
        {type: quant8_asymm_signed, shape: [3, 5], scale: 0.012, zero_point: $zero_point}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants:
      <<: [*projected, *projection_bias, *cifg]
    params: {projection_clip: 0.24}

  - name: gate_scales
    description: Each gate's sums have a scale of their own, which normalization cancels.
    tagged: {smoke: ["parts=gated_norm"]}
    op: QUANTIZED_LSTM
    by_name: true
    matrix:
      parts:
        - name: cifg_norm
          outputs: 9
          constants: {<<: [*norms, *cifg]}
        - name: gated_norm
          outputs: 9
          constants: {<<: [*norms, *input_norm, *input_gate, *cifg]}
        - name: gated_projection_bias_norm
          outputs: 5
          constants:
            <<: [*projected, *projected_input_gate, *projection_bias, *norms, *input_norm, *input_gate, *cifg]
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, $parts.outputs], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants: $parts.constants
    params:
      {input_gate_scale: 0.0002, forget_gate_scale: 0.0004, cell_gate_scale: 0.0003,
       output_gate_scale: 0.0005}

  - name: saturated_gates
    description: Sums far past a gate's 16 bits must saturate, not wrap.
    op: QUANTIZED_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.25, zero_point: 0}
      output_state: {type: quant8_asymm_signed, shape: [3, 9], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants:
      <<: [*input_gate, *cifg]

  - name: wiring
    description: Tensors that only the driver holds, or whose shapes it is not told.
    op: QUANTIZED_LSTM
    by_name: true
    inputs:
      input: {type: quant8_asymm_signed, shape: [3, 3], scale: 0.008, zero_point: -20}
      output_state: {type: quant8_asymm_signed, shape: [3, 5], scale: 0.0078125}
      cell_state:
        {type: quant16_symm, shape: [3, 9], scale: 0.00048828125, data: {integers: [-3000, 3000]}}
    constants:
      <<: [*projected, *projected_input_gate, *projection_bias, *norms, *input_norm, *input_gate, *cifg]
    variations: [internal_inputs, internal_outputs, unknown_shapes]
