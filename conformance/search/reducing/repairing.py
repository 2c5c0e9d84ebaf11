"""Makes a model valid again after a cut, by asking its operations' own rules what is wrong.

A bias must follow its filter, and RESHAPE's parameter its input. No table says so: whatever feeds
the operation that complains is changed in the ways that one size may depend on another.
"""

from collections.abc import Iterator, Set
from typing import NamedTuple, TypeAlias

from conformance.ops import InvalidModelError
from conformance.ops.definition.params import Axis, Choice, Flag, Param
from conformance.search.reducing.cuts import Cut
from conformance.search.reducing.pruning import ancestry
from conformance.search.reducing.specimen import Specimen

Place: TypeAlias = tuple[int, int]
"""An operand, and a dimension of it or an element of a parameter."""

MOST_TRIES = 60


class _Draft(NamedTuple):
    specimen: Specimen
    settled: Set[Place]


def repaired(specimen: Specimen, cut: Cut, settled: Set[Place]) -> Specimen:
    """Raises InvalidModelError. What is `settled` doesn't change again."""
    if (first := _flaw(specimen)) is None:
        return specimen
    waiting, tries = [(_Draft(specimen, settled), first)], 0
    while waiting and tries < MOST_TRIES:
        draft, flaw = waiting.pop()
        changed = []
        for mended in _mendings(draft, flaw, cut):
            tries += 1
            if (left := _flaw(mended.specimen)) is None:
                return mended.specimen
            if str(left) != str(flaw):
                changed.append((mended, left))
            if (left.operation, left.slot) != (flaw.operation, flaw.slot) or tries > MOST_TRIES:
                waiting += reversed(changed[:-1])
                changed = changed[-1:]
                break
        waiting += reversed(changed)
    raise first


def _flaw(specimen: Specimen) -> InvalidModelError | None:
    try:
        specimen.inferred()
    except InvalidModelError as error:
        return error
    return None


def _mendings(draft: _Draft, flaw: InvalidModelError, cut: Cut) -> Iterator[_Draft]:
    specimen, settled = draft
    operation = specimen.graph.operations[flaw.operation or 0]
    blamed = [index for slot, index in specimen.slots(operation) if slot.name == flaw.slot]
    if flaw.shape and len(blamed) == 1 and blamed[0] in specimen.tensors:
        yield from _reshaped(draft, blamed[0], flaw.shape, cut)
        return
    feeding = [operation, *reversed(ancestry(specimen.graph, operation.inputs))]
    slots = {index: slot for each in feeding for slot, index in specimen.slots(each)}
    for index in sorted(slots, key=lambda index: index not in blamed):
        values, slot = specimen.value(index), slots[index]
        if values is None or index not in specimen.leaves:
            continue
        if not isinstance(slot, Param):
            for axis, size in enumerate(values.shape):
                for new in _following(size, cut) if (index, axis) not in settled else ():
                    if new > 0:
                        mended = cut._replace(new=new).along(specimen, index, axis)
                        yield _Draft(mended, settled | {(index, axis)})
        elif values.dtype.kind == "i" and not isinstance(slot, Axis | Choice | Flag):
            for position, number in enumerate(values.ravel().tolist()):
                for new in _following(number, cut) if (index, position) not in settled else ():
                    numbers = values.copy()
                    numbers.flat[position] = new
                    yield _Draft(specimen.holding(index, numbers), settled | {(index, position)})


def _reshaped(draft: _Draft, index: int, shape: tuple[int, ...], cut: Cut) -> Iterator[_Draft]:
    """Where the rule names the shape, nothing else need be tried."""
    specimen, settled = draft
    old = specimen.tensors[index].shape
    axes = [axis for axis, size in enumerate(old) if shape[axis : axis + 1] != (size,)]
    if len(old) == len(shape) and min(shape) > 0 and settled.isdisjoint((index, a) for a in axes):
        for axis in axes:
            specimen = cut._replace(new=shape[axis]).along(specimen, index, axis)
        yield _Draft(specimen, settled | {(index, axis) for axis in axes})


def _following(number: int, cut: Cut) -> list[int]:
    """In proportion to the cut, by the same amount, no more than what is left, or the least."""
    scaled, rest = divmod(number * cut.new, cut.old)
    options = -1 if rest else scaled, number - cut.old + cut.new, min(number, cut.new), 1, 0
    return [each for each in dict.fromkeys(options) if 0 <= each < number]
