cases:
  - name: negative_axes
    description: Entries of the permutation count from the end.
    op: TRANSPOSE
    matrix:
      perm: [[0, 1, -1, -2], [0, -2, 1, -1], [-1, -2, -3, -4]]
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {perm: $perm}
    variations: [quant8_signed]
    tagged: {smoke: ["perm=0x1x-1x-2"]}
