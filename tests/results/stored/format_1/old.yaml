cases:
  - name: clamped
    description: The sum is negative.
    op: ADD
    inputs: {a: {data: [1, -40, 2, 3]}, b: {data: [10]}}
    params: {activation: relu}
  - {name: odd, op: SUB, inputs: {a: {data: [1, 2, 3]}, b: {data: [1]}}}
  - {name: plain, op: NEG, inputs: {x: {data: [1, 2]}}}
  - {name: lone, op: REDUCE_MAX, inputs: {x: {data: [-1]}}, params: {axes: [0]}}
  - {name: in_place, op: SOFTMAX, inputs: {x: {data: [[1, 2]]}}}
  - name: invalid
    op: ADD
    inputs: {a: {data: [1, 2]}, b: {data: [3, 4]}}
    params: {activation: 7}
    expect_error: true
