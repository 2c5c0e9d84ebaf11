cases:
  - name: worked
    description: A new last dimension makes a column of a vector.
    op: EXPAND_DIMS
    inputs:
      x: {data: [1, 2, 3]}
    params: {axis: -1}
    expect: [[1], [2], [3]]

  - name: sweep
    description: >
      Every place at every rank. A negative axis counts from the end of the output, not of the
      input.
    op: EXPAND_DIMS
    matrix:
      place:
        - {name: rank_1_at_-2, shape: [3], axis: -2}
        - {name: rank_1_at_-1, shape: [3], axis: -1}
        - {name: rank_1_at_0, shape: [3], axis: 0}
        - {name: rank_1_at_1, shape: [3], axis: 1}
        - {name: rank_2_at_-3, shape: [3, 2], axis: -3}
        - {name: rank_2_at_-2, shape: [3, 2], axis: -2}
        - {name: rank_2_at_-1, shape: [3, 2], axis: -1}
        - {name: rank_2_at_0, shape: [3, 2], axis: 0}
        - {name: rank_2_at_1, shape: [3, 2], axis: 1}
        - {name: rank_2_at_2, shape: [3, 2], axis: 2}
        - {name: rank_3_at_-4, shape: [3, 2, 5], axis: -4}
        - {name: rank_3_at_-3, shape: [3, 2, 5], axis: -3}
        - {name: rank_3_at_-2, shape: [3, 2, 5], axis: -2}
        - {name: rank_3_at_-1, shape: [3, 2, 5], axis: -1}
        - {name: rank_3_at_0, shape: [3, 2, 5], axis: 0}
        - {name: rank_3_at_1, shape: [3, 2, 5], axis: 1}
        - {name: rank_3_at_2, shape: [3, 2, 5], axis: 2}
        - {name: rank_3_at_3, shape: [3, 2, 5], axis: 3}
    inputs:
      x: {shape: $place.shape, data: {uniform: [-3, 1]}}
    params: {axis: $place.axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["place=rank_3_at_-2,quant8", "place=rank_2_at_1,float16"]}

  - name: past_rank_4
    description: Many drivers hold only four dimensions, and must decline rather than drop one.
    op: EXPAND_DIMS
    matrix:
      axis: [0, 1, 4, -1, -3, -5]
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {axis: $axis}
    variations: [quant8]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: EXPAND_DIMS
    matrix:
      size:
        - {name: long_row, shape: [70001]}
    inputs:
      x: {shape: $size.shape}
    params: {axis: 0}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: EXPAND_DIMS
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [3, 11], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {axis: -1}
    tagged: {smoke: ["kind=int32"]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: EXPAND_DIMS
    inputs:
      x: {shape: [2, 3, 5]}
    params: {axis: 1}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]
