cases:
  - name: worked
    description: The update starts at row 1 and column 1.
    op: DYNAMIC_UPDATE_SLICE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
      update: {data: [[-1, -2]]}
      start: {type: int32, data: [1, 1]}
    expect: [[1, 2, 3], [4, -1, -2]]

  - name: regions
    description: The update lies along each axis in turn, inside all of them, or covers everything.
    op: DYNAMIC_UPDATE_SLICE
    matrix:
      form:
        - {name: vector, x: [19], update: [5], start: [7]}
        - {name: everything, x: [3, 17], update: [3, 17], start: [0, 0]}
        - {name: one_element, x: [3, 4, 5], update: [1, 1, 1], start: [2, 1, 3]}
        - {name: batches, x: [5, 3, 4, 6], update: [2, 3, 4, 6], start: [2, 0, 0, 0]}
        - {name: rows, x: [2, 7, 4, 6], update: [2, 3, 4, 6], start: [0, 4, 0, 0]}
        - {name: columns, x: [2, 3, 7, 6], update: [2, 3, 2, 6], start: [0, 0, 3, 0]}
        - {name: channels, x: [2, 3, 4, 19], update: [2, 3, 4, 6], start: [0, 0, 0, 5]}
        - {name: inside, x: [4, 5, 6, 7], update: [2, 2, 3, 3], start: [1, 2, 1, 3]}
        - {name: rank_5, x: [2, 3, 4, 3, 5], update: [1, 2, 2, 3, 2], start: [1, 0, 1, 0, 2]}
    inputs:
      x: {shape: $form.x}
      update: {shape: $form.update}
      start: {type: int32, data: $form.start}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["form=inside", "form=channels,quant8_signed"]}

  - name: caches
    description: >
      A language model writes a token or a prompt into its cache, at the first, a middle and the
      last place.
    op: DYNAMIC_UPDATE_SLICE
    matrix:
      tokens: [1, 7]
      position: [0, 13, 33]
    inputs:
      cache: {shape: [1, 40, 2, 16]}
      update: {shape: [1, $tokens, 2, 16]}
      start: {type: int32, data: [0, $position, 0, 0]}
    variations: [relaxed, quant8_signed]
    tagged: {smoke: ["tokens=7,position=13,relaxed"]}

  - name: clamped
    description: A start that would put the update outside is moved back, until all of it fits.
    op: DYNAMIC_UPDATE_SLICE
    matrix:
      form:
        - {name: past_the_end, x: [1, 9, 2, 4], update: [1, 3, 2, 4], start: [0, 8, 0, 0]}
        - {name: negative, x: [1, 9, 2, 4], update: [1, 3, 2, 4], start: [0, -2, 0, 0]}
        - {name: every_axis, x: [3, 4, 5, 6], update: [2, 2, 2, 2], start: [2, -1, 9, 5]}
        - {name: ends_of_int32, x: [5, 6], update: [2, 3], start: [2147483647, -2147483648]}
    inputs:
      x: {shape: $form.x}
      update: {shape: $form.update}
      start: {type: int32, data: $form.start}
    tagged: {smoke: ["form=past_the_end", "form=negative"]}

  - name: start_types
    description: The start is a constant, of either type.
    op: DYNAMIC_UPDATE_SLICE
    matrix:
      type: [int32, int64]
    inputs:
      x: {shape: [2, 9, 5]}
      update: {shape: [1, 3, 4]}
    constants:
      start: {type: $type, data: [1, 5, 1]}

  - name: input_read_again
    description: The old tensor is read after the update, so it can't be changed in place.
    inputs:
      x: {shape: [1, 9, 2, 4], data: {integers: [-9, 9]}}
      update: {shape: [1, 3, 2, 4], data: {integers: [20, 30]}}
      start: {type: int32, data: [0, 4, 0, 0]}
    operations:
      - {op: NEG, inputs: [x], outputs: [old]}
      - {op: DYNAMIC_UPDATE_SLICE, inputs: [old, update, start], outputs: [new]}
      - {op: SUB, inputs: [new, old], outputs: [change]}
    variations: [relaxed]
    tagged: {smoke: [""]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: DYNAMIC_UPDATE_SLICE
    matrix:
      form:
        - {name: far_start, x: [70001], update: [67], start: [65539]}
        - {name: long_cache, x: [1, 4099, 2, 8], update: [1, 2, 2, 8], start: [0, 2049, 0, 0]}
        - {name: long_update, x: [3, 22003], update: [2, 22001], start: [1, 1]}
    inputs:
      x: {shape: $form.x}
      update: {shape: $form.update}
      start: {type: int32, data: $form.start}
    variations: [relaxed]
    tagged: {smoke: ["form=long_cache,relaxed"]}

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    op: DYNAMIC_UPDATE_SLICE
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
      update: {shape: [2, 7], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
      start: {type: int32, data: [1, 5]}
    tagged: {smoke: ["kind=int32", "kind=int64"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: DYNAMIC_UPDATE_SLICE
    inputs:
      x: {shape: [2, 6, 4, 5]}
      update: {shape: [2, 2, 4, 5]}
      start: {type: int32, data: [0, 3, 0, 0]}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
