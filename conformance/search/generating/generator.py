"""One case from a seed and an index."""

import random
from contextlib import suppress

import numpy as np

from conformance.cases import Case
from conformance.cases.drafting import case_of
from conformance.cases.randomness import stream_key
from conformance.errors import UsageError
from conformance.model import Model, Operand, Storage
from conformance.ops.definition.dice import Dice
from conformance.ops.definition.sketch import Misfit
from conformance.ops.definition.types import FLOAT32, PER_CHANNEL
from conformance.reference.validation import RELAXED_LEVEL, UNKNOWN_SHAPES_LEVEL
from conformance.search.generating.bench import Bench, Style
from conformance.search.generating.growing import grow
from conformance.search.generating.menu import EVERYTHING, Menu
from conformance.search.generating.numbers import Numbers

LENGTHS = {(1, 1): 47, (2, 2): 25, (3, 5): 22, (6, 10): 4, (11, 20): 2}
ROOMS = {60: 22, 400: 50, 2100: 17, 5000: 7, 17_000: 2, 66_000: 1.3, 263_000: 0.2}
"""Enough for the statistics, and just past 2^12, 2^14, 2^16 and 2^18."""
MOST_ROOM = 300_000
"""For all of a case's operations together."""
MOST_STARTS = 20
NEED_SHAPES = ("IF", "WHILE", "CAST")
"""With unknown shapes, Android shows these to no driver. It may even refuse to build a CAST."""


def generate(seed: int, index: int, menu: Menu = EVERYTHING) -> Case:
    """The same arguments give the same case."""
    dice = Dice(random.Random(stream_key("fuzz", seed, index)).random)
    for _ in range(MOST_STARTS):
        with suppress(Misfit), np.errstate(all="ignore"):
            bench = _grown(dice, menu)
            suffix = "" if menu == EVERYTHING else f"_{menu.digest}"
            name = f"seed_{seed}_case_{index}{suffix}"
            return case_of(name, _model(bench), bench.arguments, id=f"fuzz/{name}", seed=seed)
    names = ", ".join(menu.operations)
    raise UsageError(f"found no valid case of {names} at feature level {menu.feature_level}")


def _grown(dice: Dice, menu: Menu) -> Bench:
    length = dice.between(*dice.weighted(LENGTHS))
    if not menu.fewest_operations <= length <= menu.most_operations:
        length = dice.edgy(menu.fewest_operations, menu.most_operations)
    style = Style(
        menu,
        Numbers(dice),
        room=min(dice.weighted(ROOMS), MOST_ROOM // length // length),
        relaxed=menu.feature_level >= RELAXED_LEVEL and dice.chance(0.15),
        input_share=dice.pick((0, 0, 0, 0, 0.3, 1)),
        landmark_share=0.3 / length,
        shares_constants=dice.chance(0.2),
    )
    bench, wanted_at = Bench(dice, style), dice.between(0, length - 1)
    for position in range(length):
        grow(bench, is_wanted=position == wanted_at and bool(menu.operations))
    return bench


def _model(bench: Bench) -> Model:
    """Every result that nothing reads is an output, and so are a few that something does."""
    dice, style = bench.dice, bench.style
    read = {index for operation in bench.operations for index in operation.inputs}
    results = [index for operation in bench.operations for index in operation.outputs]
    outputs = [index for index in results if index not in read or dice.chance(0.12)]
    if dice.chance(0.12):
        bench.operands = list(map(_shared, bench.operands))
    if _may_be_vague(bench) and dice.chance(0.08):
        for index in dice.pick((outputs, outputs, results, bench.inputs + results)):
            is_input = index in bench.inputs
            bench.operands[index] = _vague(dice, bench.operands[index], is_input=is_input)
    if dice.chance(0.1):
        bench.operations = dice.shuffled(bench.operations)
    has_single = any(operand.type is FLOAT32 for operand in bench.operands)
    return Model(bench.graph(dice.shuffled(outputs)), relaxed=style.relaxed and has_single)


def _shared(operand: Operand) -> Operand:
    is_tensor = operand.value is not None and operand.type.is_tensor
    return operand._replace(storage=Storage.SHARED) if is_tensor else operand


def _may_be_vague(bench: Bench) -> bool:
    names = {operation.name for operation in bench.operations}
    return bench.style.menu.feature_level >= UNKNOWN_SHAPES_LEVEL and names.isdisjoint(NEED_SHAPES)


def _vague(dice: Dice, operand: Operand, *, is_input: bool) -> Operand:
    """With some of its dimensions untold, or even its rank."""
    if not operand.shape or operand.type is PER_CHANNEL:
        return operand
    if not is_input and dice.chance(0.2):
        return operand._replace(shape=None)
    return operand._replace(shape=tuple(size * dice.chance(0.3) for size in operand.shape))
