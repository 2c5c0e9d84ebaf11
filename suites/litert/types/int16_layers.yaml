definitions:
  peaks: &peaks {uniform: [0.001, 0.008]}

cases:
  - name: worked
    description: The sums 70,000 and -29,995 are rescaled by 0.5 * 0.25 / 1, and rounded.
    op: FULLY_CONNECTED
    inputs:
      rows: {type: quant16_symm, scale: 0.5, data: [[20000, 10000]]}
    constants:
      weights: {type: quant8_symm, scale: 0.25, data: [[2, 3], [-1, -1]]}
      bias: {type: int64, data: [0, 5]}
    outputs:
      result: {scale: 1, expect: [[8750, -3749]]}

  - name: dense_ranks
    description: Above rank 2, every dimension but the last counts rows.
    op: FULLY_CONNECTED
    matrix:
      shape: [[5], [3, 5], [1, 30, 5], [2, 3, 4, 5], [2, 1, 3, 2, 5]]
      keep_dims: [false, true]
      bias: [int64, int32]
    inputs:
      rows: {type: quant16_symm, shape: $shape, scale: 0.00003}
    constants:
      weights: {type: quant8_symm, shape: [7, 5], scale: 0.007, data: {integers: [-127, 127]}}
      bias: {type: $bias, shape: [7], data: {integers: [-900000, 900000]}}
    params: {keep_dims: $keep_dims}
    outputs:
      result: {scale: 0.0001}
    tagged: {smoke: ["shape=1x30x5,keep_dims=true,bias=int64", "shape=3x5,keep_dims=false,bias=int32"]}

  - name: dense_sizes
    description: Rows and units on both sides of each vector width.
    op: FULLY_CONNECTED
    matrix:
      size:
        - {rows: 1, length: 1, units: 1}
        - {rows: 1, length: 33, units: 9}
        - {rows: 5, length: 15, units: 17}
        - {rows: 3, length: 64, units: 4}
        - {rows: 17, length: 129, units: 33}
        - {rows: 2, length: 1025, units: 257}
    inputs:
      rows: {shape: [$size.rows, $size.length]}
    constants:
      weights: {shape: [$size.units, $size.length]}
      bias: {shape: [$size.units]}
    variations: [[quant16], [relu, relu1, relu6]]

  - name: dense_by_channel
    description: Each unit has its own multiplier.
    op: FULLY_CONNECTED
    inputs:
      rows: {type: quant16_symm, shape: [3, 34], scale: 0.00003}
    constants:
      weights: {type: quant8_symm_per_channel, shape: [19, 34], channel_scales: *peaks}
      bias: {type: int64, shape: [19], data: {integers: [-3000000, 3000000]}}
    outputs:
      result: {scale: 0.0002}
    variations: [int4, constants_as_inputs]
    tagged: {smoke: ["", int4]}

  - name: wide_sums
    description: The sums pass 32 bits, and so does the bias.
    op: FULLY_CONNECTED
    inputs:
      rows: {type: quant16_symm, shape: [2, 1031], scale: 0.001, data: {integers: [25000, 32767]}}
    constants:
      weights: {type: quant8_symm, shape: [4, 1031], scale: 0.001, data: {integers: [100, 127]}}
      bias: {type: int64, data: [0, 5000000000, -9000000000, 77]}
    outputs:
      result: {scale: 0.3}
    tagged: {smoke: [""]}

  - name: saturation
    description: Results pass both ends of 16 bits.
    op: FULLY_CONNECTED
    inputs:
      rows: {type: quant16_symm, shape: [9, 8], scale: 0.001}
    constants:
      weights: {type: quant8_symm, shape: [9, 8], scale: 0.01, data: {integers: [-127, 127]}}
      bias: {type: int64, omitted: true}
    outputs:
      result: {scale: 0.001}
    tagged: {smoke: [""]}

  - name: convolutions
    description: Windows, strides and channel counts, with one scale and with one for each channel.
    op: $op
    matrix:
      op: [CONV_2D, TRANSPOSE_CONV_2D]
      filter: [{side: 1, depth: 17, filters: 9}, {side: 3, depth: 3, filters: 17}, {side: 2, depth: 8, filters: 4}]
      stride: [1, 2]
    inputs:
      image: {shape: [2, 7, 6, $filter.depth]}
    constants:
      filter: {shape: [$filter.filters, $filter.side, $filter.side, $filter.depth]}
      bias: {shape: [$filter.filters]}
    params: {padding: 0, stride: $stride}
    variations: [[quant16], [per_channel]]
    tagged: {smoke: ["op=CONV_2D,filter=3x3x17,stride=2,quant16,per_channel", "op=TRANSPOSE_CONV_2D,filter=2x8x4,stride=2,quant16,per_channel"]}

  - name: depthwise
    description: Multipliers and dilation, with padding that must count as zero.
    op: DEPTHWISE_CONV_2D
    matrix:
      size: [{depth: 17, multiplier: 1, filters: 17}, {depth: 3, multiplier: 3, filters: 9}]
      dilation: [1, 2]
    inputs:
      image: {shape: [2, 7, 6, $size.depth]}
    constants:
      filter: {shape: [1, 3, 3, $size.filters]}
      bias: {shape: [$size.filters]}
    params: {padding: same, multiplier: $size.multiplier, dilation: $dilation}
    variations: [[quant16], [per_channel], [relu6]]
    tagged: {smoke: ["size=17x1x17,dilation=1,quant16,per_channel,relu6"]}

  - name: grouped
    description: Each group of filters reads its own channels.
    op: GROUPED_CONV_2D
    inputs:
      image: {shape: [1, 5, 6, 6]}
    constants:
      filter: {shape: [9, 3, 3, 2]}
      bias: {shape: [9]}
    params: {padding: same, groups: 3}
    variations: [[quant16], [per_channel]]

  - name: matrices
    description: Both factors have 16 bits, so two products already pass 32.
    op: BATCH_MATMUL
    matrix:
      transpose_a: [false, true]
      transpose_b: [false, true]
    inputs:
      a: {shape: [2, 17, 17]}
      b: {shape: [2, 17, 17]}
    params: {transpose_a: $transpose_a, transpose_b: $transpose_b}
    variations: [quant16]
    tagged: {smoke: ["transpose_a=false,transpose_b=true,quant16"]}

  - name: network
    description: A small classifier in 16 bits, as the converter makes for speech and audio.
    inputs:
      image: {shape: [1, 8, 8, 3]}
    constants:
      filter: {shape: [8, 3, 3, 3], data: {uniform: [-0.4, 0.4]}}
      filter_bias: {shape: [8]}
      weights: {shape: [5, 8]}
      bias: {shape: [5]}
    operations:
      - {op: CONV_2D, inputs: [image, filter, filter_bias], params: {padding: same, activation: relu6}, outputs: [features]}
      - {op: MAX_POOL_2D, inputs: [features], params: {filter: 2, stride: 2}, outputs: [pooled]}
      - {op: MEAN, inputs: [pooled], params: {axes: [1, 2]}, outputs: [mean]}
      - {op: FULLY_CONNECTED, inputs: [mean, weights, bias], outputs: [logits]}
      - {op: SOFTMAX, inputs: [logits], outputs: [shares]}
    variations: [[quant16], [per_channel]]
