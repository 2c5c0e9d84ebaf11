cases:
  - name: worked
    description: Fractions are dropped, toward zero.
    op: CAST
    inputs:
      input: {data: [-2.75, -0.5, 1.75, 3]}
    outputs:
      result: {type: int32, expect: [-2, 0, 1, 3]}

  - name: conversions
    description: Every pair of types that convert. Scales and zero points are ignored.
    op: CAST
    matrix:
      from: &types
        - {name: float32, type: float32, scale: 0, zero_point: 0}
        - {name: float16, type: float16, scale: 0, zero_point: 0}
        - {name: int32, type: int32, scale: 0, zero_point: 0}
        - {name: quant8, type: quant8_asymm, scale: 0.25, zero_point: 100}
      to: *types
    inputs:
      input:
        type: $from.type
        shape: [2, 3, 1, 5, 7]
        scale: $from.scale
        zero_point: $from.zero_point
        data: {integers: [0, 255]}
    outputs:
      result: {type: $to.type, scale: $to.scale, zero_point: $to.zero_point}
    tagged: {smoke: ["from=quant8,to=float16", "from=int32,to=quant8"]}

  - name: fractions
    description: Fractions of both signs are dropped, not rounded or floored.
    op: CAST
    inputs:
      input: {data: {range: [-5, 5, 0.25]}}
    outputs:
      result: {type: int32}
    variations: [relaxed, float16]
    tagged: {smoke: ["float16"]}

  - name: saturates
    description: As in CTS, values beyond a byte stick at its ends.
    op: CAST
    matrix:
      from: [float32, float16, int32]
    inputs:
      input: {type: $from, data: [-1000, -1, 0, 255, 256, 1000]}
    outputs:
      result: {type: quant8_asymm}
    tagged: {smoke: ["from=float32"]}

  - name: copies
    description: These types are cast only to themselves.
    tagged: {smoke: ["type=quant16_symm"]}
    op: CAST
    matrix:
      type: [quant8_asymm_signed, quant8_symm, quant16_asymm, quant16_symm]
    inputs:
      input: {type: $type, shape: [3, 17], scale: 0.125}

  - name: copies_bool
    description: Truth values are cast only to themselves.
    op: CAST
    inputs:
      input: {type: bool, shape: [3, 17]}

  - name: large_integers
    description: Float32 can't hold these.
    op: CAST
    inputs:
      input: {type: int32, data: [1073741827, -1073741829, 2147483647, -2147483647]}

  - name: tails
    description: >
      Elements change their width, so the two sides end their vectors at different places.
    op: CAST
    matrix:
      from:
        - {name: float32, type: float32, scale: 0}
        - {name: float16, type: float16, scale: 0}
        - {name: int32, type: int32, scale: 0}
        - {name: quant8, type: quant8_asymm, scale: 1}
      to:
        - {name: float32, type: float32, scale: 0}
        - {name: float16, type: float16, scale: 0}
        - {name: int32, type: int32, scale: 0}
        - {name: quant8, type: quant8_asymm, scale: 1}
      shape: [[1], [3, 11], [2, 5, 13], [1, 3, 1, 1367]]
    inputs:
      input: {type: $from.type, shape: $shape, scale: $from.scale, data: {integers: [1, 255]}}
    outputs:
      result: {type: $to.type, scale: $to.scale}

  - name: fractions_to_bytes
    description: Fractions are dropped, not rounded, up to the last byte.
    op: CAST
    inputs:
      input: {type: float32, data: {range: [0, 256, 0.75]}}
    outputs:
      result: {type: quant8_asymm}
    variations: [relaxed, float16]

  - name: large_floats
    description: Whole floats up to the ends of int32, and the last ones with a fraction.
    op: CAST
    inputs:
      input:
        type: float32
        data: [2147483520, -2147483648, 16777218, 8388607.5, -70000.75, 0.99999994]
    outputs:
      result: {type: int32}

  - name: integers_to_float32
    description: Integers of both signs, past 16 and 24 bits.
    op: CAST
    inputs:
      input: {type: int32, shape: [67], data: {integers: [-2000000000, 2000000000]}}
    outputs:
      result: {type: float32}

  - name: integers_to_float16
    description: Integers of both signs, to the ends of float16's range.
    op: CAST
    inputs:
      input: {type: int32, shape: [67], data: {integers: [-65000, 65000]}}
    outputs:
      result: {type: float16}

  - name: narrowing
    description: Floats of both signs, to the ends of float16's range.
    op: CAST
    inputs:
      input: {type: float32, shape: [67], data: {uniform: [-65000, 65000]}}
    outputs:
      result: {type: float16}

  - name: widening
    description: Every float16 is a float32, exactly.
    op: CAST
    inputs:
      input: {type: float16, data: [65504, -65504, 0.0001, -0.333, 1.001, -0.0]}
    outputs:
      result: {type: float32}

  - name: float32_copy
    description: Numbers that float16 can't hold, and negative zero.
    op: CAST
    inputs:
      input:
        type: float32
        data: [1e-30, -1e-30, 1e-6, -0.0, 1.0000001, -1.0000001, 70000, -70000, 3e38, -3e38]
    outputs:
      result: {type: float32}

  - name: long
    description: Past the size of a 16-bit counter.
    op: CAST
    inputs:
      input: {type: float32, shape: [65539], data: {uniform: [-900, 900]}}
    outputs:
      result: {type: int32}

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: CAST
    inputs:
      input: {type: float32, shape: [2, 3, 4, 5], data: {uniform: [-900, 900]}}
    outputs:
      result: {type: int32}
    variations: [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: [""]}
    op: CAST
    inputs:
      x: {shape: [5, 3, 19, 259], data: {uniform: [-900, 700]}}
    outputs:
      result: {type: int32}
