"""One NNAPI device of a phone: push a batch, run it, and run the rest again after a crash."""

import math
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from conformance.targets.android.batch import encode_job, write_batch
from conformance.targets.android.ending import Ending
from conformance.targets.android.link import LinkError
from conformance.targets.android.outcome import OutcomeReader
from conformance.targets.android.records import GarbledError, RecordKind, RecordReader
from conformance.targets.android.shim import Shim
from conformance.targets.protocol import Identity, Job, Outcome, Stage, Status

_FIRST_LEVEL_WITH_OUTPUT_SHAPES = 3
_MAX_MILLISECONDS = 2**32 - 1


@dataclass(frozen=True)
class AndroidTarget:
    """The targets of one phone share its shim, so they take turns."""

    identity: Identity
    shim: Shim
    accelerator: bytes  # Empty when unpinned.

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        prepared = [self._prepare(job) for job in jobs]
        encoded = [item for item in prepared if isinstance(item, bytes)]
        sent = [job for job, item in zip(jobs, prepared, strict=True) if isinstance(item, bytes)]
        with closing(self._replay(sent, encoded, timeout)) as outcomes:
            for item in prepared:
                yield item if isinstance(item, Outcome) else next(outcomes)

    def _prepare(self, job: Job) -> bytes | Outcome:
        """The encoded job, or the outcome of one that can't be put to this NNAPI."""
        if any(value is not None and value.size == 0 for value in job.inputs):
            return _unsent(Status.UNAVAILABLE, "NNAPI has no way to pass an input with no elements")
        if self.identity.runtime_level < _FIRST_LEVEL_WITH_OUTPUT_SHAPES and not all(
            output.is_fully_specified for output in job.model.main.output_operands
        ):
            return _unsent(Status.UNAVAILABLE, "an output of unknown shape needs Android 10")
        try:
            return encode_job(job)
        except ValueError as error:
            return _unsent(Status.LOST, str(error))

    def _replay(
        self, jobs: list[Job], encoded: list[bytes], timeout: float
    ) -> Generator[Outcome, None, None]:
        done = 0
        try:
            batch = self._push(encoded)
            pushes = self.shim.pushes
            while done < len(jobs):
                if self.shim.pushes != pushes:  # The file now holds other jobs.
                    raise LinkError("a later run on this phone replaced this one")
                with closing(self._launch(batch, jobs, done, timeout)) as outcomes:
                    for outcome in outcomes:
                        done += 1
                        yield outcome
        except LinkError as error:
            for _ in jobs[done:]:
                yield _unsent(Status.LOST, str(error))

    def _push(self, encoded: list[bytes]) -> str:
        try:
            with tempfile.TemporaryDirectory() as folder:
                local = Path(folder, "batch")
                with local.open("wb") as file:
                    write_batch(file, self.accelerator, encoded)
                return self.shim.push(local, "batch")
        except OSError as error:
            raise LinkError(f"can't write the batch on this computer: {error}") from None

    def _launch(
        self, batch: str, jobs: list[Job], first: int, timeout: float
    ) -> Generator[Outcome, None, None]:
        """Outcomes from job `first` on, while one shim lasts: at least one, or LinkError."""
        milliseconds = math.ceil(min(timeout * 1000, _MAX_MILLISECONDS))
        with self.shim.launch("run", batch, str(first), str(milliseconds)) as records:
            for index in range(first, len(jobs)):
                try:
                    _await_job(records, index)
                except LinkError:
                    if index == first:
                        raise
                    return  # It stopped between two jobs, so neither is affected.
                reader = OutcomeReader(jobs[index], timeout)
                try:
                    outcome = reader.read(records)
                except LinkError as error:
                    outcome = reader.lost(str(error))
                    break
                if records.ended:
                    break
                if index == len(jobs) - 1:
                    with suppress(LinkError):
                        records.finish()
                    break
                yield outcome
        yield outcome  # Only now, since the caller needn't ask again after its last.


def _await_job(records: RecordReader, index: int) -> None:
    record = records.read()
    if record.kind == RecordKind.LOG:
        record = records.read()
    if record.kind == RecordKind.END:
        raise LinkError(f"{Ending(*record.words(2))} before NNAPI had the model")
    if record.kind != RecordKind.JOB or record.words(1) != (index,):
        raise GarbledError("a record is out of place")


def _unsent(status: Status, message: str) -> Outcome:
    return Outcome(status, Stage.BUILD, message=message)
