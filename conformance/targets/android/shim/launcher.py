"""Runs jobs on one accelerator: pushes them as a batch, launches the shim and reads outcomes."""

import math
import struct
import tempfile
from collections.abc import Generator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from conformance.model import Graph
from conformance.runtimes.base import Stage
from conformance.targets.android.adb.link import DeviceLostError, DisconnectedError, LinkError
from conformance.targets.android.backend import Accelerator, Backend, Pieces
from conformance.targets.android.shim.base import Shim
from conformance.targets.android.shim.outcome import STATUSES, OutcomeReader
from conformance.targets.android.shim.records import PROTOCOL_VERSION, ProtocolError, RecordKind
from conformance.targets.protocol import Job, Outcome, Status

_MAX_MILLISECONDS = 2**32 - 1


class EncodedJob(NamedTuple):
    """An EncodedJob is a job with the bytes that the shim reads for it, and its time limit."""

    source: Job
    data: Pieces
    timeout: float

    @property
    def graph(self) -> Graph:
        return self.source.model.main

    @property
    def size(self) -> int:
        return sum(map(len, self.data))


class Launcher:
    """A Launcher raises DisconnectedError if the link drops. Other failures give LOST outcomes."""

    def __init__(self, shim: Shim, backend: Backend, accelerator: Accelerator) -> None:
        self.shim, self.backend, self.accelerator = shim, backend, accelerator
        self._last_reader: OutcomeReader | None = None

    @property
    def last_stage(self) -> Stage | None:
        """How far the last job of the latest launch got, or None if the runtime never had it."""
        return self._last_reader.stage if self._last_reader else None

    def push(self, jobs: Sequence[EncodedJob], name: str = "batch") -> None:
        """Copies the jobs to a file on the phone, unless they are there already."""
        self._last_reader = None
        if self.shim.contents.get(name) is jobs:
            return
        try:
            with tempfile.TemporaryDirectory() as folder:
                local = Path(folder, name)
                with local.open("wb") as file:
                    write_batch(file, self.accelerator.key, [job.data for job in jobs])
                self.shim.push(local, name)
        except OSError as error:
            raise LinkError(
                f"can't write the batch on this computer ({error}). "
                "Free some space in its temporary folder."
            ) from None
        self.shim.contents[name] = jobs

    def stream(
        self,
        jobs: Sequence[EncodedJob],
        first: int,
        hold_seconds: float = math.inf,
        name: str = "batch",
    ) -> Generator[Outcome | None, None, None]:
        """Yields outcomes from job `first` on, while one process lasts, and at least one.

        None comes in between as soon as the driver has said that it supports the next job. The
        process begins no job later than `hold_seconds` after one that didn't succeed.
        """
        self.push(jobs, name)
        limits = map(_milliseconds, (jobs[first].timeout, hold_seconds))
        arguments = (self.shim.path_of(name), str(first), *limits)
        index, reader = first, None
        try:
            with self.shim.launch(self.backend, "run", *arguments) as records:
                while index < len(jobs) and not records.ended:
                    if (record := records.read()).kind == RecordKind.END:
                        runtime = self.backend.runtime.name
                        raise LinkError(f"{record.exit_status()} before {runtime} had the model")
                    if record.kind != RecordKind.JOB or record.words(1) != (index,):
                        raise ProtocolError("a record is out of place")
                    job = jobs[index]
                    reader = OutcomeReader(records, self.backend, job.source, job.timeout)
                    self._last_reader = reader
                    yield from reader.read()
                    index, reader = index + 1, None
        except (DisconnectedError, DeviceLostError):
            raise
        except LinkError as error:
            if reader:
                yield reader.outcome(Status.LOST, str(error))
            elif index == first:  # Otherwise it stopped between two jobs, and neither is affected.
                yield lost(error)

    def run_aside(self, jobs: Sequence[EncodedJob]) -> list[Outcome]:
        """Runs jobs in a process of their own, and leaves the batch on the phone as it is."""
        return [outcome for outcome in self.stream(jobs, 0, name="aside") if outcome]

    def wait(self, seconds: float) -> bool | None:
        """Returns whether the driver is alive within this time, or None if there is no telling."""
        arguments = (self.accelerator.key, _milliseconds(seconds))
        try:
            with self.shim.launch(self.backend, "wait", *arguments) as records:
                record = records.read()
            if record.kind == RecordKind.END:
                return False if record.exit_status().timed_out else None
            # LOST means that the runtime no longer lists the accelerator.
            status = STATUSES.get(record.words(1)[0])
            return status is Status.COMPUTED if status in (Status.COMPUTED, Status.LOST) else None
        except (DisconnectedError, DeviceLostError):
            raise
        except LinkError:
            return None


def write_batch(file: BinaryIO, accelerator: bytes, jobs: Sequence[Pieces]) -> None:
    """Writes a batch file, as device/README.md describes it."""
    file.write(struct.pack("<II", PROTOCOL_VERSION, len(accelerator)) + accelerator)
    file.write(struct.pack("<I", len(jobs)))
    for job in jobs:
        file.writelines((struct.pack("<I", sum(map(len, job))), *job))


def lost(reason: object) -> Outcome:
    return Outcome(Status.LOST, Stage.BUILD, message=str(reason))


def _milliseconds(seconds: float) -> str:
    return str(math.ceil(min(seconds * 1000, _MAX_MILLISECONDS)))
