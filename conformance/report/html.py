"""Writes the HTML report: the viewer and the data of one run or several, in one offline file.

The data is stored in compressed blocks, which the viewer opens when it needs them. Every result has
a row in a table, and notes. The failures that fit have their evidence too: first each finding's
smallest case, then each one's next smallest, and so on.
"""

import base64
import hashlib
import itertools
import json
import math
import re
import zlib
from array import array
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from conformance import resources
from conformance.diagnosis import findings_json, findings_of
from conformance.diff import ChangeKind, diff_runs
from conformance.report import ADVICE
from conformance.report.evidence import COARSE, FINE, clipped, difference_of, evidence_of
from conformance.report.repros import Repros
from conformance.results import Result, Run
from conformance.results.conclusion import Ending
from conformance.results.records import FINDINGS_FILE, REPORT_FILE
from conformance.results.shards import as_whole, group_shards, merge
from conformance.results.writer import make_folder, require_free, write_atomically
from conformance.targets.protocol import Identity, Kind

PAGE_BYTES = 9_000_000
LEAST_EVIDENCE_BYTES = 1_000_000  # The evidence gets this even if the rows fill the page.
MOST_CASES = 1000
MOST_READ_BYTES = 2**29  # Reading no more tensors than this bounds the time that a report takes.
FIRST_CASES = 60  # These may take more than an even share of the room.
LEAST_FINE_BYTES = 16_000  # With a smaller share, a case isn't tried at the finer resolution.

ROWS_IN_NOTES = 1000
NOTED_ELEMENTS = 8
NOTED_OUTPUTS = 2
SHOWN_TIMES = "compile", "execute", "in_driver", "on_hardware", "median", "spread"
NOTED_CHARACTERS = 1200
NOTED_LOGS = 3_000_000  # The failures' logs share this many characters.
LEAST_LOG = 300

INVALID = "invalid model"
"""This replaces the type, so that a refusal is never counted as support for an operation."""
COLUMNS = (
    *("id", "target", "mode", "verdict", "cts", "ops", "type", "message"),
    *("known", "finding", "change", "reduced"),
)
REPLAYED = {"timeout": 60, "transport": "auto", "nnapi_library": None, "preference": None}
"""These options, here with their defaults, bear on a result but aren't in its saved case."""
REPLAYED_ON_LITERT = {
    "litert": "--litert",
    "delegates": "--delegate",
    "delegate_options": "--delegate-option",
}

_FIXES = ChangeKind.FIXED, ChangeKind.PARTLY_FIXED

Key: TypeAlias = tuple[int, str, str, str]
"""A Key identifies a result by its run's number, its target, its id and its mode."""


def write_report(run: Run) -> None:
    """Writes the run's index.html and findings.json."""
    write_comparison([run], run.report)
    findings = findings_of(run)
    run.unpack(each.evidence for each in findings)
    write_atomically(run.folder / FINDINGS_FILE, [findings_json(findings)])


def write_comparison(runs: Sequence[Run], path: Path) -> None:
    """Writes a page of runs, the oldest first. Each is compared with the one before it."""
    head, tail = _template().encode().split(b"<!--data-->")
    write_atomically(path, itertools.chain([head], _PageData(runs, path).blocks(), [tail]))


def _template() -> str:
    """Returns the viewer as one page. Its policy allows only its own style and script, by hash."""
    parts = {"style": _joined("styles/*.css"), "script": _joined("scripts/*.js")}
    for name, text in list(parts.items()):
        parts[f"{name}_hash"] = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _joined("index.html"))


def _joined(pattern: str) -> str:
    return "".join(path.read_text("utf-8") for path in sorted(resources.VIEWER.glob(pattern)))


def _block(name: str, content: object) -> bytes:
    """Packs data into an element. Base64 has no "<", so no text can end that element early."""
    text = json.dumps(content, separators=(",", ":"), allow_nan=False)
    packed = base64.b64encode(zlib.compress(text.encode()))
    return b'<script type="text/plain" id="data-%b">%b</script>\n' % (name.encode(), packed)


class _Column:
    """A _Column of the table of results keeps each distinct value once, and a code for each row."""

    def __init__(self) -> None:
        self._values: dict[Hashable, int] = {}
        self._codes = array("I")

    def append(self, value: Hashable) -> None:
        self._codes.append(self._values.setdefault(value, len(self._values)))

    def packed(self, name: str) -> bytes:
        return _block(name, {"values": list(self._values), "codes": self._codes.tolist()})


class _PageData:
    """Packs the results, the findings and the evidence of some runs into a page's blocks."""

    def __init__(self, runs: Sequence[Run], page: Path) -> None:
        self._runs, self._page = runs, page
        self._repros = {run: Repros(run.folder) for run in runs}
        self._targets = [(n, each) for n, run in enumerate(runs) for each in run.header.targets]
        self._findings = [(n, each) for n, run in enumerate(runs) for each in findings_of(run)]
        members = [[(n, f.target, *member) for member in f.members] for n, f in self._findings]
        self._finding_of = {key: position for position, keys in enumerate(members) for key in keys}
        share = NOTED_LOGS // max(len(self._finding_of), 1)
        self._longest_log = max(LEAST_LOG, min(share, NOTED_CHARACTERS))
        in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*members)))
        self._wanted: dict[Key, tuple[int, Result] | None]  # `_rows` finds each one's row.
        self._wanted = dict.fromkeys(itertools.islice(in_turn, MOST_CASES))

    def blocks(self) -> Iterator[bytes]:
        room = PAGE_BYTES
        for each in itertools.chain(self._rows(), [self._summary()]):
            room -= len(each)
            yield each
        with suppress(MemoryError):  # The page says where evidence is left out.
            yield from self._evidence(max(room, LEAST_EVIDENCE_BYTES))

    def _rows(self) -> Iterator[bytes]:
        """Yields the notes as their blocks fill up, and then the table's columns."""
        columns, changes = {name: _Column() for name in COLUMNS}, _changes(self._runs)
        targets = {(n, target.name): position for position, (n, target) in enumerate(self._targets)}
        results = ((n, result) for n, run in enumerate(self._runs) for result in run.results())
        notes: list[dict[str, object]] = []
        notes_names = (f"notes-{number}" for number in itertools.count())
        for row, (number, result) in enumerate(results):
            key = _key(number, result)
            if key in self._wanted and result.verdict.fails:
                self._wanted[key] = row, result
            notes.append(self._notes(self._runs[number], result))
            cells: dict[str, Hashable] = {
                "id": result.id,
                "target": targets[number, result.target],
                "mode": result.mode,
                "verdict": result.verdict,
                "cts": result.cts_verdict or "not in CTS",
                "ops": result.ops,
                "type": INVALID if result.expect_error else result.type.lower(),  # INT32 too.
                "message": clipped(result.message, NOTED_CHARACTERS),
                "known": result.known,
                "finding": self._finding_of.get(key) if result.verdict.fails else None,
                "change": changes.get(key),
                "reduced": "reduced" in notes[-1],
            }
            for name, column in columns.items():
                column.append(cells[name])
            if len(notes) == ROWS_IN_NOTES:
                yield _block(next(notes_names), notes)
                notes = []
        yield _block(next(notes_names), notes)
        yield from (column.packed(f"column-{name}") for name, column in columns.items())

    def _summary(self) -> bytes:
        """Packs what the first screen shows: the runs, their targets and their findings."""
        summary = {
            "page": self._page.name,
            "columns": COLUMNS,
            "rows_in_notes": ROWS_IN_NOTES,
            "advice": ADVICE,
            "runs": [_run(run, self._page) for run in self._runs],
            "targets": [_target(self._runs[n], each) | {"run": n} for n, each in self._targets],
            "findings": [
                vars(each)
                | {"run": n, "title": each.title, "is_guess": each.is_guess, "members": None}
                | {"explanation": self._repros[self._runs[n]].of_explanation(each.explanation)}
                for n, each in self._findings
            ],
        }
        return _block("summary", summary)

    def _evidence(self, room: int) -> Iterator[bytes]:
        """Yields a block for each wanted failure, until they fill `room` bytes."""
        readable = MOST_READ_BYTES
        for position, (key, wanted) in enumerate(self._wanted.items()):
            if wanted is None or wanted[1].size > readable:
                continue
            row, result = wanted
            readable -= result.size
            waiting = len(self._wanted) - position
            share = room // (min(waiting, FIRST_CASES) if position < FIRST_CASES else waiting)
            with self._runs[key[0]].evidence_folder(result) as folder:
                for resolution in (FINE, COARSE) if share >= LEAST_FINE_BYTES else (COARSE,):
                    packed = _block(f"evidence-{row}", evidence_of(result, folder, resolution))
                    if len(packed) <= share:
                        break
            if len(packed) > room:
                return
            room -= len(packed)
            yield packed

    def _notes(self, run: Run, result: Result) -> dict[str, object]:
        """Returns what a case's page shows even without the evidence."""
        times = [getattr(result.times, name) for name in SHOWN_TIMES] if result.times else ()
        folder = run.evidence_path(result)
        notes = {
            "times": list(map(_rounded, times)),
            "description": clipped(result.description, NOTED_CHARACTERS),
            "log": clipped(result.log, self._longest_log),
            "differences": [
                difference_of(each, NOTED_ELEMENTS) for each in result.differences[:NOTED_OUTPUTS]
            ],
            "folder": folder,
            "reduced": folder and self._repros[run].of_failure(result),
        }
        return {key: value for key, value in notes.items() if value}


def _rounded(time: float | None) -> float | None:
    return float(f"{time:.3g}") if time is not None and math.isfinite(time) else None


def _key(run: int, result: Result) -> Key:
    return run, result.target, result.id, result.mode


def _changes(runs: Sequence[Run]) -> dict[Key, tuple[str, str]]:
    """Returns each regression and fix since the run before, with the verdict in that run."""
    return {
        (number, c.target, c.id, c.mode): (kind, c.old or "absent")
        for number, two_runs in enumerate(itertools.pairwise(runs), 1)
        for c in diff_runs(*two_runs).changes
        if (kind := "regression" if c.kind.is_regression else "fix" * (c.kind in _FIXES))
    }


def _run(run: Run, page: Path) -> dict[str, object]:
    header = run.header
    return {
        "label": header.options.get("label") or "",
        "started": header.started,
        "version": header.tool_version,
        "seed": str(header.seed),
        "cases": header.cases,
        "selection": header.options.get("selection") or {},
        "tolerance": header.options.get("tolerance"),
        "command": header.options.get("command"),
        "only_failed": bool(header.options.get("only_failed")),
        "notices": run.notices,
        "gaps": run.conclusion.gaps,
        **_ending(run.conclusion.ending),
        "is_resumable": run.is_resumable,
        "is_shard": bool(run.shard),
        "folder": _path_from(page, run.folder),
    }


def _path_from(page: Path, folder: Path) -> str:
    """Returns a folder's path. It is relative if the page is in or above the folder."""
    folder, home = folder.absolute(), page.absolute().parent
    path = folder.relative_to(home) if folder.is_relative_to(home) else folder
    return f"{path.as_posix()}/" if path.parts else ""


def _target(run: Run, target: Identity) -> dict[str, object]:
    return {
        **vars(target),
        **vars(run.tallies[target.name]),
        **_ending(run.conclusion.targets[target.name]),
        "replay": _replay_options(run, target),
        "doubt": run.header.doubts.get(target.name),
    }


def _ending(ending: Ending) -> dict[str, object]:
    return {"ending": ending.name.lower(), "headline": ending.headline}


def _replay_options(run: Run, target: Identity) -> list[tuple[str, str]]:
    """Returns the options of `run` that reach only this target, in the way that this run did."""
    options = [] if target.kind is Kind.REFERENCE else [("--device", target.device)]
    if target.kind in (Kind.ACCELERATOR, Kind.ANDROID_CPU, Kind.LITERT_ON_DEVICE):
        options.append(("--accelerator", target.accelerator))
    if run.header.seed:
        options.append(("--seed", str(run.header.seed)))
    for name, default in REPLAYED.items():
        is_relevant = target.kind.is_on_phone or name != "nnapi_library"
        if is_relevant and (value := run.header.options.get(name, default)) != default:
            options.append((f"--{name.replace('_', '-')}", str(value)))
    for name, flag in REPLAYED_ON_LITERT.items() if target.kind is Kind.LITERT_ON_DEVICE else ():
        options += [(flag, str(value)) for value in run.header.options.get(name, ())]
    return options


def publish(stored: Sequence[Run], out: Path | None) -> tuple[list[Run], Path]:
    """Returns the report's runs and its path. Merged shards get a run folder of their own."""
    groups = group_shards(stored)
    if len(groups) == 1 and (len(stored) > 1 or out is None):
        run = merge(stored, out) if len(stored) > 1 else as_whole(stored[0])
        write_report(run)
        return [run], run.report
    require_free(out)
    folder = make_folder(out)
    runs = joined_runs(stored, folder)
    write_comparison(runs, folder / REPORT_FILE)
    return runs, folder / REPORT_FILE


def joined_runs(stored: Sequence[Run], folder: Path) -> list[Run]:
    """Returns the runs, after merging the shards of each into a new run below `folder`."""
    return [
        merge(group, folder / f"merged_{number}") if len(group) > 1 else as_whole(group[0])
        for number, group in enumerate(group_shards(stored), 1)
    ]
