"""Investigates one failure, its *seed*, and so makes one Explanation.

1. The seed is run again. One that doesn't fail every time is unstable, and is left at that.
2. Its structure and sizes are reduced (reduction.py).
3. The reduced case is changed in one thing at a time (changes.py).
4. Its condition is learned, and tested on fresh cases until it holds (search.py). If the seed
   doesn't meet that condition, the reduction has *slipped* to another fault, and starts again.
5. The condition is tried on other operations (siblings.py).
6. The reduced case gets plain data, and a twin that passes (twins.py).
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from typing import Any

from conformance.cases import Case
from conformance.choices import Mode
from conformance.diagnosis.condition import Condition
from conformance.diagnosis.explanation import Explanation
from conformance.diagnosis.kinds import FailureKind, kind_of
from conformance.diagnosis.learner import Observation
from conformance.diagnosis.slim import SlimResult, observations_of
from conformance.errors import DeviceError
from conformance.investigate.changes import Change
from conformance.investigate.evidence import Evidence
from conformance.investigate.experiments import Ask, Experiment, OutOfTimeError, Trial
from conformance.investigate.reduction import Reduction
from conformance.investigate.search import ConditionSearch
from conformance.investigate.siblings import Siblings
from conformance.investigate.trials import TrialMaker
from conformance.investigate.twins import find_twin
from conformance.reduce import DATA, STRUCTURE_AND_SIZES
from conformance.results import Result

_logger = logging.getLogger(__name__)

RERUNS = {FailureKind.CRASH: 2, FailureKind.HANG: 1}
USUAL_RERUNS, RERUNS_FOR_RATE = 4, 8
"""A seed is run again so many times, and so many more if it doesn't fail each time."""
MOST_CHANGES, MOST_SETTINGS = 40, 10
"""So many changes are made to the reduced case, and so many to the settings of the original."""
MOST_OF_ONE_SUBJECT = 3
MOST_COUNTED = 2000
"""This many of the run's passes and failures are looked at for signs of siblings."""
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
        self._kind = kind = kind_of(failure) or FailureKind.WRONG
        self._results, self._known = results, [each for its, each in known if its is kind]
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
        case = self.reduced.trial.case if self.reduced else self.start
        names, condition = case.model.operation_names, self._explanation.condition
        return next((name for name in names if condition and condition.covers(name)), names[-1])

    @property
    def is_news(self) -> bool:
        """Whether it has shown anything that the known conditions don't account for."""
        if not self.reduced:
            return bool(self.last_rerun)
        return not any(each.holds(self.reduced.trial.uses) for each in self._known)

    @property
    def explanation(self) -> Explanation:
        message = self.reduced.result.message if self.reduced else ""
        return replace(self._explanation, message=message)

    def _note(self, **fields: Any) -> None:
        self._explanation = replace(self._explanation, **fields)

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
        if not (seed := self._rerun()) or self.start.expect_error:
            return
        for _ in range(MOST_SLIPS + 1):
            if not (other_fault := self._explain(seed)):
                return
            self._known.append(other_fault)

    def _rerun(self) -> Experiment | None:
        """Runs the case again, and returns that if it fails every time.

        It is judged by error bounds if they show the failure. A case's own tolerance suits only its
        own data, and could blame a correct driver on others. It is run in mode `sync` if it fails
        there too, as its own mode may have a second fault.
        """
        case, mode, kind = self.start, Mode(self.failure.mode), self._kind
        valid = None if case.expect_error else Trial.of(case, mode, is_made=False)
        trial = valid or Trial(case, mode, uses=())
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
            self._prefer(replace(trial, case=replace(case, tolerance="bounds")))
        if valid and self._again and mode is not Mode.SYNC and kind is not FailureKind.HANG:
            self._prefer(Trial.of(self._again.trial.case, Mode.SYNC, is_made=False))
        return self._again

    def _prefer(self, trial: Trial | None) -> None:
        """Takes a plainer form of the case in its place, if that fails in the same way."""
        for each in self._ask([trial] if trial else []):
            self._again = each if each.kind is self._kind else self._again

    def _explain(self, seed: Experiment) -> Condition | None:
        """Explains the seed. If it reduced to another fault, returns that one's condition."""
        known = [each for each in self._known if not each.holds(seed.trial.uses)]
        evidence = Evidence(self._ask, self._maker, self._kind, known)
        evidence.add(seed, 1)
        reduction = self._reduction = Reduction(evidence, seed)
        reduction.reduce(STRUCTURE_AND_SIZES)
        if seed.trial.case.tolerance != "bounds":  # No other case can be held to that tolerance.
            return None

        small = reduction.best.trial
        evidence.of_run = self._run_observations(evidence, small)
        changes = _one_change_each(evidence, small, self._maker.changes(small), MOST_CHANGES)
        settings = [] if seed.trial.is_graph else self._maker.changes(seed.trial)
        settings = [change for change in settings if change.is_setting]
        tried = changes + _one_change_each(evidence, seed.trial, settings, MOST_SETTINGS)
        leads = [each.trial for change, each in tried if each.passed and change.is_setting]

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
        still = (
            c for c, each in changes if evidence.fails(each) and condition.holds(each.trial.uses)
        )
        self._note(irrelevant=tuple((change.subject, change.new) for change in still))
        passed = {each.trial for each, _ in evidence.telling() if each.passed}
        outside = {trial for trial in passed if not condition.holds(trial.uses)}
        self._note(decisive=tuple((c.subject, c.new) for c, e in changes if e.trial in outside))
        self._finish(reduction, condition, evidence)
        return None

    def _run_observations(self, evidence: Evidence, small: Trial) -> list[Observation]:
        """Returns the run's own results that bear on the failure."""
        ops = set(small.case.model.operation_names)
        own = (r for r in self._results if r.kind in (None, self._kind) and ops.intersection(r.ops))
        # A failing graph may fail for any of its operations.
        alike = [r for r in own if not r.is_graph or (small.is_graph and not r.failure)]
        return [each for each in observations_of(alike, RUN_WEIGHT) if evidence.is_open(each.uses)]

    def _refine(self, search: ConditionSearch) -> bool:
        is_confirmed = False
        try:
            is_confirmed = search.refine() or search.settle()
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
            # A term that only the siblings need shows that theirs is another fault.
            is_alike = search.refine(WIDER_ROUNDS) and (terms.clause or not search.condition.clause)
            if is_alike:
                self._note_condition(search, is_confirmed=True)

    def _is_random(self, search: ConditionSearch) -> bool:
        """Runs again some cases that passed, where no term tells them from those that failed."""
        evidence, condition = search.evidence, search.condition
        if self._explanation.confirmed and condition.terms:
            return False
        passes = [each.trial for each, _ in evidence.telling() if each.passed]
        inside = [trial for trial in passes if condition.holds(trial.uses)]
        again = self._ask(inside[-RERUNS.get(self._kind, RERUNS_FOR_RATE) :])
        if not any(map(evidence.fails, again)):
            return False
        runs = self._ask([search.seed] * RERUNS.get(evidence.kind, 2 * RERUNS_FOR_RATE))
        reruns = sum(map(evidence.fails, runs)), len(runs)
        self._note(condition=None, confirmed=False, is_unstable=True, reruns=reruns)
        return True

    def _finish(self, reduction: Reduction, condition: Condition, evidence: Evidence) -> None:
        """Simplifies the data and finds the twin. Plain data are given up if they leave none."""
        before = reduction.best
        reduction.reduce(DATA, within=condition)
        twin = find_twin(reduction.best.trial, condition, evidence)
        if not twin and condition.terms and reduction.best is not before:
            twin = find_twin(before.trial, condition, evidence)
            self._again, self._reduction = before, None if twin else reduction
        if twin:
            self.twin = twin.trial
            self._note(difference=str(twin.change))


def _one_change_each(
    evidence: Evidence, trial: Trial, changes: Sequence[Change], most: int
) -> list[tuple[Change, Experiment]]:
    """Runs a trial with each subject changed once, and then again, up to `most` changes."""
    if evidence.kind.is_fatal:  # Most changes would fail again, and that is slow.
        return []
    by_subject = defaultdict(list)
    for change in changes:
        by_subject[change.subject].append(change)
    made = (evidence.maker.changed(trial, alike) for alike in by_subject.values())
    in_turn = filter(None, chain.from_iterable(islice(zip_longest(*made), MOST_OF_ONE_SUBJECT)))
    chosen = list(islice((each for each in in_turn if evidence.is_open(each.trial.uses)), most))
    done = evidence.run([each.trial for each in chosen], CHANGE_WEIGHT)
    return [(each.change, experiment) for each, experiment in zip(chosen, done, strict=True)]
