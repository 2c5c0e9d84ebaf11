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

  - name: large_table
    description: Row numbers that 16 bits can't hold, whether as integers or as floats.
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [70000, 2049, 0, 32769, 65537]}
    constants:
      values: {shape: [70001, 2], storage: shared}
    variations: [relaxed, quant8]
