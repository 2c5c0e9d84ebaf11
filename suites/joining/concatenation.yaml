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
    tagged: {smoke: ["along=height,quant8"]}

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
    tagged: {smoke: ["type=quant8_asymm_signed"]}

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

  - name: every_axis
    description: Each axis at each rank, for a driver that extends shapes to four dimensions.
    op: CONCATENATION
    matrix:
      parts:
        - {name: rank_1, a: [3], b: [8], axis: 0}
        - {name: rank_2_axis_0, a: [2, 3], b: [7, 3], axis: 0}
        - {name: rank_2_axis_1, a: [2, 3], b: [2, 7], axis: 1}
        - {name: rank_3_axis_0, a: [2, 3, 5], b: [7, 3, 5], axis: 0}
        - {name: rank_3_axis_1, a: [2, 3, 5], b: [2, 7, 5], axis: 1}
        - {name: rank_3_axis_2, a: [2, 3, 5], b: [2, 3, 7], axis: 2}
        - {name: rank_4_axis_0, a: [2, 3, 5, 4], b: [7, 3, 5, 4], axis: 0}
        - {name: rank_4_axis_1, a: [2, 3, 5, 4], b: [2, 7, 5, 4], axis: 1}
        - {name: rank_4_axis_2, a: [2, 3, 5, 4], b: [2, 3, 7, 4], axis: 2}
        - {name: rank_4_axis_3, a: [2, 3, 5, 4], b: [2, 3, 5, 7], axis: 3}
    inputs:
      a: {shape: $parts.a, data: {uniform: [-3, 1]}}
      b: {shape: $parts.b}
    params: {axis: $parts.axis}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["parts=rank_3_axis_1,relaxed"]}

  - name: channels
    description: A part that doesn't fill whole vectors leaves the next one unaligned.
    op: CONCATENATION
    matrix:
      first: [1, 3, 4, 8, 15, 16, 17, 33, 64]
      second: [1, 4, 5, 16, 31, 65]
    inputs:
      a: {shape: [2, 2, 3, $first], data: {uniform: [-3, 1]}}
      b: {shape: [2, 2, 3, $second]}
    params: {axis: 3}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["first=17,second=5,float16"]}

  - name: copied_channels
    description: The same for quantized parts of one scale, which are only copied.
    op: CONCATENATION
    matrix:
      type: [quant8_asymm, quant8_asymm_signed]
      first: [1, 3, 16, 17]
      second: [1, 8, 33]
    inputs:
      a: {type: $type, shape: [2, 2, 3, $first], scale: 0.1, zero_point: 7}
      b: {type: $type, shape: [2, 2, 3, $second], scale: 0.1, zero_point: 7}
    params: {axis: 3}
    outputs:
      joined: {scale: 0.1, zero_point: 7}

  - name: scales
    description: >
      Each part may differ from the output in its scale, its zero point, both or neither. A driver
      that compares only one of them, or only the first part's, copies what it should convert.
    op: CONCATENATION
    matrix:
      type: [quant8_asymm, quant8_asymm_signed]
      a: &scales
        - {name: same, scale: 0.1, zero_point: 60}
        - {name: shifted, scale: 0.1, zero_point: 3}
        - {name: finer, scale: 0.037, zero_point: 60}
        - {name: coarser, scale: 0.23, zero_point: 127}
        - {name: nearly, scale: 0.103, zero_point: 60}
        - {name: much_finer, scale: 0.011, zero_point: 0}
      b: *scales
    inputs:
      a: {type: $type, shape: [3, 21], scale: $a.scale, zero_point: $a.zero_point}
      b: {type: $type, shape: [3, 22], scale: $b.scale, zero_point: $b.zero_point}
    params: {axis: 1}
    outputs:
      joined: {scale: 0.1, zero_point: 60}
    tagged: {smoke: ["type=quant8_asymm,a=same,b=shifted"]}

  - name: rounding
    description: Enough converted values on each side of zero to show truncation.
    op: CONCATENATION
    matrix:
      kind:
        - {name: unsigned, type: quant8_asymm, zero_point: 128}
        - {name: signed, type: quant8_asymm_signed, zero_point: -3}
      scale: [0.0371, 0.0893, 0.1317]
    inputs:
      a: &part {type: $kind.type, shape: [4, 401], scale: $scale, zero_point: $kind.zero_point}
      b: *part
    outputs:
      joined: {scale: 0.1, zero_point: $kind.zero_point}
    tagged: {smoke: ["kind=signed,scale=0.0893"]}

  - name: many_parts
    description: More parts than a kernel has arguments for, each with its own data and size.
    op: CONCATENATION
    inputs:
      p0: {shape: [2, 3, 1]}
      p1: {shape: [2, 3, 4]}
      p2: {shape: [2, 3, 2]}
      p3: {shape: [2, 3, 3]}
      p4: {shape: [2, 3, 1]}
      p5: {shape: [2, 3, 5]}
      p6: {shape: [2, 3, 8]}
      p7: {shape: [2, 3, 2]}
      p8: {shape: [2, 3, 1]}
      p9: {shape: [2, 3, 3]}
      p10: {shape: [2, 3, 7]}
      p11: {shape: [2, 3, 1]}
      p12: {shape: [2, 3, 2]}
      p13: {shape: [2, 3, 4]}
      p14: {shape: [2, 3, 1]}
      p15: {shape: [2, 3, 6]}
      p16: {shape: [2, 3, 3]}
    params: {axis: 2}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["quant8_signed"]}

  - name: constant_part
    description: A constant is laid out ahead of time, and must match the parts that come later.
    op: CONCATENATION
    matrix:
      axis: [0, 1, 2, 3]
    inputs:
      a: {shape: [2, 3, 4, 5]}
    constants:
      b: {shape: [2, 3, 4, 5], data: {uniform: [-3, 1]}}
    params: {axis: $axis}
    variations:
      - [float16, quant8]
      - [shared_constants]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: CONCATENATION
    matrix:
      size:
        - {name: long_rows, a: [2, 66001], b: [2, 1025], axis: 1}
        - {name: many_rows, a: [4099, 1], b: [4099, 2], axis: 1}
        - {name: channels, a: [1, 3, 5, 1031], b: [1, 3, 5, 257], axis: 3}
        - {name: image, a: [1, 65, 67, 3], b: [1, 31, 67, 3], axis: 1}
    inputs:
      a: {shape: $size.a}
      b: {shape: $size.b}
    params: {axis: $size.axis}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: CONCATENATION
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      a:
        {shape: [3, 7], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
      b:
        {shape: [3, 4], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {axis: 1}
    outputs:
      joined: {scale: $kind.scale, zero_point: $kind.zero}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: CONCATENATION
    matrix:
      axis: [1, 3]
    inputs:
      a: {shape: [2, 3, 4, 5]}
      b: {shape: [2, 3, 4, 5]}
    params: {axis: $axis}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Five unequal parts are joined along the channels, and two are constants. There are over 4
      batches, 256 channels and 65,536 elements.
    tagged: {smoke: ["shared_constants", "quant8"]}
    op: CONCATENATION
    inputs:
      a: {shape: [5, 3, 19, 67], data: {uniform: [-2, 5]}}
      b: {shape: [5, 3, 19, 1], data: {uniform: [-2, 5]}}
      c: {shape: [5, 3, 19, 171], data: {uniform: [-2, 5]}}
    constants:
      d: {shape: [5, 3, 19, 3], data: {uniform: [-2, 5]}}
      e: {shape: [5, 3, 19, 17], data: {uniform: [-2, 5]}}
    params: {axis: 3}
    variations: [quant8, shared_constants]
