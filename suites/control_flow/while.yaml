definitions:
  loop: &loop {x: {shape: [2, 3]}, i: {type: int32, shape: [1]}, n: {type: int32, shape: [1]}}
  below_n: &below_n
    inputs: *loop
    operations:
      - {op: LESS, inputs: [i, n], outputs: [go_on]}
  count: &count {op: ADD, inputs: [i, one], outputs: [next_i]}
  one: &one {type: int32, data: [1]}
  start: &start {zero: {type: int32, data: [0]}}
  turns: &turns {type: int32, data: [$turns]}
  whole: &whole {shape: [2, 3], data: {integers: [-9, 9]}}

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
      turns: [0, 1, 2, 3, 5, 17]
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
    variations: [[relaxed, float16, int32], [internal_outputs]]
    tagged: {smoke: ["turns=0", "turns=5,float16,internal_outputs"]}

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
    variations: [relaxed, float16, int32, shared_constants]
    tagged: {smoke: [int32]}

  - name: many_turns
    description: The count passes what 8 bits hold, and any limit on unrolling.
    tagged: {smoke: ["turns=260"]}
    matrix:
      turns: [130, 260]
    subgraphs:
      below_n: *below_n
      step:
        inputs: *loop
        constants: {offsets: {data: [1, -2, 3]}, one: *one}
        operations: [{op: ADD, inputs: [x, offsets], outputs: [next_x]}, *count]
    inputs: {x: *whole, n: *turns}
    constants: *start
    operations:
      - {op: WHILE, inputs: [below_n, step, x, zero, n], outputs: [result, count]}

  - name: constant_count
    description: With constant limits a driver may unroll the loop, and must not overwrite the counter's start.
    matrix:
      turns: [0, 1, 4]
    subgraphs:
      below_n: *below_n
      step:
        inputs: *loop
        constants: {one: *one}
        operations: [{op: ADD, inputs: [x, x], outputs: [next_x]}, *count]
    inputs: {x: *whole}
    constants: {<<: *start, n: *turns}
    operations:
      - {op: WHILE, inputs: [below_n, step, x, zero, n], outputs: [first]}
      - {op: WHILE, inputs: [below_n, step, first, zero, n], outputs: [second]}
      - {op: SUB, inputs: [second, x], outputs: [result]}
    outputs: {first: {}, result: {}}
    variations: [[float16, int32], [shared_constants]]
    tagged: {smoke: ["turns=4,shared_constants"]}

  - name: state_changes_places
    description: Each new value comes from the other old one, so neither may be written in place.
    matrix:
      turns: [1, 2, 3, 6]
      results: [[a_out], [a_out, b_out], [a_out, b_out, count]]
    subgraphs:
      below_n:
        <<: *below_n
        inputs: &two {a: {shape: [2, 3]}, b: {shape: [2, 3]}, i: &int {type: int32, shape: [1]}, n: *int}
      fibonacci:
        inputs: *two
        constants: {one: *one}
        operations:
          - {op: ADD, inputs: [a, b], outputs: [next_a]}
          - {op: NEG, inputs: [a], outputs: [next_b]}
          - *count
    inputs: {a: *whole, b: *whole, n: *turns}
    constants: *start
    operations:
      - {op: WHILE, inputs: [below_n, fibonacci, a, b, zero, n], outputs: $results}
    variations: [float16, int32]
    tagged: {smoke: ["turns=3,results=a_outxb_out"]}

  - name: every_type
    description: The state is transposed or rotated on each turn, in buffers of each type's width.
    matrix:
      turns: [0, 1, 2, 3]
    subgraphs:
      below_n: {<<: *below_n, inputs: &cube {x: {shape: [3, 3, 3]}, i: *int, n: *int}}
      rotate:
        inputs: *cube
        constants: {one: *one}
        operations:
          - {op: TRANSPOSE, inputs: [x], params: {perm: [1, 2, 0]}, outputs: [turned]}
          - op: STRIDED_SLICE
            inputs: [turned]
            params: {begin: [2, 0, 0], end: [-4, 3, 3], strides: [-1, 1, 1]}
            outputs: [next_x]
          - *count
    inputs: {x: {shape: [3, 3, 3]}, n: *turns}
    constants: *start
    operations:
      - {op: WHILE, inputs: [below_n, rotate, x, zero, n], outputs: [result]}
    variations: [[relaxed, float16, quant8, quant8_signed], [internal_inputs]]
    tagged: {smoke: ["turns=3,quant8_signed,internal_inputs"]}

  - name: flag_as_state
    description: The condition only hands on a bool that the body computes.
    matrix:
      go: [true, false]
    subgraphs:
      told:
        inputs: &flagged {x: {shape: [1]}, go: {type: bool, shape: [1]}}
        operations: [{op: LOGICAL_AND, inputs: [go, go], outputs: [go_on]}]
      triple:
        inputs: *flagged
        constants: {three: {data: [3]}, limit: {data: [100]}}
        operations:
          - {op: MUL, inputs: [x, three], outputs: [next_x]}
          - {op: LESS, inputs: [next_x, limit], outputs: [next_go]}
        outputs: {next_x: {}, next_go: {}}
    inputs: {x: {data: [2]}, go: {type: bool, data: [$go]}}
    operations:
      - {op: WHILE, inputs: [told, triple, x, go], outputs: [result, stopped]}
    variations: [relaxed, float16, int32]

  - name: recurrent_layer
    description: A layer in the body reads a row chosen by the counter, with weights that are only read.
    matrix:
      turns: [1, 4]
    subgraphs:
      below_n:
        <<: *below_n
        inputs: &cell {h: {shape: [1, 6]}, i: *int, n: *int, rows: {shape: [4, 6]}, weights: {shape: [6, 6]}}
      step:
        inputs: *cell
        constants: {bias: {shape: [6], data: {integers: [-3, 3]}}, one: *one}
        operations:
          - {op: GATHER, inputs: [rows, i], outputs: [row]}
          - {op: FULLY_CONNECTED, inputs: [h, weights, bias], outputs: [sums]}
          - {op: ADD, inputs: [sums, row], outputs: [next_h]}
          - *count
    inputs:
      h: {shape: [1, 6], data: {integers: [-3, 3]}}
      rows: {shape: [4, 6], data: {integers: [-3, 3]}}
      n: *turns
    constants: {<<: *start, weights: {shape: [6, 6], data: {choice: [-1, 0, 0, 1]}}}
    operations:
      - {op: WHILE, inputs: [below_n, step, h, zero, n, rows, weights], outputs: [result]}
    variations: [[relaxed, float16], [shared_constants, constants_as_inputs]]

  - name: branch_in_the_body
    description: The Collatz walk takes a different branch from one turn to the next.
    matrix:
      start: [1, 2, 6, 7]
    subgraphs:
      above_one:
        inputs: &walk {x: *int, i: *int}
        constants: {one: *one}
        operations: [{op: GREATER, inputs: [x, one], outputs: [go_on]}]
      halve: {op: DIV, inputs: {x: *int}, constants: {two: &number_two {type: int32, data: [2]}}}
      grow:
        inputs: {x: *int}
        constants: {three: {type: int32, data: [3]}, one: *one}
        operations:
          - {op: MUL, inputs: [x, three], outputs: [tripled]}
          - {op: ADD, inputs: [tripled, one], outputs: [y]}
      step:
        inputs: *walk
        constants: {one: *one, two: *number_two}
        operations:
          - {op: DIV, inputs: [x, two], outputs: [half]}
          - {op: ADD, inputs: [half, half], outputs: [even]}
          - {op: EQUAL, inputs: [even, x], outputs: [is_even]}
          - {op: IF, inputs: [is_even, halve, grow, x], outputs: [next_x]}
          - *count
    inputs: {x: {type: int32, data: [$start]}}
    constants: *start
    operations:
      - {op: WHILE, inputs: [above_one, step, x, zero], outputs: [last, turns]}
    tagged: {smoke: [start=6]}

  - name: inner_count_from_outer
    description: The inner loop runs once more on each outer turn, starting with no turn at all.
    matrix:
      turns: [1, 2, 5]
    subgraphs:
      below_n: *below_n
      add_offsets:
        inputs: *loop
        constants: {offsets: {data: [1, -2, 3]}, one: *one}
        operations: [{op: ADD, inputs: [x, offsets], outputs: [next_x]}, *count]
      inner_loop:
        inputs: *loop
        constants: {<<: *start, one: *one}
        operations: [{op: WHILE, inputs: [below_n, add_offsets, x, zero, i], outputs: [next_x]}, *count]
    inputs: {x: *whole, n: *turns}
    constants: *start
    operations:
      - {op: WHILE, inputs: [below_n, inner_loop, x, zero, n], outputs: [result]}
    variations: [float16, int32]

  - name: shapes_change_within_a_turn
    description: The state keeps its shape, as drivers need it to, while the body's temporaries are larger and smaller.
    matrix:
      turns: [0, 1, 4]
    subgraphs:
      below_n: *below_n
      shift:
        inputs: *loop
        constants: {column: {shape: [2, 1]}, one: *one}
        operations:
          - {op: CONCATENATION, inputs: [x, column, x], params: {axis: 1}, outputs: [wide]}
          - {op: SLICE, inputs: [wide], params: {begin: [0, 2], size: [2, 3]}, outputs: [window]}
          - {op: TRANSPOSE, inputs: [window], params: {perm: [1, 0]}, outputs: [tall]}
          - {op: RESHAPE, inputs: [tall], params: {shape: [2, 3]}, outputs: [next_x]}
          - *count
    inputs: {x: {shape: [2, 3]}, n: *turns}
    constants: *start
    operations:
      - {op: WHILE, inputs: [below_n, shift, x, zero, n], outputs: [result]}
    variations: [float16, quant8]
