"""Makes cases from an ONNX model: of the whole model, or of each distinct layer."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from conformance import limits
from conformance.cases import Case
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.network import Network
from conformance.formats.onnx import files
from conformance.formats.onnx.builder import without_unused
from conformance.formats.onnx.nodes import output_names
from conformance.formats.onnx.trace import network_of
from conformance.formats.onnx.values import Value
from conformance.judge import compare, cts_tolerances
from conformance.model import Array, format_shape
from conformance.phrases import counted
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL

ROUNDING = {"float32": 1e-3, "float16": 1e-2}
"""A difference below this share of the greatest value is put down to rounding."""


def read_cases(path: Path, *, per_op: bool = False) -> Iterator[Case | FormatError]:
    """Yields the cases, and an error for each part left out. Raises if the model is unusable."""
    model, folders = files.load_model(path), files.data_sets(path)
    name = _case_name(path.resolve().name if path.is_dir() else path.stem)
    if per_op or not folders:
        inputs = files.load_data_set(folders[0], model).inputs if folders else {}
        network = network_of(model, inputs, NEWEST_FEATURE_LEVEL, 0, for_import=True)
        yield from _layer_cases(network) if per_op else [_whole_case(name, network)]
        return
    for folder in folders:
        data = files.load_data_set(folder, model)
        network = network_of(model, data.inputs, NEWEST_FEATURE_LEVEL, 0, for_import=True)
        number = f"_{folder.name.rpartition('_')[2]}" if len(folders) > 1 else ""
        case = _whole_case(name + number, network)
        try:
            yield from _with_expected(case, network, data, output_names(model.graph))
        except FormatError as error:
            if len(folders) == 1:
                raise
            yield FormatError(f"{folder.name}: {error}")


def _case_name(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+(?:-[^\W_]+)*", name)) or "model"


def _whole_case(name: str, network: Network) -> Case:
    if not all(layer.graph for layer in network.layers):
        unsupported = [it.problem for it in network.layers if it.is_reached and not it.graph]
        lines = [f"NNAPI can't express {counted(len(unsupported), 'node')}:", *unsupported]
        raise FormatError("\n  ".join(lines))
    with as_format_error(limits.LimitError):
        case = network.case(name, without_unused(network.whole_graph()))
    folded = ", ".join(each for each in network.outputs if each in network.folded)
    return network.described(case, folded and f"Folded to a constant, and only copied: {folded}.")


def _layer_cases(network: Network) -> Iterator[Case | FormatError]:
    names: set[str] = set()
    for layer in network.distinct_layers():
        if not layer.graph:
            yield FormatError(layer.problem)
            continue
        name = _case_name(layer.name)
        name = f"{name}_{len(names)}" if name.casefold() in names else name
        names.add(name.casefold())
        case = network.case(name, layer.graph)
        yield network.described(case, f"The {layer.kind} node {layer.name}.")


def _with_expected(
    case: Case, network: Network, data: files.DataSet, outputs: list[str]
) -> Iterator[Case | FormatError]:
    """Yields the case with the data set's outputs as `expect`, and an error for each left out."""
    for name, values in (data.inputs | data.outputs).items():
        if values.dtype.kind == "f" and np.isnan(values).any():
            raise FormatError(f"{name} holds NaN, for which NNAPI specifies nothing")
    names = dict.fromkeys(outputs)
    expected = [Value.of(data.outputs[name], name).nnapi_data() for name in names]
    computed = [network.values[name] for name in network.outputs]
    tolerances = cts_tolerances(case.model, case.name)
    kept: list[Array | None] = []
    for name, theirs, ours, tolerance in zip(names, expected, computed, tolerances, strict=True):
        if (theirs.dtype, theirs.shape) != (ours.dtype, ours.shape):
            given, stored = (f"{each.dtype} {format_shape(each.shape)}" for each in (ours, theirs))
            raise FormatError(f"the model gives {name} as {given}, the data as {stored}")
        if compare(name, theirs, ours, tolerance, None) and _is_rounding(theirs, ours):
            yield FormatError(
                f"{case.name} has no expect for {name}, as the data set's is rounded more coarsely "
                "than NNAPI's tolerance allows; the reference gives the answer instead"
            )
            kept.append(None)
        else:
            kept.append(theirs)
    yield replace(case, expected=tuple(kept))


def _is_rounding(theirs: Array, ours: Array) -> bool:
    if theirs.dtype.name not in ROUNDING:
        return False
    greatest = float(abs(theirs[np.isfinite(theirs)]).max(initial=0))
    return np.allclose(theirs, ours, rtol=0, atol=ROUNDING[theirs.dtype.name] * greatest)
