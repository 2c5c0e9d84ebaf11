"""Shrinks a failing case by having simpler versions of it tried, a batch at a time.

A *candidate* is a version of the case that can be edited (candidate.py). One candidate is *simpler*
than another if it has fewer operations, then fewer elements, fewer dimensions, plainer settings and
plainer data. An *edit* turns a candidate into another, and a *group* of edits are alternatives,
such as the sizes for one dimension. A *stage* is a function that proposes edits (passes/).

A *round* starts from the best case so far. It tries each group's next edits alone, and then those
that kept the failure together. The simplest failing candidate becomes the new best. When no edit is
left to try, the next stage joins the earlier ones. A long graph is first *shortened* by whole runs
of operations (passes/long_graphs.py).

These invariants hold throughout:

- The best case is valid, and the caller's test has found it to fail like the original. The search
  may therefore be interrupted at any time.
- Each new best case is strictly simpler than the last, so the search cannot cycle.
- An edit that lost the failure is not made again, even on a smaller case, because each try costs a
  compilation. Only a group's first edit gets a second try, at the end.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple, Protocol, TypeAlias

from conformance.cases import Case
from conformance.cases.case import content_digest
from conformance.judge import Difference
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.reduce.candidate import Candidate, Edit
from conformance.reduce.passes import data, long_graphs, parameters, shapes, structure

Stage: TypeAlias = Callable[[Candidate, Sequence[Difference]], Iterable[Edit]]

STRUCTURE_AND_SIZES: Sequence[Stage] = (
    lambda base, _: structure.isolated_operations(base),
    lambda base, _: chain(structure.fewer_operations(base), structure.simpler_subgraphs(base)),
    lambda base, at: chain(shapes.smaller_shapes(base, at), parameters.simpler_parameters(base)),
)
DATA: Sequence[Stage] = (lambda base, _: data.simpler_data(base),)
MOST_ROUNDS = 100


class Failure(NamedTuple):
    """A Failure is a failing case, with the wrong outputs that it gave, if any."""

    case: Case
    differences: Sequence[Difference] = ()


class Test(Protocol):
    def __call__(self, cases: Sequence[Case], *, until_failure: bool) -> Sequence[Failure | None]:
        """Runs cases in order. Returns a Failure for each that fails alike, and None for others."""


class _Proposal(NamedTuple):
    """A _Proposal is a candidate to try. If one edit made it, `key` names that edit."""

    candidate: Candidate
    case: Case
    edit: Edit | None = None
    key: Hashable = None


class Reducer:
    """A Reducer holds the `best` case so far. Where each failure `is_costly`, it causes few."""

    def __init__(self, start: Failure, test: Test, *, is_costly: bool = False) -> None:
        self.best = start
        self._candidate = Candidate.of(start.case)
        self._test, self._is_costly = test, is_costly
        self._sent: set[bytes] = set()
        self._spent: set[Hashable] = set()
        self._misses = Counter[Hashable]()

    def shorten(self) -> None:
        """Cuts a long graph down by runs of operations, in time that is near linear."""
        for step in long_graphs.STEPS:
            before = None
            while before is not self.best:
                if len(self._candidate.graph.operations) <= long_graphs.LONGEST_UNCUT:
                    return
                before = self.best
                self._round(list(step(self._candidate)))

    def reduce(
        self, stages: Sequence[Stage], most_gains: float = math.inf, most_rounds: int = MOST_ROUNDS
    ) -> None:
        """Shrinks the best case until no edit is left, or until it has shrunk so many times."""
        last, gains, has_retried = 1, 0, False
        for _ in range(most_rounds):
            before, base = self.best, self._candidate
            edits = [edit for stage in stages[:last] for edit in stage(base, before.differences)]
            if self._round(edits):
                gains += self.best is not before
            elif last < len(stages):
                last += 1
            elif gains and not has_retried:
                self._spent -= {alternatives[0][0] for alternatives in _groups(edits).values()}
                has_retried = True
            else:
                return
            if gains >= most_gains:
                return

    def _round(self, edits: Sequence[Edit]) -> bool:
        """Tries the edits that are due, and returns whether there were any."""
        seen = set(self._sent)
        lone = (self._proposal([edit], seen) for edit in edits if edit.group is None)
        if proposals := sorted(filter(None, lone), key=lambda each: each.candidate):
            self._adopt(self._try(proposals, until_failure=True))
            return True
        for group, alternatives in _groups(edits).items():
            proposals += islice(self._untried(alternatives, seen), 1 + self._misses[group])
        proposals.sort(key=lambda each: each.candidate)
        if self._is_costly:
            sets = self._combined(_halves(_one_of_each_group(proposals)), seen)
            both = sorted([*sets, *proposals], key=lambda each: each.candidate)
            self._adopt(self._try(both, until_failure=True))
        elif failures := self._try(proposals, until_failure=False):
            sets = self._combined(_fewer(_one_of_each_group(p for p, _ in failures)), seen)
            self._adopt(self._try(sets, until_failure=True) or failures)
        return bool(proposals)

    def _untried(
        self, alternatives: Iterable[tuple[Hashable, Edit]], seen: set[bytes]
    ) -> Iterator[_Proposal]:
        for key, edit in alternatives:
            if key not in self._spent and (proposal := self._proposal([edit], seen)):
                yield proposal._replace(edit=edit, key=key)

    def _combined(self, sets: Iterable[Sequence[Edit]], seen: set[bytes]) -> list[_Proposal]:
        proposals = filter(None, (self._proposal(each, seen) for each in sets))
        return sorted(proposals, key=lambda each: each.candidate)

    def _proposal(self, edits: Iterable[Edit], seen: set[bytes]) -> _Proposal | None:
        """Applies edits to the best case. The result must be simpler, valid and not yet `seen`."""
        candidate = self._candidate
        for edit in edits:
            with suppress(InvalidModelError, LimitError):
                candidate = edit.apply(candidate)
        with suppress(InvalidModelError, LimitError):
            if candidate < self._candidate:
                case = candidate.case(self.best.case)
                if (digest := content_digest(case)) not in seen:
                    seen.add(digest)
                    return _Proposal(candidate, case)
        return None

    def _try(
        self, proposals: Sequence[_Proposal], *, until_failure: bool
    ) -> list[tuple[_Proposal, Failure]]:
        results = self._test([each.case for each in proposals], until_failure=until_failure)
        for proposal, failure in zip(proposals, results, strict=False):
            if not failure:
                self._sent.add(content_digest(proposal.case))
                self._spent.add(proposal.key)
                self._misses[proposal.edit and proposal.edit.group] += 1
        return [(p, failure) for p, failure in zip(proposals, results, strict=False) if failure]

    def _adopt(self, failures: Sequence[tuple[_Proposal, Failure]]) -> None:
        for proposal, self.best in failures[:1]:
            # The failing case is the candidate, unless only a follow-up's inputs or shapes show it.
            is_same = self.best.case is proposal.case
            candidate = proposal.candidate
            self._candidate = candidate.with_results() if is_same else Candidate.of(self.best.case)
            self._spent = self._spent if is_same else set()


def _groups(edits: Iterable[Edit]) -> dict[Hashable, list[tuple[Hashable, Edit]]]:
    """Returns the edits of each group, each with a key that names it in later rounds too."""
    groups: dict[Hashable, list[tuple[Hashable, Edit]]] = defaultdict(list)
    for edit in edits:
        if edit.group is not None:
            detail = len(groups[edit.group]) if edit.detail is None else edit.detail
            groups[edit.group].append(((edit.group, detail), edit))
    return groups


def _one_of_each_group(proposals: Iterable[_Proposal]) -> list[Edit]:
    groups: dict[Hashable, Edit] = {}
    for proposal in proposals:
        if proposal.edit:
            groups.setdefault(proposal.edit.group, proposal.edit)
    return list(groups.values())


def _halves(edits: Sequence[Edit]) -> Iterator[Sequence[Edit]]:
    """Yields all of these untried edits at once, then each half, each quarter, and so on."""
    if len(edits) > 1:
        yield edits
        yield from _halves(edits[: len(edits) // 2])
        yield from _halves(edits[len(edits) // 2 :])


def _fewer(edits: Sequence[Edit]) -> Iterator[Sequence[Edit]]:
    """Yields sets of edits that each kept the failure alone, as some may not do so together."""
    if len(edits) > 1:
        yield edits
        yield [edits[0], *edits[len(edits) // 2 + 1 :]]
        yield from _fewer(edits[: (len(edits) + 1) // 2])
