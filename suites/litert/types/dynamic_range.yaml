definitions:
  peaks: &peaks {uniform: [0.001, 0.008]}
  halves: &halves {uniform: [-0.5, 0.5]}
  fifths: &fifths {uniform: [-0.2, 0.2]}
  gates: &gates
    input_to_forget: &weights {shape: [7, 5], data: *halves}
    input_to_cell: *weights
    input_to_output: *weights
    recurrent_to_forget: &recurrent {shape: [7, 7], data: *fifths}
    recurrent_to_cell: *recurrent
    recurrent_to_output: *recurrent
    forget_bias: &bias {shape: [7]}
    cell_bias: *bias
    output_bias: *bias

cases:
  - name: worked
    description: The weights stand for [[1, 2], [-0.5, 0]]. The inputs lie on the grid of 127 steps.
    op: FULLY_CONNECTED
    inputs:
      rows: {data: [[127, 10]]}
    constants:
      weights: {type: quant8_symm, scale: 0.5, data: [[2, 4], [-1, 0]]}
      bias: {data: [0, 0.25]}
    expect: [[147, -63.25]]

  - name: dense_sizes
    description: Rows and units on both sides of each vector width. An odd row shares a byte in 4 bits.
    op: FULLY_CONNECTED
    matrix:
      size:
        - {rows: 1, length: 7, units: 3}
        - {rows: 1, length: 64, units: 16}
        - {rows: 5, length: 34, units: 17}
        - {rows: 4, length: 33, units: 4}
        - {rows: 17, length: 130, units: 33}
        - {rows: 2, length: 4098, units: 9}
    inputs:
      rows: {shape: [$size.rows, $size.length]}
    constants:
      weights: {shape: [$size.units, $size.length]}
      bias: {shape: [$size.units]}
    variations: [[dynamic_range], [int4]]
    tagged: {smoke: ["size=5x34x17,dynamic_range", "size=4x33x4,int4"]}

  - name: dense_by_channel
    description: Each unit has its own scale, on rows of a sequence, as in a transformer.
    op: FULLY_CONNECTED
    matrix:
      shape: [[1, 64], [1, 10, 64], [2, 3, 2, 64]]
    inputs:
      rows: {shape: $shape}
    constants:
      weights: {type: quant8_symm_per_channel, shape: [19, 64], channel_scales: *peaks, data: {integers: [-127, 127]}}
      bias: {shape: [19]}
    params: {keep_dims: true}
    variations: [[int4], [relu, relu6]]
    tagged: {smoke: ["shape=1x10x64", "shape=1x10x64,int4,relu6"]}

  - name: dense_by_block
    description: Each block of each row has its own scale, as in a language model.
    op: FULLY_CONNECTED
    matrix:
      rows: [1, 5]
      size: [{length: 32, block: 32, units: 4}, {length: 96, block: 32, units: 17}, {length: 256, block: 64, units: 32}, {length: 1024, block: 256, units: 8}]
    inputs:
      rows: {shape: [$rows, $size.length]}
    constants:
      weights:
        type: quant4_symm
        shape: [$size.units, $size.length]
        block_size: $size.block
        channel_scales: {uniform: [0.01, 0.12]}
      bias: {shape: [$size.units]}
    tagged: {smoke: ["rows=5,size=96x32x17"]}

  - name: converted_to_blocks
    description: Blocks in 8 bits and in 4, with scales that fit their values.
    op: FULLY_CONNECTED
    inputs:
      rows: {shape: [3, 64]}
    constants:
      weights: {shape: [8, 64]}
      bias: {shape: [8]}
    variations: [[per_block], [int4]]

  - name: uneven_rows
    description: Each row is quantized alone, so a small one keeps its digits beside a large one.
    inputs:
      noise: {shape: [4, 33]}
    constants:
      sizes: {data: [[100], [0.01], [0], [1]]}
      weights: {type: quant8_symm, shape: [9, 33], scale: 0.007, data: {integers: [-127, 127]}}
      bias: {shape: [9], data: {uniform: [-0.001, 0.001]}}
    operations:
      - {op: MUL, inputs: [noise, sizes], outputs: [rows]}
      - {op: FULLY_CONNECTED, inputs: [rows, weights, bias], outputs: [result]}
    tagged: {smoke: [""]}

  - name: ranges
    description: Rows of one sign put an asymmetric zero point at an end. Some pass float16's range.
    op: FULLY_CONNECTED
    matrix:
      range: [[0, 6], [-6, -1], [-0.5, 4], [-100000, 100000], [-0.002, 0.002]]
    inputs:
      rows: {shape: [3, 130], data: {uniform: $range}}
    constants:
      weights: {type: quant8_symm, shape: [9, 130], scale: 0.007, data: {integers: [-60, 127]}}
      bias: {shape: [9], data: {fill: 0}}
    tagged: {smoke: ["range=0x6", "range=-6x-1"]}

  - name: residual
    description: The layer's input is read again, so quantizing it in place would show.
    inputs:
      rows: {shape: [1, 10, 64]}
    constants:
      weights: {type: quant8_symm_per_channel, shape: [64, 64], channel_scales: {fill: 0.004}, data: {integers: [-127, 127]}}
    operations:
      - {op: FULLY_CONNECTED, inputs: [rows, weights, null], params: {keep_dims: true}, outputs: [mixed]}
      - {op: ADD, inputs: [rows, mixed], outputs: [result]}
    tagged: {smoke: [""]}

  - name: convolutions
    description: Padding must count as zero, whatever zero point the image is given.
    op: $layer.op
    matrix:
      layer:
        - {name: pointwise, op: CONV_2D, shape: [9, 1, 1, 6], filters: 9, padding: valid}
        - {name: plain, op: CONV_2D, shape: [17, 3, 3, 6], filters: 17, padding: same}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, shape: [1, 3, 3, 6], filters: 6, padding: same}
        - {name: transposed, op: TRANSPOSE_CONV_2D, shape: [5, 2, 2, 6], filters: 5, padding: 0}
      stride: [1, 2]
    inputs:
      image: {shape: [2, 7, 6, 6], data: {uniform: [-0.5, 2]}}
    constants:
      filter: {shape: $layer.shape}
      bias: {shape: [$layer.filters]}
    params: {padding: $layer.padding, stride: $stride}
    variations: [[dynamic_range], [per_channel], [relu]]
    tagged: {smoke: ["layer=plain,stride=1,dynamic_range,per_channel", "layer=depthwise,stride=2,dynamic_range,per_channel"]}

  - name: matrices
    description: The second factor is a matrix of weights, shared by the batches.
    op: BATCH_MATMUL
    matrix:
      transpose_a: [false, true]
      transpose_b: [false, true]
    inputs:
      a: {shape: [2, 18, 18]}
    constants:
      b: {shape: [18, 18]}
    params: {transpose_a: $transpose_a, transpose_b: $transpose_b}
    variations: [dynamic_range, int4]

  - name: embeddings
    description: The chosen rows of a quantized table come out as floats.
    op: EMBEDDING_LOOKUP
    matrix:
      type: [quant8_symm_per_channel, quant4_symm]
      width: [7, 64]
    inputs:
      lookups: {type: int32, data: [10, 0, 3, 3, 7]}
    constants:
      values: {type: $type, shape: [11, $width], channel_scales: *peaks}
    tagged: {smoke: ["type=quant4_symm,width=64"]}

  - name: embeddings_with_one_scale
    description: The whole table shares a scale.
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [10, 0, 3, 3, 7]}
    constants:
      values: {type: quant8_symm, shape: [11, 3, 5], scale: 0.01}

  - name: embeddings_by_block
    description: Each block of a row has its own scale.
    op: EMBEDDING_LOOKUP
    inputs:
      lookups: {type: int32, data: [10, 0, 3, 3, 7]}
    constants:
      values: {type: quant4_symm, shape: [11, 64], block_size: 32, channel_scales: {uniform: [0.01, 0.12]}}

  - name: lstms
    description: The input and the state are each quantized anew at every step.
    op: $layer.op
    by_name: true
    matrix:
      layer:
        - {name: step, op: LSTM, shape: [2, 5]}
        - {name: sequence, op: UNIDIRECTIONAL_SEQUENCE_LSTM, shape: [2, 3, 5]}
    inputs:
      input: {shape: $layer.shape}
      output_state: {shape: [2, 7]}
      cell_state: {shape: [2, 7]}
    constants: *gates
    variations: [dynamic_range]
    tagged: {smoke: ["layer=sequence,dynamic_range"]}

  - name: rnns
    description: The input and the state are each quantized anew at every step.
    op: $layer.op
    matrix:
      layer:
        - {name: step, op: RNN, shape: [2, 5]}
        - {name: sequence, op: UNIDIRECTIONAL_SEQUENCE_RNN, shape: [2, 3, 5]}
    by_name: true
    inputs:
      input: {shape: $layer.shape}
      state: {shape: [2, 7]}
    constants:
      input_weights: *weights
      recurrent_weights: *recurrent
      bias: *bias
    variations: [dynamic_range]

  - name: svdf
    description: Only the features' product is quantized, and the memory stays in floats.
    op: SVDF
    by_name: true
    inputs:
      input: {shape: [2, 5]}
      state: {shape: [2, 24]}
    constants:
      feature_weights: {shape: [6, 5]}
      time_weights: {shape: [6, 4]}
      bias: {shape: [3]}
    params: {rank: 2}
    variations: [dynamic_range]
