"""A run, from its cases to its report."""

import errno
import logging
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeAlias

from conformance.cases import Case, Selection, find_case_files
from conformance.evaluate.expected import OUT_OF_MEMORY
from conformance.evaluate.verdict import REFERENCE
from conformance.interrupts import interrupts_deferred
from conformance.report.junit import write_junit
from conformance.results import Header, Result, Run, RunWriter, require_free, write_report
from conformance.results.baseline import load_baseline
from conformance.results.records import FORMAT_VERSION
from conformance.results.writer import WritingError
from conformance.runner.dispatch import dispatch, targets_of
from conformance.runner.options import RunOptions
from conformance.runner.plan import RunPlan, cases_without_files
from conformance.runner.resume import (
    completed_keys,
    on_same_devices,
    require_resumable,
    require_same_run,
)
from conformance.runner.spool import spool_cases, spool_files, spool_folder
from conformance.runner.workers import Workers
from conformance.targets.protocol import Identity
from conformance.version import __version__

_logger = logging.getLogger(__name__)

Progress: TypeAlias = Callable[[Result, int], None]
"""Called with each result, and the number of results that were due at the start."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came once results were being written. `run` has those, and its report."""

    def __init__(self, run: Run) -> None:
        self.run = run


def run_cases(
    options: RunOptions,
    out: Path | Run | None,
    progress: Progress | None = None,
    cases: Sequence[Case] = (),
    junit: Path | None = None,
) -> Run:
    """`out` is a new folder, or a run to resume. `cases` stand in for the options' paths.

    Nothing is run or written until every case has loaded and every device has answered.
    """
    if isinstance(out, Run):
        require_resumable(out)
        options = on_same_devices(out, options)
    else:
        require_free(out)
    baseline = load_baseline(options.baseline)
    cases = cases or cases_without_files(options)
    with _minding_the_disks(), ExitStack() as stack:
        spool = stack.enter_context(spool_folder())
        workers = stack.enter_context(Workers(options.jobs))
        files = [] if cases else find_case_files(options.paths)
        if cases:
            suite = spool_cases(cases, spool)
        else:
            suite = spool_files(files, options.seed, options.selection, workers, spool)
        ids, is_selective = [entry.id for entry in suite.entries], options.selection != Selection()
        baseline.anchor(ids, files=[file.prefix for file in files if is_selective])
        left_out: dict[str, str] = {}
        targets = stack.enter_context(targets_of(options, left_out))
        identities = {each.identity.name: each.identity for each in targets}
        identities = identities or {REFERENCE.name: REFERENCE}
        agenda = RunPlan(suite.entries, list(identities.values()), options)
        header = _header(tuple(identities.values()), agenda, suite.digest, options)
        if cases:  # No path would mean the bundled suites.
            del header.options["paths"]
        if isinstance(out, Run):
            require_same_run(out, header)
            header, writer = out.header, stack.enter_context(RunWriter(out.folder, None))
            done = completed_keys(out, writer)
        else:
            unmatched = tuple(baseline.unmatched(ids, header.targets))
            header = replace(header, left_out=left_out, unmatched_baseline=unmatched)
            writer, done = stack.enter_context(RunWriter(out, header)), set()
        run, due = Run(writer.folder, header), sum(header.results.values()) - len(done)
        is_interrupted = False
        try:
            for skip in list(agenda.skips(baseline, done)):
                writer.add(skip, None)
                done.add((skip.target, skip.id, skip.mode))
                due -= 1
            verdicts = dispatch(agenda.tasks(done), targets, options, workers, spool)
            for result, evidence in stack.enter_context(closing(verdicts)):
                marked = baseline.marked(result, identities[result.target])
                writer.add(marked, evidence)
                if progress:
                    progress(marked, due)
        except KeyboardInterrupt:
            is_interrupted = True
        except MemoryError:  # Not over any one case. The missing results tell the rest.
            _logger.warning("The run stops here: %s.", OUT_OF_MEMORY)
        with suppress(KeyboardInterrupt):  # One that is impatient with a stuck phone.
            stack.close()
        return finish(run, junit, is_interrupted=is_interrupted)


def finish(run: Run, junit: Path | None = None, *, is_interrupted: bool) -> Run:
    """Writes the reports of a run, even through an interrupt. Raises Interrupted after one."""
    try:
        with interrupts_deferred():
            write_report(run)
            if junit:
                write_junit([run], junit)
    except KeyboardInterrupt:
        is_interrupted = True
    if is_interrupted:
        raise Interrupted(run)
    return run


@contextmanager
def _minding_the_disks() -> Iterator[None]:
    """The system's error doesn't say which disk."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise WritingError(
            f"{error.strerror}. Make room for the run's folder and in {tempfile.gettempdir()} "
            "(TMPDIR names another). A run that has begun goes on by --resume."
        ) from None


def _header(
    targets: tuple[Identity, ...], agenda: RunPlan, digest: str, options: RunOptions
) -> Header:
    return replace(
        new_header(targets, options),
        cases=len(agenda.entries),
        results=agenda.result_counts(),
        digest=digest,
        ids_digest=agenda.ids_digest,
        omissions=tuple(agenda.omissions),
    )


def new_header(targets: Sequence[Identity], options: RunOptions) -> Header:
    """Of a run with no case yet."""
    return Header(
        format_version=FORMAT_VERSION,
        tool_version=__version__,
        started=datetime.now().astimezone().isoformat(timespec="seconds"),
        seed=options.seed,
        options=options.stored(),
        targets=tuple(targets),
        cases=0,
    )
