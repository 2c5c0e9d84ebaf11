"""A running shim's records, with a look ahead, and a dropped link told from a refusal."""

from collections import deque
from collections.abc import Iterator

from conformance.runtimes.base import Stage
from conformance.targets.android.link import CutError, LinkError
from conformance.targets.android.records import STAGES, Record, RecordKind, RecordReader


class Reply(RecordReader):
    """Raises CutError where the stream stops short."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        super().__init__(self._noting_the_end(chunks))
        self._is_spent = False
        self._ahead: deque[Record] = deque()
        self.stage: Stage | None = None  # The last that any job reached.

    def read_greeting(self) -> None:
        try:
            super().read_greeting()
        except LinkError as error:
            raise self._explained(error) from None

    def read(self) -> Record:
        return self._ahead.popleft() if self._ahead else self._read_on()

    def reaches_compiling(self) -> bool:
        """Whether the job that has just begun gets past the support query. Consumes nothing."""
        for _ in Stage:
            self._ahead.append(self._read_on())
            if self._ahead[-1].kind != RecordKind.STAGE:
                return False
            if self.stage is Stage.COMPILE:
                return True
        return False

    def _read_on(self) -> Record:
        try:
            record = super().read()
        except LinkError as error:
            raise self._explained(error) from None
        if record.kind == RecordKind.JOB:
            self.stage = Stage.BUILD
        elif record.kind == RecordKind.STAGE:
            self.stage = STAGES.get(record.words(1)[0], self.stage)
        return record

    def _noting_the_end(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        yield from chunks
        self._is_spent = True

    def _explained(self, error: LinkError) -> LinkError:
        return CutError(str(error)) if self._is_spent else error
