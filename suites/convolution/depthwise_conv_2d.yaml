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
    description: >
      Height is unlike width everywhere. Sums of small integers are the same in any order.
    tagged:
      smoke:
        - "padding=same,step=both,nchw,float16"
        - "padding=2x0x0x1,step=dilated"
    op: DEPTHWISE_CONV_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      step:
        - {name: dense, stride: 1, dilation: 1}
        - {name: strided, stride: {height: 2, width: 3}, dilation: 1}
        - {name: dilated, stride: 1, dilation: {height: 2, width: 3}}
        - {name: both, stride: {height: 3, width: 2}, dilation: {height: 2, width: 3}}
    inputs:
      image: {shape: [2, 8, 11, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 2, 6], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [6], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $step.stride, dilation: $step.dilation, multiplier: 2}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: filters
    description: >
      Drivers have a kernel for each usual filter and stride. The height is even and the width odd,
      so `same` pads them differently.
    tagged:
      smoke:
        - "filter=7x7,stride=1,padding=same,quant8"
        - "filter=3x3,stride=2,padding=same,quant8"
    op: DEPTHWISE_CONV_2D
    matrix:
      filter:
        - {height: 1, width: 1}
        - {height: 2, width: 2}
        - {height: 3, width: 3}
        - {height: 5, width: 5}
        - {height: 7, width: 7}
        - {height: 1, width: 7}
        - {height: 7, width: 1}
        - {height: 2, width: 5}
        - {height: 9, width: 9}
      stride: [1, 2, 3]
      padding: [same, valid]
    inputs:
      image: {shape: [1, 12, 15, 8], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, $filter.height, $filter.width, 8], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [8], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $stride}
    variations: [float16, quant8, per_channel]

  - name: same_in_nchw
    description: >
      The depth, the height and the width would each get other padding, so taking one for another
      shows.
    op: DEPTHWISE_CONV_2D
    matrix:
      side: [3, 5]
      stride: [2, 4]
    inputs:
      image: {shape: [2, 5, 6, 9], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, $side, $side, 5], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    params: {padding: same, stride: $stride, layout: nchw}
    variations: [float16, quant8]

  - name: wide_padding
    description: More than `same` would give, up to one less than the reach of the filter.
    op: DEPTHWISE_CONV_2D
    matrix:
      padding:
        - {top: 2, bottom: 0, left: 0, right: 2}
        - {top: 0, bottom: 2, left: 2, right: 0}
        - 2
      step:
        - {name: dense, stride: 1, dilation: 1}
        - {name: strided, stride: 2, dilation: 1}
        - {name: dilated, stride: 1, dilation: 2}
    inputs:
      image: {shape: [2, 5, 6, 4], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 3, 4], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [4], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $step.stride, dilation: $step.dilation}
    variations: [quant8, nchw]

  - name: padding_past_filter
    description: >
      The documentation sets no limit on padding. Where a window lies wholly on it, the result is
      the bias. A driver may decline this, but not claim it and fail.
    op: DEPTHWISE_CONV_2D
    inputs:
      image: {shape: [1, 4, 5, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 2, 2, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [3], data: {integers: [-20, 20]}}
    params: {padding: {top: 3, bottom: 0, left: 1, right: 2}}
    variations: [quant8]

  - name: dilation
    description: Large rates, at which most of the filter lies on padding.
    op: DEPTHWISE_CONV_2D
    matrix:
      rate: [2, 4, 6, 12]
    inputs:
      image: {shape: [1, 13, 10, 8], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 3, 8], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [8], data: {integers: [-20, 20]}}
    params: {padding: same, dilation: $rate}
    variations: [float16, quant8, quant8_signed]

  - name: depth
    description: Channels on both sides of each vector width, in the kernels that MobileNet uses.
    tagged:
      smoke:
        - "depth=17,stride=1"
        - "depth=129,stride=2,per_channel"
    op: DEPTHWISE_CONV_2D
    matrix:
      depth: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257, 1025]
      stride: [1, 2]
    inputs:
      image: {shape: [1, 5, 6, $depth], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 3, $depth], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [$depth], data: {integers: [-20, 20]}}
    params: {padding: same, stride: $stride}
    variations: [float16, quant8, per_channel]

  - name: multiplier
    description: The filters of one input channel stand side by side, and each has its own scale.
    tagged: {smoke: ["depth=5x7x35,stride=2,quant8_signed,per_channel"]}
    op: DEPTHWISE_CONV_2D
    matrix:
      depth:
        - {in: 1, multiplier: 8, out: 8}
        - {in: 1, multiplier: 32, out: 32}
        - {in: 2, multiplier: 2, out: 4}
        - {in: 3, multiplier: 3, out: 9}
        - {in: 4, multiplier: 4, out: 16}
        - {in: 8, multiplier: 2, out: 16}
        - {in: 5, multiplier: 7, out: 35}
        - {in: 2, multiplier: 17, out: 34}
      stride: [1, 2]
    inputs:
      image: {shape: [2, 4, 5, $depth.in], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 3, $depth.out], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [$depth.out], data: {integers: [-20, 20]}}
    params: {padding: same, stride: $stride, multiplier: $depth.multiplier}
    variations:
      - [quant8_signed]
      - [per_channel]

  - name: image_sizes
    description: >
      Batches, rows and columns that leave part of a tile, and images smaller than the filter.
    op: DEPTHWISE_CONV_2D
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
      stride: [1, 2]
    inputs:
      image: {shape: [$size.batches, $size.height, $size.width, 8], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 3, 3, 8], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [8], data: {integers: [-20, 20]}}
    params: {padding: same, stride: $stride}
    variations: [quant8, nchw]

  - name: large
    description: Sides and counts past 8, 10, 12 and 16 bits, and an image that must be split.
    op: DEPTHWISE_CONV_2D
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
      filter: {shape: [1, 3, 3, 2], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [2], data: {integers: [-20, 20]}}
    params: {padding: same}
    variations: [quant8]

  - name: activation
    description: Results lie beyond both ends of every activation, in each kind of kernel.
    tagged: {smoke: ["window=3x3,relu6,quant8_signed"]}
    op: DEPTHWISE_CONV_2D
    matrix:
      window:
        - {name: 3x3, height: 3, width: 3, padding: same, stride: 1}
        - {name: strided, height: 3, width: 2, padding: {top: 1, bottom: 0, left: 0, right: 1}, stride: 2}
    inputs:
      image: {shape: [2, 5, 6, 9], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter: {shape: [1, $window.height, $window.width, 9], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [9], data: {integers: [-2, 4]}}
    params: {padding: $window.padding, stride: $window.stride}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed, per_channel]

  - name: precision_by_kernel
    description: >
      Each kind of kernel may lose precision, or round, in its own way. Small integers would hide
      that.
    op: DEPTHWISE_CONV_2D
    matrix:
      kernel:
        - {name: 3x3, depth: 64, filter: 3, stride: 1, multiplier: 1}
        - {name: strided, depth: 64, filter: 3, stride: 2, multiplier: 1}
        - {name: 5x5, depth: 64, filter: 5, stride: 1, multiplier: 1}
        - {name: multiplied, depth: 8, filter: 3, stride: 2, multiplier: 8}
    inputs:
      image: {shape: [1, 13, 14, $kernel.depth]}
    constants:
      filter: {shape: [1, $kernel.filter, $kernel.filter, 64]}
      bias: {shape: [64]}
    params: {padding: same, stride: $kernel.stride, multiplier: $kernel.multiplier}
    variations: [quant8, per_channel]

  - name: single_products
    description: >
      Each result is one product, so its bound is narrow enough to show fewer bits than float16 has,
      as in bfloat16.
    op: DEPTHWISE_CONV_2D
    inputs:
      image: {shape: [1, 8, 9, 64], data: {uniform: [16, 20]}}
    constants:
      filter: {shape: [1, 1, 1, 64], data: {uniform: [4, 5]}}
      bias: {shape: [64], data: {fill: 0}}
    variations: [relaxed, float16]

  - name: zero_points
    description: >
      Zero points at the ends of the range, in every combination. A value less its zero point needs
      9 bits, and padding must hold the zero point.
    tagged: {smoke: ["zero=high_low"]}
    op: DEPTHWISE_CONV_2D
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
      image: {type: $zero.type, shape: [2, 7, 8, 6], scale: 0.02, zero_point: $zero.input}
    constants:
      filter:
        type: $zero.type
        shape: [1, 5, 5, 6]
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
    tagged: {smoke: ["quant=quant8,output_scale=0.03"]}
    op: DEPTHWISE_CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, near: [117, 123]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, near: [-11, -5]}
      output_scale: [0.18, 0.1251, 0.125, 0.0625, 0.03, 0.01]
    inputs:
      image:
        type: $quant.type
        shape: [2, 7, 8, 6]
        scale: 0.5
        zero_point: $quant.zero
        data: {integers: $quant.near}
    constants:
      filter:
        type: $quant.type
        shape: [1, 5, 5, 6]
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
    op: DEPTHWISE_CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, weights: [1, 239]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, weights: [-127, 111]}
      output_scale: [0.0004, 0.00001]
      activation: [none, relu1, relu6]
    inputs:
      image: {type: $quant.type, shape: [2, 7, 8, 6], scale: 0.002, zero_point: $quant.zero}
    constants:
      filter:
        type: $quant.type
        shape: [1, 5, 5, 6]
        scale: 0.001
        zero_point: $quant.zero
        data: {integers: $quant.weights}
      bias: {type: int32, shape: [6], data: {integers: [-3000, 3000]}}
    params: {padding: same, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: wide_accumulator
    description: Sums of 961 large products pass 2^24 with either sign, and so do the biases.
    tagged: {smoke: ["sum=negative"]}
    op: DEPTHWISE_CONV_2D
    matrix:
      sum:
        - {name: positive, type: quant8_asymm, zero: 0, inputs: [200, 255], low: 0, top: [200, 255]}
        - {name: negative, type: quant8_asymm, zero: 255, inputs: [1, 55], low: 0, top: [200, 255]}
        - {name: signed_positive, type: quant8_asymm_signed, zero: -128, inputs: [72, 127], low: -128, top: [72, 127]}
        - {name: signed_negative, type: quant8_asymm_signed, zero: 127, inputs: [-127, -72], low: -128, top: [72, 127]}
    inputs:
      image:
        type: $sum.type
        shape: [1, 31, 32, 5]
        scale: 0.01
        zero_point: $sum.zero
        data: {integers: $sum.inputs}
    constants:
      filter:
        type: $sum.type
        shape: [1, 31, 31, 5]
        scale: 0.01
        zero_point: $sum.low
        data: {integers: $sum.top}
      bias: {type: int32, shape: [5], data: {integers: [-19220000, 19220000]}}
    outputs:
      result: {scale: 34, zero_point: $sum.zero}

  - name: precision
    description: >
      Thousands of short sums of random numbers. Their errors show float16 arithmetic where float32
      was asked for, and quantized results that are truncated.
    tagged: {smoke: ["quant8_signed", ""]}
    op: DEPTHWISE_CONV_2D
    inputs:
      image: {shape: [1, 18, 20, 16]}
    constants:
      filter: {shape: [1, 3, 3, 16]}
      bias: {shape: [16], data: {uniform: [-0.1, 0.1]}}
    variations: [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: magnitudes
    description: >
      Float32 values beyond the range of float16, at either end. The last ones have more digits than
      it holds.
    op: DEPTHWISE_CONV_2D
    matrix:
      range:
        - {name: large_input, input: [-1e6, 1e6], weights: [-1, 1]}
        - {name: large_sums, input: [100, 300], weights: [100, 300]}
        - {name: tiny_input, input: [-1e-9, 1e-9], weights: [-1e9, 1e9]}
        - {name: tiny_weights, input: [-1e12, 1e12], weights: [-1e-12, 1e-12]}
        - {name: close_together, input: [1000, 1001], weights: [-1, 1]}
    inputs:
      image: {shape: [2, 7, 8, 6], data: {uniform: $range.input}}
    constants:
      filter: {shape: [1, 5, 5, 6], data: {uniform: $range.weights}}
      bias: {shape: [6]}
    params: {padding: same}

  - name: storage
    description: >
      Weights that arrive with each execution or lie in shared memory, and tensors that the driver
      holds itself.
    op: DEPTHWISE_CONV_2D
    inputs:
      image: {shape: [2, 7, 8, 6], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 5, 5, 6], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [6], data: {integers: [-20, 20]}}
    params: {padding: same}
    variations:
      - [float16, quant8, quant8_signed, per_channel]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: sparse_weights
    description: >
      Nearly all weights are zero, and so are some biases. A driver that compresses weights must
      keep their places.
    op: DEPTHWISE_CONV_2D
    inputs:
      image: {shape: [2, 7, 8, 6], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [1, 5, 5, 6], data: {repeat: [0, 0, 0, 2, 0, 0, 0, 0, 0, 0, -1, 0, 0]}}
      bias: {shape: [6], data: {repeat: [0, 7, 0, -9]}}
    params: {padding: same}
    variations: [float16, quant8, quant8_signed, per_channel]

  - name: per_channel
    description: >
      The channels' scales lie far apart, so using one for another shows. Zero points are off
      center.
    tagged: {smoke: ["quant=quant8_signed,output_scale=0.2,activation=none,nchw"]}
    op: DEPTHWISE_CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 100}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: 20}
      output_scale: [0.2, 0.02]
      activation: [none, relu6]
    inputs:
      image: {type: $quant.type, shape: [2, 7, 8, 6], scale: 0.02, zero_point: $quant.zero}
    constants:
      filter:
        type: quant8_symm_per_channel
        shape: [1, 5, 5, 6]
        channel_dim: 3
        channel_scales: [0.0005, 0.02, 0.004, 0.05, 0.001, 0.01]
      bias: {type: int32, shape: [6], data: {integers: [-30000, 30000]}}
    params: {padding: same, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}
    variations:
      - [nchw]
      - [constants_as_inputs]

  - name: combined
    description: >
      Every parameter is off its default and unequal in height and width, with odd counts of batches
      past 4 and of channels past 16 or 64. The large form has sides past 256.
    tagged: {smoke: ["form=explicit", "form=explicit,quant8,shared_constants", "form=same,nchw,constants_as_inputs", "form=same,nchw,per_channel", "form=large,quant8"]}
    op: DEPTHWISE_CONV_2D
    matrix:
      form:
        - name: explicit
          image: [5, 8, 11, 67]
          filter: [1, 3, 4, 201]
          weights: {choice: [-0.5, 0, 0, 0, 0.25, 0.25]}
          bias: [201]
          padding: {top: 2, bottom: 1, left: 0, right: 3}
          stride: {height: 2, width: 3}
          multiplier: 3
          dilation: 1
          activation: relu1
        - name: same
          image: [5, 10, 13, 19]
          filter: [1, 2, 5, 38]
          weights: {choice: [-0.5, 0, 0, 0, 0.25, 0.25]}
          bias: [38]
          padding: same
          stride: {height: 3, width: 2}
          multiplier: 2
          dilation: {height: 3, width: 2}
          activation: relu
        - name: large
          image: [1, 259, 261, 1]
          filter: [1, 2, 3, 1]
          weights: {repeat: [1, -0.5, 1.5, 0.25, -0.75, 0.75, 2]}
          bias: [1]
          padding: same
          stride: 1
          multiplier: 1
          dilation: 1
          activation: relu6
    inputs:
      image: {shape: $form.image, data: {choice: [-1, -0.5, 0, 0, 0.5, 1.5]}}
    constants:
      filter: {shape: $form.filter, data: $form.weights}
      bias: {shape: $form.bias, data: {choice: [-0.5, 0.25, 0.5, 0.75]}}
    params:
      padding: $form.padding
      stride: $form.stride
      multiplier: $form.multiplier
      dilation: $form.dilation
      activation: $form.activation
    variations:
      - [nchw]
      - [quant8, per_channel]
      - [constants_as_inputs, shared_constants]
