"""Plans one random use of an operation: its parameters, and the tensors that it needs."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from math import inf, prod
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from conformance.model import OperandType, Quantization, Shape
from conformance.ops.framework.slots import NCHW_TO_NHWC, Part, TensorSlot
from conformance.ops.random.rng import Rng

if TYPE_CHECKING:
    from conformance.ops.framework.op import Op
    from conformance.ops.framework.signature import Signature

Domain: TypeAlias = tuple[float, float]
"""This is a range for random values. They fill a finite one, and only stay inside any other."""

POSITIVE = (2**-6, inf)
UNIT = (-1, 1)
ANY_RANK = (1, 1, 2, 2, 2, 3, 3, 4, 4, 4, 4, 5, 6)
RANK_0_CHANCE = 0.04
IMAGE_SIDES = (2, 3, 4, 5, 5, 6, 7, 7, 8, 9, 9, 10, 14, 16, 17, 17, 18, 19, 33)
LARGE = 1000
"""If `room` allows this many elements, a shape is stretched to fill it."""
LONG_AXIS = 256
"""A dimension longer than this has indices that don't fit in a byte."""


class RejectedDraw(Exception):
    """Raised when a random draw can't lead to a valid operation, so that another is made."""


class TensorRequest(NamedTuple):
    """Requests a tensor. An image's shape is NHWC. `values` are real, and repeated to fill it."""

    shape: Shape
    values: object = None
    fan_in: int = 0
    """For weights, this is how many of them meet in one sum."""


class RandomPlan(Rng):
    """Collects the choices for one random use of an operation, whose type and signature are set.

    The lead is the input through which the operation joins a graph. `given` is its shape, if that
    is fixed already, and `room` is about how many elements it may have otherwise.

    What `Op.randomize` leaves open is drawn by its slot: a tensor gets the lead's shape, and an
    optional one is omitted.
    """

    def __init__(
        self,
        rng: Rng,
        op: type[Op],
        main: OperandType,
        signature: Signature,
        room: int,
        given: Shape | None,
        *,
        for_nnapi: bool,
    ) -> None:
        super().__init__(rng.unit)
        self.for_nnapi = for_nnapi
        self.op = op
        self.main = main
        self.forms = {slot.name: form for slot, form in signature.forms}
        self.room = room
        self.given = given
        self.lead = op.lead
        self.domains = dict(op.domains)
        self.quantizations: dict[str, Quantization] = {}
        self.channel_dims: dict[str, int] = {}
        self.needs: dict[str, list[TensorRequest]] = defaultdict(list)
        self._types: dict[tuple[OperandType, ...], OperandType] = {}
        self._params: dict[str, Any] = {}

    def __getitem__(self, param: str) -> Any:
        """Returns a parameter as a case spells it. It is drawn when it is first read."""
        if param not in self._params:
            slot = getattr(self.op, param)
            self._params[param] = slot.draw(self) if self.has(param) else slot.default
        return self._params[param]

    def set(self, **params: object) -> None:
        """Sets parameters, and ignores those that the signature lacks. None omits one."""
        self._params |= {name: value for name, value in params.items() if self.has(name)}

    def has(self, slot: str) -> bool:
        return slot in self.forms

    def need(self, slot: str, *shape: int, **details: Any) -> None:
        """Requests a slot's tensor. For a variadic slot, call it for each tensor but the lead."""
        if slot == self.lead and not getattr(self.op, slot).variadic:
            self.require(self.given is None)
            self.shape, self.lead = shape, ""
        self.needs[slot].append(TensorRequest(shape, **details))

    def beyond_nnapi(self, probability: float) -> bool:
        """Decides whether to draw what only LiteRT allows. For NNAPI, it uses up no number."""
        return not self.for_nnapi and self.chance(probability)

    def type_of(self, part: Part) -> OperandType:
        """Draws an operand's type. On LiteRT, those with the same choice get the same one."""
        usual, every = part.types(self.main), part.all_types(self.main)
        if self.for_nnapi or usual == every:
            return self.pick(usual)
        return self._types.setdefault(every, self.pick(self.pick((usual, every))))

    def flag(self, name: str) -> bool:
        """Returns a random boolean, which is the same each time for the same name."""
        return bool(self._params.setdefault(f"{name}?", self.chance(0.5)))

    def require(self, condition: object) -> None:
        """Abandons this draw unless the condition holds."""
        if not condition:
            raise RejectedDraw

    def is_nchw(self, slot: TensorSlot[Any]) -> bool:
        return slot.image and self["layout"] == "nchw"

    @cached_property
    def shape(self) -> Shape:
        """Returns the lead's shape, NHWC for an image. Unless given, it is drawn on first use."""
        slot = getattr(self.op, self.lead)
        if self.given is None:
            if self.op.elementwise and not slot.ranks and self.beyond_nnapi(RANK_0_CHANCE):
                return ()
            ranks = slot.nnapi_ranks if slot.image or not self.beyond_nnapi(0.5) else slot.ranks
            return self.any_shape(self.pick(ranks or ANY_RANK), is_image=slot.image)
        return tuple(self.given[i] for i in NCHW_TO_NHWC) if self.is_nchw(slot) else self.given

    def resize(self, axis: int, size: int) -> None:
        """Sets one dimension of the lead, or abandons the draw if it is given otherwise."""
        shape = list(self.shape)
        self.require(self.given is None or shape[axis] == size)
        shape[axis] = size
        self.shape = tuple(shape)

    def multiple(self, axis: int, factor: int) -> int:
        """Makes a dimension of the lead a multiple of `factor`, and returns the quotient."""
        size = self.shape[axis]
        quotient = size if self.given is None and size <= 3 else -(-size // factor)
        self.resize(axis, quotient * factor)
        return quotient

    def at_most(self, *sizes: int) -> Shape:
        """Caps the lead's shape, where a larger one would be slow or have wide error bounds."""
        for axis, most in enumerate(sizes):
            if self.shape[axis] > most:
                self.resize(axis, self.between(1, most))
        return self.shape

    def axis(self) -> int:
        """Picks one of the lead's axes, and often its longest."""
        axes = range(len(self.shape))
        longest = max(axes, key=self.shape.__getitem__)
        is_taken = self.chance(0.7 if self.shape[longest] > LONG_AXIS else 0.2)
        return longest if is_taken else self.pick(axes)

    def any_shape(self, rank: int, *, is_image: bool = False) -> Shape:
        sizes = [1] * rank
        axes = self.shuffled(range(rank))
        is_large = self.room >= LARGE
        is_long = self.room > LONG_AXIS and self.chance(0.4 if is_large else 0.06)
        if is_image and self.chance(0.6):  # Most images come alone, and have room for a window.
            axes.remove(0)
            sizes[1:3] = [1, 1] if is_long else [self.pick(IMAGE_SIDES), self.pick(IMAGE_SIDES)]
        for axis in axes:
            if sizes[axis] == 1 and not (is_long and self.chance(0.8)):
                sizes[axis] = self.size(self.room // prod(sizes))
        while (is_large or is_long) and (short := -(-self.room // prod(sizes))) > 1:
            axis = axes[0] if is_long else min(axes, key=sizes.__getitem__)
            sizes[axis] = sizes[axis] * (short if is_long else min(short, 2)) + self.between(0, 1)
        return tuple(sizes)
