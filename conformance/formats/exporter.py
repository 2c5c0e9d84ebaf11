"""Writes cases in another format: a file for each case, or in YAML one for each case file."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from conformance.cases import Case, CaseFile, Selection, load_file
from conformance.cases.dump.writer import CaseWriter
from conformance.cases.naming import Names, file_name
from conformance.formats.errors import FormatError, as_format_error
from conformance.formats.output import WriteResult, atomic_write, collect_errors
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Samples
from conformance.reference import Executor

ID_TO_FILE_NAME = str.maketrans("/[,=", "...-", "]")


class Exporter:
    """Writes the selected cases of some case files into the folder `out`."""

    def __init__(
        self, files: Sequence[CaseFile], seed: int, selection: Selection, out: Path, *, force: bool
    ) -> None:
        self._files, self._seed, self._selection = files, seed, selection
        self._out, self._force = out, force
        self._names = Names(for_files=True)

    def each_case(self, suffix: str, content: Callable[[Case], bytes]) -> Iterator[WriteResult]:
        """Writes a file for each case, named after its id."""
        for case in chain.from_iterable(map(self._cases, self._files)):
            name = file_name(case.id.translate(ID_TO_FILE_NAME))
            path = self._out / f"{self._names.unique(name)}{suffix}"
            problems: list[str] = []
            with (
                collect_errors(case.id, problems),
                atomic_write(path, self._out, force=self._force) as temporary,
            ):
                temporary.write_bytes(content(case))
            yield WriteResult(path, int(not problems), problems)

    def frozen_yaml(self) -> Iterator[WriteResult]:
        """Writes each case file with its data and answers spelled out. The ids stay the same."""
        sources = {os.path.realpath(file.path) for file in self._files}
        for file in self._files:
            cases = self._cases(file)
            if (first := next(cases, None)) is None:
                continue
            parts = (file_name(part) if part[0] == "." else part for part in file.prefix.split("/"))
            path, count = self._out / f"{self._names.unique('/'.join(parts))}.yaml", 0
            problems: list[str] = []
            with collect_errors(file.path, problems):
                if os.path.realpath(path) in sources:
                    raise FormatError(f"{path} is being exported itself; choose another --out")
                count = self._write_frozen(chain([first], cases), path, problems)
            yield WriteResult(path, count, problems)

    def _write_frozen(self, cases: Iterable[Case], path: Path, problems: list[str]) -> int:
        with atomic_write(path, self._out, force=self._force) as temporary:
            writer = CaseWriter(temporary)
            for case in cases:
                with collect_errors(case.id, problems):
                    writer.add(frozen(case))
            if not writer.count:
                temporary.unlink()
        return writer.count

    def _cases(self, file: CaseFile) -> Iterator[Case]:
        items = load_file(file, self._seed, self._selection)
        return (item for item in items if isinstance(item, Case))


def frozen(case: Case) -> Case:
    """Returns the case with the reference's answer as each missing `expect`, where it has one."""
    if case.expect_error:
        return case
    executor = Executor()
    with as_format_error(InvalidModelError, LimitError, prefix="the reference gives no answer: "):
        outputs = executor.execute(case.model, case.inputs)
    expected = list(case.expected)
    for position, output in enumerate(outputs):
        is_random = isinstance(executor.nondeterminism_of(output), Samples)
        if expected[position] is None and position not in case.ignored and not is_random:
            expected[position] = output
    return replace(case, expected=tuple(expected))
