cases:
  - name: arithmetic
    description: Operands have different scales, and one is broadcast.
    op: $op
    matrix:
      op: [ADD, SUB, MUL]
      other: [[2, 5, 3, 17], [17], [2, 1, 3, 1]]
    inputs:
      a: {type: quant16_symm, shape: [2, 5, 3, 17], scale: 0.00007}
      b: {type: quant16_symm, shape: $other, scale: 0.00003}
    outputs:
      result: {scale: 0.00008}
    tagged: {smoke: ["op=ADD,other=17", "op=MUL,other=2x5x3x17"]}

  - name: extremes
    description: Both operands and the result have one scale, as LiteRT requires.
    op: $op
    matrix:
      op: [MAXIMUM, MINIMUM]
    inputs:
      a: {type: quant16_symm, shape: [2, 5, 3, 17], scale: 0.00007}
      b: {type: quant16_symm, shape: [17], scale: 0.00007}
    outputs:
      result: {scale: 0.00007}

  - name: slopes
    description: The slopes are weights, and so have 8 bits.
    op: PRELU
    inputs:
      input: {shape: [2, 5, 3, 17]}
    constants:
      alpha: {shape: [17]}
    variations: [quant16]

  - name: powers_of_two
    description: Where every scale is a power of two, LiteRT has a kernel that only shifts.
    op: $op
    matrix:
      op: [ADD, SUB]
      scale: [0.000244140625, 0.00006103515625]
    inputs:
      a: {type: quant16_symm, shape: [3, 67], scale: 0.000244140625}
      b: {type: quant16_symm, shape: [3, 67], scale: $scale}
    outputs:
      result: {scale: 0.000244140625}
    variations: [relu]

  - name: division
    description: Divisors stay away from zero.
    op: DIV
    inputs:
      a: {shape: [3, 67]}
      b: {shape: [67], data: {uniform: [0.5, 2]}}
    variations: [quant8, quant8_signed, quant16]

  - name: comparisons
    description: Values differ only in their low bits.
    op: $op
    matrix:
      op: [EQUAL, NOT_EQUAL]
      scale: [0.001, 0.05]
    inputs:
      a: {type: quant16_symm, shape: [3, 17], scale: $scale, data: {integers: [30000, 30003]}}
      b: {type: quant16_symm, shape: [17], scale: $scale, data: {integers: [30000, 30003]}}

  - name: every_part_of_the_range
    description: The inputs sweep all 16 bits, on and between the entries of any table.
    op: $op
    matrix:
      op: [LOGISTIC, TANH, RELU, RELU1, RELU6]
      scale: [0.000244140625, 0.00011, 0.0007]
    inputs:
      input: {type: quant16_symm, scale: $scale, data: {range: [-32768, 32768, 15]}}
    tagged: {smoke: ["op=TANH,scale=0.00011", "op=LOGISTIC,scale=0.000244140625"]}

  - name: tables
    description: A kernel may interpolate these from a table, which must be fine enough.
    op: $function.op
    matrix:
      function:
        - {name: exp, op: EXP, range: [-4, 3, 0.003]}
        - {name: log, op: LOG, range: [0.5, 40, 0.02]}
        - {name: sqrt, op: SQRT, range: [0, 40, 0.02]}
        - {name: rsqrt, op: RSQRT, range: [0.5, 10, 0.005]}
        - {name: abs, op: ABS, range: [-4, 3, 0.003]}
    inputs:
      input: {data: {range: $function.range}}
    variations: [quant8_signed, quant16]
    tagged: {smoke: ["function=exp,quant16", "function=rsqrt,quant16"]}

  - name: softmax
    description: Few classes and many, with logits that are near one another or far apart.
    op: SOFTMAX
    matrix:
      classes: [2, 17, 257]
      scale: [0.00003, 0.0002]
      beta: [1, 0.5]
    inputs:
      logits: {type: quant16_symm, shape: [3, $classes], scale: $scale}
    params: {beta: $beta}
    tagged: {smoke: ["classes=17,scale=0.0002,beta=1"]}

  - name: pools
    description: A window's sum passes 16 bits.
    op: $op
    matrix:
      op: [AVERAGE_POOL_2D, MAX_POOL_2D]
      filter: [2, 5]
      padding: [same, valid]
    inputs:
      image: {type: quant16_symm, shape: [2, 9, 7, 5], scale: 0.0003, data: {integers: [-9000, 32767]}}
    params: {filter: $filter, stride: 2, padding: $padding}
    tagged: {smoke: ["op=AVERAGE_POOL_2D,filter=5,padding=same"]}

  - name: reductions
    description: Sums pass 16 bits, and the result has its own scale.
    op: $op
    matrix:
      op: [MEAN, REDUCE_SUM]
      axes: [[1, 2], [-1], [0, 1, 2, 3]]
    inputs:
      input: {shape: [2, 7, 5, 19], data: {uniform: [-0.5, 1]}}
    params: {axes: $axes}
    variations: [quant8, quant8_signed, quant16]

  - name: resizing
    description: Sizes double, so every position is exact in any fixed point.
    op: $op
    matrix:
      op: [RESIZE_BILINEAR, RESIZE_NEAREST_NEIGHBOR]
      half_pixel_centers: [false, true]
    inputs:
      image: {type: quant16_symm, shape: [2, 3, 5, 3], scale: 0.001}
    params: {size: {height: 6, width: 10}, half_pixel_centers: $half_pixel_centers}
