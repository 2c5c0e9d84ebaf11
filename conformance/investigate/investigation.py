"""Investigates one failure: runs it again, reduces it, finds its condition, and finds its twin."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest

from conformance.cases import Case
from conformance.choices import Mode
from conformance.diagnosis.condition import Condition
from conformance.diagnosis.explanation import Explanation
from conformance.diagnosis.kinds import FailureKind, kind_of
from conformance.diagnosis.learner import Observation
from conformance.diagnosis.siblings import are_related
from conformance.diagnosis.slim import SlimResult, observations_of
from conformance.errors import DeviceError
from conformance.investigate.evidence import Evidence
from conformance.investigate.experiments import Ask, Experiment, OutOfTimeError, Trial
from conformance.investigate.reduction import Reduction
from conformance.investigate.search import ConditionSearch
from conformance.investigate.siblings import Siblings
from conformance.investigate.trials import ChangedTrial, TrialMaker
from conformance.ops import OPERATIONS
from conformance.reduce import DATA, STRUCTURE_AND_SIZES
from conformance.results import Result

_logger = logging.getLogger(__name__)

RERUNS = {FailureKind.CRASH: 2, FailureKind.HANG: 1}
USUAL_RERUNS, RERUNS_FOR_RATE = 4, 8
MOST_CHANGES, MOST_SETTINGS = 40, 10
"""So many changes are made to the reduced case, and so many to the settings of the original."""
MOST_COUNTED = 2000
MOST_TWINS = 4
MOST_SLIPS = 2
WIDER_ROUNDS = 6
CHANGE_WEIGHT, RUN_WEIGHT = 0.5, 0.5
"""The changes of one case, and the cases of a suite, are much alike. A fresh case weighs 1."""


class Investigation:
    """An Investigation's `explanation` and `reduced` case are valid whenever it is cut off.

    `start` is the case of the run's `failure`, or one made from it. `results` are the run's others,
    and `known` has the conditions of the faults that are not to be found again.
    """

    def __init__(
        self,
        failure: Result,
        start: Case,
        maker: TrialMaker,
        results: Sequence[SlimResult] = (),
        known: Sequence[tuple[FailureKind, Condition]] = (),
    ) -> None:
        self.failure, self.start = failure, start
        self._maker = maker
        self._results, self._known = results, list(known)
        kind = kind_of(failure) or FailureKind.WRONG
        self._explanation = Explanation(failure.target, failure.id, failure.mode, kind)
        self._again: Experiment | None = None
        self._reduction: Reduction | None = None
        self.twin: Trial | None = None
        self.last_rerun: Result | None = None

    @property
    def reduced(self) -> Experiment | None:
        """The smallest case that has failed like the run's, or None if none has."""
        return self._reduction.best if self._reduction else self._again

    @property
    def op(self) -> str:
        """The operation that is most likely at fault."""
        condition, case = (
            self._explanation.condition,
            self.reduced.trial.case if self.reduced else self.start,
        )
        names = case.model.operation_names
        return next((name for name in names if condition and condition.covers(name)), names[-1])

    @property
    def is_news(self) -> bool:
        """Whether it shows anything that the known conditions don't account for."""
        explanation, reduced = self._explanation, self.reduced
        known = (each for kind, each in self._known if kind is explanation.kind)
        return bool(self.last_rerun) and not (
            reduced and any(c.holds(reduced.trial.uses) for c in known)
        )

    @property
    def explanation(self) -> Explanation:
        return replace(
            self._explanation, message=self.reduced.result.message if self.reduced else ""
        )

    def _note(self, **fields: object) -> None:
        self._explanation = replace(self._explanation, **fields)  # type: ignore[arg-type]

    def _ask(self, trials: Sequence[Trial]) -> list[Experiment]:
        done = self._run_trials(trials) if trials else []
        self._note(experiments=self._explanation.experiments + sum(e.compilations for e in done))
        return done

    def run(self, ask: Ask) -> None:
        """Makes every experiment, through a function that may raise an error to cut it off."""
        self._run_trials = ask
        try:
            self._investigate()
        except (DeviceError, OutOfTimeError):
            raise
        except Exception as error:  # A bug over one odd case must not cost the run its findings.
            _logger.warning(
                "The experiments on %s ended early. Please report %r", self.failure.id, error
            )
            _logger.debug("It arose here:", exc_info=error)
        self._note(is_finished=True)

    def _investigate(self) -> None:
        seed = self._rerun()
        for _ in range(MOST_SLIPS + 1) if seed and not self.start.expect_error else ():
            if not seed or not (other := self._explain(seed)):
                break
            self._known.append((self._explanation.kind, other))

    def _rerun(self) -> Experiment | None:
        """Runs the case again, and returns that if it fails every time.

        It is judged by error bounds if they show the failure. A case's own tolerance suits only its
        own data, and could blame a correct driver on others.
        """
        case, mode = self.start, Mode(self.failure.mode)
        trial = (not case.expect_error and Trial.of(case, mode, is_made=False)) or Trial(
            case, mode, ()
        )
        kind = self._explanation.kind
        runs = self._ask([trial] * RERUNS.get(kind, USUAL_RERUNS))
        if not all(each.kind for each in runs):
            runs += self._ask([trial] * (1 if kind is FailureKind.HANG else RERUNS_FOR_RATE))
        failed = [each for each in runs if each.kind]
        decided = sum(bool(each.kind or each.result.executed or each.passed) for each in runs)
        alike = [each for each in failed if each.kind is kind]
        self.last_rerun = runs[-1].result
        self._again = next(iter(alike), None)
        is_unstable = len(failed) < decided and not case.expect_error
        self._note(reruns=(len(failed), decided), is_unstable=is_unstable)
        if not alike or self._explanation.is_unstable:
            return None
        if case.tolerance != "bounds" and not case.expect_error:
            (bounded,) = self._ask([replace(trial, case=replace(case, tolerance="bounds"))])
            self._again = bounded if bounded.kind is kind else self._again
        return self._again

    def _explain(self, seed: Experiment) -> Condition | None:
        """Explains the seed. If it reduced to another fault, returns that one's condition."""
        kind = self._explanation.kind
        known = [c for k, c in self._known if k is kind and not c.holds(seed.trial.uses)]
        evidence = Evidence(self._ask, self._maker, kind, known)
        evidence.add(seed, 1)
        reducer = self._reduction = Reduction(evidence, seed)
        reducer.reduce(STRUCTURE_AND_SIZES)
        if seed.trial.case.tolerance != "bounds":  # No other case can be held to that tolerance.
            return None
        small = reducer.best.trial
        evidence.of_run = self._run_observations(evidence, small)
        changes = self._one_change_each(evidence, small)
        of_seed = (
            []
            if seed.trial.is_graph
            else self._one_change_each(evidence, seed.trial, only_settings=True)
        )
        leads = [
            t for (change, t), each in (*changes, *of_seed) if each.passed and change.is_setting
        ]
        search = ConditionSearch(evidence, small, leads)
        is_confirmed = self._refine(search)
        if not search.condition.may_hold(seed.trial.uses):
            self._note(condition=None, confirmed=False)
            self._reduction = None
            return search.condition if is_confirmed else None
        if self._is_random(search):
            return None
        if is_confirmed:
            self._widen(search)
        condition = self._explanation.condition or search.condition
        before = reducer.best
        reducer.reduce(DATA, within=condition)
        self._find_twin(search, condition, reducer.best.trial)
        if not self.twin and condition.terms and reducer.best is not before:
            self._find_twin(search, condition, before.trial)  # Plain data may leave it undecided.
            if self.twin:
                self._again, self._reduction = before, None
        still = (
            (change.subject, change.new)
            for (change, trial), each in changes
            if evidence.fails(each) and condition.holds(trial.uses)
        )
        self._note(irrelevant=tuple(still))
        return None

    def _run_observations(self, evidence: Evidence, small: Trial) -> list[Observation]:
        ops = set(small.case.model.operation_names)
        own = (
            r
            for r in self._results
            if r.kind in (None, evidence.kind) and not ops.isdisjoint(r.ops)
        )
        # A failing graph may fail for any of its operations.
        alike = [r for r in own if not r.is_graph or (small.is_graph and not r.failure)]
        return [each for each in observations_of(alike, RUN_WEIGHT) if evidence.is_open(each.uses)]

    def _one_change_each(
        self, evidence: Evidence, small: Trial, *, only_settings: bool = False
    ) -> list[tuple[ChangedTrial, Experiment]]:
        """Changes one thing at a time: each subject once, and then again, up to a limit."""
        if evidence.kind.is_fatal:  # Most changes would fail again, and that is slow.
            return []
        by_subject = defaultdict(list)
        for change in self._maker.changes(small):
            if change.is_setting or not only_settings:
                by_subject[change.subject].append(change)
        each = (self._maker.changed(small, alike) for alike in by_subject.values())
        in_turn = filter(None, chain.from_iterable(islice(zip_longest(*each), 3)))
        most = MOST_SETTINGS if only_settings else MOST_CHANGES
        changed = list(islice((c for c in in_turn if evidence.is_open(c.trial.uses)), most))
        done = evidence.run([trial for _, trial in changed], CHANGE_WEIGHT)
        return list(zip(changed, done, strict=True))

    def _refine(self, search: ConditionSearch) -> bool:
        is_confirmed = False
        try:
            is_confirmed = search.refine()
        finally:
            self._note_condition(search, is_confirmed=is_confirmed)
        return is_confirmed

    def _note_condition(self, search: ConditionSearch, *, is_confirmed: bool) -> None:
        condition, tally = search.condition, search.evidence.tally
        failed, outside = tally(lambda uses: bool(condition.missed(uses)))
        self._note(
            condition=condition,
            confirmed=is_confirmed,
            inside=tally(condition.holds),
            outside=outside - failed,
        )

    def _widen(self, search: ConditionSearch) -> None:
        """Adds the siblings that agree, if the wider condition is confirmed in its turn."""
        terms, evidence = replace(search.condition, ops=()), search.evidence

        def meeting(kind: FailureKind | None) -> Counter[str]:
            alike = (
                r for r in self._results if r.kind is kind and r.is_graph <= search.seed.is_graph
            )
            uses = (use for each in islice(alike, MOST_COUNTED) for use in each.uses)
            return Counter(use.op for use in uses if terms.holds([use]) and evidence.is_open([use]))

        if Siblings(search, meeting(evidence.kind), meeting(None)).widen():
            search.relearn()
            if search.refine(WIDER_ROUNDS):
                self._note_condition(search, is_confirmed=True)

    def _is_random(self, search: ConditionSearch) -> bool:
        """Runs again some cases that passed, where no term tells them from those that failed."""
        evidence, condition = search.evidence, search.condition
        if self._explanation.confirmed and condition.terms:
            return False
        passes = [
            e.trial for e, _ in evidence.telling() if e.passed and condition.holds(e.trial.uses)
        ]
        if not any(
            map(evidence.fails, self._ask(passes[-RERUNS.get(evidence.kind, RERUNS_FOR_RATE) :]))
        ):
            return False
        runs = self._ask([search.seed] * RERUNS.get(evidence.kind, 2 * RERUNS_FOR_RATE))
        reruns = sum(map(evidence.fails, runs)), len(runs)
        self._note(condition=None, confirmed=False, is_unstable=True, reruns=reruns)
        return True

    def _find_twin(self, search: ConditionSearch, condition: Condition, small: Trial) -> None:
        twins = list(islice(self._twins(search, condition, small), MOST_TWINS))
        done = search.evidence.run_until([trial for _, trial in twins], 0, lambda each: each.passed)
        for (change, trial), experiment in zip(twins, done, strict=False):
            if experiment.passed and not self.twin:
                self.twin = trial
                self._note(difference=str(change))

    def _twins(
        self, search: ConditionSearch, condition: Condition, small: Trial
    ) -> Iterator[ChangedTrial]:
        """Yields single changes that take the case out of the condition, the most telling first."""

        def is_outside(new: Trial) -> bool:
            return bool(condition.missed(new.uses))

        def distance(changed: ChangedTrial) -> tuple[int, int]:
            uses = changed.trial.uses
            old, new = (
                {*(condition.nearest(u) or u[0]).quantities.values()} for u in (small.uses, uses)
            )
            return len(condition.missed(uses) or ()), len(old ^ new)

        for term in sorted(condition.terms, key=lambda term: term.is_type):
            found = islice(
                self._maker.across(small, condition, term, is_outside, tries=100), 3 * MOST_TWINS
            )
            yield from sorted(found, key=distance)[:2]
        for op in (
            each
            for each in OPERATIONS
            if not condition.covers(each) and are_related(each, search.use.op)
        ):
            yield from self._maker.as_operation(small, search.use.op, op)
