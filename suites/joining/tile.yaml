cases:
  - name: worked
    description: Each row repeats as a whole, not element by element.
    op: TILE
    inputs:
      x: {data: [[1, 2], [3, 4]]}
    params: {multiples: [1, 2]}
    expect: [[1, 2, 1, 2], [3, 4, 3, 4]]

  - name: sweep
    description: Repeats in no dimension, the outermost, one of size 1, and all at once.
    op: TILE
    matrix:
      multiples: [[1, 1, 1], [3, 1, 1], [1, 4, 1], [2, 3, 4]]
    inputs:
      x: {shape: [3, 1, 5]}
    params: {multiples: $multiples}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: rank_5
    description: More dimensions than most drivers hold, with multiples that come at execution.
    op: TILE
    inputs:
      x: {shape: [2, 1, 3, 2, 2]}
      multiples: {type: int32, data: [2, 3, 1, 2, 3]}
