"""Grows a graph: which operation comes next, and which tensor it reads."""

from bisect import bisect
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from conformance.limits import LimitError
from conformance.model import OperandType
from conformance.ops import OPERATIONS, InvalidModelError, Op
from conformance.ops.definition.dice import Dice
from conformance.ops.definition.sketch import Misfit
from conformance.ops.definition.slots import Empty
from conformance.search.generating.bench import Bench, Value
from conformance.search.generating.control_flow import CONTROL_FLOW
from conformance.search.generating.fusing import Kinds, followers
from conformance.search.generating.menu import Menu, Pair
from conformance.search.generating.steps import add_step

REFUSALS = (Misfit, InvalidModelError, LimitError)
JOINING_TRIES = 12
"""After these, an operation starts from an input of its own."""
MOST_TRIES = 300
FUSING = 0.4


class _Urn(NamedTuple):
    pairs: list[Pair]
    totals: list[float]

    @classmethod
    def of(cls, weights: dict[Pair, float]) -> "_Urn":
        return cls(list(weights), list(accumulate(weights.values())))

    def draw(self, dice: Dice) -> Pair:
        if not self.pairs:
            raise Misfit
        return self.pairs[bisect(self.totals, dice.unit() * self.totals[-1])]


@lru_cache(maxsize=16)
def _starters(menu: Menu, is_wanted: bool) -> _Urn:
    return _Urn.of(menu.wanted if is_wanted else menu.offered)


@lru_cache(maxsize=4096)
def _readers(
    menu: Menu, is_wanted: bool, type_: OperandType, rank: int, is_empty: bool, kinds: Kinds
) -> _Urn:
    """The operations of these kinds that can read such a tensor."""

    def can_read(name: str, main: OperandType) -> bool:
        op = OPERATIONS[name]
        if not issubclass(op, kinds):
            return False
        slot = getattr(op, op.lead, None)
        if not slot:
            return name in CONTROL_FLOW and not is_empty
        fits = main is type_ and rank in (slot.ranks or (rank,))
        return fits and not (is_empty and slot.empty is Empty.NEVER)

    weights = menu.wanted if is_wanted else menu.offered
    return _Urn.of({pair: weight for pair, weight in weights.items() if can_read(*pair)})


def grow(bench: Bench, *, is_wanted: bool = False) -> None:
    """By one operation."""
    dice, starters = bench.dice, _starters(bench.style.menu, is_wanted)
    for _ in range(JOINING_TRIES if bench.usable else 0):
        parent = bench.usable[-1] if dice.chance(0.7) else dice.pick(bench.usable)
        with suppress(*REFUSALS):
            _add(bench, _reader_of(bench, parent, is_wanted=is_wanted), parent)
            return
    # The pair stays for a while, or those that are hard to draw would be rare.
    for attempt in range(MOST_TRIES):
        if attempt % JOINING_TRIES == 0:
            pair = starters.draw(dice)
        with suppress(*REFUSALS):
            _add(bench, pair, None)
            return
    raise Misfit


def transform(bench: Bench, value: Value) -> Value:
    """Add an operation whose result could take its input's place."""
    for _ in range(JOINING_TRIES):
        with suppress(*REFUSALS):
            result = _add(bench, _reader_of(bench, value), value, alike=True)
            return result[0]
    raise Misfit


def _reader_of(bench: Bench, parent: Value, *, is_wanted: bool = False) -> Pair:
    is_fusing = parent.writer and bench.dice.chance(FUSING)
    kinds = bench.dice.pick(followers(parent.writer)) if is_fusing else (Op,)
    urn = _readers(bench.style.menu, is_wanted, parent.type, parent.rank, not parent.size, kinds)
    return urn.draw(bench.dice)


def _add(bench: Bench, pair: Pair, parent: Value | None, *, alike: bool = False) -> list[Value]:
    name, main = pair
    if name in CONTROL_FLOW:
        return CONTROL_FLOW[name](bench, parent, transform)
    return add_step(bench, OPERATIONS[name], main, parent, alike=alike)
