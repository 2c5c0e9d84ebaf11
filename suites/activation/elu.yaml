cases:
  - name: worked
    description: The first input is -log 2, so its result is 3 * (0.5 - 1).
    op: ELU
    inputs:
      input: {data: [-0.6931472, 0, 2]}
    params: {alpha: 3}
    expect: [-1.5, 0, 2]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: ELU
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-4, 4]}}
    variations: [relaxed, float16]

  - name: alpha
    description: Alpha scales the negative side only.
    op: ELU
    matrix:
      alpha: [0, 0.125, 2.5]
    inputs:
      input: {shape: [96], data: {range: [-8, 4, 0.125]}}
    params: {alpha: $alpha}
    variations: [relaxed, float16]

  - name: far_from_zero
    description: The exponential overflows on the side where it is not used.
    op: ELU
    inputs:
      input: {data: [-60000, -1000, -100, -20, 20, 100, 1000, 60000]}
    variations: [relaxed, float16]
