cases:
  - name: worked
    description: The second row, from its second element to its end.
    op: SLICE
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
    params: {begin: [1, 1], size: [1, -1]}
    expect: [[5, 6]]

  - name: sweep
    description: A size is no end index, and -1 takes only what follows the begin.
    op: SLICE
    matrix:
      part:
        - {name: whole, begin: [0, 0, 0, 0], size: [3, 4, 5, 7]}
        - {name: inside, begin: [1, 1, 2, 3], size: [1, 2, 2, 3]}
        - {name: rest, begin: [2, 1, 0, 4], size: [-1, -1, -1, -1]}
        - {name: last_element, begin: [2, 3, 4, 6], size: [1, 1, 1, 1]}
    inputs:
      x: {shape: [3, 4, 5, 7]}
    params: {begin: $part.begin, size: $part.size}
    variations: [relaxed, float16, int32, quant8, quant8_signed]

  - name: rank_5
    description: More dimensions than most drivers hold, with bounds that come at execution.
    op: SLICE
    inputs:
      x: {shape: [3, 2, 4, 2, 5]}
      begin: {type: int32, data: [1, 0, 2, 1, 1]}
      size: {type: int32, data: [2, 2, -1, 1, 3]}

  - name: zero_sized
    description: An empty result, and a slice of that.
    inputs:
      x: {shape: [3, 4]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [3, 0], size: [-1, 4]}, outputs: [empty]}
      - {op: SLICE, inputs: [empty], params: {begin: [0, 1], size: [0, 2]}, outputs: [y]}
