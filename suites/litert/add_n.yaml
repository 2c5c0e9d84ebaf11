cases:
  - name: worked
    description: Three tensors are added.
    op: ADD_N
    inputs:
      a: {data: [1, 2]}
      b: {data: [10, 20]}
      c: {data: [100, -200]}
    expect: [111, -178]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: ADD_N
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      a: {shape: $shape, data: {uniform: [-3, 3]}}
      b: {shape: $shape, data: {uniform: [-3, 3]}}
      c: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16, int32]
    tagged: {smoke: ["shape=5x3x7x2,relaxed"]}

  - name: tails
    description: Channel counts on both sides of each vector width, and past 16-bit counters.
    op: ADD_N
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 22003]
    inputs:
      a: {shape: [3, $channels], data: {uniform: [-3, 3]}}
      b: {shape: [3, $channels], data: {uniform: [-3, 3]}}
      c: {shape: [3, $channels], data: {uniform: [-3, 3]}}
    variations: [int32]
    tagged: {smoke: ["channels=22003"]}

  - name: counts
    description: From two tensors to more than a kernel takes at once. Some are given twice.
    matrix:
      terms:
        - {name: two, inputs: [a, b]}
        - {name: one_twice, inputs: [a, a]}
        - {name: five, inputs: [a, b, c, b, a]}
        - {name: nine, inputs: [a, b, c, a, b, c, a, b, a]}
        - {name: seventeen, inputs: [a, b, c, a, b, c, a, b, c, a, b, c, a, b, c, a, b]}
    inputs:
      a: {shape: [2, 5, 7], data: {uniform: [-3, 3]}}
      b: {shape: [2, 5, 7], data: {uniform: [-3, 3]}}
      c: {shape: [2, 5, 7], data: {uniform: [-3, 3]}}
    operations:
      - {op: ADD_N, inputs: $terms.inputs, outputs: [sum]}
      - {op: MUL, inputs: [b, c], outputs: [beside]}
    variations: [relaxed, int32]
    tagged: {smoke: ["terms=nine"]}

  - name: with_constants
    description: Back ends prepare a constant ahead of time, wherever it stands in the list.
    matrix:
      order: [[k, a, b], [a, k, b], [a, b, k]]
    inputs:
      a: {shape: [2, 67]}
      b: {shape: [2, 67]}
    constants:
      k: {shape: [2, 67]}
    operations:
      - {op: ADD_N, inputs: $order, outputs: [sum]}
    variations: [int32]

  - name: large_integers
    description: Float32 can't hold these.
    op: ADD_N
    inputs:
      a: {shape: [67], type: int32, data: {integers: [-700000000, 700000000]}}
      b: {shape: [67], type: int32, data: {integers: [-700000000, 700000000]}}
      c: {shape: [67], type: int32, data: {integers: [-700000000, 700000000]}}
    tagged: {smoke: [""]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: ADD_N
    inputs:
      a: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
      b: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
      c: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
