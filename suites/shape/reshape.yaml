cases:
  - name: worked
    description: The -1 stands for the 2 that six elements leave.
    op: RESHAPE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {shape: [3, -1]}
    expect: [[1, 2], [3, 4], [5, 6]]

  - name: sweep
    description: A driver that stores channels apart, or pads them, has to move data here.
    op: RESHAPE
    matrix:
      shape: [[-1], [-1, 5], [7, -1, 2], [5, 7, 3, 2], [1, 6, 35, -1]]
    inputs:
      x: {shape: [2, 3, 5, 7]}
    params: {shape: $shape}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: rank_grows
    description: A vector becomes an image, whose shape is given only at execution.
    op: RESHAPE
    inputs:
      x: {shape: [30]}
      shape: {type: int32, data: [1, 2, 3, 5]}
