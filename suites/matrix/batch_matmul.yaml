cases:
  - name: worked
    description: Two batches, each of a row times a column.
    op: BATCH_MATMUL
    inputs:
      a: {shape: [2, 1, 2], data: [1, 2, 3, 4]}
      b: {shape: [2, 2, 1], data: [10, 1, -1, 2]}
    expect: [12, 5]

  - name: transposes
    description: The matrices are square, so only their values show a flag that is ignored.
    tagged: {smoke: ["transpose_a=true,transpose_b=false,float16"]}
    op: BATCH_MATMUL
    matrix:
      transpose_a: [false, true]
      transpose_b: [false, true]
    inputs:
      a: {shape: [2, 4, 4], data: {integers: [-3, 5]}}
      b: {shape: [2, 4, 4], data: {integers: [-4, 3]}}
    params: {transpose_a: $transpose_a, transpose_b: $transpose_b}
    variations: [relaxed, float16, int32, quant8_signed]

  - name: ranks
    description: >
      Every rank with every pair of flags, and sides that all differ. The second operand is a
      constant or an input.
    tagged:
      smoke:
        - "form=rank_4_a_b,quant8_signed"
        - "form=rank_3_b,constants_as_inputs"
    op: BATCH_MATMUL
    matrix:
      form:
        - {name: rank_2, a: [3, 17], b: [17, 5], flip_a: false, flip_b: false}
        - {name: rank_2_b, a: [3, 17], b: [5, 17], flip_a: false, flip_b: true}
        - {name: rank_2_a, a: [17, 3], b: [17, 5], flip_a: true, flip_b: false}
        - {name: rank_2_a_b, a: [17, 3], b: [5, 17], flip_a: true, flip_b: true}
        - {name: rank_3, a: [5, 4, 7], b: [5, 7, 9], flip_a: false, flip_b: false}
        - {name: rank_3_b, a: [5, 4, 7], b: [5, 9, 7], flip_a: false, flip_b: true}
        - {name: rank_3_a, a: [5, 7, 4], b: [5, 7, 9], flip_a: true, flip_b: false}
        - {name: rank_3_a_b, a: [5, 7, 4], b: [5, 9, 7], flip_a: true, flip_b: true}
        - {name: rank_4, a: [2, 3, 5, 6], b: [2, 3, 6, 7], flip_a: false, flip_b: false}
        - {name: rank_4_b, a: [2, 3, 5, 6], b: [2, 3, 7, 6], flip_a: false, flip_b: true}
        - {name: rank_4_a, a: [2, 3, 6, 5], b: [2, 3, 6, 7], flip_a: true, flip_b: false}
        - {name: rank_4_a_b, a: [2, 3, 6, 5], b: [2, 3, 7, 6], flip_a: true, flip_b: true}
    inputs:
      a: {shape: $form.a, data: {integers: [-3, 5]}}
    constants:
      b: {shape: $form.b, data: {choice: [-3, -1, 0, 1, 1, 2]}}
    params: {transpose_a: $form.flip_a, transpose_b: $form.flip_b}
    variations:
      - [float16, int32, quant8_signed]
      - [constants_as_inputs]

  - name: sides
    description: Each side in turn is one, just past a vector width, or long.
    tagged: {smoke: ["size=2x3x65x4"]}
    op: BATCH_MATMUL
    matrix:
      size:
        - {batches: 1, rows: 1, length: 9, columns: 17}
        - {batches: 3, rows: 5, length: 1, columns: 9}
        - {batches: 2, rows: 17, length: 9, columns: 1}
        - {batches: 17, rows: 1, length: 5, columns: 1}
        - {batches: 2, rows: 3, length: 15, columns: 4}
        - {batches: 2, rows: 3, length: 33, columns: 4}
        - {batches: 2, rows: 3, length: 65, columns: 4}
        - {batches: 1, rows: 3, length: 257, columns: 4}
        - {batches: 1, rows: 4, length: 1025, columns: 5}
        - {batches: 2, rows: 9, length: 4, columns: 31}
        - {batches: 2, rows: 3, length: 4, columns: 65}
        - {batches: 1, rows: 2, length: 3, columns: 1025}
        - {batches: 2, rows: 33, length: 4, columns: 3}
        - {batches: 1, rows: 129, length: 4, columns: 3}
        - {batches: 1, rows: 1025, length: 3, columns: 2}
        - {batches: 1, rows: 16, length: 16, columns: 16}
        - {batches: 2, rows: 64, length: 64, columns: 64}
        - {batches: 257, rows: 2, length: 3, columns: 2}
    inputs:
      a: {shape: [$size.batches, $size.rows, $size.length], data: {choice: [-1, 0, 0, 1, 2]}}
      b: {shape: [$size.batches, $size.length, $size.columns], data: {choice: [-2, 0, 0, 0, 1, 1]}}
    variations: [float16, int32, quant8_signed]

  - name: zero_points
    description: Zero points at the ends of the range, in every combination.
    tagged: {smoke: ["zero=127x-126x122"]}
    op: BATCH_MATMUL
    matrix:
      zero:
        - {a: -128, b: -128, output: -125}
        - {a: -128, b: 127, output: 127}
        - {a: 127, b: -126, output: 122}
        - {a: 127, b: 127, output: -128}
    inputs:
      a: {type: quant8_asymm_signed, shape: [2, 5, 27], scale: 0.02, zero_point: $zero.a}
      b:
        type: quant8_asymm_signed
        shape: [2, 27, 7]
        scale: 0.01
        zero_point: $zero.b
        data: {integers: [-127, 127]}
    outputs:
      product: {scale: 0.6, zero_point: $zero.output}

  - name: multipliers
    description: >
      The factor from sums to output steps is below, at and above 1. The larger ones saturate at
      both ends.
    op: BATCH_MATMUL
    matrix:
      output_scale: [0.18, 0.1251, 0.125, 0.07, 0.01]
    inputs:
      a:
        type: quant8_asymm_signed
        shape: [2, 5, 27]
        scale: 0.5
        zero_point: -8
        data: {integers: [-11, -5]}
      b:
        type: quant8_asymm_signed
        shape: [2, 27, 7]
        scale: 0.25
        zero_point: 20
        data: {integers: [17, 23]}
    outputs:
      product: {scale: $output_scale, zero_point: 5}

  - name: wide_accumulator
    description: Sums of 4,099 large products pass 2^27.
    op: BATCH_MATMUL
    matrix:
      zero:
        - {name: positive, b: -128, values: [72, 127]}
        - {name: negative, b: 127, values: [-127, -72]}
    inputs:
      a:
        type: quant8_asymm_signed
        shape: [2, 5, 4099]
        scale: 0.01
        zero_point: -128
        data: {integers: [72, 127]}
      b:
        type: quant8_asymm_signed
        shape: [2, 4099, 7]
        scale: 0.01
        zero_point: $zero.b
        data: {integers: $zero.values}
    outputs:
      product: {scale: 100, zero_point: $zero.b}

  - name: precision
    description: >
      Thousands of short sums of random numbers. Their errors show float16 arithmetic where float32
      was asked for, and quantized results that are truncated.
    tagged: {smoke: [""]}
    op: BATCH_MATMUL
    inputs:
      a: {shape: [3, 36, 16]}
      b: {shape: [3, 16, 37]}
    variations: [relaxed, float16, quant8_signed]

  - name: magnitudes
    description: Float32 values beyond the range of float16, at either end.
    op: BATCH_MATMUL
    matrix:
      range:
        - {name: large, a: [-1e6, 1e6], b: [-1, 1]}
        - {name: large_sums, a: [100, 300], b: [100, 300]}
        - {name: tiny, a: [-1e-9, 1e-9], b: [-1e9, 1e9]}
    inputs:
      a: {shape: [2, 3, 9], data: {uniform: $range.a}}
      b: {shape: [2, 9, 5], data: {uniform: $range.b}}

  - name: precision_by_kernel
    description: >
      Each kind of kernel may lose precision, or round, in its own way. Small integers would hide
      that.
    op: BATCH_MATMUL
    matrix:
      size:
        - {rows: 1, length: 32, columns: 1025}
        - {rows: 32, length: 64, columns: 32}
        - {rows: 33, length: 128, columns: 35}
    inputs:
      a: {shape: [2, $size.rows, $size.length]}
      b: {shape: [2, $size.columns, $size.length]}
    params: {transpose_b: true}
    variations: [quant8_signed]

  - name: with_itself
    description: One tensor is both operands, and only one of them is transposed.
    matrix:
      flip:
        - {a: true, b: false}
        - {a: false, b: true}
    inputs:
      a: {shape: [2, 5, 7], data: {integers: [-3, 5]}}
    operations:
      - op: BATCH_MATMUL
        inputs: [a, a]
        params: {transpose_a: $flip.a, transpose_b: $flip.b}
        outputs: [gram]
    variations: [relaxed, float16, int32, quant8_signed]

  - name: storage
    description: An operand in shared memory, and tensors that the driver holds itself.
    op: BATCH_MATMUL
    inputs:
      a: {shape: [2, 3, 9], data: {integers: [-3, 5]}}
    constants:
      b: {shape: [2, 9, 5], data: {choice: [-3, -1, 0, 1, 1, 2]}}
    variations:
      - [quant8_signed]
      - [shared_constants, internal_inputs, internal_outputs, unknown_shapes]

  - name: large_integers
    description: The sums pass 2^24, so a detour through float32 loses their last bits.
    tags: [smoke]
    op: BATCH_MATMUL
    inputs:
      a: {type: int32, shape: [3, 4], data: {integers: [10000, 20000]}}
      b: {type: int32, shape: [4, 5], data: {integers: [10000, 20000]}}

  - name: combined
    description: >
      Both factors are transposed, in over 4 batches, with three odd sides of which one is past 256.
    tagged: {smoke: ["", "quant8_signed"]}
    op: BATCH_MATMUL
    inputs:
      a: {shape: [5, 1, 19, 259], data: {integers: [-3, 5]}}
    constants:
      b: {shape: [5, 1, 67, 19], data: {integers: [-2, 3]}}
    params: {transpose_a: true, transpose_b: true}
    variations: [quant8_signed]
