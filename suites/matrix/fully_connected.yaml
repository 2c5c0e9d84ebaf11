cases:
  - name: worked
    description: The first unit adds the three inputs. The second takes the last from the first, and adds 10.
    op: FULLY_CONNECTED
    inputs:
      rows: {data: [[1, 2, 3], [4, 6, 9]]}
    constants:
      weights: {data: [[1, 1, 1], [1, 0, -1]]}
      bias: {data: [0, 10]}
    expect: [[6, 8], [19, 5]]

  - name: flattening
    description: The weights' width decides where rows are cut, whatever the input's shape.
    op: FULLY_CONNECTED
    matrix:
      shape: [[4, 6], [3, 8], [2, 2, 6], [1, 4, 2, 3]]
    inputs:
      rows: {shape: $shape, data: {integers: [-3, 5]}}
    constants:
      weights: {shape: [5, 6], data: {integers: [-3, 2]}}
      bias: {shape: [5], data: {integers: [-20, 20]}}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: tails
    description: Sizes of one, and sizes just past a vector's width.
    op: FULLY_CONNECTED
    matrix:
      size:
        - {rows: 1, width: 33, units: 17}
        - {rows: 9, width: 1, units: 3}
        - {rows: 5, width: 17, units: 1}
    inputs:
      rows: {shape: [$size.rows, $size.width], data: {integers: [-3, 5]}}
    constants:
      weights: {shape: [$size.units, $size.width], data: {integers: [-3, 2]}}
      bias: {shape: [$size.units], data: {integers: [-20, 20]}}
    variations:
      - [quant8]
      - [constants_as_inputs, shared_constants]

  - name: activation
    description: Results lie beyond both ends of every activation.
    op: FULLY_CONNECTED
    inputs:
      rows: {shape: [16, 4], data: {choice: [-1.5, -0.5, 0, 0.25, 1, 2]}}
    constants:
      weights: {shape: [3, 4], data: {repeat: [2, -1, 1]}}
      bias: {data: [0, 5, -2]}
    variations:
      - [relu, relu1, relu6]
      - [float16, quant8, quant8_signed]
