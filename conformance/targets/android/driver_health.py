"""Tells whether an accelerator's service is alive, and whether a job is what killed it.

The *service* is the vendor's process behind an accelerator. Android's CPU, a support library (a
vendor's own NNAPI library) and LiteRT have none: they run inside the shim, and can only crash that.

A driver *declines* a job by saying that it doesn't support it. It has *taken* a job that it went on
to compile without dying, and has *computed* one that gave outputs. A dead service supports nothing,
so it is *silent*: support queries decline, or find it dead. If no call of the job that killed it
failed, that is a *quiet death*. Android's report of a crash is a *tombstone*.

A *canary* is a small job that the driver has computed and survived. We run it again to see whether
the service is alive. A *trial* runs one job first in a new process, with a canary after it. A
*control* runs only a canary, many times over.

These rules hold:

- Runs that share a phone take turns on it. After another run's turn, which may have killed the
  service, and after a crash or a hang, no job runs until the service is back.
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
from collections.abc import Sequence, Set
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakSet

from conformance.model import Graph
from conformance.runtimes.base import Stage
from conformance.targets.android.adb.connection import WAIT_SECONDS
from conformance.targets.android.adb.link import DeviceLostError
from conformance.targets.android.shim.launcher import EncodedJob, Launcher
from conformance.targets.protocol import Crash, Kind, Outcome, Status

DEATHS = (Status.CRASHED, Status.TIMED_OUT)
_QUIET_DEATH = "the driver's process died on this model, though no call failed"
_LEAST_WAIT_SECONDS = 2.0  # Loading the runtime takes some of this.
_RESTART_SECONDS = 5.0  # Android starts a service at most this often.
_CANARIES = 3
_TRIALS = 3
_CONTROL_JOBS = 8
_CONTROL_PER_TRIAL = 3  # A control lasts as long as this many trials, to catch a crash loop.


class _Trial(NamedTuple):
    outcome: Outcome
    seconds: float
    is_silent: bool = False  # The service didn't answer for the canary.
    crashed_services: Set[str] = frozenset()  # Those that left a tombstone.


class DriverHealth:
    """Keeps what is known of one accelerator's service, across its batches."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._shim = launcher, launcher.shim
        self._canaries: list[EncodedJob] = []
        self._last_computed: EncodedJob | None = None  # It may be what kills the service.
        self._distrusted: WeakSet[Graph] = WeakSet()
        self._ignored_programs: set[str] = set()
        self._is_doubted = False
        self._restarts_at = 0.0
        self.waiting_jobs: Sequence[EncodedJob] = ()
        self.gone = ""  # Once the service is given up, this is the message that says why.

    def note(self, job: EncodedJob, outcome: Outcome) -> None:
        """Notes what an outcome shows of the service, and of the job's worth as a canary."""
        if outcome.status is Status.COMPUTED and job.graph not in self._distrusted:
            self._last_computed = job
        elif outcome.status in (*DEATHS, Status.LOST):
            self._is_doubted = True  # After a hang it may be stuck, and fail the jobs that follow.
            if outcome.crash is Crash.SERVICE:
                self._restarts_at = time.monotonic() + _RESTART_SECONDS
            elif _is_past_support(outcome):
                self._shim.note_interruption()
            if outcome.status in DEATHS and not _is_silence(outcome):
                self._distrust(job)

    def note_survival(self, job: EncodedJob, outcome: Outcome) -> None:
        """Notes that the driver took the job that came right after this one."""
        is_known = any(canary.graph == job.graph for canary in self._canaries)
        if outcome.status is Status.COMPUTED and not (is_known or job.graph in self._distrusted):
            by_size = sorted([*self._canaries, job], key=lambda canary: canary.size)
            self._canaries = by_size[:_CANARIES]

    def note_quiet_death(self) -> None:
        """Notes a quiet death, and finds a canary, if there is none yet, to look for its cause."""
        self._is_doubted = True
        self._restarts_at = time.monotonic() + _RESTART_SECONDS
        if not self._canaries and (job := self._last_computed):
            self._shim.retry(lambda: self._trial(job))

    def await_return(self) -> None:
        """Waits for this run's turn, and for a service in doubt. It may give the service up."""
        if not self.gone:
            self._is_doubted |= self._shim.retry(self._shim.take_turn)
            is_pinned = bool(self._launcher.accelerator.key)  # Else there's no service to wait for.
            if self._is_doubted and is_pinned and not self._returns():
                self.gone = (
                    "the accelerator's service died or hung, and stayed away for "
                    f"{WAIT_SECONDS.value} seconds. Reboot the phone, "
                    f"or raise {WAIT_SECONDS.variable}."
                )
            self._is_doubted = False
        if self.gone:
            raise DeviceLostError(self.gone)

    def confirm_declines(self, declined: Sequence[EncodedJob]) -> bool:
        """Whether the driver declines them all again, while it is seen to be alive.

        A job that kills the service makes all later ones seem declined. So they run in reverse,
        which asks about those before the service can be killed again.
        """
        self._is_doubted |= not (self._canaries or self._last_computed)
        self.await_return()
        known = self._canaries[0] if self._canaries else self._last_computed
        ends = [known] if known else []
        jobs = [*ends, *reversed(declined), *ends]
        outcomes = self._shim.retry(lambda: self._run(jobs))
        return len(outcomes) == len(jobs) and all(
            _was_taken(outcome) if job is known else outcome.status is Status.DECLINED
            for job, outcome in zip(jobs, outcomes, strict=True)
        )

    def try_alone(self, job: EncodedJob) -> Outcome:
        """Runs a job in trials, for as long as the service dies after it, and returns one of these:

        - CRASHED, if the service died after every trial.
        - The last trial's outcome with a `first_try`, if it was silent after all but that trial.
        - Otherwise, the last trial's outcome as it is.
        """
        if not self._launcher.backend.has_services:
            (outcome,) = self._run([job])
            return self.with_tombstones(outcome) if outcome.status in DEATHS else outcome
        trial, trials = self._trial(job), 1
        always_silent, services_always_crashed = trial.is_silent, trial.crashed_services
        while (always_silent or services_always_crashed) and trials < _TRIALS:
            if not self._vet_canary(_CONTROL_PER_TRIAL * trial.seconds):
                return self.try_alone(job)  # There is one canary fewer, so this ends.
            trial = self._trial(job)
            if always_silent and trials > 1 and not trial.is_silent:
                story = f"at {trial.outcome.stage}, in {trials} tries of {_TRIALS}: {_QUIET_DEATH}"
                return replace(trial.outcome, first_try=story)
            always_silent = always_silent and trial.is_silent
            services_always_crashed &= trial.crashed_services
            trials += 1
        if not (always_silent or services_always_crashed):
            return trial.outcome
        self._distrust(job)
        stage = trial.outcome.stage
        crash = Outcome(Status.CRASHED, stage, message=_QUIET_DEATH, crash=Crash.QUIET)
        return self.with_tombstones(with_log(crash, trial.outcome.log))

    def with_tombstones(self, outcome: Outcome) -> Outcome:
        return with_log(outcome, *self._tombstones().values())

    def crashed_services(self) -> set[str]:
        """Returns the services that have left a tombstone since the last launch."""
        return set(filter(self._launcher.backend.is_service, self._tombstones()))

    def _tombstones(self) -> dict[str, str]:
        """Returns the crash reports since the last launch that may bear on this accelerator."""
        found = self._shim.tombstones(self._launcher.backend).items()
        if self._launcher.accelerator.identity.kind is Kind.ANDROID_CPU:
            return {name: text for name, text in found if name.startswith(self._shim.path_of(""))}
        return {name: text for name, text in found if name not in self._ignored_programs}

    def _trial(self, job: EncodedJob) -> _Trial:
        """Runs a job first in a new process with a canary after it, and sees what survived."""
        self.await_return()
        # With no canary yet, the job runs twice. Silence then counts only if the first was taken.
        canary, began = self._canaries[0] if self._canaries else job, time.monotonic()
        outcome, *after = self._run([job, canary])
        if outcome.status in DEATHS:
            return _Trial(self.with_tombstones(outcome), time.monotonic() - began)
        is_silent = any(map(_is_silence, after)) and (canary is not job or _was_taken(outcome))
        # The service can restart before it is missed. But the canary may be what crashed.
        crashed = set() if any(o.status in DEATHS for o in after) else self.crashed_services()
        seconds = time.monotonic() - began
        if is_silent or crashed:
            self._restarts_at = time.monotonic() + _RESTART_SECONDS
        if any(map(_was_taken, after)) and not crashed:
            self.note_survival(job, outcome)
        else:
            self._is_doubted = True
        if outcome.stage is Stage.BUILD:  # The driver never saw it.
            return _Trial(outcome, seconds)
        return _Trial(outcome, seconds, is_silent, crashed)

    def _vet_canary(self, seconds: float) -> bool:
        """Runs a control, and returns whether the canary kept working. If not, it is dropped."""
        self.await_return()
        jobs, deadline = self._canaries[:1] * _CONTROL_JOBS, time.monotonic() + seconds
        while True:
            if not jobs:
                # Merely loading the runtime may be what crashes a service.
                self._launcher.wait(_LEAST_WAIT_SECONDS)
            elif not all(map(_was_taken, self._run(jobs))):
                self._is_doubted = True
                self._distrust(jobs[0])
                return False
            self._ignored_programs |= self.crashed_services()
            if time.monotonic() > deadline:
                self._canaries = self._canaries[1:] + self._canaries[:1]
                return True

    def _returns(self) -> bool:
        """Waits for the service, and returns whether it came back in time."""
        deadline = time.monotonic() + WAIT_SECONDS.value
        while time.monotonic() < deadline:
            if self._shim.retry(lambda: self._probe(self._canaries, deadline)):
                return True
            self._shim.pause(0.2)
        last_resorts = [*self._canaries, *self.waiting_jobs[:_CANARIES]]
        return self._shim.retry(lambda: self._probe(last_resorts, deadline))

    def _probe(self, jobs: Sequence[EncodedJob], deadline: float) -> bool:
        """Returns whether the service computes one of these jobs. It may drop canaries that fail.

        With no canary, the service counts as alive unless the runtime says that it is dead.
        """
        for job in jobs:
            if not self._canaries:
                break
            if self._wait(deadline) is False:
                return False
            outcome = self._launcher.run_aside([job])[0]
            if outcome.status is Status.COMPUTED:
                while self._canaries and self._canaries[0] is not job:
                    self._canaries = self._canaries[1:]  # It has just failed.
                return True
            if outcome.status is Status.CRASHED and outcome.crash is not Crash.SERVICE:
                self._distrust(job)
        if self._canaries:
            return False
        if (is_back := self._wait(deadline)) is None:  # Allow for a restart instead.
            self._shim.pause(self._restarts_at - time.monotonic())
        return is_back is not False

    def _wait(self, deadline: float) -> bool | None:
        """Has the runtime wait for the service, and returns whether that is alive by the deadline.

        It returns None if the runtime can't tell, as on Android 10, which has no call for this.
        """
        return self._launcher.wait(max(deadline - time.monotonic(), _LEAST_WAIT_SECONDS))

    def _run(self, jobs: Sequence[EncodedJob]) -> list[Outcome]:
        outcomes = self._launcher.run_aside(jobs)
        for job, outcome in zip(jobs, outcomes, strict=False):
            self.note(job, outcome)
        return outcomes

    def _distrust(self, job: EncodedJob) -> None:
        """Keeps a job's model from ever being a canary."""
        self._distrusted.add(job.graph)
        self._canaries = [each for each in self._canaries if each.graph is not job.graph]
        if self._last_computed and self._last_computed.graph is job.graph:
            self._last_computed = None


def with_log(outcome: Outcome, *more: str) -> Outcome:
    return replace(outcome, log="\n\n".join(filter(None, [outcome.log, *more])))


def _is_past_support(outcome: Outcome) -> bool:
    return outcome.stage in (Stage.COMPILE, Stage.EXECUTE)


def _was_taken(outcome: Outcome) -> bool:
    """Whether the driver supported the job and answered for it, if only with an error."""
    return _is_past_support(outcome) and outcome.status not in (*DEATHS, Status.LOST)


def _is_silence(outcome: Outcome) -> bool:
    """Whether the support query went as it does when the service is dead."""
    is_refused = outcome.status is Status.DECLINED or outcome.crash is Crash.SERVICE
    return outcome.stage is Stage.SUPPORT and is_refused
