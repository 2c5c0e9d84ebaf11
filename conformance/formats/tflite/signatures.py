"""Reads the ways in which an app can call a TFLite model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from conformance.formats.errors import as_format_error
from conformance.formats.signature import Port, Signature
from conformance.formats.tflite.flatbuffer import NUMBER_TYPES, SignatureDef, Subgraph
from conformance.formats.tflite.reading import read_model
from conformance.formats.tflite.to_model.variables import reached
from conformance.formats.tflite.variables import ASSIGN
from conformance.limits import LimitError

RESHAPING = ("CAST", "EXPAND_DIMS", "RESHAPE", "SQUEEZE")
"""An index is still one after these."""
MINI_BENCHMARK = "VALIDATION:"
"""LiteRT's own test of an accelerator adds subgraphs whose names start so."""


def read_signatures(path: Path) -> list[Signature]:
    """Returns a model's signatures. An app can also call the first subgraph without one."""
    with as_format_error(LimitError):
        subgraphs, stated = read_model(path)
    if not stated:
        stated = _unnamed(subgraphs)
    elif subgraphs[0].inputs and all(each.subgraph for each in stated):
        stated.insert(0, SignatureDef("subgraph_0", 0, {}, {}))
    return [_signature(each, subgraphs) for each in stated]


def _unnamed(subgraphs: Sequence[Subgraph]) -> list[SignatureDef]:
    """Takes each subgraph that computes something, and that no node runs, as a signature."""
    called = {number for each in subgraphs for node in each.nodes for number in node.subgraphs}
    others = [
        number
        for number, each in enumerate(subgraphs[1:], 1)
        if number not in called and each.nodes and each.outputs
        if not each.name.startswith(MINI_BENCHMARK)
    ]
    return [SignatureDef(f"subgraph_{it}" if others else "", it, {}, {}) for it in (0, *others)]


def _signature(stated: SignatureDef, subgraphs: Sequence[Subgraph]) -> Signature:
    main = subgraphs[stated.subgraph]
    graphs = main, *reached(subgraphs, *main.nodes)
    has_variables = any(node.kind == ASSIGN for each in graphs for node in each.nodes)
    has_states = any(each.tensors[i].is_variable for each in graphs for i in each.used_tensors)
    inputs = [_port(main, i, stated.inputs)._replace(usable=_usable(main, i)) for i in main.inputs]
    outputs = [_port(main, index, stated.outputs) for index in main.outputs]
    return Signature(
        stated.name, inputs, outputs, has_variables or has_states, has_variables, stated.subgraph
    )


def _port(subgraph: Subgraph, index: int, names: Mapping[int, str]) -> Port:
    tensor = subgraph.tensors[index]
    dtype = tensor.dtype if tensor.type in NUMBER_TYPES else np.dtype(object)
    dimensions = tuple("?" if size < 0 else size for size in tensor.signature or tensor.shape)
    scales, zero_points, *_ = tensor.quantization
    quantization = (scales[0], zero_points[0]) if any(scales) else (0, 0)
    return Port(names.get(index) or tensor.name, tensor.name, dtype, dimensions, *quantization)


def _usable(subgraph: Subgraph, index: int) -> tuple[float, float] | None:
    """Returns the rows of the shortest table that an input is an index into."""
    indexes, lengths = {index}, list[int]()
    for node in subgraph.nodes:
        given = node.given
        if node.kind in RESHAPING and indexes.intersection(given[:1]):
            indexes.update(node.outputs)
        elif node.kind == "GATHER" and indexes.intersection(given[1:]):
            lengths += subgraph.tensors[given[0]].shape[node.options_as("Gather").axis :][:1]
        elif node.kind == "EMBEDDING_LOOKUP" and indexes.intersection(given[:1]):
            lengths += subgraph.tensors[given[-1]].shape[:1]
    return (0, min(lengths)) if lengths else None
