cases:
  - name: worked
    description: The index -1 marks nothing.
    op: ONE_HOT
    inputs:
      indices: {type: int32, data: [2, 0, -1]}
    constants:
      on_value: {type: tensor_float32, shape: [], data: 1}
      off_value: {type: tensor_float32, shape: [], data: 0}
    params: {depth: 3}
    expect: [[0, 0, 1], [1, 0, 0], [0, 0, 0]]

  - name: axes
    description: The new axis goes in each place.
    op: ONE_HOT
    matrix:
      form:
        - {name: vector_last, shape: [7], axis: -1}
        - {name: vector_first, shape: [7], axis: 0}
        - {name: matrix_first, shape: [3, 4], axis: 0}
        - {name: matrix_middle, shape: [3, 4], axis: 1}
        - {name: matrix_last, shape: [3, 4], axis: 2}
        - {name: image_last, shape: [2, 3, 4], axis: -1}
        - {name: image_second, shape: [2, 3, 4], axis: 1}
        - {name: batches, shape: [7, 1, 1], axis: -1}
        - {name: rank_5, shape: [2, 3, 2, 4], axis: 2}
    inputs:
      indices: {type: int32, shape: $form.shape, data: {integers: [0, 4]}}
    constants:
      on_value: {type: tensor_float32, shape: [], data: 1}
      off_value: {type: tensor_float32, shape: [], data: 0}
    params: {depth: 5, axis: $form.axis}
    variations: [relaxed, float16]
    tagged: {smoke: ["form=image_second", "form=batches"]}

  - name: depths
    description: Depths on both sides of each vector width, and past what float16 counts exactly.
    op: ONE_HOT
    matrix:
      size:
        - {name: "1", depth: 1, indices: [0, 0]}
        - {name: "3", depth: 3, indices: [0, 2, 1]}
        - {name: "8", depth: 8, indices: [7, 0, 3, 4]}
        - {name: "17", depth: 17, indices: [16, 0, 15, 8]}
        - {name: "259", depth: 259, indices: [258, 255, 256, 2]}
        - {name: "4099", depth: 4099, indices: [4098, 2049, 2051, 4097]}
        - {name: "65539", depth: 65539, indices: [65538, 32769]}
    inputs:
      indices: {type: int32, data: $size.indices}
    constants:
      on_value: {type: tensor_float32, shape: [], data: 1}
      off_value: {type: tensor_float32, shape: [], data: 0}
    params: {depth: $size.depth}
    variations: [relaxed]
    tagged: {smoke: ["size=4099,relaxed"]}

  - name: out_of_range
    description: >
      An index outside the depth marks nothing. It is neither clamped, wrapped nor narrowed.
    op: ONE_HOT
    matrix:
      kind:
        - {name: int32, indices: [-1, 5, 4, -5, 6, 0, 65537, -2147483648, 2147483647]}
        - {name: int64, indices: [-1, 5, 4, -5, 6, 0, 4294967297, -4294967294]}
    inputs:
      indices: {type: $kind.name, data: $kind.indices}
    constants:
      on_value: {type: tensor_float32, shape: [], data: 1}
      off_value: {type: tensor_float32, shape: [], data: 0}
    params: {depth: 5}
    tagged: {smoke: ["kind=int32", "kind=int64"]}

  - name: scalar
    description: An index of rank 0 gives a vector.
    op: ONE_HOT
    inputs:
      index: {type: tensor_int32, shape: [], data: 3}
    constants:
      on_value: {type: tensor_float32, shape: [], data: 1}
      off_value: {type: tensor_float32, shape: [], data: 0}
    params: {depth: 5}

  - name: values
    description: >
      Any two values of each type must arrive exactly, whether they are constants or inputs.
    op: ONE_HOT
    matrix:
      kind:
        - {name: smoothed, type: tensor_float32, on: 0.9, off: 0.025}
        - {name: mask, type: tensor_float32, on: 0.001, off: -3e38}
        - {name: int32, type: tensor_int32, on: 2147483647, off: -16777217}
        - {name: int64, type: tensor_int64, on: 9007199254740993, off: -1}
        - {name: int8, type: tensor_int8, on: -128, off: 127}
        - {name: uint8, type: tensor_uint8, on: 255, off: 3}
        - {name: bool, type: tensor_bool8, on: false, off: true}
    inputs:
      indices: {type: int32, shape: [9], data: {integers: [0, 6]}}
    constants:
      on_value: {type: $kind.type, shape: [], data: $kind.on}
      off_value: {type: $kind.type, shape: [], data: $kind.off}
    params: {depth: 7}
    variations: [constants_as_inputs]
    tagged: {smoke: ["kind=smoothed", "kind=int32"]}
