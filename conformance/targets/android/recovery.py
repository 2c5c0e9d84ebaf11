"""Runs a batch to its end through crashes and dropped links, and yields only sure outcomes.

An outcome is *held* until the driver takes the next job, which shows that its service survived.
It is *open* if the phone has to be asked again: a decline, a crash, a transient error, a lost job,
or what the backend wants to review. Open outcomes are *settled* once their process has ended,
mostly by running the job *alone*, which is first in a new process. An *interruption* is a process
that ended in the middle of a job, or another run's use of the phone. A service whose client has
vanished may abort some time later.

These rules hold:

- Every job gets exactly one outcome, in order.
- The shim stops itself between two jobs, a few seconds after an open outcome, so that a slow
  driver's outcomes still stream. We hang up on it only when the caller wants no more outcomes.
- A crash is final only when the job has crashed twice, at least once alone. A hang is final when
  the job was first in its process. If the second try goes well, `first_try` tells of the first,
  unless an earlier job or a reboot explains that.
- The first death of the service after an interruption is no job's fault. The job starts afresh.
- A dropped link is no job's fault either. A second reboot is.
- A batch runs and is settled within one turn on the phone, which ends with the service alive.
"""

import logging
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from conformance.runtimes.base import ErrorKind, Stage
from conformance.targets.android.adb.link import DeviceLostError, DisconnectedError, LinkError
from conformance.targets.android.backend import Pieces
from conformance.targets.android.driver_health import DEATHS, DriverHealth, with_log
from conformance.targets.android.shim.base import ATTEMPTS
from conformance.targets.android.shim.launcher import EncodedJob, Launcher, lost
from conformance.targets.protocol import Crash, Outcome, Status

_HOLD_SECONDS = 5.0  # So long after an open outcome, the shim begins no more jobs.
_HOLD_PER_CHECK = 10  # Or this many times as long as checking declines took, if that is longer.
_LONG_HOLD_SECONDS = 30.0  # The shim holds after any decline, though with no service none is open.
_TRANSIENT_PAUSES = (0.05, 0.2, 0.5)
_REBOOTED = "the phone rebooted, and did so again when this case ran alone"
_EXCUSED = (
    "A driver's process on %s died soon after a case was cut short, or after another run's turn. "
    "No case is blamed."
)

_logger = logging.getLogger(__name__)


@dataclass
class _Try:
    """A _Try is a job's outcome that is not yet final."""

    job: EncodedJob
    outcome: Outcome
    others: int = 0  # The jobs before it in its process.
    is_survived: bool = False  # The driver took the job right after it.

    @property
    def is_declined(self) -> bool:
        return self.outcome.status is Status.DECLINED


class Recovery:
    """Runs the batches of one accelerator."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._shim, self._backend = launcher, launcher.shim, launcher.backend
        self._health = DriverHealth(launcher)
        self._hold_seconds = _HOLD_SECONDS if self._backend.has_services else _LONG_HOLD_SECONDS

    @property
    def gone(self) -> str:
        return self._shim.gone or self._health.gone

    def run(self, jobs: Sequence[EncodedJob]) -> Generator[Outcome, None, None]:
        done = 0
        try:
            while done < len(jobs):
                with closing(self._launch(jobs, done)) as outcomes:
                    for outcome in outcomes:
                        done += 1
                        if done == len(jobs):
                            self._end_turn()
                        yield outcome
        except LinkError as error:
            self._end_turn()
            for _ in jobs[done:]:
                yield lost(error)

    def _is_open(self, outcome: Outcome) -> bool:
        """Whether the phone has to be asked again."""
        if outcome.status is Status.DECLINED and self._backend.has_services:
            return True
        is_unsure = outcome.status in (Status.CRASHED, Status.LOST)
        return is_unsure or bool(_transient_error(outcome)) or self._backend.needs_review(outcome)

    def _end_turn(self) -> None:
        with suppress(LinkError):
            if self._shim.has_turn:
                self._health.await_return()
        with suppress(LinkError):
            self._shim.end_turn()

    def _launch(self, jobs: Sequence[EncodedJob], first: int) -> Generator[Outcome, None, None]:
        """Yields the outcomes of one process: at least one, or else it raises LinkError."""
        if self.gone:
            raise DeviceLostError(self.gone)
        self._shim.retry(lambda: self._launcher.push(jobs))
        self._health.waiting_jobs = jobs[first:]
        self._health.await_return()
        reboots, index = self._shim.reboots, first
        held: list[_Try] = []
        is_open = is_disconnected = False
        try:
            with closing(self._launcher.stream(jobs, first, self._hold_seconds)) as events:
                for outcome in events:
                    if outcome:
                        held.append(_Try(jobs[index], outcome, index - first))
                        self._health.note(jobs[index], outcome)
                        index += 1
                        is_open |= self._is_open(outcome)
                    elif held:
                        held[-1].is_survived = True
                        self._health.note_survival(held[-1].job, held[-1].outcome)
                        if not is_open:
                            yield from (each.outcome for each in held)
                            held.clear()
        except DisconnectedError:
            is_disconnected = True
            with suppress(LinkError):  # What is held may need no phone.
                self._shim.restore()
        self._health.waiting_jobs = jobs[index:]
        yield from self._settled(held, reboots)
        if is_disconnected and index < len(jobs):
            yield self._finish(jobs[index], self._afresh(jobs[index], reboots))

    def _settled(self, held: list[_Try], reboots: int) -> Iterator[Outcome]:
        """Yields the final outcomes of what was held when a process ended."""
        link_error, has_died, has_culprit = None, False, False
        try:
            has_died = bool(held) and self._has_died_quietly(held)
        except LinkError as error:
            link_error = error
        # A support query may only be the first call to find the service dead.
        has_found_it_dead = any(each.outcome.crash is Crash.SERVICE for each in held[-1:])
        for each in held:
            is_suspect = (has_died and (each.is_declined or not each.is_survived)) or (
                has_found_it_dead and held[-1].others == each.others + 1 and not each.is_survived
            )
            try:
                if link_error:
                    raise link_error
                outcome = self._final(each, is_suspect, has_culprit, reboots)
                has_culprit |= outcome.status is Status.CRASHED
                yield self._finish(each.job, outcome)
            except LinkError as error:
                is_refusal = each.outcome.status in (Status.DECLINED, Status.FAILED)
                is_unsure = is_refusal and self._is_open(each.outcome)
                yield lost(error) if is_unsure else each.outcome

    def _has_died_quietly(self, held: list[_Try]) -> bool:
        """Whether the service died during these jobs, though none of their calls failed."""
        last = held[-1]
        if last.outcome.status in DEATHS:
            last.outcome = self._health.with_tombstones(last.outcome)
        if not self._backend.has_services:
            return False
        has_died = last.outcome.status not in DEATHS and bool(self._health.crashed_services())
        if declined := [each.job for each in held if each.is_declined]:
            self._health.await_return()
            began = time.monotonic()
            has_died |= not self._health.confirm_declines(declined)
            if not has_died:
                seconds = _HOLD_PER_CHECK * (time.monotonic() - began)
                self._hold_seconds = max(_HOLD_SECONDS, seconds)
        if has_died:
            self._health.note_quiet_death()
        return has_died

    def _final(self, first: _Try, is_suspect: bool, has_culprit: bool, reboots: int) -> Outcome:
        """Returns a held job's outcome, after running the job again if that is in doubt."""
        status = first.outcome.status
        if status is Status.CRASHED and not (has_culprit and first.outcome.crash is Crash.SERVICE):
            return self._confirm(first, reboots)
        if status is Status.TIMED_OUT and first.others:
            return self._confirm(first, reboots)
        if status in (Status.LOST, Status.CRASHED) or (is_suspect and status not in DEATHS):
            return self._afresh(first.job, self._shim.reboots)
        return first.outcome

    def _afresh(self, job: EncodedJob, reboots: int, may_excuse: bool = True) -> Outcome:
        """Runs a job alone as if for the first time, so a crash has yet to be confirmed."""
        outcome = self._alone(job, reboots)
        if outcome.status is Status.CRASHED and outcome.crash not in (Crash.QUIET, Crash.REBOOT):
            return self._confirm(_Try(job, outcome), reboots, may_excuse)
        return outcome

    def _confirm(self, first: _Try, reboots: int, may_excuse: bool = True) -> Outcome:
        """Runs a job that crashed or hung again, alone."""
        if may_excuse and first.outcome.crash is Crash.SERVICE and self._shim.take_interruption():
            outcome = self._afresh(first.job, self._shim.reboots, may_excuse=False)
            if outcome.status is not Status.CRASHED:
                _logger.warning(_EXCUSED, self._shim.serial)
            return outcome
        second = self._alone(first.job, self._shim.reboots)
        if second.status is Status.LOST:
            return first.outcome
        # A phone that shuts down stops its services first.
        if second.status in DEATHS or self._shim.reboots != reboots:
            return replace(second, log=second.log or first.outcome.log)
        place = {0: "first in its process", 1: "after 1 other case"}.get(
            first.others, f"after {first.others:,} other cases"
        )
        story = f"at {first.outcome.stage}, {place}: {first.outcome.message}"
        return with_log(replace(second, first_try=story), first.outcome.log)

    def _finish(self, job: EncodedJob, outcome: Outcome) -> Outcome:
        def run(data: Pieces) -> Outcome:
            return self._shim.retry(lambda: self._launcher.run_aside([job._replace(data=data)]))[0]

        outcome = self._retry_transients(job, outcome)
        needs_review = self._backend.needs_review(outcome)
        return self._backend.review(job.source, outcome, run) if needs_review else outcome

    def _retry_transients(self, job: EncodedJob, outcome: Outcome) -> Outcome:
        for retries, seconds in enumerate(_TRANSIENT_PAUSES):
            error = _transient_error(outcome)
            # An endless loop rightly misses its deadline, and takes seconds to do so each time.
            is_retried = retries and error is ErrorKind.MISSED_DEADLINE
            if not error or (is_retried and self._backend.may_miss_deadline(job.source)):
                break
            self._shim.pause(seconds)
            again = self._afresh(job, self._shim.reboots)
            outcome = replace(again, first_try=outcome.first_try or again.first_try)
        return outcome

    def _alone(self, job: EncodedJob, reboots: int) -> Outcome:
        """Runs a job alone. A second reboot since the count `reboots` makes it a crash."""
        for _ in range(ATTEMPTS):
            try:
                return self._health.try_alone(job)
            except DisconnectedError as error:
                cut, stage = error, self._launcher.last_stage
            self._shim.restore()
            if self._shim.reboots - reboots > 1:
                # Its last records may have gone down with the phone.
                stage = stage if stage and stage is not Stage.BUILD else Stage.SUPPORT
                return Outcome(Status.CRASHED, stage, message=_REBOOTED, crash=Crash.REBOOT)
        outcome = lost(f"the link to the phone dropped each time that this case ran: {cut}")
        self._health.note(job, outcome)  # The next job waits until the shim runs at all.
        return outcome


def _transient_error(outcome: Outcome) -> ErrorKind | None:
    errors = [outcome.error, *(repeat.error for repeat in outcome.repeats)]
    return next((error.kind for error in errors if error and error.kind.is_transient), None)
