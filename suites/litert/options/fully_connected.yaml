cases:
  - name: keep_dims
    description: Transformers keep the batch and the tokens apart in a dense layer's result.
    op: FULLY_CONNECTED
    matrix:
      form:
        - {name: matrix, x: [5, 33]}
        - {name: one_token, x: [1, 1, 33]}
        - {name: tokens, x: [1, 7, 33]}
        - {name: batches, x: [3, 7, 33]}
        - {name: image, x: [2, 3, 5, 33]}
    inputs:
      x: {shape: $form.x, data: {integers: [-3, 3]}}
    constants:
      weights: {shape: [17, 33], data: {integers: [-2, 2]}}
      bias: {shape: [17]}
    params: {keep_dims: true}
    variations: [[relaxed, quant8, quant8_signed], [relu]]
    tagged: {smoke: ["form=batches", "form=image,quant8_signed,relu"]}
