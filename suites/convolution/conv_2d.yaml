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
    tagged:
      smoke:
        - "padding=same,step=both,nchw"
        - "padding=2x0x0x1,step=strided,quant8"
        - "padding=same,step=dilated,float16"
        - "padding=2x0x0x1,step=both,nchw,float16"
    op: CONV_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      step:
        - {name: dense, stride: 1, dilation: 1}
        - {name: strided, stride: {height: 2, width: 3}, dilation: 1}
        - {name: strided_down, stride: {height: 2, width: 1}, dilation: 1}
        - {name: dilated, stride: 1, dilation: {height: 2, width: 3}}
        - {name: dilated_across, stride: 1, dilation: {height: 1, width: 2}}
        - {name: both, stride: {height: 3, width: 2}, dilation: {height: 2, width: 3}}
    inputs:
      image: {shape: [2, 8, 11, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [5, 3, 2, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $step.stride, dilation: $step.dilation}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: filters
    description: >
      Drivers have a kernel for each usual filter and stride. The height is even and the width odd,
      so `same` pads them differently.
    tagged:
      smoke:
        - "filter=7x7,stride=2,padding=same,per_channel"
        - "filter=1x1,stride=2,padding=same"
    op: CONV_2D
    matrix:
      filter:
        - {height: 1, width: 1}
        - {height: 2, width: 2}
        - {height: 3, width: 3}
        - {height: 4, width: 4}
        - {height: 5, width: 5}
        - {height: 7, width: 7}
        - {height: 1, width: 3}
        - {height: 3, width: 1}
        - {height: 1, width: 7}
        - {height: 7, width: 1}
        - {height: 2, width: 5}
        - {height: 9, width: 9}
        - {height: 11, width: 11}
      stride: [1, 2, 4]
      padding: [same, valid]
    inputs:
      image: {shape: [1, 12, 15, 4], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      filter: {shape: [5, $filter.height, $filter.width, 4], data: {choice: [-2, 0, 0, 0, 1, 1]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $stride}
    variations: [float16, quant8, per_channel]

  - name: same_in_nchw
    description: >
      The depth, the height and the width would each get other padding, so taking one for another
      shows.
    tagged: {smoke: ["side=3,stride=2,quant8"]}
    op: CONV_2D
    matrix:
      side: [3, 5]
      stride: [2, 4]
    inputs:
      image: {shape: [2, 5, 6, 9], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [4, $side, $side, 5], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [4], data: {integers: [-20, 20]}}
    params: {padding: same, stride: $stride, layout: nchw}
    variations: [float16, quant8]

  - name: wide_padding
    description: >
      Each side alone, and more than `same` would give, up to one less than the reach of the filter.
    tagged: {smoke: ["padding=2x2x3x3,step=dense,quant8"]}
    op: CONV_2D
    matrix:
      padding:
        - {top: 2, bottom: 0, left: 0, right: 0}
        - {top: 0, bottom: 2, left: 0, right: 0}
        - {top: 0, bottom: 0, left: 3, right: 0}
        - {top: 0, bottom: 0, left: 0, right: 3}
        - {top: 2, bottom: 2, left: 3, right: 3}
        - {top: 1, bottom: 2, left: 3, right: 0}
      step:
        - {name: dense, stride: 1, dilation: 1}
        - {name: strided, stride: 2, dilation: 1}
        - {name: dilated, stride: 1, dilation: {height: 2, width: 1}}
    inputs:
      image: {shape: [2, 5, 6, 2], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [3, 3, 4, 2], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [3], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $step.stride, dilation: $step.dilation}
    variations:
      - [nchw]
      - [quant8]

  - name: padding_past_filter
    description: >
      The documentation sets no limit on padding. Where a window lies wholly on it, the result is
      the bias. A driver may decline this, but not claim it and fail.
    tagged: {smoke: [""]}
    op: CONV_2D
    inputs:
      image: {shape: [1, 4, 5, 2], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [3, 2, 2, 2], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [3], data: {integers: [-20, 20]}}
    params: {padding: {top: 3, bottom: 0, left: 1, right: 2}}
    variations: [quant8]

  - name: dilation
    description: Large rates, at which most of the filter lies on padding.
    tagged: {smoke: ["rate=12"]}
    op: CONV_2D
    matrix:
      rate:
        - {name: 2, dilation: 2}
        - {name: 3, dilation: 3}
        - {name: 4, dilation: 4}
        - {name: 6, dilation: 6}
        - {name: 12, dilation: 12}
        - {name: 5x1, dilation: {height: 5, width: 1}}
    inputs:
      image: {shape: [1, 13, 10, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [4, 3, 3, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [4], data: {integers: [-20, 20]}}
    params: {padding: same, dilation: $rate.dilation}
    variations:
      - [nchw]
      - [float16, quant8, quant8_signed]

  - name: input_depth
    description: Input channels on both sides of each vector width. Their last few must count.
    tagged: {smoke: ["depth=33,window=3x3,quant8_signed"]}
    op: CONV_2D
    matrix:
      depth: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257]
      window:
        - {name: pointwise, height: 1, width: 1, padding: valid, stride: 1}
        - {name: 3x3, height: 3, width: 3, padding: same, stride: 1}
    inputs:
      image: {shape: [1, 4, 5, $depth], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      filter: {shape: [3, $window.height, $window.width, $depth], data: {choice: [-2, 0, 0, 0, 1, 1]}}
      bias: {shape: [3], data: {integers: [-20, 20]}}
    params: {padding: $window.padding, stride: $window.stride}
    variations: [float16, quant8, quant8_signed]

  - name: output_depth
    description: >
      Filters on both sides of each vector width. Each has its own bias, and may have its own scale.
    tagged: {smoke: ["depth=257,window=pointwise,per_channel"]}
    op: CONV_2D
    matrix:
      depth: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257]
      window:
        - {name: pointwise, height: 1, width: 1, padding: valid, stride: 1}
        - {name: strided, height: 3, width: 2, padding: {top: 1, bottom: 0, left: 0, right: 1}, stride: 2}
    inputs:
      image: {shape: [1, 4, 5, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [$depth, $window.height, $window.width, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [$depth], data: {integers: [-20, 20]}}
    params: {padding: $window.padding, stride: $window.stride}
    variations: [float16, quant8, per_channel]

  - name: both_depths
    description: >
      Blocked kernels start at whole vectors of channels, and many channels need several passes.
    op: CONV_2D
    matrix:
      depth:
        - {in: 8, out: 8}
        - {in: 16, out: 32}
        - {in: 17, out: 19}
        - {in: 64, out: 64}
        - {in: 1025, out: 2}
        - {in: 2, out: 1025}
      window:
        - {name: pointwise, height: 1, width: 1, padding: valid, stride: 1}
        - {name: 3x3, height: 3, width: 3, padding: same, stride: 1}
        - {name: strided, height: 3, width: 2, padding: {top: 1, bottom: 0, left: 0, right: 1}, stride: 2}
    inputs:
      image: {shape: [2, 4, 5, $depth.in], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      filter:
        shape: [$depth.out, $window.height, $window.width, $depth.in]
        data: {choice: [-2, 0, 0, 0, 1, 1]}
      bias: {shape: [$depth.out], data: {integers: [-20, 20]}}
    params: {padding: $window.padding, stride: $window.stride}
    variations:
      - [nchw]
      - [quant8_signed]

  - name: image_sizes
    description: >
      Batches, rows and columns that leave part of a tile, and images smaller than the filter.
    tagged: {smoke: ["size=5x3x4,window=3x3,nchw"]}
    op: CONV_2D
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
      window:
        - {name: pointwise, height: 1, width: 1, stride: 1}
        - {name: 3x3, height: 3, width: 3, stride: 1}
        - {name: strided, height: 3, width: 3, stride: 2}
    inputs:
      image: {shape: [$size.batches, $size.height, $size.width, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [4, $window.height, $window.width, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [4], data: {integers: [-20, 20]}}
    params: {padding: same, stride: $window.stride}
    variations: [float16, quant8, nchw]

  - name: large
    description: Sides and counts past 8, 10, 12 and 16 bits, and an image that must be split.
    tagged: {smoke: ["size=1x1x65539,quant8"]}
    op: CONV_2D
    matrix:
      size:
        - {batches: 1, height: 2, width: 1031}
        - {batches: 1, height: 4099, width: 2}
        - {batches: 1, height: 1, width: 65539}
        - {batches: 259, height: 2, width: 1}
        - {batches: 1, height: 131, width: 139}
    inputs:
      image: {shape: [$size.batches, $size.height, $size.width, 2], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [2, 3, 3, 2], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [2], data: {integers: [-20, 20]}}
    params: {padding: same}
    variations: [float16, quant8]

  - name: whole_image
    description: >
      The filter covers the image, or cuts it into patches, so a driver may turn to a matrix
      product.
    op: CONV_2D
    matrix:
      filter:
        - {height: 6, width: 8}
        - {height: 6, width: 1}
        - {height: 1, width: 8}
        - {height: 2, width: 2}
        - {height: 3, width: 4}
    inputs:
      image: {shape: [3, 6, 8, 5], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      filter: {shape: [7, $filter.height, $filter.width, 5], data: {choice: [-2, 0, 0, 0, 1, 1]}}
      bias: {shape: [7], data: {integers: [-20, 20]}}
    params: {stride: $filter}
    variations:
      - [nchw]
      - [float16, quant8]

  - name: activation
    description: Results lie beyond both ends of every activation, in each kind of kernel.
    tagged: {smoke: ["window=3x3,relu1,quant8"]}
    op: CONV_2D
    matrix:
      window:
        - {name: pointwise, height: 1, width: 1, padding: valid, stride: 1}
        - {name: 3x3, height: 3, width: 3, padding: same, stride: 1}
        - {name: strided, height: 3, width: 2, padding: {top: 1, bottom: 0, left: 0, right: 1}, stride: 2}
    inputs:
      image: {shape: [2, 5, 6, 4], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter:
        shape: [5, $window.height, $window.width, 4]
        data: {choice: [-1.5, -0.5, 0, 0.5, 0.5, 1]}
      bias: {shape: [5], data: {integers: [-2, 4]}}
    params: {padding: $window.padding, stride: $window.stride}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed, per_channel]

  - name: zero_points
    description: >
      Zero points at the ends of the range, in every combination. A value less its zero point needs
      9 bits, and padding must hold the zero point.
    tagged: {smoke: ["zero=signed_high_low"]}
    op: CONV_2D
    matrix:
      zero:
        - {name: low_low, type: quant8_asymm, input: 0, weights: 0, output: 3, low: 1, high: 255}
        - {name: low_high, type: quant8_asymm, input: 0, weights: 255, output: 255, low: 1, high: 255}
        - {name: high_low, type: quant8_asymm, input: 255, weights: 2, output: 250, low: 1, high: 255}
        - {name: high_high, type: quant8_asymm, input: 255, weights: 255, output: 0, low: 1, high: 255}
        - {name: signed_low_low, type: quant8_asymm_signed, input: -128, weights: -128, output: -125, low: -127, high: 127}
        - {name: signed_low_high, type: quant8_asymm_signed, input: -128, weights: 127, output: 127, low: -127, high: 127}
        - {name: signed_high_low, type: quant8_asymm_signed, input: 127, weights: -126, output: 122, low: -127, high: 127}
        - {name: signed_high_high, type: quant8_asymm_signed, input: 127, weights: 127, output: -128, low: -127, high: 127}
    inputs:
      image: {type: $zero.type, shape: [2, 5, 6, 3], scale: 0.02, zero_point: $zero.input}
    constants:
      filter:
        type: $zero.type
        shape: [6, 3, 3, 3]
        scale: 0.01
        zero_point: $zero.weights
        data: {integers: [$zero.low, $zero.high]}
      bias: {type: int32, shape: [6], data: {integers: [-30000, 30000]}}
    params: {padding: same}
    outputs:
      result: {scale: 0.6, zero_point: $zero.output}
    variations: [nchw]

  - name: multipliers
    description: >
      The factor from sums to output steps is below, at and above 1, and on both sides of a power of
      two. The larger ones saturate at both ends.
    tagged: {smoke: ["quant=quant8,output_scale=0.01"]}
    op: CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, near: [117, 123]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, near: [-11, -5]}
      output_scale: [0.18, 0.1251, 0.125, 0.0625, 0.03, 0.01]
    inputs:
      image:
        type: $quant.type
        shape: [2, 5, 6, 3]
        scale: 0.5
        zero_point: $quant.zero
        data: {integers: $quant.near}
    constants:
      filter:
        type: $quant.type
        shape: [6, 3, 3, 3]
        scale: 0.25
        zero_point: $quant.zero
        data: {integers: $quant.near}
      bias: {type: int32, shape: [6], data: {integers: [-20, 20]}}
    params: {padding: same}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: saturation
    description: >
      Many results lie far beyond either end of the output's range, and must not wrap. Some
      activations' limits lie beyond it too.
    op: CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, weights: [1, 239]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, weights: [-127, 111]}
      output_scale: [0.0004, 0.00001]
      activation: [none, relu1, relu6]
    inputs:
      image: {type: $quant.type, shape: [2, 5, 6, 3], scale: 0.002, zero_point: $quant.zero}
    constants:
      filter:
        type: $quant.type
        shape: [6, 3, 3, 3]
        scale: 0.001
        zero_point: $quant.zero
        data: {integers: $quant.weights}
      bias: {type: int32, shape: [6], data: {integers: [-3000, 3000]}}
    params: {padding: same, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: wide_accumulator
    description: Sums of 4,608 large products pass 2^24 with either sign, and so do the biases.
    tagged: {smoke: ["sum=positive"]}
    op: CONV_2D
    matrix:
      sum:
        - {name: positive, type: quant8_asymm, zero: 0, inputs: [200, 255], low: 0, top: [200, 255]}
        - {name: negative, type: quant8_asymm, zero: 255, inputs: [1, 55], low: 0, top: [200, 255]}
        - {name: signed_positive, type: quant8_asymm_signed, zero: -128, inputs: [72, 127], low: -128, top: [72, 127]}
        - {name: signed_negative, type: quant8_asymm_signed, zero: 127, inputs: [-127, -72], low: -128, top: [72, 127]}
    inputs:
      image:
        type: $sum.type
        shape: [1, 3, 4, 512]
        scale: 0.01
        zero_point: $sum.zero
        data: {integers: $sum.inputs}
    constants:
      filter:
        type: $sum.type
        shape: [5, 3, 3, 512]
        scale: 0.01
        zero_point: $sum.low
        data: {integers: $sum.top}
      bias: {type: int32, shape: [5], data: {integers: [-92160000, 92160000]}}
    outputs:
      result: {scale: 161, zero_point: $sum.zero}

  - name: precision
    description: >
      Thousands of short sums of random numbers. Their errors show float16 arithmetic where float32
      was asked for, and quantized results that are truncated.
    tagged: {smoke: ["", "quant8_signed"]}
    op: CONV_2D
    inputs:
      image: {shape: [1, 16, 18, 4]}
    constants:
      filter: {shape: [16, 2, 2, 4]}
      bias: {shape: [16], data: {uniform: [-0.1, 0.1]}}
    variations: [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: magnitudes
    description: >
      Float32 values beyond the range of float16, at either end. The last ones have more digits than
      it holds.
    op: CONV_2D
    matrix:
      range:
        - {name: large_input, input: [-1e6, 1e6], weights: [-1, 1]}
        - {name: large_sums, input: [100, 300], weights: [100, 300]}
        - {name: tiny_input, input: [-1e-9, 1e-9], weights: [-1e9, 1e9]}
        - {name: tiny_weights, input: [-1e12, 1e12], weights: [-1e-12, 1e-12]}
        - {name: close_together, input: [1000, 1001], weights: [-1, 1]}
    inputs:
      image: {shape: [2, 5, 6, 3], data: {uniform: $range.input}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {uniform: $range.weights}}
      bias: {shape: [6]}
    params: {padding: same}

  - name: storage
    description: >
      Weights that arrive with each execution or lie in shared memory, and tensors that the driver
      holds itself.
    tagged: {smoke: ["quant8,constants_as_inputs"]}
    op: CONV_2D
    inputs:
      image: {shape: [2, 5, 6, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [6], data: {integers: [-20, 20]}}
    params: {padding: same}
    variations:
      - [float16, quant8, quant8_signed, per_channel]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: sparse_weights
    description: >
      Nearly all weights are zero, and so are some biases. A driver that compresses weights must
      keep their places.
    op: CONV_2D
    inputs:
      image: {shape: [2, 5, 6, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {repeat: [0, 0, 0, 2, 0, 0, 0, 0, 0, 0, -1, 0, 0]}}
      bias: {shape: [6], data: {repeat: [0, 7, 0, -9]}}
    params: {padding: same}
    variations: [float16, quant8, quant8_signed, per_channel]

  - name: per_channel
    description: >
      The channels' scales lie far apart, so using one for another shows. Zero points are off
      center.
    tagged: {smoke: ["quant=quant8_signed,output_scale=0.2,activation=none,nchw"]}
    op: CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 100}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: 20}
      output_scale: [0.2, 0.02]
      activation: [none, relu6]
    inputs:
      image: {type: $quant.type, shape: [2, 5, 6, 3], scale: 0.02, zero_point: $quant.zero}
    constants:
      filter:
        type: quant8_symm_per_channel
        shape: [6, 3, 3, 3]
        channel_dim: 0
        channel_scales: [0.0005, 0.02, 0.004, 0.05, 0.001, 0.01]
      bias: {type: int32, shape: [6], data: {integers: [-30000, 30000]}}
    params: {padding: same, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}
    variations:
      - [nchw]
      - [constants_as_inputs]

  - name: precision_by_kernel
    description: >
      Each kind of kernel may lose precision, or round, in its own way. Small integers would hide
      that.
    tagged: {smoke: ["kernel=pointwise_128"]}
    op: CONV_2D
    matrix:
      kernel:
        - {name: pointwise_32, side: 9, depth: 32, filter: 1, stride: 1, dilation: 1}
        - {name: pointwise_128, side: 9, depth: 128, filter: 1, stride: 1, dilation: 1}
        - {name: 3x3, side: 9, depth: 8, filter: 3, stride: 1, dilation: 1}
        - {name: 3x3_deep, side: 9, depth: 32, filter: 3, stride: 1, dilation: 1}
        - {name: first_layer, side: 18, depth: 3, filter: 3, stride: 2, dilation: 1}
        - {name: 5x5, side: 9, depth: 4, filter: 5, stride: 1, dilation: 1}
        - {name: dilated, side: 9, depth: 8, filter: 3, stride: 1, dilation: 2}
    inputs:
      image: {shape: [1, $kernel.side, $kernel.side, $kernel.depth]}
    constants:
      filter: {shape: [32, $kernel.filter, $kernel.filter, $kernel.depth]}
      bias: {shape: [32]}
    params: {padding: same, stride: $kernel.stride, dilation: $kernel.dilation}
    variations: [nchw, quant8, per_channel]

  - name: single_products
    description: >
      Each result is one product, so its bound is narrow enough to show fewer bits than float16 has,
      as in bfloat16.
    tagged: {smoke: ["relaxed"]}
    op: CONV_2D
    inputs:
      image: {shape: [1, 8, 9, 1], data: {uniform: [16, 20]}}
    constants:
      filter: {shape: [64, 1, 1, 1], data: {uniform: [4, 5]}}
      bias: {shape: [64], data: {fill: 0}}
    variations: [relaxed, float16]

  - name: large_result
    description: A result of over a megabyte, which outgrows fast memory.
    tagged: {smoke: ["quant8"]}
    op: CONV_2D
    inputs:
      image: {shape: [1, 131, 127, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [17, 3, 3, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [17], data: {integers: [-20, 20]}}
    params: {padding: same}
    variations: [quant8]

  - name: lowest_values
    description: >
      The input and the filter both hold the lowest stored value. Two such products overflow a
      16-bit pair sum.
    tagged: {smoke: ["quant=quant8", "quant=quant8_signed"]}
    op: CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 128, values: [0, 0, 0, 200]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: 0, values: [-128, -128, -128, 72]}
    inputs:
      image:
        type: $quant.type
        shape: [1, 4, 4, 16]
        scale: 0.01
        zero_point: $quant.zero
        data: {choice: $quant.values}
    constants:
      filter:
        type: $quant.type
        shape: [8, 1, 1, 16]
        scale: 0.01
        zero_point: $quant.zero
        data: {choice: $quant.values}
      bias: {type: int32, shape: [8], data: {integers: [-20, 20]}}
    outputs:
      result: {scale: 0.25, zero_point: $quant.zero}

  - name: no_batches
    description: An empty batch gives an empty result.
    tagged: {smoke: ["quant8"]}
    inputs:
      whole: {shape: [1, 4, 5, 2]}
    constants:
      filter: {shape: [3, 2, 2, 2]}
      bias: {shape: [3]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: [0, 4, 5, 2]}, outputs: [none]}
      - {op: CONV_2D, inputs: [none, filter, bias], params: {}, outputs: [result]}
    variations: [float16, quant8, quant8_signed]

  - name: combined
    description: >
      Every parameter is off its default and unequal in height and width, with odd counts of batches
      past 4 and of channels past 16 or 64. The large form has sides past 256.
    tagged: {smoke: ["form=explicit", "form=explicit,quant8,shared_constants", "form=same,nchw,constants_as_inputs", "form=same,nchw,per_channel", "form=large,quant8"]}
    op: CONV_2D
    matrix:
      form:
        - name: explicit
          image: [5, 8, 11, 67]
          filter: [69, 3, 4, 67]
          weights: {choice: [-0.5, 0, 0, 0, 0.25, 0.25]}
          bias: [69]
          padding: {top: 2, bottom: 1, left: 0, right: 3}
          stride: {height: 2, width: 3}
          dilation: 1
          activation: relu6
        - name: same
          image: [5, 10, 13, 19]
          filter: [35, 2, 5, 19]
          weights: {choice: [-0.25, 0, 0, 0, 0, 0.25]}
          bias: [35]
          padding: same
          stride: {height: 3, width: 2}
          dilation: {height: 3, width: 2}
          activation: relu1
        - name: large
          image: [1, 259, 261, 1]
          filter: [1, 2, 3, 1]
          weights: {repeat: [1, -0.5, 1.5, 0.25, -0.75, 0.75, 2]}
          bias: [1]
          padding: same
          stride: 1
          dilation: 1
          activation: relu
    inputs:
      image: {shape: $form.image, data: {choice: [-1, -0.5, 0, 0, 0.5, 1.5]}}
    constants:
      filter: {shape: $form.filter, data: $form.weights}
      bias: {shape: $form.bias, data: {choice: [-0.5, 0.25, 0.5, 0.75]}}
    params:
      padding: $form.padding
      stride: $form.stride
      dilation: $form.dilation
      activation: $form.activation
    variations:
      - [nchw]
      - [quant8, per_channel]
      - [constants_as_inputs, shared_constants]
