"""Numbers as a case writes them, checked on their way into a tensor's type."""

import math

import numpy as np

from conformance.cases.mistakes import Problem, quoted
from conformance.model import Array, OperandType

# As JSON and Python write them. YAML's own `.inf` and `.nan` are numbers already.
NUMBER_WORDS = {"nan": math.nan, "inf": math.inf, "infinity": math.inf}
NUMBER_WORDS |= {f"-{word}": -value for word, value in NUMBER_WORDS.items()}


def literal(value: object, type_: OperandType) -> Array:
    """A bare value or a (nested) list, in float64, which holds every operand value exactly."""
    if set(map(type, value if isinstance(value, list) else [value])) <= {int, float}:
        return np.array(value, np.float64)
    items = np.array(value, object)
    numbers = np.empty(items.shape)
    flat = numbers.reshape(-1)
    for position, item in enumerate(items.reshape(-1)):
        if isinstance(item, str):
            item = NUMBER_WORDS.get(item.lower(), item)
        if type(item) not in (int, float) and not (type(item) is bool and type_.dtype.kind == "b"):
            path = map(int, np.unravel_index(position, items.shape))
            if isinstance(item, list):
                raise Problem("nested lists must all have the same length and depth", *path)
            wanted = "true or false" if type_.dtype.kind == "b" else "a number"
            raise Problem(f"expected {wanted}, not {quoted(item)}", *path)
        flat[position] = item
    return numbers


def stored(numbers: Array, type_: OperandType) -> Array:
    """Floats are rounded. Anything else must fit exactly."""
    with np.errstate(all="ignore"):
        values = numbers.astype(type_.dtype)
    unfit = np.isinf(values) > np.isinf(numbers) if type_.is_float else values != numbers
    if np.count_nonzero(unfit):
        value = numbers.flat[unfit.argmax()]
        place = f", value {unfit.argmax() + 1:,} of {unfit.size:,}," if unfit.size > 2 else ""
        raise Problem(f"{value:.10g}{place} doesn't fit {type_}, which holds {_range(type_)}")
    return values


def _range(type_: OperandType) -> str:
    if type_.is_float:
        return f"numbers up to {float(np.finfo(type_.dtype).max):g}"
    if type_.dtype.kind == "b":
        return "true or false"
    noun = "stored integers" if type_.is_quantized else "whole numbers"
    return "{} from {} to {}".format(noun, *type_.integer_range)
