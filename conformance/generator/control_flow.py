"""Adds a random IF or WHILE to a graph.

The *carried* tensors pass through the subgraphs, which keep their type, shape and quantization.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from conformance.generator.builder import RandomGraphBuilder, Value
from conformance.generator.error_estimate import MAX_ERROR, amplified_error
from conformance.generator.tensor_data import quantization_for
from conformance.graphs.edit import reads, writes
from conformance.model import Operand, OperandType
from conformance.ops import OPERATIONS
from conformance.ops.framework.types import BOOL, FLOAT16, FLOAT32, INT32, QUANT8S
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.random.plan import RejectedDraw
from conformance.reference import Executor

Transform: TypeAlias = Callable[[RandomGraphBuilder, Value], Value]

CARRIED_TYPES = (FLOAT32, FLOAT32, FLOAT16, INT32, *QUANT8S)
ITERATIONS = {0: 3, 1: 3, 2: 4, 3: 3, 5: 2, 17: 0.6, 130: 0.6, 260: 0.1}
LONG_LOOP, LONG_LOOP_ELEMENTS = 17, 400
"""A long loop has small tensors and no loop inside it, as NNAPI stops a loop after two seconds."""


def add_if(builder: RandomGraphBuilder, parent: Value | None, transform: Transform) -> list[Value]:
    rng, carried = builder.rng, _carried_values(builder, parent)
    booleans = [v for v in builder.readable if (v.type, v.shape, v.error) == (BOOL, (1,), 0)]
    condition = rng.pick([*booleans, _one_element(builder, "condition", BOOL, rng.chance(0.5))])
    branches, errors = [], []
    for role in ("then", "else"):
        inner, values = _start_subgraph(builder, role, carried)
        results = [_transformed(inner, value, transform) for value in values]
        branches.append(_subgraph_operand(inner, results))
        errors.append([value.error for value in results])
    taken = errors[0 if condition.data[0] else 1]
    return _add_and_run(builder, "IF", [condition, *branches, *carried], carried, taken)


def add_while(
    builder: RandomGraphBuilder, parent: Value | None, transform: Transform
) -> list[Value]:
    """Adds a WHILE whose state is the carried tensors, a counter and the counter's limit."""
    rng, carried = builder.rng, _carried_values(builder, parent)
    iterations = rng.between(0, 2) if builder.depth else rng.weighted(ITERATIONS)
    start = rng.between(-2, 2)
    is_long = iterations > LONG_LOOP
    if is_long and sum(value.size for value in carried) > LONG_LOOP_ELEMENTS:
        raise RejectedDraw
    state = [
        *carried,
        _one_element(builder, "counter", INT32, start),
        _one_element(builder, "limit", INT32, start + iterations),
    ]

    condition, (*_, counter, limit) = _start_subgraph(builder, "condition", state)
    goes_on = condition.add("LESS", [counter.index, limit.index], ["goes_on"])
    body, (*values, counter, _) = _start_subgraph(builder, "body", state)
    body.may_nest &= not is_long
    results = [_transformed(body, value, transform) for value in values]
    one = body.constant("one", INT32, np.ones(1))
    count = body.add("ADD", [counter.index, one], ["next_count"])

    errors = []
    for before, after in zip(carried, results, strict=True):
        grown = before.error
        for _ in range(iterations if after.error > before.error else 0):
            grown = min(amplified_error(grown, 1) + after.error, 1)
        errors.append(grown)
    graphs = _subgraph_operand(condition, [], *goes_on), _subgraph_operand(body, results, *count)
    kept = state[: len(carried) + rng.between(0, 1)]
    return _add_and_run(builder, "WHILE", [*graphs, *state], kept, [*errors, 0])


CONTROL_FLOW = {"IF": add_if, "WHILE": add_while}


def _carried_values(builder: RandomGraphBuilder, parent: Value | None) -> list[Value]:
    rng = builder.rng
    if not builder.may_nest or builder.settings.size_budget > 2**13:
        raise RejectedDraw
    carried = [parent or _new_tensor(builder, "first")]
    if rng.chance(0.3):
        carried.append(_new_tensor(builder, "second"))
    if not all(value.operand.is_fully_specified for value in carried):
        raise RejectedDraw
    return carried


def _new_tensor(builder: RandomGraphBuilder, name: str) -> Value:
    rng = builder.rng
    type_, shape = rng.pick(CARRIED_TYPES), tuple(rng.size(6) for _ in range(rng.between(1, 4)))
    reals, operand = builder.settings.data.up_to(8, shape), Operand(name, type_, shape)
    if type_.is_quantized:
        operand = operand._replace(quantization=quantization_for(rng, type_, reals))
    return _maybe_input(builder, Value.constant(operand, REFERENCE.store(reals, operand)), 1)


def _one_element(builder: RandomGraphBuilder, name: str, type_: OperandType, number: int) -> Value:
    value = Value.constant(Operand(name, type_, (1,)), np.array([number], type_.dtype))
    return _maybe_input(builder, value, 0.6)


def _maybe_input(builder: RandomGraphBuilder, value: Value, input_share: float) -> Value:
    if not builder.depth and builder.rng.chance(input_share):
        value.make_variable()
    return value


def _start_subgraph(
    outer: RandomGraphBuilder, role: str, arguments: Sequence[Value]
) -> tuple[RandomGraphBuilder, list[Value]]:
    name = f"{outer.name}_{len(outer.operations)}_{role}".removeprefix("main_")
    name = name if outer.depth else f"step_{name}"
    inner = RandomGraphBuilder(outer.rng, outer.settings, name, outer.depth + 1)
    values = []
    for position, argument in enumerate(arguments):
        value = Value(argument.operand._replace(value=None), argument.shape, argument.data)
        value.error = argument.error
        inner.add_value(value, f"argument_{position}")
        values.append(value)
    return inner, values


def _transformed(inner: RandomGraphBuilder, value: Value, transform: Transform) -> Value:
    inner.readable = [value]
    for _ in range(inner.rng.pick((1, 1, 2))):
        value = transform(inner, value)
    return value


def _subgraph_operand(inner: RandomGraphBuilder, results: Sequence[Value], *others: int) -> Value:
    """Finishes a subgraph with these outputs, and returns the operand that refers to it."""
    outputs = [*(inner.add_value(value, "") for value in results), *others]
    graph = inner.graph(outputs, inner.name)
    if set(writes(graph)) - {*reads(graph), *outputs}:
        raise RejectedDraw  # Android refuses a result that goes nowhere.
    return Value(Operand(inner.name, OperandType.MODEL, (), subgraph=graph), ())


def _add_and_run(
    builder: RandomGraphBuilder,
    name: str,
    inputs: list[Value],
    like: Sequence[Value],
    errors: Sequence[float],
) -> list[Value]:
    if max(errors) > MAX_ERROR:
        raise RejectedDraw
    outputs = [
        Value(each.operand._replace(name=f"output_{position}", value=None), None)
        for position, each in enumerate(like)
    ]
    executor = Executor()
    results = OPERATIONS[name](inputs, outputs).evaluate(executor, [])
    for value, data, its_error in zip(outputs, results, errors, strict=False):
        if executor.nondeterminism_of(data) or not np.isfinite(data).all():
            raise RejectedDraw
        value.set_data(value.operand, data)
        value.error = its_error
    builder.add_operation(name, inputs, outputs)
    builder.readable += outputs[::-1]
    return outputs
