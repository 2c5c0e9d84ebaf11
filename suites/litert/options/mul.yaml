cases:
  - name: integer_activations
    description: The activation clamps integers too.
    op: MUL
    matrix:
      activation: [relu, relu1, relu6]
      rows: [5, 1]
    inputs:
      a: {type: int32, shape: [5, 33], data: {integers: [-6, 6]}}
      b: {type: int32, shape: [$rows, 33], data: {integers: [-3, 3]}}
    params: {activation: $activation}
