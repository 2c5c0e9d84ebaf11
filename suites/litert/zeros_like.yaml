cases:
  - name: worked
    description: Only the shape is kept.
    op: ZEROS_LIKE
    inputs:
      x: {data: [[1, -2, 3], [4, 5, 6]]}
    expect: [[0, 0, 0], [0, 0, 0]]

  - name: ranks
    description: Every rank, and a count past 65,536. Every element must be written.
    op: ZEROS_LIKE
    matrix:
      shape: [[1], [3, 17], [5, 3, 7, 2], [2, 3, 1, 2, 5], [65539]]
      type: [float32, float16, int32, int64]
    inputs:
      x: {type: $type, shape: $shape}
    tagged: {smoke: ["shape=5x3x7x2,type=int64"]}

  - name: not_finite
    description: Multiplying these by zero doesn't give zero.
    op: ZEROS_LIKE
    inputs:
      x: {data: [.inf, -.inf, .nan, 1]}
    tagged: {smoke: [""]}
