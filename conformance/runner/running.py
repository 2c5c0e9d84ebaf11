"""A run, from its cases to its report."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from conformance import limits
from conformance.cases import Case, Selection, find_case_files
from conformance.errors import UsageError
from conformance.results import Header, Result, Run, RunWriter, require_free, write_report
from conformance.results.records import FORMAT_VERSION
from conformance.runner import verdicts
from conformance.runner.answers import Answer, answer
from conformance.runner.suite import Chunk, Suite, spool_cases, spool_files
from conformance.runner.workers import Workers
from conformance.targets.protocol import Identity, Kind, Target
from conformance.version import __version__

Progress: TypeAlias = Callable[[Result, int], None]
"""Called with each result, and the number of results that the run will have."""

AHEAD = 2
"""Batches that each process may finish before they are needed."""


@dataclass(frozen=True)
class RunOptions:
    devices: Sequence[str] = ()
    accelerators: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    tolerance: Literal["bounds", "cts"] | None = None
    seed: int = 0
    timeout: float = 60
    jobs: int = 1
    transport: str = "auto"
    nnapi_library: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.timeout <= 10**6:
            raise UsageError("--timeout must be above 0, and at most 1,000,000 seconds")
        for name in (*self.devices, *self.accelerators, self.nnapi_library or ""):
            if not name.isprintable():
                raise UsageError(f"{name!a} holds a character that no such name has")
        limits.check_settings()
        if not self.devices and (self.accelerators or self.nnapi_library):
            raise UsageError("--accelerator and --nnapi-library need a --device")


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came once results were being written. `run` has those, and its report."""

    def __init__(self, run: Run) -> None:
        self.run = run


class _Prepared(NamedTuple):
    answer: Answer
    reference: Result


def run_cases(
    source: Sequence[Path | str] | Sequence[Case],
    out: Path | None,
    options: RunOptions,
    progress: Progress | None = None,
) -> Run:
    """Nothing is run or written until every case has loaded and every device has answered."""
    require_free(out)
    with ExitStack() as stack:
        spool = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="conformance-")))
        workers = stack.enter_context(Workers(options.jobs))
        suite = _suite(source, options, workers, spool)
        targets = stack.enter_context(_targets(options))
        header = _header([target.identity for target in targets], suite, options)
        writer = stack.enter_context(RunWriter(out, header))
        run = Run(writer.folder, header)
        try:
            for result, evidence in _judged(suite, targets, options, workers):
                writer.add(result, evidence)
                if progress:
                    progress(result, suite.size * len(header.targets))
        except KeyboardInterrupt:
            write_report(run)
            raise Interrupted(run) from None
    write_report(run)
    return run


def _suite(
    source: Sequence[Path | str | Case], options: RunOptions, workers: Workers, spool: Path
) -> Suite:
    paths = [item for item in source if not isinstance(item, Case)]
    if source and not paths:
        return spool_cases((item for item in source if isinstance(item, Case)), spool)
    return spool_files(find_case_files(paths), options.seed, options.selection, workers, spool)


@contextmanager
def _targets(options: RunOptions) -> Iterator[Sequence[Target]]:
    if not options.devices:
        yield ()
        return
    from conformance.runner.devices import open_targets  # A host-only run needs none of it.

    with open_targets(
        options.devices, options.accelerators, options.transport, options.nnapi_library
    ) as targets:
        yield targets


def _header(targets: Sequence[Identity], suite: Suite, options: RunOptions) -> Header:
    return Header(
        format_version=FORMAT_VERSION,
        tool_version=__version__,
        started=datetime.now().astimezone().isoformat(timespec="seconds"),
        seed=options.seed,
        options=asdict(options),
        targets=tuple(targets) or (verdicts.REFERENCE,),
        cases=suite.size,
    )


def _judged(
    suite: Suite, targets: Sequence[Target], options: RunOptions, workers: Workers
) -> Iterator[verdicts.Judged]:
    if all(target.identity.kind is Kind.SIMULATED for target in targets):
        for judged in workers.map(partial(_on_host, options=options), suite.batches, ahead=AHEAD):
            yield from judged
        return
    for batch in workers.map(partial(_prepare, options=options), suite.batches, ahead=AHEAD):
        for target in targets:
            yield from _on_target(batch, target, options.timeout)


def _answers(batch: Sequence[Chunk], options: RunOptions) -> Iterator[Answer]:
    # A short limit for a driver mustn't fail the reference, which is slower.
    timeout = max(options.timeout, RunOptions.timeout) if options.devices else options.timeout
    for chunk in batch:
        for case in chunk.cases():
            overridden = replace(case, tolerance=options.tolerance) if options.tolerance else case
            yield answer(overridden, timeout, for_target=bool(options.devices))


def _on_host(batch: Sequence[Chunk], options: RunOptions) -> list[verdicts.Judged]:
    """What needs no phone runs whole in a worker."""
    if not options.devices:
        return list(map(verdicts.judge_reference, _answers(batch, options)))
    prepared = _prepare(batch, options)
    with _targets(options) as targets:
        return [each for t in targets for each in _on_target(prepared, t, options.timeout)]


def _prepare(batch: Sequence[Chunk], options: RunOptions) -> list[_Prepared]:
    answers = _answers(batch, options)
    return [_Prepared(each, verdicts.judge_reference(each).result) for each in answers]


def _on_target(batch: list[_Prepared], target: Target, timeout: float) -> Iterator[verdicts.Judged]:
    sent = []
    for prepared, reference in batch:
        if unsent := verdicts.judge_unsent(prepared, reference, target.identity):
            yield unsent
        else:
            sent.append(prepared)
    if sent:
        outcomes = target.run([prepared.job() for prepared in sent], timeout)
        for prepared, outcome in zip(sent, outcomes, strict=True):
            yield verdicts.judge_outcome(prepared, target.identity, outcome)
