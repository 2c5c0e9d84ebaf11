cases:
  - name: worked
    description: Each column becomes a vector.
    op: UNPACK
    inputs:
      x: {data: [[1, 2], [3, 4], [5, 6]]}
    params: {axis: 1}
    outputs:
      left: {expect: [1, 3, 5]}
      right: {expect: [2, 4, 6]}

  - name: sweep
    description: >
      Every axis with both signs. Along any but the first, each part is scattered through the input.
    op: UNPACK
    matrix:
      shape: [[5, 3], [2, 5, 3], [2, 5, 4, 3], [2, 3, 2, 5, 3]]
    inputs:
      x: {shape: $shape}
    params: {axis: -1}
    variations: [[float16, quant8_signed], [every_axis]]
    tagged: {smoke: ["shape=2x5x4x3,axis=1", "shape=2x5x3,quant8_signed"]}

  - name: to_scalars
    description: A vector, such as a shape, gives tensors of rank 0.
    op: UNPACK
    inputs:
      x: {shape: [4]}
    variations: [int32]

  - name: counts
    description: From one part to more than a kernel writes at once, each with a tail.
    op: UNPACK
    matrix:
      count: [1, 2, 4, 5, 9, 17]
    inputs:
      x: {shape: [2, $count, 33]}
    params: {axis: 1}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["count=17"]}

  - name: steps_of_a_sequence
    description: An unrolled loop takes its steps apart, and packs them in another order.
    inputs:
      x: {shape: [2, 3, 5]}
    operations:
      - {op: UNPACK, inputs: [x], params: {axis: 1}, outputs: [a, b, c]}
      - {op: PACK, inputs: [c, a], params: {axis: 2}, outputs: [y]}
    outputs: {y: {}, b: {}}
    variations: [relaxed, float16]
    tagged: {smoke: ["relaxed"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: UNPACK
    matrix:
      size:
        - {name: long_rows, shape: [2, 65539], axis: 0}
        - {name: many_rows, shape: [4099, 2], axis: 1}
        - {name: channels, shape: [1, 3, 5, 1031], axis: 1}
    inputs:
      x: {shape: $size.shape}
    params: {axis: $size.axis}
    variations: [quant8]
    tagged: {smoke: ["size=long_rows"]}

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    op: UNPACK
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: int64, type: int64, scale: 0, zero: 0, data: {choice: [9007199254740993, -4294967297, 1]}}
        - {name: int16, type: int16, scale: 0, zero: 0, data: {integers: [-32768, 32767]}}
        - {name: int8, type: int8, scale: 0, zero: 0, data: {integers: [-128, 127]}}
        - {name: uint8, type: uint8, scale: 0, zero: 0, data: {integers: [0, 255]}}
        - {name: bool, type: bool, scale: 0, zero: 0, data: {choice: [true, false]}}
        - {name: quant8, type: quant8_asymm, scale: 0.1, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3, zero: -128, data: {integers: [-128, 127]}}
        - {name: quant16, type: quant16_symm, scale: 0.001, zero: 0, data: {integers: [-32768, 32767]}}
    inputs:
      x: {shape: [14, 3], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
    params: {axis: -1}
    tagged: {smoke: ["kind=int32", "kind=int64"]}

  - name: temporaries
    description: >
      Inside a graph a tensor has the back end's own layout, and its shape may not be told.
    op: UNPACK
    inputs:
      x: {shape: [2, 3, 4, 5]}
    params: {axis: -3}
    variations: [[internal_inputs, internal_outputs, unknown_shapes], [float16]]
