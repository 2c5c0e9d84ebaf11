cases:
  - name: worked_ellipsis
    description: In Python, this is x[..., None, 1].
    op: STRIDED_SLICE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {begin: [0, 0, 1], end: [0, 0, 2], strides: [1, 1, 1], ellipsis_mask: 1, new_axis_mask: 2, shrink_axis_mask: 4}
    expect: [[2], [5]]

  - name: as_in_python
    description: >
      An ellipsis or a new axis moves the later entries, and their bits, to other dimensions.
    op: STRIDED_SLICE
    matrix:
      slice:
        - {name: fewer_entries, params: {begin: [1, 1], end: [3, 4], strides: [1, 2]}}
        - {name: last_row, params: {begin: [0, -1, 0, 0], end: [3, 0, 5, 6], strides: [1, 1, 1, 1], shrink_axis_mask: 2}}
        - {name: ellipsis_first, params: {begin: [0, 1], end: [0, 6], strides: [1, 2], ellipsis_mask: 1}}
        - {name: ellipsis_between, params: {begin: [1, 0, 2], end: [3, 0, 0], strides: [1, 1, 1], ellipsis_mask: 2, end_mask: 4}}
        - {name: ellipsis_last, params: {begin: [1, 0], end: [2, 0], strides: [1, 1], ellipsis_mask: 2, shrink_axis_mask: 1}}
        - {name: ellipsis_of_none, params: {begin: [1, 0, 1, 2, 3], end: [3, 0, 4, 4, 6], strides: [1, 1, 1, 1, 1], ellipsis_mask: 2}}
        - {name: backwards, params: {begin: [0, 0], end: [0, 0], strides: [1, -1], ellipsis_mask: 1, begin_mask: 2, end_mask: 2}}
        - {name: new_axis_first, params: {begin: [0, 1], end: [0, 2], strides: [1, 1], new_axis_mask: 1, shrink_axis_mask: 2}}
        - {name: new_axis_last, params: {begin: [0, 2, 0], end: [0, 3, 0], strides: [1, 1, 1], ellipsis_mask: 1, shrink_axis_mask: 2, new_axis_mask: 4}}
        - {name: offset, params: {begin: [1, 2, 1, 3], end: [2, 1, 3, 2], strides: [1, 1, 2, 1], offset: true}}
    inputs:
      x: {shape: [3, 4, 5, 6]}
    params: $slice.params
    variations: [float16, quant8_signed]
    tagged: {smoke: ["slice=ellipsis_between", "slice=new_axis_last", "slice=last_row", "slice=offset"]}
