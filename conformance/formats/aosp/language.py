"""Defines the models and examples of the spec language, which only record what a spec says."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, NamedTuple, Self

from conformance.formats.aosp import operands
from conformance.formats.aosp.converters import (
    ACTIVATIONS,
    ActivationConverter,
    AxisConverter,
    Converter,
    DataLayoutConverter,
    RelaxedModeConverter,
    as_converter,
)
from conformance.formats.aosp.operands import Operand, Role, spec_line


class SpecOperation(NamedTuple):
    name: str
    inputs: Sequence[Operand]
    outputs: Sequence[Operand]
    line: int


class Model:
    """A Model records operations. Its inputs and outputs are in the order of their first use."""

    latest: ClassVar["Model | None"] = None

    def __init__(self, name: object = None) -> None:
        self.name = name
        self.operands: dict[Operand, None] = {}
        self.operations: list[SpecOperation] = []
        self.is_relaxed = False
        Model.latest = self

    def Operation(self, op_name: str, *args: object) -> Self:
        inputs = self._register(map(_as_operand, args))
        self.operations.append(SpecOperation(op_name, inputs, (), spec_line()))
        return self

    def To(self, *args: Any) -> Self:
        if not self.operations:
            raise ValueError("To must follow an Operation")
        outputs = args[0] if args and isinstance(args[0], list | tuple) else args
        self.operations[-1] = self.operations[-1]._replace(outputs=self._register(outputs))
        return self

    def IdentifyInputs(self, *args: Operand) -> Self:
        return self._identified(Role.INPUT, args)

    def IdentifyOutputs(self, *args: Operand) -> Self:
        return self._identified(Role.OUTPUT, args)

    def RelaxedExecution(self, isRelaxed: bool) -> Self:
        self.is_relaxed = bool(isRelaxed)
        return self

    def IntroducedIn(self, ver: object) -> Self:
        """Does nothing, since a case's feature level comes from its operations."""
        return self

    def _register(self, items: Iterable[Operand]) -> list[Operand]:
        listed = list(items)
        for each in listed:
            if not isinstance(each, Operand):
                raise TypeError(f"expected an operand, not {each!r}")
        self.operands |= dict.fromkeys(listed)
        return listed

    def _identified(self, role: Role, given: Sequence[Operand]) -> Self:
        if self._register(given) != (real := [each for each in self.operands if each.role is role]):
            raise ValueError(f"the model's {role.name.lower()}s are {real}, not {list(given)}")
        return self


_CONSTANTS: dict[type, Any] = {
    bool: operands.BoolScalar,
    int: operands.Int32Scalar,
    float: operands.Float32Scalar,
    Model: operands.SubgraphReference,
}
_VECTORS: dict[type, Any] = {int: operands.Int32Vector, float: operands.Float32Vector}


def _as_operand(value: object) -> Any:
    """Turns a bare number, a list of numbers of one type, or a model into a constant."""
    kind = _CONSTANTS.get(type(value))
    if isinstance(value, list | tuple):
        fitting = (each for of, each in _VECTORS.items() if {*map(type, value)} <= {of})
        kind = next(fitting, None)
    return kind("param", value) if kind else value


class Example:
    """An Example has data for a model. Each of its cases takes a converter from each group."""

    instances: ClassVar[list["Example"]] = []

    def __init__(self, *args: Any, model: Model | None = None, name: object = None) -> None:
        model = model or Model.latest
        if not isinstance(model, Model):
            raise ValueError("an Example needs a Model before it")
        self.model, self.name, self.line = model, name, spec_line()
        self.feeds = [[dict(each)] if isinstance(each, dict) else [*each] for each in args]
        if not all(isinstance(part, dict) for feed in self.feeds for part in feed):
            raise TypeError("an Example takes dictionaries from operands to their values")
        self.groups: list[list[Converter]] = []
        self.must_fail = self.is_random = False
        self.varies_lifetimes = True
        Example.instances.append(self)

    @staticmethod
    def SetVersion(ver: object, *args: object) -> None:
        """Does nothing, like `Model.IntroducedIn`."""

    def ExpectFailure(self) -> Self:
        self.must_fail = True
        return self

    def WithMultinomialDistributionTolerance(self, expectedTolerance: float) -> Self:
        self.is_random = expectedTolerance > 0
        return self

    def DisableLifeTimeVariation(self) -> Self:
        self.varies_lifetimes = False
        return self

    def AddVariations(
        self, *args: object, includeDefault: bool = True, defaultName: str | None = None
    ) -> Self:
        self.groups.append([Converter(defaultName)] * includeDefault + [*map(as_converter, args)])
        return self

    def AddNchw(self, *args: Operand, defaultName: str = "nhwc", **options: Any) -> Self:
        converter = DataLayoutConverter().Identify(args)
        return self.AddVariations(converter, defaultName=defaultName, **options)

    def AddRelaxed(self, isRelaxed: bool = True, includeDefault: bool = True, **more: Any) -> Self:
        converter = RelaxedModeConverter(isRelaxed)
        return self.AddVariations(converter, includeDefault=includeDefault, **more)

    def AddRelu(self, *args: Operand, **options: Any) -> Self:
        return self.AddVariations(ActivationConverter().Identify(args), **options)

    def AddAllActivations(self, *args: Operand) -> Self:
        converters = (ActivationConverter(word).Identify(args) for word in ACTIVATIONS)
        return self.AddVariations(*converters, includeDefault=False)

    def AddAxis(self, axis: Any, *args: Operand, **options: Any) -> Self:
        return self.AddVariations(*map(_Axes(args).moved, _as_list(axis)), **options)

    def AddAllPositiveAxis(self, *args: Operand) -> Self:
        return self.AddAxis(range(_Axes(args).rank), *args, includeDefault=False)

    def AddAllAxis(self, *args: Operand) -> Self:
        rank = _Axes(args).rank
        return self.AddAxis(range(-rank, rank), *args, includeDefault=False)

    def AddDims(self, dims: Any, *args: Operand, **options: Any) -> Self:
        return self.AddVariations(*map(_Axes(args).with_rank, _as_list(dims)), **options)

    def AddAllDims(self, *args: Operand) -> Self:
        return self.AddDims(range(_Axes(args).rank, 0, -1), *args, includeDefault=False)

    def AddAllDimsAndPositiveAxis(self, *args: Operand) -> Self:
        return self.AddVariations(*_Axes(args).all_ranks_and_axes(signs=1), includeDefault=False)

    def AddAllDimsAndAxis(self, *args: Operand) -> Self:
        return self.AddVariations(*_Axes(args).all_ranks_and_axes(signs=2), includeDefault=False)


class Spec(NamedTuple):
    """A Spec has a file's examples. With `is_shared`, added constants go in shared memory."""

    examples: list[Example]
    is_shared: bool


def _as_list(numbers: Any) -> Iterable[int]:
    return [numbers] if isinstance(numbers, int) else numbers


class _Axes:
    """Makes the axis variations for tensors of one rank and their axis scalar (default: -1)."""

    def __init__(self, targets: Sequence[Operand]) -> None:
        axes = [each.value[0] for each in targets if each.type.type == "INT32"]
        ranks = {len(each.type.dimensions) for each in targets if each.type.type != "INT32"}
        if len(ranks) != 1:
            raise ValueError(f"expected tensors of one rank among {list(targets)}")
        self._targets, self.rank = targets, ranks.pop()
        self._axis = range(self.rank)[axes[-1] if axes else -1]

    def moved(self, target: int, drop: Iterable[int] = ()) -> Converter:
        return AxisConverter(self._axis, target, self.rank, drop).Identify(self._targets)

    def with_rank(self, rank: int) -> Converter:
        others = [axis for axis in range(self.rank) if axis != self._axis]
        return self.moved(self._axis, others[: self.rank - rank])

    def all_ranks_and_axes(self, signs: int) -> list[Converter]:
        return [
            self.moved(target, range(first))
            for first in range(self.rank)
            for place in range(first, self.rank)
            for target in (place, place - self.rank)[:signs]
        ]
