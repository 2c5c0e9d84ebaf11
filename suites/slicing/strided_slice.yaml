cases:
  - name: worked
    description: Every other element, backwards from the last. The end itself is left out.
    op: STRIDED_SLICE
    inputs:
      x: {data: [1, 2, 3, 4, 5]}
    params: {begin: [-1], end: [0], strides: [-2]}
    expect: [5, 3]

  - name: sweep
    description: Strides of both signs that don't divide their range, and indices past the ends.
    op: STRIDED_SLICE
    matrix:
      part:
        - {name: forward, begin: [0, 1, 0, 2], end: [3, 4, 5, 7], strides: [2, 1, 3, 2]}
        - {name: backward, begin: [2, 3, 4, 6], end: [0, 0, 1, 1], strides: [-1, -2, -1, -3]}
        - {name: negative, begin: [-2, -1, -4, -1], end: [3, -4, -1, -6], strides: [1, -1, 2, -2]}
        - {name: clamped, begin: [-9, 9, 1, 9], end: [9, -9, 9, -9], strides: [1, -1, 9, -2]}
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params: {begin: $part.begin, end: $part.end, strides: $part.strides}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["part=negative,quant8_signed", "part=clamped,float16"]}

  - name: shrink
    description: Only the dimensions in the mask go. Removing all of them leaves [1].
    op: STRIDED_SLICE
    matrix:
      mask: [1, 4, 6, 7]
    inputs:
      x: {shape: [4, 5, 7]}
    params: {begin: [1, -2, 6], end: [2, -1, 7], strides: [1, 1, 1], shrink_axis_mask: $mask}
    variations: [quant8]

  - name: masks
    description: Bit 0 is the first dimension, and an open side depends on the stride's sign.
    op: STRIDED_SLICE
    matrix:
      part:
        - {name: forward, begin: [1, 1, 2], end: [3, 4, 5], strides: [1, 2, 1]}
        - {name: backward, begin: [2, 3, 5], end: [0, 1, 2], strides: [-1, -1, -2]}
      begin_mask: [0, 1, 2, 4, 7]
      end_mask: [0, 1, 2, 4, 7]
    inputs:
      x: {shape: [4, 6, 8]}
    params:
      {begin: $part.begin, end: $part.end, strides: $part.strides, begin_mask: $begin_mask,
       end_mask: $end_mask}
    variations: [quant8]

  - name: masks_at_rank_4
    description: The fourth bit, with strides of both signs.
    op: STRIDED_SLICE
    matrix:
      begin_mask: [0, 8, 5, 10, 15]
      end_mask: [0, 8, 6, 9, 15]
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params:
      {begin: [1, 2, 1, 4], end: [2, 0, 4, 1], strides: [1, -1, 2, -1], begin_mask: $begin_mask,
       end_mask: $end_mask}
    variations: [float16]
    tagged: {smoke: ["begin_mask=10,end_mask=9"]}

  - name: strides
    description: Each stride over a whole row, whose length it divides or doesn't.
    op: STRIDED_SLICE
    matrix:
      length: [1, 8, 17, 66]
      stride: [1, 2, 3, 4, 16, -1, -2, -3, -16]
    inputs:
      x: {shape: [3, $length]}
    params: {begin: [0, 0], end: [0, 0], strides: [1, $stride], begin_mask: 3, end_mask: 3}
    variations: [float16, quant8]

  - name: subsampling
    description: Every other cell of an image, from each phase, with the channels kept or reversed.
    op: STRIDED_SLICE
    matrix:
      begin: [[0, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 0]]
      strides: [[1, 2, 2, 1], [1, 3, 2, -1]]
      channels: [3, 16, 17]
    inputs:
      x: {shape: [2, 7, 10, $channels]}
    params: {begin: $begin, end: [2, 7, 10, 0], strides: $strides, begin_mask: 8, end_mask: 8}
    variations: [quant8]

  - name: vector_ends
    description: >
      Indices at, and just past, each end, where clamping differs by the sign of the stride.
    op: STRIDED_SLICE
    matrix:
      part:
        - {begin: [0], end: [7], strides: [1]}
        - {begin: [-7], end: [-1], strides: [1]}
        - {begin: [-8], end: [8], strides: [2]}
        - {begin: [6], end: [7], strides: [1]}
        - {begin: [-1], end: [7], strides: [3]}
        - {begin: [2], end: [2147483647], strides: [1]}
        - {begin: [6], end: [0], strides: [-1]}
        - {begin: [7], end: [-8], strides: [-1]}
        - {begin: [-1], end: [-7], strides: [-2]}
        - {begin: [0], end: [-8], strides: [-1]}
        - {begin: [100], end: [-100], strides: [-3]}
        - {begin: [-2], end: [3], strides: [-5]}
    inputs:
      x: {shape: [7]}
    params: {begin: $part.begin, end: $part.end, strides: $part.strides}
    variations: [quant8]

  - name: shrink_with_strides
    description: Removed dimensions beside reversed and open ones, whose bits must not shift.
    op: STRIDED_SLICE
    matrix:
      part:
        - {name: first, begin: [2, 3, 0, 5], end: [3, 0, 5, 0], strides: [1, -1, 2, -2], mask: 1, open: 2}
        - {name: last, begin: [2, 0, 4, -2], end: [0, 4, 0, -1], strides: [-1, 2, -3, 1], mask: 8, open: 5}
        - {name: middle, begin: [2, 1, -3, 6], end: [0, 2, -2, 1], strides: [-2, 1, 1, -1], mask: 6, open: 9}
        - {name: apart, begin: [0, 3, 4, 1], end: [1, 1, 5, 6], strides: [1, -1, 1, 2], mask: 5, open: 8}
        - {name: all, begin: [1, 2, 3, 4], end: [2, 3, 4, 5], strides: [1, 1, 1, 1], mask: 15, open: 0}
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params:
      {begin: $part.begin, end: $part.end, strides: $part.strides, end_mask: $part.open,
       shrink_axis_mask: $part.mask}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["part=middle,quant8", "part=last"]}

  - name: bounds_at_execution
    description: The output's shape tells neither where the slice starts nor which way it runs.
    op: STRIDED_SLICE
    inputs:
      x: {shape: [5, 9]}
      begin: {type: int32, data: [1, 7]}
      end: {type: int32, data: [4, 0]}
      strides: {type: int32, data: [2, -3]}
    variations: [quant8]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: STRIDED_SLICE
    matrix:
      size:
        - {name: far_begin, shape: [70001], begin: [65537], end: [70001], strides: [1]}
        - {name: reversed, shape: [70001], begin: [-1], end: [1], strides: [-1]}
        - {name: long_stride, shape: [70001], begin: [1], end: [70001], strides: [33001]}
    inputs:
      x: {shape: $size.shape}
    params: {begin: $size.begin, end: $size.end, strides: $size.strides}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: STRIDED_SLICE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [4, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {begin: [0, 12], end: [4, 0], strides: [1, -1]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: STRIDED_SLICE
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params: {begin: [1, 3, 0, 1], end: [3, 0, 5, 7], strides: [1, -1, 2, 2]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Strides of both signs meet all three masks, with odd counts of batches past 4 and of channels
      past 16 or 64. The large form has a side past 256 and over 65,536 elements.
    tagged: {smoke: ["form=deep", "form=large,quant8"]}
    op: STRIDED_SLICE
    matrix:
      form:
        - name: deep
          shape: [7, 5, 9, 141]
          begin: [1, 3, -2, 3]
          end: [3, 4, 1, -4]
          strides: [1, 1, -3, 2]
          begin_mask: 8
          end_mask: 1
          shrink_axis_mask: 2
        - name: large
          shape: [5, 3, 19, 521]
          begin: [2, 1, 0, -2]
          end: [5, 0, 19, 1]
          strides: [1, -1, 1, -2]
          begin_mask: 3
          end_mask: 2
          shrink_axis_mask: 0
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params:
      begin: $form.begin
      end: $form.end
      strides: $form.strides
      begin_mask: $form.begin_mask
      end_mask: $form.end_mask
      shrink_axis_mask: $form.shrink_axis_mask
    variations: [quant8]
