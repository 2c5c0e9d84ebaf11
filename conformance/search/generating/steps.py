"""Adds one random use of an operation to a graph, or raises Misfit and adds nothing."""

from collections.abc import Sequence
from math import prod

import numpy as np

from conformance.model import UNQUANTIZED, Array, Operand, OperandType, Quantization, Shape
from conformance.ops import DYNAMIC, Arithmetic, Op
from conformance.ops.bounding.arithmetic import REFERENCE
from conformance.ops.definition.latitude import Unspecified
from conformance.ops.definition.sketch import Sketch
from conformance.reference import Executor
from conformance.reference.validation import UNKNOWN_SHAPES_LEVEL
from conformance.search.generating import noise, scales
from conformance.search.generating.bench import Bench, Value
from conformance.search.generating.filling import Filler
from conformance.search.generating.operands import Operands


class _Unrounded(Arithmetic):
    """Results stay real numbers, so that their scales can be chosen to suit them."""

    def store(self, values: Array, output: Operand) -> Array:
        return values


def add_step(
    bench: Bench, kind: type[Op], main: OperandType, parent: Value | None, *, alike: bool = False
) -> list[Value]:
    """`parent` is the lead. With `alike`, the first result has its type, shape and quantization.

    The operation's own rules judge the shapes before any data are made.
    """
    dice, style, like = bench.dice, bench.style, parent if alike else None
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
    s.insist(level >= UNKNOWN_SHAPES_LEVEL or all(map(prod, shapes)))
    s.insist(not like or (outputs[0].type, shapes[0]) == (like.type, like.shape))

    filler = Filler(bench, s, op, operands.lead)
    for position, blank in enumerate(operands.blanks):
        filler.fill(blank, is_input=not (parent or position))
    _compute(s, kind(inputs, outputs), outputs, shapes, like)
    op = kind(inputs, outputs)  # An instance keeps what it has read.
    op.check_quantization()
    s.insist(op.level_for_arguments() <= level)
    s.insist(not like or outputs[0].quantization == like.quantization)

    latitudes = op.latitudes([value.data for value in outputs])
    s.insist(len(outputs) > 1 or not isinstance(latitudes.get(0), Unspecified))
    noise.estimate(inputs, outputs, filler.terms, is_exact=op.is_exact, relaxed=style.relaxed)
    s.insist(max(value.noise for value in outputs) <= noise.MOST_NOISE)
    s.insist(not _is_flat(outputs[-1].data) or s.chance(0.3))

    bench.record(kind.name, inputs, outputs)
    fresh = (blank.value for blank in operands.blanks if not blank.value.operand.is_constant)
    bench.usable += [value for value in fresh if value.type is main]
    for position, (value, shape) in enumerate(zip(outputs, shapes, strict=True)):
        is_ordered = DYNAMIC not in shape or not value.size  # Detections may come in any order.
        if is_ordered and position not in latitudes and value.type.is_tensor:
            bench.usable.append(value)
    return outputs


def _blank_outputs(s: Sketch, op: Op) -> list[Value]:
    signature = s.pick(op.signatures.outputs)
    count = op.usual_output_count() if signature.is_variadic else signature.fewest
    return [
        Value(
            Operand(slot.name + f"_{i}" * slot.variadic, s.pick(form[0].types(s.main)), None), None
        )
        for slot, form, start, stop in signature.spans(count)
        for i in range(start, stop)
    ]


def _compute(
    s: Sketch, op: Op, outputs: Sequence[Value], shapes: Sequence[Shape], like: Value | None
) -> None:
    for position, reals in enumerate(op.evaluate(Executor(_Unrounded()), shapes)):
        value = outputs[position]
        s.insist(np.isfinite(reals).all())
        _, quantization = op.usual_output(position, len(outputs), value.type)
        if value.type.is_quantized and not quantization:
            quantization = (
                like.quantization if like else _free_quantization(s, op, value.type, reals)
            )
        told = tuple(max(size, 0) for size in shapes[position])
        operand = value.operand._replace(shape=told, quantization=quantization or UNQUANTIZED)
        value.hold(operand, REFERENCE.store(reals, operand))
        s.insist(np.isfinite(value.data).all())


def _free_quantization(s: Sketch, op: Op, type_: OperandType, reals: Array) -> Quantization:
    peers = [tensor.quantization for tensor in op.input_tensors if tensor.type is type_]
    if peers and not op.is_dot_product and s.chance(0.3):
        return scales.akin(s, type_, peers[0])
    return scales.covering(s, type_, reals, above=op.lowest_output_scale())


def _is_flat(values: Array) -> bool:
    """One value throughout shows little."""
    return bool(values.size > 3 and (values == values.flat[0]).all())
