"""Defines the rules that fix an operand's scale and zero point.

One rule serves three ends: it validates a model, fills in what a case leaves out, and guides the
quantized variations.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from conformance.model import Array, OperandType, Quantization

if TYPE_CHECKING:
    from conformance.ops.framework.op import Op

QuantizationRule: TypeAlias = Callable[["Op"], Quantization | None]
"""Returns the quantization that an operand must have, or None where it is free."""


def free(_op: Op) -> None:
    return None


@dataclass(frozen=True)
class Like:
    """Requires the same quantization as another slot has."""

    slot: str

    def __call__(self, op: Op) -> Quantization:
        return op.operands[self.slot][0].quantization


def fixed(by_main_type: Mapping[OperandType, tuple[float, int]]) -> QuantizationRule:
    """Requires a given scale and zero point for each main type in the table."""
    table = {main: Quantization(*pair) for main, pair in by_main_type.items()}
    return lambda op: table.get(op.main_type)


@dataclass(frozen=True)
class ProductOf:
    """Requires a bias's scale: the product of two slots' scales, or 0 with per-channel weights."""

    input: str
    weights: str

    def __call__(self, op: Op) -> Quantization:
        return Quantization(float(np.float32(self._scale(op) * op.operands[self.weights][0].scale)))

    def scales(self, op: Op) -> Array:
        """Returns the value of one step of the bias, or of a sum of products, in each channel."""
        weights = op.operands[self.weights][0].quantization
        return np.asarray(np.multiply(self._scale(op), weights.channel_scales or weights.scale))

    def _scale(self, op: Op) -> float:
        return op.operands[self.input][0].scale
