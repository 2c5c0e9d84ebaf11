cases:
  - name: worked
    description: The -1 stands for the 2 that six elements leave.
    op: RESHAPE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {shape: [3, -1]}
    expect: [[1, 2], [3, 4], [5, 6]]

  - name: sweep
    description: A driver that stores channels apart, or pads them, has to move data here.
    op: RESHAPE
    matrix:
      shape: [[-1], [-1, 5], [7, -1, 2], [5, 7, 3, 2], [1, 6, 35, -1]]
    inputs:
      x: {shape: [2, 3, 5, 7]}
    params: {shape: $shape}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: rank_grows
    description: A vector becomes an image, whose shape is given only at execution.
    op: RESHAPE
    inputs:
      x: {shape: [30]}
      shape: {type: int32, data: [1, 2, 3, 5]}

  - name: ranks
    description: Every rank becomes every other, with the -1 in each place.
    op: RESHAPE
    matrix:
      from: [[120], [8, 15], [4, 5, 6], [2, 3, 4, 5]]
      to: [[120], [-1, 24], [3, -1, 8], [10, 4, -1], [5, 4, 3, 2], [1, -1, 1, 3]]
    inputs:
      x: {shape: $from, data: {uniform: [-3, 1]}}
    params: {shape: $to}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["from=2x3x4x5,to=3x-1x8,quant8_signed"]}

  - name: flatten
    description: >
      As before a classifier. Channels that don't fill a vector are padded, and the padding must go.
    op: RESHAPE
    matrix:
      channels: [1, 3, 4, 9, 16, 17, 33, 65]
      batches: [1, 3]
    inputs:
      x: {shape: [$batches, 2, 5, $channels]}
    params: {shape: [$batches, -1]}
    variations: [float16, quant8]
    tagged: {smoke: ["channels=17,batches=3,float16"]}

  - name: to_image
    description: Rows become channels, which a driver must then pad to whole vectors.
    op: RESHAPE
    matrix:
      channels: [1, 3, 4, 9, 16, 17, 33, 65]
    inputs:
      x: {shape: [6, 5, $channels]}
    params: {shape: [2, 5, 3, $channels]}
    variations: [float16, quant8]

  - name: single_element
    description: One element, at every rank.
    op: RESHAPE
    matrix:
      from: [[1], [1, 1, 1, 1]]
      to: [[-1], [1, 1], [1, -1, 1, 1]]
    inputs:
      x: {shape: $from}
    params: {shape: $to}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: RESHAPE
    matrix:
      size:
        - {name: long_row, shape: [3, 23335], to: [1, 1, 1, -1]}
        - {name: image, shape: [1, 33, 31, 67], to: [-1, 33]}
    inputs:
      x: {shape: $size.shape}
    params: {shape: $size.to}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: RESHAPE
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [2, 3, 7], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {shape: [7, -1]}
    tagged: {smoke: ["kind=int32"]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: RESHAPE
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {shape: [4, 5, -1, 3]}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: ["quant8"]}
    op: RESHAPE
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-2, 5]}}
    params: {shape: [259, -1, 3, 5]}
    variations: [quant8]
