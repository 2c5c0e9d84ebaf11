"""Writes the HTML report: the viewer and the data of one run or several, in one offline file.

page/ packs the data into compressed blocks, which the viewer opens when it needs them.
"""

import base64
import hashlib
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from conformance import resources
from conformance.diagnosis import findings_json, findings_of
from conformance.report.page.blocks import PageData
from conformance.results import Run
from conformance.results.records import FINDINGS_FILE, REPORT_FILE
from conformance.results.shards import as_whole, group_shards, merge
from conformance.results.writer import make_folder, require_free, write_atomically


def write_report(run: Run) -> None:
    """Writes the run's index.html and findings.json."""
    write_comparison([run], run.report)
    findings = findings_of(run)
    run.unpack(each.evidence for each in findings)
    write_atomically(run.folder / FINDINGS_FILE, [findings_json(findings)])


def write_comparison(runs: Sequence[Run], path: Path) -> None:
    """Writes a page of runs, the oldest first. Each is compared with the one before it."""
    head, tail = _template().encode().split(b"<!--data-->")
    write_atomically(path, itertools.chain([head], PageData(runs, path).blocks(), [tail]))


def _template() -> str:
    """Returns the viewer as one page. Its policy allows only its own style and script, by hash."""
    parts = {"style": _joined("styles/*.css"), "script": _joined("scripts/*.js")}
    for name, text in list(parts.items()):
        parts[f"{name}_hash"] = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    return re.sub(r"\{\{(\w+)\}\}", lambda match: parts[match[1]], _joined("index.html"))


def _joined(pattern: str) -> str:
    return "".join(path.read_text("utf-8") for path in sorted(resources.VIEWER.glob(pattern)))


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
