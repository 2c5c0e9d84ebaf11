"""One NNAPI device of a phone."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from conformance.runtimes.base import Stage
from conformance.targets.android.batch import encode_job
from conformance.targets.android.launching import Entry, Launcher
from conformance.targets.android.recovery import Recovery
from conformance.targets.android.shim import Shim
from conformance.targets.protocol import Identity, Job, Outcome, Status


class AndroidTarget:
    """The targets of one phone share its shim, so they take turns."""

    def __init__(self, identity: Identity, shim: Shim, accelerator: bytes) -> None:
        self.identity = identity
        self.shim = shim
        self.accelerator = accelerator  # Empty when unpinned.
        self._recovery = Recovery(Launcher(shim, accelerator))

    @property
    def gone(self) -> str:
        """Why every job from now on is LOST at once, with advice. Empty while there is hope."""
        return self._recovery.gone

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        prepared = [self._prepare(job, timeout) for job in jobs]
        entries = [item for item in prepared if isinstance(item, Entry)]
        with closing(self._recovery.run(entries)) as outcomes:
            for item in prepared:
                yield item if isinstance(item, Outcome) else next(outcomes)

    def _prepare(self, job: Job, timeout: float) -> Entry | Outcome:
        """The encoded job, or the outcome of one that can't be put to this NNAPI."""
        if reason := _why_unavailable(job, self.identity.runtime_level or 1):
            return _unsent(Status.UNAVAILABLE, reason)
        try:
            return Entry(job, encode_job(job), timeout)
        except ValueError as error:
            return _unsent(Status.LOST, str(error))


def _why_unavailable(job: Job, level: int) -> str:
    """Returns why a runtime of this feature level can't take the job, or "" if it can."""
    main = job.model.main
    if any(value is not None and value.size == 0 for value in job.inputs):
        return "NNAPI has no way to pass an input with no elements"
    if level < 3 and not all(output.is_fully_specified for output in main.output_operands):
        return "an output of unknown shape needs Android 10"
    # Android 8.1 crashes when it is told an input's shape, before any driver has the input.
    inputs = zip(main.input_operands, job.inputs, strict=True)
    if level < 2 and not all(value is None or each.is_fully_specified for each, value in inputs):
        return "an input of unknown shape needs Android 9"
    # Android 8.1's CTS demands a state with one slot fewer, and has no rank but 1.
    if level < 2 and "SVDF" in job.model.operation_names:
        return "SVDF as it is defined today needs Android 9"
    return ""


def _unsent(status: Status, message: str) -> Outcome:
    return Outcome(status, Stage.BUILD, message=message)
