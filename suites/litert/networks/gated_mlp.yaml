# A transformer's feed-forward block, in which one dense layer gates another.
definitions:
  small: &small {integers: [-2, 2]}
  sparse: &sparse {choice: [-1, 1, 0, 0, 0, 0, 0, 0]}
  by_token: &by_token {keep_dims: true}

cases:
  - name: with_gelu
    description: >
      The gate opens by GELU, for one token as in decoding, and for several as in a prompt.
    matrix:
      tokens: [1, 7]
      approximate: [false, true]
    inputs:
      x: {shape: [1, $tokens, 32], data: {integers: [-1, 1]}}
    constants:
      gate_weights: {shape: [67, 32], data: *sparse}
      up_weights: {shape: [67, 32], data: *sparse}
      down_weights: {shape: [32, 67], data: {choice: [1, 0, 0, 0, 0, 0, 0, 0]}}
      gate_bias: {shape: [67], data: {integers: [0, 2]}}
      up_bias: {shape: [67], data: {integers: [2, 5]}}
      down_bias: {shape: [32], data: *small}
    operations:
      - {op: FULLY_CONNECTED, inputs: [x, gate_weights, gate_bias], params: *by_token, outputs: [gate]}
      - {op: FULLY_CONNECTED, inputs: [x, up_weights, up_bias], params: *by_token, outputs: [up]}
      - {op: GELU, inputs: [gate], params: {approximate: $approximate}, outputs: [opened]}
      - {op: MUL, inputs: [opened, up], outputs: [gated]}
      - {op: FULLY_CONNECTED, inputs: [gated, down_weights, down_bias], params: *by_token, outputs: [down]}
      - {op: ADD, inputs: [down, x], outputs: [y]}
    variations: [relaxed]
    tagged: {smoke: ["tokens=7,approximate=true"]}

  - name: with_swish
    description: The gate opens by x times its sigmoid, two steps that back ends fuse.
    matrix:
      tokens: [1, 7]
    inputs:
      x: {shape: [1, $tokens, 32], data: {integers: [-1, 1]}}
    constants:
      gate_weights: {shape: [67, 32], data: *sparse}
      up_weights: {shape: [67, 32], data: *sparse}
      down_weights: {shape: [32, 67], data: {choice: [1, 0, 0, 0, 0, 0, 0, 0]}}
      gate_bias: {shape: [67], data: {integers: [0, 2]}}
      up_bias: {shape: [67], data: {integers: [2, 5]}}
      down_bias: {shape: [32], data: *small}
    operations:
      - {op: FULLY_CONNECTED, inputs: [x, gate_weights, gate_bias], params: *by_token, outputs: [gate]}
      - {op: FULLY_CONNECTED, inputs: [x, up_weights, up_bias], params: *by_token, outputs: [up]}
      - {op: LOGISTIC, inputs: [gate], outputs: [sigmoid]}
      - {op: MUL, inputs: [gate, sigmoid], outputs: [opened]}
      - {op: MUL, inputs: [opened, up], outputs: [gated]}
      - {op: FULLY_CONNECTED, inputs: [gated, down_weights, down_bias], params: *by_token, outputs: [down]}
      - {op: ADD, inputs: [down, x], outputs: [y]}
    variations: [relaxed]
    tagged: {smoke: ["tokens=1"]}

  - name: one_projection
    description: One dense layer gives the gate and what it gates, side by side.
    inputs:
      x: {shape: [2, 5, 32], data: {integers: [-1, 1]}}
    constants:
      weights: {shape: [134, 32], data: *sparse}
      bias: {shape: [134], data: {integers: [1, 3]}}
    operations:
      - {op: FULLY_CONNECTED, inputs: [x, weights, bias], params: *by_token, outputs: [both]}
      - {op: SPLIT, inputs: [both], params: {axis: -1, splits: 2}, outputs: [gate, up]}
      - {op: GELU, inputs: [gate], outputs: [opened]}
      - {op: MUL, inputs: [opened, up], outputs: [y]}
    variations: [relaxed, float16]
