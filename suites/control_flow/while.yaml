definitions:
  loop: &loop {x: {shape: [2, 3]}, i: {type: int32, shape: [1]}, n: {type: int32, shape: [1]}}
  below_n: &below_n
    inputs: *loop
    operations:
      - {op: LESS, inputs: [i, n], outputs: [go_on]}

cases:
  - name: worked
    description: Doubles x until it reaches 20.
    subgraphs:
      small: {op: LESS, inputs: {x: {shape: [1]}}, constants: {limit: {data: [20]}}}
      double: {op: MUL, inputs: {x: {shape: [1]}}, constants: {two: {data: [2]}}}
    inputs:
      x: {data: [3]}
    operations:
      - {op: WHILE, inputs: [small, double, x], outputs: [result]}
    expect: [24]

  - name: counted
    description: >
      One operand of each kind: x comes out, i is only state, and n is only read. With no turn at
      all the input must come out unchanged, and an odd or even count ends in a different buffer.
    matrix:
      turns: [0, 1, 2, 5]
    subgraphs:
      below_n: *below_n
      step:
        inputs: *loop
        constants:
          offsets: {data: [8, -16, 24]}
          one: {type: int32, data: [1]}
        operations:
          - {op: ADD, inputs: [x, offsets], outputs: [next_x]}
          - {op: ADD, inputs: [i, one], outputs: [next_i]}
    inputs:
      x: {shape: [2, 3], data: {integers: [-40, 40]}}
      n: {type: int32, data: [$turns]}
    constants:
      zero: {type: int32, data: [0]}
    operations:
      - {op: WHILE, inputs: [below_n, step, x, zero, n], outputs: [result]}
    variations: [relaxed, float16, int32]

  - name: quantized
    description: Every sum is a whole number of steps, so no rounding piles up over the turns.
    matrix:
      type: [quant8_asymm, quant8_asymm_signed]
    subgraphs:
      small:
        op: LESS
        inputs: {x: &x {type: $type, shape: [1], scale: 0.5, zero_point: 10}}
        constants: {limit: {<<: *x, data: [100]}}
      grow:
        op: ADD
        inputs: {x: *x}
        constants: {step: {<<: *x, data: [27]}}
        outputs: {next: *x}
    inputs:
      x: {<<: *x, data: [12]}
    operations:
      - {op: WHILE, inputs: [small, grow, x], outputs: [result]}
    expect: [114]

  - name: nested
    description: Three turns of a loop of three turns add 1 nine times.
    subgraphs:
      below_n: *below_n
      add_one:
        inputs: *loop
        constants:
          one: {data: [1]}
          step: {type: int32, data: [1]}
        operations:
          - {op: ADD, inputs: [x, one], outputs: [next_x]}
          - {op: ADD, inputs: [i, step], outputs: [next_i]}
      add_n:
        inputs: *loop
        constants:
          zero: {type: int32, data: [0]}
          step: {type: int32, data: [1]}
        operations:
          - {op: WHILE, inputs: [below_n, add_one, x, zero, n], outputs: [next_x]}
          - {op: ADD, inputs: [i, step], outputs: [next_i]}
    inputs:
      x: {shape: [2, 3], data: {range: [0, 6]}}
      n: {type: int32, data: [3]}
    constants:
      zero: {type: int32, data: [0]}
    operations:
      - {op: WHILE, inputs: [below_n, add_n, x, zero, n], outputs: [result]}
    expect: {range: [9, 15]}

  - name: condition_is_not_a_bool
    description: An invalid model must be refused.
    subgraphs:
      double: {op: MUL, inputs: {x: {shape: [1]}}, constants: {two: {data: [2]}}}
    inputs:
      x: {data: [3]}
    operations:
      - {op: WHILE, inputs: [double, double, x], outputs: [result]}
    outputs:
      result: {shape: [1]}
    expect_error: true
