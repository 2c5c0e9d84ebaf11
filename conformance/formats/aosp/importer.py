"""Runs a spec, and makes a case for each of its data sets and each choice of variations."""

import itertools
import math
import os
import pickle
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from conformance import limits
from conformance.cases import Case
from conformance.cases.case import case_of
from conformance.cases.gtest import AOSP_TAG
from conformance.cases.naming import Names
from conformance.errors import ConformanceError
from conformance.formats.aosp import converters, operands
from conformance.formats.aosp.converters import Converter
from conformance.formats.aosp.language import Example, Spec
from conformance.formats.aosp.operands import SPEC_FILE, Role
from conformance.formats.aosp.variations import (
    SpecError,
    SpecGraph,
    Tensor,
    Variations,
    graph_with_data,
    operand_type,
)
from conformance.graphs.errors import FieldError, unknown
from conformance.graphs.values import checked_cast
from conformance.model import Array, Graph, Model, Operand, Operation, Quantization, Storage
from conformance.ops import OPERATIONS

SPEC_SECONDS = limits.Limit("CONFORMANCE_MAX_SPEC_SECONDS", 60, "seconds")
SPARE_SECONDS = 10
"""The child ends itself at the limit. One that fails to is killed this much later."""
IMPORT_ROOT = Path(__file__).parents[3]
"""The folder from which the child imports this package."""


def run_spec(path: Path) -> Spec:
    """Runs a spec in a child process, so that its loops, exits and printing can't affect ours."""
    limits.FILE_BYTES.check(path.stat().st_size, "the file")
    seconds, too_slow = max(SPEC_SECONDS.value, 1), SPEC_SECONDS.refusal("the spec's running time")
    roots = [str(IMPORT_ROOT), os.environ.get("PYTHONPATH")]
    variables = {"PYTHONPATH": os.pathsep.join(filter(None, roots)), "PYTHONHASHSEED": "0"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        result, stack = Path(folder, "result"), Path(folder, "result.stack")
        command = [sys.executable, "-P", "-m", f"{__package__}.child", path, result, str(seconds)]
        try:
            code = subprocess.run(
                list(map(str, command)),
                env=os.environ | variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                timeout=min(seconds, 10**6) + SPARE_SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            raise SpecError(too_slow) from None
        if stack.exists() and (frames := stack.read_text(errors="replace")):
            lines = re.findall(rf'"{SPEC_FILE}", line (\d+)', frames)
            raise SpecError(too_slow, int(lines[0]) if lines else None)
        if code or not result.exists():
            raise SpecError(f"the spec's process ended before the spec did, with code {code}")
        return _load_result(result)


def _load_result(result: Path) -> Spec:
    """Unpickles the child's result. That adds no risk, since the spec itself has already run."""
    try:
        record = pickle.loads(result.read_bytes())
    except (pickle.PickleError, AttributeError, ImportError) as error:
        raise SpecError(f"its examples must hold plain numbers and lists: {error}") from None
    if not isinstance(record, Spec):
        raise SpecError(*record)
    if not any(example.feeds for example in record.examples):
        raise SpecError("it gives no Example with data; is it cut off?")
    return record


_SPEC_ERRORS = (ConformanceError, ValueError, TypeError, OverflowError)


def expand(spec: Spec, stem: str) -> Iterator[Case | SpecError]:
    """Yields the cases, and the first error on each line of the spec, as variations repeat it."""
    counts = (len(each.feeds) * math.prod(map(len, _groups(each))) for each in spec.examples)
    limits.MATRIX_CASES.check(sum(counts), "the spec with its variations")
    names, reported = Names(), set()
    for example in _in_cts_order(spec.examples):
        for feed, choice in itertools.product(example.feeds, itertools.product(*_groups(example))):
            parts = stem, example.model.name, example.name, *(each.label for each in choice)
            name = "_".join(str(part) for part in parts if part not in (None, ""))
            try:
                with np.errstate(all="ignore"):
                    graph: SpecGraph | None = graph_with_data(example.model, feed)
                    variations = Variations(is_shared=spec.is_shared)
                    for converter in choice:
                        graph = graph and variations.apply(graph, converter)
                    case = graph and _case(names.unique(name), graph, example)
            except _SPEC_ERRORS as error:
                line = getattr(error, "line", 0) or example.line
                if line not in reported:
                    reported.add(line)
                    yield SpecError(f"{name}: {error}", line)
            else:
                yield from [case] if case else []


def _in_cts_order(examples: Sequence[Example]) -> Iterator[Example]:
    """Puts examples that differ only in data together, which decides the numbers in their names."""
    alike = defaultdict(list)
    for example in examples:
        alike[example.model, str(example.name), *map(tuple, example.groups)].append(example)
    return itertools.chain(*alike.values())


def _groups(example: Example) -> list[list[Converter]]:
    """Returns the groups of variations, with the two that CTS adds to a single operation."""
    if not example.varies_lifetimes or example.is_random or len(example.model.operations) != 1:
        return example.groups
    added = converters.AllTensorsAsInputsConverter, converters.AllInputsAsInternalCoverter
    return [*example.groups, *([Converter(), kind()] for kind in added)]


def _case(name: str, graph: SpecGraph, example: Example) -> Case:
    inputs, outputs = graph.with_role(Role.INPUT), graph.with_role(Role.OUTPUT)
    has_answer = not (example.must_fail or example.is_random)
    # CTS judges a sampler's output by its distribution, though a spec calls it ignored.
    ignored = [i for i, each in enumerate(outputs) if each.is_ignored and not example.is_random]
    return case_of(
        name,
        Model(_model_graph(graph, {}), graph.is_relaxed),
        [_values(*each) for each in inputs.items()],
        [_expected(*each) if has_answer else None for each in outputs.items()],
        ignored=frozenset(ignored),
        expect_error=example.must_fail,
        tolerance="cts",
        tags=(AOSP_TAG,),
    )


def _model_graph(graph: SpecGraph, done: dict[SpecGraph, Graph]) -> Graph:
    if graph in done:
        return done[graph]
    places = {operand: index for index, operand in enumerate(graph.tensors)}
    operations = []
    for name, reads, writes, line in graph.operations:
        if name not in OPERATIONS:
            raise SpecError(unknown("operation", str(name), OPERATIONS), line)
        inputs, outputs = (tuple(map(places.__getitem__, each)) for each in (reads, writes))
        operations.append(Operation(name, inputs, outputs))
    inputs = tuple(places[each] for each in graph.with_role(Role.INPUT))
    outputs = tuple(places[each] for each in graph.with_role(Role.OUTPUT))
    declared = tuple(_operand(key, tensor, done) for key, tensor in graph.tensors.items())
    done[graph] = Graph(graph.name, declared, tuple(operations), inputs, outputs)
    return done[graph]


def _operand(source: operands.Operand, tensor: Tensor, done: dict[SpecGraph, Graph]) -> Operand:
    _, dimensions, scale, zero_point, channels = tensor.type
    try:
        type_ = operand_type(tensor.type)
    except ValueError as error:
        raise SpecError(f"{source}: {error}", source.line) from None
    quantization = Quantization(float(np.float32(scale)), zero_point)
    if channels and not channels.hide:
        scales = tuple(np.array(channels.scales, np.float32).tolist())
        quantization = Quantization(*quantization[:2], scales, channels.channelDim)
    shape = (tuple(dimensions) or None) if type_.is_tensor else ()
    operand = Operand(source.name, type_, shape, quantization)
    if tensor.subgraph:
        return operand._replace(subgraph=_model_graph(tensor.subgraph, done))
    if tensor.role is not Role.CONSTANT:
        return operand
    value, storage = _values(source, tensor), Storage.SHARED if source.is_shared else Storage.COPY
    return operand._replace(value=value, omitted=value is None, storage=storage)


def _values(source: operands.Operand, tensor: Tensor) -> Array | None:
    """Returns an operand's values in its type and shape, or None if it is omitted."""
    if tensor.values is None or not tensor.values.size:
        return None
    values, shape = _typed(source, tensor, tensor.values), tensor.type.dimensions
    if not operand_type(tensor.type).is_tensor:
        shape = ()
    elif not shape:
        return values
    if values.size != math.prod(shape):
        message = f"{source} has shape {list(shape)}, which doesn't take {values.size} values"
        raise ValueError(message)
    return values.reshape(shape)


def _expected(source: operands.Operand, tensor: Tensor) -> Array | None:
    if tensor.values is None:
        return None
    if not tensor.values.size or 0 in tensor.type.dimensions:
        return _typed(source, tensor, tensor.values)
    return _values(source, tensor)


def _typed(source: operands.Operand, tensor: Tensor, numbers: Array) -> Array:
    """Converts numbers as C does literals: a float16 goes through float32, an integer truncates."""
    type_ = operand_type(tensor.type)
    if type_.is_float:
        return numbers.astype(np.float32).astype(type_.dtype)
    try:
        return checked_cast(numbers != 0 if type_.dtype.kind == "b" else np.trunc(numbers), type_)
    except FieldError as problem:
        raise ValueError(f"{source}: {problem}") from None
