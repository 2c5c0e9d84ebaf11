"""Shortening one dimension of a tensor."""

from typing import NamedTuple

import numpy as np

from conformance.model import Array, Operand
from conformance.search.reducing.specimen import Specimen

COUNTED = 8


def lower_numbers(number: int) -> list[int]:
    """Faults set in at a power of two, or just past one. Some rules need a multiple of a factor."""
    powers = [2**exponent for exponent in range(number.bit_length())]
    numbers = {*range(1, COUNTED), *powers, *(n + 1 for n in powers), number // 2, -(-number // 2)}
    for parts in (3, 5, 7):
        numbers.update(() if number % parts else (number // parts, number // parts * 2))
    return sorted(each for each in numbers if 0 < each < number)


class Cut(NamedTuple):
    """From an `old` size to a `new` one, keeping the elements from `start` on where they last."""

    old: int
    new: int
    start: int

    def along(self, specimen: Specimen, index: int, axis: int) -> Specimen:
        values, operand = specimen.value(index), specimen.graph.operands[index]
        assert values is not None
        size = values.shape[axis]
        declared = specimen.declaring({index: self.of_operand(operand, axis, size)})
        return declared.holding(index, values.take(self._kept(size), axis))

    def of_operand(self, operand: Operand, axis: int, size: int) -> Operand:
        kept, quantization = self._kept(size), operand.quantization
        if quantization.channel_scales and quantization.channel_dim == axis:
            scales = tuple(np.take(quantization.channel_scales, kept).tolist())
            operand = operand._replace(quantization=quantization._replace(channel_scales=scales))
        if operand.value is not None:
            operand = operand._replace(value=operand.value.take(kept, axis))
        if operand.shape and operand.shape[axis]:
            shape = (*operand.shape[:axis], self.new, *operand.shape[axis + 1 :])
            operand = operand._replace(shape=shape)
        return operand

    def _kept(self, size: int) -> Array:
        """They repeat where a repair needs more than there are."""
        return (max(0, min(self.start, size - self.new)) + np.arange(self.new)) % size
