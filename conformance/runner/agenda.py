"""What a run has to do, and what of that is still due."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from conformance.cases import Case, Selection
from conformance.errors import IncompleteError, UsageError
from conformance.phrases import counted
from conformance.results import Result, Run, open_run
from conformance.results.baseline import Baseline
from conformance.results.conclusion import Ending
from conformance.runner.options import RunOptions
from conformance.runner.planning import Task, interleaved, modes_on, sample
from conformance.runner.suite import Entry
from conformance.runner.verdicts import skipped
from conformance.targets.protocol import Identity, Mode


class Agenda:
    """The sample and the order are settled before sharding, so shards add up to one whole run."""

    def __init__(
        self, entries: Sequence[Entry], targets: Sequence[Identity], options: RunOptions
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

    def _failed_in(self, earlier: Run, entries: Sequence[Entry], wanted: Selection) -> list[Entry]:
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
        self, entry: Entry, target: Identity, done: Collection[tuple[str, str, str]]
    ) -> tuple[Mode, ...]:
        return tuple(
            m for m in self._modes(entry, target) if (target.name, entry.id, m) not in done
        )

    def _modes(self, entry: Entry, target: Identity) -> tuple[Mode, ...]:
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
