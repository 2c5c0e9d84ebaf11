"""Defines LSH_PROJECTION, NNAPI's locality-sensitive hashing."""

from enum import IntEnum

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, RandomPlan, Tensor
from conformance.ops.farmhash import fingerprint64
from conformance.ops.framework.params import Choice
from conformance.ops.framework.slots import Input, OptionalInput, Output
from conformance.ops.framework.types import FLOATS, INT32, QUANT8, only
from conformance.ops.intervals.bounds import Bounds
from conformance.ops.intervals.interval import Interval
from conformance.ops.intervals.precision import SINGLE
from conformance.ops.moving import Exact

SEED_BYTES = 4
HASH_STATE_BYTES = 128
"""FarmHash's working arrays take about this much for each key."""


class Projection(IntEnum):
    SPARSE_DEPRECATED = 1
    DENSE = 2
    SPARSE = 3


def _has_uncertain_bytes(tensor: Tensor, math: IntervalArithmetic) -> Array:
    """Marks the elements whose bytes may differ on a driver, as a computed zero's sign may."""
    least, most = (end.data for end in tensor.ends())
    is_computed_float = tensor.type.is_float and tensor in math.computed
    return np.asarray((least != most) | (is_computed_float & (least == 0)))


class LshProjection(Exact, name="LSH_PROJECTION", code=15):
    """Projects a tensor to one bit for each of the `seeds`, of shape [hash functions, bits].

    A bit says whether the weighted sum of the hashes of the input's rows is positive. `dense`
    gives the bits. `sparse_deprecated` reads each function's as one number, highest bit first, and
    `sparse` puts the function's index above them.

    The documentation names no hash. CTS demands FarmHash's Fingerprint64, read as signed, of the
    seed as a float32 followed by the row's stored bytes.
    """

    types = FLOATS
    monotone = False

    seeds = Input(rank=2)
    input = Input(only(*FLOATS, INT32, QUANT8))
    weights = OptionalInput(rank=1)
    projection = Choice(Projection)
    output = Output(INT32)

    def level_for_arguments(self) -> int:
        return 3 if self.projection is Projection.SPARSE else 1

    def shapes(self) -> Shape:
        functions, bits = self.seeds.shape
        self.require_shape("weights", self.input.shape[:1])
        if self.projection is Projection.DENSE:
            return (functions * bits,)
        most = 32 - (functions - 1).bit_length()
        rule = f"must have at most {most} bits for each of {functions} sparse hash functions"
        self.require(bits <= most, "seeds", rule, bits)
        return (functions,)

    def _hashes(self) -> Array:
        """Returns the hashes, by seed and row."""
        rows = np.ascontiguousarray(self.input.data.reshape(self.input.shape[0], -1)).view(np.uint8)
        seeds = self.seeds.data.astype("<f4", order="C").reshape(-1, 1, 1).view(np.uint8)
        count, length = len(seeds) * len(rows), SEED_BYTES + rows.shape[1]
        limits.CASE_BYTES.check(count * (length + HASH_STATE_BYTES), f"what {self.name} hashes")
        keys = np.empty((len(seeds), len(rows), length), np.uint8)
        keys[..., :SEED_BYTES], keys[..., SEED_BYTES:] = seeds, rows
        return fingerprint64(keys.reshape(count, length)).view(np.int64).reshape(len(seeds), -1)

    def compute(self, math: Arithmetic) -> Array:
        # Not through `math`: hashes are past float16's range, so no driver may narrow this sum.
        weights = 1 if self.weights is None else self.weights.data
        return self._projected((self._hashes().astype(np.float64) * weights).sum(axis=1) > 0)

    def bound_results(self, math: IntervalArithmetic) -> Bounds:
        """Allows either bit where a sum is near 0, or a driver may round what it hashes."""
        hashes = self._hashes().astype(np.float64)
        terms = Interval(*SINGLE.outward(hashes, hashes), SINGLE)
        if self.weights is not None:
            terms = terms * math.real(self.weights)
        sums = math.sum(terms, axis=1)
        is_open = _has_uncertain_bytes(self.seeds, math).ravel() | np.isnan(sums.low)
        is_open |= _has_uncertain_bytes(self.input, math).any()
        bits = (sums.low > 0) & ~is_open, (sums.high > 0) | is_open
        low, high = (self._projected(each).astype(np.int32) for each in bits)
        is_sign_open = low > high
        low[is_sign_open], high[is_sign_open] = INT32.integer_range
        return Bounds(low, high)

    def _projected(self, bits: Array) -> Array:
        if self.projection is Projection.DENSE:
            return np.asarray(bits)
        functions, width = self.seeds.shape
        numbers: Array = bits.reshape(functions, width) @ (1 << np.arange(width)[::-1])
        if self.projection is Projection.SPARSE:
            numbers += np.arange(functions) << width
        return numbers

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.at_most(6, 32)
        rows = p.size(12)
        p.need("input", rows, *(p.size(9) for _ in range(p.between(0, 2))))
        if p.chance(0.5):
            p.need("weights", rows)
