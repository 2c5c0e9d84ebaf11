cases:
  - name: worked
    description: Each row of b follows its row of a.
    op: CONCATENATION
    inputs:
      a: {data: [[1, 2], [3, 4]]}
      b: {data: [[5], [6]]}
    params: {axis: 1}
    expect: [[1, 2, 5], [3, 4, 6]]

  - name: sweep
    description: Three parts of unequal sizes and ranges, so that each is quantized differently.
    op: CONCATENATION
    matrix:
      along:
        - {name: batches, axis: 0, b: [1, 3, 4, 5], c: [3, 3, 4, 5]}
        - {name: height, axis: 1, b: [2, 1, 4, 5], c: [2, 6, 4, 5]}
        - {name: width, axis: 2, b: [2, 3, 1, 5], c: [2, 3, 7, 5]}
        - {name: depth, axis: 3, b: [2, 3, 4, 1], c: [2, 3, 4, 11]}
    inputs:
      a: {shape: [2, 3, 4, 5], data: {uniform: [-1, 1]}}
      b: {shape: $along.b, data: {uniform: [0, 4]}}
      c: {shape: $along.c, data: {uniform: [-3, 0]}}
    params: {axis: $along.axis}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: one_scale
    description: Equal scales make a plain copy, the only quantized form before feature level 3.
    op: CONCATENATION
    matrix:
      type: [quant8_asymm, quant8_asymm_signed]
    inputs:
      a: {type: $type, shape: [3, 5], scale: 0.5, zero_point: 100}
      b: {type: $type, shape: [3, 18], scale: 0.5, zero_point: 100}
    params: {axis: 1}
    outputs:
      joined: {scale: 0.5, zero_point: 100}

  - name: saturation
    description: One part passes both ends of the output's range. The other differs in zero point.
    op: CONCATENATION
    matrix:
      type: [quant8_asymm, quant8_asymm_signed]
    inputs:
      wide: {type: $type, shape: [40], scale: 2, zero_point: 64}
      shifted: {type: $type, shape: [40], scale: 0.5, zero_point: 5}
    outputs:
      joined: {scale: 0.5, zero_point: 60}

  - name: part_counts
    description: One part alone, and many parts that share their memory or are constant.
    inputs:
      a: {shape: [2, 3]}
    constants:
      b: {shape: [2, 1]}
    operations:
      - {op: CONCATENATION, inputs: [a], outputs: [alone]}
      - {op: CONCATENATION, inputs: [a, b, a, a, b, b, a, b, a], params: {axis: 1}, outputs: [many]}
    variations: [float16, quant8]

  - name: zero_sized
    description: An empty part adds nothing, first or in the middle.
    inputs:
      x: {shape: [3, 4]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [0, 0], size: [3, 0]}, outputs: [empty]}
      - {op: CONCATENATION, inputs: [empty, x, empty, x], params: {axis: 1}, outputs: [y]}
    variations: [quant8]
