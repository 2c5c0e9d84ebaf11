definitions:
  # Exact in float16, since one changed bit of a seed changes its whole hash.
  seeds: &seeds {shape: [3, 7], data: {range: [-2.5, 2.75, 0.25]}}

cases:
  - name: worked
    description: The two functions give the bits 101 and 001, and the second is offset by 8.
    op: LSH_PROJECTION
    inputs:
      seeds: {data: [[0.5, -1, 2], [3.5, -4, 6]]}
      x: {type: int32, data: [7, -2, 30]}
    params: {projection: sparse}
    expect: [5, 9]

  - name: sparse
    description: Every input type is hashed as the bytes that it stores.
    op: LSH_PROJECTION
    matrix:
      projection: [sparse, sparse_deprecated]
      x:
        - {name: float32, tensor: {shape: [5, 3], data: {integers: [-99, 99]}}}
        - {name: int32, tensor: {type: int32, shape: [5, 3]}}
        - {name: quant8, tensor: {type: quant8_asymm, shape: [5, 3], scale: 0.5, zero_point: 9}}
    inputs:
      seeds: *seeds
      x: $x.tensor
    params: {projection: $projection}
    variations: [relaxed, float16]
    tagged: {smoke: ["projection=sparse,x=quant8,float16"]}

  - name: dense
    description: Weights of both signs and very different sizes decide the bits.
    inputs:
      x: {type: int32, shape: [4, 2, 3]}
    constants:
      seeds: *seeds
      weights: {data: [0.25, -3, 1, -0.5]}
    operations:
      - {op: LSH_PROJECTION, inputs: [seeds, x, weights], params: {projection: dense}, outputs: [y]}
    variations: [relaxed, float16, constants_as_inputs]
    tagged: {smoke: ["relaxed"]}

  - name: row_lengths
    description: FarmHash has one path each for up to 7, 16, 32 and 64 bytes, and a loop for more.
    op: LSH_PROJECTION
    matrix:
      bytes: [1, 4, 12, 13, 28, 29, 60, 61, 124, 200]
    inputs:
      seeds: *seeds
      x: {type: quant8_asymm, shape: [3, $bytes], scale: 1}
    params: {projection: sparse_deprecated}

  - name: widest_signature
    description: The bits and the function's index fill all 32 bits, the sign included.
    op: LSH_PROJECTION
    inputs:
      seeds: {shape: [4, 30], data: {range: [0, 120]}}
      x: {type: int32, shape: [3]}
    params: {projection: sparse}

  - name: dense_without_weights
    description: The weights are optional for every projection.
    op: LSH_PROJECTION
    inputs:
      seeds: *seeds
      x: {type: int32, shape: [4, 2]}
    params: {projection: dense}
    tags: [smoke]

  - name: sparse_with_weights
    description: The weights count for every projection.
    op: LSH_PROJECTION
    inputs:
      seeds: *seeds
      x: {type: int32, shape: [4, 2]}
      weights: {data: [0.25, -3, 1, -0.5]}
    params: {projection: sparse}

  - name: seed_shapes
    description: One function and many, one bit and many. Only `sparse` adds the function's index.
    op: LSH_PROJECTION
    matrix:
      projection: [sparse, sparse_deprecated]
      shape: [[1, 9], [9, 1], [2, 8], [5, 16], [17, 3], [1, 31]]
    inputs:
      seeds: {shape: $shape, data: {range: [-20, 20, 0.125]}}
      x: {type: int32, shape: [7, 2]}
    params: {projection: $projection}
    variations: [float16]
    tagged: {smoke: ["projection=sparse_deprecated,shape=5x16"]}

  - name: row_counts
    description: >
      Every row counts, each by its own weight. The seeds and rows use all of float32's bits.
    tagged: {smoke: ["x=257"]}
    op: LSH_PROJECTION
    matrix:
      x:
        - {name: 1, rows: 1, shape: [1]}
        - {name: 2, rows: 2, shape: [2, 1]}
        - {name: 9, rows: 9, shape: [9, 3]}
        - {name: 33, rows: 33, shape: [33, 2, 2]}
        - {name: 257, rows: 257, shape: [257, 1, 2, 1]}
    inputs:
      seeds: {shape: [4, 9]}
      x: {shape: $x.shape}
      weights: {shape: [$x.rows]}
    params: {projection: dense}
    variations: [internal_inputs]
