"""Lists the ways to change one thing about a case. They come from its operations' definitions."""

import math
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial, reduce
from operator import getitem
from typing import Any, NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.cases.edit import CannotApplyError
from conformance.cases.variations import TYPE_VARIATIONS, VARIATIONS, structure
from conformance.cases.variations.retype import float32
from conformance.choices import Mode
from conformance.diagnosis.quantities import IMAGE_AXES
from conformance.graphs.edit import reads, writes
from conformance.graphs.errors import FieldError
from conformance.graphs.params import NamedArguments, decode_params, named_parameters
from conformance.limits import LimitError
from conformance.model import Array, Operand, Operation, Shape, Storage
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.framework.params import Axis, Choice, Flag, Layout, Pair, Param
from conformance.ops.framework.window import Padding, Pads
from conformance.reduce.candidate import Candidate, ParamPath, numbers_in, roles_of
from conformance.reduce.passes import parameters, shapes
from conformance.reduce.passes.data import with_changed_data
from conformance.reduce.passes.structure import without_operations, without_output
from conformance.reduce.resize import Cut, repaired

CANNOT_CHANGE = CannotApplyError, FieldError, InvalidModelError, LimitError
MOST_TENSORS = 6
"""The data, quantization and constancy of only the first few tensors are changed."""
MOST_BYTES = 2**23
FEWEST_FOR_A_RANGE = 8
SCALE_FACTOR = 16


class Change(NamedTuple):
    """A Change gives one `subject` a `new` value.

    `make` is another mode, or a function that makes the case and may raise one of CANNOT_CHANGE.
    """

    subject: str
    new: str
    make: Callable[[], Case | Candidate] | Mode
    is_setting: bool = False
    """Whether it switches a part of the operation on or off, as opposed to changing its data."""

    def __str__(self) -> str:
        return f"{self.subject}: {self.new}"


class Variable(NamedTuple):
    """A Variable is a number of a case that can be given any value, such as a dimension."""

    subject: str
    value: float
    make: Callable[[Any], Candidate]

    def change(self, new: float) -> Change:
        new = round(new) if isinstance(self.value, int) else new
        form = "," if isinstance(new, int) else ".4g"
        words = f"{new:{form}} in place of {self.value:{form}}"
        return Change(self.subject, words, partial(self.make, new))

    def neighbours(self) -> Iterator[Change]:
        value = self.value
        if isinstance(value, int):
            return map(self.change, (value + 1, value - 1, 2 * value + 3, *[0] * (value > 1)))
        return map(self.change, (value * SCALE_FACTOR, value / SCALE_FACTOR) if value else (1, 0.1))


class Changes:
    """Lists the changes of one case. `variables` are the numbers that bisection can set."""

    def __init__(self, case: Case) -> None:
        self._case, self._base = case, Candidate.of(case)
        self._roles = roles_of(self._base)
        self._operations = self._base.graph.operations
        self._tensors = [i for i, t in self._base.tensors.items() if t.size][:MOST_TENSORS]
        self.variables = [
            *self._parameter_variables(),
            *self._dimensions(),
            *self._data_variables(),
        ]

    def __iter__(self) -> Iterator[Change]:
        yield from self._of_links()
        yield from self._of_types()
        for operation in self._operations:
            yield from (each._replace(is_setting=True) for each in self._of_parameters(operation))
        yield from (change for variable in self.variables for change in variable.neighbours())
        yield from self._of_tensors()

    def case_with(self, made: Case | Candidate) -> Case:
        """Checks what a change has made, and gives its operands their roles' names."""
        case = (Candidate.of(made) if isinstance(made, Case) else made).case(self._case)
        if case.byte_size > max(MOST_BYTES, 2 * self._case.byte_size):
            raise CannotApplyError("the case would be too large")
        return case

    def as_operation(self, old: str, new: str) -> Change:
        """Returns the change that gives the operands of one operation to another."""
        operations = (op._replace(name=new) if op.name == old else op for op in self._operations)
        make = partial(self._base.with_graph, operations=tuple(operations))
        return Change("the operation", f"{new} in place of {old}", make)

    def _of_links(self) -> Iterator[Change]:
        base, graph = self._base, self._base.graph
        for operation in self._operations if self._operations[1:] else ():
            result = operation.outputs[0]
            make = partial(without_operations, [result], base)
            new = "is given as an input" if result in reads(graph) else "isn't computed"
            yield Change(f"the result of {operation.name}", new, make)
            if result not in graph.outputs:
                make = partial(base.with_graph, outputs=(*graph.outputs, result))
                yield Change(self._roles[result], "an output in place of a temporary", make)
            elif result in reads(graph):
                make = partial(without_output, result, base)
                yield Change(self._roles[result], "a temporary in place of an output", make)
        for operation in self._operations:
            if len(set(reading := operation.inputs[:2])) < len(reading):
                yield Change("a tensor read twice", "two tensors", partial(_split, operation, base))
            elif OPERATIONS[operation.name].elementwise and len(reading) > 1:
                make = partial(_joined, operation, base)
                yield Change("a tensor read twice", "one tensor in place of two", make)

    def _of_types(self) -> Iterator[Change]:
        def retyped(name: str) -> Case:
            return VARIATIONS[name](float32(self._case))

        if self._case.model.relaxed:
            yield Change("the type", "not relaxed", partial(replace, self._base, relaxed=False))
        yield Change("the type", "float32", partial(float32, self._case))
        for name in TYPE_VARIATIONS:
            if name != "relaxed" or self._case.type_name == "float32":
                yield Change("the type", name, partial(retyped, name))

    def _parameters(self, operation: Operation) -> Iterator[tuple[Param[Any], str, Any]]:
        """Yields each constant parameter with its subject, and its value as a case spells it."""
        given = named_parameters(self._base.graph, operation, defaults=True)
        for slot in OPERATIONS[operation.name].input_slots:
            value = given.get(slot.name, getattr(slot, "default", None))
            if isinstance(slot, Param) and isinstance(value, int | float | str | list | dict):
                yield slot, slot.name + f" of {operation.name}" * (len(self._operations) > 1), value

    def _of_parameters(self, operation: Operation) -> Iterator[Change]:
        base, result = self._base, operation.outputs[0]
        for slot, subject, old in self._parameters(operation):
            for new in (each for each in _options(slot, old) if each != old):
                make: Callable[[], Case | Candidate] = partial(_set, result, slot.name, new, base)
                if isinstance(slot, Layout):
                    to_nhwc = partial(parameters.in_nhwc, result, base)
                    make = to_nhwc if new == "nhwc" else partial(structure.nchw, self._case)
                yield Change(subject, f"{new} in place of {old}".lower(), make)
            if slot.omittable:
                make = partial(
                    parameters.rewritten,
                    result,
                    partial(parameters.drop_parameter, slot.name),
                    base,
                )
                yield Change(subject, "left out", make)
            if getattr(slot, "default", None) == 0 != old:
                yield Change(subject, "0", partial(_set, result, slot.name, 0, base))
        yield from self._of_optional_operands(operation)

    def _of_optional_operands(self, operation: Operation) -> Iterator[Change]:
        base, result = self._base, operation.outputs[0]
        axes = list(range(next(iter(base.tensors.values()), np.zeros(())).ndim))[::-1]
        for slot, index in base.slots(operation):
            if isinstance(slot, Param) and base.graph.operands[index].omitted:
                give = partial(_set, result, slot.name, axes, base)
                yield Change(slot.name, f"{axes}, not left out", give)
        named = decode_params(base.graph, operation)
        for name, omit in parameters.fewer_tensors(operation, named) if named else ():
            make = partial(parameters.rewritten, result, omit, base)
            yield Change(name.split()[0], "one fewer" if " " in name else "left out", make)

    def _parameter_variables(self) -> Iterator[Variable]:
        for operation in self._operations:
            for slot, subject, value in self._parameters(operation):
                spellings = [value]
                if isinstance(slot, Pair | Padding) and isinstance(value, int | float):
                    sides = slot.order if isinstance(slot, Pair) else Pads._fields
                    spellings.append(dict.fromkeys(sides, value))
                for spelled in () if isinstance(slot, Axis | Choice | Flag) else spellings:
                    for path, number in numbers_in(spelled):
                        part = "".join(f" {k}" if isinstance(k, str) else f"[{k}]" for k in path)
                        place = operation.outputs[0], slot.name, spelled, path
                        make = partial(_with_number, self._base, *place)
                        yield Variable(subject + part, number, make)

    def _dimensions(self) -> Iterator[Variable]:
        base, images = self._base, dict[int, tuple[str, ...]]()
        for operation in self._operations:
            axes = IMAGE_AXES[str(named_parameters(base.graph, operation).get("layout", "nhwc"))]
            images |= {index: axes for slot, index in base.slots(operation) if slot.image}
        for index, values in base.tensors.items():
            for axis, size in enumerate(values.shape):
                name = images[index][axis] if index in images else f"dimension {axis}"
                make = partial(_with_dimension, base, index, axis)
                yield Variable(f"{self._roles[index]} {name}", size, make)

    def _data_variables(self) -> Iterator[Variable]:
        base, operands = self._base, self._base.graph.operands
        for index in self._tensors:
            if not operands[index].type.is_quantized and base.tensors[index].dtype.kind != "b":
                largest = float(np.nanmax(abs(base.tensors[index].astype(np.float64)), initial=0))
                make = partial(_with_magnitude, base, index, largest)
                yield Variable(f"the largest magnitude in {self._roles[index]}", largest, make)
        for index in (*self._tensors, *writes(base.graph)):
            old = operands[index].quantization
            for field in ("scale", "zero_point") if operands[index].type.is_quantized else ():
                subject = f"{self._roles[index]} {field.replace('_', ' ')}"
                yield Variable(
                    subject, getattr(old, field), partial(_with_field, base, index, field)
                )

    def _of_tensors(self) -> Iterator[Change]:
        base, case, operands = self._base, self._case, self._base.graph.operands
        for index in self._tensors:
            role = self._roles[index]
            operand = operands[index]
            for words, change in _data_changes(operand):
                make = partial(with_changed_data, index, change, base)
                yield Change(f"the values in {role}", words, make)
            if operand.is_constant:
                yield Change(role, "an input, not a constant", partial(_made_input, index, base))
            else:
                make = partial(parameters.made_constant, index, base)
                yield Change(role, "a constant, not an input", make)
        if biases := [i for i in base.tensors if "bias" in self._roles[i]]:
            yield Change(
                "the biases",
                "zero",
                partial(_with_data, biases, np.zeros_like, base),
                is_setting=True,
            )
            yield Change("the biases", "not zero", partial(_with_data, biases, _not_zero, base))
        if any(each.storage is Storage.SHARED for each in operands):
            make = partial(parameters.with_copied_constants, base)
            yield Change("the storage", "constants are copied, not in shared memory", make)
        shared = partial(structure.shared_constants, case)
        yield Change("the storage", "constants are in shared memory", shared)
        yield Change("the shapes", "left unknown", partial(structure.unknown_shapes, case))
        yield Change("the shapes", "none left unknown", partial(parameters.with_known_shapes, base))
        for rank in sorted({values.ndim for values in base.tensors.values()})[-1:]:
            yield Change("the rank", "one more", partial(_with_leading_axis, rank, base))
            for axis in range(rank):
                make = partial(shapes.squeezed, rank, axis, base)
                yield Change("the rank", f"without axis {axis}", make)


def _data_changes(operand: Operand) -> Iterator[tuple[str, Callable[[Array], Array]]]:
    """Yields changes of a tensor's values, which for a quantized one are steps from zero."""
    yield "none negative", abs
    yield "none positive", lambda values: -abs(values)
    if operand.type.is_quantized:
        low, high = (end - operand.quantization.zero_point for end in operand.type.integer_range)
        yield "random", partial(_random, (high - low) / 2)
        yield "none at the type's lowest or highest", lambda steps: steps.clip(low + 1, high - 1)
        yield (
            "half at the type's lowest",
            lambda steps: np.where(steps > np.median(steps), steps, low),
        )
        yield (
            "half at the type's highest",
            lambda steps: np.where(steps < np.median(steps), steps, high),
        )


def _not_zero(values: Array) -> Array:
    return np.where(values, values, np.ceil(abs(_random(1000, values))) / 4)


def _with_data(indexes: list[int], change: Callable[[Array], Array], base: Candidate) -> Candidate:
    return reduce(lambda each, index: with_changed_data(index, change, each), indexes, base)


def _options(slot: Param[Any], old: Any) -> list[Any]:
    if isinstance(slot, Choice):
        return list(slot.codes)
    if isinstance(slot, Flag):
        return [not old]
    if isinstance(slot, Padding):
        return ["valid", "same", 0, 1]
    return [-1, 0, 1, -2, 2, 3, -3] if isinstance(slot, Axis) else []


def _set(result: int, name: str, value: object, base: Candidate) -> Candidate:
    def change(named: NamedArguments) -> None:
        named.params[name] = value
        named.roles.pop(name, None)

    return parameters.rewritten(result, change, base)


def _with_number(
    base: Candidate, result: int, name: str, spelled: Any, path: ParamPath, new: float
) -> Candidate:
    """Sets one number of a parameter, and repairs the sizes that depend on it."""
    holder, path = {name: deepcopy(spelled)}, (name, *path)
    parent: Any = reduce(getitem, path[:-1], holder)  # type: ignore[arg-type]
    old, parent[path[-1]] = parent[path[-1]], new
    changed = _set(result, name, holder[name], base)
    if isinstance(new, int) and min(old, new) > 0:
        fixed = {
            (index, 0)
            for operation in changed.graph.operations
            for slot, index in changed.slots(operation)
            if slot.name == name and not slot.takes_tensor
        }
        return _with_varied_growth(repaired(changed, Cut(old, new, 0), fixed), base)
    return changed


def _with_dimension(base: Candidate, index: int, axis: int, new: int) -> Candidate:
    values = base.tensors[index]
    if new <= 0 or not values.size:
        raise CannotApplyError("only an operation can make an empty tensor")
    cut = Cut(values.shape[axis], new, 0)
    try:
        return _with_varied_growth(shapes.resized(index, axis, cut, base), base)
    except InvalidModelError:
        return _with_varied_growth(shapes.resized_everywhere(cut, base), base)


def _with_varied_growth(grown: Candidate, base: Candidate) -> Candidate:
    """Gives new elements random values like the old ones, as copies would hide a wrong index."""
    for index, values in grown.tensors.items():
        old = base.tensors.get(index)
        if old is not None and values.size > old.size and values.ndim == old.ndim:
            grown = with_changed_data(index, partial(_varied, old.shape), grown)
    return grown


def _varied(kept: Shape, values: Array) -> Array:
    shares = np.random.default_rng(values.size).random(values.shape)
    new = values.min() + shares * np.ptp(values)
    if math.prod(kept) < FEWEST_FOR_A_RANGE:
        new = values * (0.1 + 0.9 * shares)
    region = tuple(map(slice, kept))
    new[region] = values[region]
    return np.asarray(new)


def _with_magnitude(base: Candidate, index: int, old: float, new: float) -> Candidate:
    scaled = partial(np.multiply, new / old) if 0 < old < np.inf else partial(_random, new)
    return with_changed_data(index, scaled, base)


def _random(magnitude: float, like: Array) -> Array:
    return np.random.default_rng(like.size).uniform(-1, 1, like.shape) * magnitude


def _with_field(base: Candidate, index: int, field: str, new: Any) -> Candidate:
    """Sets a tensor's scale or zero point, and those that rules derive from it."""
    old = base.graph.operands[index].quantization
    fields: dict[str, Any] = {field: float(np.float32(new)) if field == "scale" else new}
    return parameters.requantized(old, old._replace(**fields), base, index)


def _made_input(index: int, base: Candidate) -> Candidate:
    operand = base.graph.operands[index]._replace(value=None, storage=Storage.COPY)
    return base.with_operands({index: operand}).with_values(index, base.tensors[index])


def _with_leading_axis(rank: int, base: Candidate) -> Candidate:
    for index, values in base.tensors.items():
        base = base.with_values(index, values[np.newaxis]) if values.ndim == rank else base
    return base


def _split(operation: Operation, base: Candidate) -> Candidate:
    """Gives an operation a copy of its first input as its second."""
    first, _, *rest = operation.inputs
    graph, new = base.graph, len(base.graph.operands)
    changed = operation._replace(inputs=(first, new, *rest))
    return replace(base, values={**base.values, new: base.value(first)}).with_graph(
        operands=(*graph.operands, graph.operands[first]),
        operations=tuple(changed if each is operation else each for each in graph.operations),
    )


def _joined(operation: Operation, base: Candidate) -> Candidate:
    """Gives an operation its first input as its second too."""
    first, _, *rest = operation.inputs
    changed = operation._replace(inputs=(first, first, *rest))
    operations = (changed if each is operation else each for each in base.graph.operations)
    return base.with_graph(operations=tuple(operations))
