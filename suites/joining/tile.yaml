cases:
  - name: worked
    description: Each row repeats as a whole, not element by element.
    op: TILE
    inputs:
      x: {data: [[1, 2], [3, 4]]}
    params: {multiples: [1, 2]}
    expect: [[1, 2, 1, 2], [3, 4, 3, 4]]

  - name: sweep
    description: Repeats in no dimension, the outermost, one of size 1, and all at once.
    op: TILE
    matrix:
      multiples: [[1, 1, 1], [3, 1, 1], [1, 4, 1], [2, 3, 4]]
    inputs:
      x: {shape: [3, 1, 5]}
    params: {multiples: $multiples}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["multiples=2x3x4,quant8_signed"]}

  - name: rank_5
    description: More dimensions than most drivers hold, with multiples that come at execution.
    op: TILE
    inputs:
      x: {shape: [2, 1, 3, 2, 2]}
      multiples: {type: int32, data: [2, 3, 1, 2, 3]}

  - name: rank_4
    description: Each subset of the dimensions repeats, since kernels merge those that do not.
    op: TILE
    matrix:
      multiples:
        [[1, 1, 1, 2], [1, 1, 4, 1], [1, 1, 4, 2], [1, 2, 1, 1], [1, 2, 1, 2], [1, 2, 4, 1],
         [1, 2, 4, 2], [3, 1, 1, 1], [3, 1, 1, 2], [3, 1, 4, 1], [3, 1, 4, 2], [3, 2, 1, 1],
         [3, 2, 1, 2], [3, 2, 4, 1], [3, 2, 4, 2]]
    inputs:
      x: {shape: [2, 3, 2, 5]}
    params: {multiples: $multiples}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["multiples=3x1x4x2,float16"]}

  - name: rows
    description: >
      A row that doesn't fill whole vectors leaves each copy unaligned. Copies made by doubling
      overshoot an odd count.
    op: TILE
    matrix:
      length: [1, 3, 4, 9, 16, 17, 33, 65]
      times: [2, 7, 17]
    inputs:
      x: {shape: [2, $length]}
    params: {multiples: [1, $times]}
    variations: [float16, quant8]

  - name: broadcast
    description: One element fills the whole result.
    op: TILE
    matrix:
      multiples: [[1, 1], [33, 1], [3, 67]]
    inputs:
      x: {shape: [1, 1]}
    params: {multiples: $multiples}
    variations: [int32, quant8]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: TILE
    matrix:
      size:
        - {name: long_row, shape: [4099], multiples: [17]}
        - {name: many_copies, shape: [3], multiples: [22001]}
        - {name: many_rows, shape: [1, 5], multiples: [1025, 1]}
    inputs:
      x: {shape: $size.shape}
    params: {multiples: $size.multiples}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: TILE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 7], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {multiples: [2, 3]}
    tagged: {smoke: ["kind=int32"]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: TILE
    inputs:
      x: {shape: [2, 3, 1, 5]}
    params: {multiples: [1, 2, 4, 3]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Several dimensions are repeated unequally, with odd counts of batches past 4 and of channels
      past 16 or 64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=large,quant8"]}
    op: TILE
    matrix:
      form:
        - {name: deep, shape: [5, 2, 3, 67], multiples: [2, 1, 5, 3]}
        - {name: large, shape: [5, 1, 19, 37], multiples: [1, 3, 1, 7]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {multiples: $form.multiples}
    variations: [quant8]
