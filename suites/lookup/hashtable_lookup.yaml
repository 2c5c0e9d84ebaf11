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
