cases:
  - name: worked
    description: A variable starts with its initial value.
    inputs:
      x: {data: [10, 20]}
    constants:
      initial: {data: [1, 2]}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [state]}
      - {op: READ_VARIABLE, inputs: [state], outputs: [held]}
      - {op: ADD, inputs: [held, x], outputs: [y]}
    outputs:
      y: {expect: [11, 22]}

  - name: two_variables
    description: Two variables of one shape and type must not share their memory.
    matrix:
      shape: [[1], [2, 67]]
    inputs:
      x: {shape: $shape}
    constants:
      first_value: {shape: $shape}
      second_value: {shape: $shape}
    operations:
      - {op: VAR_HANDLE, inputs: [first_value], outputs: [first]}
      - {op: VAR_HANDLE, inputs: [second_value], outputs: [second]}
      - {op: ASSIGN_VARIABLE, inputs: [first, x], outputs: [changed]}
      - {op: READ_VARIABLE, inputs: [second], outputs: [untouched]}
      - {op: READ_VARIABLE, inputs: [changed], outputs: [new]}
      - {op: SUB, inputs: [untouched, new], outputs: [y]}
    variations: [relaxed, int32, constants_as_inputs]
    tagged: {smoke: ["shape=2x67"]}

  - name: extreme_values
    description: >
      Values of every type must arrive bit for bit, which they do not by way of a narrower one.
    matrix:
      kind:
        - {name: float32, type: float32, scale: 0, zero: 0, data: {choice: [3e38, -70000.5, 1e-30, 1.0000001]}}
        - {name: float16, type: float16, scale: 0, zero: 0, data: {choice: [65504, -65472, 6.2e-5, 1.001]}}
        - {name: int32, type: int32, scale: 0, zero: 0, data: {integers: [-2147483648, 2147483647]}}
        - {name: int64, type: int64, scale: 0, zero: 0, data: {choice: [9007199254740993, -4294967297, 1]}}
        - {name: int16, type: int16, scale: 0, zero: 0, data: {integers: [-32768, 32767]}}
        - {name: int8, type: int8, scale: 0, zero: 0, data: {integers: [-128, 127]}}
        - {name: uint8, type: uint8, scale: 0, zero: 0, data: {integers: [0, 255]}}
        - {name: bool, type: bool, scale: 0, zero: 0, data: {choice: [true, false]}}
        - {name: quant8, type: quant8_asymm, scale: 0.1, zero: 255, data: {integers: [0, 255]}}
        - {name: quant8_signed, type: quant8_asymm_signed, scale: 3, zero: -128, data: {integers: [-128, 127]}}
        - {name: quant16, type: quant16_symm, scale: 0.001, zero: 0, data: {integers: [-32768, 32767]}}
    inputs:
      value: {shape: [3, 14], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
    constants:
      initial: {shape: [3, 14], type: $kind.type, scale: $kind.scale, zero_point: $kind.zero, data: $kind.data}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [state]}
      - {op: READ_VARIABLE, inputs: [state], outputs: [before]}
      - {op: ASSIGN_VARIABLE, inputs: [state, value], outputs: [updated]}
      - {op: READ_VARIABLE, inputs: [updated], outputs: [after]}
    tagged: {smoke: ["kind=int32", "kind=int64"]}
