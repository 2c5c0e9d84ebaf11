cases:
  - name: worked
    description: Two updates go to position 3, where they add up.
    op: SCATTER_ND
    inputs:
      indices: {type: int32, data: [[3], [0], [3]]}
      updates: {data: [1, 2, 10]}
    params: {shape: [5]}
    expect: [2, 0, 0, 11, 0]

  - name: depths
    description: >
      An index names an element, a row or a whole block. Some positions get none, and some several.
    op: SCATTER_ND
    matrix:
      form:
        - {name: of_a_vector, shape: [9], indices: [7, 1], updates: [7]}
        - {name: elements, shape: [5, 6], indices: [19, 2], updates: [19]}
        - {name: rows, shape: [6, 17], indices: [7, 1], updates: [7, 17]}
        - {name: grid_of_rows, shape: [5, 6, 3], indices: [2, 3, 2], updates: [2, 3, 3]}
        - {name: pixels, shape: [5, 6, 7, 3], indices: [2, 3, 4, 3], updates: [2, 3, 4, 3]}
        - {name: blocks, shape: [6, 2, 3, 5], indices: [7, 1], updates: [7, 2, 3, 5]}
        - {name: rank_5, shape: [5, 6, 5, 7, 5], indices: [11, 5], updates: [11]}
    inputs:
      indices: {type: int32, shape: $form.indices, data: {integers: [0, 4]}}
      updates: {shape: $form.updates}
    params: {shape: $form.shape}
    variations: [relaxed, float16, int32]
    tagged: {smoke: ["form=rows", "form=pixels,int32"]}

  - name: one_position
    description: Every update goes to the same row, so threads that add to it collide.
    op: SCATTER_ND
    inputs:
      indices: {type: int32, shape: [259, 1], data: {fill: 2}}
      updates: {shape: [259, 5], data: {integers: [1, 7]}}
    params: {shape: [4, 5]}
    variations: [relaxed, int32]
    tagged: {smoke: [""]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: SCATTER_ND
    matrix:
      form:
        - {name: far_indices, shape: [70001], indices: [67, 1], updates: [67], last: 70000}
        - {name: far_offsets, shape: [301, 301], indices: [67, 2], updates: [67], last: 300}
        - {name: many_indices, shape: [50, 50], indices: [4099, 2], updates: [4099], last: 49}
        - {name: long_rows, shape: [3, 22003], indices: [2, 1], updates: [2, 22003], last: 2}
    inputs:
      indices: {type: int32, shape: $form.indices, data: {integers: [0, $form.last]}}
      updates: {shape: $form.updates}
    params: {shape: $form.shape}
    tagged: {smoke: ["form=far_offsets"]}

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    op: SCATTER_ND
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: int64, type: int64, scale: 0, zero: 0, data: {choice: [9007199254740993, -4294967297, 1]}}
        - {name: int8, type: int8, scale: 0, zero: 0, data: {integers: [-128, 127]}}
        - {name: uint8, type: uint8, scale: 0, zero: 0, data: {integers: [0, 255]}}
        - {name: bool, type: bool, scale: 0, zero: 0, data: {choice: [true, false]}}
    inputs:
      indices: {type: int32, data: [[4], [0], [2]]}
      updates: {shape: [3, 14], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
    params: {shape: [5, 14]}
    tagged: {smoke: ["kind=int32", "kind=int64"]}

  - name: repeated_booleans
    description: A position is true if any of its updates is, however many are.
    op: SCATTER_ND
    inputs:
      indices: {type: int32, data: [[0], [0], [1], [1], [2], [2]]}
      updates: {type: bool, data: [true, true, true, false, false, false]}
    params: {shape: [4]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: SCATTER_ND
    inputs:
      indices: {type: int32, shape: [7, 2], data: {integers: [0, 2]}}
      updates: {shape: [7, 5]}
    params: {shape: [3, 4, 5]}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
