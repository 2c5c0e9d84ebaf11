"""Holds the tests that several faults use to decide where they fire."""

from math import prod

import numpy as np

from conformance.model import Array, OperandType, Shape
from conformance.ops import Op, Tensor
from conformance.targets.simulated.faults.fault import Step


def is_quantized(op: Op) -> bool:
    return op.main_type.is_quantized


def is_int32(op: Op) -> bool:
    return op.main_type is OperandType.TENSOR_INT32


def needs_float32(step: Step) -> bool:
    return step.op.main_type is OperandType.TENSOR_FLOAT32 and not step.driver.model.relaxed


def output_shape(step: Step) -> Shape:
    return step.shapes[0] if step.shapes else ()


def output_size(step: Step) -> int:
    return prod(output_shape(step))


def as_given(op: Op, slot: str) -> Array:
    """Returns a parameter's value before it is decoded, or 0 if it is left out."""
    return op.operands[slot][0].data if op.has(slot) else np.zeros((), np.int32)


def has_tail(length: int, lanes: int) -> bool:
    """Whether elements are left over after one or more whole vectors of this many lanes."""
    return length > lanes and length % lanes > 0


def holds_numbers(tensor: Tensor) -> bool:
    """Whether a tensor holds data in which any value is valid, unlike a shape or an index."""
    is_number = tensor.type.is_float or tensor.type.is_quantized
    return is_number and tensor.type.is_tensor and not tensor.omitted and tensor.size > 0
