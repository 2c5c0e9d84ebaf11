definitions:
  few: &few {choice: [-3, -1, 0, 0, 0, 0, 1, 2]}

cases:
  - name: worked
    description: The file holds only three of the weights. The second unit has none at all.
    op: FULLY_CONNECTED
    inputs:
      rows: {data: [[1, 2, 3, 4]]}
    constants:
      weights: {data: [[0, 2, 0, 1], [0, 0, 0, 0], [5, 0, 0, 0]], sparse: true}
      bias: {data: [0, 7, 1]}
    expect: [[8, 7, 6]]
    tagged: {smoke: [""]}

  - name: dense
    description: Single values, and the blocks of 4 floats or 16 bytes that kernels are made for.
    op: FULLY_CONNECTED
    matrix:
      size: [{rows: 1, length: 7, units: 5}, {rows: 3, length: 16, units: 4}, {rows: 5, length: 64, units: 17}, {rows: 2, length: 4112, units: 9}]
    inputs:
      rows: {shape: [$size.rows, $size.length], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      weights: {shape: [$size.units, $size.length], data: {choice: [-1, 1, 1]}}
      bias: {shape: [$size.units], data: {integers: [-20, 20]}}
    variations: [[quant8_signed, dynamic_range], [sparse]]
    tagged: {smoke: ["size=5x64x17,sparse", "size=5x64x17,quant8_signed,sparse"]}

  - name: blocks
    description: Blocks span rows as well as columns, and indices pass 8 bits.
    op: FULLY_CONNECTED
    matrix:
      block: [[1, 1], [2, 1], [2, 2], [4, 4]]
    inputs:
      rows: {shape: [3, 264], data: {choice: [-1, 0, 0, 1, 2]}}
    constants:
      weights: {shape: [8, 264], data: *few, sparse: $block}
      bias: {shape: [8], data: {integers: [-20, 20]}}
    tagged: {smoke: ["block=1x1", "block=2x2"]}

  - name: convolutions
    description: A sparse filter is expanded before the convolution, or used as it is for 1x1.
    op: $layer.op
    matrix:
      layer:
        - {name: pointwise, op: CONV_2D, shape: [8, 1, 1, 8]}
        - {name: plain, op: CONV_2D, shape: [8, 3, 3, 8]}
        - {name: depthwise, op: DEPTHWISE_CONV_2D, shape: [1, 3, 3, 8]}
    inputs:
      image: {shape: [1, 5, 6, 8], data: {integers: [-3, 5]}}
    constants:
      filter: {shape: $layer.shape, data: *few, sparse: true}
      bias: {shape: [8], data: {integers: [-20, 20]}}
    params: {padding: same}
    variations: [relaxed, quant8_signed]
    tagged: {smoke: ["layer=pointwise"]}

  - name: half_precision
    description: Sparse float16 weights are expanded and then widened, as in MediaPipe's models.
    inputs:
      image: {shape: [1, 5, 6, 8], data: {integers: [-3, 5]}}
    constants:
      stored: {type: float16, shape: [9, 1, 1, 8], data: *few, sparse: true}
      bias: {shape: [9], data: {integers: [-20, 20]}}
    operations:
      - {op: DEQUANTIZE, inputs: [stored], outputs: [filter]}
      - {op: CONV_2D, inputs: [image, filter, bias], outputs: [result]}

  - name: any_operand
    description: A sparse constant may be all zeros, or have none.
    op: ADD
    matrix:
      data: [{name: some, values: *few}, {name: zeros, values: {fill: 0}}, {name: full, values: {integers: [1, 9]}}]
    inputs:
      a: {shape: [3, 4, 6]}
    constants:
      b: {shape: [3, 4, 6], data: $data.values, sparse: [1, 2, 3]}
