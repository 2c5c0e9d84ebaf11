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
    tagged: {smoke: ["storage=copy,branch=else", "storage=shared,branch=then", "storage=shared,branch=else"]}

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
    variations:
      - [relaxed, float16, int32, quant8, quant8_signed]
      - [internal_inputs, internal_outputs]
    tagged: {smoke: ["condition=false,quant8,internal_inputs"]}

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
    variations: [float16, int32, quant8_signed]
    tagged: {smoke: ["outer=true,inner=false,float16"]}

  - name: computed_condition
    description: The condition comes from the data, so the driver must finish that part before it branches.
    matrix:
      limit: [0.25, 2]
    subgraphs: *branches
    inputs:
      x: {shape: [3, 4], data: {range: [-0.5, 1, 0.125]}}
      y: {shape: [3, 4]}
    constants:
      limit: {data: [$limit]}
    operations:
      - {op: REDUCE_MAX, inputs: [x], params: {axes: [0, 1]}, outputs: [peak]}
      - {op: GREATER, inputs: [peak, limit], outputs: [condition]}
      - {op: IF, inputs: [condition, add, subtract, x, y], outputs: [z]}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: constants_in_branches
    description: Each branch has weights of its own under the same operand numbers, too large to be copied at once.
    matrix:
      condition: [true, false]
    subgraphs:
      first: &layer
        op: CONV_2D
        inputs: {x: &image {shape: [1, 5, 4, 3]}}
        constants: {filter: {shape: [6, 2, 2, 3]}, bias: {shape: [6]}}
      second: {<<: *layer, params: {activation: relu}}
    inputs:
      condition: {type: bool, data: [$condition]}
      x: *image
    operations:
      - {op: IF, inputs: [condition, first, second, x], outputs: [z]}
    variations: [[relaxed, float16], [shared_constants]]
    tagged: {smoke: ["condition=false,shared_constants"]}

  - name: arguments
    description: A branch's inputs may be swapped, one tensor twice, or a constant of the outer graph.
    matrix:
      condition: [true, false]
      pass: [{name: swapped, a: y, b: x}, {name: twice, a: x, b: x}, {name: constant, a: c, b: y}]
    subgraphs:
      multiply: {op: MUL, inputs: *pair}
      subtract: {op: SUB, inputs: *pair}
    inputs:
      <<: *pair
      condition: {type: bool, data: [$condition]}
    constants:
      c: {shape: [3, 4]}
    operations:
      - {op: IF, inputs: [condition, multiply, subtract, $pass.a, $pass.b], outputs: [z]}
      - {op: MAXIMUM, inputs: [x, y], outputs: [larger]}
      - {op: ADD, inputs: [larger, c], outputs: [other]}
    variations: [int32, shared_constants]

  - name: every_type
    description: Every tensor type passes in and out at its own width. Each branch ignores one input.
    matrix:
      condition: [true, false]
      tensor:
        - {name: bool, type: bool, shape: [3, 5]}
        - {name: int32, type: int32, shape: [2, 1, 3, 1, 2]}
        - {name: float16, type: float16, shape: [1]}
        - {name: quant8_symm, type: quant8_symm, shape: [17], scale: 0.5}
        - {name: quant16_symm, type: quant16_symm, shape: [3, 5], scale: 0.5}
        - {name: quant16_asymm, type: quant16_asymm, shape: [3, 5], scale: 0.125, zero_point: 300}
    subgraphs:
      first: {inputs: {x: $tensor, y: $tensor}, operations: [{op: CAST, inputs: [x], outputs: [z]}]}
      second: {inputs: {x: $tensor, y: $tensor}, operations: [{op: CAST, inputs: [y], outputs: [z]}]}
    inputs: {condition: {type: bool, data: [$condition]}, x: $tensor, y: $tensor}
    operations:
      - {op: IF, inputs: [condition, first, second, x, y], outputs: [z]}

  - name: many_operands
    description: Six inputs and four results of different types and sizes keep their order.
    matrix:
      condition: [true, false]
    subgraphs:
      first:
        inputs: &six
          a: {shape: [7]}
          b: {type: int32, shape: [2, 3]}
          c: {type: bool, shape: [5]}
          d: {shape: [7]}
          e: {type: quant8_asymm, shape: [3, 3], scale: 0.05, zero_point: 100}
          f: {type: int32, shape: [3]}
        operations:
          - {op: SUB, inputs: [a, d], outputs: [p]}
          - {op: ADD, inputs: [b, f], outputs: [q]}
          - {op: LOGICAL_NOT, inputs: [c], outputs: [r]}
          - {op: RELU, inputs: [e], outputs: [s]}
      second:
        inputs: *six
        operations:
          - {op: RELU1, inputs: [e], outputs: [s]}
          - {op: LOGICAL_AND, inputs: [c, c], outputs: [r]}
          - {op: MUL, inputs: [f, b], outputs: [q]}
          - {op: SUB, inputs: [d, a], outputs: [p]}
        outputs: {p: {}, q: {}, r: {}, s: {}}
    inputs: {<<: *six, condition: {type: bool, data: [$condition]}}
    operations:
      - {op: IF, inputs: [condition, first, second, a, b, c, d, e, f], outputs: [p, q, r, s]}
    variations: [[float16, quant8_signed], [internal_outputs]]
    tagged: {smoke: ["condition=false"]}

  - name: one_after_another
    description: Two IFs share their subgraphs, and the first's result is still needed after the second.
    matrix:
      first: [true, false]
      second: [true, false]
    subgraphs: *branches
    inputs:
      <<: *pair
      first: {type: bool, data: [$first]}
      second: {type: bool, data: [$second]}
    operations:
      - {op: IF, inputs: [first, add, subtract, x, y], outputs: [a]}
      - {op: IF, inputs: [second, subtract, add, x, a], outputs: [b]}
      - {op: MUL, inputs: [a, b], outputs: [z]}
    variations: [float16, int32]

  - name: loop_in_a_branch
    description: Only one branch holds a loop, which must not run, or count, for the other.
    matrix:
      condition: [true, false]
      start: [3, 50]
    subgraphs:
      small: {op: LESS, inputs: &one {x: {shape: [1]}}, constants: {limit: {data: [20]}}}
      double: {op: MUL, inputs: *one, constants: {two: {data: [2]}}}
      negate: {op: NEG, inputs: *one}
      grow: {inputs: *one, operations: [{op: WHILE, inputs: [small, double, x], outputs: [y]}]}
    inputs:
      condition: {type: bool, data: [$condition]}
      x: {data: [$start]}
    operations:
      - {op: IF, inputs: [condition, grow, negate, x], outputs: [z]}
    variations: [float16, int32]
