"""Judges the outputs of one execution by the case's tolerance, and by CTS's beside it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from conformance.judge import EXACT, Tolerance, Verdict, compare, cts_tolerances
from conformance.judge.bounded import NOTHING_TO_COMPARE, Judgement, judge_bounded
from conformance.model import Array
from conformance.ops.definition.latitude import Latitude, Unspecified
from conformance.runner.answers import Answer


class Judgements(NamedTuple):
    ours: Judgement
    by_cts: Judgement
    expected: Sequence[Array]


def judge_outputs(answer: Answer, actual: Sequence[Array], *, on_host: bool) -> Judgements:
    """On the host the outputs are the reference's own, and only `expect` judges them."""
    case, computed = answer.case, answer.outcome.outputs
    expected = list(map(_expectation, case.expected, computed))
    compared = [i for i in answer.compared if not on_host or case.expected[i] is not None]
    latitudes = list(map(_on_host, answer.latitudes, computed)) if on_host else answer.latitudes

    def within(tolerances: Sequence[Tolerance]) -> Judgement:
        outputs = case.model.main.output_operands
        found = (
            compare(outputs[i].name, expected[i], actual[i], tolerances[i], latitudes[i])
            for i in compared
        )
        if differences := tuple(filter(None, found)):
            return Judgement(Verdict.MISMATCH, str(differences[0]), differences)
        free = [each for i in compared if isinstance(each := latitudes[i], Unspecified)]
        if on_host:
            return Judgement(Verdict.PASS, "unspecified values weren't compared" if free else "")
        is_all_free = sum(np.all(each.where) for each in free) == len(compared)
        if is_all_free or any(each.inherited for each in free):
            return Judgement(Verdict.INCONCLUSIVE, NOTHING_TO_COMPARE)
        return Judgement(Verdict.PASS)

    ours = by_cts = within(cts_tolerances(case.model, case.name))
    if isinstance(case.tolerance, Tolerance):
        ours = within([case.tolerance] * len(expected))
    elif case.tolerance == "bounds" and not on_host:
        overflows = [answer.overflows[i] for i in compared]
        ours = judge_bounded(answer.expectations(), [actual[i] for i in compared], overflows)
        return Judgements(ours, by_cts, computed)
    elif case.tolerance == "bounds" and case.is_exact:
        ours = within([EXACT] * len(expected))
    return Judgements(ours, by_cts, expected)


def _expectation(written: Array | None, computed: Array) -> Array:
    if written is None:
        return computed
    is_flat = written.ndim <= 1 and written.size == computed.size
    return written.reshape(computed.shape) if is_flat else written


def _on_host(latitude: Latitude | None, computed: Array) -> Latitude | None:
    """An `expect` may not claim a number where there is none, nor hide behind an earlier NaN."""
    if not isinstance(latitude, Unspecified):
        return latitude
    return None if latitude.inherited else Unspecified(np.isfinite(computed) & latitude.where)
