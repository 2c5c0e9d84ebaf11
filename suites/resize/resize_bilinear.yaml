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
    op: RESIZE_BILINEAR
    matrix:
      size: [{height: 8, width: 4}, {height: 2, width: 12}]
      grid:
        - {name: plain, corners: false, centers: false}
        - {name: align_corners, corners: true, centers: false}
        - {name: half_pixel_centers, corners: false, centers: true}
    inputs:
      image: {shape: [2, 5, 7, 3], data: {uniform: [1, 2]}}
    params: {size: $size, align_corners: $grid.corners, half_pixel_centers: $grid.centers}
    variations:
      - [nchw]
      - [float16, quant8]

  - name: by_scale
    description: The new size is rounded down, and the positions follow from it, not from the scale.
    op: RESIZE_BILINEAR
    matrix:
      scale: [2, {height: 0.5, width: 1.75}]
      half_pixel_centers: [false, true]
    inputs:
      image: {shape: [1, 5, 7, 2], data: {uniform: [1, 2]}}
    params: {scale: $scale, half_pixel_centers: $half_pixel_centers}
    variations: [relaxed, float16, quant8_signed]

  - name: single_cells
    description: With aligned corners, a side of one cell invites a division by zero.
    op: RESIZE_BILINEAR
    inputs:
      image: {shape: [1, 1, 4, 2], data: {uniform: [1, 2]}}
    params: {size: {height: 3, width: 1}, align_corners: true}
    variations: [quant8]
