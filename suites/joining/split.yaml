cases:
  - name: worked
    description: The left and the right half.
    op: SPLIT
    inputs:
      x: {data: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    params: {axis: 1, splits: 2}
    outputs:
      left: {expect: [[1, 2], [5, 6]]}
      right: {expect: [[3, 4], [7, 8]]}

  - name: part_counts
    description: From one part to as many as the axis is long, at rank 5.
    op: SPLIT
    matrix:
      splits: [1, 2, 10]
    inputs:
      x: {shape: [2, 1, 3, 10, 2]}
    params: {axis: 3, splits: $splits}

  - name: sweep
    description: >
      Every axis with both signs. Along any but the first, each part is scattered through the input.
    op: SPLIT
    matrix:
      shape: [[6], [5, 6], [2, 5, 6], [2, 5, 4, 6]]
    inputs:
      x: {shape: $shape, data: {uniform: [-3, 1]}}
    params: {axis: -1, splits: 3}
    variations:
      - [float16, int32, quant8, quant8_signed]
      - [every_axis]

  - name: channels
    description: A part that doesn't fill whole vectors leaves the next one unaligned.
    op: SPLIT
    matrix:
      cut:
        - {name: 2_of_1, splits: 2, channels: 2}
        - {name: 2_of_3, splits: 2, channels: 6}
        - {name: 2_of_4, splits: 2, channels: 8}
        - {name: 2_of_16, splits: 2, channels: 32}
        - {name: 2_of_17, splits: 2, channels: 34}
        - {name: 2_of_65, splits: 2, channels: 130}
        - {name: 3_of_1, splits: 3, channels: 3}
        - {name: 3_of_5, splits: 3, channels: 15}
        - {name: 3_of_8, splits: 3, channels: 24}
        - {name: 3_of_33, splits: 3, channels: 99}
        - {name: 4_of_2, splits: 4, channels: 8}
        - {name: 4_of_9, splits: 4, channels: 36}
        - {name: 4_of_32, splits: 4, channels: 128}
        - {name: 5_of_7, splits: 5, channels: 35}
        - {name: 8_of_3, splits: 8, channels: 24}
        - {name: 17_of_2, splits: 17, channels: 34}
    inputs:
      x: {shape: [2, 2, 3, $cut.channels]}
    params: {axis: -1, splits: $cut.splits}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["cut=3_of_5,quant8_signed", "cut=17_of_2,float16"]}

  - name: parts_used_apart
    description: One part is an output, and the next operation reads the others out of order.
    inputs:
      x: {shape: [2, 9, 5]}
    operations:
      - {op: SPLIT, inputs: [x], params: {axis: 1, splits: 3}, outputs: [a, b, c]}
      - {op: CONCATENATION, inputs: [c, a], params: {axis: 2}, outputs: [y]}
    outputs: {y: {}, b: {}}
    variations: [relaxed, float16]
    tagged: {smoke: ["relaxed"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    tagged: {smoke: ["size=many_rows,quant8"]}
    op: SPLIT
    matrix:
      size:
        - {name: long_rows, shape: [132002], axis: 0}
        - {name: many_rows, shape: [4099, 2], axis: 1}
        - {name: channels, shape: [1, 3, 5, 2062], axis: 3}
    inputs:
      x: {shape: $size.shape}
    params: {axis: $size.axis, splits: 2}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: SPLIT
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 14], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {axis: -1, splits: 2}
    tagged: {smoke: ["kind=int32"]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: SPLIT
    inputs:
      x: {shape: [2, 6, 4, 5]}
    params: {axis: -3, splits: 2}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]
