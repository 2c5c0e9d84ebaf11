cases:
  - name: worked
    description: The first unit adds the three inputs. The second takes the last from the first, and adds 10.
    op: FULLY_CONNECTED
    inputs:
      rows: {data: [[1, 2, 3], [4, 6, 9]]}
    constants:
      weights: {data: [[1, 1, 1], [1, 0, -1]]}
      bias: {data: [0, 10]}
    expect: [[6, 8], [19, 5]]

  - name: flattening
    description: The weights' width decides where rows are cut, whatever the input's shape.
    tagged:
      smoke:
        - "shape=1x12x1x1,float16"
        - "shape=3x2x2x3,quant8"
    op: FULLY_CONNECTED
    matrix:
      shape: [[4, 12], [3, 8], [24, 1], [2, 2, 12], [2, 3, 4], [1, 4, 2, 3], [1, 12, 1, 1], [1, 1, 1, 12],
        [3, 2, 2, 3]]
    inputs:
      rows: {shape: $shape, data: {integers: [-3, 5]}}
    constants:
      weights: {shape: [5, 12], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: row_length
    description: >
      Rows on both sides of each vector width, and long ones. Their last few values must count. One
      row alone takes a kernel of its own.
    tagged: {smoke: ["length=129,rows=3,quant8"]}
    op: FULLY_CONNECTED
    matrix:
      length: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257, 1025]
      rows: [1, 3]
    inputs:
      rows: {shape: [$rows, $length], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      weights: {shape: [6, $length], data: {choice: [-2, 0, 0, 0, 1, 1]}}
      bias: {shape: [6], data: {integers: [-20, 20]}}
    variations: [float16, quant8]

  - name: units
    description: Units on both sides of each vector width, each with its own bias.
    tagged: {smoke: ["units=33,quant8_signed", "units=1001,quant8_signed"]}
    op: FULLY_CONNECTED
    matrix:
      units: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257, 1001, 4099]
    inputs:
      rows: {shape: [3, 8], data: {integers: [-3, 5]}}
    constants:
      weights: {shape: [$units, 8], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [$units], data: {integers: [-20, 20]}}
    variations: [float16, quant8_signed]

  - name: batches
    description: Rows that leave part of a tile.
    op: FULLY_CONNECTED
    matrix:
      rows: [2, 4, 5, 7, 8, 9, 17, 33, 65, 257, 1025]
    inputs:
      rows: {shape: [$rows, 17], data: {integers: [-3, 5]}}
    constants:
      weights: {shape: [9, 17], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [9], data: {integers: [-20, 20]}}
    variations: [float16, quant8]

  - name: large
    description: Sums and counts past 12 and 16 bits, and matrices that must be split.
    tagged: {smoke: ["size=2x4099x5"]}
    op: FULLY_CONNECTED
    matrix:
      size:
        - {rows: 2, length: 4099, units: 5}
        - {rows: 1, length: 65539, units: 3}
        - {rows: 65539, length: 2, units: 1}
        - {rows: 1, length: 2, units: 65539}
        - {rows: 67, length: 259, units: 131}
    inputs:
      rows: {shape: [$size.rows, $size.length], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      weights: {shape: [$size.units, $size.length], data: {choice: [-2, 0, 0, 0, 1, 1]}}
      bias: {shape: [$size.units], data: {integers: [-20, 20]}}
    variations: [quant8]

  - name: activation
    description: Results lie beyond both ends of every activation.
    tagged: {smoke: ["rows=5,relu1,quant8_signed", "rows=1,relu"]}
    op: FULLY_CONNECTED
    matrix:
      rows: [1, 5]
    inputs:
      rows: {shape: [$rows, 6], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      weights: {shape: [33, 6], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [33], data: {integers: [-2, 4]}}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, float16, quant8, quant8_signed]

  - name: precision_by_kernel
    description: >
      Each kind of kernel may lose precision, or round, in its own way. Small integers would hide
      that.
    op: FULLY_CONNECTED
    matrix:
      size:
        - {rows: 1, length: 32, units: 2049}
        - {rows: 33, length: 64, units: 65}
        - {rows: 17, length: 257, units: 129}
        - {rows: 1025, length: 5, units: 3}
    inputs:
      rows: {shape: [$size.rows, $size.length]}
    constants:
      weights: {shape: [$size.units, $size.length]}
      bias: {shape: [$size.units]}
    variations: [quant8]

  - name: single_products
    description: >
      Each result is one product, so its bound is narrow enough to show fewer bits than float16 has,
      as in bfloat16.
    tagged: {smoke: ["relaxed"]}
    op: FULLY_CONNECTED
    inputs:
      rows: {shape: [65, 1], data: {uniform: [16, 20]}}
    constants:
      weights: {shape: [64, 1], data: {uniform: [4, 5]}}
      bias: {shape: [64], data: {fill: 0}}
    variations: [relaxed, float16]

  - name: zero_points
    description: >
      Zero points at the ends of the range, in every combination. A value less its zero point needs
      9 bits.
    tagged: {smoke: ["zero=low_high"]}
    op: FULLY_CONNECTED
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
      rows: {type: $zero.type, shape: [7, 27], scale: 0.02, zero_point: $zero.input}
    constants:
      weights:
        type: $zero.type
        shape: [9, 27]
        scale: 0.01
        zero_point: $zero.weights
        data: {integers: [$zero.low, $zero.high]}
      bias: {type: int32, shape: [9], data: {integers: [-30000, 30000]}}
    outputs:
      result: {scale: 0.6, zero_point: $zero.output}
    variations: [constants_as_inputs]

  - name: multipliers
    description: >
      The factor from sums to output steps is below, at and above 1, and on both sides of a power of
      two. The larger ones saturate at both ends.
    tagged: {smoke: ["quant=quant8,output_scale=0.01"]}
    op: FULLY_CONNECTED
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, near: [117, 123]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, near: [-11, -5]}
      output_scale: [0.18, 0.1251, 0.125, 0.0625, 0.03, 0.01]
    inputs:
      rows:
        type: $quant.type
        shape: [7, 27]
        scale: 0.5
        zero_point: $quant.zero
        data: {integers: $quant.near}
    constants:
      weights:
        type: $quant.type
        shape: [9, 27]
        scale: 0.25
        zero_point: $quant.zero
        data: {integers: $quant.near}
      bias: {type: int32, shape: [9], data: {integers: [-20, 20]}}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: saturation
    description: >
      Many results lie far beyond either end of the output's range, and must not wrap. Some
      activations' limits lie beyond it too.
    op: FULLY_CONNECTED
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, zero: 120, weights: [1, 239]}
        - {name: quant8_signed, type: quant8_asymm_signed, zero: -8, weights: [-127, 111]}
      output_scale: [0.0004, 0.00001]
      activation: [none, relu1, relu6]
    inputs:
      rows: {type: $quant.type, shape: [7, 27], scale: 0.002, zero_point: $quant.zero}
    constants:
      weights:
        type: $quant.type
        shape: [9, 27]
        scale: 0.001
        zero_point: $quant.zero
        data: {integers: $quant.weights}
      bias: {type: int32, shape: [9], data: {integers: [-3000, 3000]}}
    params: {activation: $activation}
    outputs:
      result: {scale: $output_scale, zero_point: $quant.zero}

  - name: wide_accumulator
    description: Sums of 4,608 large products pass 2^24 with either sign, and so do the biases.
    tagged: {smoke: ["sum=negative"]}
    op: FULLY_CONNECTED
    matrix:
      sum:
        - {name: positive, type: quant8_asymm, zero: 0, inputs: [200, 255], low: 0, top: [200, 255]}
        - {name: negative, type: quant8_asymm, zero: 255, inputs: [1, 55], low: 0, top: [200, 255]}
        - {name: signed_positive, type: quant8_asymm_signed, zero: -128, inputs: [72, 127], low: -128, top: [72, 127]}
        - {name: signed_negative, type: quant8_asymm_signed, zero: 127, inputs: [-127, -72], low: -128, top: [72, 127]}
    inputs:
      rows:
        type: $sum.type
        shape: [2, 4608]
        scale: 0.01
        zero_point: $sum.zero
        data: {integers: $sum.inputs}
    constants:
      weights:
        type: $sum.type
        shape: [5, 4608]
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
    op: FULLY_CONNECTED
    inputs:
      rows: {shape: [64, 16]}
    constants:
      weights: {shape: [65, 16]}
      bias: {shape: [65], data: {uniform: [-0.1, 0.1]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: magnitudes
    description: >
      Float32 values beyond the range of float16, at either end. The last ones have more digits than
      it holds.
    tagged: {smoke: ["range=tiny_input"]}
    op: FULLY_CONNECTED
    matrix:
      range:
        - {name: large_input, input: [-1e6, 1e6], weights: [-1, 1]}
        - {name: large_sums, input: [100, 300], weights: [100, 300]}
        - {name: tiny_input, input: [-1e-9, 1e-9], weights: [-1e9, 1e9]}
        - {name: tiny_weights, input: [-1e12, 1e12], weights: [-1e-12, 1e-12]}
        - {name: close_together, input: [1000, 1001], weights: [-1, 1]}
    inputs:
      rows: {shape: [7, 27], data: {uniform: $range.input}}
    constants:
      weights: {shape: [9, 27], data: {uniform: $range.weights}}
      bias: {shape: [9]}

  - name: storage
    description: >
      Weights that arrive with each execution or lie in shared memory, and tensors that the driver
      holds itself.
    op: FULLY_CONNECTED
    inputs:
      rows: {shape: [7, 27], data: {integers: [-3, 5]}}
    constants:
      weights: {shape: [9, 27], data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [9], data: {integers: [-20, 20]}}
    variations:
      - [float16, quant8, quant8_signed]
      - [constants_as_inputs, shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: sparse_weights
    description: >
      Nearly all weights are zero, and so are some biases. A driver that compresses weights must
      keep their places.
    op: FULLY_CONNECTED
    inputs:
      rows: {shape: [7, 27], data: {integers: [-3, 5]}}
    constants:
      weights: {shape: [9, 27], data: {repeat: [0, 0, 0, 2, 0, 0, 0, 0, 0, 0, -1, 0, 0]}}
      bias: {shape: [9], data: {repeat: [0, 7, 0, -9]}}
    variations: [float16, quant8, quant8_signed]

  - name: no_batches
    description: An empty batch gives an empty result.
    inputs:
      whole: {shape: [2, 4]}
    constants:
      weights: {shape: [3, 4]}
      bias: {shape: [3]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0], size: [0, 4]}, outputs: [none]}
      - {op: FULLY_CONNECTED, inputs: [none, weights, bias], params: {}, outputs: [result]}
    variations: [float16, quant8, quant8_signed]

  - name: combined
    description: >
      An input of rank 4 is flattened into over 256 rows. There are odd counts of units and of terms
      past 64, and an activation.
    tagged: {smoke: ["constants_as_inputs", "quant8,shared_constants"]}
    op: FULLY_CONNECTED
    inputs:
      x: {shape: [7, 37, 1, 67], data: {choice: [-1, -0.5, 0, 0, 0.5, 1.5]}}
    constants:
      weights: {shape: [69, 67], data: {choice: [-0.5, 0, 0, 0, 0.25, 0.25]}}
      bias: {shape: [69], data: {choice: [-0.5, 0.25, 1, 2.5]}}
    params: {activation: relu6}
    variations:
      - [quant8]
      - [constants_as_inputs, shared_constants]
