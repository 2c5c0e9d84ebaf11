"""Converts constants to and from TFLite's sparse format.

That format walks a tensor's dimensions, and then those of its blocks. Each level of the walk is
dense, or lists the positions that hold anything but zeros, as a CSR matrix does.
"""

import math
from typing import Any

import numpy as np

from conformance import limits
from conformance.formats.tflite.flatbuffer import (
    DamagedModelError,
    Node,
    Subgraph,
    Tensor,
    add_tensor,
    generated,
    make_table,
)
from conformance.model import Array, Shape

CSR = generated.DimensionType.SPARSE_CSR
WORKING_BYTES = 64
"""The memory that one element needs while its coordinates are worked out."""


def densified(tensor: Tensor) -> tuple[Array, Shape]:
    """Returns all the values of a sparse constant, and the shape of its blocks."""
    size = math.prod(tensor.shape)
    limits.CASE_BYTES.check(size * WORKING_BYTES, f"the memory for the sparse {tensor.name}")
    sparsity, rank = tensor.sparsity, len(tensor.shape)
    try:
        walk = dict(zip(sparsity.traversalOrder, _walk(sparsity.dimMetadata, size), strict=True))
        sizes = dict(zip(sparsity.traversalOrder, sparsity.dimMetadata, strict=True))
        block, coordinates = [1] * rank, [walk[axis] for axis in range(rank)]
        for inner in range(rank, len(walk)):
            axis = sparsity.blockMap[inner - rank]
            block[axis] = sizes[inner].denseSize
            coordinates[axis] = coordinates[axis] * block[axis] + walk[inner]
        dense = np.zeros(size, tensor.dtype)
        stored = np.frombuffer(b"" if tensor.value is None else tensor.value.data, tensor.dtype)
        dense[np.ravel_multi_index(tuple(coordinates), tensor.shape)] = stored
    except (LookupError, ValueError, TypeError, AttributeError):
        raise DamagedModelError(f"the indices of the sparse {tensor.name} don't fit it") from None
    return dense.reshape(tensor.shape), tuple(block)


def _walk(levels: list[Any], most: int) -> list[Array]:
    """Returns, for each level, the position in it of every stored value."""
    positions: list[Array] = []
    count = 1
    for level in levels:
        if level.format == CSR:
            lengths: Array = np.diff(np.asarray(level.arraySegments.values, np.int64))
        else:
            lengths = np.full(count, level.denseSize)
        if len(lengths) != count or lengths.sum() > most:
            raise ValueError
        if level.format == CSR:
            own = np.asarray(level.arrayIndices.values, np.int64)
        else:
            own = np.tile(np.arange(level.denseSize), count)
        positions, count = [*(each.repeat(lengths) for each in positions), own], len(own)
    return positions


def sparse(tensor: Tensor, value: Array, block: Shape) -> Tensor:
    """Returns a constant without its blocks of zeros, laid out as TFLite's converter does it."""
    rank, counts = value.ndim, np.floor_divide(value.shape, block).tolist()
    cut = value.reshape([size for pair in zip(counts, block, strict=True) for size in pair])
    blocks = cut.transpose([*range(0, 2 * rank, 2), *range(1, 2 * rank, 2)])
    rows = blocks.reshape(-1, counts[-1], math.prod(block))
    is_kept = np.any(rows != 0, axis=-1)
    is_kept[0, 0] |= not is_kept.any()  # A tensor without data isn't a constant.
    vector = generated.SparseIndexVector.Int32Vector
    listed = make_table(
        "DimensionMetadata",
        format=CSR,
        arraySegmentsType=vector,
        arraySegments=make_table("Int32Vector", values=[0, *is_kept.sum(1).cumsum().tolist()]),
        arrayIndicesType=vector,
        arrayIndices=make_table("Int32Vector", values=is_kept.nonzero()[1].tolist()),
    )
    blocked = [axis for axis in range(rank) if block[axis] > 1]
    outer, inner = (
        [make_table("DimensionMetadata", denseSize=size) for size in sizes]
        for sizes in (counts[:-1], [block[axis] for axis in blocked])
    )
    sparsity = make_table(
        "SparsityParameters",
        traversalOrder=list(range(rank + len(blocked))),
        blockMap=blocked or None,
        dimMetadata=[*outer, listed, *inner],
    )
    return tensor._replace(value=rows[is_kept].ravel().view(np.uint8), sparsity=sparsity)


def fold_densify(node: Node, tensors: list[Tensor]) -> bool:
    """Folds a DENSIFY into `tensors`, which makes its result sparse. False for other nodes."""
    if node.kind != "DENSIFY" or len(node.given) != 1 or len(node.outputs) != 1:
        return False
    source, name = tensors[node.given[0]], tensors[node.outputs[0]].name
    if source.value is None or not source.sparsity:
        return False
    tensors[node.outputs[0]] = source._replace(name=name, is_densified=True)
    return True


def with_densify(subgraph: Subgraph) -> Subgraph:
    """Puts a DENSIFY before the first reader of each constant that `is_densified`."""
    tensors, nodes = list(subgraph.tensors), []
    for node in subgraph.nodes:
        for index in node.given:
            if (tensor := tensors[index]).is_densified:
                nodes.append(Node("DENSIFY", (add_tensor(tensors, tensor),), (index,)))
                tensors[index] = tensor._replace(value=None, sparsity=None, is_densified=False)
        nodes.append(node)
    return subgraph._replace(tensors=tensors, nodes=nodes)
