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

  - name: masks
    description: Bit 0 is the first dimension, and an open side depends on the stride's sign.
    op: STRIDED_SLICE
    matrix:
      begin_mask: [0, 1, 6]
      end_mask: [0, 3, 4]
    inputs:
      x: {shape: [4, 5, 7]}
    params:
      begin: [1, 3, 2]
      end: [3, 1, 5]
      strides: [1, -1, 2]
      begin_mask: $begin_mask
      end_mask: $end_mask

  - name: shrink
    description: Only the dimensions in the mask go. Removing all of them leaves [1].
    op: STRIDED_SLICE
    matrix:
      mask: [1, 4, 6, 7]
    inputs:
      x: {shape: [4, 5, 7]}
    params: {begin: [1, -2, 6], end: [2, -1, 7], strides: [1, 1, 1], shrink_axis_mask: $mask}
    variations: [quant8]
