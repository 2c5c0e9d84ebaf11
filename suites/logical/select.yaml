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
    description: Every rank and type. The two ranges are apart, so a wrong pick always shows.
    op: SELECT
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [2, 3, 5, 7], [2, 3, 1, 2, 3]]
    inputs:
      condition: {type: bool, shape: $shape}
      a: {shape: $shape, data: {uniform: [1, 4]}}
      b: {shape: $shape, data: {uniform: [-9, -1]}}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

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

  - name: large_integers
    description: Float32 can't hold these.
    op: SELECT
    inputs:
      condition: {type: bool, data: [true, false, true, false]}
      a: {type: int32, data: [1073741827, 0, -2147483645, 0]}
      b: {type: int32, data: [0, -1073741829, 0, 2147483641]}
