"""A run folder whose number of results is known only at the end."""

from collections import Counter
from dataclasses import replace

from conformance.evaluate.verdict import ResultWithEvidence
from conformance.results import Header, Result, RunWriter
from conformance.runner import Progress


class Ledger:
    """Until a target is closed, its plan holds one result more, so that a cut shows."""

    def __init__(self, writer: RunWriter, header: Header, progress: Progress | None) -> None:
        self.header = header
        self._writer = writer
        self._progress = progress
        self._planned = Counter({target.name: 1 for target in header.targets})
        self._ids: set[str] = set()

    def expect(self, target: str, count: int) -> None:
        """So many more results are on their way."""
        self._planned[target] += count
        cases = max(self.header.cases, len(self._ids))
        self.header = replace(self.header, cases=cases, results=dict(self._planned))
        self._writer.write_header(self.header)

    def add(self, judged: ResultWithEvidence) -> Result:
        """Gives the result as it was stored."""
        result = self._writer.add(*judged)
        self._ids.add(result.id)
        if self._progress:
            self._progress(result, self._planned.total())
        return result

    def close(self, target: str, doubt: str) -> None:
        if doubt:
            self.header = replace(self.header, doubts=self.header.doubts | {target: doubt})
        self.expect(target, -1)
