cases:
  - name: worked
    description: A filter of depth 2 adds each frame to ten times the next.
    op: CONV_3D
    inputs:
      volume: {shape: [1, 3, 1, 2, 1], data: [1, 2, 3, 4, 5, 6]}
    constants:
      filter: {shape: [2, 1, 1, 1, 1], data: [1, 10]}
      bias: {data: [0.5]}
    expect: [31.5, 42.5, 53.5, 64.5]

  - name: windows
    description: >
      Each side has its own size, stride and dilation, so that no two can be swapped unseen.
    op: CONV_3D
    matrix:
      padding: [same, valid]
      stride: [1, 2, {depth: 3, height: 1, width: 2}]
      dilation: [1, 2, {depth: 1, height: 2, width: 3}]
    inputs:
      volume: {shape: [2, 6, 7, 11, 3], data: {integers: [-2, 2]}}
    constants:
      filter: {shape: [2, 3, 4, 3, 5], data: {integers: [-2, 2]}}
      bias: {shape: [5], data: {integers: [-2, 2]}}
    params: {padding: $padding, stride: $stride, dilation: $dilation}
    variations: [relaxed, float16]
    tagged: {smoke: ["padding=same,stride=3x1x2,dilation=1", "padding=same,stride=1,dilation=1x2x3", "padding=valid,stride=2,dilation=2,relaxed"]}

  - name: filters
    description: >
      Video models factor their filters in time and in space, and back ends have a path for each.
    op: CONV_3D
    matrix:
      size:
        - {name: pointwise, filter: [1, 1, 1, 4, 6]}
        - {name: in_time, filter: [3, 1, 1, 4, 6]}
        - {name: in_space, filter: [1, 3, 3, 4, 6]}
        - {name: cube, filter: [3, 3, 3, 4, 6]}
        - {name: whole_volume, filter: [4, 5, 6, 4, 6]}
      padding: [same, valid]
    inputs:
      volume: {shape: [1, 4, 5, 6, 4]}
    constants:
      filter: {shape: $size.filter}
      bias: {shape: [6]}
    params: {padding: $padding}

  - name: channels
    description: Channel counts on both sides of each vector width.
    op: CONV_3D
    matrix:
      channels_in: [1, 4, 17, 65]
      channels_out: [1, 8, 33]
    inputs:
      volume: {shape: [1, 3, 4, 5, $channels_in]}
    constants:
      filter: {shape: [2, 2, 2, $channels_in, $channels_out]}
      bias: {shape: [$channels_out]}
    tagged: {smoke: ["channels_in=17,channels_out=33"]}

  - name: activations
    description: The activation comes after the bias.
    op: CONV_3D
    inputs:
      volume: {shape: [1, 3, 4, 5, 3], data: {uniform: [-2, 2]}}
    constants:
      filter: {shape: [2, 2, 2, 3, 5], data: {uniform: [-2, 2]}}
      bias: {shape: [5], data: {uniform: [-2, 2]}}
    params: {padding: same}
    variations: [[relu, relu1, relu6], [relaxed]]
    tagged: {smoke: ["relu6"]}

  - name: no_bias
    description: The bias is left out, and the filter may be known only at run time.
    op: CONV_3D
    inputs:
      volume: {shape: [1, 3, 4, 5, 3]}
    constants:
      filter: {shape: [2, 2, 2, 3, 5]}
    variations: [constants_as_inputs]

  - name: large
    description: A clip of 8 frames. Sums of small integers are exact, so a single lost term shows.
    op: CONV_3D
    inputs:
      volume: {shape: [1, 8, 17, 19, 9], data: {integers: [-2, 2]}}
    constants:
      filter: {shape: [3, 3, 3, 9, 17], data: {integers: [-2, 2]}}
      bias: {shape: [17], data: {integers: [-2, 2]}}
    params: {padding: same}
    tagged: {smoke: [""]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: CONV_3D
    inputs:
      volume: {shape: [1, 3, 4, 5, 3]}
    constants:
      filter: {shape: [2, 2, 2, 3, 5]}
      bias: {shape: [5]}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
