"""Changes one dimension of a tensor, and then repairs the model so that it is valid again.

A bias must follow its filter, and RESHAPE's parameter must follow its input. No table lists such
dependencies. Instead, the repair asks the operations' own rules what is wrong, and changes the
inputs of the one that complains in each way that one size may depend on another.
"""

import math
from collections.abc import Iterator, Set
from typing import NamedTuple, TypeAlias

import numpy as np

from conformance.graphs.edit import producers_of
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.ops.framework.params import Axis, Choice, Flag, Param
from conformance.ops.moving import resized
from conformance.reduce.candidate import Candidate

Place: TypeAlias = tuple[int, int]
"""A Place is an operand's index, and one of its axes or, for a parameter, one of its elements."""

MAX_REPAIR_TRIES = 60
MOST_GROWN = 2**21
"""No tensor is grown past this many elements."""


def smaller_numbers(number: int) -> list[int]:
    """Returns the sizes below `number` that are worth trying, the likeliest first.

    Faults tend to begin just past a power of two, or at one, and some rules need a divisor.
    """
    numbers = [1, *(2**exponent + 1 for exponent in range(number.bit_length()))]
    numbers += [4, 6, 8, number // 2, 2 ** (number - 1).bit_length() // 2, number * 3 // 4]
    for parts in (3, 5, 7):
        numbers += [] if number % parts else [number // parts, number // parts * 2]
    return [each for each in dict.fromkeys(numbers) if 0 < each < number]


class Cut(NamedTuple):
    """A Cut takes a dimension from an `old` size to a `new` one, keeping elements from `start`."""

    old: int
    new: int
    start: int

    def along(self, candidate: Candidate, index: int, axis: int) -> Candidate:
        """Applies the cut to one axis of the leaf with this index."""
        values, operand = candidate.value(index), candidate.graph.operands[index]
        assert values is not None
        size = values.shape[axis]
        if self.new > size and values.size * self.new > MOST_GROWN * size:
            raise InvalidModelError("the tensor would grow too large")
        declared = candidate.with_operands({index: self.of_operand(operand, axis, size)})
        return declared.with_values(index, values.take(self._kept(size), axis))

    def of_operand(self, operand: Operand, axis: int, size: int) -> Operand:
        """Applies the cut to an operand's declared shape, constant value and channel scales."""
        kept, quantization = self._kept(size), operand.quantization
        if quantization.block_size and operand.shape:
            # Blocks that the cut splits become shorter. Each keeps its first value's scale.
            each = np.take(quantization.scales(operand.shape), kept, axis)
            block = math.gcd(quantization.block_size, each.shape[-1])
            scales = tuple(each[..., ::block].ravel().tolist())
            quantization = quantization._replace(channel_scales=scales, block_size=block)
            operand = operand._replace(quantization=quantization)
        elif quantization.channel_scales and quantization.channel_dim == axis:
            scales = tuple(np.take(quantization.channel_scales, kept).tolist())
            operand = operand._replace(quantization=quantization._replace(channel_scales=scales))
        if sparse := operand.sparse_block:
            sparse = resized(sparse, axis, math.gcd(sparse[axis], self.new))
            operand = operand._replace(sparse_block=sparse)
        if operand.value is not None:
            operand = operand._replace(value=operand.value.take(kept, axis))
        if operand.shape and operand.shape[axis]:
            operand = operand._replace(shape=resized(operand.shape, axis, self.new))
        return operand

    def _kept(self, size: int) -> Array:
        """Returns the positions to keep. They repeat where a repair needs more than there are."""
        return (max(0, min(self.start, size - self.new)) + np.arange(self.new)) % size


class _Attempt(NamedTuple):
    """An _Attempt is a partly repaired candidate, with the places that must not change again."""

    candidate: Candidate
    fixed: Set[Place]


def repaired(candidate: Candidate, cut: Cut, fixed: Set[Place]) -> Candidate:
    """Returns the candidate made valid with no change at `fixed`, or raises InvalidModelError."""
    if (first := _error_in(candidate)) is None:
        return candidate
    waiting, tries = [(_Attempt(candidate, fixed), first)], 0
    while waiting and tries < MAX_REPAIR_TRIES:
        attempt, error = waiting.pop()
        changed = []
        for repair in _repairs(attempt, error, cut):
            tries += 1
            if (remaining := _error_in(repair.candidate)) is None:
                return repair.candidate
            if str(remaining) != str(error):
                changed.append((repair, remaining))
            is_elsewhere = (remaining.operation, remaining.slot) != (error.operation, error.slot)
            if is_elsewhere or tries > MAX_REPAIR_TRIES:
                waiting += reversed(changed[:-1])
                changed = changed[-1:]
                break
        waiting += reversed(changed)
    raise first


def _error_in(candidate: Candidate) -> InvalidModelError | None:
    try:
        candidate.with_inferred_shapes()
    except InvalidModelError as error:
        return error
    return None


def _repairs(attempt: _Attempt, error: InvalidModelError, cut: Cut) -> Iterator[_Attempt]:
    """Yields attempts that each change one size or parameter which feeds the invalid operation."""
    candidate, fixed = attempt
    operation = candidate.graph.operations[error.operation or 0]
    blamed = [index for slot, index in candidate.slots(operation) if slot.name == error.slot]
    if error.shape and len(blamed) == 1 and blamed[0] in candidate.tensors:
        yield from _with_required_shape(attempt, blamed[0], error.shape, cut)
        return
    feeding = [operation, *reversed(producers_of(candidate.graph, operation.inputs))]
    slots = {index: slot for each in feeding for slot, index in candidate.slots(each)}
    for index in sorted(slots, key=lambda index: index not in blamed):
        values, slot = candidate.value(index), slots[index]
        if values is None or index not in candidate.leaves:
            continue
        if not isinstance(slot, Param):
            for axis, size in enumerate(values.shape):
                for new in _dependent_sizes(size, cut) if (index, axis) not in fixed else ():
                    if new > 0:
                        repair = cut._replace(new=new).along(candidate, index, axis)
                        yield _Attempt(repair, fixed | {(index, axis)})
        elif values.dtype.kind == "i" and not isinstance(slot, Axis | Choice | Flag):
            for position, number in enumerate(values.ravel().tolist()):
                for new in _dependent_sizes(number, cut) if (index, position) not in fixed else ():
                    numbers = values.copy()
                    numbers.flat[position] = new
                    repair = candidate.with_values(index, numbers)
                    yield _Attempt(repair, fixed | {(index, position)})


def _with_required_shape(
    attempt: _Attempt, index: int, shape: tuple[int, ...], cut: Cut
) -> Iterator[_Attempt]:
    """Yields the one attempt that is needed where the broken rule names the right shape."""
    candidate, fixed = attempt
    old = candidate.tensors[index].shape
    axes = [axis for axis, size in enumerate(old) if shape[axis : axis + 1] != (size,)]
    if len(old) == len(shape) and min(shape) > 0 and fixed.isdisjoint((index, a) for a in axes):
        for axis in axes:
            candidate = cut._replace(new=shape[axis]).along(candidate, index, axis)
        yield _Attempt(candidate, fixed | {(index, axis) for axis in axes})


def _dependent_sizes(number: int, cut: Cut) -> list[int]:
    """Returns what a number may become: scaled like the cut, moved by as much, or its new size."""
    scaled, rest = divmod(number * cut.new, cut.old)
    options = dict.fromkeys([-1 if rest else scaled, number - cut.old + cut.new, cut.new, 1, 0])
    if cut.new > cut.old:
        return [each for each in options if number < each <= MOST_GROWN]
    return [each for each in options if 0 <= each < number]
