"""Checks that exporting an imported operation gives back the node that it was imported from."""

from collections.abc import Iterator, Sequence

import numpy as np

from conformance.formats.tflite.flatbuffer import (
    OMITTED,
    Node,
    Subgraph,
    Tensor,
    kind_of,
    make_table,
)
from conformance.formats.tflite.operands import QUANTIZED_TYPES
from conformance.formats.tflite.sparsity import densified

IGNORED_OPTIONS = ("container", "sharedName", "depthMultiplier")
"""A variable's name means nothing, and LiteRT takes the multiplier from the shapes."""


def differences(node: Node, tensors: Sequence[Tensor], exported: Subgraph) -> Iterator[str]:
    """Names each thing that a node has, and that its export lacks."""
    kinds = [each.custom or each.kind for each in exported.nodes]
    if kinds != [node.custom or node.kind]:
        yield f"place, which {' and '.join(kinds)} would take"
        return
    (other,) = exported.nodes
    ours, theirs = _options(node), _options(other)
    if node.options is None:  # LiteRT then takes it to be off.
        theirs.pop("potScaleInt16", None)
    yield from (
        f"option {field}" for field in ours | theirs if ours.get(field) != theirs.get(field)
    )
    if (node.version, node.custom_options) != (other.version, other.custom_options):
        yield "version"
    for role in ("inputs", "outputs"):
        indexes, others = getattr(node, role), getattr(other, role)
        if [index == OMITTED for index in indexes] != [index == OMITTED for index in others]:
            yield f"number of {role}"
            return
        for index, twin in zip(indexes, others, strict=True):
            if index != OMITTED and _facts(tensors[index]) != _facts(exported.tensors[twin]):
                yield f"tensor {tensors[index].name}"


def _options(node: Node) -> dict[str, object]:
    """Returns the options that aren't at their defaults, and that LiteRT reads."""
    if node.options is None:
        return {}
    defaults = vars(make_table(kind_of(node.options)))
    ignored = (*IGNORED_OPTIONS, *("newShape",) * (len(node.given) > 1))
    stated = {field: np.ravel(value).tolist() for field, value in vars(node.options).items()}
    return {
        field: value
        for field, value in stated.items()
        if field not in ignored and value not in ([defaults[field]], [])
    }


def _facts(tensor: Tensor) -> tuple[object, ...]:
    """Returns all that a kernel knows of a tensor, but for a shape that it works out itself."""
    scales, zero_points, dimension, block_size = tensor.quantization
    is_quantized = tensor.type in QUANTIZED_TYPES and any(scales)
    quantization = is_quantized and (scales, {*zero_points}, len(scales) > 1 and dimension)
    value, block = densified(tensor) if tensor.sparsity else (tensor.value, ())
    data = value is not None and (tensor.shape, value.tobytes(), block, tensor.is_densified)
    return tensor.type, quantization, block_size, data
