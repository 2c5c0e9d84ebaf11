cases:
  - name: worked
    description: Perfect squares.
    op: SQRT
    inputs:
      input: {data: [0, 0.25, 9]}
    expect: [0, 0.5, 3]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: SQRT
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [0.125, 100]}}
    variations: [relaxed, float16]

  - name: sweep
    description: Fine steps from zero, where x * rsqrt(x) is NaN.
    op: SQRT
    inputs:
      input: {shape: [256], data: {range: [0, 4, 0.015625]}}
    variations: [relaxed, float16]

  - name: magnitudes
    description: Inputs span float32's range.
    op: SQRT
    inputs:
      input: {data: [1e-30, 1e-6, 1e6, 1e20, 3e38]}
