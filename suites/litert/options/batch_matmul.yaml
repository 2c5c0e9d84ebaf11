cases:
  - name: broadcast
    description: >
      Either operand's matrices may be shared by the other's batches, as heads share their keys.
    op: BATCH_MATMUL
    matrix:
      form:
        - {name: one_matrix, a: [3, 5, 9], b: [9, 7]}
        - {name: one_matrix_first, a: [5, 9], b: [3, 9, 7]}
        - {name: one_batch, a: [3, 5, 9], b: [1, 9, 7]}
        - {name: one_batch_first, a: [1, 5, 9], b: [3, 9, 7]}
        - {name: shared_heads, a: [2, 4, 5, 9], b: [2, 1, 9, 7]}
        - {name: shared_batches, a: [2, 4, 5, 9], b: [4, 9, 7]}
        - {name: both, a: [2, 1, 5, 9], b: [1, 3, 9, 7]}
    inputs:
      a: {shape: $form.a}
      b: {shape: $form.b}
    variations: [relaxed, float16, quant8_signed]
    tagged: {smoke: ["form=shared_heads", "form=both,quant8_signed"]}

  - name: constant_matrix
    description: One constant matrix makes it a dense layer, with either operand transposed.
    op: BATCH_MATMUL
    matrix:
      transpose_a: [false, true]
      transpose_b: [false, true]
    inputs:
      a: {shape: [2, 3, 17, 17]}
    constants:
      b: {shape: [17, 17]}
    params: {transpose_a: $transpose_a, transpose_b: $transpose_b}
    variations: [relaxed, quant8_signed]
    tagged: {smoke: ["transpose_a=true,transpose_b=false"]}
