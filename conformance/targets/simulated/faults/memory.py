"""Faults that hand an operation the wrong bytes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from conformance.model import Array
from conformance.model.graph import Storage
from conformance.ops import Op, Tensor
from conformance.ops.binary import Binary
from conformance.ops.unary import Unary
from conformance.targets.simulated.faults.conditions import holds_numbers
from conformance.targets.simulated.faults.effects import garbles, wrapped, zeroed
from conformance.targets.simulated.faults.fault import Fault, Kinds, Step


def _was_overwritten(step: Step, tensor: Tensor) -> bool:
    """By an element-wise operation that ran in place."""
    return (
        step.writer(tensor) is not None
        and holds_numbers(tensor)
        and any(
            isinstance(op, Unary) and op.input.operand is tensor.operand
            for op in step.writers.values()
        )
    )


def _is_shared(_step: Step, tensor: Tensor) -> bool:
    return tensor.operand.storage is Storage.SHARED and holds_numbers(tensor)


def _is_large_copy(_step: Step, tensor: Tensor) -> bool:
    operand = tensor.operand
    is_copied = operand.value is not None and operand.storage is Storage.COPY
    return is_copied and holds_numbers(tensor) and tensor.data.nbytes > 128


def _is_unsized_result(step: Step, tensor: Tensor) -> bool:
    is_result = step.writer(tensor) is not None and holds_numbers(tensor)
    return is_result and not tensor.operand.is_fully_specified


def _is_read_output(step: Step, tensor: Tensor) -> bool:
    return step.writer(tensor) is not None and holds_numbers(tensor) and step.is_output(tensor)


def _on_inputs(
    name: str,
    description: str,
    kinds: Kinds,
    change: Callable[[Array], Array],
    which: Callable[[Step, Tensor], bool],
) -> Fault:
    def where(step: Step) -> bool:
        return any(which(step, tensor) for tensor in step.op.input_tensors)

    return Fault(name, description, kinds, garbles(change, which), where=where)


def _first_bytes(count: int, values: Array) -> Array:
    return zeroed(values.ravel(), np.s_[count // values.itemsize :]).reshape(values.shape)


FAULTS = (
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
        partial(wrapped, period=1),
        _is_unsized_result,
    ),
)
