"""Works through one target's failures, until each meets a condition or has had its experiments."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeAlias

from conformance.cases import Case
from conformance.choices import Mode
from conformance.diagnosis.condition import Condition
from conformance.diagnosis.explanation import Explanation
from conformance.diagnosis.finding import MOST_NAMED
from conformance.diagnosis.guesses import is_member
from conformance.diagnosis.kinds import FailureKind
from conformance.diagnosis.slim import SlimResult
from conformance.errors import UsageError
from conformance.investigate.experiments import Experiment, Experiments, Trial
from conformance.investigate.investigation import Investigation
from conformance.investigate.tasks import Task
from conformance.investigate.trials import TrialMaker
from conformance.judge import Verdict
from conformance.judge.patterns import ValuePattern
from conformance.ops import OPERATIONS
from conformance.results import Result

Record: TypeAlias = Callable[[Investigation], None]
_Task: TypeAlias = Task[Sequence[Trial], list[Experiment]]

MOST_AT_ONCE = 12
MOST_UNSTABLE_OF_ONE, MOST_UNSTABLE = 4, 24
"""After so many cases have failed at random, of one operation or of all, the rest are taken to."""
MOST_RECHECKED, LONGEST_RECHECKED = 24, 4
"""So many failures of a finding, of at most so many operations, are checked for a second fault."""


@dataclass(eq=False)
class _Seed:
    """A _Seed is a failure to investigate: by its own case, or by one `changed` from it."""

    slim: SlimResult
    changed: Trial | None = None

    def case(self, case_of: Callable[[Result], Case]) -> Case:
        return self.changed.case if self.changed else case_of(self.slim.result)

    def meets(self, condition: Condition) -> bool:
        return (
            condition.holds(self.changed.uses) if self.changed else is_member(self.slim, condition)
        )

    def excludes(self, other: "_Seed") -> bool:
        """Whether the two are best not studied at once: a hang, or two that may have one cause."""
        kinds = self.slim.kind, other.slim.kind
        mine, its = (
            {getattr(OPERATIONS.get(op), "__module__", op) for op in each.slim.ops}
            for each in (self, other)
        )
        return FailureKind.HANG in kinds or (kinds[0] is kinds[1] and not mine.isdisjoint(its))


class Investigator:
    """Investigates the failures among `results`, and hands each Investigation to `record`.

    An investigation that is cut off is handed over too. `explained` are those of earlier times.
    """

    def __init__(
        self,
        experiments: Experiments,
        results: Sequence[SlimResult],
        case_of: Callable[[Result], Case],
        record: Record,
        explained: Iterable[Explanation] = (),
    ) -> None:
        self._experiments, self._results = experiments, results
        self._case_of, self._record = case_of, record
        self._explained: list[Explanation] = []
        self._unstable = Counter[str]()
        self._unreadable: dict[SlimResult, UsageError] = {}
        failures = sorted((each for each in results if each.failure), key=_urgency)
        self._left = list(map(_Seed, failures))
        for each in explained:
            if each.is_finished:
                self._take(each)

    def explain_all(self) -> None:
        """Takes the smallest unexplained failures until none is left, and then the hidden ones.

        Raises UsageError at the end if one stays unexplained because its saved case is gone.
        """
        first = len(self._explained)
        self._work_through(self._left)
        self._work_through(self._hidden_failures(self._explained[first:]))
        for failure, error in self._unreadable.items():
            known = (condition for kind, condition in self._known() if kind is failure.kind)
            if failure.result.evidence and not any(is_member(failure, each) for each in known):
                raise error

    def explain(self, failure: Result) -> None:
        """Investigates one failure, even if it meets a known condition."""
        investigation = self._investigation(failure, self._case_of(failure))
        try:
            investigation.run(self._experiments.run)
        finally:
            self._record(investigation)
        self._take(investigation.explanation)

    def _investigation(self, failure: Result, case: Case) -> Investigation:
        maker = TrialMaker(self._experiments)
        return Investigation(failure, case, maker, self._results, self._known())

    def _work_through(self, seeds: list[_Seed]) -> None:
        """Runs one batch after another, for as many investigations as fit in a good batch."""
        self._left = seeds
        running: dict[_Seed, tuple[Investigation, _Task]] = {}
        try:
            while self._left:
                tasks = self._next_tasks(running)
                trials = [trial for task in tasks for trial in task.question or ()]
                done = iter(self._experiments.run(trials))
                for task in tasks:
                    task.answer(list(islice(done, len(task.question or ()))))
                for seed, (investigation, task) in list(running.items()):
                    if task.question is None or seed not in self._left:
                        del running[seed]
                        self._end(seed, investigation, task)
        finally:
            for seed, (investigation, task) in running.items():
                self._end(seed, investigation, task)

    def _next_tasks(self, running: dict[_Seed, tuple[Investigation, _Task]]) -> list[_Task]:
        """Returns the tasks for one batch. It starts new ones, unless they may be of one fault."""
        tasks: list[_Task] = []
        # A hard one must not starve the others, so those that have had the least go first.
        begun = sorted(running, key=lambda each: running[each][0].explanation.experiments)
        for seed in [*begun, *(each for each in self._left if each not in running)]:
            if seed not in running:
                if len(running) >= MOST_AT_ONCE or any(seed.excludes(other) for other in running):
                    continue
                try:
                    investigation = self._investigation(seed.slim.result, seed.case(self._case_of))
                except UsageError as error:  # Its saved case is gone, but another may stand for it.
                    self._left.remove(seed)
                    self._unreadable[seed.slim] = error
                    continue
                running[seed] = investigation, Task(investigation.run)
                running[seed][1].start()
            tasks.append(running[seed][1])
            if sum(len(task.question or ()) for task in tasks) >= self._experiments.good_batch:
                break
        return [task for task in tasks if task.question]

    def _end(self, seed: _Seed, investigation: Investigation, task: _Task) -> None:
        """Records an investigation, unless another has explained its failure in the meantime."""
        task.cancel()
        if seed in self._left:
            self._left.remove(seed)
            self._record(investigation)
            if investigation.explanation.is_finished:
                self._take(investigation.explanation)

    def _known(self) -> list[tuple[FailureKind, Condition]]:
        return [(e.kind, e.condition) for e in self._explained if e.condition and e.confirmed]

    def _take(self, explanation: Explanation) -> None:
        """Removes from the failures that are left those that an explanation accounts for."""
        self._explained.append(explanation)
        key, kind = (explanation.id, explanation.mode), explanation.kind
        condition, kinds = explanation.condition, [kind]
        if explanation.is_unstable:
            condition = self._unstable_operations(key)
            kinds = [each for each in FailureKind if each.is_fatal is kind.is_fatal]

        def is_taken(seed: _Seed) -> bool:
            if not seed.changed and (seed.slim.id, seed.slim.mode) == key:
                return True
            return bool(condition and seed.slim.kind in kinds and seed.meets(condition))

        self._left = [each for each in self._left if not is_taken(each)]

    def _unstable_operations(self, key: tuple[str, str]) -> Condition | None:
        """Counts one more unstable failure, and returns the operations that have had enough."""
        self._unstable.update(next((r.ops for r in self._results if (r.id, r.mode) == key), ()))
        if self._unstable.total() >= MOST_UNSTABLE and len(self._unstable) > MOST_NAMED:
            return Condition(())
        often = [op for op, count in self._unstable.items() if count >= MOST_UNSTABLE_OF_ONE]
        return Condition(tuple(often)) if often else None

    def _hidden_failures(self, explanations: Iterable[Explanation]) -> list[_Seed]:
        """Moves findings' cases just outside their conditions, and returns any that still fail."""
        moved = [pair for each in explanations if each.confirmed for pair in self._moved(each)]
        done = self._experiments.run([trial for _, trial in moved])
        pairs = zip((member for member, _ in moved), done, strict=True)
        return [_Seed(member, each.trial) for member, each in pairs if each.kind is member.kind]

    def _moved(self, explanation: Explanation) -> Iterator[tuple[SlimResult, Trial]]:
        condition, kind = explanation.condition, explanation.kind
        if not (condition and condition.terms) or kind is FailureKind.HANG:
            return
        alike = (r for r in self._results if r.kind is kind and len(r.ops) <= LONGEST_RECHECKED)
        members = _least_alike(each for each in alike if is_member(each, condition))
        for member in members[:MOST_RECHECKED]:
            with suppress(UsageError):  # Its saved case is gone.
                yield from ((member, trial) for trial in self._outside(member.result, condition))

    def _outside(self, failure: Result, condition: Condition) -> Iterator[Trial]:
        def is_open(new: Trial) -> bool:
            return not any(known.may_hold(new.uses) for _, known in self._known())

        if trial := Trial.of(self._case_of(failure), Mode(failure.mode)):
            maker = TrialMaker(self._experiments)
            changes = (maker.across(trial, condition, term, is_open) for term in condition.terms)
            yield from (each.trial for each in islice(chain.from_iterable(changes), 1))


def _urgency(failure: SlimResult) -> tuple[object, ...]:
    """Orders failures: new before known, quick kinds before crashes and hangs, and small first."""
    (is_known, *rest), kind = failure.order, failure.kind
    return is_known, kind is FailureKind.HANG, kind is FailureKind.CRASH, *rest


def _least_alike(failures: Iterable[SlimResult]) -> list[SlimResult]:
    """Returns one failure of each case: the operations in turn, the rarer errors first."""
    firsts = list({each.id: each for each in reversed(list(failures))}.values())

    def is_slight(failure: SlimResult) -> bool:
        patterns = [each.pattern for each in failure.result.differences]
        return failure.result.verdict is Verdict.IMPRECISE or ValuePattern.SLIGHT in patterns

    sizes, seen = Counter(map(is_slight, firsts)), Counter[object]()

    def turn(failure: SlimResult) -> tuple[int, int]:
        seen[key := (failure.ops, is_slight(failure))] += 1
        return seen[key], sizes[is_slight(failure)]

    return sorted(firsts, key=turn)
