cases:
  - name: worked
    description: The first and last elements come from a.
    op: SELECT
    inputs:
      condition: {type: bool, data: [true, false, true]}
      a: {data: [1, 2, 3]}
      b: {data: [10, 20, 30]}
    expect: [1, 20, 3]

  - name: ranks
    description: >
      Every rank, single elements, and batches that hold different data. The two ranges are apart,
      so a wrong pick always shows.
    op: SELECT
    matrix:
      shape: [[1], [7], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [2, 1, 3, 2, 2, 3]]
    inputs:
      condition: {type: bool, shape: $shape}
      a: {shape: $shape, data: {uniform: [1, 4]}}
      b: {shape: $shape, data: {uniform: [-9, -1]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["shape=2x3x1x2x5,float16"]}

  - name: tails
    description: >
      Channel counts on both sides of each vector width. The condition is narrower than the data.
    op: SELECT
    matrix:
      channels: [3, 8, 17, 33, 65, 129, 257]
    inputs:
      condition: {type: bool, shape: [3, $channels]}
      a: {shape: [3, $channels], data: {uniform: [1, 4]}}
      b: {shape: [3, $channels], data: {uniform: [-9, -1]}}
    variations: [float16, int32, quant8, quant8_signed]

  - name: long
    description: Past the sizes of tiles, textures and 16-bit counters, along different axes.
    op: SELECT
    matrix:
      shape: [[2, 1025], [4097, 1], [1, 3, 1031, 2], [65539]]
    inputs:
      condition: {type: bool, shape: $shape}
      a: {shape: $shape, data: {uniform: [1, 4]}}
      b: {shape: $shape, data: {uniform: [-9, -1]}}
    variations: [quant8]

  - name: temporaries
    description: Drivers lay out temporaries in their own way, and may have to work out the shape.
    op: SELECT
    inputs:
      condition: {type: bool, shape: [2, 3, 4, 5]}
      a: {shape: [2, 3, 4, 5], data: {uniform: [1, 4]}}
      b: {shape: [2, 3, 4, 5], data: {uniform: [-9, -1]}}
    variations:
      - [internal_inputs, internal_outputs, unknown_shapes]
      - [float16, quant8]

  - name: one_sided
    description: >
      A condition that is the same throughout invites a plain copy, which skips rescaling.
    op: SELECT
    matrix:
      truth: [true, false]
    inputs:
      condition: {type: bool, shape: [3, 17], data: {fill: $truth}}
      a: {shape: [3, 17], data: {uniform: [1, 4]}}
      b: {shape: [3, 17], data: {uniform: [-9, -1]}}
    variations: [quant8]

  - name: constants
    description: Drivers prepare a constant mask, or a constant to fill with, ahead of time.
    inputs:
      a: {shape: [2, 67], data: {uniform: [1, 4]}}
    constants:
      condition: {type: bool, shape: [2, 67]}
      b: {shape: [2, 67], data: {uniform: [-9, -1]}}
    operations:
      - {op: SELECT, inputs: [condition, a, b], outputs: [result]}
    variations:
      - [shared_constants]
      - [float16, int32, quant8]

  - name: saturates
    description: Each tensor has its own scale, and the output's range is too small at both ends.
    op: SELECT
    matrix:
      quant:
        - {name: quant8, type: quant8_asymm, low: 10, middle: 128, high: 200}
        - {name: quant8_signed, type: quant8_asymm_signed, low: -118, middle: 0, high: 72}
    inputs:
      condition: {type: bool, shape: [4, 33]}
      a: {type: $quant.type, shape: [4, 33], scale: 0.05, zero_point: $quant.low}
      b: {type: $quant.type, shape: [4, 33], scale: 0.03, zero_point: $quant.high}
    outputs:
      result: {scale: 0.02, zero_point: $quant.middle}
    tagged: {smoke: ["quant=quant8_signed"]}

  - name: large_integers
    description: Float32 can't hold these.
    op: SELECT
    inputs:
      condition: {type: bool, data: [true, false, true, false]}
      a: {type: int32, data: [1073741827, 0, -2147483645, 0]}
      b: {type: int32, data: [0, -1073741829, 0, 2147483641]}
    tags: [smoke]

  - name: quantization
    description: Only one of the three tensors differs, in its scale or in its zero point.
    op: SELECT
    matrix:
      odd:
        - {name: none, a: 0.05, b: 0.05, zero_point: 128}
        - {name: a, a: 0.031, b: 0.05, zero_point: 128}
        - {name: b, a: 0.05, b: 0.031, zero_point: 128}
        - {name: zero_point, a: 0.05, b: 0.05, zero_point: 70}
    inputs:
      condition: {type: bool, shape: [33, 65]}
      a: {type: quant8_asymm, shape: [33, 65], scale: $odd.a, zero_point: 128}
      b: {type: quant8_asymm, shape: [33, 65], scale: $odd.b, zero_point: 128}
    outputs:
      result: {scale: 0.05, zero_point: $odd.zero_point}
    variations: [quant8_signed]

  - name: not_finite
    description: Blending by multiplication lets the operand that was not picked spoil the result.
    op: SELECT
    inputs:
      condition: {type: bool, data: [true, false, true, false]}
      a: {data: [1e-30, .inf, 3, 3e38]}
      b: {data: [.nan, 2, -3e38, 70001]}

  - name: combined
    description: >
      Over 4 batches, 256 rows, 256 channels and 65,536 elements at once, each an odd count.
    tagged: {smoke: ["quant8"]}
    op: SELECT
    inputs:
      condition: {type: bool, shape: [5, 3, 19, 259]}
      a: {shape: [5, 3, 19, 259], data: {uniform: [-2, 5]}}
      b: {shape: [5, 3, 19, 259], data: {uniform: [-4, 1]}}
    variations: [quant8]
