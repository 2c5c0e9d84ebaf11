cases:
  - name: worked
    description: In each row one class is so much likelier that no other is ever drawn.
    op: RANDOM_MULTINOMIAL
    inputs:
      logits: {data: [[0, 0, 50], [50, 0, 0]]}
    params: {samples: 3, seeds: [1, 2]}
    expect: [[2, 2, 2], [0, 0, 0]]

  - name: sweep
    description: Each row has its own distribution. Seeds of 0 ask the driver to choose some.
    op: RANDOM_MULTINOMIAL
    matrix:
      seeds: [[7, -11], [0, 0]]
    inputs:
      logits: {data: [[0, 0, 0, 0, 0], [2, 1, 0, -1, -2], [-3, -1, -9, -1, 0]]}
    params: {samples: 15001, seeds: $seeds}
    variations: [relaxed, float16]
    tagged: {smoke: ["seeds=7x-11,float16"]}

  - name: far_from_zero
    description: Only differences count, but exp overflows or vanishes on the logits themselves.
    op: RANDOM_MULTINOMIAL
    inputs:
      logits: {data: [[1000, 1001, 999], [-1000, -1002, -1001]]}
    params: {samples: 15000, seeds: [3, 4]}
    variations: [float16]
    tagged: {smoke: ["float16"]}

  - name: class_counts
    description: One class alone, and a peak at the last of more classes than a byte can number.
    op: RANDOM_MULTINOMIAL
    matrix:
      logits:
        - {name: one, data: {fill: -2}, classes: 1}
        - {name: many, data: {range: [-150, 0, 0.5]}, classes: 300}
    inputs:
      logits: {shape: [2, $logits.classes], data: $logits.data}
    params: {samples: 15000, seeds: [5, 6]}
    tagged: {smoke: ["logits=many"]}

  - name: certain_class
    description: >
      One class in each row is certain, so even a single sample can be judged. It moves through the
      first, the last and the tail of a vector.
    op: RANDOM_MULTINOMIAL
    matrix:
      samples: [1, 7]
      logits:
        - {name: two, data: [[0, 60], [60, 0], [-60, 0]]}
        - {name: five, data: [[0, 0, 0, 0, 60], [60, 0, 0, 0, 0], [0, 0, 0, 60, 0]]}
        - {name: nine, data: [[0, 0, 0, 0, 0, 0, 0, 0, 60], [0, 0, 0, 0, 0, 0, 0, 60, 0]]}
    inputs:
      logits: {data: $logits.data}
    params: {samples: $samples, seeds: [8, 9]}
    variations: [float16]

  - name: batches
    description: Five rows with different peaks, so a row that is drawn from another shows.
    op: RANDOM_MULTINOMIAL
    inputs:
      logits: {shape: [5, 4], data: {repeat: [2, 0, -1, 0.5, 1]}}
    params: {samples: 15000, seeds: [-1, 2147483647]}
    variations: [float16, unknown_shapes]
