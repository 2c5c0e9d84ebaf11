cases:
  - name: worked
    description: The first channel's cells are added, and the second's subtracted. The biases are 10 and 20.
    op: DEPTHWISE_CONV_2D
    inputs:
      image: {shape: [1, 1, 3, 2], data: [1, 2, 3, 5, 7, 11]}
    constants:
      filter: {shape: [1, 1, 2, 2], data: [1, 1, 1, -1]}
      bias: {data: [10, 20]}
    expect: [14, 17, 20, 14]

  - name: sweep
    description: Height is unlike width everywhere. Sums of small integers are the same in any order.
    op: DEPTHWISE_CONV_2D
    matrix:
      window:
        - {name: same, padding: same, stride: {height: 2, width: 3}, dilation: 1}
        - {name: valid_dilated, padding: valid, stride: 1, dilation: {height: 2, width: 3}}
        - {name: explicit, padding: {top: 2, bottom: 0, left: 0, right: 1}, stride: 1, dilation: 1}
        - {name: explicit_dilated, padding: 1, stride: 1, dilation: {height: 3, width: 2}}
    inputs:
      image: {shape: [2, 8, 11, 5], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 2, 5], data: {integers: [-3, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    params: {padding: $window.padding, stride: $window.stride, dilation: $window.dilation}
    variations:
      - [nchw]
      - [float16, quant8, quant8_signed]

  - name: multiplier
    description: The filters of one input channel stand side by side, and each has its own scale.
    op: DEPTHWISE_CONV_2D
    matrix:
      depth:
        - {in: 1, multiplier: 8, out: 8}
        - {in: 3, multiplier: 2, out: 6}
    inputs:
      image: {shape: [1, 4, 5, $depth.in], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 3, $depth.out], data: {integers: [-4, 3]}}
      bias: {shape: [$depth.out], data: {integers: [-20, 20]}}
    params: {padding: same, multiplier: $depth.multiplier}
    variations:
      - [quant8_signed]
      - [per_channel, constants_as_inputs]

  - name: activation
    description: Results lie beyond both ends of every activation.
    op: DEPTHWISE_CONV_2D
    inputs:
      image: {shape: [1, 5, 6, 3], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter: {shape: [1, 2, 2, 3], data: {repeat: [2, -1, 1, -2]}}
      bias: {data: [0, 5, -1]}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, quant8]
