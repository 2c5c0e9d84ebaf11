"""What a run leaves behind: the run folder, its findings and its report."""

from conformance.report.html import write_comparison, write_report
from conformance.results.reader import Run, open_run
from conformance.results.records import Header, Result
from conformance.results.writer import Evidence, RunWriter, require_free

__all__ = [
    "Evidence",
    "Header",
    "Result",
    "Run",
    "RunWriter",
    "open_run",
    "require_free",
    "write_comparison",
    "write_report",
]
