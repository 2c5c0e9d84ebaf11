cases:
  - name: worked
    description: The last row, and then the first.
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [2, 0]}
      values: {data: [[1, 2], [3, 4], [5, 6]]}
    expect: [[5, 6], [1, 2]]

  - name: sweep
    description: More lookups than rows, out of order, on rows from one element to an image.
    op: EMBEDDING_LOOKUP
    matrix:
      shape: [[4, 1], [4, 19], [4, 2, 3, 5]]
    inputs:
      lookups: {type: int32, data: [3, 0, 3, 1, 1, 2]}
    constants:
      values: {shape: $shape}
    variations: [relaxed, float16, int32, quant8, quant8_signed, constants_as_inputs]
    tagged: {smoke: ["shape=4x2x3x5,quant8_signed", "shape=4x19,int32"]}

  - name: large_table
    description: Row numbers that 16 bits can't hold, whether as integers or as floats.
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [70000, 2049, 0, 32769, 65537]}
    constants:
      values: {shape: [70001, 2], storage: shared}
    variations: [relaxed, quant8]
    tagged: {smoke: ["relaxed"]}

  - name: row_lengths
    description: Each lookup copies a row, in whole vectors and then a tail.
    op: EMBEDDING_LOOKUP
    matrix:
      length: [3, 4, 7, 8, 9, 16, 17, 33, 65, 257, 1025, 4099]
    inputs:
      lookups: {type: int32, data: [4, 0, 2, 2]}
      values: {shape: [5, $length]}
    variations: [float16, quant8]
    tagged: {smoke: ["length=17,float16"]}

  - name: counts
    description: >
      From one lookup to more than are done at a time, in one row or in more than a byte can number.
    tagged: {smoke: ["count=1025,table=many_rows,shared_constants"]}
    op: EMBEDDING_LOOKUP
    matrix:
      count: [1, 5, 33, 1025]
      table:
        - {name: one_row, shape: [1, 3], last: 0}
        - {name: many_rows, shape: [300, 2, 3], last: 299}
    inputs:
      lookups: {type: int32, shape: [$count], data: {integers: [0, $table.last]}}
    constants:
      values: {shape: $table.shape}
    variations: [quant8, shared_constants]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: EMBEDDING_LOOKUP
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      lookups: {type: int32, data: [3, 0, 2]}
      values:
        {shape: [4, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [3, 0, 2]}
      values: {shape: [4, 3, 2, 5]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]
