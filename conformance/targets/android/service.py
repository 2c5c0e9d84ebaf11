"""Tells whether an accelerator's service is alive, and whether a job is what killed it.

The *service* is the vendor's process behind an accelerator. A dead one supports nothing, and NNAPI
may give no error for that: we call this a *quiet death*. Android's CPU and a support library have
no service, so they can only crash the shim.

A *canary* is a small job that the driver has computed, and after which it took another job. We run
one to see whether the service is alive. A *trial* runs one job first in a new process, with a
canary after it. A *control* runs only a canary, many times over.

These rules hold:

- After a crash, a hang or another run's turn, no job runs until the service is back.
- A decline counts only if the driver declines again, between two runs of a canary.
- No verdict rests on one failure of a canary. A model that has crashed or hung is never a canary,
  and a canary that fails where another job is computed is replaced.
- A job is blamed for a quiet death only if that follows it in trial after trial, and never happens
  in the controls between them.
- A tombstone doesn't say which accelerator its program serves. A program that crashes during a
  control does so whatever the job, so its tombstones are ignored from then on.
- The service is given up only when neither a canary nor a waiting job is computed in time.
"""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakSet

from conformance.model import Graph
from conformance.runtimes.base import Stage
from conformance.targets.android.connection import WAIT_SECONDS
from conformance.targets.android.launching import Entry, Launcher
from conformance.targets.android.link import GoneError
from conformance.targets.android.tombstones import Tombstone
from conformance.targets.protocol import Outcome, Status

DEATHS = (Status.CRASHED, Status.TIMED_OUT)
QUIET_DEATH = "the driver's process died on this model, though no call failed"
_SERVICE_DIED = "the driver's process died"  # outcome.py begins so for DEAD_OBJECT.
_ANDROID_CPU = b"nnapi-reference"
_LEAST_WAIT_SECONDS = 2.0  # Loading NNAPI comes out of it.
_RESTART_SECONDS = 5.0  # Android starts a service at most this often.
_CANARIES = 3
_TRIALS = 3
_CONTROL_JOBS = 8
_CONTROL_PER_TRIAL = 3  # A control lasts so many times as long, to catch a crash loop.


class _Trial(NamedTuple):
    outcome: Outcome
    seconds: float
    is_silent: bool  # The service didn't answer for the canary.
    crashed: set[str]  # The NNAPI services that left a tombstone.


class Service:
    """What is known of one accelerator's service, across its batches."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._shim = launcher, launcher.shim
        self._canaries: list[Entry] = []
        self._last_computed: Entry | None = None  # It may be what kills the service.
        self._distrusted: WeakSet[Graph] = WeakSet()
        self._ignored_programs: set[str] = set()
        self._is_doubted = False
        self._restarts_at = 0.0
        self.waiting_jobs: Sequence[Entry] = ()
        self.gone = ""

    def note(self, entry: Entry, outcome: Outcome) -> None:
        if outcome.status is Status.COMPUTED and entry.job.model.main not in self._distrusted:
            self._last_computed = entry
        elif outcome.status in (*DEATHS, Status.LOST):
            self._is_doubted = True  # After a hang it may be stuck, and fail the jobs that follow.
            if is_service_death(outcome):
                self._restarts_at = time.monotonic() + _RESTART_SECONDS
            elif _is_past_support(outcome):
                self._shim.note_interruption()
            if outcome.status in DEATHS and not _is_silence(outcome):
                self._distrust(entry)

    def note_survival(self, entry: Entry, outcome: Outcome) -> None:
        """Notes that the driver took the job that came right after this one."""
        known = [canary.job.model.main for canary in self._canaries]
        graph = entry.job.model.main
        if outcome.status is Status.COMPUTED and not (graph in known or graph in self._distrusted):
            by_size = sorted([*self._canaries, entry], key=lambda canary: len(canary.encoded))
            self._canaries = by_size[:_CANARIES]

    def note_quiet_death(self) -> None:
        """Also finds a canary, if there is none yet, to tell which job it was."""
        self._is_doubted = True
        self._restarts_at = time.monotonic() + _RESTART_SECONDS
        if not self._canaries and (entry := self._last_computed):
            self._shim.persist(lambda: self._trial(entry))

    def await_return(self) -> None:
        """Waits for this run's turn, and for a service in doubt. Raises GoneError in the end."""
        if not self.gone:
            self._is_doubted |= self._shim.persist(self._shim.take_turn)
            if self._is_doubted and self._launcher.accelerator and not self._returns():
                self.gone = (
                    "the accelerator's service died or hung, and stayed away for "
                    f"{WAIT_SECONDS.value} seconds. Reboot the phone, "
                    f"or raise {WAIT_SECONDS.variable}."
                )
            self._is_doubted = False
        if self.gone:
            raise GoneError(self.gone)

    def upholds(self, declined: Sequence[Entry]) -> bool:
        """Whether the driver declines them all again, while it is seen to be alive.

        They go backwards, so those that a death hid come before the one that caused it.
        """
        self._is_doubted |= not (self._canaries or self._last_computed)
        self.await_return()
        known = self._canaries[0] if self._canaries else self._last_computed
        ends = [known] if known else []
        entries = [*ends, *reversed(declined), *ends]
        outcomes = self._shim.persist(lambda: self._run(entries))
        return len(outcomes) == len(entries) and all(
            _was_taken(outcome) if entry is known else outcome.status is Status.DECLINED
            for entry, outcome in zip(entries, outcomes, strict=True)
        )

    def try_alone(self, entry: Entry) -> Outcome:
        """Runs a job first in a new process. It has CRASHED if the service always dies after it."""
        trial = self._trial(entry)
        is_silent, crashed, deaths = trial.is_silent, trial.crashed, 1
        while (is_silent or crashed) and deaths < _TRIALS:
            if not self._control(_CONTROL_PER_TRIAL * trial.seconds):
                return self.try_alone(entry)  # There is one canary fewer, so this ends.
            trial = self._trial(entry)
            if is_silent and deaths > 1 and not trial.is_silent:
                story = f"at {trial.outcome.stage}, in {deaths} tries of {_TRIALS}: {QUIET_DEATH}"
                return replace(trial.outcome, first_try=story)
            is_silent &= trial.is_silent
            crashed &= trial.crashed
            deaths += 1
        if not (is_silent or crashed):
            return trial.outcome
        self._distrust(entry)
        crash = Outcome(Status.CRASHED, trial.outcome.stage, message=QUIET_DEATH)
        return with_tombstones(with_log(crash, trial.outcome.log), self.tombstones())

    def tombstones(self) -> list[Tombstone]:
        """Gives those since the last launch that may bear on this accelerator."""
        found = self._shim.tombstones()
        if self._launcher.accelerator == _ANDROID_CPU:
            return [each for each in found if each.is_of_the_shim]
        return [each for each in found if each.program not in self._ignored_programs]

    def _trial(self, entry: Entry) -> _Trial:
        self.await_return()
        canary, began = self._canaries[0] if self._canaries else entry, time.monotonic()
        outcome, *after = self._run([entry, canary])
        tombstones, seconds = self.tombstones(), time.monotonic() - began
        if outcome.status in DEATHS:
            return _Trial(with_tombstones(outcome, tombstones), seconds, False, set())
        is_silent = any(map(_is_silence, after)) and (canary is not entry or _was_taken(outcome))
        # The service can restart before it is missed. But the canary may be what crashed.
        crashed = set() if any(o.status in DEATHS for o in after) else services_in(tombstones)
        if is_silent or crashed:
            self._restarts_at = time.monotonic() + _RESTART_SECONDS
        if any(map(_was_taken, after)) and not crashed:
            self.note_survival(entry, outcome)
        else:
            self._is_doubted = True
        if outcome.stage is Stage.BUILD:  # The driver never saw it.
            return _Trial(outcome, seconds, False, set())
        return _Trial(outcome, seconds, is_silent, crashed)

    def _control(self, seconds: float) -> bool:
        """Whether the canary kept working without the suspected job. If not, it is replaced."""
        self.await_return()
        entries, deadline = self._canaries[:1] * _CONTROL_JOBS, time.monotonic() + seconds
        while True:
            if not entries:
                self._launcher.wait(_LEAST_WAIT_SECONDS)  # Loading NNAPI may be what crashes one.
            elif not all(map(_was_taken, self._run(entries))):
                self._is_doubted = True
                self._distrust(entries[0])
                return False
            self._ignored_programs |= services_in(self.tombstones())
            if time.monotonic() > deadline:
                self._canaries = self._canaries[1:] + self._canaries[:1]
                return True

    def _returns(self) -> bool:
        deadline = time.monotonic() + WAIT_SECONDS.value
        while time.monotonic() < deadline:
            if self._shim.persist(lambda: self._answers(self._canaries, deadline)):
                return True
            self._shim.connection.pause(0.2)
        last_resorts = [*self._canaries, *self.waiting_jobs[:_CANARIES]]
        return self._shim.persist(lambda: self._answers(last_resorts, deadline))

    def _answers(self, entries: Sequence[Entry], deadline: float) -> bool:
        """Whether the service computes one of these. With no canary, NNAPI's word has to do."""
        for entry in entries:
            if not self._canaries:
                break
            if self._wait(deadline) is False:
                return False
            outcome = self._launcher.run_aside([entry])[0]
            if outcome.status is Status.COMPUTED:
                while self._canaries and self._canaries[0] is not entry:
                    self._canaries = self._canaries[1:]  # It has just failed.
                return True
            if outcome.status is Status.CRASHED and not is_service_death(outcome):
                self._distrust(entry)
        if self._canaries:
            return False
        if (is_back := self._wait(deadline)) is None:  # Android 10 can't tell.
            self._shim.connection.pause(self._restarts_at - time.monotonic())
        return is_back is not False

    def _wait(self, deadline: float) -> bool | None:
        return self._launcher.wait(max(deadline - time.monotonic(), _LEAST_WAIT_SECONDS))

    def _run(self, entries: Sequence[Entry]) -> list[Outcome]:
        outcomes = self._launcher.run_aside(entries)
        for entry, outcome in zip(entries, outcomes, strict=False):
            self.note(entry, outcome)
        return outcomes

    def _distrust(self, entry: Entry) -> None:
        graph = entry.job.model.main
        self._distrusted.add(graph)
        self._canaries = [each for each in self._canaries if each.job.model.main is not graph]
        if self._last_computed and self._last_computed.job.model.main is graph:
            self._last_computed = None


def is_service_death(outcome: Outcome) -> bool:
    return outcome.status is Status.CRASHED and outcome.message.startswith(_SERVICE_DIED)


def services_in(tombstones: Sequence[Tombstone]) -> set[str]:
    return {tombstone.program for tombstone in tombstones if tombstone.is_of_a_service}


def with_tombstones(outcome: Outcome, tombstones: Sequence[Tombstone]) -> Outcome:
    return with_log(outcome, *(tombstone.text for tombstone in tombstones))


def with_log(outcome: Outcome, *more: str) -> Outcome:
    return replace(outcome, log="\n\n".join(filter(None, [outcome.log, *more])))


def _is_past_support(outcome: Outcome) -> bool:
    return outcome.stage in (Stage.COMPILE, Stage.EXECUTE)


def _was_taken(outcome: Outcome) -> bool:
    return _is_past_support(outcome) and outcome.status not in (*DEATHS, Status.LOST)


def _is_silence(outcome: Outcome) -> bool:
    """Whether the support query went as it does when the service is dead."""
    is_refused = outcome.status is Status.DECLINED or is_service_death(outcome)
    return outcome.stage is Stage.SUPPORT and is_refused
