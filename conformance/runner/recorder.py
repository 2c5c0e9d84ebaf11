"""Records a `run`, `fuzz` or `check` as it goes, and writes its reports however it ends."""

import logging
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

from conformance.errors import NO_MEMORY
from conformance.interrupts import interrupts_deferred
from conformance.investigate.explainer import Explainer
from conformance.investigate.hangs import HangGuard
from conformance.report.html import write_report
from conformance.report.junit import write_junit
from conformance.results import Header, Result, ResultWithEvidence, Run, RunWriter
from conformance.results.records import FORMAT_VERSION
from conformance.runner.options import RunOptions
from conformance.targets.protocol import Identity, Kind, Target
from conformance.version import __version__

_logger = logging.getLogger(__name__)

Progress: TypeAlias = Callable[[Result, int], None]
"""A Progress function gets each result, and the number of results that are expected in all."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came once results were being written. `run` has those, and its report."""

    def __init__(self, run: Run) -> None:
        self.run = run


def new_header(targets: Sequence[Identity], options: RunOptions, **extra_options: Any) -> Header:
    """Returns the header of a run that has no case yet."""
    return Header(
        format_version=FORMAT_VERSION,
        tool_version=__version__,
        started=datetime.now().astimezone().isoformat(timespec="seconds"),
        seed=options.seed,
        options=options.stored() | extra_options,
        targets=tuple(targets),
        cases=0,
    )


class Recorder:
    """A Recorder adds results to a run folder, and tells of progress towards `expected` results."""

    def __init__(self, writer: RunWriter, header: Header, progress: Progress | None) -> None:
        self.writer = writer
        self.run = Run(writer.folder, header)
        self.expected = 0
        self.counts = Counter({target.name: 0 for target in header.targets})
        self._ids: set[str] = set()
        self._progress, self._started = progress, time.monotonic()

    def add(self, judged: ResultWithEvidence) -> Result:
        """Stores a result, and returns it with the name of its evidence's folder."""
        result = self.writer.add(*judged)
        self.counts[result.target] += 1
        self._ids.add(result.id)
        if self._progress:
            self._progress(result, self.expected)
        return result

    def change_header(self, **changes: Any) -> None:
        self.run = Run(self.run.folder, replace(self.run.header, **changes))
        self.writer.write_header(self.run.header)

    def guard(self, target: Target, options: RunOptions) -> HangGuard:
        """Returns what runs batches on a target, and looks into its hangs on the way."""
        is_free = target.identity.kind is Kind.SIMULATED  # Its hangs take no time.
        seconds = 0 if is_free else options.explain_seconds(0)
        return HangGuard(target, Explainer(self.run, options.settings), seconds)

    def explain(
        self, targets: Sequence[Target], options: RunOptions, most_seconds: float = math.inf
    ) -> None:
        """Ends the cases, and explains their failures. The whole run may take `most_seconds`."""
        self.close(is_cut_off=False)
        taken = time.monotonic() - self._started
        if (seconds := options.explain_seconds(taken, most_seconds - taken)) > 0:
            Explainer(self.run, options.settings).explain_each(targets, seconds)

    def close(self, *, is_cut_off: bool) -> None:
        """Gives a run whose size wasn't known in advance the size that it has reached."""
        if self.run.header.is_unfinished:
            results = dict(self.counts)
            self.change_header(cases=len(self._ids), results=results, is_unfinished=is_cut_off)


@contextmanager
def record_run(
    out: Path | Run | None, header: Header, progress: Progress | None, junit: Path | None = None
) -> Iterator[Recorder]:
    """Records into a new folder, or into a run that is resumed, and then writes the reports.

    Ctrl-C ends the block but not the writing of the reports, and then raises Interrupted.
    """
    with RunWriter(out.folder, None) if isinstance(out, Run) else RunWriter(out, header) as writer:
        if isinstance(out, Run) and header.format_version < FORMAT_VERSION:
            writer.write_header(header)
        recorder, is_cut_off, is_interrupted = Recorder(writer, header, progress), True, False
        try:
            yield recorder
            is_cut_off = False
        except KeyboardInterrupt:
            is_interrupted = True
        except MemoryError:  # It was over no one case. The missing results tell the rest.
            _logger.warning("The run stops here: %s.", NO_MEMORY)
        try:
            with interrupts_deferred():
                recorder.close(is_cut_off=is_cut_off)
                write_report(recorder.run)
                if junit:
                    write_junit([recorder.run], junit)
        except KeyboardInterrupt:
            is_interrupted = True
    if is_interrupted:
        raise Interrupted(recorder.run)
