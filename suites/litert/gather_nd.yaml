cases:
  - name: worked
    description: Each row of the indices names one element.
    op: GATHER_ND
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
      indices: {type: int32, data: [[1, 0], [0, 2]]}
    expect: [4, 3]

  - name: depths
    description: An index names an element, a row or a whole block, and the indices have any rank.
    op: GATHER_ND
    matrix:
      form:
        - {name: of_a_vector, x: [9], indices: [7, 1]}
        - {name: one_element, x: [5, 6], indices: [2]}
        - {name: one_row, x: [5, 17], indices: [1]}
        - {name: elements, x: [5, 6], indices: [19, 2]}
        - {name: rows, x: [5, 17], indices: [7, 1]}
        - {name: grid_of_rows, x: [5, 6, 3], indices: [2, 3, 2]}
        - {name: pixels, x: [5, 6, 7, 3], indices: [2, 3, 4, 3]}
        - {name: blocks, x: [5, 2, 3, 5], indices: [7, 1]}
        - {name: rank_5, x: [5, 6, 5, 7, 5], indices: [11, 5]}
    inputs:
      x: {shape: $form.x}
      indices: {type: int32, shape: $form.indices, data: {integers: [0, 4]}}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["form=pixels", "form=grid_of_rows,quant8_signed"]}

  - name: index_types
    description: Constant indices of each type reach both ends of each axis, and repeat.
    op: GATHER_ND
    matrix:
      type: [int16, int32, int64]
    inputs:
      x: {shape: [3, 300, 5]}
    constants:
      indices: {type: $type, data: [[0, 0], [2, 299], [2, 0], [0, 299], [1, 256], [2, 299]]}
    tagged: {smoke: ["type=int64"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: GATHER_ND
    matrix:
      form:
        - {name: far_indices, x: [70001], indices: [67, 1], last: 70000}
        - {name: far_offsets, x: [301, 301], indices: [67, 2], last: 300}
        - {name: many_indices, x: [5, 5, 2], indices: [4099, 2], last: 4}
        - {name: long_rows, x: [3, 22003], indices: [4, 1], last: 2}
    inputs:
      x: {shape: $form.x}
      indices: {type: int32, shape: $form.indices, data: {integers: [0, $form.last]}}
    variations: [quant8]
    tagged: {smoke: ["form=far_offsets"]}

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    op: GATHER_ND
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
      x: {shape: [3, 4, 5], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
      indices: {type: int32, shape: [9, 2], data: {integers: [0, 2]}}
    tagged: {smoke: ["kind=int32", "kind=int64"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: GATHER_ND
    inputs:
      x: {shape: [3, 4, 5]}
      indices: {type: int32, shape: [2, 7, 2], data: {integers: [0, 2]}}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
