"""What a run has to do, and what of that is still due."""

import hashlib
import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from conformance.cases import Case, Selection
from conformance.errors import IncompleteError, UsageError
from conformance.evaluate.verdict import skipped
from conformance.ops import OPERATIONS
from conformance.phrases import counted
from conformance.results import Result, Run, open_run
from conformance.results.baseline import Baseline
from conformance.results.conclusion import Ending
from conformance.runner.options import RunOptions
from conformance.runner.spool import CaseRef
from conformance.targets.protocol import Identity, Kind, Mode

BATCH_JOBS = 200
FIRST_TURN_JOBS, MOST_JOBS = 25, 1000
BATCH_BYTES = 16 * 2**20
SMALLEST_SAMPLE = 32
CASES_PER_SAMPLED = 40
"""So the other eight modes add a fifth to a long run."""


class Task(NamedTuple):
    """`modes` has those that are due on each target of the run."""

    entry: CaseRef
    modes: tuple[tuple[Mode, ...], ...] = ()


def interleaved(entries: Iterable[CaseRef]) -> list[CaseRef]:
    """Smoke first, and then operations take turns, so that a run cut short has seen them all."""
    spread = _taking_turns(entries, lambda entry: entry.location)
    mixed = _taking_turns(spread, lambda e: e.ops if len(e.ops) == 1 else e.location.file)
    return sorted(mixed, key=lambda entry: not entry.is_smoke)


def sample(entries: Sequence[CaseRef]) -> set[str]:
    """The ids of a valid case for each operation and type, oldest operations first.

    Those are the ones that every driver has, so even a small sample has cases that it takes.
    """
    valid = [entry for entry in interleaved(entries) if not entry.expect_error]
    valid.sort(key=lambda entry: (len(entry.ops), [OPERATIONS[name].code for name in entry.ops]))
    varied = _taking_turns(valid, lambda e: (e.ops if len(e.ops) == 1 else (), e.type))
    size = max(SMALLEST_SAMPLE, len(entries) // CASES_PER_SAMPLED)
    return {entry.id for entry in varied[:size]}


def modes_on(target: Identity, named: Sequence[Mode], *, is_sampled: bool) -> tuple[Mode, ...]:
    if named and target.kind is not Kind.REFERENCE:
        return tuple(dict.fromkeys(named))
    has_modes = target.kind not in (Kind.REFERENCE, Kind.LITERT)
    return tuple(Mode) if has_modes and is_sampled else (Mode.SYNC,)


def batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    return _cut(tasks, itertools.repeat(BATCH_JOBS))


def growing_batches(tasks: Iterable[Task], *, takes_turns: bool) -> Iterator[list[Task]]:
    """For a device. Each costs it a few round trips, and the host the memory for all of it.

    The first are small, so that it starts soon, and so does each accelerator that takes turns.
    """
    first = FIRST_TURN_JOBS if takes_turns else BATCH_JOBS
    sizes = itertools.accumulate(
        itertools.count(), lambda n, _: min(2 * n, MOST_JOBS), initial=first
    )
    return _cut(tasks, sizes)


def _cut(tasks: Iterable[Task], sizes: Iterator[int]) -> Iterator[list[Task]]:
    batch: list[Task] = []
    jobs, size, most = 0, 0, next(sizes)
    for task in tasks:
        count = max(map(len, task.modes), default=1)
        if batch and (jobs + count > most or size + count * task.entry.size > BATCH_BYTES):
            yield batch
            batch, jobs, size, most = [], 0, 0, next(sizes)
        batch.append(task)
        jobs, size = jobs + count, size + count * task.entry.size
    if batch:
        yield batch


def _taking_turns(
    entries: Iterable[CaseRef], group: Callable[[CaseRef], Hashable]
) -> list[CaseRef]:
    """The first of each group, then the second of each, and so on."""
    seen = Counter[Hashable]()

    def turn(entry: CaseRef) -> int:
        seen[group(entry)] += 1
        return seen[group(entry)]

    return sorted(entries, key=turn)


class RunPlan:
    """The sample and the order are settled before sharding, so shards add up to one whole run."""

    def __init__(
        self, entries: Sequence[CaseRef], targets: Sequence[Identity], options: RunOptions
    ) -> None:
        self._targets = targets
        self._named = options.modes
        self._failed: dict[str, list[Mode]] = defaultdict(list)
        self.omissions: list[str] = []
        if options.only_failed:
            entries = self._failed_in(open_run(options.only_failed), entries, options.selection)
        ids = "\n".join(sorted(entry.id for entry in entries))
        self.ids_digest = hashlib.sha256(ids.encode()).hexdigest()
        self._sampled = sample(entries) if options.devices and not options.modes else set()
        index, count = options.shard or (1, 1)
        self.entries = (interleaved(entries) if options.devices else entries)[index - 1 :: count]

    def _failed_in(
        self, earlier: Run, entries: Sequence[CaseRef], wanted: Selection
    ) -> list[CaseRef]:
        """Returns the cases that failed earlier, and notes what can't be tried again."""
        ids, gone = {entry.id for entry in entries}, set()
        for failure in earlier.failures():
            self._failed[failure.id].append(Mode(failure.mode))
            if failure.id not in ids and _is_selected(failure, earlier, wanted):
                gone.add(failure.id)
        if earlier.conclusion.ending is Ending.INCOMPLETE:
            self.omissions.append("the earlier run is incomplete, so more cases may fail.")
        if gone:
            some = f"{counted(len(gone), 'earlier failure')}, such as {min(gone)}"
            self.omissions.append(f"not among these cases, so not tried again: {some}.")
        if ids.isdisjoint(self._failed):
            problem = f"none of these cases failed in {earlier.folder}"
            advice = "give the same paths as that run had, or none"
            raise (IncompleteError if gone else UsageError)(f"{problem}; {advice}")
        return [entry for entry in entries if entry.id in self._failed]

    def result_counts(self) -> dict[str, int]:
        return {
            target.name: sum(len(self._modes(entry, target)) for entry in self.entries)
            for target in self._targets
        }

    def skips(self, baseline: Baseline, done: Collection[tuple[str, str, str]]) -> Iterator[Result]:
        """`done` has the target, id and mode of each result that the run already has."""
        for entry in self.entries if baseline.has_skips else ():
            for target in self._targets:
                for mode in self._due(entry, target, done):
                    if rule := baseline.skip(entry.id, target, mode):
                        yield skipped(entry, target, mode, rule)

    def tasks(self, done: Collection[tuple[str, str, str]]) -> Iterator[Task]:
        for entry in self.entries:
            modes = tuple(self._due(entry, target, done) for target in self._targets)
            if any(modes):
                yield Task(entry, modes)

    def _due(
        self, entry: CaseRef, target: Identity, done: Collection[tuple[str, str, str]]
    ) -> tuple[Mode, ...]:
        return tuple(
            m for m in self._modes(entry, target) if (target.name, entry.id, m) not in done
        )

    def _modes(self, entry: CaseRef, target: Identity) -> tuple[Mode, ...]:
        named = self._named or (self._failed[entry.id] if self._failed else ())
        return modes_on(target, named, is_sampled=entry.id in self._sampled)


def cases_without_files(options: RunOptions) -> list[Case]:
    """For `--only-failed`: the saved failures of a run that names no files, such as `fuzz`'s."""
    if options.paths or not options.only_failed:
        return []
    run, wanted = open_run(options.only_failed), options.selection
    if "paths" in run.header.options and "command" not in run.header.options:
        return []
    failures = {
        r.id: r for r in run.failures() if wanted.takes_id(r.id) and wanted.takes_ops(r.ops)
    }
    cases = [
        case for case in map(run.saved_case, failures.values()) if wanted.takes_tags(case.tags)
    ]
    if not cases:
        raise UsageError(f"no failure of {run.folder} is selected; check -k, --op and --tag")
    return cases


def _is_selected(failure: Result, run: Run, wanted: Selection) -> bool:
    """Whether `-k`, `--op` and `--tag` take an earlier failure. Its saved case has its tags."""
    if not (wanted.takes_id(failure.id) and wanted.takes_ops(failure.ops)):
        return False
    return wanted.tags == RunOptions.of(run).selection.tags or wanted.takes_tags(
        run.saved_case(failure).tags
    )
