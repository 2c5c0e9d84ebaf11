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
    description: The exponentials are 1, 3 and 4, which sum to 8.
    op: SOFTMAX
    inputs:
      input: {data: [[0, 1.0986123, 1.3862944]]}
    expect: [[0.125, 0.375, 0.5]]

  - name: last_axis
    description: >
      The oldest signature, which has no axis. A single class gets the highest stored value.
    op: SOFTMAX
    matrix:
      shape: [[5], [3, 1], [5, 9], [2, 3, 5], [2, 3, 2, 5], [1, 1, 1, 7], [3, 4, 2, 1]]
    inputs:
      input: {shape: $shape, data: {uniform: [-1.5, 1.5]}}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=2x3x2x5,quant8"]}

  - name: axes
    description: Every axis of every rank, counted from either end.
    op: SOFTMAX
    matrix:
      shape: [[7], [3, 5], [2, 3, 5], [2, 3, 4, 5]]
    inputs:
      input: {shape: $shape, data: {uniform: [-1.5, 1.5]}}
    params: {beta: 1.25, axis: -1}
    variations:
      - [every_axis]
      - [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=2x3x4x5,axis=-3,quant8_signed", "shape=2x3x5,axis=0,float16"]}

  - name: lengths
    description: Slices on both sides of each vector width.
    op: SOFTMAX
    matrix:
      length: [2, 3, 4, 7, 8, 9, 15, 16, 17]
    inputs:
      input: {shape: [3, $length], data: {uniform: [-1.5, 1.5]}}
    params: {axis: 1}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: many_classes
    description: Long rows in float32, where every class has a share that counts.
    op: SOFTMAX
    matrix:
      classes: [31, 33, 63, 65, 127, 129, 255, 257, 1001, 1025, 4097]
    inputs:
      input: {shape: [2, $classes], data: {uniform: [-1.5, 1.5]}}
    tagged: {smoke: ["classes=4097"]}

  - name: peaks
    description: >
      Long rows with a few likely classes, whose shares are large enough to judge in every type.
    op: SOFTMAX
    matrix:
      classes: [97, 129, 257, 1001, 1025]
    inputs:
      input: {shape: [3, $classes], data: *peaks}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["classes=1001,float16", "classes=257,quant8", "classes=1025"]}

  - name: longest
    description: A row past the size of a 16-bit counter.
    op: SOFTMAX
    inputs:
      input: {shape: [1, 65539], data: *peaks}

  - name: many_rows
    description: More rows than a tile or a work group holds.
    op: SOFTMAX
    matrix:
      shape: [[1031, 3], [2, 33, 31, 4]]
    inputs:
      input: {shape: $shape, data: {uniform: [-1.5, 1.5]}}
    variations: [float16]

  - name: strided
    description: The axis is not the last, so vectors run across slices, with tails of their own.
    tagged: {smoke: ["channels=65,quant8"]}
    op: SOFTMAX
    matrix:
      channels: [3, 8, 17, 33, 65]
    inputs:
      input: {shape: [2, 5, $channels], data: {uniform: [-1.5, 1.5]}}
    params: {axis: 1}
    variations: [float16, quant8, quant8_signed]

  - name: beta
    description: Beta sharpens or flattens the result, in the signature that has no axis.
    op: SOFTMAX
    matrix:
      logits:
        - {name: tiny, beta: 0.01, range: [-150, 150]}
        - {name: half, beta: 0.5, range: [-3, 3]}
        - {name: near_1, beta: 0.9, range: [-2, 2]}
        - {name: double, beta: 2, range: [-1, 1]}
        - {name: large, beta: 10, range: [-0.15, 0.15]}
      shape: [[4, 6], [2, 1, 3, 6]]
    inputs:
      input: {shape: $shape, data: {uniform: $logits.range}}
    params: {beta: $logits.beta}
    variations: [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["logits=half,shape=4x6,quant8_signed", "logits=large,shape=2x1x3x6"]}

  - name: large_logits
    description: The exponentials overflow or vanish unless each row's maximum is taken off first.
    op: SOFTMAX
    inputs:
      input: {data: [[1000, 1001, 999], [-1000, -1002, -1001], [-200, 0, 200]]}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16", ""]}

  - name: offset
    description: >
      All logits are far from zero, so the maximum must be taken off, along the right axis.
    op: SOFTMAX
    matrix:
      logits:
        - {name: high, range: [100, 102]}
        - {name: low, range: [-202, -200]}
      axis: [0, -1]
    inputs:
      input: {shape: [5, 9], data: {integers: $logits.range}}
    params: {axis: $axis}
    variations: [relaxed, float16]

  - name: masked
    description: Attention masks put logits far outside float16's range.
    op: SOFTMAX
    inputs:
      input: {data: [[1, -1e9, 2, -1e9], [-3e38, 0.5, 0, -3e38], [70000, 70001, 0, 69999]]}

  - name: quantized_scales
    description: The exponentials come from a table or from fixed point, which depend on the scale.
    op: SOFTMAX
    matrix:
      scale: [0.001, 0.02, 0.1, 1, 20]
      zero_point: [0, 128, 255]
    inputs:
      input: {type: quant8_asymm, shape: [17, 3], scale: $scale, zero_point: $zero_point}
    variations: [quant8_signed]

  - name: equal
    description: Equal logits at either end of the range share the result evenly.
    op: SOFTMAX
    matrix:
      value: [0, 255]
      classes: [2, 33]
    inputs:
      input:
        type: quant8_asymm
        shape: [2, $classes]
        scale: 0.1
        zero_point: 128
        data: {fill: $value}
    variations: [quant8_signed]

  - name: rounding
    description: Enough results to tell truncation from rounding.
    op: SOFTMAX
    inputs:
      input: {type: quant8_asymm, shape: [257, 5], scale: 0.011, zero_point: 128}
    variations: [quant8_signed]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: SOFTMAX
    inputs:
      input: {shape: [2, 3, 4, 5], data: {uniform: [-1.5, 1.5]}}
    params: {axis: 1}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: SOFTMAX, inputs: [none], outputs: [nothing]}
      - {op: SOFTMAX, inputs: [whole], outputs: [result]}
    variations: [float16, quant8]

  - name: combined
    description: >
      Beta is not 1, with over 4 batches. One form has over 256 rows, and the other has rows past
      256 along a negative axis.
    tagged: {smoke: ["form=many_rows", "form=long_rows"]}
    op: SOFTMAX
    matrix:
      form:
        - {name: many_rows, shape: [5, 3, 19, 67], axis: -1}
        - {name: long_rows, shape: [5, 259, 2, 3], axis: -3}
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 0.5]}}
    params: {axis: $form.axis, beta: 1.75}
