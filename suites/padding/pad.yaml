cases:
  - name: worked
    description: One row above, and two columns on the right.
    op: PAD
    inputs:
      x: {data: [[1, 2]]}
    params: {paddings: [[1, 0], [0, 2]]}
    expect: [[0, 0, 0, 0], [1, 2, 0, 0]]

  - name: sweep
    description: No two sides are alike. Quantized, the padding is a zero point far from 0.
    op: PAD
    matrix:
      sides:
        - {name: none, paddings: [[0, 0], [0, 0], [0, 0], [0, 0]]}
        - {name: spatial, paddings: [[0, 0], [1, 2], [3, 0], [0, 0]]}
        - {name: depth, paddings: [[0, 0], [0, 0], [0, 0], [2, 9]]}
        - {name: all, paddings: [[1, 2], [0, 3], [2, 1], [4, 0]]}
    inputs:
      x: {shape: [2, 3, 4, 5], data: {uniform: [-3, 1]}}
    params: {paddings: $sides.paddings}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: low_ranks
    description: A driver that extends the shape to four dimensions must extend the paddings alike.
    op: PAD
    matrix:
      x:
        - {name: rank_1, shape: [3], paddings: [[5, 1]]}
        - {name: rank_3, shape: [2, 1, 3], paddings: [[1, 0], [2, 3], [0, 4]]}
    inputs:
      x: {shape: $x.shape, data: {uniform: [1, 2]}}
    params: {paddings: $x.paddings}
    variations: [quant8]

  - name: paddings_at_execution
    description: The output's shape doesn't tell on which side the padding goes.
    op: PAD
    inputs:
      x: {shape: [2, 3], data: {uniform: [1, 2]}}
      paddings: {type: int32, data: [[2, 0], [1, 3]]}
