"""Carries out `conformance run`, from loading the cases to writing the report."""

import errno
import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from conformance.cases import Case, CaseFile, Selection, find_case_files
from conformance.errors import IncompleteError
from conformance.evaluate.verdict import REFERENCE
from conformance.results import ResultWithEvidence, Run, require_free
from conformance.results.baseline import load_baseline
from conformance.runner import resume
from conformance.runner.dispatch import dispatch
from conformance.runner.options import RunOptions
from conformance.runner.plan import RunPlan, saved_failures
from conformance.runner.recorder import Progress, new_header, record_run
from conformance.runner.spool import read_outlines, spool_cases, spool_files
from conformance.runner.workers import Workers
from conformance.temporary import temporary_folder


def run_cases(
    options: RunOptions,
    out: Path | Run | None,
    progress: Progress | None = None,
    cases: Sequence[Case] = (),
    junit: Path | None = None,
) -> Run:
    """Runs `cases`, or else those at the options' paths. `out` is a new folder or a run to resume.

    Nothing is run or written until every case has loaded and every device has answered.
    """
    if isinstance(out, Run):
        options = resume.options_for(out, options)
    else:
        require_free(out)
    baseline = load_baseline(options.baseline, has_sample=not options.modes)
    cases = cases or saved_failures(options)
    with _disk_full_errors(), ExitStack() as stack:
        spool = stack.enter_context(temporary_folder("cases"))
        workers = stack.enter_context(Workers(options.jobs))
        files = [] if cases else find_case_files(options.paths)
        refs, digest = (
            spool_cases(cases, spool) if cases else spool_files(files, options, workers, spool)
        )
        ids, is_selective = [ref.id for ref in refs], options.selection != Selection()
        baseline.anchor(ids, files=files if is_selective else ())
        baseline.locate(files or {CaseFile.of(ref.id, ref.location.file) for ref in refs})

        left_out: dict[str, str] = {}
        targets = stack.enter_context(options.open_targets(left_out))
        identities = [each.identity for each in targets] or [REFERENCE]
        plan = RunPlan(refs, identities, options)
        header = replace(
            plan.fill_in(new_header(identities, options)),
            digest=digest,
            left_out=left_out,
            unmatched_baseline=tuple(baseline.unmatched(ids, identities)),
        )
        if cases:  # No path would mean the bundled suites.
            del header.options["paths"]
        if isinstance(out, Run):
            resume.require_same_run(out, header)
            header = out.header

        with record_run(out, header, progress, junit) as recorder:
            recorder.writer.write_outlines(read_outlines(refs))
            done = resume.completed_keys(out, recorder.writer) if isinstance(out, Run) else set()
            for skip in list(plan.skips(baseline, done)):
                recorder.writer.add(skip, None)
                done.add((skip.target, skip.id, skip.mode))
            recorder.expected = sum(header.results.values()) - len(done)
            by_name = {each.name: each for each in identities}
            guards = [recorder.guard(target, options) for target in targets]
            with closing(dispatch(plan.tasks(done), guards, options, workers, spool)) as judged:
                for result, evidence in judged:
                    marked = baseline.marked(result, by_name[result.target], header)
                    recorder.add(ResultWithEvidence(marked, evidence))
                    del evidence  # It may be large.
            recorder.explain(targets, options, 60 * (options.minutes or math.inf))
        with suppress(KeyboardInterrupt):  # The run is whole, and the user tires of a stuck phone.
            stack.close()
    return recorder.run


@contextmanager
def _disk_full_errors() -> Iterator[None]:
    """Adds advice to the system's error for a full disk, which doesn't say which disk it is."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        raise IncompleteError(
            f"{error.strerror}. Make room for the run's folder and in {tempfile.gettempdir()} "
            "(TMPDIR names another). A run that has begun goes on by --resume."
        ) from None
