cases:
  - name: worked
    description: The first window's mean square is 25. The second hangs over the edge, and holds one cell.
    op: L2_POOL_2D
    inputs:
      image: {shape: [1, 1, 3, 1], data: [1, 7, -3]}
    params: {padding: same, filter: {height: 1, width: 2}, stride: 2}
    expect: [5, 3]

  - name: sweep
    description: Height is unlike width in the image, the filter, the stride and the padding.
    op: L2_POOL_2D
    matrix:
      padding: [same, valid, {top: 2, bottom: 0, left: 0, right: 1}]
      stride: [1, {height: 2, width: 3}]
    inputs:
      image: {shape: [2, 7, 9, 5], data: {uniform: [-4, 4]}}
    params: {padding: $padding, stride: $stride, filter: {height: 3, width: 2}}
    variations:
      - [nchw]
      - [relaxed, float16]

  - name: activation
    description: Results run from 0 to 9, and the activation comes after the root.
    op: L2_POOL_2D
    inputs:
      image: {shape: [1, 12, 6, 2], data: {range: [-9, 9, 0.125]}}
    params: {filter: 2, stride: 2}
    variations:
      - [relu, relu1, relu6]
      - [float16]
