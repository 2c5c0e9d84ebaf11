cases:
  - name: worked
    description: Two rows of three.
    op: SHAPE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    expect: [2, 3]

  - name: ranks
    description: Every rank, and both types of result.
    op: SHAPE
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
      type: [int32, int64]
    inputs:
      x: {shape: $shape}
    outputs:
      sizes: {type: $type}
    tagged: {smoke: ["shape=5x3x7x2,type=int64"]}

  - name: types
    description: The input's type doesn't matter.
    op: SHAPE
    matrix:
      type: [float32, int64, int16, int8, uint8, bool]
    inputs:
      x: {type: $type, shape: [2, 67]}

  - name: long
    description: A size past 16 bits, whatever the input's scale.
    op: SHAPE
    inputs:
      x: {shape: [2, 65539]}
    variations: [float16, int32, quant8, quant8_signed, quant16]

  - name: reshaped_like
    description: The sizes of one tensor shape another, as in a model with an open batch size.
    inputs:
      like: {shape: [3, 2, 5]}
      x: {shape: [30]}
    operations:
      - {op: SHAPE, inputs: [like], outputs: [sizes]}
      - {op: RESHAPE, inputs: [x, sizes], outputs: [y]}
