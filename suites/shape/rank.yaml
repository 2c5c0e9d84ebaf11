cases:
  - name: worked
    description: Dimensions of size 1 count too.
    op: RANK
    inputs:
      x: {shape: [1, 2, 1], data: [5, 6]}
    expect: 3

  - name: ranks
    description: A driver that pads every shape to four dimensions must still know the real rank.
    op: RANK
    matrix:
      shape: [[7], [1, 1], [3, 1, 1], [2, 3, 4, 5], [1, 1, 2, 3, 2], [1, 2, 1, 2, 1, 2]]
    inputs:
      x: {shape: $shape}
    variations: [float16, int32, quant8, quant8_signed]
    tagged: {smoke: ["shape=3x1x1,quant8", "shape=1x2x1x2x1x2"]}

  - name: rare_types
    description: RANK takes tensors that few other operations do.
    op: RANK
    matrix:
      x:
        - {name: bool, tensor: {type: bool, shape: [2, 3]}}
        - {name: quant8_symm, tensor: {type: quant8_symm, shape: [2, 3], scale: 0.5}}
        - {name: quant16_symm, tensor: {type: quant16_symm, shape: [2, 3], scale: 0.5}}
        - {name: quant16_asymm, tensor: {type: quant16_asymm, shape: [2, 3], scale: 0.5}}
        - name: per_channel
          tensor: {type: quant8_symm_per_channel, shape: [2, 3], channel_scales: [0.5, 2]}
    inputs:
      x: $x.tensor
    expect: 2

  - name: of_a_result
    description: The rank of a tensor that only the driver holds.
    inputs:
      x: {shape: [3, 1, 5]}
    operations:
      - {op: SLICE, inputs: [x], params: {begin: [0, 0, 0], size: [2, 1, 5]}, outputs: [part]}
      - {op: RANK, inputs: [part], outputs: [rank]}
    variations: [relaxed, float16, quant8]
    tagged: {smoke: ["float16"]}
