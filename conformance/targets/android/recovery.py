"""Runs a batch to its end, whatever befalls it, and lets out an outcome only once it is sure."""

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from conformance.targets.android.launching import Entry, Launcher, lost
from conformance.targets.android.link import CutError, LinkError
from conformance.targets.android.service import (
    DEATHS,
    Service,
    names_a_driver,
    with_log,
    with_tombstones,
)
from conformance.targets.android.shim import ATTEMPTS
from conformance.targets.protocol import Outcome, Stage, Status

_HOLD_SECONDS = 5.0  # Then the shim is stopped, so that a slow driver's outcomes still stream.
_HOLD_PER_CHECK = 10  # Or this many times as long as checking declines took, if that is longer.
_TRANSIENT_PAUSES = (0.05, 0.2, 0.5)
_LOOP_TIMEOUT = "MISSED_DEADLINE_TRANSIENT"


@dataclass
class _Try:
    entry: Entry
    outcome: Outcome
    others: int  # The jobs before it in its process.
    is_survived: bool = False  # The driver took the job right after it.

    @property
    def is_declined(self) -> bool:
        return self.outcome.status is Status.DECLINED

    @property
    def is_open(self) -> bool:
        """The phone has to be asked again."""
        is_unsure = self.outcome.status in (Status.DECLINED, Status.CRASHED, Status.LOST)
        return is_unsure or bool(_transient_error(self.outcome))


class Recovery:
    """For one accelerator, across its batches."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher, self._shim = launcher, launcher.shim
        self._service = Service(launcher)
        self._hold_seconds = _HOLD_SECONDS

    @property
    def gone(self) -> str:
        return self._shim.connection.gone or self._service.gone

    def run(self, entries: Sequence[Entry]) -> Generator[Outcome, None, None]:
        done = 0
        try:
            while done < len(entries):
                with closing(self._launch(entries, done)) as outcomes:
                    for outcome in outcomes:
                        done += 1
                        yield outcome
        except LinkError as error:
            for _ in entries[done:]:
                yield lost(error)

    def _launch(self, entries: Sequence[Entry], first: int) -> Generator[Outcome, None, None]:
        """At least one outcome, or LinkError. Each is held until the driver shows life after it."""
        self._service.await_return()
        self._shim.persist(lambda: self._launcher.push(entries))
        reboots, index = self._shim.connection.reboots, first
        held: list[_Try] = []
        open_since, is_cut = None, False
        try:
            with closing(self._launcher.stream(entries, first)) as events:
                for outcome in events:
                    if outcome:
                        held.append(_Try(entries[index], outcome, index - first))
                        self._service.note(entries[index], outcome)
                        index += 1
                        if open_since and time.monotonic() - open_since > self._hold_seconds:
                            break
                        if not open_since and held[-1].is_open:
                            open_since = time.monotonic()
                    elif held:
                        held[-1].is_survived = True
                        self._service.note_survival(held[-1].entry, held[-1].outcome)
                        if not open_since:
                            yield from (each.outcome for each in held)
                            held.clear()
        except CutError:
            is_cut = True
            with suppress(LinkError):  # What is held may need no phone.
                self._shim.restore()
        yield from self._settled(held, reboots)
        if is_cut and index < len(entries):
            yield self._past_transients(entries[index], self._alone(entries[index], reboots))

    def _settled(self, held: list[_Try], reboots: int) -> Iterator[Outcome]:
        trouble, has_died = None, False
        try:
            has_died = bool(held) and self._has_died_quietly(held)
        except LinkError as error:
            trouble = error
        for each in held:
            try:
                if trouble:
                    raise trouble
                yield self._past_transients(each.entry, self._final(each, has_died, reboots))
            except LinkError as error:
                is_unsure = each.is_open and each.outcome.status in (Status.DECLINED, Status.FAILED)
                yield lost(error) if is_unsure else each.outcome

    def _has_died_quietly(self, held: list[_Try]) -> bool:
        tombstones, last = self._shim.tombstones(), held[-1]
        if last.outcome.status in DEATHS:
            last.outcome = with_tombstones(last.outcome, tombstones)
        has_died = last.outcome.status not in DEATHS and names_a_driver(tombstones)
        if declined := [each.entry for each in held if each.is_declined]:
            self._service.await_return()
            began = time.monotonic()
            has_died |= not self._service.upholds(declined)
            if not has_died:
                seconds = _HOLD_PER_CHECK * (time.monotonic() - began)
                self._hold_seconds = max(_HOLD_SECONDS, seconds)
        if has_died:
            self._service.note_death()
        return has_died

    def _final(self, first: _Try, has_died: bool, reboots: int) -> Outcome:
        status = first.outcome.status
        if status is Status.CRASHED and first.others:
            return self._retry_crash(first, reboots)
        is_suspect = status not in DEATHS and (first.is_declined or not first.is_survived)
        if status is Status.LOST or (has_died and is_suspect):
            return self._alone(first.entry, self._shim.connection.reboots)
        return first.outcome

    def _retry_crash(self, first: _Try, reboots: int) -> Outcome:
        second = self._alone(first.entry, self._shim.connection.reboots)
        if second.status is Status.LOST:
            return first.outcome
        # A phone that shuts down stops its services first.
        if second.status is Status.CRASHED or self._shim.connection.reboots != reboots:
            return second
        others = "1 other case" if first.others == 1 else f"{first.others:,} other cases"
        story = f"at {first.outcome.stage}, after {others}: {first.outcome.message}"
        return with_log(replace(second, first_try=story), first.outcome.log)

    def _past_transients(self, entry: Entry, outcome: Outcome) -> Outcome:
        for retries, seconds in enumerate(_TRANSIENT_PAUSES):
            error = _transient_error(outcome)
            # An endless loop rightly ends so, after two seconds each time.
            may_be_endless = error == _LOOP_TIMEOUT and "WHILE" in entry.job.model.operation_names
            if not error or (may_be_endless and retries):
                break
            self._shim.connection.pause(seconds)
            again = self._alone(entry, self._shim.connection.reboots)
            outcome = replace(again, first_try=outcome.first_try)
        return outcome

    def _alone(self, entry: Entry, reboots: int) -> Outcome:
        """A second reboot since that count is the job's doing. A dropped link never is."""
        for _ in range(ATTEMPTS):
            try:
                return self._service.try_alone(entry)
            except CutError as error:
                cut, stage = error, self._launcher.last_stage
            self._shim.restore()
            if self._shim.connection.reboots - reboots > 1:
                # Its last records may have gone down with the phone.
                stage = stage if stage and stage is not Stage.BUILD else Stage.SUPPORT
                message = "the phone rebooted, and did so again when this case ran alone"
                return Outcome(Status.CRASHED, stage, message=message)
        outcome = lost(f"the link to the phone dropped each time that this case ran: {cut}")
        self._service.note(entry, outcome)  # The next job waits until the shim runs at all.
        return outcome


def _transient_error(outcome: Outcome) -> str:
    errors = [outcome.error, *(repeat.error for repeat in outcome.repeats)]
    return next((error for error in errors if error.endswith("_TRANSIENT")), "")
