definitions:
  pair: &pair {x: {shape: [3, 4]}, y: {shape: [3, 4]}}

cases:
  - name: worked
    description: The condition holds, so the result is x + y.
    subgraphs:
      add: {op: ADD, inputs: {x: {shape: [2]}, y: {shape: [2]}}}
      subtract: {op: SUB, inputs: {x: {shape: [2]}, y: {shape: [2]}}}
    inputs:
      condition: {type: bool, data: [true]}
      x: {data: [1, 2]}
      y: {data: [10, 20]}
    operations:
      - {op: IF, inputs: [condition, add, subtract, x, y], outputs: [z]}
    expect: [11, 22]

  - name: constant_condition
    description: A driver may choose the branch while it compiles, wherever the constant is stored.
    matrix:
      storage: [copy, shared]
      branch:
        - {name: then, condition: true, z: {fill: 9}}
        - {name: else, condition: false, z: {range: [-7, 17, 2]}}
    subgraphs: &branches
      add: {op: ADD, inputs: *pair}
      subtract: {op: SUB, inputs: *pair}
    inputs:
      x: {shape: [3, 4], data: {range: [1, 13]}}
      y: {shape: [3, 4], data: {range: [8, -4, -1]}}
    constants:
      condition: {type: bool, data: [$branch.condition], storage: $storage}
    operations:
      - {op: IF, inputs: [condition, add, subtract, x, y], outputs: [z]}
    expect: $branch.z

  - name: input_condition
    description: The branch is known only at execution. Every type passes through it.
    matrix:
      condition: [true, false]
    subgraphs: *branches
    inputs:
      <<: *pair
      condition: {type: bool, data: [$condition]}
    operations:
      - {op: IF, inputs: [condition, add, subtract, x, y], outputs: [z]}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: nested
    description: An IF inside a branch, and two results whose order matters.
    matrix:
      outer: [true, false]
      inner: [true, false]
    subgraphs:
      <<: *branches
      choose_again:
        inputs: &with_condition
          <<: *pair
          inner: {type: bool, shape: [1]}
        operations:
          - {op: IF, inputs: [inner, add, subtract, x, y], outputs: [first]}
          - {op: MUL, inputs: [x, y], outputs: [second]}
      square:
        inputs: *with_condition
        operations:
          - {op: MUL, inputs: [x, x], outputs: [first]}
          - {op: MUL, inputs: [y, y], outputs: [second]}
    inputs:
      <<: *pair
      outer: {type: bool, data: [$outer]}
      inner: {type: bool, data: [$inner]}
    operations:
      - {op: IF, inputs: [outer, choose_again, square, x, y, inner], outputs: [first, second]}

  - name: branch_of_another_shape
    description: An invalid model must be refused.
    subgraphs: *branches
    inputs:
      condition: {type: bool, data: [true]}
      x: {shape: [4, 3]}
    operations:
      - {op: IF, inputs: [condition, add, subtract, x, x], outputs: [z]}
    outputs:
      z: {shape: [3, 4]}
    expect_error: true
