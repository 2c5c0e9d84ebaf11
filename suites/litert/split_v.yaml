cases:
  - name: worked
    description: One column, and the rest.
    op: SPLIT_V
    inputs:
      x: {data: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    params: {sizes: [1, -1], axis: 1}
    outputs:
      left: {expect: [[1], [5]]}
      right: {expect: [[2, 3, 4], [6, 7, 8]]}

  - name: sweep
    description: >
      Every axis with both signs. Along any but the first, each part is scattered through the input.
    op: SPLIT_V
    matrix:
      shape: [[6], [5, 6], [2, 5, 6], [2, 5, 4, 6]]
    inputs:
      x: {shape: $shape}
    params: {sizes: [1, 3, 2], axis: -1}
    variations: [[float16, quant8_signed], [every_axis]]
    tagged: {smoke: ["shape=2x5x4x6,axis=1"]}

  - name: channels
    description: >
      A part that doesn't fill whole vectors leaves the next one unaligned. Any part may be the -1.
    op: SPLIT_V
    matrix:
      cut:
        - {name: whole, channels: 9, sizes: [9]}
        - {name: only_the_rest, channels: 9, sizes: [-1]}
        - {name: aligned, channels: 28, sizes: [4, 16, 8]}
        - {name: unaligned, channels: 28, sizes: [3, 17, 8]}
        - {name: rest_first, channels: 35, sizes: [-1, 1, 5]}
        - {name: rest_between, channels: 35, sizes: [2, -1, 5]}
        - {name: rest_last, channels: 35, sizes: [33, 1, -1]}
        - {name: query_key_value, channels: 192, sizes: [128, 32, 32]}
        - {name: nine_parts, channels: 45, sizes: [1, 2, 3, 4, 5, 6, 7, 8, 9]}
    inputs:
      x: {shape: [2, 2, 3, $cut.channels]}
    params: {sizes: $cut.sizes, axis: 3}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["cut=rest_between", "cut=nine_parts,quant8_signed"]}

  - name: rank_5
    description: Each axis of a tensor with one dimension more than an image.
    op: SPLIT_V
    inputs:
      x: {shape: [2, 3, 7, 2, 3]}
    params: {sizes: [2, 5], axis: 2}
    variations: [every_axis]

  - name: empty_part
    description: A part of size 0 lies between the others, which must still be right.
    op: SPLIT_V
    inputs:
      x: {shape: [3, 7]}
    params: {sizes: [2, 0, 5], axis: 1}

  - name: parts_used_apart
    description: One part is an output, and the next operation reads the others out of order.
    inputs:
      x: {shape: [2, 9, 5]}
    operations:
      - {op: SPLIT_V, inputs: [x], params: {sizes: [2, 3, 4], axis: 1}, outputs: [a, b, c]}
      - {op: CONCATENATION, inputs: [c, a], params: {axis: 1}, outputs: [y]}
    outputs: {y: {}, b: {}}
    variations: [relaxed, float16]
    tagged: {smoke: ["relaxed"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: SPLIT_V
    matrix:
      size:
        - {name: long_rows, shape: [132002], axis: 0, sizes: [65539, -1]}
        - {name: many_rows, shape: [4099, 3], axis: 1, sizes: [1, 2]}
        - {name: channels, shape: [1, 3, 5, 2062], axis: 3, sizes: [1031, 2, -1]}
    inputs:
      x: {shape: $size.shape}
    params: {sizes: $size.sizes, axis: $size.axis}
    variations: [quant8]
    tagged: {smoke: ["size=long_rows"]}

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    op: SPLIT_V
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: int64, type: int64, scale: 0, zero: 0, data: {choice: [9007199254740993, -4294967297, 1]}}
        - {name: int16, type: int16, scale: 0, zero: 0, data: {integers: [-32768, 32767]}}
        - {name: int8, type: int8, scale: 0, zero: 0, data: {integers: [-128, 127]}}
        - {name: uint8, type: uint8, scale: 0, zero: 0, data: {integers: [0, 255]}}
        - {name: bool, type: bool, scale: 0, zero: 0, data: {choice: [true, false]}}
        - {name: quant8, type: quant8_asymm, scale: 0.1, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3, zero: -128, data: {integers: [-128, 127]}}
        - {name: quant16, type: quant16_symm, scale: 0.001, zero: 0, data: {integers: [-32768, 32767]}}
    inputs:
      x: {shape: [3, 14], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
    params: {sizes: [5, 9], axis: -1}
    tagged: {smoke: ["kind=int32", "kind=int64"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: SPLIT_V
    inputs:
      x: {shape: [2, 6, 4, 5]}
    params: {sizes: [1, 5], axis: -3}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
