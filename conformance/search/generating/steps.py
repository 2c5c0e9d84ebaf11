"""Adds one random use of an operation to a graph, or raises Misfit and adds nothing."""

from collections.abc import Sequence
from math import prod

import numpy as np

from conformance.model import UNQUANTIZED, Array, Operand, OperandType, Shape
from conformance.ops import DYNAMIC, Arithmetic, Op
from conformance.ops.bounding.arithmetic import REFERENCE
from conformance.ops.definition.latitude import Unspecified
from conformance.ops.definition.sketch import Misfit, Sketch
from conformance.ops.definition.slots import TensorSlot
from conformance.reference import Executor
from conformance.search.generating import noise, scales
from conformance.search.generating.bench import Bench, Value
from conformance.search.generating.filling import Operands


class _Unrounded(Arithmetic):
    """Results stay real numbers, so that their scales can be chosen to suit them."""

    def store(self, values: Array, output: Operand) -> Array:
        return values


_UNROUNDED = Executor(_Unrounded())


def add_step(
    bench: Bench, kind: type[Op], main: OperandType, parent: Value | None, *, alike: bool = False
) -> list[Value]:
    """`parent` is the lead. With `alike`, the first result has its type, shape and quantization."""
    dice, style = bench.dice, bench.style
    level = style.menu.feature_level
    signature = dice.pick([each for each in kind.signatures.inputs if each.feature_level <= level])
    s = Sketch(dice, kind, main, signature, style.room, parent.shape if parent else None)
    kind.sketch(s)
    operands = Operands(bench, s, parent)
    inputs = operands.inputs
    outputs = _blank_outputs(s, kind(inputs))
    op = kind(inputs, outputs)
    shapes = op.infer()
    s.insist(op.signature_level <= level and sum(map(prod, shapes)) <= style.most_elements)
    s.insist(not alike or (parent and (outputs[0].type, shapes[0]) == (parent.type, parent.shape)))
    operands.fill(op)

    op = kind(inputs, outputs)
    for position, reals in enumerate(op.evaluate(_UNROUNDED, shapes)):
        _store(s, op, position, reals, shapes[position], parent if alike else None)
    op = kind(inputs, outputs)
    op.check_quantization()
    s.insist(op.level_for_arguments() <= level)
    s.insist(level >= 3 or all(value.size for value in outputs))
    s.insist(not alike or (parent and outputs[0].quantization == parent.quantization))
    usable = _telling_results(bench, op, inputs, outputs, operands.terms)

    for value in inputs:
        is_param = value.index is None and value.type.is_tensor and value.operand.value is not None
        if is_param and not bench.depth and dice.chance(style.input_share / 4):
            value.as_variable()
    if not (bench.inputs or any(not value.operand.is_constant for value in inputs)):
        inputs[-1].as_variable()  # Android builds no model without an input.
    is_new = [value for value in inputs if value.index is None and not value.operand.is_constant]
    bench.record(kind.name, inputs, outputs)
    bench.usable += [value for value in is_new if value.type is main]
    bench.usable += [
        value
        for value, shape in zip(outputs, shapes, strict=True)
        if value in usable and (DYNAMIC not in shape or not value.size)
    ]
    return outputs


def _blank_outputs(s: Sketch, op: Op) -> list[Value]:
    signature = s.pick(op.signatures.outputs)
    count = op.usual_output_count() if signature.is_variadic else signature.fewest
    return [
        Value(Operand(slot.name + f"_{index}" * slot.variadic, type_, None), None)
        for slot, form, start, stop in signature.spans(count)
        for index in range(start, stop)
        for type_ in [s.pick(form[0].types(s.main))]
    ]


def _store(
    s: Sketch, op: Op, position: int, reals: Array, shape: Shape, like: Value | None
) -> None:
    slot, value = op.results[position]
    assert isinstance(slot, TensorSlot) and isinstance(value, Value)
    s.insist(reals.dtype.kind != "f" or np.isfinite(reals).all())
    _, quantization = op.usual_output(position, len(op.results), value.type)
    if value.type.is_quantized and not quantization:
        peers = [tensor.quantization for tensor in op.input_tensors if tensor.type is value.type]
        if like or (peers and not op.is_dot_product and s.chance(0.3)):
            quantization = like.quantization if like else peers[0]
        else:
            quantization = scales.covering(s, value.type, reals, op.lowest_output_scale())
    told = tuple(max(size, 0) for size in shape)
    operand = value.operand._replace(shape=told, quantization=quantization or UNQUANTIZED)
    value.hold(operand, REFERENCE.store(reals, operand))


def _telling_results(
    bench: Bench, op: Op, inputs: Sequence[Value], outputs: Sequence[Value], terms: int
) -> list[Value]:
    """Those that are fully specified. Raises Misfit where the bounds would be wide."""
    latitudes = op.latitudes([value.data for value in outputs])
    inherited = max(value.noise for value in inputs)
    is_exact = op.is_exact
    for value in outputs:
        value.noise = inherited
        if not is_exact:
            value.noise = noise.amplified(inherited, terms)
            value.noise += noise.rounding_noise(value, terms, relaxed=bench.style.relaxed)
    is_open = len(outputs) == 1 and isinstance(latitudes.get(0), Unspecified)
    if is_open or max(value.noise for value in outputs) > noise.MOST_NOISE:
        raise Misfit
    last = outputs[-1].data
    if last.size > 3 and (last == last.flat[0]).all() and bench.dice.chance(0.7):
        raise Misfit  # One value throughout shows little.
    return [
        value
        for position, value in enumerate(outputs)
        if position not in latitudes and value.type.is_tensor
    ]
