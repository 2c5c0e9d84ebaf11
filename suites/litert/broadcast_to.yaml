cases:
  - name: worked
    description: A column is repeated.
    op: BROADCAST_TO
    inputs:
      x: {data: [[1], [2]]}
    params: {shape: [2, 3]}
    expect: [[1, 1, 1], [2, 2, 2]]

  - name: shapes
    description: Any axes may be stretched, and new ones put in front.
    op: BROADCAST_TO
    matrix:
      form:
        - {name: unchanged, from: [3, 5], to: [3, 5]}
        - {name: only_new_ones, from: [3, 5], to: [1, 1, 3, 5]}
        - {name: single_value, from: [1], to: [3, 17]}
        - {name: rows, from: [17], to: [5, 17]}
        - {name: columns, from: [5, 1], to: [5, 17]}
        - {name: middle, from: [2, 1, 5], to: [2, 7, 5]}
        - {name: alternating, from: [1, 3, 1, 5], to: [2, 3, 4, 5]}
        - {name: other_alternating, from: [3, 1, 4, 1], to: [2, 3, 2, 4, 5]}
        - {name: shared_heads, from: [1, 2, 1, 9, 16], to: [1, 2, 4, 9, 16]}
        - {name: rank_8, from: [2, 1, 1, 3, 1, 2, 1], to: [2, 2, 2, 1, 3, 2, 2, 3]}
    inputs:
      x: {shape: $form.from}
    params: {shape: $form.to}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["form=other_alternating", "form=shared_heads,quant8_signed"]}

  - name: scalar
    description: A tensor of rank 0 fills the result.
    op: BROADCAST_TO
    inputs:
      x: {type: tensor_float32, shape: [], data: 2.5}
    params: {shape: [3, 5]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: BROADCAST_TO
    matrix:
      form:
        - {name: long_rows, from: [2, 1], to: [2, 65539]}
        - {name: many_rows, from: [3], to: [4099, 3]}
        - {name: channels, from: [5, 1, 1031], to: [5, 3, 1031]}
    inputs:
      x: {shape: $form.from}
    params: {shape: $form.to}
    variations: [quant8]
    tagged: {smoke: ["form=channels"]}

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    op: BROADCAST_TO
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: int64, type: int64, scale: 0, zero: 0, data: {choice: [9007199254740993, -4294967297, 1]}}
        - {name: int16, type: int16, scale: 0, zero: 0, data: {integers: [-32768, 32767]}}
        - {name: int8, type: int8, scale: 0, zero: 0, data: {integers: [-128, 127]}}
        - {name: uint8, type: uint8, scale: 0, zero: 0, data: {integers: [0, 255]}}
        - {name: uint32, type: uint32, scale: 0, zero: 0, data: {integers: [0, 4294967295]}}
        - {name: bool, type: bool, scale: 0, zero: 0, data: {choice: [true, false]}}
        - {name: quant8, type: quant8_asymm, scale: 0.1, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3, zero: -128, data: {integers: [-128, 127]}}
        - {name: quant16, type: quant16_symm, scale: 0.001, zero: 0, data: {integers: [-32768, 32767]}}
    inputs:
      x: {shape: [14, 1], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
    params: {shape: [2, 14, 3]}
    tagged: {smoke: ["kind=int32", "kind=int64"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: BROADCAST_TO
    inputs:
      x: {shape: [3, 1, 5]}
    params: {shape: [2, 3, 4, 5]}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
