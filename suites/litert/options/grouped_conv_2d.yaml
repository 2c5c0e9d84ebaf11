cases:
  - name: dilation
    description: Each group's filters are dilated, as in a grouped temporal convolution.
    op: GROUPED_CONV_2D
    matrix:
      dilation: [2, {height: 1, width: 3}]
      padding: [same, valid]
    inputs:
      image: {shape: [2, 7, 9, 8]}
    constants:
      filter: {shape: [8, 3, 2, 4]}
      bias: {shape: [8]}
    params: {groups: 2, padding: $padding, dilation: $dilation}
    variations: [relaxed, quant8]
    tagged: {smoke: ["dilation=1x3,padding=same"]}
