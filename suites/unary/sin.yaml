cases:
  - name: worked
    description: The angles are 0, pi / 6, pi / 2 and -pi / 2.
    op: SIN
    inputs:
      input: {data: [0, 0.5235988, 1.5707963, -1.5707963]}
    expect: [0, 0.5, 1, -1]

  - name: ranks
    description: Every rank, with sizes that fill no vector register evenly.
    op: SIN
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16]

  - name: sweep
    description: Two turns each way meet every quadrant, and need the angle to be reduced.
    op: SIN
    inputs:
      input: {shape: [416], data: {range: [-13, 13, 0.0625]}}
    variations: [relaxed, float16]
