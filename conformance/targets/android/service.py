"""Tells whether a vendor's service is alive. A dead one supports nothing, and gives no error.

So a decline counts only if the driver still takes a *witness*: a small job that it computed.
"""

import time
from collections.abc import Sequence
from dataclasses import replace

from conformance.targets.android.connection import WAIT_SECONDS
from conformance.targets.android.launching import Entry, Launcher
from conformance.targets.android.link import GoneError
from conformance.targets.android.tombstones import Tombstone
from conformance.targets.protocol import Outcome, Stage, Status

DEATHS = (Status.CRASHED, Status.TIMED_OUT)
_LEAST_WAIT_SECONDS = 2.0  # Loading NNAPI comes out of it.


class Service:
    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._shim = launcher, launcher.shim
        self._witness: Entry | None = None
        self._last_computed: Entry | None = None  # It may be what kills the service.
        self._is_doubted = False
        self.gone = ""

    def note(self, entry: Entry, outcome: Outcome) -> None:
        if outcome.status is Status.COMPUTED:
            self._last_computed = entry
        elif outcome.status in (*DEATHS, Status.LOST):
            self._is_doubted = True  # After a hang it may be stuck, and fail the jobs that follow.

    def note_survival(self, entry: Entry, outcome: Outcome) -> None:
        """The driver took the job that came right after this one."""
        is_smaller = not self._witness or len(entry.encoded) < len(self._witness.encoded)
        if outcome.status is Status.COMPUTED and is_smaller:
            self._witness = entry

    def await_return(self) -> None:
        """Costs nothing unless something has gone wrong. Raises GoneError past the limit."""
        deadline = time.monotonic() + WAIT_SECONDS.value
        while self._is_doubted and self._launcher.accelerator and not self.gone:
            if self._shim.persist(lambda: self._answers(deadline)):
                self._is_doubted = False
            elif time.monotonic() < deadline:
                self._shim.connection.pause(0.2)
            else:
                self.gone = (
                    "the accelerator's service died or hung, and stayed away for "
                    f"{WAIT_SECONDS.value} seconds. Reboot the phone and use --resume, "
                    f"or raise {WAIT_SECONDS.variable}."
                )
        if self.gone:
            raise GoneError(self.gone)

    def upholds(self, declined: Sequence[Entry]) -> bool:
        """Whether the driver declines them all again, while it is seen to be alive.

        They go backwards, so those that a death hid come before the one that caused it.
        """
        known = self._witness or self._last_computed
        ends = [known] if known else []
        self._is_doubted |= not known
        self.await_return()
        entries = [*ends, *reversed(declined), *ends]
        outcomes = self._shim.persist(lambda: self._launcher.run_aside(entries))
        for entry, outcome in zip(entries, outcomes, strict=False):
            self.note(entry, outcome)
        return len(outcomes) == len(entries) and all(
            _was_taken(outcome) if entry is known else outcome.status is Status.DECLINED
            for entry, outcome in zip(entries, outcomes, strict=True)
        )

    def note_death(self) -> None:
        """Also finds a witness, if there is none yet, to tell which job it was."""
        self._is_doubted = True
        if not self._witness and (entry := self._last_computed):
            self._shim.persist(lambda: self.try_alone(entry))

    def try_alone(self, entry: Entry) -> Outcome:
        """First in a new process, with the service alive. CRASHED if it is dead afterwards."""
        self.await_return()
        witness = self._witness
        outcome, *after = self._launcher.run_aside([entry, witness or entry])
        tombstones = self._shim.tombstones()
        self.note(entry, outcome)
        if outcome.status in DEATHS:
            return with_tombstones(outcome, tombstones)
        is_silent = any(map(_is_silence, after)) and bool(witness or _was_taken(outcome))
        # It can restart before it is missed. But the witness may be what crashed.
        has_tombstone = names_a_driver(tombstones) and not any(o.status in DEATHS for o in after)
        if outcome.stage is not Stage.BUILD and (is_silent or has_tombstone):
            self._is_doubted = True
            message = "the driver's process died on this model, though no call failed"
            crash = Outcome(Status.CRASHED, outcome.stage, message=message, log=outcome.log)
            return with_tombstones(crash, tombstones)
        if any(map(_was_taken, after)):
            self.note_survival(entry, outcome)
        else:
            self._is_doubted = True
        return outcome

    def _answers(self, deadline: float) -> bool:
        has_returned = self._launcher.wait(max(deadline - time.monotonic(), _LEAST_WAIT_SECONDS))
        if not (has_returned and self._witness):
            return has_returned
        return _was_taken(self._launcher.run_aside([self._witness])[0])


def names_a_driver(tombstones: Sequence[Tombstone]) -> bool:
    return any(tombstone.is_of_a_driver for tombstone in tombstones)


def with_tombstones(outcome: Outcome, tombstones: Sequence[Tombstone]) -> Outcome:
    return with_log(outcome, *(tombstone.text for tombstone in tombstones))


def with_log(outcome: Outcome, *more: str) -> Outcome:
    return replace(outcome, log="\n\n".join(filter(None, [outcome.log, *more])))


def _was_taken(outcome: Outcome) -> bool:
    is_past_support = outcome.stage in (Stage.COMPILE, Stage.EXECUTE)
    return is_past_support and outcome.status not in (*DEATHS, Status.LOST)


def _is_silence(outcome: Outcome) -> bool:
    return outcome.stage is Stage.SUPPORT and outcome.status in (Status.DECLINED, Status.CRASHED)
