cases:
  - name: worked
    description: 30 and 10 are keys, and 15 is none.
    op: HASHTABLE_LOOKUP
    inputs:
      lookups: {type: int32, data: [30, 15, 10]}
      keys: {type: int32, data: [10, 20, 30]}
      values: {data: [[1, 2], [3, 4], [5, 6]]}
    outputs:
      rows: {expect: [[5, 6], [0, 0], [1, 2]]}
      hits: {expect: [1, 0, 1]}

  - name: sweep
    description: Misses lie below, between and above the keys. No value is near zero.
    op: HASHTABLE_LOOKUP
    matrix:
      shape: [[5, 1], [5, 19], [5, 2, 3, 4]]
    inputs:
      lookups: {type: int32, data: [900, -71, -70, 0, 1, 901, 12, -3, 12]}
    constants:
      keys: {type: int32, data: [-70, -3, 0, 12, 900]}
      values: {shape: $shape, data: {uniform: [1, 4]}}
    variations: [relaxed, int32, quant8, constants_as_inputs]
    tagged: {smoke: ["shape=5x2x3x4,quant8", "shape=5x19,int32"]}

  - name: close_large_keys
    description: Neighbouring keys that a comparison in float32 can't tell apart.
    op: HASHTABLE_LOOKUP
    inputs:
      lookups: {type: int32, data: [1000000002, 1000000001, 1000000003, 1000000000]}
      keys: {type: int32, data: [1000000000, 1000000001, 1000000003]}
      values: {shape: [3, 2], data: {range: [1, 7]}}

  - name: distant_keys
    description: Keys so far apart that comparing them by subtraction overflows.
    op: HASHTABLE_LOOKUP
    inputs:
      lookups: {type: int32, data: [-2000000000, 1500000000, 2000000000]}
      keys: {type: int32, data: [-2000000000, 1500000000, 2000000000]}
      values: {shape: [3, 2], data: {range: [1, 7]}}
    tags: [smoke]

  - name: table_sizes
    description: >
      Every key and every gap is looked up, so a search that misses an end or a middle shows.
    op: HASHTABLE_LOOKUP
    matrix:
      table:
        - {name: 1, keys: 1, past_last: -2, lookups: 4}
        - {name: 2, keys: 2, past_last: 0, lookups: 6}
        - {name: 3, keys: 3, past_last: 2, lookups: 8}
        - {name: 4, keys: 4, past_last: 4, lookups: 10}
        - {name: 7, keys: 7, past_last: 10, lookups: 16}
        - {name: 8, keys: 8, past_last: 12, lookups: 18}
        - {name: 9, keys: 9, past_last: 14, lookups: 20}
        - {name: 16, keys: 16, past_last: 28, lookups: 34}
        - {name: 17, keys: 17, past_last: 30, lookups: 36}
        - {name: 257, keys: 257, past_last: 510, lookups: 516}
        - {name: 1025, keys: 1025, past_last: 2046, lookups: 2052}
    inputs:
      lookups: {type: int32, shape: [$table.lookups], data: {range: [-7, $table.past_last]}}
      keys: {type: int32, shape: [$table.keys], data: {range: [-5, $table.past_last, 2]}}
      values: {shape: [$table.keys, 3], data: {uniform: [1, 4]}}
    variations: [int32, quant8]
    tagged: {smoke: ["table=17", "table=257,quant8"]}

  - name: row_lengths
    description: A hit copies a row and a miss clears one, in whole vectors and then a tail.
    op: HASHTABLE_LOOKUP
    matrix:
      length: [4, 7, 16, 33, 1025]
    inputs:
      lookups: {type: int32, data: [8, 5, 2, 9]}
      keys: {type: int32, data: [2, 4, 8]}
      values: {shape: [3, $length], data: {uniform: [1, 4]}}
    variations: [quant8]

  - name: only_misses
    description: Both outputs must be written though nothing is found.
    op: HASHTABLE_LOOKUP
    inputs:
      lookups: {type: int32, data: [3, 0, 9]}
      keys: {type: int32, data: [2, 4, 8]}
      values: {shape: [3, 5], data: {uniform: [1, 4]}}
    variations: [int32, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: HASHTABLE_LOOKUP
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
    inputs:
      lookups: {type: int32, data: [8, 2, 4]}
      keys: {type: int32, data: [2, 4, 8]}
      values:
        {shape: [3, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: HASHTABLE_LOOKUP
    inputs:
      lookups: {type: int32, data: [8, 5, 2]}
      keys: {type: int32, data: [2, 4, 8]}
      values: {shape: [3, 2, 5], data: {uniform: [1, 4]}}
    variations:
      - [quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]
