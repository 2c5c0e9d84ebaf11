"""Finds the condition of a hang while the run goes on, as each hang costs a whole timeout."""

import logging
import pickle
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cached_property
from typing import IO

from conformance.choices import Mode
from conformance.diagnosis.condition import Condition
from conformance.diagnosis.finding import sentence_of
from conformance.diagnosis.kinds import FailureKind
from conformance.diagnosis.uses import uses_in
from conformance.errors import DeviceError
from conformance.evaluate import Execution, PreparedCase
from conformance.evaluate.batch import Work, run_batch_unordered
from conformance.evaluate.verdict import skipped
from conformance.investigate.experiments import Experiments, OutOfTimeError
from conformance.investigate.explainer import Explainer
from conformance.investigate.investigation import Investigation
from conformance.investigate.trials import TrialMaker
from conformance.targets.protocol import Outcome, Status, Target

_logger = logging.getLogger(__name__)

HANGS_TO_EXPLAIN = 3
"""After this many hangs of one operation, their condition is looked for."""
MOST_HANGS = 10
"""After this many hangs under one condition, the other cases that meet it are skipped."""


class HangGuard:
    """Runs batches on a target, but holds back the cases that are known to hang until `finish`.

    Its experiments take at most `seconds` in all. With none, it only runs the batches.
    """

    def __init__(self, target: Target, explainer: Explainer, seconds: float) -> None:
        self.target, self._explainer, self._seconds = target, explainer, seconds
        self._unexplained: dict[str, list[Execution]] = defaultdict(list)
        self._hangs = Counter[Condition]()
        self._held = 0

    def run(self, work: Work) -> Iterator[Execution]:
        """Yields an Execution for each piece of work that isn't held back, in any order."""
        while work := [each for each in work if not self._holds_back(*each)]:
            done, due = set(), None
            with closing(run_batch_unordered(work, self.target, self._explainer.settings)) as batch:
                for position, execution in batch:
                    done.add(position)
                    yield execution
                    if due := self._note(execution):
                        break
            if due:
                self._explain(due)
            work = [each for position, each in enumerate(work) if position not in done]

    def finish(self) -> Iterator[Execution]:
        """Runs the cases that were held back, but skips them past MOST_HANGS hangs."""
        if not self._held:
            return
        with self._file as file:
            file.seek(0)
            for _ in range(self._held):
                prepared, mode = pickle.load(file)
                condition, identity = self._condition_of(prepared, mode), self.target.identity
                if condition and self._hangs[condition] >= MOST_HANGS:
                    finding = sentence_of(condition, FailureKind.HANG)
                    reason = (
                        f"{finding}, as {MOST_HANGS} cases have shown; --no-explain runs them all"
                    )
                    yield Execution(
                        prepared, mode, identity, skipped(prepared.case, identity, reason)
                    )
                    continue
                for _, execution in run_batch_unordered(
                    [(prepared, mode)], self.target, self._explainer.settings
                ):
                    self._hangs.update([condition] if condition and _is_hang(execution) else [])
                    yield execution

    @cached_property
    def _file(self) -> IO[bytes]:
        return tempfile.TemporaryFile()

    def _holds_back(self, prepared: PreparedCase, mode: Mode) -> bool:
        if not self._condition_of(prepared, mode):
            return False
        pickle.dump((prepared, mode), self._file)
        self._held += 1
        return True

    def _condition_of(self, prepared: PreparedCase, mode: Mode) -> Condition | None:
        if not self._hangs or prepared.case.expect_error:
            return None
        uses = uses_in(prepared.expected.features, prepared.case.model.operation_names, mode.value)
        return next((each for each in self._hangs if each.holds(uses)), None)

    def _note(self, execution: Execution) -> list[Execution] | None:
        """Counts a hang. Returns those of one operation, once they are enough to be explained."""
        case = execution.prepared.case
        if self._seconds <= 0 or case.expect_error or not _is_hang(execution):
            return None
        for op in case.model.operation_names:
            self._unexplained[op].append(execution)
        counts = (self._unexplained[op] for op in case.model.operation_names)
        return next((hangs for hangs in counts if len(hangs) == HANGS_TO_EXPLAIN), None)

    def _explain(self, hangs: list[Execution]) -> None:
        smallest = min(hangs, key=lambda each: each.prepared.case.byte_size)
        failure, identity = smallest.judge().result, self.target.identity
        _logger.warning(
            "%s hung on %d cases like %s. Looking for their condition.",
            identity.name,
            len(hangs),
            failure.id,
        )
        deadline = time.monotonic() + self._seconds
        experiments = Experiments(self.target, self._explainer.settings, deadline)
        known = [(FailureKind.HANG, condition) for condition in self._hangs]
        investigation = Investigation(
            failure, smallest.prepared.case, TrialMaker(experiments), known=known
        )
        with suppress(OutOfTimeError, DeviceError):  # The next batch finds out about a lost phone.
            investigation.run(experiments.run)
        self._seconds = deadline - time.monotonic()
        self._explainer.record(identity, investigation)
        explanation = investigation.explanation
        if explanation.condition and explanation.confirmed:
            self._hangs[explanation.condition] = 0
            every = {id(each): each for alike in self._unexplained.values() for each in alike}
            self._hangs.update(
                filter(None, (self._condition_of(e.prepared, e.mode) for e in every.values()))
            )
            for alike in self._unexplained.values():
                alike[:] = [e for e in alike if not self._condition_of(e.prepared, e.mode)]


def _is_hang(execution: Execution) -> bool:
    return isinstance(execution.outcome, Outcome) and execution.outcome.status is Status.TIMED_OUT
