"""Reads a run folder back, with its results and the conclusion that they lead to."""

from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import TypeAdapter
from pydantic_core import from_json

from conformance.archive import Archive
from conformance.cases import Case, load_cases
from conformance.choices import LOCAL
from conformance.errors import UsageError
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results.conclusion import Conclusion, Tally, conclude
from conformance.results.evidence import OutputTensors, load_output
from conformance.results.migration import migrate_header, migrate_result
from conformance.results.model_records import ModelResult, read_model_results
from conformance.results.records import (
    CASE_FILE,
    FAILURES_FOLDER,
    FORMAT_VERSION,
    HEADER_FILE,
    REPORT_FILE,
    RESULTS_FILE,
    Header,
    Result,
)
from conformance.runtimes.nnapi import NNAPI
from conformance.targets.protocol import Kind

NOTICES = {
    Kind.SIMULATED: "{name} is a simulated driver on the host. It says nothing about any phone.",
    Kind.LITERT: "{name} is LiteRT on this computer. It says nothing about any phone.",
    Kind.ANDROID_CPU: "{name} is Android's own CPU code, not an accelerator.",
    Kind.UNPINNED: (
        "{name}: before Android 10 nothing can be pinned to an accelerator, "
        "so the CPU may have answered."
    ),
}
ON_THIS_COMPUTER = "{name} ran on this computer. It says nothing about any phone."
TRY_LITERT = "To test its GPU and NPU, give your app's LiteRT libraries to --litert."
NO_ACCELERATOR = (
    "this phone has no NNAPI accelerator: {name} is Android's own CPU code. " + TRY_LITERT
)
NO_SAMPLE = "No case here is in the sample for the other modes; `--mode all` tries those too."
MOST_UNMATCHED = 20
MOST_OPS = 5


def open_run(folder: Path | str) -> "Run":
    """Opens a run folder, whether or not the run is complete."""
    folder = Path(folder)
    path = folder / HEADER_FILE
    if not path.is_file():
        raise UsageError(f"{folder} is not a run folder: it has no {HEADER_FILE}")
    try:
        stored = from_json(path.read_bytes().removeprefix(BOM_UTF8))
        if stored["format_version"] > FORMAT_VERSION:
            raise UsageError(f"{folder} is from a newer nnapi-conformance; upgrade to open it")
        TypeAdapter(list[str]).validate_python(dict(stored["options"]).get("accelerators", []))
        return Run(folder, migrate_header(TypeAdapter(Header).validate_python(stored)))
    except (ValueError, KeyError, TypeError):
        raise UsageError(f"{path} is damaged; restore it from a copy, or run again") from None


class Run:
    """A Run is an open run folder. Its results stay on disk until they are asked for."""

    def __init__(self, folder: Path, header: Header) -> None:
        self.folder = folder
        self.header = header
        self.archive = Archive(folder / FAILURES_FOLDER)

    @property
    def report(self) -> Path:
        return self.folder / REPORT_FILE

    def evidence_path(self, result: Result) -> str:
        """Returns the path below the run's that replays a failure, or "" if its case is gone."""
        name = Path(result.evidence).name
        is_there = name and (name in self.archive or self._plain_folder(result))
        return f"{FAILURES_FOLDER}/{name}" if is_there else ""

    def is_packed(self, result: Result) -> bool:
        """Says whether a failure's folder is only in the archive."""
        return Path(result.evidence).name in self.archive and not self._plain_folder(result)

    @contextmanager
    def evidence_folder(self, result: Result) -> Iterator[Path | None]:
        """Yields the folder of a failure's case and tensors, or None if it is gone or unreadable.

        One that is packed is unpacked for as long as the block lasts.
        """
        if not self.is_packed(result):
            yield self._plain_folder(result)
            return
        with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
            folder = None
            with suppress(UsageError, OSError):
                folder = self.archive.unpack(Path(result.evidence).name, Path(temporary))
            yield folder

    def unpack(self, paths: Iterable[str]) -> None:
        """Gives failures that a report names a folder of their own, which people can look into."""
        for name in (Path(path).name for path in paths):
            folder = self.folder / FAILURES_FOLDER / name
            if name in self.archive and not (folder / CASE_FILE).exists():
                with suppress(UsageError, OSError):  # It still replays from the archive.
                    self.archive.unpack(name, folder)

    def _plain_folder(self, result: Result) -> Path | None:
        folder = self.folder / FAILURES_FOLDER / Path(result.evidence).name
        return folder if result.evidence and (folder / CASE_FILE).is_file() else None

    def saved_case(self, failure: Result) -> Case:
        """Loads the case that was saved with a failure, under the id that it had in the run."""
        with self.evidence_folder(failure) as folder:
            cases = load_cases([folder / CASE_FILE]) if folder else []
        if not cases:
            problem = "holds no case" if folder else "no longer holds the case"
            raise UsageError(f"{self.folder} {problem} of {failure.id}; run it again")
        return replace(cases[0], id=failure.id)

    def tensors(self, failure: Result, output: int = 0) -> OutputTensors | None:
        """Returns what a failure keeps of the output at this position, or None if nothing."""
        with self.evidence_folder(failure) as folder:
            # They are mapped from files that may go.
            return deepcopy(load_output(folder, output)) if folder else None

    def results(self) -> Iterator[Result]:
        """Yields the results from disk, one at a time. A last line that was cut off is left out."""
        path, targets = self.folder / RESULTS_FILE, {each.name for each in self.header.targets}
        if not path.exists():  # The run was killed as it began.
            return
        parse = TypeAdapter(Result).validate_json
        with path.open("rb") as lines:
            for number, text in enumerate(lines, 1):
                line = text.removeprefix(BOM_UTF8)  # An editor may have added one.
                try:
                    result = parse(line) if line.strip() else None
                    if result and result.target not in targets:
                        raise ValueError
                except ValueError:
                    if not line.endswith(b"\n"):
                        return
                    raise UsageError(f"{path}:{number}: this line is damaged; remove it") from None
                if result:
                    yield migrate_result(result)

    def overflows(self) -> Iterator[Result]:
        """Yields the inconclusive results in which float16's range let a driver give any value."""
        return (r for r in self.results() if r.verdict is Verdict.INCONCLUSIVE and r.differences)

    def failures(self) -> Iterator[Result]:
        return (result for result in self.results() if result.verdict.fails)

    @property
    def exit_code(self) -> int:
        """The exit code is 0 if nothing failed, 1 if a case did, and 3 if too little was shown."""
        return self.conclusion.ending.exit_code

    @cached_property
    def conclusion(self) -> Conclusion:
        return conclude(self.header, self.tallies, self.models)

    @cached_property
    def models(self) -> dict[str, ModelResult]:
        """What `check` found of its model, by the name of each target that it got to."""
        return {each.target: each for each in read_model_results(self.folder)}

    @cached_property
    def tallies(self) -> dict[str, Tally]:
        tallies = {target.name: Tally() for target in self.header.targets}
        for result in self.results():
            tallies[result.target].add(result)
        return tallies

    @property
    def is_resumable(self) -> bool:
        """Whether results are missing that `run --resume` would add."""
        counts = ((self.header.planned(n), t.verdicts) for n, t in self.tallies.items())
        return bool(self.header.digest) and any(
            planned > verdicts.total() or verdicts[Verdict.NOT_RUN] for planned, verdicts in counts
        )

    @property
    def shard(self) -> tuple[int, int] | None:
        """The number of this shard and the number of shards, or None for a whole run."""
        match self.header.options.get("shard"):
            case [int(index), int(count)]:
                return index, count
        return None

    @property
    def _lacks_a_sample(self) -> bool:
        """Whether a `run` that names no mode has tried only `sync` on a driver that has more."""
        header, options = self.header, self.header.options
        if not header.digest or options.get("modes") or options.get("only_failed") or self.shard:
            return False
        drivers = (t for t in header.targets if t.kind is not Kind.REFERENCE and t.runtime is NNAPI)
        return any(header.planned(each.name) == header.cases for each in drivers)

    @property
    def notices(self) -> list[str]:
        """The sentences that qualify the verdicts, such as that a target is only simulated."""
        notices = []
        for target in self.header.targets:
            is_fallback = target.kind is Kind.ANDROID_CPU and not self.header.is_named(target)
            if text := NO_ACCELERATOR if is_fallback else NOTICES.get(target.kind):
                notices.append(text.format(name=target.name))
            elif target.device.lower() == LOCAL:
                notices.append(ON_THIS_COMPUTER.format(name=target.name))
        if self._lacks_a_sample:
            notices.append(NO_SAMPLE)
        if self.shard:
            notices.append(
                "This is shard {} of {}; `conformance report` joins them.".format(*self.shard)
            )
        for name, tally in self.tallies.items():
            if tally.not_accelerated:
                missed = [each for each in self.results() if each.target == name and each.demanded]
                notices.append(_demand_notice(missed))
        if unmatched := self.header.unmatched_baseline:
            notices.append(unmatched_notice(unmatched))
        return notices


def _demand_notice(missed: Sequence[Result]) -> str:
    first, cases = missed[0], counted(len({each.id for each in missed}), "case")
    ops = Counter(" with ".join(each.ops) for each in missed)
    listed = ", ".join(op for op, _ in ops.most_common(MOST_OPS)) + ", ..." * (len(ops) > MOST_OPS)
    what = f"{first.target} doesn't accelerate {cases} that the baseline demands, of {listed}"
    return f"{what}. One is {first.id}, against `{first.demanded}`."


def unmatched_notice(lines: Sequence[str]) -> str:
    """Returns a sentence about the lines of a baseline that match nothing."""
    listed = "; ".join(lines[:MOST_UNMATCHED]) + "; ..." * (len(lines) > MOST_UNMATCHED)
    return f"Nothing in this run matches {counted(len(lines), 'line')} of the baseline: {listed}"
