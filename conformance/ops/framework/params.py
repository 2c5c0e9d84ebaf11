"""Defines the slots for parameters, which a case writes by name and NNAPI takes as operands.

`encode` goes from a case's value to operand values, and checks only the spelling, so that an
`expect_error` case can say `stride: 0`. `decode` goes on to what the kernel reads, and checks the
range.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from enum import Enum, IntEnum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import numpy as np

from conformance.model import Array, OperandType, format_shape
from conformance.ops.framework.slots import Form, Part, Slot, V
from conformance.ops.framework.tensor import Tensor
from conformance.ops.framework.types import INDICES, INT32, TypeRule, float_scalar, only
from conformance.phrases import one_of

if TYPE_CHECKING:
    from conformance.ops.framework.op import Op
    from conformance.ops.random.plan import RandomPlan

E = TypeVar("E", bound=Enum)
N = TypeVar("N", int, float)

INT_SCALAR = only(OperandType.INT32)
BOOL_SCALAR = only(OperandType.BOOL)

DRAWN_NUMBERS = (-2, -0.5, 0, 0.1, 0.25, 0.5, 0.7, 1, 1.5, 2, 3, 10)
DRAWN_RATIOS = (0.25, 0.5, 0.7, 1, 1, 1.3, 1.5, 2, 2, 3, 4)


class SpellingError(ValueError):
    """Raised when a case's value isn't of the kind that the parameter takes."""


def whole(value: object) -> int:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or not -(2**31) <= value < 2**31:
        raise SpellingError
    return value


def number(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or abs(value) > 2**128:
        raise SpellingError
    return float(value)


def fields(value: object, names: Sequence[str]) -> list[object]:
    """Returns a value for each name, from one value for all or a mapping of just those names."""
    if not isinstance(value, dict):
        return [value] * len(names)
    if value.keys() != set(names):
        raise SpellingError
    return [value[name] for name in names]


class Param(Slot[V]):
    """A Param is a parameter's slot. `default` is spelled as in a case; None makes it required."""

    takes_tensor = False
    spelling: str

    def __init__(
        self, *forms: Form, default: object = None, since: int = 1, conditional: bool = False
    ) -> None:
        super().__init__(*forms, since=since, conditional=conditional)
        self.default = default

    @property
    def default_text(self) -> str:
        return str(self.default).lower()

    @property
    def help(self) -> str:
        return self.spelling + ("" if self.default is None else f"; default {self.default_text}")

    def encode(self, value: object) -> list[Any]:
        raise NotImplementedError

    def decode(self, op: Op, values: list[Any]) -> V:
        raise NotImplementedError

    def read(self, op: Op, tensors: Sequence[Tensor]) -> V:
        if not tensors:
            return self.decode(op, self.encode(self.default))
        return self.decode(op, [tensor.data.tolist() for tensor in tensors])

    def draw(self, p: RandomPlan) -> object:
        """Returns a random value, spelled as in a case."""
        raise NotImplementedError(f"{p.op.name}'s `randomize` must set {self.name}")


class Integer(Param[int]):
    spelling = "a whole number"

    def __init__(
        self, default: int | None = None, *, minimum: int | None = None, since: int = 1
    ) -> None:
        super().__init__((Part(INT_SCALAR),), default=default, since=since)
        self.minimum = minimum

    def encode(self, value: object) -> list[Any]:
        return [whole(value)]

    def decode(self, op: Op, values: list[int]) -> int:
        if self.minimum is not None and values[0] < self.minimum:
            op.refuse(self.name, f"must be at least {self.minimum}", values[0])
        return values[0]

    def draw(self, p: RandomPlan) -> object:
        return p.between(self.minimum or 0, 4)


class Axis(Integer):
    """An Axis is a dimension of the input `of`, and reads as 0 or more. `extra` adds new ones.

    `negative` says whether NNAPI lets it count from the end, as LiteRT always does.
    """

    spelling = "a dimension's number"

    def __init__(
        self,
        default: int | None = None,
        *,
        of: str = "input",
        negative: bool = True,
        extra: int = 0,
        since: int = 1,
    ) -> None:
        super().__init__(default, since=since)
        self.of = of
        self.negative = negative
        self.extra = extra

    def decode(self, op: Op, values: list[int]) -> int:
        rank = op.operands[self.of][0].rank + self.extra
        lowest = -rank if self.negative or not op.for_nnapi else 0
        if not lowest <= values[0] < rank:
            op.refuse(self.name, f"must be from {lowest} to {rank - 1}", values[0])
        return values[0] % rank

    def draw(self, p: RandomPlan) -> object:
        rank = len(p.shape) + self.extra
        axis = p.between(0, rank - 1) if self.extra else p.axis()
        return axis - rank * (p.chance(0.4) if self.negative else p.beyond_nnapi(0.4))


class Number(Param[float]):
    """A Number is a FLOAT16 scalar in a float16 operation, and FLOAT32 in any other."""

    spelling = "a number"

    def __init__(
        self,
        default: float | None = None,
        *,
        minimum: float = -math.inf,
        positive: bool = False,
        finite: bool = False,
        since: int = 1,
    ) -> None:
        super().__init__((Part(float_scalar),), default=default, since=since)
        self.minimum = minimum
        self.positive = positive
        self.finite = finite

    def encode(self, value: object) -> list[Any]:
        return [number(value)]

    def decode(self, op: Op, values: list[float]) -> float:
        value = values[0]
        if math.isnan(value):
            op.refuse(self.name, "must be a number", value)
        if self.finite and math.isinf(value):
            op.refuse(self.name, "must be finite", value)
        if self.positive and value <= 0:
            op.refuse(self.name, "must be positive", value)
        if value < self.minimum:
            op.refuse(self.name, f"must be at least {self.minimum:g}", value)
        return value

    def draw(self, p: RandomPlan) -> object:
        if self.default is not None and p.chance(0.3):
            return self.default
        return p.pick(
            [x for x in DRAWN_NUMBERS if x >= self.minimum and (x > 0 or not self.positive)]
        )


class Flag(Param[bool]):
    """A Flag is a boolean. Where NNAPI takes it as an INT32, any positive value is true."""

    spelling = "true or false"

    def __init__(
        self,
        default: bool = False,
        *,
        type: TypeRule = BOOL_SCALAR,
        since: int = 1,
        conditional: bool = False,
    ) -> None:
        super().__init__((Part(type),), default=default, since=since, conditional=conditional)

    def encode(self, value: object) -> list[Any]:
        return [value if isinstance(value, bool) else whole(value)]

    def decode(self, op: Op, values: list[int]) -> bool:
        return values[0] > 0

    def draw(self, p: RandomPlan) -> object:
        return p.chance(0.5) and (p.small() if self.forms[0][0].types is INT_SCALAR else True)


class Choice(Param[E]):
    """A Choice is a member of an enum, written by its name in any letter case or by its code."""

    def __init__(
        self,
        options: type[E],
        default: str | None = None,
        *,
        type: TypeRule = INT_SCALAR,
        since: int = 1,
    ) -> None:
        super().__init__((Part(type),), default=default, since=since)
        self.options = {member.value: member for member in options}
        self.codes = {member.name.lower(): member.value for member in options}
        self.spelling = one_of(self.codes)

    def encode(self, value: object) -> list[Any]:
        if isinstance(value, str) and value.lower() in self.codes:
            return [self.codes[value.lower()]]
        return [whole(value)]

    def decode(self, op: Op, values: list[int]) -> E:
        if values[0] not in self.options:
            allowed = one_of(f"{name} ({code})" for name, code in self.codes.items())
            op.refuse(self.name, f"must be {allowed}", values[0])
        return self.options[values[0]]

    def draw(self, p: RandomPlan) -> object:
        return self.default if self.default and p.chance(0.3) else p.pick(list(self.codes))


class FuseCode(IntEnum):
    NONE = 0
    RELU = 1
    RELU1 = 2
    RELU6 = 3

    def __call__(self, x: Array) -> Array:
        if self is FuseCode.NONE:
            return x
        low, high = ((0, None), (-1, 1), (0, 6))[self - 1]
        return np.clip(x, low, high)


class Activation(Choice[FuseCode]):
    def __init__(self, since: int = 1) -> None:
        super().__init__(FuseCode, "none", since=since)


class DataLayout(IntEnum):
    NHWC = 0
    NCHW = 1


class Layout(Choice[DataLayout]):
    """A Layout says whether the image slots are NHWC or NCHW. It must be named `layout`."""

    def __init__(self) -> None:
        super().__init__(DataLayout, "nhwc", type=BOOL_SCALAR, since=3)

    def encode(self, value: object) -> list[Any]:
        if not isinstance(value, str):
            raise SpellingError
        return super().encode(value)


class HeightWidth(NamedTuple, Generic[N]):
    height: N
    width: N


class Pair(Param[HeightWidth[N]]):
    """A Pair is a positive height and width. NNAPI takes the width first, unless `height_first`."""

    spelling = "one number or {height, width}"

    def __init__(
        self,
        kind: type[N],
        default: int | None = None,
        *,
        height_first: bool = False,
        allow_zero: bool = False,
        since: int = 1,
        conditional: bool = False,
    ) -> None:
        self.order = ("height", "width") if height_first else ("width", "height")
        self.parse = whole if kind is int else number
        self.allow_zero = allow_zero
        types = INT_SCALAR if kind is int else float_scalar
        form = tuple(Part(types, label) for label in self.order)
        super().__init__(form, default=default, since=since, conditional=conditional)

    def encode(self, value: object) -> list[Any]:
        return [self.parse(field) for field in fields(value, self.order)]

    def decode(self, op: Op, values: list[N]) -> HeightWidth[N]:
        for label, value in zip(self.order, values, strict=True):
            if not (0 < value < math.inf or (self.allow_zero and value == 0)):
                rule = "at least 0" if self.allow_zero else "positive"
                op.refuse(self.name, f"{label} must be {rule}", value)
        return HeightWidth(**dict(zip(self.order, values, strict=True)))

    def draw(self, p: RandomPlan) -> object:
        def side() -> float:
            if self.parse is number:
                return p.pick(DRAWN_RATIOS)
            return p.small() - self.allow_zero

        return side() if p.chance(0.5) else {"height": side(), "width": side()}


class EachDimension(NamedTuple):
    """As a default for `Integers`, repeats a value for each dimension of the first input."""

    value: int

    def __str__(self) -> str:
        return f"{self.value} in each dimension"


class Integers(Param[Any]):
    """Holds a small tensor of integers, such as a shape, and reads as (nested) lists.

    A case gives it as a list under `params`, or as a tensor. An omitted one reads as None.
    """

    takes_tensor = True

    def __init__(
        self,
        default: object = None,
        *,
        rank: int = 1,
        omittable: bool = False,
        since: int = 1,
        conditional: bool = False,
    ) -> None:
        form = (Part(only(INT32), litert_types=INDICES),)
        super().__init__(form, default=default, since=since, conditional=conditional)
        self.rank = rank
        self.omittable = omittable
        self.spelling = "a list of " + "lists of " * (rank - 1) + "whole numbers"

    def encode(self, value: object) -> list[Any]:
        items = np.array(value, dtype=object, ndmin=1)
        if not items.size:
            raise SpellingError
        return [np.vectorize(whole, otypes=[int])(items).tolist()]

    def check(self, op: Op, tensors: Sequence[Tensor]) -> None:
        if not tensors[0].omitted and tensors[0].rank != self.rank:
            shape = format_shape(tensors[0].known_shape or tensors[0].operand.shape)
            op.refuse(self.name, f"must have rank {self.rank}", shape)

    def read(self, op: Op, tensors: Sequence[Tensor]) -> Any:
        return tensors[0].data.tolist() if tensors and not tensors[0].omitted else None
