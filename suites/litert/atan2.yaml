cases:
  - name: worked
    description: One point lies in each quadrant.
    op: ATAN2
    inputs:
      y: {data: [1, 1, -1, -1]}
      x: {data: [1, -1, -1, 1]}
    expect: [0.7853982, 2.3561945, -2.3561945, -0.7853982]

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: ATAN2
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      y: {shape: $shape, data: {uniform: [-3, 3]}}
      x: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16]
    tagged: {smoke: ["shape=5x3x7x2,relaxed"]}

  - name: tails
    description: Channel counts on both sides of each vector width, and past 16-bit counters.
    op: ATAN2
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 22003]
    inputs:
      y: {shape: [3, $channels], data: {uniform: [-3, 3]}}
      x: {shape: [3, $channels], data: {uniform: [-3, 3]}}
    variations: [float16]
    tagged: {smoke: ["channels=22003"]}

  - name: on_the_axes
    description: Along the y axis, y / x divides by zero.
    op: ATAN2
    inputs:
      y: {data: [0, 0, 1, 300, -1, -300]}
      x: {data: [1, 300, 0, 0, 0, 0]}
    variations: [relaxed, float16]
    tagged: {smoke: [""]}

  - name: magnitudes
    description: >
      Both are huge or tiny, or one is far the greater, so squares and quotients overflow.
    op: ATAN2
    inputs:
      y: {data: [1e30, -1e-30, 1e20, -1e-10, 1e-10, 70000]}
      x: {data: [2e30, -3e-30, 1e-10, 1e10, -1e10, -90000]}

  - name: one_constant
    description: Back ends may swap the operands to put a constant second.
    matrix:
      order: [[given, fixed], [fixed, given]]
    inputs:
      given: {shape: [2, 67], data: {uniform: [-3, 3]}}
    constants:
      fixed: {shape: [2, 67], data: {uniform: [-3, 3]}}
    operations:
      - {op: ATAN2, inputs: $order, outputs: [result]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: ATAN2
    inputs:
      y: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
      x: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
