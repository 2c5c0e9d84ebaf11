"""Shrinks a failing case by trying simpler versions of it on the target, a batch at a time.

A *candidate* is a version of the case that can be edited (candidate.py). One candidate is *simpler*
than another if it has fewer operations, then fewer elements, fewer dimensions, plainer settings and
plainer data. An *edit* turns a candidate into another, and a *pass* is a function that proposes
edits (passes/). The passes are ordered in *stages*, from structure down to data.

A *round* starts from the best case so far. It tries each edit alone, simplest result first, until a
batch has failures, and then tries those edits in combination. The simplest failing candidate
becomes the new best. A round that gains nothing opens the next stage. The search ends after the
last stage, or once it has used MAX_BATCHES.

These invariants hold throughout:

- The best case is valid, and has failed on this target in the same way as the original. The search
  therefore does not drift to another fault, and may be interrupted at any time.
- Each new best case is strictly simpler than the last, so the search cannot cycle.
- A candidate is judged against the reference's results for that candidate, never against the
  original's expected values.
- A candidate that ran without showing the failure is never sent again.
- An edit that only simplifies values never turns a case that a correct driver would pass into an
  inconclusive one, as taking the LOG of 0 would.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

from conformance.cases import Case
from conformance.cases.case import content_digest
from conformance.choices import DEFAULT_TIMEOUT, Mode, Preference
from conformance.errors import DeviceError
from conformance.evaluate import PreparedCase, Settings, batched, prepare, run_batch
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.reduce.candidate import Candidate, Edit
from conformance.reduce.passes import data, parameters, shapes, structure
from conformance.results import Result, ResultWithEvidence, Symptom
from conformance.targets.protocol import Kind, Outcome, Status, Target

CONFIRMATIONS = 3
"""The original case is run up to this many times, in case it fails only now and then."""
LAST_STAGE = 3
MAX_BATCHES = 100
MAX_CANDIDATES, MAX_BYTES = 400, 32 * 2**20
"""These are the limits of one batch."""
BATCH_SECONDS = 20
"""After this long a batch ends as soon as it has a failure, as some drivers compile slowly."""


class Reduction(NamedTuple):
    """A Reduction is the smallest failing case so far, or the original if not `reproduced`."""

    case: Case
    judged: ResultWithEvidence
    reproduced: bool
    batches: int
    accelerator: str = ""
    preference: Preference | None = None


class _Proposal(NamedTuple):
    """A _Proposal is a candidate to try, with the edit that made it unless several did."""

    candidate: Candidate
    edit: Edit | None = None


class _Failure(NamedTuple):
    proposal: _Proposal
    case: Case
    judged: ResultWithEvidence


def reduce_case(
    case: Case,
    target: Target,
    verdict: Verdict | None = None,
    mode: Mode = Mode.SYNC,
    settings: Settings | None = None,
    progress: Callable[[Reduction], None] = lambda _: None,
) -> Reduction:
    """Returns the simplest case found that fails on the target in the same way as `case`.

    `progress` gets each failing case, so that Ctrl-C or a lost phone (DeviceError) loses none. If
    the original `verdict` is given, a failure of another kind doesn't count as reproduced. An
    invalid model is not reduced, as nothing could show that a smaller one breaks the same rule.
    """
    search = _Search(target, mode, settings or Settings())
    best = search.confirm(case, verdict)
    if not best.reproduced:
        return best
    progress(best)
    stage = 0
    while not case.expect_error and stage <= LAST_STAGE and search.batches < MAX_BATCHES:
        if failure := search.round(best, stage):
            best = best._replace(case=failure.case, judged=failure.judged, batches=search.batches)
            progress(best)
        else:
            stage += 1
    return best._replace(batches=search.batches)


def _edits(base: Candidate, result: Result, stage: int) -> Iterator[Edit]:
    """Yields the edits of this stage and all earlier ones, as one edit may enable another."""
    stages = (
        structure.isolated_operations(base),
        chain(structure.fewer_operations(base), structure.simpler_subgraphs(base)),
        chain(shapes.smaller_shapes(base, result.differences), parameters.simpler_parameters(base)),
        data.simpler_data(base),
    )
    return chain(*stages[: stage + 1])


def _reproduces(verdict: Verdict | None, result: Result) -> bool:
    """Whether a result repeats a verdict. Unstable matches any, and mismatch matches imprecise."""
    both = {verdict or result.verdict, result.verdict}
    is_alike = len(both) == 1 or both == {Verdict.MISMATCH, Verdict.IMPRECISE}
    return result.verdict.fails and (is_alike or Verdict.UNSTABLE in both)


def _is_decidable(prepared: PreparedCase) -> bool:
    """Whether the right answer would pass, rather than be inconclusive."""
    expected = prepared.expected
    if expected.outcome.status is not Status.COMPUTED:
        return False
    return expected.compare(expected.outcome.outputs).ours.verdict is Verdict.PASS


def _fails_like(original: Result, result: Result) -> bool:
    """Whether a candidate fails in the same way as the original, and is no harder to observe."""
    is_as_direct = _shows_in_first_execution(result) >= _shows_in_first_execution(original)
    return is_as_direct and _signature(result) == _signature(original)


def _shows_in_first_execution(result: Result) -> bool:
    """Whether the failure is a wrong output of the first execution, rather than of a repeat."""
    return result.symptom in (Symptom.WRONG_OUTPUT, Symptom.UNWRITTEN) and bool(result.differences)


def _signature(result: Result) -> tuple[object, ...]:
    """Returns what two failures must share to count as one: for a crash or an error, also where."""
    has_wrong_shape = any(each.worst is None for each in result.differences)
    says_where = result.verdict in (Verdict.CRASH, Verdict.TIMEOUT, Verdict.ERROR)
    return result.verdict, has_wrong_shape, says_where and (result.stage, result.symptom)


def _simpler(proposals: Iterable[_Proposal], limit: Candidate) -> list[_Proposal]:
    """Returns the proposals that are simpler than `limit`, the simplest first."""
    return sorted((p for p in proposals if p.candidate < limit), key=lambda p: p.candidate)


def _one_of_each_group(proposals: Iterable[_Proposal]) -> list[Edit]:
    groups: dict[object, Edit] = {}
    for _, edit in proposals:
        if edit and edit.group is not None:
            groups.setdefault(edit.group, edit)
    return list(groups.values())


def _bisections(edits: Sequence[Edit]) -> Iterator[Sequence[Edit]]:
    """Yields all of these untried edits at once, then each half, each quarter, and so on."""
    if len(edits) > 1:
        yield edits
        yield from _bisections(edits[: len(edits) // 2])
        yield from _bisections(edits[len(edits) // 2 :])


def _combinations(edits: Sequence[Edit]) -> Iterator[Sequence[Edit]]:
    """Yields sets of edits that each kept the failure alone, as some may not do so together."""
    for count in range(1, len(edits)):
        yield edits[: count + 1]
        yield edits[0], edits[count]
        yield *edits[:count], *edits[count + 1 :]


def _applied(edits: Iterable[Edit], candidate: Candidate) -> Candidate:
    for edit in edits:
        with suppress(InvalidModelError, LimitError):
            candidate = edit.apply(candidate)
    return candidate


class _Search:
    """Runs the batches of one reduction, and remembers which candidates did not fail."""

    def __init__(self, target: Target, mode: Mode, settings: Settings) -> None:
        self.batches = 0
        self._target, self._mode, self._settings = target, mode, settings
        self._prepare = partial(prepare, settings=settings)
        self._tried: set[bytes] = set()

    def confirm(self, case: Case, verdict: Verdict | None) -> Reduction:
        """Runs the original case again, and judges it by error bounds if they show the failure.

        A case's own tolerance suits only its own data, and could blame a correct driver on others.
        """
        is_wanted = partial(_reproduces, verdict)
        *_, judged = self._run([self._prepare(case)] * CONFIRMATIONS, is_wanted, seconds=0)
        reproduced = is_wanted(judged.result)
        if reproduced and case.tolerance != "bounds" and judged.result.differences:
            bounded = replace(case, tolerance="bounds")
            (second,) = self._run([self._prepare(bounded)], is_wanted, seconds=0)
            if is_wanted(second.result):
                case, judged = bounded, second
        accelerator = self._target.identity.accelerator
        return Reduction(
            case, judged, reproduced, self.batches, accelerator, self._settings.preference
        )

    def round(self, best: Reduction, stage: int) -> _Failure | None:
        """Tries each edit alone and then the good ones together, and returns the best failure."""
        base = Candidate.of(best.case, max(self._settings.timeout, DEFAULT_TIMEOUT))
        edits = _edits(base, best.judged.result, stage)
        alone = _simpler([_Proposal(_applied([edit], base), edit) for edit in edits], base)
        if self._is_costly(best):
            sets = _bisections(_one_of_each_group(alone))
            alone = _simpler([_Proposal(_applied(each, base)) for each in sets] + alone, base)
        failures = self._failures(alone, base, best)
        if not failures:
            return None
        kept = _one_of_each_group(each.proposal for each in failures)
        together = [_Proposal(_applied(each, base)) for each in _combinations(kept)]
        together = _simpler(together, failures[0].proposal.candidate)
        return (self._failures(together, base, best) or failures)[0]

    def _is_costly(self, best: Reduction) -> bool:
        """Whether each failure costs a new process, a retry, and often a wait for the driver."""
        is_fatal = best.judged.result.verdict in (Verdict.CRASH, Verdict.TIMEOUT)
        return is_fatal and self._target.identity.kind is not Kind.SIMULATED

    def _failures(
        self, proposals: Sequence[_Proposal], base: Candidate, best: Reduction
    ) -> list[_Failure]:
        """Runs batches until one has failures like the best case's, and returns those in order."""
        is_wanted = partial(_fails_like, best.judged.result)
        seconds = 0 if self._is_costly(best) else BATCH_SECONDS
        due = self._worth_sending(proposals, base, best.case)
        for batch in batched(due, lambda p: (1, p[1].case.byte_size), MAX_BYTES, [MAX_CANDIDATES]):
            results, failures = self._run([case for _, case in batch], is_wanted, seconds), []
            for (proposal, prepared), judged in zip(batch, results, strict=False):
                if is_wanted(judged.result) and judged.evidence:
                    # That is the candidate, unless only a follow-up's inputs or shapes show it.
                    failures.append(_Failure(proposal, judged.evidence.case, judged))
                else:
                    self._tried.add(content_digest(prepared.case))
            if failures:
                return failures
        return []

    def _worth_sending(
        self, proposals: Iterable[_Proposal], base: Candidate, like: Case
    ) -> Iterator[tuple[_Proposal, PreparedCase]]:
        """Prepares the proposals, but for invalid, repeated or newly undecidable ones."""
        seen = set(self._tried)
        was_decidable = cache(lambda: _is_decidable(self._prepare(like)))
        for proposal in proposals:
            try:
                case = proposal.candidate.case(like)
            except (InvalidModelError, LimitError):
                continue
            if (digest := content_digest(case)) in seen:
                continue
            seen.add(digest)
            prepared, is_smaller = self._prepare(case), proposal.candidate.size < base.size
            if is_smaller or _is_decidable(prepared) or not was_decidable():
                yield proposal, prepared

    def _run(
        self, cases: Sequence[PreparedCase], is_wanted: Callable[[Result], bool], seconds: float
    ) -> list[ResultWithEvidence]:
        """Runs one batch and judges it. Raises DeviceError if the last case got no answer."""
        self.batches += 1
        work = [(prepared, self._mode) for prepared in cases]
        results, deadline, has_failed, last = [], time.monotonic() + seconds, False, None
        for execution in run_batch(work, self._target, self._settings):
            results.append(judged := execution.judge())
            has_failed |= is_wanted(judged.result)
            if has_failed and time.monotonic() >= deadline:
                return results
            last = execution.outcome if isinstance(execution.outcome, Outcome) else last
        if last and last.status is Status.LOST:
            raise DeviceError(f"{self._target.identity.name} stopped answering: {last.message}")
        return results
