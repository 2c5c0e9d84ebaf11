"""Writes the report: the viewer and a run's data, in one file that opens offline."""

import re
from collections.abc import Iterator

from pydantic_core import to_json

from conformance import resources
from conformance.results.findings import findings
from conformance.results.records import FINDINGS_FILE, Result
from conformance.results.run import Run

_PLACEHOLDER = re.compile(rb"/\*\{\{([\w.]+)\}\}\*/")


def write_report(run: Run) -> None:
    """And findings.json. The old report stays until the new one is whole."""
    (run.folder / FINDINGS_FILE).write_bytes(to_json(findings(run), indent=2) + b"\n")
    draft = run.report.with_suffix(".draft")
    pieces = _PLACEHOLDER.split((resources.VIEWER / "index.html").read_bytes())
    with draft.open("wb") as page:
        for position, piece in enumerate(pieces):
            if position % 2 == 0:
                page.write(piece)
            elif piece == b"data":
                # With no "<" in it, no text can end the script element that holds it.
                page.writelines(part.replace(b"<", b"\\u003c") for part in _data(run))
            else:
                page.write((resources.VIEWER / piece.decode()).read_bytes())
    draft.replace(run.report)


def _data(run: Run) -> Iterator[bytes]:
    summary = {
        "header": run.header,
        "notices": run.notices,
        "gaps": run.gaps,
        "tallies": {name: tally._asdict() for name, tally in run.tallies.items()},
    }
    yield b'{"summary":' + to_json(summary) + b',"rows":['
    targets = {target.name: position for position, target in enumerate(run.header.targets)}
    for position, result in enumerate(run.results()):
        yield b"," * bool(position) + to_json(_row(result, targets[result.target]))
    yield b"]}"


def _row(result: Result, target: int) -> list[object]:
    """A list, because most of a large report is rows that passed."""
    row: list[object] = [result.id, target, result.verdict, " ".join(result.ops), result.message]
    if result.verdict.fails:
        keys = ("description", "differences", "log", "evidence", "cts_verdict")
        row.append({key: getattr(result, key) for key in keys})
    return row
