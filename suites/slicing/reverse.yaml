cases:
  - name: worked
    description: Each row is reversed, and the rows keep their order.
    op: REVERSE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {axis: 1}
    expect: [[3, 2, 1], [6, 5, 4]]

  - name: sweep
    description: Even and odd lengths. An odd one has a middle that stays in place.
    op: REVERSE
    matrix:
      axis: [0, 1, 2]
    inputs:
      x: {shape: [3, 4, 19]}
    params: {axis: $axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: rank_8
    description: The highest rank, along a dimension of size 1 and along one past the fourth.
    op: REVERSE
    matrix:
      axis: [1, 6]
    inputs:
      x: {shape: [2, 1, 2, 2, 1, 2, 3, 2]}
    params: {axis: $axis}
