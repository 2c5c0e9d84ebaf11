"""Fills the viewer's template with its styles, its scripts and the data."""

import base64
import hashlib
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from conformance import resources
from conformance.diagnosis import Finding, findings_json, findings_of
from conformance.report.html.contents import blocks
from conformance.results.reader import Run
from conformance.results.records import FINDINGS_FILE
from conformance.results.writer import write_whole

_PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")


def write_report(run: Run) -> None:
    """Writes the run's index.html and findings.json."""
    found = findings_of(run)
    _write_page([run], [found], run.report)
    write_whole(run.folder / FINDINGS_FILE, [findings_json(found)])


def write_comparison(runs: Sequence[Run], path: Path) -> None:
    """The runs side by side, the oldest first. Each is compared with the one before it."""
    _write_page(runs, [findings_of(run) for run in runs], path)


def _write_page(runs: Sequence[Run], found: Sequence[Sequence[Finding]], path: Path) -> None:
    head, tail = _template().encode().split(b"<!--data-->")
    write_whole(path, itertools.chain([head], blocks(runs, found, path), [tail]))


def _template() -> str:
    """The policy names the style and the script by their hashes, so nothing else can run."""
    parts = {"style": _joined("styles/*.css"), "script": _joined("scripts/*.js")}
    for name, text in list(parts.items()):
        parts[f"{name}_hash"] = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return _PLACEHOLDER.sub(lambda match: parts[match[1]], _joined("index.html"))


def _joined(pattern: str) -> str:
    return "".join(path.read_text("utf-8") for path in sorted(resources.VIEWER.glob(pattern)))
