cases:
  - name: worked
    description: The windows on the right hang over the edge, and hold two cells.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [1, 2, 3, 1], data: [1, 2, -3, 4, 5, -6]}
    params: {padding: same, filter: 2, stride: 2}
    expect: [5, -3]

  - name: large_window
    description: A window of 400 cells, with rows and columns left over.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [5, 50, 70, 3]}
    params: {padding: 0, filter: 20, stride: 20}
    outputs:
      pooled: {shape: [5, 2, 3, 3]}
    variations: [quant8]

  - name: sweep
    description: Height is unlike width in the image, the filter, the stride and the padding.
    tagged:
      smoke:
        - "padding=same,stride=2x3,nchw"
        - "padding=2x0x0x1,stride=2x3,quant8"
        - "padding=2x0x0x1,stride=2x3,nchw,float16"
    op: MAX_POOL_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      stride: [1, {height: 2, width: 3}]
    inputs:
      image: {shape: [2, 7, 9, 5], data: {uniform: [-3, 5]}}
    params: {padding: $padding, stride: $stride, filter: {height: 3, width: 2}}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: filters
    description: >
      Drivers have a kernel for each usual filter and stride. Windows overlap, meet or skip cells,
      on an even height and an odd width.
    tagged: {smoke: ["filter=3,stride=2,padding=same,nchw"]}
    op: MAX_POOL_2D
    matrix:
      filter: [1, 2, 3, 4, 5, 7, {height: 1, width: 4}, {height: 9, width: 1}]
      stride: [1, 2, 3]
      padding: [same, valid]
    inputs:
      image: {shape: [1, 10, 13, 4], data: {uniform: [-3, 5]}}
    params: {padding: $padding, stride: $stride, filter: $filter}
    variations: [quant8, nchw]

  - name: padding_is_not_a_value
    description: >
      Every cell is negative, so padding that is read as zero, or counted, changes the border. The
      widest leaves one cell in a window.
    tagged: {smoke: ["padding=2,stride=1,float16"]}
    op: MAX_POOL_2D
    matrix:
      padding: [same, 2, {top: 0, bottom: 2, left: 1, right: 0}]
      stride: [1, 2]
    inputs:
      image: {shape: [1, 4, 5, 3], data: {uniform: [-8, -1]}}
    params: {padding: $padding, stride: $stride, filter: 3}
    variations: [float16, quant8, quant8_signed]

  - name: depth
    description: Channels on both sides of each vector width.
    tagged: {smoke: ["depth=257,quant8"]}
    op: MAX_POOL_2D
    matrix:
      depth: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257, 1025]
    inputs:
      image: {shape: [1, 4, 6, $depth], data: {uniform: [-3, 5]}}
    params: {padding: same, stride: 2, filter: 3}
    variations: [float16, quant8]

  - name: image_sizes
    description: >
      Batches, rows and columns that leave part of a tile, and images smaller than the filter.
    op: MAX_POOL_2D
    matrix:
      size:
        - {batches: 1, height: 1, width: 1}
        - {batches: 1, height: 1, width: 17}
        - {batches: 1, height: 17, width: 1}
        - {batches: 2, height: 2, width: 3}
        - {batches: 5, height: 3, width: 4}
        - {batches: 17, height: 2, width: 2}
        - {batches: 1, height: 7, width: 7}
        - {batches: 1, height: 8, width: 16}
        - {batches: 1, height: 15, width: 9}
        - {batches: 1, height: 4, width: 31}
        - {batches: 1, height: 33, width: 3}
        - {batches: 1, height: 3, width: 65}
        - {batches: 1, height: 129, width: 2}
        - {batches: 1, height: 2, width: 257}
    inputs:
      image: {shape: [$size.batches, $size.height, $size.width, 3], data: {uniform: [-3, 5]}}
    params: {padding: same, stride: 2, filter: 3}
    variations: [quant8_signed, nchw]

  - name: strips
    description: A window spans one side of the image, and slides along the other.
    op: MAX_POOL_2D
    matrix:
      filter: [{height: 5, width: 2}, {height: 2, width: 7}]
    inputs:
      image: {shape: [2, 5, 7, 3], data: {uniform: [-3, 5]}}
    params: {filter: $filter}
    variations: [float16, quant8]

  - name: large
    description: Sides and counts past 8, 10, 12 and 16 bits, and an image that must be split.
    op: MAX_POOL_2D
    matrix:
      size:
        - {batches: 1, height: 2, width: 1031}
        - {batches: 1, height: 4099, width: 2}
        - {batches: 1, height: 1, width: 65539}
        - {batches: 259, height: 2, width: 1}
        - {batches: 1, height: 131, width: 139}
    inputs:
      image: {shape: [$size.batches, $size.height, $size.width, 2], data: {uniform: [-3, 5]}}
    params: {padding: same, filter: 2}
    variations: [quant8]

  - name: global
    description: One window covers the image, so a driver may turn to a reduction.
    op: MAX_POOL_2D
    matrix:
      side:
        - {height: 2, width: 3}
        - {height: 7, width: 7}
        - {height: 8, width: 8}
        - {height: 1, width: 33}
        - {height: 10, width: 5}
    inputs:
      image: {shape: [2, $side.height, $side.width, 9], data: {uniform: [-1, 5]}}
    params: {filter: $side}
    variations:
      - [nchw]
      - [float16, quant8]

  - name: large_windows
    description: Windows of more than 256 and 4,096 cells, whose greatest may lie anywhere.
    tagged: {smoke: ["side=17x19"]}
    op: MAX_POOL_2D
    matrix:
      side:
        - {height: 17, width: 19}
        - {height: 2, width: 300}
        - {height: 65, width: 67}
    inputs:
      image: {shape: [1, $side.height, $side.width, 9], data: {uniform: [-3, 5]}}
    params: {filter: $side}
    variations: [quant8, quant8_signed]

  - name: activation
    description: Results lie beyond both ends of every activation.
    tagged: {smoke: ["filter=2,relu6,quant8_signed", "filter=2,relu1,quant8"]}
    op: MAX_POOL_2D
    matrix:
      filter: [1, 2]
    inputs:
      image: {shape: [1, 12, 6, 2], data: {range: [-9, 9, 0.125]}}
    params: {filter: $filter, stride: 2, padding: same}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed]

  - name: magnitudes
    description: >
      Float32 values beyond the range of float16, and with more digits than it holds. A maximum must
      start below them all.
    tagged: {smoke: ["range=very_negative"]}
    op: MAX_POOL_2D
    matrix:
      range:
        - {name: large, values: [1e5, 1e9]}
        - {name: very_negative, values: [-3e38, -1e38]}
        - {name: close_together, values: [1000, 1001]}
        - {name: tiny, values: [-1e-20, 1e-20]}
    inputs:
      image: {shape: [1, 6, 7, 3], data: {uniform: $range.values}}
    params: {padding: same, filter: 3, stride: 2}

  - name: storage
    description: The driver holds the input or the result itself, or works out its shape.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [2, 5, 6, 3], data: {uniform: [-3, 5]}}
    params: {filter: 2, stride: 2}
    variations:
      - [quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: no_batches
    description: An empty batch gives an empty result.
    inputs:
      whole: {shape: [1, 4, 5, 2]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: [0, 4, 5, 2]}, outputs: [none]}
      - {op: MAX_POOL_2D, inputs: [none], params: {filter: 2}, outputs: [result]}
    variations: [float16, quant8, quant8_signed]

  - name: zero_points
    description: >
      Every stored value, with the zero point in several places. The activations'
      limits move with it.
    op: MAX_POOL_2D
    matrix:
      zero:
        - {type: quant8_asymm, point: 0}
        - {type: quant8_asymm, point: 60}
        - {type: quant8_asymm, point: 140}
        - {type: quant8_asymm_signed, point: -128}
        - {type: quant8_asymm_signed, point: -90}
        - {type: quant8_asymm_signed, point: 20}
      activation: [none, relu6]
    inputs:
      image: {type: $zero.type, scale: 0.04, zero_point: $zero.point, shape: [1, 6, 7, 5]}
    params: {padding: same, filter: 2, activation: $activation}

  - name: equal_values
    description: Few values, so that windows hold ties, and zeros of both signs.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [1, 6, 7, 5], data: {choice: [-2, -2, -0.0, 0, 1]}}
    params: {padding: same, filter: 2}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: combined
    description: >
      Every parameter is off its default and unequal in height and width, with odd counts of batches
      past 4 and of channels past 16 or 64. The large form has sides past 256.
    tagged: {smoke: ["form=explicit", "form=same,nchw,quant8", "form=large,quant8"]}
    op: MAX_POOL_2D
    matrix:
      form:
        - name: explicit
          shape: [5, 8, 11, 67]
          filter: {height: 3, width: 4}
          padding: {top: 2, bottom: 1, left: 0, right: 3}
          stride: {height: 2, width: 3}
          activation: relu6
        - name: same
          shape: [5, 10, 13, 19]
          filter: {height: 5, width: 2}
          padding: same
          stride: {height: 3, width: 2}
          activation: relu6
        - name: large
          shape: [1, 259, 261, 1]
          filter: {height: 2, width: 3}
          padding: same
          stride: 1
          activation: relu6
    inputs:
      x: {shape: $form.shape, data: {uniform: [-12, 7]}}
    params:
      filter: $form.filter
      padding: $form.padding
      stride: $form.stride
      activation: $form.activation
    variations:
      - [nchw]
      - [quant8]
