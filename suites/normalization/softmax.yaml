cases:
  - name: worked
    description: The exponentials are 1, 3 and 4, which sum to 8.
    op: SOFTMAX
    inputs:
      input: {data: [[0, 1.0986123, 1.3862944]]}
    expect: [[0.125, 0.375, 0.5]]

  - name: last_axis
    description: The oldest signature, which has no axis.
    op: SOFTMAX
    matrix:
      shape: [[3, 1], [2, 17], [2, 3, 5], [2, 3, 2, 5]]
    inputs:
      input: {shape: $shape, data: {choice: [-2, -1.25, -0.5, 0, 0.25, 1, 1.5, 2.75]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: axes
    description: Every axis, counted from either end.
    op: SOFTMAX
    matrix:
      along:
        - {name: rank_1, shape: [7], axis: 0}
        - {name: columns, shape: [5, 3], axis: 0}
        - {name: middle, shape: [2, 5, 3], axis: -2}
        - {name: batches, shape: [3, 2, 4, 5], axis: -4}
        - {name: height, shape: [2, 3, 4, 5], axis: 1}
        - {name: width, shape: [2, 3, 4, 5], axis: 2}
        - {name: depth, shape: [2, 3, 4, 5], axis: 3}
    inputs:
      input: {shape: $along.shape, data: {choice: [-2, -1.25, -0.5, 0, 0.25, 1, 1.5, 2.75]}}
    params: {axis: $along.axis}
    variations: [float16, quant8]

  - name: beta
    description: Beta sharpens or flattens the result.
    op: SOFTMAX
    matrix:
      beta: [0.25, 3]
    inputs:
      input: {shape: [4, 6], data: {choice: [-2, -1.25, -0.5, 0, 0.25, 1, 1.5, 2.75]}}
    params: {beta: $beta}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: large_logits
    description: The exponentials overflow or vanish unless each row's maximum is taken off first.
    op: SOFTMAX
    inputs:
      input: {data: [[1000, 1001, 999], [-1000, -1002, -1001], [-200, 0, 200]]}
    variations: [relaxed, float16]
