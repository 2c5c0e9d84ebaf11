"""Random IF and WHILE. Their subgraphs keep each tensor's type, shape and quantization."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from conformance.model import Operand, OperandType
from conformance.ops import OPERATIONS
from conformance.ops.bounding.arithmetic import REFERENCE
from conformance.ops.definition.sketch import Misfit
from conformance.ops.definition.types import BOOL, FLOAT16, FLOAT32, INT32, QUANT8S
from conformance.reference import Executor
from conformance.search.generating import noise, scales
from conformance.search.generating.bench import Bench, Value

Transform: TypeAlias = Callable[[Bench, Value], Value]

CARRIED_TYPES = (FLOAT32, FLOAT32, FLOAT16, INT32, *QUANT8S)
TURNS = {0: 3, 1: 3, 2: 4, 3: 3, 5: 2, 17: 0.6, 130: 0.6, 260: 0.1}
MANY_TURNS, LIGHT_ELEMENTS = 17, 400
"""A longer loop holds no other, and small tensors: NNAPI stops any loop after two seconds."""


def add_if(bench: Bench, parent: Value | None, transform: Transform) -> list[Value]:
    dice, carried = bench.dice, _carried(bench, parent)
    truths = [v for v in bench.usable if (v.type, v.shape, v.noise) == (BOOL, (1,), 0)]
    condition = dice.pick([*truths, _given(bench, "condition", BOOL, dice.chance(0.5))])
    branches, noises = [], []
    for role in ("then", "else"):
        inner, values = _subgraph(bench, role, carried)
        results = [_transformed(inner, value, transform) for value in values]
        branches.append(_naming(inner, results))
        noises.append([value.noise for value in results])
    taken = noises[0 if condition.data[0] else 1]
    return _run(bench, "IF", [condition, *branches, *carried], carried, taken)


def add_while(bench: Bench, parent: Value | None, transform: Transform) -> list[Value]:
    """The inputs are the carried tensors, a counter, and its limit, which the body only reads."""
    dice, carried = bench.dice, _carried(bench, parent)
    turns, start = dice.between(0, 2) if bench.depth else dice.weighted(TURNS), dice.between(-2, 2)
    is_long = turns > MANY_TURNS
    if is_long and sum(value.size for value in carried) > LIGHT_ELEMENTS:
        raise Misfit
    state = [
        *carried,
        _given(bench, "counter", INT32, start),
        _given(bench, "limit", INT32, start + turns),
    ]

    test, (*_, counter, limit) = _subgraph(bench, "condition", state)
    verdict = test.add("LESS", [counter.index, limit.index], ["goes_on"])
    body, (*values, counter, _) = _subgraph(bench, "body", state)
    body.may_nest &= not is_long
    results = [_transformed(body, value, transform) for value in values]
    one = body.constant("one", INT32, np.ones(1))
    next_count = body.add("ADD", [counter.index, one], ["next_count"])

    noises = []
    for before, after in zip(carried, results, strict=True):
        grown = before.noise
        for _ in range(turns if after.noise > before.noise else 0):
            grown = min(noise.amplified(grown, 1) + after.noise, 1)
        noises.append(grown)
    graphs = [_naming(test, [], *verdict), _naming(body, results, *next_count)]
    kept = state[: len(carried) + dice.between(0, 1)]
    return _run(bench, "WHILE", [*graphs, *state], kept, [*noises, 0])


CONTROL_FLOW = {"IF": add_if, "WHILE": add_while}


def _carried(bench: Bench, parent: Value | None) -> list[Value]:
    dice = bench.dice
    if not bench.may_nest or bench.style.room > 2**13:
        raise Misfit
    carried = [parent or _fresh(bench, "first")]
    if dice.chance(0.3):
        carried.append(_fresh(bench, "second"))
    if not all(value.operand.is_fully_specified for value in carried):
        raise Misfit
    return carried


def _fresh(bench: Bench, name: str) -> Value:
    dice = bench.dice
    type_, shape = dice.pick(CARRIED_TYPES), tuple(dice.size(6) for _ in range(dice.between(1, 4)))
    reals, operand = bench.style.numbers.up_to(8, shape), Operand(name, type_, shape)
    if type_.is_quantized:
        operand = operand._replace(quantization=scales.covering(dice, type_, reals))
    return _from_outside(bench, Value.constant(operand, REFERENCE.store(reals, operand)), 1)


def _given(bench: Bench, name: str, type_: OperandType, number: int) -> Value:
    value = Value.constant(Operand(name, type_, (1,)), np.array([number], type_.dtype))
    return _from_outside(bench, value, 0.6)


def _from_outside(bench: Bench, value: Value, input_share: float) -> Value:
    if not bench.depth and bench.dice.chance(input_share):
        value.as_variable()
    return value


def _subgraph(outer: Bench, role: str, arguments: Sequence[Value]) -> tuple[Bench, list[Value]]:
    name = f"{outer.name}_{len(outer.operations)}_{role}".removeprefix("main_")
    inner = Bench(outer.dice, outer.style, name if outer.depth else f"step_{name}", outer.depth + 1)
    values = []
    for position, argument in enumerate(arguments):
        value = Value(argument.operand._replace(value=None), argument.shape, argument.data)
        value.noise = argument.noise
        inner.enter(value, f"argument_{position}")
        values.append(value)
    return inner, values


def _transformed(inner: Bench, value: Value, transform: Transform) -> Value:
    inner.usable = [value]
    for _ in range(inner.dice.pick((1, 1, 2))):
        value = transform(inner, value)
    return value


def _naming(inner: Bench, results: Sequence[Value], *others: int) -> Value:
    """The operand that names a subgraph with these outputs."""
    outputs = [*(inner.enter(value, "") for value in results), *others]
    read = {index for operation in inner.operations for index in operation.inputs}
    if any(i not in read and i not in outputs for step in inner.operations for i in step.outputs):
        raise Misfit  # Android refuses a result that goes nowhere.
    graph = inner.graph(outputs, inner.name)
    return Value(Operand(inner.name, OperandType.MODEL, (), subgraph=graph), ())


def _run(
    bench: Bench, name: str, inputs: list[Value], like: Sequence[Value], noises: Sequence[float]
) -> list[Value]:
    if max(noises) > noise.MOST_NOISE:
        raise Misfit
    outputs = [
        Value(each.operand._replace(name=f"output_{position}", value=None), None)
        for position, each in enumerate(like)
    ]
    executor = Executor()
    results = OPERATIONS[name](inputs, outputs).evaluate(executor, [])
    for value, data, its_noise in zip(outputs, results, noises, strict=False):
        if executor.latitude(data) or not np.isfinite(data).all():
            raise Misfit
        value.hold(value.operand, data)
        value.noise = its_noise
    bench.record(name, inputs, outputs)
    bench.usable += outputs[::-1]
    return outputs
