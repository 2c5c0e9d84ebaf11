"""Makes the trials from which experiments are chosen: random ones, and changes of known ones."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import count, islice
from typing import NamedTuple, TypeGuard

import numpy as np

from conformance.cases.case import content_digest
from conformance.choices import Mode
from conformance.diagnosis.condition import Condition, Term, Test, passes
from conformance.diagnosis.siblings import family
from conformance.diagnosis.uses import Use
from conformance.errors import UsageError
from conformance.generator import GeneratorConfig, OpType, generate
from conformance.investigate.changes import CANNOT_CHANGE, MOST_BYTES, Change, Changes
from conformance.investigate.experiments import Experiment, Experiments, Trial
from conformance.judge import Verdict
from conformance.ops import OPERATIONS

SEED = 14
USUAL_TRIES = 14
"""This many changes are tried on the host to bring a case to one side of a term."""
USUAL_BYTES = 2**16
"""A larger random case is slow, and is drawn only for a failure that is large itself."""
MOST_STEPS = 6
MOST_DECLINES = 3
"""An operation's type that was declined so often, and never taken, is not tried again."""
_COMMON_WORDS = {"the", "of", "in", "is", "a", "an", "place", "not", "has", "and"}


class ChangedTrial(NamedTuple):
    change: Change
    trial: Trial


class TrialMaker:
    """Makes trials that a target can be asked to run. The same calls give the same trials."""

    def __init__(self, experiments: Experiments) -> None:
        self._target, self._check_time = experiments.target.identity, experiments.check_time
        self.random = random.Random(SEED)
        self.avoided: set[str] = set()
        """No more trials of these operations are made."""
        self._numbers = count(1)
        self._declines = Counter[tuple[str, object]]()
        self._changes = lru_cache(maxsize=32)(lambda trial: Changes(trial.case))

    def note(self, experiment: Experiment) -> None:
        """Learns which types of an operation the target takes."""
        if not experiment.trial.is_graph:
            is_declined = experiment.result.verdict is Verdict.UNSUPPORTED
            self._declines[_op_type(experiment.trial.uses[0])] += 1 if is_declined else -1000

    def is_worth_sending(self, trial: Trial) -> bool:
        target = self._target
        if not self.avoided.isdisjoint(use.op for use in trial.uses):
            return False
        if target.runtime.why_not(trial.case, trial.mode, target.runtime_level):
            return False
        return all(self._declines[_op_type(use)] < MOST_DECLINES for use in trial.uses)

    def can_draw(self, op: str) -> bool:
        return any(name == op for name, _ in _offered(self._target.feature_level))

    def draw(self, op: str, like: Trial, number: int) -> list[Trial]:
        """Returns random trials of an operation: alone, or in graphs if `like` is one."""
        trials, most_bytes = [], max(USUAL_BYTES, 8 * like.case.byte_size)
        for config in self.random.choices(self._configs(op, like), k=number):
            with suppress(UsageError):
                index = next(self._numbers)
                if (case := generate(SEED, index, config)).byte_size <= most_bytes:
                    trials.append(Trial.of(case, like.mode, index))
        return [each for each in trials if each and self.is_worth_sending(each)]

    def _configs(self, op: str, like: Trial) -> list[GeneratorConfig]:
        level, length = self._target.feature_level, len(like.case.model.main.operations)
        if length == 1:
            return [GeneratorConfig((op,), level, 1, 1)]
        # Among all operations, a given pair would seldom meet.
        own = like.case.model.operation_names
        partners = [name for name in own if family(name) != family(op)] or own
        kin = [name for name in OPERATIONS if family(name) in map(family, partners)]
        strangers, unrelated = (
            frozenset(key for key in _offered(level) if key[0] not in names)
            for names in (partners, kin)
        )
        sized = partial(GeneratorConfig, (op,), level, max(2, length - 2), length + (length > 2))
        return [sized(), sized(avoided=unrelated), sized(avoided=strangers)]

    def changes(self, trial: Trial) -> list[Change]:
        """Returns every single change of a trial's case, and of its mode."""
        modes = (mode for mode in self._target.runtime.modes if mode is not trial.mode)
        of_mode = [Change("the mode", f"{m} in place of {trial.mode}", m) for m in modes]
        return [*self._changes(trial), *of_mode]

    def changed(self, trial: Trial, changes: Iterable[Change]) -> Iterator[ChangedTrial]:
        """Makes these changes, each alone, but for those that give nothing new and valid."""
        seen = {(content_digest(trial.case), trial.mode)}
        for change in changes:
            self._check_time()
            case, mode, new = trial.case, trial.mode, None
            with suppress(*CANNOT_CHANGE), np.errstate(all="ignore"):
                if isinstance(change.make, Mode):
                    mode = change.make
                else:
                    case = self._changes(trial).case_with(change.make())
                if (key := (content_digest(case), mode)) not in seen:
                    seen.add(key)
                    most_bytes = max(MOST_BYTES, 2 * trial.result_bytes)
                    new = Trial.of(case, mode, trial.origin, most_bytes=most_bytes)
            if new and self.is_worth_sending(new):
                yield ChangedTrial(change, new)

    def mutants(self, trials: Sequence[Trial], each: int) -> list[Trial]:
        """Returns a few random changes of each trial."""
        found: list[Trial] = []
        for trial in trials:
            changes = self.changes(trial)
            self.random.shuffle(changes)
            found += (new for _, new in islice(self.changed(trial, changes[: 2 * each]), each))
        return found

    def as_operation(self, trial: Trial, old: str, new: str) -> Iterator[ChangedTrial]:
        return self.changed(trial, [self._changes(trial).as_operation(old, new)])

    def inside(self, trial: Trial, condition: Condition) -> Trial | None:
        """Changes a trial until it meets a condition, one step at a time, or returns None."""
        for _ in range(MOST_STEPS):
            if not (missed := condition.missed(trial.uses)):
                return None if missed is None else trial
            before = _distance(trial, condition)

            def is_nearer(new: Trial, before: tuple[int, float] = before) -> bool:
                count, ratio = _distance(new, condition)
                return count < before[0] or (count == before[0] and ratio < before[1] - 1)

            term, goal = missed[0], None
            if term.test is Test.ABOVE and term.number > 4:  # An error may be slight just past it.
                goal = type(term.number)(term.number * self.random.uniform(1, 2.5) + 1)
            if not (found := next(self.across(trial, condition, term, is_nearer, goal), None)):
                break
            trial = found.trial
        return None

    def across(
        self,
        trial: Trial,
        condition: Condition,
        term: Term,
        accepts: Callable[[Trial], bool],
        goal: float | None = None,
        tries: int = USUAL_TRIES,
    ) -> Iterator[ChangedTrial]:
        """Yields the changes that `accepts` takes, among those likely to bear on a term.

        A number is steered to `goal`, or else to the nearest value on the other side of the term.
        """
        use = condition.nearest(trial.uses) or trial.uses[0]
        value, changes = use.value(term.quantity), self.changes(trial)
        self.random.shuffle(changes)
        if _is_number(value):
            goal = _other_side(term, value) if goal is None else goal
            changes = [*self._steering(trial, value, goal), *changes]
        words = _words(f"type {term}" if term.is_type else f"{term} {term.quantity}")
        changes.sort(
            key=lambda each: -len(words & _words(each.subject)) - len(words & _words(each.new)) / 2
        )
        tried = islice(self.changed(trial, changes[: 3 * tries]), tries)
        return (each for each in tried if accepts(each.trial))

    def _steering(self, trial: Trial, value: float, goal: float) -> Iterator[Change]:
        """Yields changes that would take a quantity to its goal, if it follows one variable."""
        variables = self._changes(trial).variables
        for variable in self.random.sample(variables, len(variables)):
            old = variable.value
            if isinstance(old, int) and isinstance(value, int):
                scaled = old * goal / value if value else 0
                nearest = math.ceil(scaled) if goal > value else max(math.floor(scaled), 1)
                sizes = nearest, old + goal - value
                yield from (variable.change(n) for n in dict.fromkeys(sizes) if n != old)
            elif isinstance(old, float) and value and goal:
                yield from map(variable.change, (old * goal / value, old * value / goal))


@cache
def _offered(level: int) -> Collection[OpType]:
    return GeneratorConfig((), level).offered


def _distance(trial: Trial, condition: Condition) -> tuple[int, float]:
    """Returns how many terms a trial misses, and by how many doublings its numbers do."""
    use, missed = condition.nearest(trial.uses), condition.missed(trial.uses)
    if not use or missed is None:
        return len(condition.terms) + 1, 0
    pairs = ((term, use.value(term.quantity)) for term in missed)
    ratios = (
        _other_side(term, value) / value for term, value in pairs if _is_number(value) and value
    )
    return len(missed), sum(abs(math.log2(each)) for each in ratios if each > 0)


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _op_type(use: Use) -> tuple[str, object]:
    return use.op, use.features.get("type")


def _words(text: str) -> set[str]:
    return {word.rstrip("es") for word in re.findall(r"[a-z_]+", text) if word not in _COMMON_WORDS}


def _other_side(term: Term, value: float) -> float:
    """Returns a number near `value` for which the term says the opposite."""
    if term.options:
        listed = term.options[0]
        return value + 1 if value == listed or isinstance(listed, str) else listed
    number, holds = term.number, passes(term.test, value, term.number)
    if not isinstance(value, int):
        is_rising = (term.test is Test.ABOVE) != holds
        return number + (abs(number) / 2 or abs(value) or 1) * (1 if is_rising else -1)
    near = (int(number) + step for step in (0, 1, -1)) if term.is_threshold else count(value)
    return next((n for n in near if passes(term.test, n, number) != holds), value)
