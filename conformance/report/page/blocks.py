"""Packs some runs into a page's blocks, and shares the page's room among them.

Every result has a row in a table, and notes. The room that is left goes to the findings' files for
their vendor, to the cases' outlines and to the failures' evidence.
"""

import heapq
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from conformance.cases.gtest import gtest_lines
from conformance.diagnosis import findings_of
from conformance.report import ADVICE
from conformance.report.page.bundles import Bundler
from conformance.report.page.catalogue import Catalogue
from conformance.report.page.changes import Changes, Key
from conformance.report.page.elements import difference_of
from conformance.report.page.evidence import evidence_of
from conformance.report.page.packing import Column, block, clipped, raw_block
from conformance.report.page.repros import Repros
from conformance.report.page.summary import finding_summary, run_summary, target_summary
from conformance.results import Result, Run
from conformance.results.evidence import failure_digest
from conformance.results.records import Turn

PAGE_BYTES = 9_000_000
LEAST_ROOM = 1_000_000  # The rest gets this even if the rows fill the page.
MOST_CASES = 1000
MOST_READ_BYTES = 2**29  # Reading no more tensors than this bounds the time that a report takes.
FIRST_CASES = 60  # These may take more than an even share of the room.

ROWS_IN_NOTES = 1000
NOTED_ELEMENTS = 8
NOTED_OUTPUTS = 2
NOTED_CHARACTERS = 1200
NOTED_LOGS = 3_000_000  # The failures' logs share this many characters.
LEAST_LOG = 300
SHOWN_TIMES = "compile", "execute", "in_driver", "on_hardware", "median", "spread"

INVALID = "invalid model"
"""This replaces the type, so that a refusal is never counted as support for an operation."""
COLUMNS = (
    *("target", "mode", "verdict", "cts", "ops", "type", "message"),
    *("known", "demanded", "finding", "change", "vanished", "median"),
)
"""The viewer reads these columns for its first screen, and the long one of ids only after it."""


class _Candidate(NamedTuple):
    """A _Candidate is a failure that may get its evidence. The greatest `claim` is served first."""

    claim: tuple[int, ...]
    row: int
    run: Run
    result: Result


class PageData:
    """PageData packs the results, the findings and the evidence of some runs for one page."""

    def __init__(self, runs: Sequence[Run], page: Path) -> None:
        self._runs, self._page = runs, page
        self._repros = {run: Repros(run.folder) for run in runs}
        self._catalogue, self._changes = Catalogue(runs), Changes(runs)
        self._targets = [(n, each) for n, run in enumerate(runs) for each in run.header.targets]
        self._findings = [(n, each) for n, run in enumerate(runs) for each in findings_of(run)]
        self._finding_of: dict[Key, int] = {
            (n, finding.target, *member): position
            for position, (n, finding) in enumerate(self._findings)
            for member in finding.members
        }
        share = NOTED_LOGS // max(len(self._finding_of), 1)
        self._longest_log = max(LEAST_LOG, min(share, NOTED_CHARACTERS))
        self._candidates: list[_Candidate] = []
        self._kinds = Counter[Hashable]()
        self._smallest: dict[int, Result] = {}  # By the finding's position.
        self._reduced: dict[int, Result] = {}
        self._ids = defaultdict[tuple[int, str], set[str]](set)  # By run and target.
        self._room = PAGE_BYTES

    def blocks(self) -> Iterator[bytes]:
        yield from self._counted(self._rows())
        yield from self._counted(self._catalogue.columns())
        yield from self._counted([self._summary()])
        self._room = max(self._room, LEAST_ROOM)
        with suppress(MemoryError):  # The page says where something is left out.
            yield from self._counted(self._repro_blocks(self._room // 3))
            kept = min(self._catalogue.size, self._room // 2)
            yield from self._counted(self._evidence(self._room - kept))
        yield from self._catalogue.blocks(self._room)

    def _counted(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for each in blocks:
            self._room -= len(each)
            yield each

    def _rows(self) -> Iterator[bytes]:
        """Yields the notes as their blocks fill up, and then the table's columns."""
        columns = {name: Column() for name in ("id", *COLUMNS)}
        targets = {(n, target.name): position for position, (n, target) in enumerate(self._targets)}
        results = ((n, result) for n, run in enumerate(self._runs) for result in run.results())
        notes: list[dict[str, object]] = []
        notes_names = (f"notes-{number}" for number in itertools.count())
        for row, (number, result) in enumerate(results):
            key = number, result.target, result.id, result.mode
            finding = self._finding_of.get(key) if result.verdict.fails else None
            notes.append(self._notes(self._runs[number], result))
            self._catalogue.add_row(number, result)
            self._ids[number, result.target].add(result.id)
            if finding is not None:
                self._consider(row, result, finding, has_reduced="reduced" in notes[-1])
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
                "demanded": result.demanded,
                "finding": finding,
                "change": self._changes.of_new.get(key),
                "vanished": self._changes.of_old.get(key),
                "median": _rounded(result.times.median) if result.times else None,
            }
            for name, column in columns.items():
                column.append(cells[name])
            if len(notes) == ROWS_IN_NOTES:
                yield block(next(notes_names), notes)
                notes = []
        yield block(next(notes_names), notes)
        yield from (column.packed(name) for name, column in columns.items())

    def _consider(self, row: int, result: Result, position: int, *, has_reduced: bool) -> None:
        """Ranks a failure: each finding's smallest comes first, and then its kinds take turns."""
        number, finding = self._findings[position]
        is_smallest = (result.id, result.mode) == (finding.case, finding.mode)
        if is_smallest:
            self._smallest[position] = result
        if has_reduced and (is_smallest or position not in self._reduced):
            self._reduced[position] = result
        kind = position, result.verdict, result.type, "operations" in result.features
        self._kinds.update([kind, position])
        claim = is_smallest, -self._kinds[kind], -self._kinds[position], -row
        keep = heapq.heappush if len(self._candidates) < MOST_CASES else heapq.heappushpop
        keep(self._candidates, _Candidate(claim, row, self._runs[number], result))

    def _notes(self, run: Run, result: Result) -> dict[str, object]:
        """Returns what a case's page shows even without the evidence."""
        times = [getattr(result.times, name) for name in SHOWN_TIMES] if result.times else ()
        folder, differences = run.evidence_path(result), result.differences[:NOTED_OUTPUTS]
        notes = {
            "times": list(map(_rounded, times)),
            "log": clipped(result.log, self._longest_log),
            "differences": [difference_of(each, result, NOTED_ELEMENTS) for each in differences],
            "wrong_outputs": len(result.differences),
            "stray_writes": list(map(vars, result.stray_writes)),
            "symptom": result.symptom,
            "stage": result.stray_writes and result.stage,
            "turn": result.turn is not Turn.FIRST and result.turn,
            "gtests": gtest_lines(result.gtest_filters),
            "folder": folder,
            "reduced": folder and self._repros[run].of_failure(result),
        }
        return {key: value for key, value in notes.items() if value}

    def _summary(self) -> bytes:
        """Packs what the first screen shows: the runs, their targets and their findings."""
        summary = {
            "page": self._page.name,
            "columns": COLUMNS,
            "rows_in_notes": ROWS_IN_NOTES,
            "advice": ADVICE,
            "runs": [run_summary(run, self._page) for run in self._runs],
            "targets": [
                target_summary(self._runs[n], each)
                | {"run": n, "cases": len(self._ids[n, each.name])}
                | {"changes": self._changes.headings(n, each.name)}
                for n, each in self._targets
            ],
            "findings": [finding_summary(each) | {"run": n} for n, each in self._findings],
            **self._changes.summary(),
        }
        return block("summary", summary)

    def _repro_blocks(self, room: int) -> Iterator[bytes]:
        """Yields each finding's reduced case, and the bundles that fit. Newer runs come first."""
        bundler = Bundler()
        for position in sorted(self._smallest, key=lambda each: (-self._findings[each][0], each)):
            number, finding = self._findings[position]
            run, smallest = self._runs[number], self._smallest[position]
            repro = self._repros[run].of_finding(finding, self._reduced.get(position))
            content = repro.shown() if repro else {}
            if bundle := bundler.bundle(run, finding, smallest, repro, room // 2):
                content["bundle"] = bundle._asdict() | {"content": None}
            blocks = [block(f"finding-{position}", content)]
            if bundle and bundle.content:
                blocks.append(raw_block(f"bundle-{position}", bundle.content))
            room -= sum(map(len, blocks))
            yield from blocks

    def _evidence(self, room: int) -> Iterator[bytes]:
        """Yields a block for each candidate, until they fill `room` bytes."""
        readable = MOST_READ_BYTES
        for position, (_, row, run, result) in enumerate(sorted(self._candidates, reverse=True)):
            if result.size > readable:
                continue
            readable -= result.size
            waiting = len(self._candidates) - position
            share = room // (min(waiting, FIRST_CASES) if position < FIRST_CASES else waiting)
            with run.evidence_folder(result) as folder:
                evidence = evidence_of(result, folder, share) | {"digest": failure_digest(result)}
            packed = block(f"evidence-{row}", evidence)
            if len(packed) > room:
                return
            room -= len(packed)
            yield packed


def _rounded(time: float | None) -> float | None:
    return float(f"{time:.3g}") if time is not None and math.isfinite(time) else None
