"""Converts numbers to and from an operand's type, and compares operands and their values."""

from typing import Any

import numpy as np

from conformance.graphs.errors import FieldError
from conformance.model import Array, Operand, OperandType


def exact_numbers(numbers: object, type_: OperandType) -> Array:
    """Returns numbers in float64, or for int64, which that can't hold, as Python's own."""
    return np.array(numbers, object if type_ is OperandType.TENSOR_INT64 else np.float64)


def checked_cast(numbers: Array, type_: OperandType) -> Array:
    """Converts numbers to a type. Floats are rounded; anything else must fit exactly."""
    with np.errstate(all="ignore"):
        castable = numbers
        if numbers.dtype == object:  # Casting one that is out of range would raise.
            least, most = type_.integer_range
            castable = np.where((numbers >= least) & (numbers <= most), numbers, 0)
        values = castable.astype(type_.dtype)
    unfit = np.isinf(values) > np.isinf(numbers) if type_.is_float else values != numbers
    if type_ is OperandType.TENSOR_QUANT4_SYMM:
        unfit |= values != values.clip(*type_.integer_range)
    if np.count_nonzero(unfit):
        value = numbers.flat[unfit.argmax()]
        place = f", value {unfit.argmax() + 1:,} of {unfit.size:,}," if unfit.size > 2 else ""
        shown = value if isinstance(value, int) else f"{value:.10g}"
        raise FieldError(f"{shown}{place} doesn't fit {type_}, which holds {_range(type_)}")
    return values


def _range(type_: OperandType) -> str:
    if type_.is_float:
        return f"numbers up to {float(np.finfo(type_.dtype).max):g}"
    if type_.dtype.kind == "b":
        return "true or false"
    noun = "stored integers" if type_.is_quantized else "whole numbers"
    return "{} from {} to {}".format(noun, *type_.integer_range)


def shortest(values: object, dtype: np.typing.DTypeLike = np.float32) -> Any:
    """Returns Python floats with the fewest digits that give the same values in that type."""
    return np.asarray(values, dtype).astype(str).astype(np.float64).tolist()


def as_lists(values: Array) -> Any:
    """Returns an array as nested lists, with floats in their fewest digits."""
    return shortest(values, values.dtype) if values.dtype.kind == "f" else values.tolist()


def same_operand(ours: Operand, theirs: Operand) -> bool:
    """Says whether two operands are the same to a runtime, apart from their subgraphs."""

    def facts(operand: Operand) -> tuple[object, ...]:
        storage = operand.value is not None and operand.storage
        return *operand[1:4], operand.omitted, storage, operand.sparse_block

    return facts(ours) == facts(theirs) and same_values(ours.value, theirs.value)


def same_values(ours: Array | None, theirs: Array | None) -> bool:
    if ours is None or theirs is None:
        return ours is theirs
    return ours.tobytes() == theirs.tobytes() or np.array_equal(
        ours.ravel(), theirs.ravel(), equal_nan=True
    )
