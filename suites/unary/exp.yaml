cases:
  - name: worked
    description: The results are 1 / e, 1 and e.
    op: EXP
    inputs:
      input: {data: [-1, 0, 1]}
    expect: [0.3678794, 1, 2.718282]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: EXP
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16]

  - name: sweep
    description: Fine steps meet every piece of an approximation.
    op: EXP
    inputs:
      input: {shape: [512], data: {range: [-12, 4, 0.03125]}}
    variations: [relaxed, float16]

  - name: underflow
    description: Results are too small for the type, and must not wrap around.
    op: EXP
    inputs:
      input: {data: [-20, -88, -104, -1000, -60000, 0]}
    variations: [relaxed, float16]
