cases:
  - name: worked
    description: Each result is a cell, less twice the cell below and to its right, plus 12.
    op: CONV_2D
    inputs:
      image: {shape: [1, 3, 3, 1], data: [1, 2, 3, 4, 5, 6, 7, 8, 9]}
    constants:
      filter: {shape: [1, 2, 2, 1], data: [1, 0, 0, -2]}
      bias: {data: [12]}
    expect: [3, 2, 0, -1]

  - name: worked_per_channel
    description: >
      The image stands for 1 and 2, the filters for (1, 2) and (-4, 2), and the biases for 1 and 3.
      So the results are 6 and 3.
    op: CONV_2D
    inputs:
      image: {type: quant8_asymm, shape: [1, 1, 1, 2], scale: 0.5, zero_point: 100, data: [102, 104]}
    constants:
      filter:
        {type: quant8_symm_per_channel, shape: [2, 1, 1, 2], channel_scales: [0.25, 2], data: [4, 8, -2, 1]}
      bias: {type: int32, data: [8, 3]}
    outputs:
      features: {scale: 0.25, zero_point: 10, expect: [34, 22]}

  - name: sweep
    description: >
      Height is unlike width everywhere. The data are small integers, so every order of summing
      gives the same answer.
    op: CONV_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      step:
        - {name: dense, stride: 1, dilation: 1}
        - {name: strided, stride: {height: 2, width: 3}, dilation: 1}
        - {name: dilated, stride: 1, dilation: {height: 2, width: 3}}
    inputs:
      image: {shape: [2, 8, 11, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [5, 3, 2, 3], data: {integers: [-3, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $step.stride, dilation: $step.dilation}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: channels
    description: Depths that aren't a multiple of 4, with scales for the whole filter and by channel.
    op: CONV_2D
    matrix:
      depth:
        - {in: 1, out: 17}
        - {in: 17, out: 1}
        - {in: 5, out: 3}
    inputs:
      image: {shape: [1, 3, 4, $depth.in]}
    constants:
      filter: {shape: [$depth.out, 1, 1, $depth.in]}
      bias: {shape: [$depth.out]}
    variations:
      - [quant8, quant8_signed]
      - [constants_as_inputs, shared_constants]

  - name: per_channel
    description: The channels' scales lie far apart, so using one for another shows.
    op: CONV_2D
    matrix:
      image:
        - {name: quant8, type: quant8_asymm, middle: 128}
        - {name: quant8_signed, type: quant8_asymm_signed, middle: 0}
      layout: [nhwc, nchw]
    inputs:
      image: {type: $image.type, shape: [2, 3, 5, 3], scale: 0.02, zero_point: $image.middle}
    constants:
      filter: {type: quant8_symm_per_channel, shape: [3, 2, 2, 3], channel_scales: [0.01, 0.002, 0.03]}
      bias: {type: int32, data: [4000, -9000, 0]}
    params: {padding: same, layout: $layout}
    outputs:
      features: {scale: 0.15, zero_point: $image.middle}

  - name: activation
    description: Results lie beyond both ends of every activation.
    op: CONV_2D
    inputs:
      image: {shape: [1, 5, 6, 2], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter: {shape: [4, 2, 2, 2], data: {integers: [-2, 2]}}
      bias: {data: [0, 2, -1, 4]}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed, per_channel]

  - name: filter_of_another_depth
    description: An invalid model must be refused.
    op: CONV_2D
    inputs:
      image: {shape: [1, 3, 3, 2]}
    constants:
      filter: {shape: [1, 2, 2, 3]}
      bias: {shape: [1]}
    outputs:
      features: {shape: [1, 2, 2, 1]}
    expect_error: true
