cases:
  - name: worked
    description: Negative fractions go away from zero.
    op: FLOOR
    inputs:
      input: {data: [-1.5, -0.25, 0.75, 2]}
    expect: [-2, -1, 0, 2]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: FLOOR
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7]]
    inputs:
      input: {shape: $shape, data: {repeat: [-3.25, 2.75, -0.5, 7, 0.25, -6, 1.5, -8.75, 0, 100.5, -2.5]}}
    variations: [relaxed, float16]

  - name: near_steps
    description: The closest floats to a whole number, and floats beyond int32.
    op: FLOOR
    inputs:
      input: {data: [0.99999994, -1.0000001, -1e-30, 8388607.5, -8388607.5, 3e9, -3e9]}
