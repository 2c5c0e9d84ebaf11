"""Takes the short cuts of correct 16-bit kernels: short multipliers, tables and fixed point."""

from functools import partial

import numpy as np

from conformance.model import Array
from conformance.ops import Arithmetic, Op, Tensor
from conformance.ops.activation import Logistic, Tanh
from conformance.ops.framework.types import QUANT16_SYMM
from conformance.ops.matrix import WeightedSums
from conformance.ops.normalization import Softmax, logits
from conformance.ops.recurrent import fixed_point
from conformance.ops.unary import TABLE_SPACING, Tabulated

LOWEST_LOGIT = -10
"""A softmax's table of exponentials ends here."""


def use_short_multipliers(op: Op, bits: int = 15) -> None:
    """Makes a 16-bit layer rescale its sums by multipliers of so many significant bits."""
    if isinstance(op, WeightedSums) and op.main_type is QUANT16_SYMM:
        fractions, exponents = np.frexp(op.products.scales(op) / op.output.scale)
        multipliers = np.ldexp(np.rint(np.ldexp(fractions, bits)), exponents - bits)
        vars(op)["finish"] = lambda sums: op.activation(sums * multipliers * op.output.scale)


def use_tables(op: Op, spacing: int = TABLE_SPACING) -> None:
    """Makes a 16-bit function come from a table, or from fixed-point arithmetic."""
    if op.main_type is not QUANT16_SYMM:
        return
    if isinstance(op, Tabulated):
        vars(op)["compute"] = partial(_interpolated, op, spacing)
    elif isinstance(op, Softmax):
        vars(op)["compute"] = partial(_softmax, op)
    elif isinstance(op, Logistic | Tanh):
        function = fixed_point.tanh if isinstance(op, Tanh) else fixed_point.sigmoid
        vars(op)["compute"] = lambda math: function(math.real(op.input))


def _interpolated(op: Tabulated, spacing: int, math: Arithmetic) -> Array:
    least, most = QUANT16_SYMM.integer_range
    places = np.arange(least, most + 2, spacing)
    at_places = op.with_inputs([Tensor.holding(op.input.operand, places), *op.input_tensors[1:]])
    entries = np.rint(np.nan_to_num(np.divide(at_places.compute(math), op.output.scale)))
    stored = math.real(op.input) / op.input.scale
    return np.asarray(np.interp(stored, places, entries.clip(least, most)) * op.output.scale)


def _softmax(op: Softmax, math: Arithmetic) -> Array:
    x = np.maximum(logits(math.real(op.input), op.beta, op.axis), LOWEST_LOGIT)
    weights = np.rint(np.exp(x) * 2**15)
    return np.asarray(weights / weights.sum(op.axis, keepdims=True))
