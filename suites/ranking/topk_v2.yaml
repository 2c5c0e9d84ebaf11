cases:
  - name: worked
    description: The two greatest elements of each row, the greater first.
    op: TOPK_V2
    inputs:
      input: {data: [[3, 7, 1], [-5, -2, -1]]}
    params: {k: 2}
    outputs:
      values: {expect: [[7, 3], [-1, -2]]}
      indices: {expect: [[1, 0], [2, 1]]}

  - name: ranks
    description: From one element to the whole row, at every rank.
    op: TOPK_V2
    matrix:
      shape: [[9], [5, 9], [2, 3, 9], [2, 3, 2, 9], [2, 1, 3, 2, 9]]
      k: [1, 4, 9]
    inputs:
      input: {shape: $shape, data: {uniform: [-9, 9]}}
    params: {k: $k}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["shape=2x3x2x9,k=4,quant8_signed", "shape=5x9,k=9,float16"]}

  - name: large_k
    description: Drivers change from selecting to sorting as k grows.
    op: TOPK_V2
    matrix:
      k: [2, 8, 17, 33, 65, 129, 257]
    inputs:
      input: {shape: [2, 257], data: {integers: [-1000, 1000]}}
    params: {k: $k}
    variations: [float16, quant8]

  - name: each_position
    description: >
      The winner lies one place further on in each row, through every vector lane and the tail.
    op: TOPK_V2
    matrix:
      size:
        - {name: rows_of_7, shape: [7, 7], period: 8}
        - {name: rows_of_17, shape: [17, 17], period: 18}
        - {name: rows_of_33, shape: [33, 33], period: 34}
        - {name: rows_of_67, shape: [67, 67], period: 68}
    inputs:
      input: {shape: $size.shape, data: {range: [$size.period, 0, -1]}}
    params: {k: 3}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["size=rows_of_67,quant8"]}

  - name: long_rows
    description: The winner is last, at an index that 8 bits, float16 or 16 bits can't hold.
    op: TOPK_V2
    matrix:
      length: [258, 2050, 4098, 65538]
    inputs:
      input: {shape: [1, $length], data: {range: [0, $length]}}
    params: {k: 3}
    variations: [int32]
    tagged: {smoke: ["length=4098"]}

  - name: many_classes
    description: Long rows in the narrow types, where the index is wider than the data.
    op: TOPK_V2
    matrix:
      classes: [1001, 4099]
    inputs:
      input: {shape: [5, $classes], data: {uniform: [-9, 9]}}
    params: {k: 3}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: single
    description: A row of one element has only one answer.
    op: TOPK_V2
    matrix:
      shape: [[1], [3, 1]]
    inputs:
      input: {shape: $shape, data: {uniform: [-9, 9]}}
    params: {k: 1}
    variations: [quant8]

  - name: ties
    description: Any of the equal elements is right, but no index may come twice.
    op: TOPK_V2
    inputs:
      input: {shape: [5, 19], data: {integers: [-2, 2]}}
    params: {k: 3}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: one_sign
    description: A search that starts from zero finds nothing.
    op: TOPK_V2
    inputs:
      input: {shape: [5, 9], data: {uniform: [-9, -1]}}
    params: {k: 3}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: ends_of_range
    description: >
      Rows near one end of the stored range, or across its middle, where the top bit flips.
    op: TOPK_V2
    matrix:
      stored: [[0, 3], [125, 130], [252, 255]]
    inputs:
      input: {type: quant8_asymm, shape: [9, 4], scale: 0.1, zero_point: 100, data: {integers: $stored}}
    params: {k: 3}
    variations: [quant8_signed]

  - name: large_integers
    description: Neighbors past 2^24 are the same number in float32.
    op: TOPK_V2
    inputs:
      input: {type: int32, data: [1073741829, 1073741825, 1073741827, -2147483648, 1073741826]}
    params: {k: 4}
    tags: [smoke]

  - name: magnitudes
    description: In float16, the elements of each row would be equal.
    op: TOPK_V2
    inputs:
      input:
        data: [[-2e38, -3e38, -1e38], [2e38, 1e38, 3e38], [2e-30, 3e-30, 1e-30], [1, 1.0000001, 0.99999994]]
    params: {k: 3}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: TOPK_V2
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-9, 9]}}
    params: {k: 3}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: Over 64 values are taken from rows past 256, in over 4 batches.
    tagged: {smoke: [""]}
    op: TOPK_V2
    inputs:
      x: {shape: [5, 3, 259], data: {uniform: [-9, 2]}}
    params: {k: 67}
