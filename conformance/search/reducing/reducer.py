"""The search: rounds of moves, each put to the target as one batch."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple

from conformance.cases import Case
from conformance.errors import DeviceError
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.results import Result
from conformance.runner.exercises import prepare
from conformance.runner.options import DEFAULT_TIMEOUT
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
from conformance.targets.protocol import Mode, Outcome, Preference, Status, Target

CONFIRMATIONS = 3
MOST_BATCHES = 100
MOST_CANDIDATES = 400
PATIENCE = 20
"""Seconds after which a batch ends at its first failure, as where every one is a hang."""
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
    mode: Mode = Mode.SYNC,
    timeout: float = DEFAULT_TIMEOUT,
    preference: Preference | None = None,
    progress: Callable[[Reduction], None] = lambda _: None,
) -> Reduction:
    """`progress` is told of each gain, so that Ctrl-C or a lost phone (DeviceError) loses none.

    An invalid model stays as it is: nothing could vouch that a smaller one breaks the same rule.
    """
    search = _Search(target, mode, timeout, preference)
    best = search.confirmed(case)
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

    def confirmed(self, case: Case) -> Reduction:
        *_, judged = self._verdicts([case] * CONFIRMATIONS, lambda r: r.verdict.fails, patience=0)
        accelerator, fails = self._target.identity.accelerator, judged.result.verdict.fails
        return Reduction(case, judged, fails, self.batches, accelerator, self._preference)

    def round(self, best: Reduction, stage: int) -> _Failure | None:
        """Every move alone, and then those together that kept the failure."""
        base = Specimen.of(best.case, self._reference_timeout)
        moves = _moves(base, best.judged.result, stage)
        failures = self._failures([_Candidate(_made([m], base), m) for m in moves], base, best)
        if not failures:
            return None
        groups: dict[object, Move] = {}
        for (_, move), _, _ in failures:
            if move and move.group is not None:
                groups.setdefault(move.group, move)
        together = [_Candidate(_made(each, base)) for each in _combinations([*groups.values()])]
        return (self._failures(together, failures[0].candidate.specimen, best) or failures)[0]

    def _failures(
        self, candidates: Sequence[_Candidate], bar: Specimen, best: Reduction
    ) -> list[_Failure]:
        """Of those that are simpler than the bar, the simplest first."""
        simpler = sorted((c for c in candidates if c.specimen < bar), key=lambda c: c.specimen)
        is_wanted = partial(_fails_like, best.judged.result)
        for batch in self._batches(simpler, best.case):
            verdicts = self._verdicts([case for _, case in batch], is_wanted, PATIENCE)
            tried = [_Failure(*pair, judged) for pair, judged in zip(batch, verdicts, strict=False)]
            failures = [each for each in tried if is_wanted(each.judged.result)]
            self._tried.update(content_digest(each.case) for each in tried)
            self._tried.difference_update(content_digest(each.case) for each in failures)
            if failures:
                return failures
        return []

    def _batches(
        self, candidates: Iterable[_Candidate], like: Case
    ) -> Iterator[list[tuple[_Candidate, Case]]]:
        batch: list[tuple[_Candidate, Case]] = []
        size, seen = 0, set(self._tried)
        for candidate in candidates:
            try:
                case = candidate.specimen.case(like)
            except (InvalidModelError, LimitError):
                continue
            if (digest := content_digest(case)) not in seen:
                seen.add(digest)
                batch.append((candidate, case))
                size += case.byte_size
            if size > 2 * BATCH_BYTES or len(batch) >= MOST_CANDIDATES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _verdicts(
        self, cases: Sequence[Case], is_wanted: Callable[[Result], bool], patience: float
    ) -> list[Judged]:
        self.batches += 1
        work = [(prepare(case, self._reference_timeout), self._mode) for case in cases]
        verdicts, deadline, has_failed = [], time.monotonic() + patience, False
        for attempt in attempts(work, self._target, self._timeout, self._preference):
            verdicts.append(judged := attempt.judged())
            result = judged.result
            has_failed |= is_wanted(result)
            if has_failed and time.monotonic() >= deadline:
                return verdicts
        if isinstance(attempt.outcome, Outcome) and attempt.outcome.status is Status.LOST:
            raise DeviceError(f"{self._target.identity.name} stopped answering: {result.message}")
        return verdicts
