cases:
  - name: worked
    description: A read before an assignment gives the old value, and one after it the new.
    inputs:
      value: {data: [30, 40]}
    constants:
      initial: {data: [1, 2]}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [state]}
      - {op: READ_VARIABLE, inputs: [state], outputs: [before]}
      - {op: ASSIGN_VARIABLE, inputs: [state, value], outputs: [updated]}
      - {op: READ_VARIABLE, inputs: [updated], outputs: [after]}
    outputs:
      before: {expect: [1, 2]}
      after: {expect: [30, 40]}

  - name: ranks
    description: Every rank, and a count past 65,536. The old value must outlast the assignment.
    matrix:
      shape: [[1], [3, 17], [2, 5, 3], [5, 3, 7, 2], [2, 3, 1, 2, 5], [65539]]
    inputs:
      value: {shape: $shape}
    constants:
      initial: {shape: $shape}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [state]}
      - {op: READ_VARIABLE, inputs: [state], outputs: [before]}
      - {op: ASSIGN_VARIABLE, inputs: [state, value], outputs: [updated]}
      - {op: READ_VARIABLE, inputs: [updated], outputs: [after]}
    variations: [float16, int32, quant8_signed]
    tagged: {smoke: ["shape=5x3x7x2"]}

  - name: read_twice
    description: Two layers read the same variable, and the first must not overwrite it.
    inputs:
      x: {shape: [2, 67]}
    constants:
      initial: {shape: [2, 67]}
    operations:
      - {op: VAR_HANDLE, inputs: [initial], outputs: [state]}
      - {op: READ_VARIABLE, inputs: [state], outputs: [once]}
      - {op: MUL, inputs: [once, x], outputs: [product]}
      - {op: READ_VARIABLE, inputs: [state], outputs: [again]}
      - {op: ADD, inputs: [again, product], outputs: [y]}
    variations: [relaxed]
