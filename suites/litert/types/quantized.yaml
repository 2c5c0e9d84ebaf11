definitions:
  types: &types
    - {name: uint8, type: quant8_asymm, scale: 0.03, zero_point: 100}
    - {name: int8, type: quant8_asymm_signed, scale: 0.021, zero_point: -7}
    - {name: int16, type: quant16_symm, scale: 0.00011, zero_point: 0}

cases:
  - name: requantize
    description: QUANTIZE converts between quantized types, and saturates.
    op: QUANTIZE
    matrix:
      from: *types
      to: *types
    inputs:
      input: {type: $from.type, shape: [3, 343], scale: $from.scale, zero_point: $from.zero_point}
    outputs:
      result: {type: $to.type, scale: $to.scale, zero_point: $to.zero_point}
    tagged: {smoke: ["from=uint8,to=int8", "from=int16,to=int8"]}

  - name: to_16_bits_and_back
    description: The ends of a 16-bit model. The largest inputs saturate.
    inputs:
      input: {shape: [3, 343], data: {uniform: [-4, 4]}}
    outputs:
      stored: {type: quant16_symm, scale: 0.0001}
      result: {type: float32}
    operations:
      - {op: QUANTIZE, inputs: [input], outputs: [stored]}
      - {op: DEQUANTIZE, inputs: [stored], outputs: [result]}

  - name: dequantized_weights
    description: Weights in float16 or 4 bits are widened before a float operation reads them.
    matrix:
      weights:
        - {name: float16, type: float16, scale: 0}
        - {name: int4, type: quant4_symm, scale: 0.125}
    inputs:
      rows: {shape: [3, 17]}
    constants:
      stored: {type: $weights.type, shape: [5, 17], scale: $weights.scale}
      bias: {shape: [5]}
    operations:
      - {op: DEQUANTIZE, inputs: [stored], outputs: [weights]}
      - {op: FULLY_CONNECTED, inputs: [rows, weights, bias], outputs: [result]}
    tagged: {smoke: ["weights=float16"]}

  - name: rescaling_activations
    description: On LiteRT, a clamp's result has a scale of its own.
    op: $op
    matrix:
      op: [RELU, RELU1, RELU6]
      type: *types
    inputs:
      input: {type: $type.type, shape: [2, 257], scale: $type.scale, zero_point: $type.zero_point}
    outputs:
      result: {scale: 0.0157}
    tagged: {smoke: ["op=RELU6,type=int8"]}

  - name: rescaling_mean
    description: The converter gives a mean a narrower range than its input.
    op: MEAN
    matrix:
      type: *types
      axes: [[1, 2], [3]]
    inputs:
      input: {type: $type.type, shape: [2, 3, 3, 17], scale: $type.scale, zero_point: $type.zero_point}
    params: {axes: $axes, keep_dims: true}
    outputs:
      result: {scale: 0.011}
    tagged: {smoke: ["type=int8,axes=1x2"]}

  - name: fine_product
    description: The multiplier is above 1, which NNAPI doesn't allow in MUL.
    op: MUL
    inputs:
      a: {type: quant8_asymm_signed, shape: [3, 17], scale: 0.5, zero_point: 1, data: {integers: [-5, 7]}}
      b: {type: quant8_asymm_signed, shape: [17], scale: 0.5, data: {integers: [-6, 6]}}
    outputs:
      result: {scale: 0.11}

  - name: elu
    description: Every stored value.
    op: ELU
    inputs:
      input: {data: {range: [-4, 4, 0.03125]}}
    variations: [quant8_signed]

  - name: log_softmax
    description: The result's range ends at -16, where far classes saturate.
    op: LOG_SOFTMAX
    matrix:
      peak: [2, 12]
    inputs:
      logits: {shape: [3, 17], data: {uniform: [-9, $peak]}}
    variations: [quant8, quant8_signed]

  - name: dense_by_channel
    description: Int8 units each have their own scale, which NNAPI allows only in convolutions.
    op: FULLY_CONNECTED
    matrix:
      size: [{rows: 1, length: 34, units: 9}, {rows: 5, length: 130, units: 33}]
    inputs:
      rows: {type: quant8_asymm_signed, shape: [$size.rows, $size.length], scale: 0.008, zero_point: -9}
    constants:
      weights:
        type: quant8_symm_per_channel
        shape: [$size.units, $size.length]
        channel_scales: {uniform: [0.001, 0.008]}
        data: {integers: [-127, 127]}
      bias: {type: int32, shape: [$size.units], data: {integers: [-9000, 9000]}}
    outputs:
      result: {scale: 0.05, zero_point: 5}
    variations: [[int4], [relu]]
    tagged: {smoke: ["size=5x130x33", "size=1x34x9,int4"]}

  - name: four_bit_filters
    description: Int8 images with filters of 4 bits, two to a byte, and an odd number of them.
    op: $layer.op
    matrix:
      layer:
        - {name: plain, op: CONV_2D, shape: [5, 3, 3, 5], dim: 0}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, shape: [1, 3, 3, 5], dim: 3}
    inputs:
      image: {type: quant8_asymm_signed, shape: [1, 6, 7, 5], scale: 0.008, zero_point: -9}
    constants:
      filter: {type: quant4_symm, shape: $layer.shape, channel_scales: {uniform: [0.03, 0.14]}, channel_dim: $layer.dim}
      bias: {type: int32, shape: [5], data: {integers: [-900, 900]}}
    params: {padding: same}
    outputs:
      result: {scale: 0.04}

  - name: no_bias
    description: A layer without a bias takes another path through most kernels.
    op: $layer.op
    matrix:
      layer:
        - {name: dense, op: FULLY_CONNECTED, shape: [9, 5], params: {}}
        - {name: plain, op: CONV_2D, shape: [9, 3, 3, 5], params: {padding: same}}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, shape: [1, 3, 3, 5], params: {padding: same}}
        - {name: transposed, op: TRANSPOSE_CONV_2D, shape: [9, 3, 3, 5], params: {padding: 0}}
    inputs:
      image: {shape: [1, 6, 7, 5], data: {integers: [-3, 5]}}
    constants:
      weights: {shape: $layer.shape, data: {choice: [-3, -1, 0, 1, 1, 2]}}
      bias: {shape: [0], omitted: true}
    params: $layer.params
    variations: [relaxed, quant8_signed, quant16, dynamic_range]
    tagged: {smoke: ["layer=dense"]}
