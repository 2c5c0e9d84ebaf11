cases:
  - name: worked
    description: Rows become columns.
    op: TRANSPOSE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {perm: [1, 0]}
    expect: [[1, 4], [2, 5], [3, 6]]

  - name: perm_omitted
    description: The dimensions are reversed at every rank, not only for a matrix.
    op: TRANSPOSE
    matrix:
      shape: [[5], [3, 5], [2, 3, 5], [2, 3, 4, 5]]
    inputs:
      x: {shape: $shape}
    tagged: {smoke: ["shape=2x3x5"]}

  - name: perm_at_execution
    description: Every order gives the same shape, so only the values can show a wrong guess.
    tagged: {smoke: [""]}
    op: TRANSPOSE
    inputs:
      x: {shape: [3, 3, 3]}
      perm: {type: int32, data: [1, 2, 0]}

  - name: zero_sized
    description: An empty tensor's dimensions move too.
    inputs:
      x: {shape: [2, 3, 5]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [0, 0, 0], size: [0, 3, 5]}, outputs: [empty]}
      - {op: TRANSPOSE, inputs: [empty], params: {perm: [2, 0, 1]}, outputs: [y]}

  - name: rank_4
    description: Every order. All sizes differ, so an order mistaken for its inverse shows.
    op: TRANSPOSE
    matrix:
      perm: &orders
        [[0, 1, 2, 3], [0, 1, 3, 2], [0, 2, 1, 3], [0, 2, 3, 1], [0, 3, 1, 2], [0, 3, 2, 1],
         [1, 0, 2, 3], [1, 0, 3, 2], [1, 2, 0, 3], [1, 2, 3, 0], [1, 3, 0, 2], [1, 3, 2, 0],
         [2, 0, 1, 3], [2, 0, 3, 1], [2, 1, 0, 3], [2, 1, 3, 0], [2, 3, 0, 1], [2, 3, 1, 0],
         [3, 0, 1, 2], [3, 0, 2, 1], [3, 1, 0, 2], [3, 1, 2, 0], [3, 2, 0, 1], [3, 2, 1, 0]]
    inputs:
      x: {shape: [2, 3, 5, 7], data: {uniform: [-3, 1]}}
    params: {perm: $perm}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["perm=2x0x3x1,quant8_signed", "perm=0x2x3x1,float16"]}

  - name: unit_dimensions
    description: >
      Kernels drop dimensions of size 1 and merge neighbours, and must renumber the order.
    op: TRANSPOSE
    matrix:
      shape: [[1, 4, 9, 3], [3, 1, 2, 17], [2, 5, 1, 1]]
      perm: *orders
    inputs:
      x: {shape: $shape}
    params: {perm: $perm}
    variations: [quant8]

  - name: rank_3
    description: A driver that extends the shape to four dimensions must extend the order alike.
    op: TRANSPOSE
    matrix:
      shape: [[2, 3, 5], [9, 1, 17]]
      perm: [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]
    inputs:
      x: {shape: $shape}
    params: {perm: $perm}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=2x3x5,perm=1x2x0"]}

  - name: tile_tails
    description: Kernels transpose in square tiles. Each size fills them, or leaves a part over.
    op: TRANSPOSE
    matrix:
      rows: [1, 4, 7, 16, 33]
      columns: [1, 3, 8, 17, 64, 67]
    inputs:
      x: {shape: [$rows, $columns]}
    params: {perm: [1, 0]}
    variations: [float16, quant8]
    tagged: {smoke: ["rows=33,columns=67,quant8"]}

  - name: layouts
    description: >
      To and from NCHW, and the swap of heads in attention, each have kernels of their own.
    op: TRANSPOSE
    matrix:
      perm: [[0, 3, 1, 2], [0, 2, 3, 1], [0, 2, 1, 3]]
      channels: [3, 4, 16, 17, 65]
    inputs:
      x: {shape: [2, 9, 6, $channels]}
    params: {perm: $perm}
    variations: [float16, quant8]

  - name: vector
    description: There is only one order, and nothing moves.
    op: TRANSPOSE
    matrix:
      length: [1, 19]
    inputs:
      x: {shape: [$length]}
    params: {perm: [0]}
    variations: [quant8]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: TRANSPOSE
    matrix:
      size:
        - {name: long_rows, shape: [2, 66001], perm: [1, 0]}
        - {name: square, shape: [257, 257], perm: [1, 0]}
        - {name: channels, shape: [1, 3, 5, 1031], perm: [0, 3, 1, 2]}
        - {name: image, shape: [1, 3, 65, 67], perm: [0, 2, 3, 1]}
    inputs:
      x: {shape: $size.shape}
    params: {perm: $size.perm}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: TRANSPOSE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [2, 3, 7], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {perm: [2, 0, 1]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: TRANSPOSE
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {perm: [1, 3, 0, 2]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      The order is not its own inverse, with odd counts of batches past 4 and of channels past 16 or
      64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep", "form=large,quant8"]}
    op: TRANSPOSE
    matrix:
      form:
        - {name: deep, shape: [5, 3, 7, 67], perm: [3, 0, 2, 1]}
        - {name: large, shape: [5, 3, 19, 259], perm: [1, 3, 0, 2]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {perm: $form.perm}
    variations: [quant8]
