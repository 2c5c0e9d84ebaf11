cases:
  - name: negative_axis
    description: The axis counts from the end of the result's dimensions, not the inputs'.
    op: PACK
    matrix:
      axis: [-1, -2, -3, -4]
    inputs:
      a: {shape: [3, 4, 5]}
      b: {shape: [3, 4, 5]}
    params: {axis: $axis}
    variations: [quant8_signed]
    tagged: {smoke: ["axis=-2"]}
