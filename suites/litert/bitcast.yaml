cases:
  - name: worked
    description: These are the bits of 1 and -2 in float32.
    op: BITCAST
    inputs:
      x: {data: [1, -2]}
    outputs:
      bits: {type: int32, expect: [1065353216, -1073741824]}

  - name: same_width
    description: Each value keeps its place and its bits, though its sign or its kind changes.
    op: BITCAST
    matrix:
      cast:
        - {name: float32_to_int32, from: float32, to: int32, data: {uniform: [-70000, 70000]}}
        - {name: float32_to_uint32, from: float32, to: uint32, data: {uniform: [-1, 1]}}
        - {name: int32_to_float32, from: int32, to: float32, data: {integers: [8388608, 2139095039]}}
        - {name: int32_to_uint32, from: int32, to: uint32, data: {integers: [-2147483648, 2147483647]}}
        - {name: uint32_to_int32, from: uint32, to: int32, data: {integers: [0, 4294967295]}}
        - {name: float16_to_int16, from: float16, to: int16, data: {uniform: [1, 60000]}}
        - {name: int16_to_float16, from: int16, to: float16, data: {integers: [1024, 31743]}}
        - {name: int8_to_uint8, from: int8, to: uint8, data: {integers: [-128, 127]}}
        - {name: uint8_to_int8, from: uint8, to: int8, data: {integers: [0, 255]}}
      shape: [[7], [2, 3, 5, 17]]
    inputs:
      x: {type: $cast.from, shape: $shape, data: $cast.data}
    outputs:
      y: {type: $cast.to}
    tagged: {smoke: ["cast=float32_to_int32,shape=2x3x5x17", "cast=int8_to_uint8,shape=7"]}

  - name: narrower
    description: Each value becomes a row of parts, with the least significant first.
    op: BITCAST
    matrix:
      cast:
        - {name: int32_to_int16, from: int32, to: int16, data: {integers: [-2147483648, 2147483647]}}
        - {name: int32_to_uint8, from: int32, to: uint8, data: {integers: [-2147483648, 2147483647]}}
        - {name: float32_to_int8, from: float32, to: int8, data: {uniform: [-9, 9]}}
        - {name: int16_to_uint8, from: int16, to: uint8, data: {integers: [-32768, 32767]}}
        - {name: int64_to_int32, from: int64, to: int32, data: {choice: [9007199254740993, -4294967297, 1]}}
      shape: [[7], [2, 3, 5]]
    inputs:
      x: {type: $cast.from, shape: $shape, data: $cast.data}
    outputs:
      y: {type: $cast.to}
    tagged: {smoke: ["cast=int32_to_uint8,shape=2x3x5"]}

  - name: wider
    description: Each row of parts becomes one value, and a negative part must not spread its sign.
    op: BITCAST
    matrix:
      cast:
        - {name: int8_to_int32, from: int8, to: int32, parts: 4, data: {integers: [-128, 127]}}
        - {name: uint8_to_uint32, from: uint8, to: uint32, parts: 4, data: {integers: [0, 255]}}
        - {name: uint8_to_float32, from: uint8, to: float32, parts: 4, data: {integers: [1, 126]}}
        - {name: float16_to_float32, from: float16, to: float32, parts: 2, data: {uniform: [1, 900]}}
        - {name: int8_to_int16, from: int8, to: int16, parts: 2, data: {integers: [-128, 127]}}
        - {name: int16_to_int32, from: int16, to: int32, parts: 2, data: {integers: [-32768, 32767]}}
        - {name: int32_to_int64, from: int32, to: int64, parts: 2, data: {integers: [-2147483648, 2147483647]}}
      rows: [1, 67]
    inputs:
      x: {type: $cast.from, shape: [3, $rows, $cast.parts], data: $cast.data}
    outputs:
      y: {type: $cast.to}
    tagged: {smoke: ["cast=int8_to_int32,rows=67", "cast=float16_to_float32,rows=1"]}

  - name: random_floats
    description: Random number generators put random bits under the exponent of 1, as here.
    inputs:
      bits: {type: uint32, shape: [3, 67], data: {integers: [0, 4294967295]}}
    constants:
      shift: {type: uint32, data: [9]}
      one: {type: uint32, data: [1065353216]}
    operations:
      - {op: RIGHT_SHIFT, inputs: [bits, shift], outputs: [fraction]}
      - {op: BITWISE_XOR, inputs: [fraction, one], outputs: [pattern]}
      - {op: BITCAST, inputs: [pattern], outputs: [from_one_to_two]}
    outputs:
      from_one_to_two: {type: float32}
    tagged: {smoke: [""]}
