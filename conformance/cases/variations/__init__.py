"""Rewrites a case for another type, layout, activation or storage. Each rewrite is a variation.

Variations work on the model, through the operations' slots, so a new operation needs nothing here.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import takewhile

from conformance.cases.case import Case
from conformance.cases.edit import CannotApplyError
from conformance.cases.variations import axes, quantize, ranks, retype, structure, weights
from conformance.graphs.errors import FieldError
from conformance.ops import InvalidModelError
from conformance.ops.framework.types import QUANT8, QUANT8_SIGNED, QUANT16_SYMM
from conformance.reference import check_invalid_model, check_model

__all__ = ["EVERY_AXIS", "TYPE_VARIATIONS", "VARIATIONS", "VariantMaker"]

EVERY_AXIS = "every_axis"
AXIS_LABEL = "axis="

# They apply in this order. Scales are chosen before an activation is added, so that the output's
# range reaches past the activation's limits, and a dropped activation shows.
VARIATIONS: dict[str, Callable[..., Case]] = {
    "float16": retype.float16,
    "int32": retype.int32,
    "int64": retype.int64,
    "quant8": partial(quantize.quantized, target=QUANT8),
    "quant8_signed": partial(quantize.quantized, target=QUANT8_SIGNED),
    "quant16": partial(quantize.quantized, target=QUANT16_SYMM),
    "dynamic_range": weights.dynamic_range,
    "per_channel": weights.per_channel,
    "per_block": weights.per_block,
    "int4": weights.int4,
    "sparse": weights.sparse,
    "relaxed": retype.relaxed,
    "relu": partial(structure.activated, activation="relu"),
    "relu1": partial(structure.activated, activation="relu1"),
    "relu6": partial(structure.activated, activation="relu6"),
    "nchw": structure.nchw,
    EVERY_AXIS: axes.with_axis,
    "rank_0": ranks.rank_0,
    "rank_5": ranks.rank_5,
    "constants_as_inputs": structure.constants_as_inputs,
    "internal_inputs": structure.internal_inputs,
    "internal_outputs": structure.internal_outputs,
    "variables": structure.variables,
    "unknown_shapes": structure.unknown_shapes,
    "shared_constants": structure.shared_constants,
}
TYPE_VARIATIONS = tuple(takewhile(lambda name: name != "relu", VARIATIONS))
"""These change the type of a float32 case."""


class VariantMaker:
    """Makes the variants of one case, each from the cached one with a variation fewer."""

    def __init__(self, base: Case) -> None:
        self._base = base
        self._made: dict[tuple[str, ...], Case] = {}

    def labels(self, name: str) -> list[str]:
        """Returns a label for each case that a variation gives. Only `every_axis` has several."""
        if name != EVERY_AXIS:
            return [name]
        with _reporting_as(name):
            return [f"{AXIS_LABEL}{axis}" for axis in axes.axis_choices(self._base)]

    def vary(self, labels: Collection[str]) -> Case:
        order = list(VARIATIONS)
        steps = tuple(sorted(labels, key=lambda label: order.index(_parsed(label)[0])))
        case = self._base
        for count, label in enumerate(steps, 1):
            if steps[:count] not in self._made:
                name, arguments = _parsed(label)
                with _reporting_as(name):
                    self._made[steps[:count]] = _checked(VARIATIONS[name](case, *arguments))
            case = self._made[steps[:count]]
        return case


def _parsed(label: str) -> tuple[str, list[int]]:
    if label.startswith(AXIS_LABEL):
        return EVERY_AXIS, [int(label.removeprefix(AXIS_LABEL))]
    return label, []


@contextmanager
def _reporting_as(name: str) -> Iterator[None]:
    try:
        yield
    except (CannotApplyError, InvalidModelError, FieldError) as error:
        raise FieldError(f"the variation {name} can't apply: {error}", "variations") from None


def _checked(case: Case) -> Case:
    check = check_invalid_model if case.expect_error else check_model
    return replace(case, **check(case.model, case.inputs)._asdict())
