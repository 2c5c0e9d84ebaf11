cases:
  - name: worked
    description: The first filter sees channels 0 and 1, and the second sees channels 2 and 3.
    op: GROUPED_CONV_2D
    inputs:
      image: {shape: [1, 1, 1, 4], data: [1, 2, 3, 4]}
    constants:
      filter: {shape: [2, 1, 1, 2], data: [1, 10, 2, -1]}
      bias: {data: [0, 5]}
    params: {groups: 2}
    expect: [21, 7]

  - name: sweep
    description: Height is unlike width everywhere. Sums of small integers are the same in any order.
    op: GROUPED_CONV_2D
    matrix:
      window:
        - {name: same, padding: same, stride: {height: 2, width: 3}}
        - {name: valid, padding: valid, stride: 1}
        - {name: explicit, padding: {top: 2, bottom: 0, left: 0, right: 1}, stride: {height: 1, width: 2}}
    inputs:
      image: {shape: [2, 6, 7, 6], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [4, 3, 2, 3], data: {integers: [-3, 2]}}
      bias: {shape: [4], data: {integers: [-20, 20]}}
    params: {padding: $window.padding, stride: $window.stride, groups: 2}
    variations:
      - [nchw]
      - [float16, quant8, quant8_signed]

  - name: groups
    description: From one group, which is CONV_2D, to one for each channel, which is depthwise.
    op: GROUPED_CONV_2D
    matrix:
      split:
        - {groups: 1, depth: 6}
        - {groups: 3, depth: 2}
        - {groups: 6, depth: 1}
    inputs:
      image: {shape: [1, 3, 4, 6], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [12, 2, 2, $split.depth], data: {integers: [-4, 3]}}
      bias: {shape: [12], data: {integers: [-20, 20]}}
    params: {groups: $split.groups}
    variations:
      - [quant8_signed]
      - [per_channel]

  - name: activation
    description: Results lie beyond both ends of every activation.
    op: GROUPED_CONV_2D
    inputs:
      image: {shape: [1, 5, 6, 4], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter: {shape: [2, 1, 2, 2], data: {repeat: [2, -1, 1]}}
      bias: {data: [-1, 4]}
    params: {groups: 2}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, quant8]
