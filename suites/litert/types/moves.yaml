definitions:
  types: &types
    - {type: int64, name: int64, scale: 0, data: {integers: [-9000000000000000000, 9000000000000000000]}}
    - {type: int32, name: int32, scale: 0, data: {integers: [-2000000000, 2000000000]}}
    - {type: int16, name: int16, scale: 0, data: {integers: [-32768, 32767]}}
    - {type: int8, name: int8, scale: 0, data: {integers: [-128, 127]}}
    - {type: uint8, name: uint8, scale: 0, data: {integers: [0, 255]}}
    - {type: bool, name: bool, scale: 0, data: {integers: [0, 1]}}
    - {type: quant16_symm, name: quant16, scale: 0.001, data: {integers: [-32768, 32767]}}
  tensor: &tensor {type: $type.type, shape: [4, 2, 6, 4], scale: $type.scale, data: $type.data}

cases:
  - name: one_tensor
    description: Each width of element takes its own copy of a kernel, and every bit must arrive.
    op: $move.op
    matrix:
      move:
        - {name: reshape, op: RESHAPE, params: {shape: [6, -1]}}
        - {name: expand_dims, op: EXPAND_DIMS, params: {axis: 1}}
        - {name: squeeze, op: SQUEEZE, params: {}}
        - {name: transpose, op: TRANSPOSE, params: {perm: [2, 0, 3, 1]}}
        - {name: slice, op: SLICE, params: {begin: [1, 0, 2, 1], size: [2, -1, 3, 3]}}
        - {name: strided_slice, op: STRIDED_SLICE, params: {begin: [3, 0, 1, 0], end: [0, 2, 6, 3], strides: [-1, 1, 2, 1]}}
        - {name: reverse, op: REVERSE, params: {axis: [2]}}
        - {name: tile, op: TILE, params: {multiples: [1, 2, 1, 3]}}
        - {name: split, op: SPLIT, params: {axis: 2, splits: 3}}
        - {name: pad, op: PAD, params: {paddings: [[0, 0], [1, 2], [0, 1], [3, 0]]}}
        - {name: pad_v2, op: PAD_V2, params: {paddings: [[0, 0], [1, 2], [0, 1], [3, 0]], value: 1}}
        - {name: mirror_pad, op: MIRROR_PAD, params: {paddings: [[0, 0], [1, 1], [0, 2], [3, 0]]}}
        - {name: depth_to_space, op: DEPTH_TO_SPACE, params: {block_size: 2}}
        - {name: space_to_depth, op: SPACE_TO_DEPTH, params: {block_size: 2}}
        - {name: batch_to_space, op: BATCH_TO_SPACE_ND, params: {block_shape: [2, 2]}}
        - {name: space_to_batch, op: SPACE_TO_BATCH_ND, params: {block_shape: [2, 3]}}
        - {name: channel_shuffle, op: CHANNEL_SHUFFLE, params: {groups: 2}}
      type: *types
    inputs:
      input: *tensor
    params: $move.params
    tagged: {smoke: ["move=transpose,type=int64", "move=pad,type=quant16", "move=strided_slice,type=bool"]}

  - name: joining
    description: Offsets into the result count elements, not bytes.
    matrix:
      op: [CONCATENATION, PACK]
      type: *types
    inputs:
      a: *tensor
      b: *tensor
    outputs:
      result: {scale: $type.scale}
    operations:
      - {op: $op, inputs: [a, b], params: {axis: 2}, outputs: [result]}
    tagged: {smoke: ["op=CONCATENATION,type=int64"]}

  - name: gather
    description: Slices are picked along an inner axis.
    op: GATHER
    matrix:
      type: *types
    inputs:
      input: *tensor
      indices: {type: int32, data: [5, 0, 3]}
    params: {axis: 2}

  - name: select
    description: Each element comes whole from one side.
    op: SELECT
    matrix:
      type: *types
    inputs:
      condition: {type: bool, shape: [4, 2, 6, 4]}
      a: *tensor
      b: *tensor
    outputs:
      result: {scale: $type.scale}
