"""Defines SVDF, a layer over a window of time, factored into filters over features and time."""

from typing import Any

import numpy as np

from conformance.model import Array, Shape
from conformance.ops import Arithmetic, IntervalArithmetic, Op, RandomPlan, Reals
from conformance.ops.framework.params import Activation, Integer
from conformance.ops.framework.slots import Input, OptionalInput, Output
from conformance.ops.framework.types import FLOATS, dynamic_int8


class Svdf(Op, name="SVDF", code=27):
    """Filters the input's features into a memory, and then filters that memory over time.

    Each unit sums `rank` consecutive filters, which are the rows of both weights. CTS overrules the
    documentation on the state: it has `memory_size` slots for each filter, not one fewer. They run
    from the oldest to the newest, and the last is ignored on the way in and 0 on the way out.
    """

    types = FLOATS

    input = Input(rank=2)
    feature_weights = Input(rank=2, litert_types=dynamic_int8)
    time_weights = Input(rank=2, litert_types=dynamic_int8)
    bias = OptionalInput(rank=1)
    state = Input(rank=2)
    rank = Integer(default=1, minimum=1)
    activation = Activation()
    new_state = Output(rank=2)
    output = Output(rank=2)

    def shapes(self) -> list[Shape]:
        batches, width = self.input.shape
        filters, memory_size = self.feature_weights.shape[0], self.time_weights.shape[1]
        units = self.quotient("rank", filters, self.rank, "must divide the number of filters")
        self.require_shape("feature_weights", (filters, width))
        self.require_shape("time_weights", (filters, memory_size))
        self.require_shape("bias", (units,))
        self.require_shape("state", (batches, filters * memory_size))
        return [self.state.shape, (batches, units)]

    def _features(self, math: Arithmetic) -> Reals:
        x: Any = math.real(self.input)
        weights: Any = math.dequantized(self.feature_weights).T
        if self.feature_weights.type.is_float:
            return math.matmul(x, weights)
        if isinstance(math, IntervalArithmetic):
            return math.dynamic_products(np.matmul, x, weights, len(weights))
        return math.matmul(math.activations(x, len(weights)), weights)

    def compute(self, math: Arithmetic) -> list[Array]:
        batches = self.input.shape[0]
        past = math.real(self.state).reshape(batches, *self.time_weights.shape)[..., :-1]
        newest = self._features(math)
        memory = np.dstack([past, newest])
        products = memory * math.dequantized(self.time_weights)
        terms = products.reshape(batches, -1, self.rank * memory.shape[2])
        if self.bias is not None:
            terms = np.dstack([terms, np.zeros_like(terms[..., 0]) + math.real(self.bias)])
        new_state = np.dstack([memory[..., 1:], np.zeros_like(newest)])
        return [new_state.reshape(batches, -1), self.activation(math.sum(terms, axis=2))]

    @classmethod
    def randomize(cls, p: RandomPlan) -> None:
        (batches, width), units, memory_size = p.shape, p.size(20), p.size(12)
        filters = units * p["rank"]
        p.need("feature_weights", filters, width, fan_in=width)
        p.need("time_weights", filters, memory_size, fan_in=memory_size * p["rank"])
        p.need("state", batches, filters * memory_size)
        if p.chance(0.7):
            p.need("bias", units)
