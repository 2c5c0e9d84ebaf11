cases:
  - name: worked
    description: The first window's mean square is 25. The second hangs over the edge, and holds one cell.
    op: L2_POOL_2D
    inputs:
      image: {shape: [1, 1, 3, 1], data: [1, 7, -3]}
    params: {padding: same, filter: {height: 1, width: 2}, stride: 2}
    expect: [5, 3]

  - name: sweep
    description: Height is unlike width in the image, the filter, the stride and the padding.
    tagged:
      smoke:
        - "padding=same,stride=2x3,nchw"
        - "padding=2x0x0x1,stride=2x3,float16"
    op: L2_POOL_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      stride: [1, {height: 2, width: 3}]
    inputs:
      image: {shape: [2, 7, 9, 5], data: {uniform: [-3, 5]}}
    params: {padding: $padding, stride: $stride, filter: {height: 3, width: 2}}
    variations:
      - [nchw]
      - [relaxed, float16]

  - name: filters
    description: >
      Drivers have a kernel for each usual filter and stride. Windows overlap, meet or skip cells,
      on an even height and an odd width.
    op: L2_POOL_2D
    matrix:
      filter: [2, 3, 5, {height: 1, width: 4}]
      stride: [1, 2, 3]
      padding: [same, valid]
    inputs:
      image: {shape: [1, 10, 13, 4], data: {uniform: [-3, 5]}}
    params: {padding: $padding, stride: $stride, filter: $filter}
    variations: [nchw]

  - name: padding_is_not_a_value
    description: >
      Every cell is negative, so padding that is read as zero, or counted, changes the border. The
      widest leaves one cell in a window.
    tagged: {smoke: ["padding=2,stride=1,float16"]}
    op: L2_POOL_2D
    matrix:
      padding: [same, 2, {top: 0, bottom: 2, left: 1, right: 0}]
      stride: [1, 2]
    inputs:
      image: {shape: [1, 4, 5, 3], data: {uniform: [-8, -1]}}
    params: {padding: $padding, stride: $stride, filter: 3}
    variations: [float16]

  - name: depth
    description: Channels on both sides of each vector width.
    op: L2_POOL_2D
    matrix:
      depth: [1, 3, 8, 9, 17, 33, 129, 257]
    inputs:
      image: {shape: [1, 4, 6, $depth], data: {uniform: [-3, 5]}}
    params: {padding: same, stride: 2, filter: 3}
    variations: [float16]

  - name: image_sizes
    description: >
      Batches, rows and columns that leave part of a tile, and images smaller than the filter.
    op: L2_POOL_2D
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
    variations: [nchw]

  - name: strips
    description: A window spans one side of the image, and slides along the other.
    op: L2_POOL_2D
    matrix:
      filter: [{height: 5, width: 2}, {height: 2, width: 7}]
    inputs:
      image: {shape: [2, 5, 7, 3], data: {uniform: [-3, 5]}}
    params: {filter: $filter}
    variations: [float16]

  - name: large
    description: Sides and counts past 8, 10, 12 and 16 bits, and an image that must be split.
    op: L2_POOL_2D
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

  - name: global
    description: One window covers the image, so a driver may turn to a reduction.
    op: L2_POOL_2D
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
      - [float16]

  - name: large_windows
    description: Windows of more than 256 and 4,096 cells.
    tagged: {smoke: ["side=17x19"]}
    op: L2_POOL_2D
    matrix:
      side:
        - {height: 17, width: 19}
        - {height: 2, width: 300}
        - {height: 65, width: 67}
    inputs:
      image: {shape: [1, $side.height, $side.width, 3], data: {uniform: [2, 5]}}
    params: {filter: $side}

  - name: activation
    description: Results run from 0 to 9, and the activation comes after the root.
    tagged: {smoke: ["relu6"]}
    op: L2_POOL_2D
    inputs:
      image: {shape: [1, 12, 6, 2], data: {range: [-9, 9, 0.125]}}
    params: {filter: 2, stride: 2, padding: same}
    variations:
      - [relu, relu1, relu6]
      - [float16]

  - name: magnitudes
    description: Float32 values beyond the range of float16, and with more digits than it holds.
    tagged: {smoke: ["range=close_together"]}
    op: L2_POOL_2D
    matrix:
      range:
        - {name: large, values: [1e5, 1e9]}
        - {name: very_negative, values: [-1e18, -1e17]}
        - {name: close_together, values: [1000, 1001]}
    inputs:
      image: {shape: [1, 6, 7, 3], data: {uniform: $range.values}}
    params: {padding: same, filter: 3, stride: 2}

  - name: storage
    description: The driver holds the input or the result itself, or works out its shape.
    op: L2_POOL_2D
    inputs:
      image: {shape: [2, 5, 6, 3], data: {uniform: [-3, 5]}}
    params: {filter: 2, stride: 2}
    variations:
      - [float16]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: no_batches
    description: An empty batch gives an empty result.
    inputs:
      whole: {shape: [1, 4, 5, 2]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: [0, 4, 5, 2]}, outputs: [none]}
      - {op: L2_POOL_2D, inputs: [none], params: {filter: 2}, outputs: [result]}
    variations: [float16]

  - name: combined
    description: >
      Every parameter is off its default and unequal in height and width, with odd counts of batches
      past 4 and of channels past 16 or 64. The large form has sides past 256.
    tagged: {smoke: ["form=explicit", "form=large,nchw"]}
    op: L2_POOL_2D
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
      x: {shape: $form.shape, data: {uniform: [-7, 8]}}
    params:
      filter: $form.filter
      padding: $form.padding
      stride: $form.stride
      activation: $form.activation
    variations: [nchw]
