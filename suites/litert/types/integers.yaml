definitions:
  # Neighbours that float64 takes for equal, and whose low halves alone order differently.
  long: &long {choice: [9007199254740992, 9007199254740993, 9007199254740994, -9007199254740993, 4294967296, 4294967295, -1, 5]}
  types: &types
    - {name: int64, type: int64, data: *long}
    - {name: int32, type: int32, data: {choice: [16777216, 16777217, -2147483647, 2147483647, 0, -1]}}
    - {name: int16, type: int16, data: {choice: [-32767, -256, -1, 255, 256, 32767]}}
    - {name: int8, type: int8, data: {choice: [-127, -1, 0, 1, 127]}}
    - {name: uint8, type: uint8, data: {choice: [0, 1, 127, 128, 255]}}

cases:
  - name: worked
    description: The sum carries into the upper half, and needs more bits than float64 has.
    op: ADD
    inputs:
      a: {type: int64, data: [4294967295, 9007199254740992, -9223372036854775807]}
      b: {type: int64, data: [1, 1, -1]}
    expect: [4294967296, 9007199254740993, -9223372036854775808]
    tagged: {smoke: [""]}

  - name: arithmetic
    description: The operands are as large as they can be without overflowing.
    op: $op
    matrix:
      op: [ADD, SUB, MUL]
      other: [[2, 3, 17], [17], [2, 1, 1]]
    inputs:
      a: {shape: [2, 3, 17]}
      b: {shape: $other}
    variations: [int64]
    tagged: {smoke: ["op=MUL,other=17,int64"]}

  - name: short_arithmetic
    description: Plain 16-bit integers have no scale.
    op: $op
    matrix:
      op: [ADD, MUL]
    inputs:
      a: {type: int16, shape: [3, 17], data: {integers: [-180, 180]}}
      b: {type: int16, shape: [17], data: {integers: [-180, 180]}}

  - name: unsigned_product
    description: Products pass the greatest int32.
    op: MUL
    inputs:
      a: {type: uint32, shape: [3, 17], data: {integers: [50000, 65535]}}
      b: {type: uint32, shape: [17], data: {integers: [50000, 65535]}}

  - name: powers
    description: Results pass 24 bits, so float32 would round them.
    op: POW
    inputs:
      base: {type: int32, data: [[-7], [-1], [0], [3], [9]]}
      exponent: {type: int32, data: [0, 1, 2, 5, 9]}

  - name: orderings
    description: Values lie at the ends of their type, and next to one another.
    op: $op
    matrix:
      op: [MAXIMUM, MINIMUM]
      type: *types
    inputs:
      a: {type: $type.type, shape: [5, 17], data: $type.data}
      b: {type: $type.type, shape: [17], data: $type.data}
    tagged: {smoke: ["op=MAXIMUM,type=uint8"]}

  - name: comparisons
    description: Values differ only in their last bit, or only in their upper half.
    op: $op
    matrix:
      op: [EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL]
    inputs:
      a: {type: int64, shape: [5, 17], data: *long}
      b: {type: int64, shape: [17], data: *long}
    tagged: {smoke: ["op=LESS"]}

  - name: short_comparisons
    description: These integers have no scale, and are compared as they are.
    op: $use.op
    matrix:
      use: [{op: EQUAL, type: uint8}, {op: EQUAL, type: int16}, {op: LESS, type: int16}, {op: GREATER_EQUAL, type: int16}]
    inputs:
      a: {type: $use.type, shape: [5, 17], data: {choice: [0, 1, 127, 128, 255]}}
      b: {type: $use.type, shape: [17], data: {choice: [0, 1, 127, 128, 255]}}

  - name: signs
    description: Negating carries through both halves.
    op: $function.op
    matrix:
      function:
        - {name: neg_int64, op: NEG, type: int64, data: *long}
        - {name: neg_int16, op: NEG, type: int16, data: {integers: [-32767, 32767]}}
        - {name: neg_int8, op: NEG, type: int8, data: {integers: [-127, 127]}}
        - {name: abs_int16, op: ABS, type: int16, data: {integers: [-32767, 32767]}}
    inputs:
      input: {type: $function.type, shape: [3, 17], data: $function.data}

  - name: extremes
    description: The greatest and the least differ from their rivals only in the last bit.
    op: $op
    matrix:
      op: [REDUCE_MAX, REDUCE_MIN]
      type: [{name: quant16, type: quant16_symm, data: {integers: [-32768, 32767]}, scale: 0.001},
        {name: int64, type: int64, data: *long, scale: 0}, {name: int32, type: int32, data: {integers: [16777216, 16777300]}, scale: 0},
        {name: int16, type: int16, data: {integers: [-32768, 32767]}, scale: 0}, {name: int8, type: int8, data: {integers: [-128, 127]}, scale: 0},
        {name: uint8, type: uint8, data: {integers: [0, 255]}, scale: 0}]
    inputs:
      input: {type: $type.type, shape: [17, 4], data: $type.data, scale: $type.scale}
    params: {axes: [1]}

  - name: sums
    description: A mean of integers is rounded towards zero.
    op: $op
    matrix:
      op: [REDUCE_SUM, REDUCE_PROD, MEAN]
      axes: [[0], [-1]]
    inputs:
      input: {shape: [2, 17, 3]}
    params: {axes: $axes}
    variations: [int32, int64]
    tagged: {smoke: ["op=REDUCE_SUM,axes=-1,int64"]}

  - name: best_index
    description: The converter asks for int64 indices unless it is told otherwise.
    op: $op
    matrix:
      op: [ARGMAX, ARGMIN]
      type: [{name: float32, type: float32, data: {uniform: [-1, 1]}}, {name: int64, type: int64, data: *long},
        {name: int16, type: int16, data: {integers: [-999, 999]}}, {name: int8, type: int8, data: {integers: [-128, 127]}},
        {name: uint8, type: uint8, data: {integers: [0, 255]}}]
    inputs:
      input: {type: $type.type, shape: [9, 5], data: $type.data}
    params: {axis: 1}
    outputs:
      index: {type: int64}
    tagged: {smoke: ["op=ARGMAX,type=float32"]}

  - name: best_few
    description: The values come back with every bit.
    op: TOPK_V2
    matrix:
      type: *types
      index: [int32, int16]
    inputs:
      input: {type: $type.type, shape: [3, 9], data: $type.data}
    params: {k: 4}
    outputs:
      values: {}
      indices: {type: $index}

  - name: best_few_in_16_bits
    description: Quantized scores keep their scale.
    op: TOPK_V2
    inputs:
      input: {type: quant16_symm, shape: [3, 33], scale: 0.001}
    params: {k: 4}

  - name: casts
    description: Every pair of types, on values that all of them hold.
    op: CAST
    matrix:
      from: [float32, float16, int32, int64, int16, int8, uint8, uint32]
      to: [float32, int32, int64, int16, int8, uint8, uint32, bool]
    inputs:
      input: {type: $from, shape: [2, 17], data: {choice: [0, 0, 1, 2, 100, 127]}}
    outputs:
      result: {type: $to}
    tagged: {smoke: ["from=int64,to=float32", "from=float32,to=bool"]}

  - name: casts_at_the_edges
    description: Widening keeps the sign, fractions are dropped, and any bit makes a value true.
    op: CAST
    matrix:
      cast:
        - {name: sign_extension, from: int32, to: int64, data: [-1, -2147483648, 2147483647]}
        - {name: short_sign_extension, from: int8, to: int32, data: [-1, -128, 127]}
        - {name: zero_extension, from: uint32, to: int64, data: [4294967295, 2147483648, 1]}
        - {name: narrowing, from: int64, to: int32, data: [-2147483648, 2147483647, 16777217]}
        - {name: fractions, from: float32, to: int64, data: [-2.75, 2.75, 1e15, -1e18]}
        - {name: upper_half, from: int64, to: bool, data: [4294967296, 256, 0, -1]}
        - {name: small_floats, from: float32, to: bool, data: [0.25, -0.5, 0, -0.0, 256]}
        - {name: truth, from: bool, to: float32, data: [true, false, true]}
    inputs:
      input: {type: $cast.from, data: $cast.data}
    outputs:
      result: {type: $cast.to}
    tagged: {smoke: ["cast=sign_extension", "cast=upper_half"]}

  - name: indices
    description: Indices may have 16 or 64 bits.
    op: GATHER
    matrix:
      type: [int64, int16]
      axis: [0, 1]
    inputs:
      table: {shape: [300, 300]}
      indices: {type: $type, data: [[299, 0], [7, 256]]}
    params: {axis: $axis}
    tagged: {smoke: ["type=int64,axis=0"]}

  - name: parameters
    description: The converter may give a list of sizes in int64.
    matrix:
      use:
        - {name: pad, op: PAD, inputs: [input, pairs]}
        - {name: mirror, op: MIRROR_PAD, inputs: [input, pairs]}
        - {name: tile, op: TILE, inputs: [input, sizes]}
        - {name: slice, op: SLICE, inputs: [input, starts, sizes]}
    inputs:
      input: {shape: [4, 5]}
    constants:
      pairs: {type: int64, data: [[1, 2], [0, 3]]}
      sizes: {type: int64, data: [2, 3]}
      starts: {type: int64, data: [1, 2]}
    operations:
      - {op: $use.op, inputs: $use.inputs, outputs: [result]}

  - name: fills
    description: The value has every bit of its type.
    op: FILL
    matrix:
      fill: [{type: int64, value: -9007199254740993}, {type: int16, value: -32767}, {type: int8, value: -127},
        {type: uint8, value: 255}, {type: bool, value: true}]
    inputs:
      shape: {type: int32, data: [2, 17]}
    params: {value: $fill.value}
    outputs:
      result: {type: $fill.type}

  - name: rank
    description: The type of the values makes no difference.
    op: RANK
    matrix:
      type: [int64, int16, int8, uint8]
    inputs:
      input: {type: $type, shape: [2, 1, 3]}
