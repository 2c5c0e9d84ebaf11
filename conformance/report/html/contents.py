"""What a report holds, and what gives way when there is too much.

Every result has a row, and notes. The failures that fit have their evidence too: first each
finding's smallest case, then each one's next smallest, and so on.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from conformance.diagnosis import Finding
from conformance.report.html.packing import Table, block, clipped, difference_of
from conformance.report.html.reduced import reduced_case
from conformance.report.html.summary import summary
from conformance.results.diff import changes
from conformance.results.reader import Run
from conformance.results.records import Result

PAGE_BYTES = 9_000_000
LEAST_EVIDENCE_BYTES = 1_000_000
"""What the evidence still gets where the rows alone fill the page."""
MOST_CASES = 1000
MOST_READ_BYTES = 2**29
"""Of all the cases' tensors. It bounds the time that a report takes."""
FIRST_CASES = 60
"""These may take more than an even share of the room."""
LEAST_FINE_BYTES = 16_000
"""With a smaller share, a case isn't tried at the finer resolution."""

ROWS_IN_NOTES = 1000
NOTED_ELEMENTS = 8
NOTED_OUTPUTS = 2
NOTED_CHARACTERS = 1200
NOTED_LOGS = 3_000_000
"""The characters that the failures' logs share, though each gets a few lines."""
LEAST_LOG = 300

INVALID = "invalid model"
"""Stands for the type, so that refusing one is never counted as running its operation."""
COLUMNS = (
    *("id", "target", "mode", "verdict", "cts", "ops", "type", "message"),
    *("known", "finding", "change", "reduced"),
)

Key: TypeAlias = tuple[int, str, str, str]
"""A result's run, target, id and mode."""


def blocks(runs: Sequence[Run], found: Sequence[Sequence[Finding]], page: Path) -> Iterator[bytes]:
    contents, size = _Contents(runs, found, page), 0
    for each in contents.rows():
        size += len(each)
        yield each
    with suppress(MemoryError):  # The page says where evidence is left out.
        yield from contents.evidence(max(PAGE_BYTES - size, LEAST_EVIDENCE_BYTES))


class _Contents:
    def __init__(self, runs: Sequence[Run], found: Sequence[Sequence[Finding]], page: Path) -> None:
        self._runs = runs
        self._found = found
        self._page = page
        names = ((n, target.name) for n, run in enumerate(runs) for target in run.header.targets)
        self._targets = {name: position for position, name in enumerate(names)}
        members = [
            [(number, finding.target, *member) for member in finding.members]
            for number, of_run in enumerate(found)
            for finding in of_run
        ]
        self._findings = {key: position for position, keys in enumerate(members) for key in keys}
        share = NOTED_LOGS // max(len(self._findings), 1)
        self._longest_log = max(LEAST_LOG, min(share, NOTED_CHARACTERS))
        in_turn = filter(None, itertools.chain.from_iterable(itertools.zip_longest(*members)))
        self._wanted: dict[Key, tuple[int, Result] | None]
        self._wanted = dict.fromkeys(itertools.islice(in_turn, MOST_CASES))

    def rows(self) -> Iterator[bytes]:
        table, changed = Table(*COLUMNS), _changes(self._runs)
        notes: list[dict[str, object]] = []
        for number, run in enumerate(self._runs):
            for result in run.results():
                key = _key(number, result)
                if key in self._wanted and result.verdict.fails:
                    self._wanted[key] = table.size, result
                notes.append(self._notes(run, result))
                table.add(
                    id=result.id,
                    target=self._targets[number, result.target],
                    mode=result.mode,
                    verdict=result.verdict,
                    cts=result.cts_verdict,
                    ops=result.ops,
                    type=INVALID if result.expect_error else result.type.lower(),  # INT32 too.
                    message=clipped(result.message, NOTED_CHARACTERS),
                    known=result.known,
                    finding=self._findings.get(key) if result.verdict.fails else None,
                    change=changed.get(key),
                    reduced="reduced" in notes[-1],
                )
                if len(notes) == ROWS_IN_NOTES:
                    yield block(f"notes-{table.size // ROWS_IN_NOTES - 1}", notes)
                    notes = []
        yield block(f"notes-{table.size // ROWS_IN_NOTES}", notes)
        yield from table.blocks()
        layout = {"page": self._page.name, "columns": COLUMNS, "rows_in_notes": ROWS_IN_NOTES}
        yield block("summary", summary(self._runs, self._found, self._page) | layout)

    def evidence(self, room: int) -> Iterator[bytes]:
        if not self._wanted:
            return
        # Most runs have no failure, and start sooner without it.
        from conformance.report.html.evidence import COARSE, FINE, evidence

        readable = MOST_READ_BYTES
        for position, (key, wanted) in enumerate(self._wanted.items()):
            if wanted is None or wanted[1].size > readable:
                continue
            row, result = wanted
            readable -= result.size
            folder, waiting = (
                self._runs[key[0]].evidence_folder(result),
                len(self._wanted) - position,
            )
            share = room // (min(waiting, FIRST_CASES) if position < FIRST_CASES else waiting)
            tries = (FINE, COARSE) if share >= LEAST_FINE_BYTES else (COARSE,)
            for resolution in tries:
                packed = block(f"evidence-{row}", evidence(result, folder, resolution))
                if len(packed) <= share:
                    break
            if len(packed) > room:
                return
            room -= len(packed)
            yield packed

    def _notes(self, run: Run, result: Result) -> dict[str, object]:
        times = vars(result.times).values() if result.times else ()
        folder = run.evidence_folder(result) if result.evidence else None
        notes = {
            "times": list(map(_brief, times)),
            "description": clipped(result.description, NOTED_CHARACTERS),
            "log": clipped(result.log, self._longest_log),
            "differences": [
                difference_of(each, NOTED_ELEMENTS) for each in result.differences[:NOTED_OUTPUTS]
            ],
            "folder": folder and folder.relative_to(run.folder).as_posix(),
            "reduced": folder and reduced_case(run.folder, folder.name),
        }
        return {key: value for key, value in notes.items() if value}


def _brief(time: float | None) -> float | None:
    return float(f"{time:.3g}") if time is not None and math.isfinite(time) else None


def _key(run: int, result: Result) -> Key:
    return run, result.target, result.id, result.mode


def _changes(runs: Sequence[Run]) -> dict[Key, tuple[str, str]]:
    """The kind of each change since the run before, and the verdict there."""
    return {
        _key(number, change.new): (change.kind, change.old.verdict)
        for number, (old, new) in enumerate(itertools.pairwise(runs), 1)
        for change in changes(old, new)
    }
