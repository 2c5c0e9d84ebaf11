definitions:
  # Two likely classes in 97, and others so far behind that their shares are zero in any type.
  peaks: &peaks
    repeat:
      [-120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120,
       -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, 0,
       -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120,
       -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120,
       -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120,
       -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120, -120,
       -120, -120, -120, -120, -120, -0.5]

cases:
  - name: worked
    description: The exponentials are 1 and 3, so the results are log(1 / 4) and log(3 / 4).
    op: LOG_SOFTMAX
    inputs:
      input: {data: [[0, 1.0986123]]}
    expect: [[-1.386294, -0.2876821]]

  - name: axes
    description: Every axis of every rank, counted from either end.
    op: LOG_SOFTMAX
    matrix:
      shape: [[7], [3, 5], [2, 3, 5], [2, 3, 4, 5], [2, 3, 2, 2, 5]]
    inputs:
      input: {shape: $shape, data: {uniform: [-3, 3]}}
    params: {beta: 1.25, axis: -1}
    variations:
      - [every_axis]
      - [relaxed, float16]
    tagged: {smoke: ["shape=2x3x2x2x5,axis=-3,float16"]}

  - name: lengths
    description: Slices on both sides of each vector width.
    op: LOG_SOFTMAX
    matrix:
      length: [1, 2, 8, 9, 17, 33, 65, 129]
    inputs:
      input: {shape: [3, $length], data: {uniform: [-3, 3]}}
    params: {axis: 1}
    variations: [float16]

  - name: strided
    description: The axis is not the last, so vectors run across slices, with tails of their own.
    op: LOG_SOFTMAX
    matrix:
      channels: [3, 17, 65]
    inputs:
      input: {shape: [2, 5, $channels], data: {uniform: [-3, 3]}}
    params: {axis: 1}
    variations: [float16]

  - name: beta
    description: Beta scales both terms of the result.
    op: LOG_SOFTMAX
    matrix:
      beta: [0.25, 3]
    inputs:
      input: {shape: [4, 6], data: {choice: [-2, -1.25, -0.5, 0, 0.25, 1, 1.5, 2.75]}}
    params: {beta: $beta}
    variations: [relaxed, float16]

  - name: many_classes
    description: Long rows in float32, where every class has a share that counts.
    tagged: {smoke: ["classes=4097"]}
    op: LOG_SOFTMAX
    matrix:
      classes: [257, 1025, 4097]
    inputs:
      input: {shape: [2, $classes], data: {uniform: [-3, 3]}}

  - name: far_behind
    description: The logarithm of a share that underflows is still finite.
    op: LOG_SOFTMAX
    matrix:
      classes: [97, 1001]
    inputs:
      input: {shape: [2, $classes], data: *peaks}
    variations: [relaxed, float16]

  - name: large_logits
    description: The exponentials overflow or vanish unless each row's maximum is taken off first.
    op: LOG_SOFTMAX
    inputs:
      input: {data: [[1000, 1001, 999], [-1000, -1002, -1001], [-200, 0, 200]]}
    params: {axis: 1}
    variations: [every_axis]
    tagged: {smoke: ["axis=0"]}

  - name: offset
    description: The exponentials of these logits are outside float16's range.
    op: LOG_SOFTMAX
    inputs:
      input: {data: [[14, 15, 13, 16], [-20, -22, -21, -19]]}
    variations: [relaxed, float16]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: LOG_SOFTMAX
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-3, 3]}}
    params: {axis: 1}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Beta is not 1, with over 4 batches. One form has over 256 rows, and the other has rows past
      256 along a negative axis.
    tagged: {smoke: ["form=many_rows", "form=long_rows"]}
    op: LOG_SOFTMAX
    matrix:
      form:
        - {name: many_rows, shape: [5, 3, 19, 67], axis: -1}
        - {name: long_rows, shape: [5, 259, 2, 3], axis: -3}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-8, 3]}}
    params: {axis: $form.axis, beta: 0.75}
