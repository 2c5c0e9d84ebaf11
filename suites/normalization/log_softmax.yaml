cases:
  - name: worked
    description: The exponentials are 1 and 3, so the results are log(1 / 4) and log(3 / 4).
    op: LOG_SOFTMAX
    inputs:
      input: {data: [[0, 1.0986123]]}
    expect: [[-1.386294, -0.2876821]]

  - name: axes
    description: Every axis, counted from either end.
    op: LOG_SOFTMAX
    matrix:
      along:
        - {name: rank_1, shape: [7], axis: 0}
        - {name: columns, shape: [5, 3], axis: 0}
        - {name: middle, shape: [2, 5, 3], axis: -2}
        - {name: batches, shape: [3, 2, 4, 5], axis: -4}
        - {name: height, shape: [2, 3, 4, 5], axis: 1}
        - {name: width, shape: [2, 3, 4, 5], axis: 2}
        - {name: depth, shape: [2, 3, 4, 5], axis: 3}
        - {name: rank_5, shape: [2, 3, 2, 4, 3], axis: -2}
    inputs:
      input: {shape: $along.shape, data: {choice: [-2, -1.25, -0.5, 0, 0.25, 1, 1.5, 2.75]}}
    params: {axis: $along.axis}
    variations: [relaxed, float16]

  - name: beta
    description: Beta scales both terms of the result.
    op: LOG_SOFTMAX
    matrix:
      beta: [0.25, 3]
    inputs:
      input: {shape: [4, 6], data: {choice: [-2, -1.25, -0.5, 0, 0.25, 1, 1.5, 2.75]}}
    params: {beta: $beta}
    variations: [relaxed, float16]

  - name: large_logits
    description: The exponentials overflow or vanish unless each row's maximum is taken off first.
    op: LOG_SOFTMAX
    inputs:
      input: {data: [[1000, 1001, 999], [-1000, -1002, -1001], [-200, 0, 200]]}
    variations: [relaxed, float16]
