"""Ends a pytest session as `conformance run` would end on the same results."""

from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from conformance.cases import CaseFile
from conformance.results import Result
from conformance.results.baseline import Baseline
from conformance.results.conclusion import Conclusion, Tally, conclude
from conformance.results.reader import unmatched_notice
from conformance.runner import RunOptions, new_header
from conformance.targets.protocol import Identity

_ATTRIBUTE = "conformance_results"
_RESULTS = TypeAdapter(list[tuple[Identity, Result, Path]])


def attach(
    report: pytest.TestReport,
    results: Sequence[Result],
    targets: Mapping[str, Identity],
    file: Path,
) -> None:
    """Puts an item's results on its report, as JSON, which pytest-xdist passes on from a worker."""
    brief = [(targets[each.target], replace(each, features={}, log=""), file) for each in results]
    setattr(report, _ATTRIBUTE, _RESULTS.dump_json(brief).decode())


class SessionEnding:
    """SessionEnding adds up the results of all workers, and fails a session that showed nothing.

    The phones of a pool share the cases, so their accelerators of one name count as one target.
    """

    def __init__(self, options: RunOptions, baseline: Baseline) -> None:
        self._options, self._baseline = options, baseline
        self._targets: set[Identity] = set()
        self._first: dict[str, Identity] = {}
        self._tallies: dict[str, Tally] = defaultdict(Tally)
        self._ids: set[str] = set()
        self._conclusion: Conclusion | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for target, result, file in _RESULTS.validate_json(getattr(report, _ATTRIBUTE, "[]")):
            self._targets.add(target)
            self._tallies[self._first.setdefault(target.accelerator, target).name].add(result)
            self._ids.add(result.id)
            self._baseline.locate([CaseFile.of(result.id, str(file))])

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        done = yield
        config = session.config
        if self._options.devices and not (self._ids or config.option.collectonly):
            _fail(session, "Nothing was executed. No case was selected for the device.")
        elif self._ids:
            header = new_header(list(self._first.values()), self._options)
            self._conclusion = ending, _, gaps = conclude(header, self._tallies)
            if gaps:
                _fail(session, f"{ending.headline}. {' '.join(gaps)}")
        return done

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._conclusion:
            if unmatched := self._baseline.unmatched(self._ids, list(self._targets)):
                terminalreporter.line(unmatched_notice(unmatched), yellow=True)
            terminalreporter.line(f"conformance: {self._conclusion.ending.headline}.")


def _fail(session: pytest.Session, message: str) -> None:
    """Reports one more test, so that the exit code, the terminal and --junitxml all show it."""
    if session.testsfailed or not session.testscollected:  # It fails already.
        return
    name = "the run is complete"
    report = partial(pytest.TestReport, f"conformance::{name}", ("conformance", None, name), {})
    session.config.hook.pytest_runtest_logreport(report=report("failed", message, "call"))
    session.config.hook.pytest_runtest_logreport(report=report("passed", None, "teardown"))
