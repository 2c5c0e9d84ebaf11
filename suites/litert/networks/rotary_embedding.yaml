# Pairs of channels turn by an angle that grows with the token's position.
cases:
  - name: halves
    description: >
      Channel i pairs with i + 8, so the halves are swapped and one is negated. All heads share the
      tables.
    matrix:
      tokens: [1, 7]
    inputs:
      x: {shape: [1, $tokens, 4, 16], data: {uniform: [-2, 2]}}
      cos: {shape: [1, $tokens, 1, 16]}
      sin: {shape: [1, $tokens, 1, 16]}
    operations:
      - {op: SPLIT_V, inputs: [x], params: {sizes: [8, 8], axis: -1}, outputs: [first, second]}
      - {op: NEG, inputs: [second], outputs: [negated]}
      - {op: CONCATENATION, inputs: [negated, first], params: {axis: -1}, outputs: [turned]}
      - {op: MUL, inputs: [x, cos], outputs: [along]}
      - {op: MUL, inputs: [turned, sin], outputs: [across]}
      - {op: ADD, inputs: [along, across], outputs: [y]}
    variations: [relaxed, float16]
    tagged: {smoke: ["tokens=7"]}

  - name: neighbors
    description: Even channels pair with odd ones, which are taken apart and packed again at rank 5.
    inputs:
      x: {shape: [1, 7, 4, 8, 2], data: {uniform: [-2, 2]}}
      cos: {shape: [1, 7, 1, 8]}
      sin: {shape: [1, 7, 1, 8]}
    operations:
      - {op: UNPACK, inputs: [x], params: {axis: -1}, outputs: [even, odd]}
      - {op: MUL, inputs: [even, cos], outputs: [even_cos]}
      - {op: MUL, inputs: [odd, sin], outputs: [odd_sin]}
      - {op: MUL, inputs: [even, sin], outputs: [even_sin]}
      - {op: MUL, inputs: [odd, cos], outputs: [odd_cos]}
      - {op: SUB, inputs: [even_cos, odd_sin], outputs: [new_even]}
      - {op: ADD, inputs: [even_sin, odd_cos], outputs: [new_odd]}
      - {op: PACK, inputs: [new_even, new_odd], params: {axis: -1}, outputs: [y]}
    variations: [relaxed]
    tagged: {smoke: [""]}

  - name: from_positions
    description: >
      The angles are computed in the model. Late in a long context, float16 can't hold them.
    matrix:
      span:
        - {name: early, positions: [0, 7]}
        - {name: late, positions: [4093, 4100]}
    inputs:
      positions: {type: int32, shape: [1, 7, 1, 1], data: {range: $span.positions}}
      first: {shape: [1, 7, 4, 8], data: {uniform: [1, 2]}}
      second: {shape: [1, 7, 4, 8], data: {uniform: [1, 2]}}
    constants:
      frequencies: {data: [1, 0.31622776, 0.1, 0.031622776, 0.01, 0.0031622776, 0.001, 0.00031622776]}
    operations:
      - {op: CAST, inputs: [positions], outputs: [steps]}
      - {op: MUL, inputs: [steps, frequencies], outputs: [angles]}
      - {op: COS, inputs: [angles], outputs: [cos]}
      - {op: SIN, inputs: [angles], outputs: [sin]}
      - {op: MUL, inputs: [first, cos], outputs: [first_cos]}
      - {op: MUL, inputs: [second, sin], outputs: [second_sin]}
      - {op: MUL, inputs: [first, sin], outputs: [first_sin]}
      - {op: MUL, inputs: [second, cos], outputs: [second_cos]}
      - {op: SUB, inputs: [first_cos, second_sin], outputs: [new_first]}
      - {op: ADD, inputs: [first_sin, second_cos], outputs: [new_second]}
      - {op: CONCATENATION, inputs: [new_first, new_second], params: {axis: -1}, outputs: [y]}
    temporaries:
      steps: {type: float32}
    tagged: {smoke: ["span=late"]}
