"""Replaces each STABLEHLO_COMPOSITE by the nodes of its decomposition."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import DamagedModelError, Node, Subgraph, Tensor

COMPOSITE = "STABLEHLO_COMPOSITE"
MOST_NODES = 1_000_000
"""Composites may nest, so a small file could otherwise stand for any number of nodes."""


class Origin(NamedTuple):
    """An Origin is a node's position in the file, or that of the composite that it is part of."""

    position: int
    composite: str = ""


def decomposed(subgraphs: Sequence[Subgraph], number: int) -> tuple[Subgraph, list[Origin]]:
    """Returns a subgraph without composites, and the origin of each of its nodes."""
    subgraph = subgraphs[number]
    tensors, nodes, origins = list(subgraph.tensors), [], []
    for position, node in enumerate(subgraph.nodes):
        for part in _parts(node, subgraphs, tensors, (number,)):
            nodes.append(part)
            origins.append(Origin(position, "" if part is node else _name(node)))
            if len(nodes) > MOST_NODES:
                raise FormatError(f"its composites come to over {MOST_NODES:,} nodes")
    return subgraph._replace(tensors=tensors, nodes=nodes), origins


def _name(composite: Node) -> str:
    name: bytes = composite.options_as("StableHLOComposite").name or b"a composite"
    return name.decode(errors="replace")


def _parts(
    node: Node, subgraphs: Sequence[Subgraph], tensors: list[Tensor], callers: tuple[int, ...]
) -> Iterator[Node]:
    """Yields the nodes that a node stands for, and appends the tensors between them."""
    if node.kind != COMPOSITE:
        yield node
        return
    number = node.options_as("StableHLOComposite").decompositionSubgraphIndex
    if number in callers or not 0 < number < len(subgraphs):
        raise DamagedModelError(f"subgraph {number} is missing, or runs itself")
    limits.NESTING.check(len(callers), "the nesting of composites")
    body = subgraphs[number]
    if (len(body.inputs), len(body.outputs)) != (len(node.given), len(node.outputs)):
        raise DamagedModelError(f"{_name(node)} doesn't fit its decomposition, subgraph {number}")
    results = {index for each in body.nodes for index in each.outputs}
    if node.unknown or len(results.intersection(body.outputs)) < len(body.outputs):
        yield node  # It stays whole, since an output that none of its nodes writes has no name.
        return
    places = dict(zip((*body.inputs, *body.outputs), (*node.given, *node.outputs), strict=True))
    for index in body.used_tensors:
        if places.setdefault(index, len(tensors)) == len(tensors):
            tensor = body.tensors[index]
            tensors.append(tensor._replace(name=f"{tensor.name}.{len(tensors)}"))
    for inner in body.nodes:
        yield from _parts(inner.renumbered(places), subgraphs, tensors, (*callers, number))
