"""From case files to cases, with every mistake found on the way."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from conformance import limits
from conformance.cases import matrix
from conformance.cases.case import Case
from conformance.cases.case_builder import CaseBuilder
from conformance.cases.data import DataSource
from conformance.cases.files import CaseFile, find_case_files
from conformance.cases.mistakes import CaseError, Location, Mistake, Problem, Problems, unknown
from conformance.cases.nodes import YamlMapping, find_mark
from conformance.cases.reader import Entry, Reader
from conformance.cases.schema import CaseSpec
from conformance.cases.schema_problems import schema_problems, tensor_problems
from conformance.cases.selection import Selection
from conformance.cases.variations import EVERY_AXIS, Varier

EVERYTHING = Selection()


def load_cases(
    paths: Iterable[Path | str] = (), *, seed: int = 0, selection: Selection = EVERYTHING
) -> list[Case]:
    """Every case under these paths, or the bundled ones. Raises CaseError with every mistake."""
    items = [item for file in find_case_files(paths) for item in load_file(file, seed, selection)]
    cases = [item for item in items if isinstance(item, Case)]
    mistakes = [item for item in items if isinstance(item, Mistake)]
    mistakes += duplicate_ids((case.id, case.location) for case in cases)
    if mistakes:
        raise CaseError(mistakes)
    return cases


def duplicate_ids(cases: Iterable[tuple[str, Location]]) -> list[Mistake]:
    first: dict[str, Location] = {}
    mistakes: dict[Location, Mistake] = {}
    for case_id, location in cases:
        if case_id in first:
            message = f"the case at {first[case_id]} has this id too; rename one of them"
            mistakes.setdefault(location, Mistake(location, case_id, message))
        first.setdefault(case_id, location)
    return list(mistakes.values())


def load_file(file: CaseFile, seed: int, selection: Selection) -> Iterator[Case | Mistake]:
    """One at a time. A mistake that a matrix repeats is reported once."""
    reader = Reader(file.path)
    reported: dict[tuple[Location, str], Mistake] = {}
    for entry in reader.entries():
        for item in _Expansion(file, reader, entry, seed, selection).items():
            if isinstance(item, Case):
                yield item
            else:
                reported.setdefault((item.location, item.message), item)
    yield from sorted([*reader.mistakes, *reported.values()], key=lambda each: each.location)


def _labelled(name: str, labels: Sequence[str]) -> str:
    return f"{name}[{','.join(labels)}]" if labels else name


class _Variant(NamedTuple):
    id: str
    tags: tuple[str, ...]
    variations: list[str]


class _Expansion:
    """The cases of one entry in a file."""

    def __init__(
        self, file: CaseFile, reader: Reader, entry: Entry, seed: int, selection: Selection
    ) -> None:
        self._file = file
        self._reader = reader
        self._entry = entry
        self._seed = seed
        self._selection = selection
        self._size = 1
        self._picks: set[str] = set()
        self._seen_labels: set[str] = set()

    def items(self) -> Iterator[Case | Mistake]:
        node, problems = self._entry.value, Problems()
        if isinstance(node, YamlMapping) and "matrix" in node:
            with problems.under("matrix"):
                yield from self._matrix_items(node)
        else:
            with problems.under():
                yield from self._cases(node, [], problems)
        for labels in sorted(self._picks - self._seen_labels):
            problems.append(Problem(unknown("labels", labels, self._seen_labels), "tagged"))
        yield from self._mistakes(problems, node, [])

    def _matrix_items(self, node: YamlMapping) -> Iterator[Case | Mistake]:
        combinations = matrix.combinations(node["matrix"])
        self._size = math.prod(map(len, node["matrix"].values()))
        for labels, values in combinations:
            problems = Problems()
            substitution = matrix.Substitution(values, problems)
            expanded = substitution.case(node)
            if not problems:
                with problems.under():
                    yield from self._cases(expanded, labels, problems)
            yield from self._mistakes(problems, expanded, labels)

    def _cases(self, node: object, labels: list[str], problems: Problems) -> Iterator[Case]:
        try:
            spec = CaseSpec.model_validate(node)
        except ValidationError as error:
            problems += schema_problems(error, node)
            problems += tensor_problems(node, DataSource(self._file.path.parent, self._seed))
            return
        names = [name for group in spec.variations for name in group]
        if len(set(names)) < len(names):
            raise Problem("a variation is named twice", "variations")
        # Labels tell whether a case is selected, and only the axes' need the case to be built.
        variants = None
        if EVERY_AXIS not in names:
            variants = list(self._selected_variants(spec, labels, spec.variations))
            if not variants:
                return
        path = self._file.path
        source = DataSource(path.parent, self._seed, path.stem, spec.name, labels)
        location = self._reader.location(self._entry.mark)
        base = CaseBuilder(spec, source, problems).build(self._id(spec, labels), location)
        if base is None:
            return
        varier = Varier(base)
        if variants is None:
            groups = [[*itertools.chain(*map(varier.labels, group))] for group in spec.variations]
            variants = list(self._selected_variants(spec, labels, groups))
        if not self._selection.takes_ops(base.model.operation_names):
            return
        for case_id, tags, names in variants:
            with problems.under():
                yield replace(varier.vary(names), id=case_id, tags=tags)

    def _id(self, spec: CaseSpec, labels: Sequence[str]) -> str:
        return f"{self._file.prefix}/{_labelled(spec.name, labels)}"

    def _selected_variants(
        self, spec: CaseSpec, labels: list[str], variations: Sequence[Sequence[str]]
    ) -> Iterator[_Variant]:
        groups = [[[], *([name] for name in group)] for group in variations]
        if groups:
            count = self._size * math.prod(map(len, groups))
            limits.MATRIX_CASES.check(count, "the matrix with its variations")
        self._picks.update(*spec.tagged.values())
        for choices in itertools.product(*groups):
            names = list(itertools.chain(*choices))
            self._seen_labels.add(text := ",".join(labels + names))
            tags = (*spec.tags, *(tag for tag, picks in spec.tagged.items() if text in picks))
            case_id = self._id(spec, labels + names)
            if self._selection.takes_tags(tags) and self._selection.takes_id(case_id):
                yield _Variant(case_id, tags, names)

    def _mistakes(self, problems: Problems, node: object, labels: list[str]) -> Iterator[Mistake]:
        for problem in problems:
            mark = find_mark(node, self._entry.mark, problem.path, at_key=problem.at_key)
            name = matrix.label(node.get("name", "")) if isinstance(node, dict) else ""
            yield Mistake(self._reader.location(mark), _labelled(name, labels), str(problem))
