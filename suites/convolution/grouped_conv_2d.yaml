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
    description: >
      Height is unlike width everywhere. Sums of small integers are the same in any order.
    tagged:
      smoke:
        - "padding=same,stride=2x3,nchw,float16"
        - "padding=2x0x0x1,stride=2x3,quant8"
    op: GROUPED_CONV_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      stride: [1, {height: 2, width: 3}]
    inputs:
      image: {shape: [2, 6, 7, 6], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [4, 3, 2, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [4], data: {integers: [-20, 20]}}
    params: {padding: $padding, stride: $stride, groups: 2}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: groups
    description: >
      From one group, which is CONV_2D, to one for each channel, which is depthwise. A group's
      channels start off a vector's boundary.
    tagged:
      smoke:
        - "split=3x5x15x21,side=3"
        - "split=17x2x34x51,side=1,per_channel"
    op: GROUPED_CONV_2D
    matrix:
      split:
        - {groups: 1, each: 6, in: 6, out: 5}
        - {groups: 2, each: 1, in: 2, out: 6}
        - {groups: 2, each: 8, in: 16, out: 16}
        - {groups: 2, each: 17, in: 34, out: 2}
        - {groups: 3, each: 2, in: 6, out: 12}
        - {groups: 3, each: 5, in: 15, out: 21}
        - {groups: 4, each: 4, in: 16, out: 16}
        - {groups: 6, each: 1, in: 6, out: 6}
        - {groups: 6, each: 1, in: 6, out: 12}
        - {groups: 8, each: 3, in: 24, out: 16}
        - {groups: 17, each: 2, in: 34, out: 51}
        - {groups: 32, each: 4, in: 128, out: 128}
      side: [1, 3]
    inputs:
      image: {shape: [2, 4, 5, $split.in], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [$split.out, $side, $side, $split.each], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [$split.out], data: {integers: [-20, 20]}}
    params: {padding: same, groups: $split.groups}
    variations: [float16, quant8, per_channel, nchw]

  - name: filters
    description: Filters of each usual size, on an even height and an odd width.
    op: GROUPED_CONV_2D
    matrix:
      filter:
        - {height: 1, width: 1}
        - {height: 3, width: 3}
        - {height: 5, width: 5}
        - {height: 7, width: 7}
        - {height: 1, width: 7}
        - {height: 4, width: 1}
      stride: [1, 2]
    inputs:
      image: {shape: [1, 8, 11, 4], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [6, $filter.height, $filter.width, 2], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [6], data: {integers: [-20, 20]}}
    params: {padding: same, stride: $stride, groups: 2}
    variations: [quant8_signed, nchw]

  - name: image_sizes
    description: >
      Batches, rows and columns that leave part of a tile, and images smaller than the filter.
    op: GROUPED_CONV_2D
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
      image: {shape: [$size.batches, $size.height, $size.width, 4], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [4, 3, 3, 2], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [4], data: {integers: [-20, 20]}}
    params: {padding: same, groups: 2}
    variations: [quant8]

  - name: activation
    description: Results lie beyond both ends of every activation, in every group.
    tagged: {smoke: ["relu6,quant8_signed"]}
    op: GROUPED_CONV_2D
    inputs:
      image: {shape: [2, 5, 6, 6], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      filter: {shape: [6, 2, 3, 2], data: {choice: [-1.5, -0.5, 0, 0.5, 0.5, 1]}}
      bias: {shape: [6], data: {integers: [-2, 4]}}
    params: {groups: 3}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed, per_channel]

  - name: zero_points
    description: >
      Zero points at the ends of the range, in every combination. A value less its zero point needs
      9 bits, and padding must hold the zero point.
    tagged: {smoke: ["zero=high_low"]}
    op: GROUPED_CONV_2D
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
      image: {type: $zero.type, shape: [2, 5, 6, 6], scale: 0.02, zero_point: $zero.input}
    constants:
      filter:
        type: $zero.type
        shape: [6, 3, 3, 3]
        scale: 0.01
        zero_point: $zero.weights
        data: {integers: [$zero.low, $zero.high]}
      bias: {type: int32, shape: [6], data: {integers: [-30000, 30000]}}
    params: {padding: same, groups: 2}
    outputs:
      result: {scale: 0.6, zero_point: $zero.output}
    variations: [nchw]

  - name: multipliers
    description: >
      The factor from sums to output steps is below, at and above 1, and on both sides of a power of
      two. The larger ones saturate at both ends.
    op: GROUPED_CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, near: [117, 123]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, near: [-11, -5]}
      output_scale: [0.18, 0.1251, 0.125, 0.0625, 0.03, 0.01]
    inputs:
      image:
        type: $quant.type
        shape: [2, 5, 6, 6]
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
    params: {padding: same, groups: 2}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: saturation
    description: >
      Many results lie far beyond either end of the output's range, and must not wrap. Some
      activations' limits lie beyond it too.
    op: GROUPED_CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, weights: [1, 239]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, weights: [-127, 111]}
      output_scale: [0.0004, 0.00001]
      activation: [none, relu1, relu6]
    inputs:
      image: {type: $quant.type, shape: [2, 5, 6, 6], scale: 0.002, zero_point: $quant.zero}
    constants:
      filter:
        type: $quant.type
        shape: [6, 3, 3, 3]
        scale: 0.001
        zero_point: $quant.zero
        data: {integers: $quant.weights}
      bias: {type: int32, shape: [6], data: {integers: [-3000, 3000]}}
    params: {padding: same, groups: 2, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: wide_accumulator
    description: Sums of 1,152 large products pass 2^24 with either sign, and so do the biases.
    op: GROUPED_CONV_2D
    matrix:
      sum:
        - {name: positive, type: quant8_asymm, zero: 0, inputs: [200, 255], low: 0, top: [200, 255]}
        - {name: negative, type: quant8_asymm, zero: 255, inputs: [1, 55], low: 0, top: [200, 255]}
        - {name: signed_positive, type: quant8_asymm_signed, zero: -128, inputs: [72, 127], low: -128, top: [72, 127]}
        - {name: signed_negative, type: quant8_asymm_signed, zero: 127, inputs: [-127, -72], low: -128, top: [72, 127]}
    inputs:
      image:
        type: $sum.type
        shape: [1, 3, 4, 256]
        scale: 0.01
        zero_point: $sum.zero
        data: {integers: $sum.inputs}
    constants:
      filter:
        type: $sum.type
        shape: [6, 3, 3, 128]
        scale: 0.01
        zero_point: $sum.low
        data: {integers: $sum.top}
      bias: {type: int32, shape: [6], data: {integers: [-23040000, 23040000]}}
    params: {groups: 2}
    outputs:
      result: {scale: 40, zero_point: $sum.zero}

  - name: precision
    description: >
      Thousands of short sums of random numbers. Their errors show float16 arithmetic where float32
      was asked for, and quantized results that are truncated.
    tagged: {smoke: ["quant8"]}
    op: GROUPED_CONV_2D
    inputs:
      image: {shape: [1, 16, 18, 8]}
    constants:
      filter: {shape: [16, 2, 2, 4]}
      bias: {shape: [16], data: {uniform: [-0.1, 0.1]}}
    params: {groups: 2}
    variations: [relaxed, float16, quant8, quant8_signed, per_channel]

  - name: magnitudes
    description: >
      Float32 values beyond the range of float16, at either end. The last ones have more digits than
      it holds.
    op: GROUPED_CONV_2D
    matrix:
      range:
        - {name: large_input, input: [-1e6, 1e6], weights: [-1, 1]}
        - {name: large_sums, input: [100, 300], weights: [100, 300]}
        - {name: tiny_input, input: [-1e-9, 1e-9], weights: [-1e9, 1e9]}
        - {name: tiny_weights, input: [-1e12, 1e12], weights: [-1e-12, 1e-12]}
        - {name: close_together, input: [1000, 1001], weights: [-1, 1]}
    inputs:
      image: {shape: [2, 5, 6, 6], data: {uniform: $range.input}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {uniform: $range.weights}}
      bias: {shape: [6]}
    params: {padding: same, groups: 2}

  - name: storage
    description: >
      Weights that arrive with each execution or lie in shared memory, and tensors that the driver
      holds itself.
    op: GROUPED_CONV_2D
    inputs:
      image: {shape: [2, 5, 6, 6], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [6], data: {integers: [-20, 20]}}
    params: {padding: same, groups: 2}
    variations:
      - [float16, quant8, quant8_signed, per_channel]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: sparse_weights
    description: >
      Nearly all weights are zero, and so are some biases. A driver that compresses weights must
      keep their places.
    op: GROUPED_CONV_2D
    inputs:
      image: {shape: [2, 5, 6, 6], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: [6, 3, 3, 3], data: {repeat: [0, 0, 0, 2, 0, 0, 0, 0, 0, 0, -1, 0, 0]}}
      bias: {shape: [6], data: {repeat: [0, 7, 0, -9]}}
    params: {padding: same, groups: 2}
    variations: [float16, quant8, quant8_signed, per_channel]

  - name: per_channel
    description: >
      The channels' scales lie far apart, so using one for another shows. Zero points are off
      center.
    tagged: {smoke: ["quant=quant8_signed,output_scale=0.2,activation=none,nchw"]}
    op: GROUPED_CONV_2D
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 100}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: 20}
      output_scale: [0.2, 0.02]
      activation: [none, relu6]
    inputs:
      image: {type: $quant.type, shape: [2, 5, 6, 6], scale: 0.02, zero_point: $quant.zero}
    constants:
      filter:
        type: quant8_symm_per_channel
        shape: [6, 3, 3, 3]
        channel_dim: 0
        channel_scales: [0.0005, 0.02, 0.004, 0.05, 0.001, 0.01]
      bias: {type: int32, shape: [6], data: {integers: [-30000, 30000]}}
    params: {padding: same, groups: 2, activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}
    variations:
      - [nchw]
      - [constants_as_inputs]

  - name: combined
    description: >
      Every parameter is off its default and unequal in height and width, with odd counts of batches
      past 4 and of channels past 16 or 64. The large form has sides past 256.
    tagged: {smoke: ["form=explicit", "form=explicit,quant8,shared_constants", "form=same,nchw,constants_as_inputs", "form=large,quant8"]}
    op: GROUPED_CONV_2D
    matrix:
      form:
        - name: explicit
          image: [5, 8, 11, 85]
          filter: [95, 3, 4, 17]
          weights: {choice: [-0.5, 0, 0, 0, 0.25, 0.25]}
          bias: [95]
          padding: {top: 2, bottom: 1, left: 0, right: 3}
          stride: {height: 2, width: 3}
          groups: 5
          activation: relu
        - name: same
          image: [5, 10, 13, 27]
          filter: [21, 2, 5, 9]
          weights: {choice: [-0.25, 0, 0, 0, 0, 0.25]}
          bias: [21]
          padding: same
          stride: {height: 3, width: 2}
          groups: 3
          activation: relu1
        - name: large
          image: [1, 259, 261, 2]
          filter: [2, 2, 3, 1]
          weights: {repeat: [1, -0.5, 1.5, 0.25, -0.75, 0.75, 2]}
          bias: [2]
          padding: same
          stride: {height: 1, width: 2}
          groups: 2
          activation: relu6
    inputs:
      image: {shape: $form.image, data: {choice: [-1, -0.5, 0, 0, 0.5, 1.5]}}
    constants:
      filter: {shape: $form.filter, data: $form.weights}
      bias: {shape: $form.bias, data: {choice: [-0.5, 0.25, 0.5, 0.75]}}
    params:
      padding: $form.padding
      stride: $form.stride
      groups: $form.groups
      activation: $form.activation
    variations:
      - [nchw]
      - [quant8, per_channel]
      - [constants_as_inputs, shared_constants]
