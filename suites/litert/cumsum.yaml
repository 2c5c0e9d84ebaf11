cases:
  - name: worked
    description: Each row's running total.
    op: CUMSUM
    inputs:
      x: {data: [[1, 2, 3], [10, 20, 30]]}
    params: {axis: 1}
    expect: [[1, 3, 6], [10, 30, 60]]

  - name: flags
    description: Both flags, together and apart, along every axis.
    op: CUMSUM
    matrix:
      exclusive: [false, true]
      reverse: [false, true]
    inputs:
      x: {shape: [2, 3, 5, 7]}
    params: {axis: -1, exclusive: $exclusive, reverse: $reverse}
    variations: [[relaxed, int32], [every_axis]]
    tagged: {smoke: ["exclusive=true,reverse=true", "exclusive=true,reverse=false,int32,axis=1", "exclusive=false,reverse=true,relaxed,axis=0"]}

  - name: ranks
    description: Every rank, with the sum along each axis.
    op: CUMSUM
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [2, 3, 1, 2, 5]]
    inputs:
      x: {shape: $shape}
    params: {axis: -1}
    variations: [[float16], [every_axis]]

  - name: lengths
    description: >
      A scan in blocks must carry each block's total to the next. Sums of small integers are exact.
    op: CUMSUM
    matrix:
      length: [4, 5, 17, 33, 129, 1025, 65539]
      reverse: [false, true]
    inputs:
      x: {shape: [2, $length], data: {integers: [-1, 2]}}
    params: {axis: 1, reverse: $reverse}
    variations: [int32]
    tagged: {smoke: ["length=1025,reverse=false"]}

  - name: large_then_small
    description: >
      An exclusive sum can't be the inclusive one less its own element, which swamps the rest.
    op: CUMSUM
    inputs:
      x: {data: [0.25, 0.5, 1e20, 1]}
    params: {exclusive: true}
    tagged: {smoke: [""]}

  - name: large_integers
    description: Floats can't hold these sums.
    op: CUMSUM
    matrix:
      kind:
        - {name: int32, data: [1000000001, 3, -16777217, 900000005, 1]}
        - {name: int64, data: [9007199254740993, 1, 4294967297, -5, 1]}
    inputs:
      x: {type: $kind.name, data: $kind.data}
    tagged: {smoke: ["kind=int64"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: CUMSUM
    inputs:
      x: {shape: [2, 6, 4, 5]}
    params: {axis: 1}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
