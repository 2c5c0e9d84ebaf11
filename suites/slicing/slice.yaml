cases:
  - name: worked
    description: The second row, from its second element to its end.
    op: SLICE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {begin: [1, 1], size: [1, -1]}
    expect: [[5, 6]]

  - name: sweep
    description: A size is no end index, and -1 takes only what follows the begin.
    op: SLICE
    matrix:
      part:
        - {name: whole, begin: [0, 0, 0, 0], size: [3, 4, 5, 7]}
        - {name: inside, begin: [1, 1, 2, 3], size: [1, 2, 2, 3]}
        - {name: rest, begin: [2, 1, 0, 4], size: [-1, -1, -1, -1]}
        - {name: last_element, begin: [2, 3, 4, 6], size: [1, 1, 1, 1]}
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params: {begin: $part.begin, size: $part.size}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["part=rest,quant8"]}

  - name: rank_5
    description: More dimensions than most drivers hold, with bounds that come at execution.
    op: SLICE
    inputs:
      x: {shape: [3, 2, 4, 2, 5]}
      begin: {type: int32, data: [1, 0, 2, 1, 1]}
      size: {type: int32, data: [2, 2, -1, 1, 3]}

  - name: zero_sized
    description: An empty result, and a slice of that.
    inputs:
      x: {shape: [3, 4]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [3, 0], size: [-1, 4]}, outputs: [empty]}
      - {op: SLICE, inputs: [empty], params: {begin: [0, 1], size: [0, 2]}, outputs: [y]}

  - name: cut_dimensions
    description: Each subset of the dimensions is cut, since kernels merge those that stay whole.
    op: SLICE
    matrix:
      part:
        - {name: c, begin: [0, 0, 0, 3], size: [3, -1, 5, 2]}
        - {name: w, begin: [0, 0, 1, 0], size: [3, -1, 3, -1]}
        - {name: wc, begin: [0, 0, 1, 3], size: [3, -1, 3, 2]}
        - {name: h, begin: [0, 2, 0, 0], size: [3, 1, 5, -1]}
        - {name: hc, begin: [0, 2, 0, 3], size: [3, 1, 5, 2]}
        - {name: hw, begin: [0, 2, 1, 0], size: [3, 1, 3, -1]}
        - {name: hwc, begin: [0, 2, 1, 3], size: [3, 1, 3, 2]}
        - {name: n, begin: [1, 0, 0, 0], size: [2, -1, 5, -1]}
        - {name: nc, begin: [1, 0, 0, 3], size: [2, -1, 5, 2]}
        - {name: nw, begin: [1, 0, 1, 0], size: [2, -1, 3, -1]}
        - {name: nwc, begin: [1, 0, 1, 3], size: [2, -1, 3, 2]}
        - {name: nh, begin: [1, 2, 0, 0], size: [2, 1, 5, -1]}
        - {name: nhc, begin: [1, 2, 0, 3], size: [2, 1, 5, 2]}
        - {name: nhw, begin: [1, 2, 1, 0], size: [2, 1, 3, -1]}
        - {name: nhwc, begin: [1, 2, 1, 3], size: [2, 1, 3, 2]}
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params: {begin: $part.begin, size: $part.size}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["part=nwc,float16"]}

  - name: channels
    description: Channels that start and end on, before and after the edge of a vector.
    op: SLICE
    matrix:
      begin: [0, 1, 4, 15, 16]
      size: [1, 4, 7, 16, 33, -1]
    inputs:
      x: {shape: [2, 2, 3, 50]}
    params: {begin: [0, 0, 0, $begin], size: [2, 2, 3, $size]}
    variations: [float16, quant8]
    tagged: {smoke: ["begin=15,size=-1"]}

  - name: low_ranks
    description: A driver that extends the shape to four dimensions must extend the bounds alike.
    op: SLICE
    matrix:
      part:
        - {name: single, shape: [1], begin: [0], size: [1]}
        - {name: rank_1, shape: [19], begin: [5], size: [9]}
        - {name: row, shape: [4, 9], begin: [2, 0], size: [1, -1]}
        - {name: column, shape: [4, 9], begin: [0, 8], size: [-1, 1]}
        - {name: rank_3, shape: [3, 4, 9], begin: [1, 0, 2], size: [-1, 3, 5]}
    inputs:
      x: {shape: $part.shape}
    params: {begin: $part.begin, size: $part.size}
    variations: [float16, int32, quant8, quant8_signed]

  - name: empty_result
    description: A size of 0 in any dimension leaves nothing to write.
    op: SLICE
    matrix:
      size: [[0, 3, 4], [2, 0, 4], [2, 3, 0]]
    inputs:
      x: {shape: [2, 3, 4]}
    params: {begin: [0, 0, 0], size: $size}
    variations: [quant8]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: SLICE
    matrix:
      size:
        - {name: far_begin, shape: [70001], begin: [65537], size: [4099]}
        - {name: long_row, shape: [70001], begin: [3], size: [-1]}
        - {name: crop, shape: [1, 67, 129, 3], begin: [0, 1, 31, 0], size: [1, 65, 97, 3]}
    inputs:
      x: {shape: $size.shape}
    params: {begin: $size.begin, size: $size.size}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: SLICE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [4, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {begin: [1, 2], size: [3, -1]}
    tagged: {smoke: ["kind=int32"]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: SLICE
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params: {begin: [1, 0, 2, 3], size: [2, 3, -1, 3]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Every dimension is cut at both ends, with odd counts of batches past 4 and of channels past 16
      or 64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=large,quant8"]}
    op: SLICE
    matrix:
      form:
        - {name: deep, shape: [7, 5, 9, 73], begin: [1, 2, 3, 5], size: [5, 2, 4, 67]}
        - {name: large, shape: [7, 4, 21, 521], begin: [1, 1, 1, 258], size: [5, -1, 19, 259]}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params: {begin: $form.begin, size: $form.size}
    variations: [quant8]
