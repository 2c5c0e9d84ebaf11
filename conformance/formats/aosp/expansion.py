"""From a spec's examples to cases: one for each set of data and each choice of variations."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from conformance import limits
from conformance.cases import Case
from conformance.cases.drafting import case_of
from conformance.cases.literals import stored
from conformance.cases.mistakes import Problem, unknown
from conformance.cases.naming import Names
from conformance.errors import ConformanceError
from conformance.formats.aosp import converters, operands
from conformance.formats.aosp.converters import Converter
from conformance.formats.aosp.language import Example, Spec
from conformance.formats.aosp.operands import Role
from conformance.formats.aosp.running import SpecError
from conformance.formats.aosp.sketch import Sketch, Tensor, sketch_of
from conformance.formats.aosp.variations import Varier, operand_type
from conformance.model import Array, Graph, Model, Operand, Operation, Quantization, Storage
from conformance.ops import OPERATIONS

_MISTAKES = (ConformanceError, ValueError, TypeError, OverflowError)


def expand(spec: Spec, stem: str) -> Iterator[Case | SpecError]:
    """Variations repeat a mistake, so only the first on each line of the spec is told."""
    counts = (len(each.feeds) * math.prod(map(len, _groups(each))) for each in spec.examples)
    limits.MATRIX_CASES.check(sum(counts), "the spec with its variations")
    names, told = Names(), set()
    for example in _in_cts_order(spec.examples):
        for feed, choice in itertools.product(example.feeds, itertools.product(*_groups(example))):
            parts = stem, example.model.name, example.name, *(each.label for each in choice)
            name = "_".join(str(part) for part in parts if part not in (None, ""))
            try:
                with np.errstate(all="ignore"):
                    sketch = _varied(sketch_of(example.model, feed), choice, spec)
                    case = sketch and _case(names.unique(name), sketch, example)
            except _MISTAKES as error:
                line = getattr(error, "line", 0) or example.line
                if line not in told:
                    told.add(line)
                    yield SpecError(f"{name}: {error}", line)
            else:
                yield from [case] if case else []


def _in_cts_order(examples: Sequence[Example]) -> Iterator[Example]:
    """Those that differ only in their data stand together, which decides the numbers in names."""
    alike = defaultdict(list)
    for example in examples:
        alike[example.model, str(example.name), *map(tuple, example.groups)].append(example)
    return itertools.chain(*alike.values())


def _groups(example: Example) -> list[list[Converter]]:
    """With the two that CTS adds to every single operation."""
    if not example.varies_lifetimes or example.is_random or len(example.model.steps) != 1:
        return example.groups
    added = converters.AllTensorsAsInputsConverter, converters.AllInputsAsInternalCoverter
    return [*example.groups, *([Converter(), kind()] for kind in added)]


def _varied(sketch: Sketch | None, choice: Sequence[Converter], spec: Spec) -> Sketch | None:
    varier = Varier(is_shared=spec.is_shared)
    for converter in choice:
        sketch = sketch and varier.varied(sketch, converter)
    return sketch


def _case(name: str, sketch: Sketch, example: Example) -> Case:
    inputs, outputs = (
        [(operand, tensor) for operand, tensor in sketch.tensors.items() if tensor.role is role]
        for role in (Role.INPUT, Role.OUTPUT)
    )
    has_answer = not (example.must_fail or example.is_random)
    # CTS judges a sampler's output by its distribution, though a spec calls it ignored.
    ignored = [
        i for i, (each, _) in enumerate(outputs) if each.is_ignored and not example.is_random
    ]
    return case_of(
        name,
        Model(_graph(sketch, {}), sketch.is_relaxed),
        [_values(*each) for each in inputs],
        [_expected(*each) if has_answer else None for each in outputs],
        ignored=frozenset(ignored),
        expect_error=example.must_fail,
        tolerance="cts",
    )


def _graph(sketch: Sketch, done: dict[Sketch, Graph]) -> Graph:
    if sketch in done:
        return done[sketch]
    places = {operand: index for index, operand in enumerate(sketch.tensors)}
    operations = []
    for name, reads, writes, line in sketch.steps:
        if name not in OPERATIONS:
            raise SpecError(unknown("operation", str(name), OPERATIONS), line)
        inputs, outputs = (tuple(map(places.__getitem__, each)) for each in (reads, writes))
        operations.append(Operation(name, inputs, outputs))
    inputs, outputs = (
        tuple(places[key] for key, tensor in sketch.tensors.items() if tensor.role is role)
        for role in (Role.INPUT, Role.OUTPUT)
    )
    declared = tuple(_operand(key, tensor, done) for key, tensor in sketch.tensors.items())
    done[sketch] = Graph(sketch.name, declared, tuple(operations), inputs, outputs)
    return done[sketch]


def _operand(source: operands.Operand, tensor: Tensor, done: dict[Sketch, Graph]) -> Operand:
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
        return operand._replace(subgraph=_graph(tensor.subgraph, done))
    if tensor.role is not Role.CONSTANT:
        return operand
    value, storage = _values(source, tensor), Storage.SHARED if source.is_shared else Storage.COPY
    return operand._replace(value=value, omitted=value is None, storage=storage)


def _values(source: operands.Operand, tensor: Tensor) -> Array | None:
    """None is an omitted operand."""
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
    """As C takes a literal: a float16 by way of float32, and an integer without its fraction."""
    type_ = operand_type(tensor.type)
    if type_.is_float:
        return numbers.astype(np.float32).astype(type_.dtype)
    try:
        return stored(numbers != 0 if type_.dtype.kind == "b" else np.trunc(numbers), type_)
    except Problem as problem:
        raise ValueError(f"{source}: {problem}") from None
