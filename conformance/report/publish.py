"""Writes one report for any stored runs: a run alone, merged shards, or runs side by side."""

from collections.abc import Sequence
from pathlib import Path

from conformance.report.html import write_comparison, write_report
from conformance.results.reader import Run
from conformance.results.records import REPORT_FILE
from conformance.results.shards import as_whole, group_shards, merge
from conformance.results.writer import make_folder, require_free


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
