cases:
  - name: add_mismatch
    description: 'mismatch on simulated:activation_dropped: output[0]: expected 0.0, got -1.0 (1 of
      1 wrong)'
    op: ADD
    inputs:
      a: {data: [0.0]}
    constants:
      b: {data: [-1.0]}
    params: {activation: relu}
    expect: [0.0]
