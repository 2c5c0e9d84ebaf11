"""Defines the operations that look up rows of a table."""

import numpy as np

from conformance.model import Array, OperandType, Quantization, Shape, format_shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, RandomPlan, Tensor
from conformance.ops.framework.quantization import Like
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.types import (
    FLOAT16,
    FLOAT32,
    INT32,
    NUMBERS,
    QUANT8,
    SYMMETRIC_WEIGHTS,
)
from conformance.ops.moving import Exact


class Lookup(Exact):
    lookups = Input(INT32, rank=1)
    output = Output(quantization=Like("values"))

    def rows_of(self, values: Tensor) -> Shape:
        """Returns the output's shape, which has one row for each lookup."""
        rule = "must have rank 2 or more"
        self.require(values.rank >= 2, "values", rule, format_shape(values.shape))
        return self.lookups.size, *values.shape[1:]


def _row_type(main: OperandType) -> tuple[OperandType, ...]:
    return (FLOAT32 if main in SYMMETRIC_WEIGHTS else main,)


class EmbeddingLookup(Lookup, name="EMBEDDING_LOOKUP", code=7):
    """Picks the rows of `values` that `lookups` numbers. Symmetric weights are dequantized."""

    types = NUMBERS
    litert_types = SYMMETRIC_WEIGHTS
    takes_blocks = True
    late_types = {INT32: 3, QUANT8: 3, FLOAT16: 4}

    values = Input(channel_dim=0)
    output = Output(_row_type, quantization=Like("values"))

    @property
    def is_exact(self) -> bool:
        return self.main_type not in SYMMETRIC_WEIGHTS

    def shapes(self) -> Shape:
        return self.rows_of(self.values)

    def compute(self, math: Arithmetic) -> Array:
        self.require_indices("lookups", self.lookups.data, self.values.shape[0])
        table = self.values.data if self.is_exact else math.real(self.values)
        return table.take(self.lookups.data, axis=0)

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        is_known = self.is_exact or self.lookups.is_certain
        return super().bound_results(math) if is_known else math.anything()

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        count = p.size()
        p.need("lookups", count, values=[p.biased_to_ends(0, p.shape[0] - 1) for _ in range(count)])


class HashtableLookup(Lookup, name="HASHTABLE_LOOKUP", code=10):
    """Picks the row of `values` whose key is each lookup, or zeros where there is none.

    `hits` is 1 for a hit, as in CTS, and 0 for a miss. The documentation doesn't say which of two
    equal keys wins, or whether a quantized miss stores 0 or the zero point. Rows that depend on
    either are unspecified.
    """

    types = (FLOAT32, INT32, QUANT8)

    keys = Input(INT32, rank=1)
    values = Input()
    hits = Output(QUANT8, quantization=lambda _op: Quantization(1.0, 0))

    def shapes(self) -> list[Shape]:
        rows = self.rows_of(self.values)
        self.require_shape("keys", self.values.shape[:1])
        return [rows, self.lookups.shape]

    def _matches(self) -> tuple[Array, Array]:
        """Returns, for each lookup, where its key would stand and how many keys equal it."""
        first = np.searchsorted(self.keys.data, self.lookups.data)
        return first, np.searchsorted(self.keys.data, self.lookups.data, "right") - first

    def compute(self, math: Arithmetic) -> list[Array]:
        keys = self.keys.data
        for fall in np.flatnonzero(keys[:-1] > keys[1:]):
            self.refuse("keys", "must ascend", f"go from {keys[fall]} to {keys[fall + 1]}")
        first, counts = self._matches()
        rows = self.values.data.take(first, axis=0, mode="clip")
        rows[counts == 0] = self.values.zero_point
        return [rows, np.minimum(counts, 1)]

    def where_unspecified(self, result: Array) -> Array:
        _, counts = self._matches()
        is_open = counts != 1 if self.values.zero_point else counts > 1
        return is_open.reshape(-1, *[1] * (self.values.rank - 1))

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        rows, count = p.at_most(300)[0], p.size()
        gap = p.pick((2, 10, 1000, 2**31 // rows))
        keys = [(row - rows // 2) * gap + p.between(0, gap - 1) for row in range(rows)]
        p.need("keys", rows, values=keys)
        p.need("lookups", count, values=[p.pick(keys) - p.chance(0.3) for _ in range(count)])
