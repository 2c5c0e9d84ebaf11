"""Keeps a pytest session's results in a run folder, on which `report`, `diff` and `reduce` work."""

import base64
import pickle
from collections.abc import Generator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest

from conformance.report.html import write_report
from conformance.results import ResultWithEvidence, RunWriter, require_free
from conformance.runner import Recorder, RunOptions, new_header
from conformance.targets.protocol import Identity

_ATTRIBUTE = "conformance_evidence"


def attach_evidence(
    report: pytest.TestReport, judged: Sequence[ResultWithEvidence], targets: Mapping[str, Identity]
) -> None:
    """Puts an item's whole results on its report, as a worker may be on another host."""
    content = pickle.dumps([(targets[each.result.target], each) for each in judged])
    setattr(report, _ATTRIBUTE, base64.b64encode(content).decode())


class RunFolder:
    """A RunFolder has the hooks that write the results of all workers into one folder."""

    def __init__(self, folder: Path, options: RunOptions) -> None:
        require_free(folder)
        self._folder, self._options = folder, options
        self._stack = ExitStack()
        self._recorder: Recorder | None = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if content := vars(report).pop(_ATTRIBUTE, None):  # pytest keeps every report.
            for target, judged in pickle.loads(base64.b64decode(content)):
                self._recorder_for(target).add(judged)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        is_cut_off = True
        with self._stack:
            try:
                done = yield
                is_cut_off = bool(session.shouldfail or session.shouldstop)
                return done
            finally:
                if self._recorder:
                    self._recorder.close(is_cut_off=is_cut_off)
                    write_report(self._recorder.run)

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._recorder:
            terminalreporter.line(f"Report: {self._recorder.run.report.absolute()}")

    def _recorder_for(self, target: Identity) -> Recorder:
        """Starts the folder with the first result, and adds each target as it first answers."""
        if not self._recorder:
            header = new_header([target], self._options, command="pytest")
            header = replace(header, is_unfinished=True)
            writer = self._stack.enter_context(RunWriter(self._folder, header))
            self._recorder = Recorder(writer, header, None)
        if target.name not in self._recorder.counts:
            self._recorder.change_header(targets=(*self._recorder.run.header.targets, target))
        return self._recorder
