"""One process of the shim for one accelerator: pushes its jobs, and reads what became of them."""

import math
import tempfile
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from conformance.runtimes.base import Stage
from conformance.targets.android.batch import write_batch
from conformance.targets.android.ending import Ending
from conformance.targets.android.link import CutError, GoneError, LinkError
from conformance.targets.android.outcome import OutcomeReader
from conformance.targets.android.records import GarbledError, RecordKind
from conformance.targets.android.reply import Reply
from conformance.targets.android.shim import Shim
from conformance.targets.protocol import Job, Outcome, Status

_MAX_MILLISECONDS = 2**32 - 1
_OK = 0  # A status in device/src/protocol.h.
_UNLISTED = "no longer lists"  # From device/src/devices.c.


class Entry(NamedTuple):
    job: Job
    encoded: bytes
    timeout: float


class Launcher:
    """Raises CutError where the link drops. A shim that refuses or makes no sense gives LOST."""

    def __init__(self, shim: Shim, accelerator: bytes) -> None:
        self.shim = shim
        self.accelerator = accelerator  # Empty when unpinned.
        self._reply: Reply | None = None

    @property
    def last_stage(self) -> Stage | None:
        """The last that was heard of the latest batch. None if no job began."""
        return self._reply.stage if self._reply else None

    def push(self, entries: Sequence[Entry], name: str = "batch") -> None:
        self._reply = None
        if self.shim.contents.get(name) is entries:
            return
        try:
            with tempfile.TemporaryDirectory() as folder:
                local = Path(folder, name)
                with local.open("wb") as file:
                    write_batch(file, self.accelerator, [entry.encoded for entry in entries])
                self.shim.push(local, name)
        except OSError as error:
            raise LinkError(
                f"can't write the batch on this computer ({error}). "
                "Free some space in its temporary folder."
            ) from None
        self.shim.contents[name] = entries

    def stream(
        self,
        entries: Sequence[Entry],
        first: int,
        hold_seconds: float = math.inf,
        name: str = "batch",
    ) -> Generator[Outcome | None, None, None]:
        """Outcomes from job `first` on, while one process lasts, and at least one.

        None comes in between as soon as the driver has said that it supports the next job. The
        process begins no job later than `hold_seconds` after one that didn't succeed.
        """
        self.push(entries, name)
        limits = map(_milliseconds, (entries[first].timeout, hold_seconds))
        arguments = (self.shim.path_of(name), str(first), *limits)
        index, reader = first, None
        try:
            with self.shim.launch_in_turn("run", *arguments) as reply:
                self._reply = reply
                while index < len(entries) and not reply.ended:
                    _await_job(reply, index)
                    reader = OutcomeReader(entries[index].job, entries[index].timeout)
                    if reply.reaches_compiling():
                        yield None
                    yield reader.read(reply)
                    index, reader = index + 1, None
                with suppress(LinkError):
                    reply.finish()
        except (CutError, GoneError):
            raise
        except LinkError as error:
            if reader:
                yield reader.lost(str(error))
            elif index == first:  # Otherwise it stopped between two jobs, and neither is affected.
                yield lost(error)

    def run_aside(self, entries: Sequence[Entry]) -> list[Outcome]:
        """In a process of their own, which leaves the batch where it is."""
        with closing(self.stream(entries, 0, name="aside")) as outcomes:
            return [outcome for outcome in outcomes if outcome]

    def wait(self, seconds: float) -> bool | None:
        """Whether the driver is there, or came back in time. None where NNAPI can't tell."""
        try:
            with self.shim.launch_in_turn(
                "wait", self.accelerator, _milliseconds(seconds)
            ) as reply:
                while (record := reply.read()).kind not in (RecordKind.DONE, RecordKind.END):
                    pass
                with suppress(LinkError):
                    reply.finish()
                if record.kind == RecordKind.DONE:
                    return True if record.words(1) == (_OK,) else None
                return False if Ending(*record.words(2)).timed_out else None
        except (CutError, GoneError):
            raise
        except LinkError as error:
            return False if _UNLISTED in str(error) else None


def lost(reason: object) -> Outcome:
    return Outcome(Status.LOST, Stage.BUILD, message=str(reason))


def _milliseconds(seconds: float) -> str:
    return str(math.ceil(min(seconds * 1000, _MAX_MILLISECONDS)))


def _await_job(reply: Reply, index: int) -> None:
    record = reply.read()
    if record.kind == RecordKind.LOG:
        record = reply.read()
    if record.kind == RecordKind.END:
        raise LinkError(f"{Ending(*record.words(2))} before NNAPI had the model")
    if record.kind != RecordKind.JOB or record.words(1) != (index,):
        raise GarbledError("a record is out of place")
