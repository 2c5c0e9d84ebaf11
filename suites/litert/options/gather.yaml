cases:
  - name: worked_batches
    description: Each row has its own indices.
    op: GATHER
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
      indices: {type: int32, data: [[2, 0], [1, 1]]}
    params: {axis: 1, batch_dims: 1}
    expect: [[3, 1], [5, 5]]

  - name: batch_dims
    description: >
      Each batch has its own indices, and other dimensions may lie between the batches and the axis.
    op: GATHER
    matrix:
      form:
        - {name: one_each, x: [3, 5], indices: [3], axis: 1, batch_dims: 1}
        - {name: rows, x: [3, 5, 7], indices: [3, 4], axis: 1, batch_dims: 1}
        - {name: later_axis, x: [3, 2, 5, 7], indices: [3, 4], axis: 2, batch_dims: 1}
        - {name: two, x: [2, 3, 5], indices: [2, 3, 9], axis: -1, batch_dims: 2}
        - {name: grid, x: [2, 5, 3], indices: [2, 3, 4], axis: 1, batch_dims: 1}
        - {name: negative, x: [2, 3, 5, 4], indices: [2, 3, 6], axis: 2, batch_dims: -1}
    inputs:
      x: {shape: $form.x}
      indices: {type: int32, shape: $form.indices, data: {integers: [0, 4]}}
    params: {axis: $form.axis, batch_dims: $form.batch_dims}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["form=later_axis", "form=rows"]}
