"""Tries a confirmed condition on other operations, and adds those whose experiments agree.

An operation *agrees* if its cases fail under the terms about as often as those of the operation
that was studied, and none fails outside them. Where there are no terms, it must also fail on the
very case that showed the fault.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from conformance.diagnosis import siblings
from conformance.diagnosis.condition import Condition, Test
from conformance.diagnosis.siblings import FEWEST_FAMILIES, are_related, family
from conformance.diagnosis.uses import Use
from conformance.investigate.experiments import Trial
from conformance.investigate.search import ConditionSearch
from conformance.ops import OPERATIONS

STRANGERS = (
    "ADD",
    "CONV_2D",
    "MAX_POOL_2D",
    "LOGISTIC",
    "CONCATENATION",
    "SOFTMAX",
    "RESHAPE",
    "MEAN",
)
"""These stand for any operation. Each is of another family, and nearly every driver has it."""
LEAST_SHARE, LEAST_SHARE_OF_NO_TERMS = 0.3, 0.6
"""A sibling's rate of failures must be at least this share of the known operations' rate."""
MOST_RUN_PASSES = 8
MOST_RELATIVES = 8
DRAWN, MOST_SWAPPED = 16, 6
"""A sibling's trials come from so many random cases, and from so many of the known failures."""
FIRST_TRIES, LATER_TRIES, NEAR_MISSES = 2, 3, 2


class Siblings:
    """Widens a search's operations, given how many of the run's results meet its terms.

    `suspects` counts the failures of each operation, and `passes` its passes.
    """

    def __init__(
        self, search: ConditionSearch, suspects: Counter[str], passes: Counter[str]
    ) -> None:
        self._search, self._suspects, self._run_passes = search, suspects, passes
        self._evidence, self._maker = search.evidence, search.evidence.maker
        self._condition = search.condition
        self._drawn: dict[str, list[Trial]] = {}
        self._tried = {*search.ops, *(op for op in OPERATIONS if not self._maker.can_draw(op))}
        self._agreeing, self._passing = set(search.ops), set[str]()

    def widen(self) -> bool:
        """Sets the search's operations, and returns whether they have changed."""
        search, condition = self._search, self._condition
        is_widespread = len(set(map(family, self._suspects))) >= FEWEST_FAMILIES
        if is_widespread or any(siblings.may_share(op, condition) for op in STRANGERS):
            self._try(STRANGERS)
            if self._is_general():
                return True
            self._agreeing = {op for op in self._agreeing if siblings.may_share(op, condition)}
        while due := [op for op in OPERATIONS if op not in self._tried and self._is_likely(op)]:
            self._try(due)
        has_spread = len(set(map(family, self._agreeing))) > 1
        if has_spread and condition.clause and not search.seed.is_graph:
            self._try(list(OPERATIONS))
        if self._is_general():
            return True
        before, search.ops = search.ops, tuple(sorted(self._agreeing))
        return search.ops != before

    def _is_general(self) -> bool:
        """Sets the search to any operation, if that is what the experiments so far say."""
        if not siblings.is_general(self._agreeing, self._passing):
            return False
        ops = sorted({*self._agreeing, *self._suspects})
        some = self._maker.random.sample(ops, min(len(ops), 2 * len(STRANGERS)))
        self._search.ops, self._search.strangers = (), some
        return True

    def _is_likely(self, op: str) -> bool:
        """Whether an operation is a suspect, or is close to one that agrees.

        A large group of relatives, such as all unary operations, counts only if there are terms to
        share and a failure is cheap, or once the fault has been seen in two families.
        """
        condition = replace(self._condition, ops=tuple(self._agreeing))
        families = set(map(family, self._agreeing))
        relatives = [o for o in OPERATIONS if any(are_related(o, each) for each in self._agreeing)]
        is_cheap = bool(condition.clause) and not self._evidence.kind.is_fatal
        any_relative = is_cheap or len(families) > 1 or len(relatives) <= MOST_RELATIVES
        return siblings.may_share(op, condition) and (
            family(op) in families
            or op in self._suspects
            or any(siblings.is_about_parameter(term, op) for term in condition.terms)
            or (op in relatives and any_relative)
        )

    def _try(self, ops: Sequence[str]) -> None:
        """Runs cases under the terms, more of them for likely operations, and then near misses."""
        evidence = self._evidence
        ops = [op for op in ops if op not in self._tried]
        self._tried.update(ops)
        if self._condition.clause:
            ops = [op for op in ops if siblings.may_share(op, self._condition)]
        tries = 1 if evidence.kind.is_fatal else FIRST_TRIES
        evidence.run([trial for op in ops for trial in self._inside(op, tries)])
        tries = 1 if evidence.kind.is_fatal else LATER_TRIES
        for is_last in (False, True):
            again = [op for op in ops if self._is_in_doubt(op, is_last=is_last)]
            evidence.run([trial for op in again for trial in self._inside(op, tries)])
        evidence.run([trial for op in ops for trial in self._near_misses(op)])
        for op in ops:
            self._decide(op)

    def _is_in_doubt(self, op: str, *, is_last: bool) -> bool:
        """Whether it has failed too seldom to agree, or is likely and hasn't had its chance."""
        may_hide = self._evidence.kind.may_hide
        failed, tried = self._tally(op)
        if failed:
            return may_hide and not self._fails_alike(op)
        return self._is_likely(op) and not is_last and (may_hide or not tried)

    def _is_explained(self, uses: Sequence[Use], op: str) -> bool:
        """Whether another operation of a case is known to fail under the terms, and meets them."""
        return replace(self._condition, ops=tuple(self._agreeing - {op})).holds(uses)

    def _tally(self, op: str) -> tuple[int, int]:
        """Counts an operation's own failures under the terms, and its trials."""
        own = self._on(op)
        return self._evidence.tally(lambda u: own.holds(u) and not self._is_explained(u, op), 1)

    def _fails_alike(self, op: str) -> bool:
        """Whether an operation fails under the terms about as often as those that are known to."""
        evidence = self._evidence
        failed, tried = self._tally(op)
        if failed < 1 + evidence.kind.may_hide:  # Once may be for a fault of its own.
            return False
        if not evidence.is_statistical:
            failed, tried = failed + self._suspects[op], tried + self._suspects[op]
            tried += min(self._run_passes[op], MOST_RUN_PASSES)
        known_failed, known_tried = evidence.tally(self._condition.holds, 1)
        share = LEAST_SHARE if self._condition.clause else LEAST_SHARE_OF_NO_TERMS
        return failed * known_tried >= share * known_failed * tried

    def _decide(self, op: str) -> None:
        own, on_any = self._on(op), replace(self._condition, ops=())

        def is_outside(uses: Sequence[Use]) -> bool:
            """In a graph, a failure may be of any other operation that meets the terms."""
            return bool(own.missed(uses)) and not on_any.holds(uses)

        (failed, tried), (outside, _) = self._tally(op), self._evidence.tally(is_outside, 1)
        if self._fails_alike(op) and not outside and not self._passes_the_seed(op):
            self._agreeing.add(op)
        elif tried and (outside or not failed or not self._condition.clause):
            self._passing.add(op)

    def _passes_the_seed(self, op: str) -> bool:
        """Whether, with no terms to share, an operation is right on the reduced case."""
        search, evidence = self._search, self._evidence
        if self._condition.clause or evidence.is_statistical or evidence.kind.is_fatal:
            return False
        swapped = self._maker.as_operation(search.seed, search.use.op, op)
        return any(each.passed for each in evidence.run(trial for _, trial in swapped))

    def _on(self, op: str) -> Condition:
        return replace(self._condition, ops=(op,))

    def _failing(self, op: str) -> list[Trial]:
        """Returns the trials that failed under the terms, and that only this operation explains."""
        found = self._search.picker.failing(self._on(op))
        return [each for each in found if not self._is_explained(each.uses, op)]

    def _inside(self, op: str, number: int) -> list[Trial]:
        """Returns failing cases with this operation put in, and fresh ones that meet the terms."""
        found, seed = list(islice(self._swapped(op), (number + 1) // 2)), self._search.seed
        if len(found) == number:
            return found
        is_likely = op in STRANGERS or self._is_likely(op)
        drawn = self._maker.draw(op, seed, DRAWN * (1 + seed.is_graph) if is_likely else DRAWN // 4)
        drawn = self._drawn[op] = [each for each in drawn if not self._is_explained(each.uses, op)]
        if not self._has_quantities([use for each in drawn for use in each.uses if use.op == op]):
            return found
        attempts = number + 2 if is_likely and not seed.is_graph else 1
        return found + self._search.picker.inside(
            self._on(op), drawn, number - len(found), attempts
        )

    def _swapped(self, op: str) -> Iterator[Trial]:
        search = self._search
        for failing in search.picker.failing(self._condition)[:MOST_SWAPPED]:
            for _, trial in self._maker.as_operation(failing, search.use.op, op):
                if self._on(op).holds(trial.uses) and self._evidence.is_open(trial.uses):
                    yield trial

    def _has_quantities(self, uses: Sequence[Use]) -> bool:
        """Whether an operation has what the terms are about. A stored flag is absent if false."""
        for term in self._condition.terms:
            name = term.quantity
            is_stored_flag = term.test is Test.IS and name in self._search.use.features
            is_implied = is_stored_flag or term.test is Test.IS_NOT
            if not is_implied and all(use.value(name) is None for use in uses):
                return False
        return True

    def _near_misses(self, op: str) -> Iterator[Trial]:
        condition, failing, drawn = self._on(op), self._failing(op), self._drawn.get(op, ())
        number = NEAR_MISSES if len(condition.terms) == 1 else 1
        for term in condition.terms if failing else ():
            yield from self._search.picker.near_misses(condition, term, failing, drawn, number)
