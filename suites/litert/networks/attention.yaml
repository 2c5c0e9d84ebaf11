# The attention of a language model, with 4 query heads of width 16 and a cache of 24 tokens.
definitions:
  small: &small {integers: [-2, 2]}
  sparse: &sparse {choice: [-1, 1, 0, 0, 0, 0, 0, 0]}

cases:
  - name: additive_mask
    description: >
      A causal mask is added to the scores, and later tokens' weights must come out as zero.
    matrix:
      hidden: [-100, -10000, -2.38e38]
    inputs:
      queries: {shape: [1, 4, 3, 16], data: *sparse}
      keys: {shape: [1, 4, 4, 16], data: *small}
      values: {shape: [1, 4, 4, 16], data: {uniform: [0.5, 2]}}
      mask: {shape: [1, 1, 3, 4], data: [0, 0, $hidden, $hidden, 0, 0, 0, $hidden, 0, 0, 0, 0]}
    constants:
      scale: {type: tensor_float32, shape: [], data: 0.25}
    operations:
      - {op: MUL, inputs: [queries, scale], outputs: [scaled]}
      - {op: BATCH_MATMUL, inputs: [scaled, keys], params: {transpose_b: true}, outputs: [scores]}
      - {op: ADD, inputs: [scores, mask], outputs: [masked]}
      - {op: SOFTMAX, inputs: [masked], outputs: [weights]}
      - {op: BATCH_MATMUL, inputs: [weights, values], outputs: [y]}
    tagged: {smoke: ["hidden=-2.38e+38"]}

  - name: computed_mask
    description: >
      The mask comes from the tokens' positions, and SELECT_V2 hides what lies ahead of each.
    inputs:
      scores: {shape: [1, 4, 5, 24], data: {integers: [-2, 2]}}
      positions: {type: int32, shape: [5, 1], data: {range: [9, 14]}}
    constants:
      places: {type: int32, data: {range: [0, 24]}}
      hidden: {type: tensor_float32, shape: [], data: -100}
    operations:
      - {op: GREATER_EQUAL, inputs: [positions, places], outputs: [visible]}
      - {op: SELECT_V2, inputs: [visible, scores, hidden], outputs: [masked]}
      - {op: SOFTMAX, inputs: [masked], outputs: [weights]}
    tagged: {smoke: [""]}

  - name: decoding_step
    description: >
      A new token's key and value go into the caches. Its query then attends to them, and to the
      tokens before.
    matrix:
      step:
        - {name: first, position: 0}
        - {name: middle, position: 13}
        - {name: last, position: 23}
      shared_heads: [1, 4]
    inputs:
      query: {shape: [1, 4, 1, 16], data: *sparse}
      key: {shape: [1, $shared_heads, 1, 16], data: *small}
      value: {shape: [1, $shared_heads, 1, 16], data: {uniform: [4, 8]}}
      old_keys: {shape: [1, $shared_heads, 24, 16], data: *small}
      old_values: {shape: [1, $shared_heads, 24, 16], data: {uniform: [0.5, 2]}}
      start: {type: int32, data: [0, 0, $step.position, 0]}
      position: {data: [$step.position]}
    constants:
      places: {data: {range: [0, 24]}}
      hidden: {type: tensor_float32, shape: [], data: -10000}
    operations:
      - {op: DYNAMIC_UPDATE_SLICE, inputs: [old_keys, key, start], outputs: [keys]}
      - {op: DYNAMIC_UPDATE_SLICE, inputs: [old_values, value, start], outputs: [values]}
      - {op: BATCH_MATMUL, inputs: [query, keys], params: {transpose_b: true}, outputs: [scores]}
      - {op: LESS_EQUAL, inputs: [places, position], outputs: [visible]}
      - {op: SELECT_V2, inputs: [visible, scores, hidden], outputs: [masked]}
      - {op: SOFTMAX, inputs: [masked], params: {beta: 0.25}, outputs: [weights]}
      - {op: BATCH_MATMUL, inputs: [weights, values], outputs: [y]}
    outputs: {y: {}, keys: {}, values: {}}
    tagged: {smoke: ["step=middle,shared_heads=1"]}

  - name: prefill_cache
    description: >
      A prompt's keys are projected, split into heads and written to a cache that holds them
      transposed.
    inputs:
      x: {shape: [1, 7, 64], data: *small}
      cache: {shape: [1, 2, 16, 24], data: *small}
      start: {type: int32, data: [0, 0, 0, 5]}
    constants:
      weights: {shape: [32, 64], data: *sparse}
      bias: {shape: [32], data: *small}
    operations:
      - {op: FULLY_CONNECTED, inputs: [x, weights, bias], params: {keep_dims: true}, outputs: [keys]}
      - {op: RESHAPE, inputs: [keys], params: {shape: [1, 7, 2, 16]}, outputs: [by_token]}
      - {op: TRANSPOSE, inputs: [by_token], params: {perm: [0, 2, 3, 1]}, outputs: [by_head]}
      - {op: DYNAMIC_UPDATE_SLICE, inputs: [cache, by_head, start], outputs: [updated]}
    variations: [relaxed, float16, quant8_signed]
    tagged: {smoke: ["relaxed"]}

  - name: grouped_queries
    description: Two heads of keys serve four of queries, by way of a broadcast at rank 5.
    inputs:
      queries: {shape: [1, 4, 5, 16], data: *small}
      keys: {shape: [1, 2, 1, 24, 16], data: *small}
    operations:
      - {op: BROADCAST_TO, inputs: [keys], params: {shape: [1, 2, 2, 24, 16]}, outputs: [repeated]}
      - {op: RESHAPE, inputs: [repeated], params: {shape: [1, 4, 24, 16]}, outputs: [by_head]}
      - {op: BATCH_MATMUL, inputs: [queries, by_head], params: {transpose_b: true}, outputs: [scores]}
    variations: [relaxed, quant8_signed]

  - name: one_projection
    description: >
      One dense layer gives queries, keys and values of different widths, and the first two meet.
    inputs:
      x: {shape: [1, 7, 64], data: {integers: [-1, 1]}}
    constants:
      weights: {shape: [56, 64], data: *sparse}
      bias: {shape: [56], data: *small}
    operations:
      - {op: FULLY_CONNECTED, inputs: [x, weights, bias], params: {keep_dims: true}, outputs: [all]}
      - {op: SPLIT_V, inputs: [all], params: {sizes: [16, 16, -1], axis: -1}, outputs: [q, k, v]}
      - {op: BATCH_MATMUL, inputs: [q, k], params: {transpose_b: true}, outputs: [scores]}
    variations: [relaxed]

  - name: soft_cap
    description: >
      Scores are capped by a scaled TANH before the mask, which must still hide its tokens.
    inputs:
      scores: {shape: [1, 4, 5, 24], data: {uniform: [-3, 3]}}
      mask: {shape: [1, 1, 1, 24], data: {repeat: [0, 0, -10000]}}
    constants:
      cap: {type: tensor_float32, shape: [], data: 2}
    operations:
      - {op: DIV, inputs: [scores, cap], outputs: [shrunk]}
      - {op: TANH, inputs: [shrunk], outputs: [bent]}
      - {op: MUL, inputs: [bent, cap], outputs: [capped]}
      - {op: ADD, inputs: [capped, mask], outputs: [masked]}
      - {op: SOFTMAX, inputs: [masked], outputs: [weights]}
