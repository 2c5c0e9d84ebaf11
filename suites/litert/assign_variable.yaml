cases:
  - name: worked
    description: A total grows by the input.
    inputs:
      x: {data: [10, 20]}
    constants:
      initial: {data: [1, 2]}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [total]}
      - {op: READ_VARIABLE, inputs: [total], outputs: [old]}
      - {op: ADD, inputs: [old, x], outputs: [sum]}
      - {op: ASSIGN_VARIABLE, inputs: [total, sum], outputs: [grown]}
      - {op: READ_VARIABLE, inputs: [grown], outputs: [new]}
    outputs:
      new: {expect: [11, 22]}

  - name: assigned_twice
    description: The later of two assignments holds, and a read between them sees the earlier.
    inputs:
      first: {shape: [2, 67]}
      second: {shape: [2, 67]}
    constants:
      initial: {shape: [2, 67]}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [state]}
      - {op: ASSIGN_VARIABLE, inputs: [state, first], outputs: [once]}
      - {op: READ_VARIABLE, inputs: [once], outputs: [between]}
      - {op: ASSIGN_VARIABLE, inputs: [once, second], outputs: [twice]}
      - {op: READ_VARIABLE, inputs: [twice], outputs: [last]}
      - {op: SUB, inputs: [last, between], outputs: [y]}
    variations: [relaxed, int32]
    tagged: {smoke: [""]}

  - name: stream
    description: >
      A streaming convolution puts a new frame after those that it kept, and keeps the last two.
    matrix:
      channels: [4, 17]
    inputs:
      frame: {shape: [1, 1, 1, $channels]}
    constants:
      initial: {shape: [1, 2, 1, $channels]}
      filter: {shape: [1, 3, 1, $channels]}
      bias: {shape: [$channels]}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [state]}
      - {op: READ_VARIABLE, inputs: [state], outputs: [past]}
      - {op: CONCATENATION, inputs: [past, frame], params: {axis: 1}, outputs: [window]}
      - {op: SLICE, inputs: [window], params: {begin: [0, 1, 0, 0], size: [1, 2, 1, -1]}, outputs: [recent]}
      - {op: ASSIGN_VARIABLE, inputs: [state, recent], outputs: [shifted]}
      - {op: READ_VARIABLE, inputs: [shifted], outputs: [kept]}
      - {op: DEPTHWISE_CONV_2D, inputs: [window, filter, bias], outputs: [y]}
    variations: [relaxed, quant8]
    tagged: {smoke: ["channels=17,quant8"]}
