cases:
  - name: add_mismatch
    description: 'mismatch on simulated:activation_dropped: output[0]: expected 0, got -12 (1 of 1 wrong)'
    op: ADD
    inputs:
      a: {type: quant8_asymm_signed, scale: 1.0, data: [0]}
      b: {type: quant8_asymm_signed, scale: 1.0, data: [-12]}
    params: {activation: relu}
    outputs:
      output: {scale: 1.0, expect: [0]}
