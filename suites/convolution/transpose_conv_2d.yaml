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
    description: >
      Each side loses another amount. A stride beyond the filter leaves cells with only the bias.
    tagged:
      smoke:
        - "padding=2x1x0x1,stride=2x3,nchw,quant8"
        - "padding=0,stride=2,float16"
    op: TRANSPOSE_CONV_2D
    matrix:
      padding: [0, {top: 2, bottom: 1, left: 0, right: 1}]
      stride: [1, 2, {height: 2, width: 3}]
    inputs:
      image: {shape: [2, 4, 5, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [5, 3, 2, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $stride}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: implicit_padding
    description: Several output shapes convolve to the same input, and each has its own padding.
    tagged: {smoke: ["output=same_smallest", "output=valid,quant8"]}
    op: TRANSPOSE_CONV_2D
    matrix:
      output:
        - {name: same_largest, padding: same, shape: [2, 8, 15, 2]}
        - {name: same_smallest, padding: same, shape: [2, 7, 13, 2]}
        - {name: same_between, padding: same, shape: [2, 8, 14, 2]}
        - {name: valid, padding: valid, shape: [2, 9, 16, 2]}
    inputs:
      image: {shape: [2, 4, 5, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [2, 3, 4, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [2], data: {integers: [-20, 20]}}
    params: {output_shape: $output.shape, padding: $output.padding, stride: {height: 2, width: 3}}
    variations: [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: implicit_padding_nchw
    description: The output's shape is in the order of the layout.
    tagged: {smoke: ["output=same_largest"]}
    op: TRANSPOSE_CONV_2D
    matrix:
      output:
        - {name: same_largest, padding: same, shape: [2, 2, 8, 15]}
        - {name: same_smallest, padding: same, shape: [2, 2, 7, 13]}
        - {name: same_between, padding: same, shape: [2, 2, 8, 14]}
        - {name: valid, padding: valid, shape: [2, 2, 9, 16]}
    inputs:
      image: {shape: [2, 3, 4, 5], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [2, 3, 4, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [2], data: {integers: [-20, 20]}}
    params:
      output_shape: $output.shape
      padding: $output.padding
      layout: nchw
      stride: {height: 2, width: 3}
    variations: [float16, quant8, quant8_signed]

  - name: upsampling
    description: The usual layers of a decoder, whose filters overlap, meet or leave gaps.
    tagged: {smoke: ["layer=4_by_2,per_channel"]}
    op: TRANSPOSE_CONV_2D
    matrix:
      layer:
        - {name: 1_by_1, side: 1, stride: 1, output: [1, 5, 6, 3]}
        - {name: 3_by_1, side: 3, stride: 1, output: [1, 5, 6, 3]}
        - {name: 4_by_1, side: 4, stride: 1, output: [1, 5, 6, 3]}
        - {name: 2_by_2, side: 2, stride: 2, output: [1, 10, 12, 3]}
        - {name: 3_by_2, side: 3, stride: 2, output: [1, 10, 12, 3]}
        - {name: 4_by_2, side: 4, stride: 2, output: [1, 10, 12, 3]}
        - {name: 5_by_2, side: 5, stride: 2, output: [1, 10, 12, 3]}
        - {name: 7_by_2, side: 7, stride: 2, output: [1, 10, 12, 3]}
        - {name: 3_by_3, side: 3, stride: 3, output: [1, 15, 18, 3]}
        - {name: 4_by_4, side: 4, stride: 4, output: [1, 20, 24, 3]}
        - {name: 8_by_4, side: 8, stride: 4, output: [1, 20, 24, 3]}
        - {name: 16_by_8, side: 16, stride: 8, output: [1, 40, 48, 3]}
    inputs:
      image: {shape: [1, 5, 6, 4], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      filter: {shape: [3, $layer.side, $layer.side, 4], data: {choice: [-2, 0, 0, 0, 1, 1]}}
      bias: {shape: [3], data: {integers: [-20, 20]}}
    params: {output_shape: $layer.output, padding: same, stride: $layer.stride}
    variations: [float16, quant8, quant8_signed, per_channel]

  - name: depths
    description: Channels on both sides of each vector width, coming in and going out.
    op: TRANSPOSE_CONV_2D
    matrix:
      depth:
        - {in: 1, out: 1}
        - {in: 1, out: 17}
        - {in: 3, out: 33}
        - {in: 4, out: 4}
        - {in: 5, out: 65}
        - {in: 7, out: 129}
        - {in: 8, out: 16}
        - {in: 9, out: 7}
        - {in: 15, out: 9}
        - {in: 17, out: 1}
        - {in: 31, out: 5}
        - {in: 33, out: 15}
        - {in: 65, out: 3}
        - {in: 129, out: 2}
        - {in: 257, out: 2}
        - {in: 2, out: 257}
    inputs:
      image: {shape: [1, 3, 4, $depth.in], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      filter: {shape: [$depth.out, 3, 3, $depth.in], data: {choice: [-2, 0, 0, 0, 1, 1]}}
      bias: {shape: [$depth.out], data: {integers: [-20, 20]}}
    params: {padding: 1, stride: 2}
    variations: [float16, quant8, per_channel]

  - name: image_sizes
    description: Batches, rows and columns that leave part of a tile.
    op: TRANSPOSE_CONV_2D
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
        - {batches: 1, height: 2, width: 1031}
        - {batches: 1, height: 4099, width: 1}
    inputs:
      image: {shape: [$size.batches, $size.height, $size.width, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [2, 3, 3, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [2], data: {integers: [-20, 20]}}
    params: {padding: {top: 0, bottom: 1, left: 1, right: 0}, stride: 2}
    variations: [quant8, nchw]

  - name: activation
    description: >
      The activation applies to whole sums, not to each of the overlapping parts, and to cells with
      only the bias.
    tagged: {smoke: ["stride=1,relu6"]}
    op: TRANSPOSE_CONV_2D
    matrix:
      stride: [1, 3]
    inputs:
      image: {shape: [1, 4, 5, 4], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter: {shape: [4, 2, 2, 4], data: {choice: [-1.5, -0.5, 0, 0.5, 0.5, 1]}}
      bias: {shape: [4], data: [-3, 4, 0, 7]}
    params: {padding: 0, stride: $stride}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed, per_channel]

  - name: zero_points
    description: >
      Zero points at the ends of the range, in every combination. A value less its zero point needs
      9 bits, and padding must hold the zero point.
    tagged: {smoke: ["zero=high_low"]}
    op: TRANSPOSE_CONV_2D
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
    params: {padding: 1}
    outputs:
      result: {scale: 0.6, zero_point: $zero.output}
    variations: [nchw]

  - name: multipliers
    description: >
      The factor from sums to output steps is below, at and above 1, and on both sides of a power of
      two. The larger ones saturate at both ends.
    op: TRANSPOSE_CONV_2D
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
    params: {padding: 1}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: saturation
    description: >
      Many results lie far beyond either end of the output's range, and must not wrap. Some
      activations' limits lie beyond it too.
    op: TRANSPOSE_CONV_2D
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
    params: {padding: 1, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: wide_accumulator
    description: Sums of 1,152 large products pass 2^24 with either sign, and so do the biases.
    op: TRANSPOSE_CONV_2D
    matrix:
      sum:
        - {name: positive, type: quant8_asymm, zero: 0, inputs: [200, 255], low: 0, top: [200, 255]}
        - {name: negative, type: quant8_asymm, zero: 255, inputs: [1, 55], low: 0, top: [200, 255]}
        - {name: signed_positive, type: quant8_asymm_signed, zero: -128, inputs: [72, 127], low: -128, top: [72, 127]}
        - {name: signed_negative, type: quant8_asymm_signed, zero: 127, inputs: [-127, -72], low: -128, top: [72, 127]}
    inputs:
      image:
        type: $sum.type
        shape: [1, 2, 3, 1152]
        scale: 0.01
        zero_point: $sum.zero
        data: {integers: $sum.inputs}
    constants:
      filter:
        type: $sum.type
        shape: [5, 2, 2, 1152]
        scale: 0.01
        zero_point: $sum.low
        data: {integers: $sum.top}
      bias: {type: int32, shape: [5], data: {integers: [-23040000, 23040000]}}
    params: {padding: 0, stride: 2}
    outputs:
      result: {scale: 40, zero_point: $sum.zero}

  - name: precision
    description: >
      Thousands of short sums of random numbers. Their errors show float16 arithmetic where float32
      was asked for, and quantized results that are truncated.
    tagged: {smoke: ["quant8"]}
    op: TRANSPOSE_CONV_2D
    inputs:
      image: {shape: [1, 12, 14, 8]}
    constants:
      filter: {shape: [8, 2, 2, 8]}
      bias: {shape: [8], data: {uniform: [-0.1, 0.1]}}
    params: {padding: 0, stride: 2}
    variations: [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: magnitudes
    description: >
      Float32 values beyond the range of float16, at either end. The last ones have more digits than
      it holds.
    op: TRANSPOSE_CONV_2D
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
    params: {padding: 1}

  - name: storage
    description: >
      Weights that arrive with each execution or lie in shared memory, and tensors that the driver
      holds itself.
    op: TRANSPOSE_CONV_2D
    inputs:
      image: {shape: [2, 5, 6, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [6], data: {integers: [-20, 20]}}
    params: {padding: 1}
    variations:
      - [float16, quant8, quant8_signed, per_channel]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: sparse_weights
    description: >
      Nearly all weights are zero, and so are some biases. A driver that compresses weights must
      keep their places.
    op: TRANSPOSE_CONV_2D
    inputs:
      image: {shape: [2, 5, 6, 3], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {repeat: [0, 0, 0, 2, 0, 0, 0, 0, 0, 0, -1, 0, 0]}}
      bias: {shape: [6], data: {repeat: [0, 7, 0, -9]}}
    params: {padding: 1}
    variations: [float16, quant8, quant8_signed, per_channel]

  - name: per_channel
    description: >
      The channels' scales lie far apart, so using one for another shows. Zero points are off
      center.
    tagged: {smoke: ["quant=quant8_signed,output_scale=0.2,activation=none,nchw"]}
    op: TRANSPOSE_CONV_2D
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
    params: {padding: 1, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}
    variations:
      - [nchw]
      - [constants_as_inputs]

  - name: cells_left_over
    description: >
      With `valid`, a convolution ignores the last row and column of this output shape, so here they
      hold only the bias.
    op: TRANSPOSE_CONV_2D
    inputs:
      image: {shape: [1, 3, 3, 2], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [2, 3, 3, 2], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [2], data: {integers: [-20, 20]}}
    params: {output_shape: [1, 8, 8, 2], padding: valid, stride: 2}
    variations: [quant8]

  - name: combined
    description: >
      Every parameter is off its default and unequal in height and width, with odd counts of batches
      past 4 and of channels past 16 or 64. The large form has sides past 256.
    tagged: {smoke: ["form=explicit", "form=explicit,quant8,shared_constants", "form=narrow,nchw,constants_as_inputs", "form=large,quant8"]}
    op: TRANSPOSE_CONV_2D
    matrix:
      form:
        - name: explicit
          image: [5, 3, 4, 67]
          filter: [69, 3, 4, 67]
          weights: {choice: [-0.5, 0, 0, 0, 0.25, 0.25]}
          bias: [69]
          padding: {top: 2, bottom: 1, left: 0, right: 3}
          stride: {height: 2, width: 3}
          activation: relu
        - name: narrow
          image: [5, 4, 5, 19]
          filter: [21, 5, 2, 19]
          weights: {choice: [-0.5, 0, 0, 0, 0.25, 0.25]}
          bias: [21]
          padding: {top: 1, bottom: 3, left: 1, right: 0}
          stride: {height: 3, width: 2}
          activation: relu1
        - name: large
          image: [1, 131, 87, 1]
          filter: [1, 3, 4, 1]
          weights: {repeat: [1, -0.5, 1.5, 0.25, -0.75, 0.75, 2]}
          bias: [1]
          padding: 0
          stride: {height: 2, width: 3}
          activation: relu6
    inputs:
      image: {shape: $form.image, data: {choice: [-1, -0.5, 0, 0, 0.5, 1.5]}}
    constants:
      filter: {shape: $form.filter, data: $form.weights}
      bias: {shape: $form.bias, data: {choice: [-0.5, 0.25, 0.5, 0.75]}}
    params:
      padding: $form.padding
      stride: $form.stride
      activation: $form.activation
    variations:
      - [nchw]
      - [quant8, per_channel]
      - [constants_as_inputs, shared_constants]
