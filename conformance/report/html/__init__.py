"""The report: the viewer and the data of one run or several, in one file that opens offline."""

from conformance.report.html.page import write_comparison, write_report

__all__ = ["write_comparison", "write_report"]
