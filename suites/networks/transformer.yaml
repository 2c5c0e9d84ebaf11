# An encoder of width 128 with 4 heads, on 48 tokens.
definitions:
  small: &small {integers: [-2, 2]}
  sparse: &sparse {choice: [-1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
  tokens: &tokens {shape: [1, 48, 128], data: *small}
  heads: &heads {shape: [1, 4, 48, 32], data: *small}

cases:
  - name: embedding
    description: Rows of a large table, some of them twice, are added to their positions' rows.
    inputs: {ids: {type: int32, shape: [1, 48], data: {integers: [0, 999]}}}
    constants:
      table: {shape: [1000, 128]}
      positions: {shape: [48, 128]}
    operations:
      - {op: GATHER, inputs: [table, ids], outputs: [words]}
      - {op: ADD, inputs: [words, positions], outputs: [y]}
    variations: [[relaxed, float16, quant8_signed], [shared_constants]]

  - name: split_into_heads
    description: A projection of rank 3 is flattened, reshaped and transposed, all of which a driver does in one write.
    inputs: {x: *tokens}
    constants:
      weights: {shape: [128, 128], data: *sparse}
      bias: {shape: [128], data: *small}
    operations:
      - {op: FULLY_CONNECTED, inputs: [x, weights, bias], outputs: [projected]}
      - {op: RESHAPE, inputs: [projected], params: {shape: [1, 48, 4, 32]}, outputs: [by_token]}
      - {op: TRANSPOSE, inputs: [by_token], params: {perm: [0, 2, 1, 3]}, outputs: [by_head]}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: scores
    description: Queries meet transposed keys in each head, and the product is scaled.
    inputs: {queries: *heads, keys: *heads}
    constants: {scale: {data: [0.17677669]}}
    operations:
      - {op: BATCH_MATMUL, inputs: [queries, keys], params: {transpose_a: false, transpose_b: true}, outputs: [dots]}
      - {op: MUL, inputs: [dots, scale], outputs: [y]}
    variations: [relaxed, float16, quant8_signed]

  - name: masked_softmax
    description: A mask of large negative numbers hides the padding tokens, whose weights must come out as zero.
    matrix:
      hidden: [-100, -10000]
    inputs:
      scores: {shape: [1, 4, 48, 48], data: {integers: [-3, 3]}}
      mask: {shape: [1, 1, 1, 48], data: {repeat: [0, 0, 0, 0, $hidden]}}
    operations:
      - {op: ADD, inputs: [scores, mask], outputs: [masked]}
      - {op: SOFTMAX, inputs: [masked], outputs: [weights]}

  - name: attention
    description: Product, softmax and product are matched as one attention kernel.
    inputs:
      queries: {<<: *heads, data: *sparse}
      keys: *heads
      values: {<<: *heads, data: {uniform: [0, 2]}}
    operations:
      - {op: BATCH_MATMUL, inputs: [queries, keys], params: {transpose_a: false, transpose_b: true}, outputs: [dots]}
      - {op: SOFTMAX, inputs: [dots], params: {beta: 0.75}, outputs: [weights]}
      - {op: BATCH_MATMUL, inputs: [weights, values], outputs: [mixed]}
      - {op: TRANSPOSE, inputs: [mixed], params: {perm: [0, 2, 1, 3]}, outputs: [by_token]}
      - {op: RESHAPE, inputs: [by_token], params: {shape: [1, 48, 128]}, outputs: [y]}
    variations: [internal_inputs, unknown_shapes]

  - name: layer_norm
    description: NNAPI has no such operation, so drivers match these steps, and must keep their epsilon.
    matrix:
      epsilon: [0.00001, 1]
    inputs: {x: {<<: *tokens, data: {integers: [-2, 4]}}}
    constants:
      epsilon: {data: [$epsilon]}
      gamma: {shape: [128], data: {uniform: [0.5, 2]}}
      beta: {shape: [128]}
    operations:
      - {op: MEAN, inputs: [x], params: {axes: [2], keep_dims: true}, outputs: [mean]}
      - {op: SUB, inputs: [x, mean], outputs: [centred]}
      - {op: MUL, inputs: [centred, centred], outputs: [squares]}
      - {op: MEAN, inputs: [squares], params: {axes: [2], keep_dims: true}, outputs: [variance]}
      - {op: ADD, inputs: [variance, epsilon], outputs: [safe]}
      - {op: RSQRT, inputs: [safe], outputs: [factor]}
      - {op: MUL, inputs: [centred, factor], outputs: [normal]}
      - {op: MUL, inputs: [normal, gamma], outputs: [scaled]}
      - {op: ADD, inputs: [scaled, beta], outputs: [y]}
    variations: [relaxed, float16]
    tagged: {smoke: [epsilon=1]}

  - name: gelu
    description: GELU by way of TANH. A driver that swaps in another approximation is off by more than rounding.
    inputs: {x: {shape: [48, 512], data: {uniform: [-2, 4]}}}
    constants: {cubic: {data: [0.035677408]}, linear: {data: [0.79788456]}, half: {data: [0.5]}, one: {data: [1]}}
    operations:
      - {op: MUL, inputs: [x, x], outputs: [square]}
      - {op: MUL, inputs: [square, cubic], outputs: [bend]}
      - {op: ADD, inputs: [bend, linear], outputs: [slope]}
      - {op: MUL, inputs: [x, slope], outputs: [inner]}
      - {op: TANH, inputs: [inner], outputs: [curve]}
      - {op: ADD, inputs: [curve, one], outputs: [gate]}
      - {op: MUL, inputs: [x, half], outputs: [halved]}
      - {op: MUL, inputs: [halved, gate], outputs: [y]}
    variations: [relaxed, float16]

  - name: feed_forward
    description: Two dense layers around a clamp, and the sum with their input.
    inputs: {x: {shape: [48, 128], data: *small}}
    constants:
      widen: {shape: [512, 128], data: *sparse}
      widen_bias: {shape: [512], data: *small}
      narrow: {shape: [128, 512], data: *sparse}
      narrow_bias: {shape: [128], data: *small}
    operations:
      - {op: FULLY_CONNECTED, inputs: [x, widen, widen_bias], params: {activation: relu}, outputs: [wide]}
      - {op: FULLY_CONNECTED, inputs: [wide, narrow, narrow_bias], outputs: [back]}
      - {op: ADD, inputs: [back, x], outputs: [y]}
    variations: [relaxed, float16]
