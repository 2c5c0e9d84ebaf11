cases:
  - name: worked
    description: The results lie at cells 0, 0.5, 1 and 1.5. Past the last cell, its value holds.
    op: RESIZE_BILINEAR
    inputs:
      image: {shape: [1, 1, 2, 1], data: [10, 20]}
    params: {size: {height: 1, width: 4}}
    expect: [10, 15, 20, 20]

  - name: by_size
    description: One side grows and the other shrinks, on each of the three grids.
    tagged:
      smoke:
        - "size=8x4,grid=align_corners,nchw"
        - "size=2x12,grid=half_pixel_centers,quant8"
        - "size=8x4,grid=plain,float16"
    op: RESIZE_BILINEAR
    matrix:
      size: [{height: 8, width: 4}, {height: 2, width: 12}]
      grid:
        - {name: plain, corners: false, centers: false}
        - {name: align_corners, corners: true, centers: false}
        - {name: half_pixel_centers, corners: false, centers: true}
    inputs:
      image: {shape: [2, 5, 7, 3], data: {uniform: [-3, 5]}}
    params: {size: $size, align_corners: $grid.corners, half_pixel_centers: $grid.centers}
    variations:
      - [nchw]
      - [relaxed, float16, quant8, quant8_signed]

  - name: by_scale
    description: The new size is rounded down, and the positions follow from it, not from the scale.
    tagged:
      smoke:
        - "scale=1.7x0.6,grid=half_pixel_centers,quant8_signed"
        - "scale=0.5x1.75,grid=plain,nchw"
    op: RESIZE_BILINEAR
    matrix:
      scale: [2, {height: 0.5, width: 1.75}, {height: 1.7, width: 0.6}]
      grid:
        - {name: plain, corners: false, centers: false}
        - {name: align_corners, corners: true, centers: false}
        - {name: half_pixel_centers, corners: false, centers: true}
    inputs:
      image: {shape: [1, 5, 7, 2], data: {uniform: [-3, 5]}}
    params: {scale: $scale, align_corners: $grid.corners, half_pixel_centers: $grid.centers}
    variations: [float16, quant8_signed, nchw]

  - name: ratios
    description: Whole ratios have kernels of their own, and so has a side that keeps its size.
    tagged: {smoke: ["size=16x24,grid=half_pixel_centers,quant8"]}
    op: RESIZE_BILINEAR
    matrix:
      size:
        - {height: 8, width: 12}
        - {height: 16, width: 24}
        - {height: 24, width: 36}
        - {height: 32, width: 48}
        - {height: 4, width: 6}
        - {height: 2, width: 3}
        - {height: 15, width: 23}
        - {height: 8, width: 24}
        - {height: 9, width: 11}
      grid:
        - {name: plain, corners: false, centers: false}
        - {name: align_corners, corners: true, centers: false}
        - {name: half_pixel_centers, corners: false, centers: true}
    inputs:
      image: {shape: [1, 8, 12, 4], data: {uniform: [-3, 5]}}
    params: {size: $size, align_corners: $grid.corners, half_pixel_centers: $grid.centers}
    variations: [quant8]

  - name: single_cells
    description: With aligned corners, a side of one cell invites a division by zero.
    op: RESIZE_BILINEAR
    matrix:
      sides:
        - {name: from_one, height: 1, width: 1, to: {height: 3, width: 4}}
        - {name: to_one, height: 4, width: 6, to: 1}
        - {name: crossed, height: 1, width: 4, to: {height: 3, width: 1}}
      grid:
        - {name: plain, corners: false, centers: false}
        - {name: align_corners, corners: true, centers: false}
        - {name: half_pixel_centers, corners: false, centers: true}
    inputs:
      image: {shape: [2, $sides.height, $sides.width, 5], data: {uniform: [-3, 5]}}
    params: {size: $sides.to, align_corners: $grid.corners, half_pixel_centers: $grid.centers}
    variations: [quant8]

  - name: depth
    description: Channels on both sides of each vector width, in five batches.
    op: RESIZE_BILINEAR
    matrix:
      depth: [1, 2, 4, 7, 8, 9, 16, 17, 33, 65, 257]
    inputs:
      image: {shape: [5, 2, 3, $depth], data: {uniform: [-3, 5]}}
    params: {scale: 2}
    variations: [float16, quant8]

  - name: long_sides
    description: Far along a side, a step that is added up or held in few bits drifts off its cell.
    tagged: {smoke: ["sides=wide,grid=plain"]}
    op: RESIZE_BILINEAR
    matrix:
      sides:
        - {name: wide, height: 2, width: 1031, to: {height: 3, width: 1500}}
        - {name: tall, height: 4099, width: 2, to: {height: 1000, width: 2}}
        - {name: stretched, height: 3, width: 5, to: {height: 2, width: 4099}}
        - {name: image, height: 67, width: 71, to: {height: 129, width: 131}}
      grid:
        - {name: plain, corners: false, centers: false}
        - {name: align_corners, corners: true, centers: false}
        - {name: half_pixel_centers, corners: false, centers: true}
    inputs:
      image: {shape: [1, $sides.height, $sides.width, 2], data: {uniform: [-3, 5]}}
    params: {size: $sides.to, align_corners: $grid.corners, half_pixel_centers: $grid.centers}
    variations: [quant8]

  - name: large_result
    description: A result of over a megabyte, which outgrows fast memory.
    tagged: {smoke: [""]}
    op: RESIZE_BILINEAR
    inputs:
      image: {shape: [1, 65, 67, 17], data: {uniform: [-3, 5]}}
    params: {scale: 2}

  - name: past_16_bits
    description: A row of more than 65,536 cells, halved.
    op: RESIZE_BILINEAR
    inputs:
      image: {shape: [1, 1, 65540, 1], data: {uniform: [-3, 5]}}
    params: {size: {height: 1, width: 32770}}
    variations: [quant8]

  - name: magnitudes
    description: Float32 values beyond the range of float16, and with more digits than it holds.
    op: RESIZE_BILINEAR
    matrix:
      range:
        - {name: large, values: [-1e9, 1e9]}
        - {name: close_together, values: [1000, 1001]}
    inputs:
      image: {shape: [1, 5, 7, 2], data: {uniform: $range.values}}
    params: {size: {height: 8, width: 4}}

  - name: zero_points
    description: Every stored value, with the zero point at either end of the range.
    op: RESIZE_BILINEAR
    matrix:
      zero:
        - {type: quant8_asymm, point: 0}
        - {type: quant8_asymm, point: 255}
        - {type: quant8_asymm_signed, point: -128}
        - {type: quant8_asymm_signed, point: 127}
    inputs:
      image: {type: $zero.type, scale: 0.04, zero_point: $zero.point, shape: [1, 5, 7, 3]}
    params: {size: {height: 8, width: 12}}

  - name: optional_operands
    description: >
      Each length of the operand list, by size and by scale. A flag that is left out is false.
    matrix:
      by:
        - {name: size, type: INT32, width: 12, height: 8}
        - {name: scale, type: FLOAT32, width: 1.75, height: 1.7}
      list:
        - {name: no_layout, operands: [image, width, height]}
        - {name: layout, operands: [image, width, height, off]}
        - {name: corners_off, operands: [image, width, height, off, off]}
        - {name: corners_on, operands: [image, width, height, off, on]}
        - {name: both_off, operands: [image, width, height, off, off, off]}
    inputs:
      image: {shape: [1, 5, 7, 2], data: {uniform: [-3, 5]}}
    constants:
      width: {type: $by.type, data: $by.width}
      height: {type: $by.type, data: $by.height}
      off: {type: BOOL, data: false}
      on: {type: BOOL, data: true}
    operations:
      - {op: RESIZE_BILINEAR, operands: $list.operands, outputs: [resized]}

  - name: storage
    description: The driver holds the input or the result itself, or works out its shape.
    op: RESIZE_BILINEAR
    inputs:
      image: {shape: [2, 3, 4, 3], data: {uniform: [-3, 5]}}
    params: {scale: 2}
    variations:
      - [quant8]
      - [internal_inputs, internal_outputs, unknown_shapes]

  - name: no_batches
    description: An empty batch gives an empty result.
    inputs:
      whole: {shape: [1, 4, 5, 2]}
    operations:
      - {op: SLICE, inputs: [whole], params: {begin: [0, 0, 0, 0], size: [0, 4, 5, 2]}, outputs: [none]}
      - {op: RESIZE_BILINEAR, inputs: [none], params: {size: 3}, outputs: [result]}
    variations: [float16, quant8, quant8_signed]

  - name: rounding
    description: >
      Thousands of results on both sides of zero, which show truncation and coarse weights.
    tagged: {smoke: ["grid=plain,quant8"]}
    op: RESIZE_BILINEAR
    matrix:
      grid:
        - {name: plain, corners: false, centers: false}
        - {name: align_corners, corners: true, centers: false}
        - {name: half_pixel_centers, corners: false, centers: true}
    inputs:
      image: {shape: [1, 11, 13, 4]}
    params:
      size: {height: 29, width: 31}
      align_corners: $grid.corners
      half_pixel_centers: $grid.centers
    variations: [quant8, quant8_signed]

  - name: combined
    description: >
      One side grows and the other shrinks, with odd counts of batches past 4 and of channels past
      16 or 64. The large form has sides past 256.
    tagged: {smoke: ["form=plain", "form=corners,nchw,quant8", "form=large"]}
    op: RESIZE_BILINEAR
    matrix:
      form:
        - name: plain
          shape: [5, 4, 9, 67]
          size: {height: 7, width: 5}
          align_corners: false
          half_pixel_centers: false
        - name: corners
          shape: [5, 11, 4, 19]
          size: {height: 4, width: 8}
          align_corners: true
          half_pixel_centers: false
        - name: large
          shape: [1, 131, 277, 1]
          size: {height: 262, width: 259}
          align_corners: false
          half_pixel_centers: true
    inputs:
      x: {shape: $form.shape, data: {uniform: [-2, 5]}}
    params:
      size: $form.size
      align_corners: $form.align_corners
      half_pixel_centers: $form.half_pixel_centers
    variations:
      - [nchw]
      - [quant8]
