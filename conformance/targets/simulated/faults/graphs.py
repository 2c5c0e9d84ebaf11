"""Defines faults in how a graph is put together: fusion, control flow and its tensors' memory."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from conformance.model import Array, Shape
from conformance.model.graph import Storage
from conformance.ops import Op, Tensor
from conformance.ops.activation import Clamp
from conformance.ops.binary import Add, Binary, FusedBinary, Mul
from conformance.ops.control_flow import If, While
from conformance.ops.conversion import Dequantize, Quantize
from conformance.ops.convolution import Convolution
from conformance.ops.joining import Concatenation
from conformance.ops.matrix import WeightedSums
from conformance.ops.padding import MirrorPad, PadV2
from conformance.ops.shape import Transpose
from conformance.ops.unary import Unary
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.conditions import holds_numbers
from conformance.targets.simulated.faults.fault import Effect, KernelFault, Kinds, Step


def _writer(step: Step) -> Any:
    return step.writer(step.op.input_tensors[0])


def _skipped(step: Step) -> list[Array]:
    copies = effects.misreads(evaluate=lambda op: lambda *_: [op.input_tensors[0].data.copy()])
    return copies(step)


def _clamps_twice(step: Step) -> bool:
    return isinstance(_writer(step), WeightedSums | FusedBinary) and bool(_writer(step).activation)


def _padded_with_zeros(step: Step) -> list[Array]:
    pad = _writer(step)
    data = np.pad(pad.input.data, pad.paddings, constant_values=pad.input.zero_point)
    effect = effects.corrupts(lambda _: data, lambda _, tensor: tensor is step.op.input_tensors[0])
    return effect(step)


def _folded_before_activation(step: Step) -> list[Array]:
    return effects.assumes(activation=_writer(step).activation)(step)


def _deciding(decide: Callable[[int, bool], bool]) -> Effect:
    """Replaces the decision of an IF or WHILE by `decide(earlier decisions, condition)`."""

    def changed(op: Op) -> Callable[[Any, Sequence[Shape]], list[Array]]:
        right, turns = op.evaluate, itertools.count()

        def evaluate(context: Any, shapes: Sequence[Shape]) -> list[Array]:
            misled: Any = SimpleNamespace(
                run=context.run,
                count_iteration=context.count_iteration,
                decide=lambda condition: decide(next(turns), context.decide(condition)),
            )
            return right(misled, shapes)

        return evaluate

    return effects.misreads(evaluate=changed)


def _is_result(step: Step, tensor: Tensor) -> bool:
    return step.writer(tensor) is not None and holds_numbers(tensor)


def _was_overwritten(step: Step, tensor: Tensor) -> bool:
    """Whether an earlier element-wise operation would have overwritten it by running in place."""
    unary = (op for op in step.writers.values() if isinstance(op, Unary))
    return _is_result(step, tensor) and any(op.input.operand is tensor.operand for op in unary)


def _is_shared(_step: Step, tensor: Tensor) -> bool:
    return tensor.operand.storage is Storage.SHARED and holds_numbers(tensor)


def _is_large_copy(_step: Step, tensor: Tensor) -> bool:
    operand = tensor.operand
    is_copied = operand.value is not None and operand.storage is Storage.COPY
    return is_copied and holds_numbers(tensor) and tensor.data.nbytes > 128


def _is_unsized_result(step: Step, tensor: Tensor) -> bool:
    return _is_result(step, tensor) and not tensor.operand.is_fully_specified


def _is_read_output(step: Step, tensor: Tensor) -> bool:
    return _is_result(step, tensor) and step.is_output(tensor)


def _on_inputs(
    name: str,
    description: str,
    kinds: Kinds,
    change: Callable[[Array], Array],
    which: Callable[[Step, Tensor], bool],
) -> KernelFault:
    """Makes a fault that changes the inputs which `which` picks, and fires if there are any."""

    def where(step: Step) -> bool:
        return any(which(step, tensor) for tensor in step.op.input_tensors)

    return KernelFault(name, description, kinds, effects.corrupts(change, which), where=where)


def _first_bytes(count: int, values: Array) -> Array:
    return effects.zeroed(values.ravel(), np.s_[count // values.itemsize :]).reshape(values.shape)


FAULTS = (
    KernelFault(
        "quantize_then_concatenation_crashes",
        "QUANTIZE followed by CONCATENATION kills the driver.",
        Concatenation,
        effects.crashes,
        where=lambda step: step.follows(Quantize),
    ),
    KernelFault(
        "second_activation_lost",
        "A clamp is fused into an operation that already has an activation, and is lost.",
        Clamp,
        _skipped,
        where=_clamps_twice,
    ),
    KernelFault(
        "padding_fused_as_zeros",
        "PAD_V2 or MIRROR_PAD is folded into a convolution's own padding, which is zeros.",
        Convolution,
        _padded_with_zeros,
        where=lambda step: isinstance(_writer(step), PadV2 | MirrorPad),
    ),
    KernelFault(
        "residual_fused_before_activation",
        "An ADD or MUL is folded into a convolution, whose activation then clamps it too.",
        (Add, Mul),
        _folded_before_activation,
        where=lambda step: isinstance(_writer(step), Convolution) and _writer(step).activation,
    ),
    KernelFault(
        "transposes_cancelled",
        "Two transpositions in a row are taken to undo each other.",
        Transpose,
        lambda step: [_writer(step).input.data.copy()],
        where=lambda step: isinstance(_writer(step), Transpose),
    ),
    KernelFault(
        "requantization_elided",
        "DEQUANTIZE followed by QUANTIZE is dropped, though the scales differ.",
        Quantize,
        lambda step: [_writer(step).input.data.astype(step.op.output.type.dtype)],
        where=lambda step: isinstance(_writer(step), Dequantize),
    ),
    KernelFault(
        "same_operand_twice",
        "An operation that reads one tensor twice gets zeros for the second.",
        Binary,
        effects.misreads_data("b", lambda _, b: np.zeros_like(b)),
        when=lambda op: op.a.operand is op.b.operand,
    ),
    KernelFault(
        "weights_must_be_constant",
        "Weights that arrive as an input are read at compilation, as zeros.",
        WeightedSums,
        effects.after("factors", lambda _, both: (both[0], np.zeros_like(both[1]))),
        when=lambda op: not op.input_tensors[1].operand.is_constant,
    ),
    KernelFault(
        "long_model_gives_zeros",
        "A model of over 8 operations gives zeros, whatever its inputs.",
        Op,
        effects.stores(np.zeros_like),
        where=lambda step: (
            len(step.graphs[0].operations) > 8 and step.is_output(step.op.results[0][1])
        ),
    ),
    KernelFault(
        "while_runs_at_least_once",
        "The body runs before the condition is first tested.",
        While,
        _deciding(lambda turn, holds: holds or not turn),
    ),
    KernelFault(
        "while_stops_at_100",
        "A loop is cut off after 100 turns, and reports success.",
        While,
        _deciding(lambda turn, holds: holds and turn < 100),
    ),
    KernelFault(
        "nested_if_takes_then",
        "Inside a subgraph, IF always takes its first branch.",
        If,
        _deciding(lambda _turn, _holds: True),
        where=lambda step: len(step.graphs) > 1,
    ),
    _on_inputs(
        "in_place_overwrites_shared_tensor",
        "A unary operation overwrites a temporary that a later operation still reads.",
        Op,
        np.zeros_like,
        _was_overwritten,
    ),
    _on_inputs(
        "output_not_readable",
        "A model's output that another operation reads too reaches it as zeros.",
        Op,
        np.zeros_like,
        _is_read_output,
    ),
    _on_inputs(
        "shared_constant_offset",
        "A constant in shared memory is read from one element too early.",
        Op,
        lambda values: np.roll(values, 1),
        _is_shared,
    ),
    _on_inputs(
        "copied_constant_cut",
        "Only the first 128 bytes of a copied constant reach an element-wise operation.",
        Binary,
        partial(_first_bytes, 128),
        _is_large_copy,
    ),
    _on_inputs(
        "unknown_dimension_taken_as_1",
        "A temporary of unknown shape gets room for one batch.",
        Op,
        partial(effects.wrapped, period=1),
        _is_unsized_result,
    ),
)
