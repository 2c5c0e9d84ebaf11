"""Variations: one case, rewritten for another type, layout, activation or storage.

They work on the model, through the operations' slots, so a new operation needs nothing here.
"""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from conformance.cases.case import Case
from conformance.cases.mistakes import Problem
from conformance.cases.variations import numbers, quantizing, structure
from conformance.cases.variations.rewriting import CannotApplyError
from conformance.ops import InvalidModelError
from conformance.ops.definition.types import QUANT8, QUANT8_SIGNED
from conformance.reference import check_model

__all__ = ["VARIATIONS", "CannotApplyError", "vary"]

# Applied in this order. Scales are chosen before an activation is added, so that the output's
# range reaches past the activation's limits, and a dropped activation shows.
VARIATIONS: dict[str, Callable[[Case], Case]] = {
    "float16": numbers.float16,
    "int32": numbers.int32,
    "quant8": partial(quantizing.quantized, target=QUANT8),
    "quant8_signed": partial(quantizing.quantized, target=QUANT8_SIGNED),
    "per_channel": quantizing.per_channel,
    "relaxed": numbers.relaxed,
    "relu": partial(structure.activated, activation="relu"),
    "relu1": partial(structure.activated, activation="relu1"),
    "relu6": partial(structure.activated, activation="relu6"),
    "nchw": structure.nchw,
    "constants_as_inputs": structure.constants_as_inputs,
    "shared_constants": structure.shared_constants,
}


def vary(case: Case, names: Collection[str]) -> Case:
    for name in filter(names.__contains__, VARIATIONS):
        try:
            case = _checked(VARIATIONS[name](case))
        except (CannotApplyError, InvalidModelError, Problem) as error:
            raise CannotApplyError(f"the variation {name} can't apply: {error}") from None
    return case


def _checked(case: Case) -> Case:
    try:
        level, is_exact = check_model(case.model, case.inputs)
    except InvalidModelError:
        if case.expect_error:
            return case
        raise
    return replace(case, feature_level=level, is_exact=is_exact)
