cases:
  - name: worked
    description: The groups 1, 2, 3 and 4, 5, 6 take turns.
    op: CHANNEL_SHUFFLE
    inputs:
      x: {data: [1, 2, 3, 4, 5, 6]}
    params: {groups: 2}
    expect: [1, 4, 2, 5, 3, 6]

  - name: sweep
    description: No group's size equals the number of groups, so the inverse shuffle differs.
    op: CHANNEL_SHUFFLE
    matrix:
      axis: [0, 1, -2, 3]
    inputs:
      x: {shape: [6, 8, 6, 10]}
    params: {groups: 2, axis: $axis}
    variations: [relaxed, float16, quant8, quant8_signed]

  - name: group_counts
    description: One group, or one for each channel, changes nothing. Those between do.
    op: CHANNEL_SHUFFLE
    matrix:
      groups: [1, 3, 8, 24]
    inputs:
      x: {shape: [3, 24]}
    params: {groups: $groups}
