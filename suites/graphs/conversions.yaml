definitions:
  signs: &signs
    - {name: unsigned, type: quant8_asymm, low: 3, middle: 120, high: 250}
    - {name: signed, type: quant8_asymm_signed, low: -125, middle: -8, high: 122}
  middle: &middle {type: $sign.type, scale: 0.03125, zero_point: $sign.middle}

cases:
  - name: quantize_then_concatenate
    description: QUANTIZE writes straight into the joined tensor, at an offset and perhaps at another scale.
    matrix:
      sign: *signs
      axis: [0, 1, 2, 3]
      scale: [0.03125, 0.05]
      order: [{name: first, inputs: [q, other]}, {name: last, inputs: [other, q]}]
    inputs:
      x: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
      other: {<<: *middle, shape: [2, 3, 4, 5]}
    temporaries: {q: *middle}
    operations:
      - {op: QUANTIZE, inputs: [x], outputs: [q]}
      - {op: CONCATENATION, inputs: $order.inputs, params: {axis: $axis}, outputs: [y]}
    outputs: {y: {<<: *middle, scale: $scale}}
    tagged: {smoke: ["sign=unsigned,axis=3,scale=0.03125,order=last"]}

  - name: quantize_then_dequantize
    description: The pair doesn't cancel. Values are rounded to coarse steps, and saturate.
    matrix:
      sign: *signs
      scale: [0.01, 0.25]
    inputs: {x: {shape: [3, 37], data: {uniform: [-40, 40]}}}
    temporaries: {q: {<<: *middle, scale: $scale}}
    operations:
      - {op: QUANTIZE, inputs: [x], outputs: [q]}
      - {op: DEQUANTIZE, inputs: [q], outputs: [y]}
    variations: [relaxed, float16]
    tagged: {smoke: ["sign=signed,scale=0.25"]}

  - name: dequantize_then_quantize
    description: The pair becomes one change of scale, zero point and perhaps sign, which must saturate.
    matrix:
      sign: *signs
      to:
        - {name: unsigned, type: quant8_asymm, zero_point: 100}
        - {name: signed, type: quant8_asymm_signed, zero_point: 30}
      scale: [0.0125, 0.03125, 0.1]
    inputs: {x: {<<: *middle, shape: [5, 103]}}
    operations:
      - {op: DEQUANTIZE, inputs: [x], outputs: [real]}
      - {op: QUANTIZE, inputs: [real], outputs: [y]}
    outputs: {y: {type: $to.type, scale: $scale, zero_point: $to.zero_point}}
    tagged: {smoke: ["sign=unsigned,to=signed,scale=0.0125"]}

  - name: dequantized_weights
    description: A float layer reads constant weights through DEQUANTIZE, which a driver runs as it compiles.
    matrix:
      layer:
        - {name: conv, op: CONV_2D, filter: [3, 2, 2, 3]}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, filter: [1, 3, 3, 3]}
        - {name: dense, op: FULLY_CONNECTED, filter: [3, 12]}
      weights:
        - {name: unsigned, type: quant8_asymm, zero_point: 100}
        - {name: signed, type: quant8_asymm_signed, zero_point: -20}
        - {name: symmetric, type: quant8_symm, zero_point: 0}
    inputs: {x: {shape: [2, 5, 4, 3]}}
    constants:
      stored: {type: $weights.type, shape: $layer.filter, scale: 0.0078125, zero_point: $weights.zero_point}
      bias: {shape: [3]}
    operations:
      - {op: DEQUANTIZE, inputs: [stored], outputs: [filter]}
      - {op: $layer.op, inputs: [x, filter, bias], outputs: [y]}
    variations: [[relaxed, float16], [shared_constants]]
    tagged: {smoke: ["layer=conv,weights=unsigned,shared_constants"]}

  - name: float_model_with_quantized_core
    description: Conversions at both ends are moved into the layer's first and last steps.
    matrix:
      sign: *signs
      layer:
        - {name: conv, op: CONV_2D, filter: [3, 1, 2, 3]}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, filter: [1, 2, 2, 3]}
        - {name: dense, op: FULLY_CONNECTED, filter: [3, 6]}
    inputs: {x: {shape: [2, 5, 4, 3], data: {uniform: [-4, 4]}}}
    constants:
      filter: {<<: *middle, shape: $layer.filter, scale: 0.0078125, data: {integers: [20, 127]}}
      bias: {type: int32, data: [900, -2000, 40]}
    temporaries: {q: *middle, sums: {<<: *middle, scale: 0.04}}
    operations:
      - {op: QUANTIZE, inputs: [x], outputs: [q]}
      - {op: $layer.op, inputs: [q, filter, bias], outputs: [sums]}
      - {op: DEQUANTIZE, inputs: [sums], outputs: [y]}
    variations: [relaxed]
    tagged: {smoke: ["sign=signed,layer=conv"]}

  - name: dequantize_then_float
    description: A float operation reads a quantized input, whose zero point must be gone by then.
    matrix:
      sign: *signs
      then:
        - {name: relu, op: RELU, params: {}}
        - {name: pad, op: PAD, params: {paddings: [[0, 0], [1, 0], [0, 2], [0, 0]]}}
        - {name: pool, op: AVERAGE_POOL_2D, params: {filter: 2, padding: same}}
        - {name: softmax, op: SOFTMAX, params: {}}
        - {name: mean, op: MEAN, params: {axes: [1, 2]}}
    inputs: {x: {<<: *middle, shape: [2, 3, 4, 5]}}
    operations:
      - {op: DEQUANTIZE, inputs: [x], outputs: [real]}
      - {op: $then.op, inputs: [real], params: $then.params, outputs: [y]}
    variations: [float16]

  - name: saturated_intermediate
    description: A temporary's narrow range is the only clamp, as converters leave it after dropping a RELU6.
    matrix:
      sign: *signs
      first: [ADD, SUB, MUL]
    inputs:
      a: {<<: *middle, shape: [4, 33]}
      b: {<<: *middle, shape: [4, 33]}
      c: {<<: *middle, shape: [4, 33]}
    temporaries: {narrow: {type: $sign.type, scale: 0.0125, zero_point: $sign.low}}
    operations:
      - {op: $first, inputs: [a, b], outputs: [narrow]}
      - {op: ADD, inputs: [narrow, c], outputs: [y]}
    outputs: {y: {<<: *middle, scale: 0.05}}
    tagged: {smoke: ["sign=unsigned,first=ADD"]}

  - name: cast_there_and_back
    description: Two casts don't cancel where the type between them drops fractions or saturates.
    matrix:
      through: [int32, quant8_asymm]
    inputs: {x: {shape: [3, 43], data: {range: [-20.375, 300, 2.5]}}}
    temporaries: {narrow: {type: $through}}
    operations:
      - {op: CAST, inputs: [x], outputs: [narrow]}
      - {op: CAST, inputs: [narrow], outputs: [y]}
    outputs: {y: {type: float32}}
    variations: [float16]
