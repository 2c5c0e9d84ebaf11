"""What a run leaves behind: the run folder, its findings and its report."""

from conformance.results.folder import Evidence, RunWriter, require_free
from conformance.results.html import write_comparison, write_report
from conformance.results.records import Header, Result
from conformance.results.run import Run, open_run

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
