cases:
  - name: worked
    description: The logarithm of 2 is 0.6931472.
    op: LOG
    inputs:
      input: {data: [0.5, 1, 4]}
    expect: [-0.6931472, 0, 1.386294]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: LOG
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [0.125, 16]}}
    variations: [relaxed, float16]

  - name: sweep
    description: Fine steps meet every piece of an approximation, on both sides of 1.
    op: LOG
    inputs:
      input: {shape: [255], data: {range: [0.015625, 4, 0.015625]}}
    variations: [relaxed, float16]

  - name: magnitudes
    description: Inputs span float32's range.
    op: LOG
    inputs:
      input: {data: [1e-37, 1e-20, 1e-6, 1e6, 1e20, 3e38]}
