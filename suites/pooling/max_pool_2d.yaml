cases:
  - name: worked
    description: The windows on the right hang over the edge, and hold two cells.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [1, 2, 3, 1], data: [1, 2, -3, 4, 5, -6]}
    params: {padding: same, filter: 2, stride: 2}
    expect: [5, -3]

  - name: large_window
    description: A window of 400 cells, with rows and columns left over.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [5, 50, 70, 3]}
    params: {padding: 0, filter: 20, stride: 20}
    outputs:
      pooled: {shape: [5, 2, 3, 3]}
    variations: [quant8]

  - name: sweep
    description: Height is unlike width in the image, the filter, the stride and the padding.
    op: MAX_POOL_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      stride: [1, {height: 2, width: 3}]
    inputs:
      image: {shape: [2, 7, 9, 5], data: {uniform: [-4, 4]}}
    params: {padding: $padding, stride: $stride, filter: {height: 3, width: 2}}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: activation
    description: Results lie beyond both ends of every activation.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [1, 6, 8, 3], data: {range: [-9, 9, 0.125]}}
    params: {filter: 2, stride: 2}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed]

  - name: padding_is_not_a_value
    description: Every cell is negative, so padding that is read as zero changes the border.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [1, 4, 5, 2], data: {uniform: [-8, -1]}}
    params: {padding: same, filter: 3}
    variations: [float16, quant8, quant8_signed]

  - name: input_of_rank_3
    description: An invalid model must be refused.
    op: MAX_POOL_2D
    inputs:
      image: {shape: [2, 2, 1]}
    params: {filter: 2}
    outputs:
      pooled: {shape: [1, 1, 1]}
    expect_error: true
