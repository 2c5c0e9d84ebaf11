cases:
  - name: worked
    description: The last column, and then the first.
    op: GATHER
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
      indices: {type: int32, data: [2, 0]}
    params: {axis: 1}
    expect: [[3, 1], [6, 4]]

  - name: sweep
    description: Indices are out of order and repeat. A matrix of them raises the rank.
    op: GATHER
    matrix:
      axis: [0, 1, -1]
      indices:
        - {name: vector, data: [2, 0, 2, 1, 2, 0]}
        - {name: matrix, data: [[1, 2, 0], [2, 2, 1]]}
    inputs:
      x: {shape: [3, 4, 5]}
    constants:
      indices: {type: int32, data: $indices.data}
    params: {axis: $axis}
    variations: [relaxed, float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["axis=1,indices=matrix,quant8_signed"]}

  - name: large_indices
    description: Indices that 16 bits can't hold, whether as integers or as floats.
    op: GATHER
    inputs:
      x: {shape: [70001]}
      indices: {type: int32, data: [70000, 2049, 0, 32769, 65537]}
    variations: [relaxed, quant8]
    tagged: {smoke: ["relaxed"]}

  - name: every_axis
    description: Each axis with both signs at each rank, for indices that come at execution.
    op: GATHER
    matrix:
      shape: [[5], [3, 5], [2, 3, 5], [2, 3, 4, 5]]
    inputs:
      x: {shape: $shape}
      indices: {type: int32, data: [4, 0, 3, 3, 1, 2, 4]}
    params: {axis: -1}
    variations:
      - [float16, int32, quant8, quant8_signed]
      - [every_axis]

  - name: slice_lengths
    description: Each index copies a run of elements, in whole vectors and then a tail.
    op: GATHER
    matrix:
      length: [1, 3, 4, 7, 8, 9, 15, 16, 17, 31, 33, 63, 65, 129, 257]
    inputs:
      x: {shape: [2, 6, $length]}
      indices: {type: int32, data: [5, 0, 3, 3]}
    params: {axis: -2}
    variations: [float16, quant8]
    tagged: {smoke: ["length=17,float16"]}

  - name: index_shapes
    description: One index, more than fill a vector, and indices of every rank.
    op: GATHER
    matrix:
      shape: [[1], [9], [33], [1025], [1, 1], [3, 5], [2, 1, 3], [2, 3, 1, 2]]
      axis: [0, 1]
    inputs:
      x: {shape: [11, 12]}
      indices: {type: int32, shape: $shape, data: {integers: [0, 10]}}
    params: {axis: $axis}
    variations: [float16, quant8]

  - name: regular_indices
    description: Constant indices that look like a copy, a slice or a reversal, or nearly so.
    op: GATHER
    matrix:
      indices: [[0, 1, 2, 3], [1, 2], [3, 2, 1, 0], [0, 2, 1, 3], [2, 2, 2, 2]]
    inputs:
      x: {shape: [3, 4, 5]}
    constants:
      indices: {type: int32, data: $indices}
    params: {axis: 1}
    variations: [quant8]

  - name: constant_table
    description: >
      An embedding: the table is constant, and has more rows than a byte can number.
    inputs:
      indices: {type: int32, data: [[299, 0, 128], [256, 255, 7]]}
    constants:
      table: {shape: [300, 9]}
    operations:
      - {op: GATHER, inputs: [table, indices], outputs: [y]}
    variations:
      - [float16, quant8]
      - [shared_constants]

  - name: large
    description: >
      Rows and counts past 1,024, 4,096 and 65,536, where work is split or an index overflows.
    op: GATHER
    matrix:
      size:
        - {name: long_rows, shape: [2, 66001], axis: 0}
        - {name: many_rows, shape: [4099, 2], axis: 1}
    inputs:
      x: {shape: $size.shape}
      indices: {type: int32, data: [1, 0]}
    params: {axis: $size.axis}
    variations: [float16, quant8]

  - name: extreme_values
    description: >
      Values must arrive bit for bit, which they do not by way of a narrower or another type.
    op: GATHER
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, -0.0, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, -0.0, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: quant8, type: quant8_asymm, scale: 1e-6, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3000, zero: -128, data: {integers: [-128, 127]}}
    inputs:
      x:
        {shape: [4, 13], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero,
         data: $kind.data}
      indices: {type: int32, data: [3, 0, 2]}
    tagged: {smoke: ["kind=int32"]}

  - name: wiring
    description: >
      Inside a graph a tensor has the driver's own layout, and its shape may not be told.
    op: GATHER
    inputs:
      x: {shape: [2, 3, 4, 5]}
      indices: {type: int32, data: [3, 0, 2]}
    params: {axis: 2}
    variations:
      - [float16, quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: combined
    description: >
      A matrix of indices past 255 picks along a negative axis, with over 4 batches, 64 channels and
      65,536 elements.
    tagged: {smoke: ["quant8"]}
    op: GATHER
    inputs:
      x: {shape: [5, 259, 67], data: {uniform: [-2, 5]}}
      indices: {type: int32, shape: [7, 37], data: {integers: [0, 258]}}
    params: {axis: -2}
    variations: [quant8]
