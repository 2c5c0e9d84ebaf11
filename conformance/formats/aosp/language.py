"""The models and examples of the spec language. They record what a spec says, and no more."""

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


class Step(NamedTuple):
    name: str
    inputs: Sequence[Operand]
    outputs: Sequence[Operand]
    line: int


class Model:
    """Its inputs and outputs stand in the order in which it first meets them."""

    latest: ClassVar["Model | None"] = None

    def __init__(self, name: object = None) -> None:
        self.name = name
        self.operands: dict[Operand, None] = {}
        self.steps: list[Step] = []
        self.is_relaxed = False
        Model.latest = self

    def Operation(self, op_name: str, *args: object) -> Self:
        self.steps.append(Step(op_name, self._met(map(_as_operand, args)), (), spec_line()))
        return self

    def To(self, *args: Any) -> Self:
        if not self.steps:
            raise ValueError("To must follow an Operation")
        outputs = args[0] if args and isinstance(args[0], list | tuple) else args
        self.steps[-1] = self.steps[-1]._replace(outputs=self._met(outputs))
        return self

    def IdentifyInputs(self, *args: Operand) -> Self:
        return self._identified(Role.INPUT, args)

    def IdentifyOutputs(self, *args: Operand) -> Self:
        return self._identified(Role.OUTPUT, args)

    def RelaxedExecution(self, isRelaxed: bool) -> Self:
        self.is_relaxed = bool(isRelaxed)
        return self

    def IntroducedIn(self, ver: object) -> Self:
        """A case's feature level comes from its operations instead."""
        return self

    def _met(self, items: Iterable[Operand]) -> list[Operand]:
        met = list(items)
        for each in met:
            if not isinstance(each, Operand):
                raise TypeError(f"expected an operand, not {each!r}")
        self.operands |= dict.fromkeys(met)
        return met

    def _identified(self, role: Role, given: Sequence[Operand]) -> Self:
        if self._met(given) != (real := [each for each in self.operands if each.role is role]):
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
    """A bare number, a list of one kind of them, or a model stands for a constant."""
    kind = _CONSTANTS.get(type(value))
    if isinstance(value, list | tuple):
        fitting = (each for of, each in _VECTORS.items() if {*map(type, value)} <= {of})
        kind = next(fitting, None)
    return kind("param", value) if kind else value


class Example:
    """Data for a model. Each of `groups` gives one converter to each case."""

    every: ClassVar[list["Example"]] = []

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
        Example.every.append(self)

    @staticmethod
    def SetVersion(ver: object, *args: object) -> None:
        """See Model.IntroducedIn."""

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
        return self.AddVariations(*map(_Axes(args).moved, _several(axis)), **options)

    def AddAllPositiveAxis(self, *args: Operand) -> Self:
        return self.AddAxis(range(_Axes(args).rank), *args, includeDefault=False)

    def AddAllAxis(self, *args: Operand) -> Self:
        rank = _Axes(args).rank
        return self.AddAxis(range(-rank, rank), *args, includeDefault=False)

    def AddDims(self, dims: Any, *args: Operand, **options: Any) -> Self:
        return self.AddVariations(*map(_Axes(args).narrowed, _several(dims)), **options)

    def AddAllDims(self, *args: Operand) -> Self:
        return self.AddDims(range(_Axes(args).rank, 0, -1), *args, includeDefault=False)

    def AddAllDimsAndPositiveAxis(self, *args: Operand) -> Self:
        return self.AddVariations(*_Axes(args).everywhere(signs=1), includeDefault=False)

    def AddAllDimsAndAxis(self, *args: Operand) -> Self:
        return self.AddVariations(*_Axes(args).everywhere(signs=2), includeDefault=False)


class Spec(NamedTuple):
    """`is_shared` tells where the constants go that variations add."""

    examples: list[Example]
    is_shared: bool


def _several(numbers: Any) -> Iterable[int]:
    return [numbers] if isinstance(numbers, int) else numbers


class _Axes:
    """Tensors of one rank, and the scalar that names their axis. Without it, that is the last."""

    def __init__(self, targets: Sequence[Operand]) -> None:
        axes = [each.value[0] for each in targets if each.type.type == "INT32"]
        ranks = {len(each.type.dimensions) for each in targets if each.type.type != "INT32"}
        if len(ranks) != 1:
            raise ValueError(f"expected tensors of one rank among {list(targets)}")
        self._targets, self.rank = targets, ranks.pop()
        self._axis = range(self.rank)[axes[-1] if axes else -1]

    def moved(self, target: int, drop: Iterable[int] = ()) -> Converter:
        return AxisConverter(self._axis, target, self.rank, drop).Identify(self._targets)

    def narrowed(self, rank: int) -> Converter:
        others = [axis for axis in range(self.rank) if axis != self._axis]
        return self.moved(self._axis, others[: self.rank - rank])

    def everywhere(self, signs: int) -> list[Converter]:
        return [
            self.moved(target, range(first))
            for first in range(self.rank)
            for place in range(first, self.rank)
            for target in (place, place - self.rank)[:signs]
        ]
