cases:
  - name: worked
    description: The second operand is broadcast over the first one's rows.
    op: ADD
    inputs:
      a: {data: [[1, 2], [3, -4]]}
      b: {data: [10, 0.5]}
    expect: [[11, 2.5], [13, -3.5]]

  - name: worked_quantized
    description: The operands stand for -3, 0, 2.5, 10 and 1, 0, 1, 2, and the results for -2, 0, 3.5, 12.
    op: ADD
    inputs:
      a: {type: quant8_asymm, scale: 0.5, zero_point: 10, data: [4, 10, 15, 30]}
      b: {type: quant8_asymm, scale: 0.25, zero_point: 0, data: [4, 0, 4, 8]}
    outputs:
      result: {scale: 0.5, zero_point: 128, expect: [124, 128, 135, 152]}

  - name: same_shape
    description: The plainest use, in every type.
    op: ADD
    inputs:
      a: {shape: [1, 2, 2, 2]}
      b: {shape: [1, 2, 2, 2]}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: broadcast
    description: Either operand may be the smaller one, along any axis or in rank.
    op: ADD
    matrix:
      shapes:
        - {name: channels, a: [1, 2, 2, 2], b: [1, 1, 1, 2]}
        - {name: channels_first, a: [1, 1, 1, 2], b: [1, 2, 2, 2]}
        - {name: vector, a: [2, 3, 4, 5], b: [5]}
        - {name: vector_first, a: [5], b: [2, 3, 4, 5]}
        - {name: rows, a: [2, 3, 4, 5], b: [2, 3, 1, 5]}
        - {name: rows_first, a: [2, 3, 1, 5], b: [2, 3, 4, 5]}
        - {name: columns, a: [2, 3, 4, 5], b: [2, 1, 4, 5]}
        - {name: columns_first, a: [2, 1, 4, 5], b: [2, 3, 4, 5]}
        - {name: batches, a: [5, 3, 4, 2], b: [1, 3, 4, 2]}
        - {name: batches_first, a: [1, 3, 4, 2], b: [5, 3, 4, 2]}
        - {name: pixels, a: [2, 3, 4, 5], b: [2, 3, 4, 1]}
        - {name: pixels_first, a: [2, 3, 4, 1], b: [2, 3, 4, 5]}
        - {name: excitation, a: [2, 3, 4, 17], b: [2, 1, 1, 17]}
        - {name: excitation_first, a: [2, 1, 1, 17], b: [2, 3, 4, 17]}
        - {name: single_value, a: [3, 17], b: [1]}
        - {name: single_value_first, a: [1], b: [3, 17]}
        - {name: both, a: [5, 4, 3, 1], b: [4, 1, 2]}
        - {name: both_first, a: [4, 1, 2], b: [5, 4, 3, 1]}
        - {name: outer, a: [9, 1], b: [1, 7]}
        - {name: outer_first, a: [1, 7], b: [9, 1]}
        - {name: square, a: [4, 4, 4, 4], b: [4, 1]}
        - {name: square_first, a: [4, 1], b: [4, 4, 4, 4]}
        - {name: higher_rank, a: [3, 5], b: [1, 1, 1, 5]}
        - {name: higher_rank_first, a: [1, 1, 1, 5], b: [3, 5]}
        - {name: alternating, a: [2, 1, 4, 1], b: [1, 3, 1, 5]}
        - {name: alternating_first, a: [1, 3, 1, 5], b: [2, 1, 4, 1]}
    inputs:
      a: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      b: {shape: $shapes.b, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["shapes=both_first,float16", "shapes=excitation_first,quant8"]}

  - name: ranks
    description: Every rank, single elements, and batches that hold different data.
    op: ADD
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2]]
    inputs:
      a: {shape: $shape, data: {uniform: [-4, 4]}}
      b: {shape: $shape, data: {uniform: [-3, 3]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: tails
    description: >
      Channel counts on both sides of each vector width. Broadcasting has loops of its own.
    op: ADD
    matrix:
      channels: [1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 129, 255, 257]
      height: [3, 1]
    inputs:
      a: {shape: [1, 3, 1, $channels], data: {uniform: [-4, 4]}}
      b: {shape: [1, $height, 1, $channels], data: {uniform: [-3, 3]}}
    variations: [float16, quant8, quant8_signed]
    tagged: {smoke: ["channels=65,height=3,quant8_signed"]}

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: ADD
    matrix:
      shapes:
        - {name: row, a: [2, 1025], b: [1025]}
        - {name: column, a: [4099, 2], b: [4099, 1]}
        - {name: vector, a: [65539], b: [65539]}
        - {name: image, a: [1, 57, 55, 24], b: [1, 1, 1, 24]}
    inputs:
      a: {shape: $shapes.a, data: {uniform: [-4, 4]}}
      b: {shape: $shapes.b, data: {uniform: [-3, 3]}}
    variations: [float16, quant8]

  - name: constant_second
    description: Drivers prepare a constant ahead of time. Above 128 bytes NNAPI doesn't copy it.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      a: {shape: [2, 67], data: {uniform: [-4, 4]}}
    constants:
      b: {shape: $shape, data: {uniform: [-3, 3]}}
    operations:
      - {op: ADD, inputs: [a, b], outputs: [result]}
    variations:
      - [shared_constants]
      - [float16, quant8]

  - name: constant_first
    description: >
      Drivers prepare a constant ahead of time, and may swap the operands to put it second.
    matrix:
      shape: [[1], [67], [2, 67]]
    inputs:
      b: {shape: [2, 67], data: {uniform: [-3, 3]}}
    constants:
      a: {shape: $shape, data: {uniform: [-4, 4]}}
    operations:
      - {op: ADD, inputs: [a, b], outputs: [result]}
    variations:
      - [shared_constants]
      - [float16, quant8]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: ADD
    inputs:
      a: {shape: [2, 3, 4, 5], data: {uniform: [-4, 4]}}
      b: {shape: [3, 1, 5], data: {uniform: [-3, 3]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: same_tensor
    description: One tensor is both operands, so working in place would spoil it.
    inputs:
      x: {shape: [3, 17], data: {uniform: [1, 4]}}
    operations:
      - {op: ADD, inputs: [x, x], outputs: [result]}
    variations: [float16, int32, quant8, quant8_signed]

  - name: activation
    description: Results lie beyond both ends of every activation, with and without broadcasting.
    op: ADD
    matrix:
      shape: [[2, 3, 17], [3, 1]]
    inputs:
      a: {shape: [2, 3, 17], data: {uniform: [-7, 7]}}
      b: {shape: $shape, data: {repeat: [-1.5, 0.75, 2, -0.5]}}
    variations:
      - [relu, relu1, relu6]
      - [relaxed, float16, quant8, quant8_signed]
    tagged: {smoke: ["shape=3x1,relu6", "shape=2x3x17,relu1,quant8_signed"]}

  - name: magnitudes
    description: >
      Operands or results lie outside float16's range, which only a relaxed model may assume.
    op: ADD
    matrix:
      size:
        - {name: large, a: [-100000.0, 100000.0], b: [-100000.0, 100000.0]}
        - {name: huge, a: [-1e37, 1e37], b: [-1e37, 1e37]}
        - {name: cancelling, a: [1000, 1001], b: [-1001, -1000]}
    inputs:
      a: {shape: [3, 33], data: {uniform: $size.a}}
      b: {shape: [3, 33], data: {uniform: $size.b}}
    tagged: {smoke: ["size=large"]}

  - name: float16_range
    description: Results come near float16's greatest number, far past any fixed-point format.
    op: ADD
    inputs:
      a: {shape: [3, 33], data: {uniform: [-30000, 30000]}}
      b: {shape: [33], data: {uniform: [-30000, 30000]}}
    variations: [relaxed, float16]

  - name: large_integers
    description: Float32 can't hold these results, and neither can 16 bits the operands.
    op: ADD
    matrix:
      shape: [[3, 17], [17]]
    inputs:
      a: {type: int32, shape: [3, 17], data: {integers: [-1000000000, 1000000000]}}
      b: {type: int32, shape: $shape, data: {integers: [-1000000000, 1000000000]}}
    tagged: {smoke: ["shape=17"]}

  - name: zero_points
    description: >
      Each tensor has its own zero point, out to the ends of the range, where offsets need 9 bits.
    op: ADD
    matrix:
      zero:
        - {name: lowest, a: 0, b: 0, result: 0}
        - {name: highest, a: 255, b: 255, result: 255}
        - {name: opposed, a: 0, b: 255, result: 128}
        - {name: opposed_first, a: 255, b: 0, result: 128}
        - {name: result_low, a: 128, b: 120, result: 12}
        - {name: result_high, a: 131, b: 128, result: 243}
    inputs:
      a: {type: quant8_asymm, shape: [5, 33], scale: 0.05, zero_point: $zero.a}
      b: {type: quant8_asymm, shape: [5, 33], scale: 0.03, zero_point: $zero.b}
    outputs:
      result: {scale: 0.07, zero_point: $zero.result}
    variations: [quant8_signed]
    tagged: {smoke: ["zero=opposed"]}

  - name: scales
    description: >
      Scales far apart, alike, or tiny. A result too big for its range must stick at an end, not
      wrap.
    op: ADD
    matrix:
      scale:
        - {name: equal, a: 0.05, b: 0.05, result: 0.05}
        - {name: a_coarse, a: 1, b: 0.004, result: 0.9}
        - {name: b_coarse, a: 0.004, b: 1, result: 0.9}
        - {name: saturating, a: 0.05, b: 0.01, result: 0.01}
        - {name: result_coarse, a: 0.01, b: 0.013, result: 0.09}
        - {name: tiny, a: 1e-6, b: 3e-6, result: 2.5e-6}
        - {name: huge, a: 300, b: 700, result: 900}
        - {name: powers_of_two, a: 0.5, b: 0.125, result: 0.25}
      rows: [5, 1]
    inputs:
      a: {type: quant8_asymm, shape: [5, 33], scale: $scale.a, zero_point: 120}
      b: {type: quant8_asymm, shape: [$rows, 33], scale: $scale.b, zero_point: 135}
    outputs:
      result: {scale: $scale.result, zero_point: 125}
    variations: [quant8_signed]
    tagged: {smoke: ["scale=saturating,rows=1,quant8_signed", "scale=a_coarse,rows=5"]}

  - name: rounding
    description: Enough results on each side of zero to tell truncation from rounding.
    op: ADD
    matrix:
      rows: [64, 1]
    inputs:
      a: {type: quant8_asymm, shape: [64, 65], scale: 0.0473, zero_point: 128}
      b: {type: quant8_asymm, shape: [$rows, 65], scale: 0.0319, zero_point: 128}
    outputs:
      result: {scale: 0.0711, zero_point: 128}
    variations: [quant8_signed]
    tagged: {smoke: ["rows=64"]}

  - name: quantized_activation
    description: >
      An activation's limits, in steps, may lie inside the output's range, or far outside 8 bits.
    tagged: {smoke: ["result=zero_high,relu6"]}
    op: ADD
    matrix:
      result:
        - {name: inside, scale: 0.07, zero_point: 100}
        - {name: fine, scale: 0.004, zero_point: 128}
        - {name: zero_high, scale: 0.05, zero_point: 230}
    inputs:
      a: {type: quant8_asymm, shape: [4, 33], scale: 0.05, zero_point: 120}
      b: {type: quant8_asymm, shape: [4, 33], scale: 0.03, zero_point: 135}
    outputs:
      result: {scale: $result.scale, zero_point: $result.zero_point}
    variations:
      - [relu, relu1, relu6]
      - [quant8_signed]

  - name: empty
    description: >
      A tensor with no elements gives a result with none. The other output must still be right.
    matrix:
      size: [[0, 3, 4, 5], [2, 3, 0, 5]]
    inputs:
      whole: {shape: [2, 3, 4, 5]}
    constants:
      b: {shape: [5], data: {uniform: [1, 2]}}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: $size}, outputs: [none]}
      - {op: ADD, inputs: [none, b], outputs: [nothing]}
      - {op: ADD, inputs: [whole, b], outputs: [result]}
    variations: [float16, quant8]

  - name: finer_operand
    description: >
      One scale is a thousand times the other. The coarse operand is zero, so the result is the fine
      one alone, which a short fixed-point shift would lose.
    tagged: {smoke: ["coarse=a", "coarse=b,quant8_signed"]}
    op: ADD
    matrix:
      coarse:
        - {name: a, a: 2, b: 0.002, a_data: {fill: 128}, b_data: {uniform: [0, 255]}}
        - {name: b, a: 0.002, b: 2, a_data: {uniform: [0, 255]}, b_data: {fill: 128}}
    inputs:
      a: {type: quant8_asymm, shape: [3, 17], scale: $coarse.a, zero_point: 128, data: $coarse.a_data}
      b: {type: quant8_asymm, shape: [3, 17], scale: $coarse.b, zero_point: 128, data: $coarse.b_data}
    outputs:
      result: {scale: 0.0025, zero_point: 128}
    variations: [quant8_signed]

  - name: combined
    description: >
      A constant is broadcast over more than 4 batches and 64 channels, under an activation. The
      large form has over 256 rows and 65,536 elements.
    tagged: {smoke: ["form=large", "form=both_broadcast,quant8,shared_constants"]}
    op: ADD
    matrix:
      form:
        - {name: large, a: [5, 3, 19, 259], b: [5, 1, 1, 259]}
        - {name: both_broadcast, a: [7, 1, 67], b: [5, 1, 3, 67]}
    inputs:
      a: {shape: $form.a, data: {uniform: [-2, 5]}}
    constants:
      b: {shape: $form.b, data: {uniform: [-1, 3]}}
    params: {activation: relu6}
    variations:
      - [quant8]
      - [shared_constants]
