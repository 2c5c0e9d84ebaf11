cases:
  - name: negative_axis
    description: Converters keep an axis that counts from the end.
    op: CONCATENATION
    matrix:
      form:
        - {name: channels, axis: -1, a: [2, 3, 4, 5], b: [2, 3, 4, 2]}
        - {name: columns, axis: -2, a: [2, 3, 4, 5], b: [2, 3, 1, 5]}
        - {name: batches, axis: -4, a: [2, 3, 4, 5], b: [1, 3, 4, 5]}
        - {name: tokens, axis: -2, a: [2, 3, 5], b: [2, 4, 5]}
        - {name: rows, axis: -2, a: [3, 5], b: [4, 5]}
    inputs:
      a: {shape: $form.a}
      b: {shape: $form.b}
    params: {axis: $form.axis}
    variations: [relaxed, quant8_signed]
    tagged: {smoke: ["form=tokens"]}

  - name: activations
    description: The activation clamps every part.
    op: CONCATENATION
    matrix:
      activation: [relu, relu1, relu6]
    inputs:
      a: {shape: [2, 3, 4, 5], data: {uniform: [-8, 8]}}
      b: {shape: [2, 3, 4, 2], data: {uniform: [-8, 8]}}
    params: {axis: 3, activation: $activation}
    variations: [relaxed, quant8_signed]
    tagged: {smoke: ["activation=relu6"]}
