cases:
  - name: worked
    description: Each cell adds its multiple of the filter, two cells after the last. They overlap in the middle.
    op: TRANSPOSE_CONV_2D
    inputs:
      image: {shape: [1, 1, 2, 1], data: [1, 10]}
    constants:
      filter: {shape: [1, 1, 3, 1], data: [1, 2, 3]}
      bias: {data: [0.5]}
    params: {padding: 0, stride: 2}
    expect: [1.5, 2.5, 13.5, 20.5, 30.5]

  - name: explicit_padding
    description: Each side loses another amount. A stride beyond the filter leaves cells with only the bias.
    op: TRANSPOSE_CONV_2D
    matrix:
      stride: [1, {height: 2, width: 3}]
    inputs:
      image: {shape: [2, 4, 5, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [5, 3, 2, 3], data: {integers: [-3, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    params: {padding: {top: 2, bottom: 1, left: 0, right: 1}, stride: $stride}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: implicit_padding
    description: Several output shapes convolve to the same input, and each has its own padding.
    op: TRANSPOSE_CONV_2D
    matrix:
      output:
        - {name: same_largest, padding: same, layout: nhwc, shape: [1, 6, 9, 2]}
        - {name: same_smallest, padding: same, layout: nhwc, shape: [1, 5, 7, 2]}
        - {name: same_nchw, padding: same, layout: nchw, shape: [1, 2, 6, 7]}
        - {name: valid, padding: valid, layout: nhwc, shape: [1, 7, 8, 2]}
    inputs:
      image: {shape: [1, 3, 3, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [2, 3, 2, 3], data: {integers: [-3, 2]}}
      bias: {data: [7, -4]}
    params:
      output_shape: $output.shape
      padding: $output.padding
      stride: {height: 2, width: 3}
      layout: $output.layout
    variations: [float16, quant8, quant8_signed]

  - name: activation
    description: The activation applies to whole sums, not to each of the overlapping parts.
    op: TRANSPOSE_CONV_2D
    inputs:
      image: {shape: [1, 4, 5, 2], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter: {shape: [2, 2, 2, 2], data: {repeat: [2, -1, 1, -2, 1]}}
      bias: {data: [-1, 4]}
    params: {padding: 0}
    variations:
      - [relu, relu1, relu6]
      - [quant8_signed]
      - [per_channel]
