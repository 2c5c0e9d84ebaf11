"""Plans a run: which case runs in which modes on which target, in what order and batches."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from conformance.cases import Case, Selection
from conformance.choices import Mode
from conformance.errors import IncompleteError, UsageError
from conformance.evaluate import batched
from conformance.phrases import counted
from conformance.results import Header, Result, Run, open_run
from conformance.results.baseline import Baseline
from conformance.results.conclusion import Ending
from conformance.runner.options import RunOptions
from conformance.runner.spool import CaseRef
from conformance.targets.protocol import Identity, Kind

BATCH_JOBS = 200
BATCH_BYTES = 16 * 2**20

Keys: TypeAlias = Collection[tuple[str, str, str]]
"""Keys name the results that a run already has, by target, id and mode."""


class Task(NamedTuple):
    """A Task is one case, with the modes that are due on each target of the run."""

    ref: CaseRef
    modes: tuple[tuple[Mode, ...], ...] = ()


class RunPlan:
    """A RunPlan says what a run has to do, and what of that is still due.

    The order is settled before sharding, so shards add up to one whole run.
    """

    def __init__(
        self, refs: Sequence[CaseRef], targets: Sequence[Identity], options: RunOptions
    ) -> None:
        self._targets, self._named = targets, options.modes
        self._failed: dict[str, list[Mode]] = defaultdict(list)
        self._omissions: list[str] = []
        if options.only_failed:
            refs = self._failed_in(open_run(options.only_failed), refs, options.selection)
        ids = "\n".join(sorted(ref.id for ref in refs))
        self._ids_digest = hashlib.sha256(ids.encode()).hexdigest()
        index, count = options.shard or (1, 1)
        self._refs = (_interleaved(refs) if options.devices else refs)[index - 1 :: count]

    def fill_in(self, header: Header) -> Header:
        """Returns the header with what this plan holds."""
        results = {t.name: sum(len(self._due(r, t)) for r in self._refs) for t in self._targets}
        return replace(
            header,
            cases=len(self._refs),
            results=results,
            ids_digest=self._ids_digest,
            omissions=tuple(self._omissions),
        )

    def skips(self, baseline: Baseline, done: Keys) -> Iterator[Result]:
        """Yields the results of the cases that the baseline skips."""
        for ref in self._refs if baseline.has_skips else ():
            for target in self._targets:
                for mode in self._due(ref, target, done):
                    if rule := baseline.skip(ref.id, target, mode):
                        yield ref.skipped(target, mode, rule)

    def tasks(self, done: Keys) -> Iterator[Task]:
        for ref in self._refs:
            modes = tuple(self._due(ref, target, done) for target in self._targets)
            if any(modes):
                yield Task(ref, modes)

    def _due(self, ref: CaseRef, target: Identity, done: Keys = ()) -> tuple[Mode, ...]:
        named = self._named or self._failed.get(ref.id, ())
        modes = modes_on(target, named, is_sampled=ref.is_sampled)
        return tuple(mode for mode in modes if (target.name, ref.id, mode) not in done)

    def _failed_in(self, earlier: Run, refs: Sequence[CaseRef], wanted: Selection) -> list[CaseRef]:
        """Returns the cases that failed in an earlier run, and notes what can't be tried again."""
        ids, gone = {ref.id for ref in refs}, set()
        for failure in earlier.failures():
            self._failed[failure.id].append(Mode(failure.mode))
            if failure.id not in ids and _is_selected(failure, earlier, wanted):
                gone.add(failure.id)
        if earlier.conclusion.ending is Ending.INCOMPLETE:
            self._omissions.append("the earlier run is incomplete, so more cases may fail.")
        if gone:
            some = f"{counted(len(gone), 'earlier failure')}, such as {min(gone)}"
            self._omissions.append(f"not among these cases, so not tried again: {some}.")
        if ids.isdisjoint(self._failed):
            problem = f"none of these cases failed in {earlier.folder}"
            advice = "give the same paths as that run had, or none"
            raise (IncompleteError if gone else UsageError)(f"{problem}; {advice}")
        return [ref for ref in refs if ref.id in self._failed]


def saved_failures(options: RunOptions) -> list[Case]:
    """Returns the cases for `--only-failed` of a run that names no files, such as one of `fuzz`."""
    if options.paths or not options.only_failed:
        return []
    run = open_run(options.only_failed)
    if "paths" in run.header.options and "command" not in run.header.options:
        return []
    failures = {r.id: r for r in run.failures() if _is_selected(r, run, options.selection)}
    if not failures:
        raise UsageError(f"no failure of {run.folder} is selected; check -k, --op and --tag")
    return list(map(run.saved_case, failures.values()))


def _is_selected(failure: Result, run: Run, wanted: Selection) -> bool:
    """Whether `-k`, `--op` and `--tag` take an earlier failure. Its saved case has its tags."""
    if not (wanted.takes_id(failure.id) and wanted.takes_ops(failure.ops)):
        return False
    had_these_tags = wanted.tags == RunOptions.of(run).selection.tags
    return had_these_tags or wanted.takes_tags(run.saved_case(failure).tags)


def modes_on(target: Identity, named: Sequence[Mode], *, is_sampled: bool) -> tuple[Mode, ...]:
    """Returns the modes in which one case runs on a target, given those that the user named."""
    if target.kind is Kind.REFERENCE:
        return (Mode.SYNC,)
    return tuple(dict.fromkeys(named)) or (target.runtime.modes if is_sampled else (Mode.SYNC,))


def task_batches(
    tasks: Iterable[Task], most_jobs: Iterable[int] = (BATCH_JOBS,)
) -> Iterator[list[Task]]:
    """Cuts tasks into batches, in which each mode of a case counts as a job."""

    def size_of(task: Task) -> tuple[int, int]:
        jobs = max(map(len, task.modes), default=1)
        return jobs, jobs * task.ref.size

    return batched(tasks, size_of, BATCH_BYTES, most_jobs)


def _interleaved(refs: Iterable[CaseRef]) -> list[CaseRef]:
    """Puts `smoke` first and lets operations take turns, so that a short run has seen them all."""
    spread = _round_robin(refs, lambda ref: ref.location)
    mixed = _round_robin(spread, lambda ref: ref.ops if len(ref.ops) == 1 else ref.location.file)
    return sorted(mixed, key=lambda ref: not ref.is_smoke)


def _round_robin(refs: Iterable[CaseRef], group: Callable[[CaseRef], Hashable]) -> list[CaseRef]:
    """Returns the first of each group, then the second of each, and so on."""
    seen = Counter[Hashable]()

    def turn(ref: CaseRef) -> int:
        seen[group(ref)] += 1
        return seen[group(ref)]

    return sorted(refs, key=turn)
