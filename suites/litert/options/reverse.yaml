cases:
  - name: worked_axes
    description: Both axes are reversed.
    op: REVERSE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {axis: [0, -1]}
    expect: [[6, 5, 4], [3, 2, 1]]

  - name: several_axes
    description: Neighboring axes, axes apart, all of them, and axes that count from the end.
    op: REVERSE
    matrix:
      axis: [[-1], [-3], [1, 2], [2, 1], [-2, -1], [0, 2], [0, 1, 2, 3]]
    inputs:
      x: {shape: [2, 3, 5, 4]}
    params: {axis: $axis}
    variations: [quant8_signed]
    tagged: {smoke: ["axis=1x2"]}
