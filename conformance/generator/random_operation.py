"""Adds one random use of a given operation to a graph."""

from collections.abc import Sequence
from math import prod

import numpy as np

from conformance.generator.builder import RandomGraphBuilder, Value
from conformance.generator.error_estimate import MAX_ERROR, set_errors
from conformance.generator.operands import InputOperands, TensorFiller
from conformance.generator.tensor_data import quantization_for, similar_quantization
from conformance.model import UNQUANTIZED, Array, Operand, OperandType, Quantization, Shape
from conformance.ops import DYNAMIC, Arithmetic, InvalidModelError, Op
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.ops.framework.slots import TensorSlot
from conformance.ops.intervals.arithmetic import REFERENCE
from conformance.ops.random.plan import RandomPlan
from conformance.reference import Executor
from conformance.reference.inference import declared_shape
from conformance.reference.validation import UNKNOWN_SHAPES_LEVEL
from conformance.runtimes.litert_differences import ONE_SCALE, difference


class _Unrounded(Arithmetic):
    """Leaves results as real numbers, so that their scales can be chosen to suit them."""

    def store(self, values: Array, output: Operand) -> Array:
        return values


def add_random_operation(
    builder: RandomGraphBuilder,
    kind: type[Op],
    main: OperandType,
    parent: Value | None,
    *,
    like_parent: bool = False,
) -> list[Value]:
    """Adds the operation and returns its outputs, or raises and adds nothing if the draw is unfit.

    `parent` is the tensor to read as its main input. With `like_parent`, the first output must have
    the parent's type, shape and quantization.
    """
    rng, settings, like = builder.rng, builder.settings, parent if like_parent else None
    level = settings.config.feature_level
    signature = rng.pick([each for each in kind.signatures.inputs if each.feature_level <= level])
    parent_shape = parent.shape if parent else None
    room, for_nnapi = settings.size_budget, settings.config.for_nnapi
    plan = RandomPlan(rng, kind, main, signature, room, parent_shape, for_nnapi=for_nnapi)
    kind.randomize(plan)
    operands = InputOperands(builder, plan, parent)
    inputs = operands.inputs
    outputs = _empty_outputs(plan, kind(inputs))
    op = kind(inputs, outputs, for_nnapi=for_nnapi)
    shapes = op.infer()
    if shapes == [(1,)] and plan.beyond_nnapi(0.5):
        shapes = _with_rank_0_if_allowed(op, outputs[0])
    plan.require(op.signature_level <= level and sum(map(prod, shapes)) <= settings.max_elements)
    plan.require(level >= UNKNOWN_SHAPES_LEVEL or all(map(prod, shapes)))
    plan.require(not like or (outputs[0].type, shapes[0]) == (like.type, like.shape))

    filler = TensorFiller(builder, plan, op, operands.lead)
    for position, empty in enumerate(operands.empty_tensors):
        filler.fill(empty, is_input=not (parent or position))
    _compute(plan, kind(inputs, outputs), outputs, shapes, like)
    # An instance caches what it has read, so make a new one.
    op = kind(inputs, outputs, for_nnapi=for_nnapi)
    op.check_quantization()
    plan.require(op.level_for_arguments() <= level and (for_nnapi or not difference(op)))
    plan.require(all(a.quantization == b.quantization for a, b in op.shared_quantization()))
    plan.require(not like or outputs[0].quantization == like.quantization)

    nondeterministic = op.nondeterminism([value.data for value in outputs])
    plan.require(len(outputs) > 1 or not isinstance(nondeterministic.get(0), Unspecified))
    set_errors(op, inputs, outputs, filler.terms, relaxed=settings.relaxed)
    plan.require(max(value.error for value in outputs) <= MAX_ERROR)
    plan.require(not _is_uniform(outputs[-1].data) or plan.chance(0.3))

    builder.add_operation(kind.name, inputs, outputs)
    fresh = (empty.value for empty in operands.empty_tensors if not empty.value.operand.is_constant)
    builder.readable += [value for value in fresh if value.type is main]
    for position, (value, shape) in enumerate(zip(outputs, shapes, strict=True)):
        is_ordered = DYNAMIC not in shape or not value.size  # Detections may come in any order.
        if is_ordered and position not in nondeterministic and value.type.is_tensor:
            builder.readable.append(value)
    return outputs


def _empty_outputs(plan: RandomPlan, op: Op) -> list[Value]:
    signature = plan.pick(op.signatures.outputs)
    count = op.usual_output_count() if signature.is_variadic else signature.fewest
    operands = (
        Operand(slot.name + f"_{i}" * slot.variadic, plan.type_of(form[0]), None)
        for slot, form, start, stop in signature.spans(count)
        for i in range(start, stop)
    )
    return [Value(operand, None) for operand in operands]


def _with_rank_0_if_allowed(op: Op, output: Value) -> list[Shape]:
    operand = output.operand
    output.operand = operand._replace(shape=())
    try:
        return op.infer()
    except InvalidModelError:
        output.operand = operand
        return op.infer()


def _compute(
    plan: RandomPlan, op: Op, outputs: Sequence[Value], shapes: Sequence[Shape], like: Value | None
) -> None:
    """Runs the operation on the reference, and gives each output its data and quantization."""
    for position, reals in enumerate(op.evaluate(Executor(_Unrounded()), shapes)):
        value = outputs[position]
        plan.require(np.isfinite(reals).all())
        _, quantization = op.usual_output(position, len(outputs), value.type)
        slot = op.results[position][0]
        if isinstance(slot, TensorSlot) and slot.is_free_on_litert and plan.beyond_nnapi(0.5):
            quantization = None
        if value.type.is_quantized and not quantization:
            quantization = like.quantization if like else _any_quantization(plan, op, value, reals)
        declared = declared_shape(shapes[position])
        operand = value.operand._replace(shape=declared, quantization=quantization or UNQUANTIZED)
        value.set_data(operand, REFERENCE.store(reals, operand))
        plan.require(np.isfinite(value.data).all())


def _any_quantization(plan: RandomPlan, op: Op, output: Value, reals: Array) -> Quantization:
    peers = [tensor.quantization for tensor in op.input_tensors if tensor.type is output.type]
    if peers and not plan.for_nnapi and op.name in ONE_SCALE:
        return peers[0]
    if peers and not op.is_dot_product and plan.chance(0.3):
        return similar_quantization(plan, output.type, peers[0])
    return quantization_for(plan, output.type, reals, above=op.lowest_output_scale())


def _is_uniform(values: Array) -> bool:
    """Whether all elements are equal, in which case the tensor would show few faults."""
    return bool(values.size > 3 and (values == values.flat[0]).all())
