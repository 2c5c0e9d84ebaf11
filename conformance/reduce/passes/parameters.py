"""Proposes edits towards default parameters, plain declarations and round scales."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial, reduce
from operator import getitem
from typing import Any, TypeAlias

import numpy as np

from conformance.cases.edit import op_instance
from conformance.graphs.edit import reads, writes
from conformance.graphs.errors import FieldError
from conformance.graphs.params import (
    NamedArguments,
    OperandEncoder,
    decode_params,
    encode_param,
    named_parameters,
)
from conformance.model import Operation, Quantization, Storage
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import NCHW_TO_NHWC, TensorSlot
from conformance.reduce.candidate import Candidate, Edit, ParamPath, numbers_in
from conformance.reduce.resize import Cut, repaired, smaller_numbers
from conformance.reference.schedule import run_order

Change: TypeAlias = Callable[[NamedArguments], object]

LARGEST_OPTIONAL_PART = 4
"""Up to this many optional tensors are omitted together, as an LSTM's peepholes must be."""


def simpler_parameters(candidate: Candidate) -> Iterator[Edit]:
    graph = candidate.graph
    yield Edit("relaxed", partial(replace, relaxed=False))
    yield Edit("storage", with_copied_constants)
    yield Edit("sparse", with_dense_constants)
    yield Edit("shapes", with_known_shapes)
    if candidate.is_long:
        return
    for operation in graph.operations:
        yield from _for_operation(candidate, operation)
    used = (graph.operands[index] for index in reads(graph) + writes(graph))
    for old in dict.fromkeys(each.quantization for each in used if each.type.is_quantized):
        for new in _rounder_quantizations(old):
            yield Edit(old, partial(requantized, old, new))


def _for_operation(candidate: Candidate, operation: Operation) -> Iterator[Edit]:
    result = operation.outputs[0]

    def edit(key: object, change: Change) -> Edit:
        return Edit((result, key), partial(rewritten, result, change))

    for slot, index in candidate.slots(operation):
        if isinstance(slot, Param) and not candidate.graph.operands[index].is_constant:
            yield Edit(index, partial(made_constant, index))
    if not (named := decode_params(candidate.graph, operation)):
        return
    yield edit("signature", lambda _: None)
    for name in named.params:
        yield edit(name, partial(drop_parameter, name))
    if "layout" in named.params:
        yield Edit((result, "layout"), partial(in_nhwc, result))
    for path, number in numbers_in(named.params):
        for new in _simpler_numbers(number):
            yield Edit((result, path), partial(_with_number, result, path, number, new), new)
    yield from (edit(*each) for each in fewer_tensors(operation, named))


def fewer_tensors(operation: Operation, named: NamedArguments) -> Iterator[tuple[str, Change]]:
    """Yields changes that leave out tensors, each with the name of the first."""
    slots = OPERATIONS[operation.name].input_slots
    for slot in (each for each in slots if each.variadic and not each.omittable):
        for index in named.roles.get(slot.name, ()):
            yield f"{slot.name} {index}", partial(_leave_out, slot.name, index)
    optional = [s.name for s in slots if s.omittable and named.roles.get(s.name, [None]) != [None]]
    for start in range(len(optional)):
        for stop in range(start + 1, min(start + LARGEST_OPTIONAL_PART, len(optional)) + 1):
            yield optional[start], partial(_omit, optional[start:stop])


def _simpler_numbers(number: float) -> list[float]:
    if isinstance(number, int):
        return [0, *smaller_numbers(abs(number) + (number < 0))]
    return [1.0, 0.0, 2.0, 0.5, float(f"{number:.1g}")]


def _with_number(
    result: int, path: ParamPath, old: float, new: float, candidate: Candidate
) -> Candidate:
    """Sets one number of a parameter, and repairs the sizes that depend on it."""
    changed = rewritten(result, partial(_set, path, new), candidate)
    if isinstance(old, int) and isinstance(new, int) and 0 < new < old:
        return repaired(changed, Cut(old, new, 0), set())
    return changed


def drop_parameter(name: str, named: NamedArguments) -> None:
    named.params.pop(name, None)


def _set(path: ParamPath, number: float, named: NamedArguments) -> None:
    params: Any = named.params
    if path in dict(numbers_in(params)):
        reduce(getitem, path[:-1], params)[path[-1]] = number


def _leave_out(role: str, index: int | None, named: NamedArguments) -> None:
    if index in named.roles[role] and len(named.roles[role]) > 1:
        named.roles[role].remove(index)


def _omit(roles: list[str], named: NamedArguments) -> None:
    named.roles.update({role: [None] for role in roles})


def _writer(candidate: Candidate, result: int) -> Operation:
    for operation in candidate.graph.operations:
        if result in operation.outputs:
            return operation
    raise InvalidModelError("another edit has dropped this operation")


def rewritten(result: int, change: Change, candidate: Candidate) -> Candidate:
    """Changes an operation's named parameters, and writes it in the oldest signature that fits."""
    old, operands = _writer(candidate, result), list(candidate.graph.operands)
    named, kind = deepcopy(decode_params(candidate.graph, old)), OPERATIONS[old.name]
    if not named:
        raise InvalidModelError("this operation's parameters can't be named")
    # A default value that stayed an operand would rule out the older signatures.
    spelled = named_parameters(candidate.graph, old, defaults=True)
    for slot in (each for each in kind.input_slots if not each.takes_tensor):
        if slot.name in named.roles and slot.name in spelled:
            named.params[slot.name] = spelled[slot.name]
            del named.roles[slot.name]
    change(named)
    try:
        params = {name: encode_param(kind, name, value) for name, value in named.params.items()}
        inputs = OperandEncoder(kind, named.roles, params, operands, old.outputs).inputs()
    except FieldError as problem:
        raise InvalidModelError(str(problem)) from None
    new = old._replace(inputs=inputs)
    operations = tuple(new if each is old else each for each in candidate.graph.operations)
    return candidate.with_graph(operands=tuple(operands), operations=operations)


def in_nhwc(result: int, candidate: Candidate) -> Candidate:
    """Changes the operation that writes `result` from NCHW to NHWC, with its images."""
    for index in {i for slot, i in candidate.slots(_writer(candidate, result)) if slot.image}:
        if index in candidate.tensors:
            transposed = candidate.tensors[index].transpose(NCHW_TO_NHWC)
            candidate = candidate.with_values(index, transposed)
    return rewritten(result, partial(drop_parameter, "layout"), candidate)


def made_constant(index: int, candidate: Candidate) -> Candidate:
    """Turns an input into a constant."""
    operand, values = candidate.graph.operands[index], candidate.value(index)
    if values is None or index not in candidate.leaves:
        raise InvalidModelError("only a given value can become a constant")
    return candidate.with_operands({index: operand._replace(shape=values.shape, value=values)})


def with_copied_constants(candidate: Candidate) -> Candidate:
    """Takes every constant out of shared memory."""
    operands = (each._replace(storage=Storage.COPY) for each in candidate.graph.operands)
    return candidate.with_graph(operands=tuple(operands))


def with_dense_constants(candidate: Candidate) -> Candidate:
    operands = (each._replace(sparse_block=None) for each in candidate.graph.operands)
    return candidate.with_graph(operands=tuple(operands))


def with_known_shapes(candidate: Candidate) -> Candidate:
    """Declares every shape, except those that depend on computed values."""
    written = writes(candidate.graph)
    shapes = {i: values.shape for i, values in candidate.values.items() if values is not None}
    shapes |= {index: tuple(size or 1 for size in shapes[index]) for index in written}
    return candidate.with_shapes(shapes).with_inferred_shapes()


def _rounder_quantizations(old: Quantization) -> Iterator[Quantization]:
    def scaled(change: Callable[[float], float]) -> Quantization:
        stored = np.float16 if old.block_size else np.float32
        scale, *scales = (float(stored(s and change(s))) for s in (old.scale, *old[2]))
        return old._replace(scale=scale, channel_scales=tuple(scales))

    for new in (old, scaled(lambda _: 1), scaled(lambda scale: float(f"{scale:.1g}"))):
        yield from (new, new._replace(zero_point=0))


def requantized(
    old: Quantization, new: Quantization, candidate: Candidate, only: int | None = None
) -> Candidate:
    """Replaces a quantization, in `only` one operand or all, and those that rules derive from it.

    Stored values stay.
    """
    operands = [
        each._replace(quantization=new) if each.quantization == old and only in (None, i) else each
        for i, each in enumerate(candidate.graph.operands)
    ]
    for position in run_order(operations := candidate.graph.operations):
        operation = operations[position]
        op = op_instance(operands, operation)
        results = zip((slot for slot, _ in op.results), operation.outputs, strict=True)
        for slot, index in (*candidate.slots(operation), *results):
            if isinstance(slot, TensorSlot) and not operands[index].omitted:
                required = slot.required_quantization(op, operands[index].type)
                if required:
                    operands[index] = operands[index]._replace(quantization=required)
    return candidate.with_graph(operands=tuple(operands))
