"""The search: rounds of moves, each put to the target as one batch."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from conformance.cases import Case
from conformance.errors import DeviceError
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.results import Result
from conformance.runner.exercises import Exercise, prepare
from conformance.runner.options import DEFAULT_TIMEOUT
from conformance.runner.outputs import judge_outputs
from conformance.runner.planning import BATCH_BYTES
from conformance.runner.suite import content_digest
from conformance.runner.trying import attempts
from conformance.runner.verdicts import Judged
from conformance.search.reducing.data import plainer_data
from conformance.search.reducing.parameters import plainer_parameters
from conformance.search.reducing.shapes import smaller_shapes
from conformance.search.reducing.specimen import Move, Specimen
from conformance.search.reducing.structure import few_operations, fewer_operations
from conformance.search.reducing.subgraphs import simpler_subgraphs
from conformance.targets.protocol import Kind, Mode, Outcome, Preference, Status, Target

CONFIRMATIONS = 3
MOST_BATCHES = 100
MOST_CANDIDATES = 400
PATIENCE = 20
"""Seconds after which a batch ends at its first failure, as on a driver that compiles slowly."""
LAST_STAGE = 3


class Reduction(NamedTuple):
    """The smallest case so far. One that didn't fail again is the original, not `reproduced`."""

    case: Case
    judged: Judged
    reproduced: bool
    batches: int
    accelerator: str = ""
    preference: Preference | None = None


class _Candidate(NamedTuple):
    specimen: Specimen
    move: Move | None = None


class _Failure(NamedTuple):
    candidate: _Candidate
    case: Case
    judged: Judged


def reduce_case(
    case: Case,
    target: Target,
    *,
    verdict: Verdict | None = None,
    mode: Mode = Mode.SYNC,
    timeout: float = DEFAULT_TIMEOUT,
    preference: Preference | None = None,
    progress: Callable[[Reduction], None] = lambda _: None,
) -> Reduction:
    """`progress` is told of each gain, so that Ctrl-C or a lost phone (DeviceError) loses none.

    Given the `verdict` that it had, a failure of another kind doesn't count as reproduced.
    An invalid model stays as it is: nothing could vouch that a smaller one breaks the same rule.
    """
    search = _Search(target, mode, timeout, preference)
    best = search.confirmed(case, verdict)
    progress(best)
    stage = 0
    while best.reproduced and not case.expect_error and stage <= LAST_STAGE:
        if search.batches >= MOST_BATCHES:
            break
        if failure := search.round(best, stage):
            best = best._replace(case=failure.case, judged=failure.judged, batches=search.batches)
            progress(best)
        else:
            stage += 1
    return best._replace(batches=search.batches)


def _moves(specimen: Specimen, result: Result, stage: int) -> Iterator[Move]:
    """Each stage adds to the earlier ones, as one simplification may open the way to another."""
    stages = (
        few_operations(specimen),
        chain(fewer_operations(specimen), simpler_subgraphs(specimen)),
        chain(smaller_shapes(specimen, result.differences), plainer_parameters(specimen)),
        plainer_data(specimen),
    )
    return chain(*stages[: stage + 1])


def _is_again(verdict: Verdict | None, result: Result) -> bool:
    """What was unstable may show as anything, and wrong values as either verdict."""
    both = {verdict or result.verdict, result.verdict}
    is_alike = len(both) == 1 or both == {Verdict.MISMATCH, Verdict.IMPRECISE}
    return result.verdict.fails and (is_alike or Verdict.UNSTABLE in both)


def _is_decidable(exercise: Exercise) -> bool:
    """Whether the right answer would pass, and not be inconclusive."""
    answer = exercise.answer
    if answer.outcome.status is not Status.COMPUTED:
        return False
    return judge_outputs(answer, answer.outcome.outputs, on_host=False).ours.verdict is Verdict.PASS


def _fails_like(original: Result, result: Result) -> bool:
    """Or the search would slip over to another fault, or to one that takes a repeat to see."""
    is_as_plain = _is_plain_to_see(result) >= _is_plain_to_see(original)
    return is_as_plain and _symptom(result) == _symptom(original)


def _is_plain_to_see(result: Result) -> bool:
    return any(result.message.startswith(each.output) for each in result.differences)


def _symptom(result: Result) -> tuple[object, ...]:
    has_wrong_shape = any(each.worst is None for each in result.differences)
    says_where = result.verdict in (Verdict.CRASH, Verdict.TIMEOUT, Verdict.ERROR)
    return result.verdict, has_wrong_shape, says_where and result.message.partition(":")[0]


def _simpler(candidates: Iterable[_Candidate], bar: Specimen) -> list[_Candidate]:
    """The simplest first."""
    return sorted((c for c in candidates if c.specimen < bar), key=lambda c: c.specimen)


def _one_of_each_group(candidates: Iterable[_Candidate]) -> list[Move]:
    groups: dict[object, Move] = {}
    for _, move in candidates:
        if move and move.group is not None:
            groups.setdefault(move.group, move)
    return list(groups.values())


def _leaps(moves: Sequence[Move]) -> Iterator[Sequence[Move]]:
    """All of these untried moves at once, then each half, each quarter, and so on."""
    if len(moves) > 1:
        yield moves
        yield from _leaps(moves[: len(moves) // 2])
        yield from _leaps(moves[len(moves) // 2 :])


def _combinations(moves: Sequence[Move]) -> Iterator[Sequence[Move]]:
    """Each of these kept the failure alone, but some may not together."""
    for count in range(1, len(moves)):
        yield moves[: count + 1]
        yield moves[0], moves[count]
        yield *moves[:count], *moves[count + 1 :]


def _made(moves: Iterable[Move], specimen: Specimen) -> Specimen:
    for move in moves:
        with suppress(InvalidModelError, LimitError):
            specimen = move.apply(specimen)
    return specimen


class _Search:
    def __init__(
        self, target: Target, mode: Mode, timeout: float, preference: Preference | None
    ) -> None:
        self.batches = 0
        self._target, self._mode, self._preference = target, mode, preference
        self._timeout, self._reference_timeout = timeout, max(timeout, DEFAULT_TIMEOUT)
        self._tried: set[bytes] = set()

    def confirmed(self, case: Case, verdict: Verdict | None) -> Reduction:
        """By its bounds where they show the failure too: a tolerance suits only its own data."""
        is_wanted = partial(_is_again, verdict)
        *_, judged = self._verdicts([self._prepared(case)] * CONFIRMATIONS, is_wanted, patience=0)
        is_again = is_wanted(judged.result)
        if is_again and case.tolerance != "bounds" and judged.result.differences:
            bounded = replace(case, tolerance="bounds")
            (second,) = self._verdicts([self._prepared(bounded)], is_wanted, patience=0)
            if is_wanted(second.result):
                case, judged = bounded, second
        accelerator = self._target.identity.accelerator
        return Reduction(case, judged, is_again, self.batches, accelerator, self._preference)

    def round(self, best: Reduction, stage: int) -> _Failure | None:
        """Every move alone, and then those together that kept the failure."""
        base = Specimen.of(best.case, self._reference_timeout)
        moves = _moves(base, best.judged.result, stage)
        alone = _simpler([_Candidate(_made([move], base), move) for move in moves], base)
        if self._is_costly(best):
            leaps = [_Candidate(_made(each, base)) for each in _leaps(_one_of_each_group(alone))]
            alone = _simpler(leaps + alone, base)
        failures = self._failures(alone, base, best)
        if not failures:
            return None
        kept = _one_of_each_group(each.candidate for each in failures)
        together = [_Candidate(_made(each, base)) for each in _combinations(kept)]
        together = _simpler(together, failures[0].candidate.specimen)
        return (self._failures(together, base, best) or failures)[0]

    def _is_costly(self, best: Reduction) -> bool:
        """Each death takes a new process, a second try, and often a wait for the service."""
        is_death = best.judged.result.verdict in (Verdict.CRASH, Verdict.TIMEOUT)
        return is_death and self._target.identity.kind is not Kind.SIMULATED

    def _failures(
        self, candidates: Sequence[_Candidate], base: Specimen, best: Reduction
    ) -> list[_Failure]:
        """Those of the first batch that has any, in order."""
        is_wanted = partial(_fails_like, best.judged.result)
        patience = 0 if self._is_costly(best) else PATIENCE
        for batch in self._batches(candidates, base, best.case):
            verdicts, failures = self._verdicts([e for _, e in batch], is_wanted, patience), []
            for (candidate, exercise), judged in zip(batch, verdicts, strict=False):
                if is_wanted(judged.result):
                    failures.append(_Failure(candidate, exercise.answer.case, judged))
                else:
                    self._tried.add(content_digest(exercise.answer.case))
            if failures:
                return failures
        return []

    def _batches(
        self, candidates: Iterable[_Candidate], base: Specimen, like: Case
    ) -> Iterator[list[tuple[_Candidate, Exercise]]]:
        """Plainer numbers aren't worth leaving an operation's domain for, as with LOG of 0."""
        batch: list[tuple[_Candidate, Exercise]] = []
        size, seen = 0, set(self._tried)
        was_decidable = cache(lambda: _is_decidable(self._prepared(like)))
        for candidate in candidates:
            try:
                case = candidate.specimen.case(like)
            except (InvalidModelError, LimitError):
                continue
            if (digest := content_digest(case)) in seen:
                continue
            seen.add(digest)
            exercise, is_smaller = self._prepared(case), candidate.specimen.size < base.size
            if is_smaller or _is_decidable(exercise) or not was_decidable():
                batch.append((candidate, exercise))
                size += case.byte_size
            if size > 2 * BATCH_BYTES or len(batch) >= MOST_CANDIDATES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _prepared(self, case: Case) -> Exercise:
        return prepare(case, self._reference_timeout)

    def _verdicts(
        self, exercises: Sequence[Exercise], is_wanted: Callable[[Result], bool], patience: float
    ) -> list[Judged]:
        """Raises DeviceError where the last that was sent got no answer."""
        self.batches += 1
        work = [(exercise, self._mode) for exercise in exercises]
        verdicts, deadline, has_failed, last = [], time.monotonic() + patience, False, None
        for attempt in attempts(work, self._target, self._timeout, self._preference):
            verdicts.append(judged := attempt.judged())
            has_failed |= is_wanted(judged.result)
            if has_failed and time.monotonic() >= deadline:
                return verdicts
            last = attempt.outcome if isinstance(attempt.outcome, Outcome) else last
        if last and last.status is Status.LOST:
            raise DeviceError(f"{self._target.identity.name} stopped answering: {last.message}")
        return verdicts
