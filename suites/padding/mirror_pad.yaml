cases:
  - name: worked
    description: The border cells 1 and 3 are the mirrors, and aren't repeated.
    op: MIRROR_PAD
    inputs:
      x: {data: [1, 2, 3]}
    params: {paddings: [[1, 2]], mode: reflect}
    expect: [2, 1, 2, 3, 2, 1]

  - name: sweep
    description: Corners are mirrored in several dimensions at once.
    op: MIRROR_PAD
    matrix:
      mode: [reflect, symmetric]
      sides:
        - {name: spatial, paddings: [[0, 0], [1, 2], [3, 0], [0, 0]]}
        - {name: all, paddings: [[1, 0], [0, 2], [2, 1], [3, 4]]}
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {paddings: $sides.paddings, mode: $mode}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: widest
    description: The most padding that each mode allows, at rank 5 and with a dimension of size 1.
    op: MIRROR_PAD
    matrix:
      mode:
        - {name: reflect, paddings: [[1, 1], [0, 0], [2, 2], [0, 1], [3, 3]]}
        - {name: symmetric, paddings: [[2, 2], [1, 1], [3, 3], [0, 2], [4, 4]]}
    inputs:
      x: {shape: [2, 1, 3, 2, 4]}
    params: {paddings: $mode.paddings, mode: $mode.name}
