cases:
  - name: worked
    description: Both signs, and zero.
    op: ABS
    inputs:
      input: {data: [-2.5, 0, 3]}
    expect: [2.5, 0, 3]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: ABS
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-8, 8]}}
    variations: [relaxed, float16, int32]

  - name: large_integers
    description: Float32 can't hold these.
    op: ABS
    inputs:
      input: {type: int32, data: [1073741827, -1073741829, 2147483647, -2147483647]}
