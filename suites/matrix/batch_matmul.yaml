cases:
  - name: worked
    description: Two batches, each of a row times a column.
    op: BATCH_MATMUL
    inputs:
      a: {shape: [2, 1, 2], data: [1, 2, 3, 4]}
      b: {shape: [2, 2, 1], data: [10, 1, -1, 2]}
    expect: [12, 5]

  - name: transposes
    description: The matrices are square, so only their values show a flag that is ignored.
    op: BATCH_MATMUL
    matrix:
      transpose_a: [false, true]
      transpose_b: [false, true]
    inputs:
      a: {shape: [2, 4, 4], data: {integers: [-3, 5]}}
      b: {shape: [2, 4, 4], data: {integers: [-4, 3]}}
    params: {transpose_a: $transpose_a, transpose_b: $transpose_b}
    variations: [relaxed, float16, int32, quant8_signed]

  - name: shapes
    description: Every rank, with sides that all differ, and a constant second operand.
    op: BATCH_MATMUL
    matrix:
      shapes:
        - {name: rank_2, a: [3, 17], b: [17, 5], transposed: false}
        - {name: outer_product, a: [3, 5, 1], b: [3, 1, 9], transposed: false}
        - {name: rank_4_transposed, a: [2, 3, 7, 4], b: [2, 3, 5, 7], transposed: true}
    inputs:
      a: {shape: $shapes.a, data: {integers: [-3, 5]}}
    constants:
      b: {shape: $shapes.b, data: {integers: [-4, 3]}}
    params: {transpose_a: $shapes.transposed, transpose_b: $shapes.transposed}
    variations: [float16, int32, quant8_signed]

  - name: large_integers
    description: The sums pass 2^24, so a detour through float32 loses their last bits.
    op: BATCH_MATMUL
    inputs:
      a: {type: int32, shape: [3, 4], data: {integers: [10000, 20000]}}
      b: {type: int32, shape: [4, 5], data: {integers: [10000, 20000]}}
