cases:
  - name: worked
    description: Only the listed dimension goes, so [1, 2, 1] becomes [1, 2].
    op: SQUEEZE
    inputs:
      x: {shape: [1, 2, 1], data: [5, 6]}
    params: {axes: [2]}
    expect: [[5, 6]]

  - name: listed_axes
    description: Dimensions of size 1 that aren't listed must stay, whatever the list's order.
    op: SQUEEZE
    matrix:
      axes: [[0], [2], [2, 0]]
    inputs:
      x: {shape: [1, 3, 1, 5]}
    params: {axes: $axes}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: axes_omitted
    description: Every dimension of size 1 goes. There may be none, or nothing else.
    op: SQUEEZE
    matrix:
      shape: [[1, 3, 1, 5], [4, 1], [2, 3], [1, 1, 1]]
    inputs:
      x: {shape: $shape}
    variations: [quant8]
