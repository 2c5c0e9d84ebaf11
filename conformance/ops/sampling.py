"""Defines RANDOM_MULTINOMIAL, which draws random samples."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from conformance import limits
from conformance.model import Array, Shape
from conformance.ops import Arithmetic, Bound, IntervalArithmetic, RandomPlan
from conformance.ops.farmhash import fingerprint64
from conformance.ops.framework.nondeterminism import Nondeterminism, Samples, Unspecified
from conformance.ops.framework.params import Integer, Integers
from conformance.ops.framework.slots import Input, Output
from conformance.ops.framework.types import FLOATS, INT32
from conformance.ops.moving import Exact

DRAW_BITS = 32
CHUNK = 2**16
"""This many samples are drawn at a time, as each takes far more memory to draw than to store."""
LARGEST_SHIFT, MANY_SAMPLES = 0.5, 14_400
"""This is a sixth of the judge's tolerance, which falls with the root of the samples up to here."""


class RandomMultinomial(Exact, name="RANDOM_MULTINOMIAL", code=74, since=3):
    """Draws class numbers for each row of logits, with the probabilities of its softmax.

    NNAPI names no generator, so samples are judged by their distribution. The reference's depend
    only on `seeds`, even where both are 0. A logit of -inf is never drawn; NaN, +inf or a row of
    nothing but -inf leaves the output unspecified.
    """

    types = FLOATS
    monotone = False

    input = Input(rank=2)
    samples = Integer(minimum=1)
    seeds = Integers()
    output = Output(INT32)

    def shapes(self) -> Shape:
        self.require_shape("seeds", (2,))
        return self.input.shape[0], self.samples

    @cached_property
    def probabilities(self) -> Array:
        logits = np.nan_to_num(self.input.data.astype(np.float64))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def _draws(self, positions: Array) -> Array:
        """Returns uniform numbers of DRAW_BITS bits, by hashing the seeds and each position."""
        keys = np.empty((len(positions), 3), "<i8")
        keys[:, :2], keys[:, 2] = self.seeds, positions
        return (fingerprint64(keys.view(np.uint8)) >> (64 - DRAW_BITS)).astype(np.int64)

    def compute(self, math: Arithmetic) -> Array:
        # Row r's classes share out [r, r + 1) in fixed point, so one search serves every row.
        batches, classes = self.input.shape
        ends = np.rint(self.probabilities.cumsum(axis=1) * 2**DRAW_BITS).astype(np.int64)
        ends[:, -1] = 2**DRAW_BITS
        ends += np.arange(batches)[:, np.newaxis] << DRAW_BITS
        drawn = np.empty(batches * self.samples, np.int32)
        for start in limits.in_time(range(0, drawn.size, CHUNK)):
            positions = np.arange(start, min(start + CHUNK, drawn.size))
            points = (positions // self.samples << DRAW_BITS) + self._draws(positions)
            drawn[positions] = np.searchsorted(ends.ravel(), points, "right") % classes
        return drawn.reshape(batches, self.samples)

    def bound_results(self, math: IntervalArithmetic) -> Bound | list[Bound]:
        """Leaves the samples open if earlier rounding can visibly change their distribution."""
        if self.input in math.computed and not self.input.is_certain:
            low, high = (np.nan_to_num(end.data.astype(np.float64)) for end in self.input.ends())
            # A probability moves by at most a quarter of what its logit does against the others.
            if (high - low).max() / 4 > LARGEST_SHIFT / np.sqrt(min(self.samples, MANY_SAMPLES)):
                return math.anything(any_shape=True)
        return super().bound_results(math)

    def nondeterminism(self, results: Sequence[Array]) -> Mapping[int, Nondeterminism]:
        is_defined = np.isfinite(self.input.data.max(axis=1)).all()
        return {0: Samples(self.probabilities) if is_defined else Unspecified()}

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        p.at_most(3, 40)
        p.set(samples=p.pick((1, 7, 1024, 2500)), seeds=[p.between(0, 999), p.between(0, 999)])
