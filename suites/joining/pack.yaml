cases:
  - name: worked
    description: Along a new last axis, the two vectors become columns.
    op: PACK
    inputs:
      a: {data: [1, 2, 3]}
      b: {data: [4, 5, 6]}
    params: {axis: 1}
    expect: [[1, 4], [2, 5], [3, 6]]

  - name: sweep
    description: The number of tensors is unlike every dimension, so a misplaced axis shows.
    op: PACK
    matrix:
      axis: [0, 1, 2, 3]
    inputs:
      a: {shape: [2, 4, 5]}
      b: {shape: [2, 4, 5]}
    constants:
      c: {shape: [2, 4, 5]}
    params: {axis: $axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["axis=2,quant8_signed"]}

  - name: one_tensor
    description: Only the rank grows, and here past four.
    op: PACK
    inputs:
      a: {shape: [2, 3, 4, 5]}
    params: {axis: 2}

  - name: low_ranks
    description: Each place of the new axis among fewer dimensions.
    op: PACK
    matrix:
      place:
        - {name: rank_1_at_0, shape: [5], axis: 0}
        - {name: rank_1_at_1, shape: [5], axis: 1}
        - {name: rank_2_at_0, shape: [5, 3], axis: 0}
        - {name: rank_2_at_1, shape: [5, 3], axis: 1}
        - {name: rank_2_at_2, shape: [5, 3], axis: 2}
        - {name: single_at_0, shape: [1], axis: 0}
        - {name: single_at_1, shape: [1], axis: 1}
    inputs:
      a: {shape: $place.shape}
      b: {shape: $place.shape}
    params: {axis: $place.axis}
    variations: [float16, int32, quant8, quant8_signed]

  - name: interleaving
    description: Along the last axis, kernels interleave whole vectors and then a tail.
    op: PACK
    matrix:
      length: [1, 3, 4, 9, 16, 17, 33, 65]
      axis: [1, 2]
    inputs:
      a: &part {shape: [2, $length]}
      b: *part
      c: *part
      d: *part
    params: {axis: $axis}
    variations: [float16, quant8]
    tagged: {smoke: ["length=17,axis=2,float16"]}

  - name: many_tensors
    description: Nine operands, some of them the same tensor, and a result of rank 5.
    matrix:
      axis: [0, 2, 4]
    inputs:
      a: &image {shape: [2, 3, 4, 5]}
      b: *image
      c: *image
    operations:
      - {op: PACK, inputs: [a, b, c, c, a, b, b, a, c], params: {axis: $axis}, outputs: [y]}
    variations: [quant8]
    tagged: {smoke: ["axis=2"]}

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    tagged: {smoke: ["size=interleaved,quant8"]}
    op: PACK
    matrix:
      size:
        - {name: stacked, shape: [66001], axis: 0}
        - {name: interleaved, shape: [5, 4099], axis: 2}
    inputs:
      a: {shape: $size.shape}
      b: {shape: $size.shape}
    params: {axis: $size.axis}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: PACK
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      a:
        {shape: [3, 7], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
      b:
        {shape: [3, 7], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
    params: {axis: 1}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: PACK
    inputs:
      a: {shape: [3, 4, 5]}
      b: {shape: [3, 4, 5]}
    params: {axis: 1}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]
