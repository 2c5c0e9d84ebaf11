cases:
  - name: worked
    description: Each row is reversed, and the rows keep their order.
    op: REVERSE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {axis: 1}
    expect: [[3, 2, 1], [6, 5, 4]]

  - name: sweep
    description: Even and odd lengths. An odd one has a middle that stays in place.
    op: REVERSE
    matrix:
      axis: [0, 1, 2]
    inputs:
      x: {shape: [3, 4, 19]}
    params: {axis: $axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["axis=1,quant8_signed"]}

  - name: rank_8
    description: The highest rank, along a dimension of size 1 and along one past the fourth.
    op: REVERSE
    matrix:
      axis: [1, 6]
    inputs:
      x: {shape: [2, 1, 2, 2, 1, 2, 3, 2]}
    params: {axis: $axis}

  - name: other_ranks
    description: Each axis, for a driver that extends shapes to four dimensions.
    op: REVERSE
    matrix:
      place:
        - {name: rank_1_axis_0, shape: [5], axis: 0}
        - {name: rank_2_axis_0, shape: [5, 2], axis: 0}
        - {name: rank_2_axis_1, shape: [5, 2], axis: 1}
        - {name: rank_4_axis_0, shape: [5, 2, 3, 4], axis: 0}
        - {name: rank_4_axis_1, shape: [5, 2, 3, 4], axis: 1}
        - {name: rank_4_axis_2, shape: [5, 2, 3, 4], axis: 2}
        - {name: rank_4_axis_3, shape: [5, 2, 3, 4], axis: 3}
        - {name: rank_5_axis_0, shape: [5, 2, 3, 4, 3], axis: 0}
        - {name: rank_5_axis_1, shape: [5, 2, 3, 4, 3], axis: 1}
        - {name: rank_5_axis_2, shape: [5, 2, 3, 4, 3], axis: 2}
        - {name: rank_5_axis_3, shape: [5, 2, 3, 4, 3], axis: 3}
        - {name: rank_5_axis_4, shape: [5, 2, 3, 4, 3], axis: 4}
    inputs:
      x: {shape: $place.shape}
    params: {axis: $place.axis}
    variations: [float16, quant8]
    tagged: {smoke: ["place=rank_4_axis_0"]}

  - name: tails
    description: Vectors are reversed within themselves, and the tail moves to the front.
    op: REVERSE
    matrix:
      length: [1, 3, 4, 7, 8, 9, 15, 16, 17, 31, 33, 63, 65, 129, 257]
    inputs:
      x: {shape: [3, $length]}
    params: {axis: 1}
    variations: [float16, quant8]
    tagged: {smoke: ["length=33,float16"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    tagged: {smoke: ["size=wide_rows,quant8"]}
    op: REVERSE
    matrix:
      size:
        - {name: long_row, shape: [66001], axis: 0}
        - {name: many_rows, shape: [4099, 3], axis: 0}
        - {name: wide_rows, shape: [3, 1025], axis: 0}
    inputs:
      x: {shape: $size.shape}
    params: {axis: $size.axis}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: REVERSE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {axis: 1}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: REVERSE
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {axis: 2}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]
