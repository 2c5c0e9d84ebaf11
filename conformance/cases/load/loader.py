"""Finds case files and loads them into Cases, and reports every mistake on the way."""

import itertools
import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from pydantic import ValidationError

from conformance import limits, resources
from conformance.archive import ARCHIVE_FOLDER, Archive
from conformance.cases.case import Case, Location
from conformance.cases.errors import CaseError, ErrorCollector, Mistake
from conformance.cases.ids import SUFFIXES, CaseFile
from conformance.cases.load.builder import CaseBuilder
from conformance.cases.load.data import DataSource, OnRead
from conformance.cases.load.tensors import MAIN, TensorTable
from conformance.cases.mends.entries import mended
from conformance.cases.selection import Selection
from conformance.cases.syntax import matrix
from conformance.cases.syntax.parser import CaseFileParser, YamlEntry, YamlMapping, find_mark
from conformance.cases.syntax.schema import CaseSpec, ConstantSpec, InputSpec, schema_errors
from conformance.cases.variations import EVERY_AXIS, VariantMaker
from conformance.errors import UsageError
from conformance.graphs.errors import FieldError, unknown
from conformance.read_ahead import read_ahead

EVERYTHING = Selection()
RUN_FILE = "run.json"
"""Marks a run folder, whose saved failures are cases only when they are asked for."""


class ListedCase(NamedTuple):
    """A ListedCase is what is known of a case before it is built."""

    id: str
    location: Location


_Item: TypeAlias = Case | ListedCase | Mistake


def find_case_files(paths: Iterable[Path | str]) -> list[CaseFile]:
    """Lists the case files under these paths, or the bundled ones, each only once."""
    files: dict[str, CaseFile] = {}
    for path in [*map(Path, paths)] or [resources.SUITES]:
        if path.is_dir():
            found = list(_files_below(path))
        elif path.exists():
            found = [CaseFile(path, _valid_utf8(path.stem))]
        elif path.name in (archive := Archive(path.parent)):
            found = list(_files_below(archive.unpack_until_exit(path.name)))
        elif path.parent.name in (archive := Archive(path.parent.parent)):
            found = find_case_files([archive.unpack_until_exit(path.parent.name) / path.name])
        else:
            raise UsageError(f"{path}: no such file or folder")
        if not found:
            raise UsageError(f"{path} holds no case file; those end in .yaml or .yml")
        for file in found:
            files.setdefault(os.path.realpath(file.path), file._replace(keeps_ids=len(found) == 1))
    return list(files.values())


def is_run_folder(folder: Path) -> bool:
    """Says whether this program wrote the folder. Another program may have a run.json too."""
    try:
        header = json.loads((folder / RUN_FILE).read_bytes())
    except (OSError, ValueError, RecursionError):
        return False
    return isinstance(header, dict) and {"format_version", "tool_version", "cases"} <= header.keys()


def _valid_utf8(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _files_below(folder: Path, prefix: str = "") -> Iterator[CaseFile]:
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            if not path.is_symlink() and not is_run_folder(path):
                yield from _files_below(path, f"{prefix}{path.name}/")
        elif path.suffix.lower() in SUFFIXES:
            yield CaseFile(path, _valid_utf8(prefix + path.stem))
    if folder.name == ARCHIVE_FOLDER:  # A run's later failures are here.
        archive = Archive(folder.parent)
        for name in archive.names():
            if not (folder.parent / name).exists():
                yield from _files_below(archive.unpack_until_exit(name), f"{prefix}{name}/")


def load_cases(
    paths: Iterable[Path | str] = (), *, seed: int = 0, selection: Selection = EVERYTHING
) -> list[Case]:
    """Loads the cases under these paths, or the bundled ones. Raises CaseError for mistakes."""
    items = [item for file in find_case_files(paths) for item in load_file(file, seed, selection)]
    cases = [item for item in items if isinstance(item, Case)]
    mistakes = [item for item in items if isinstance(item, Mistake)]
    mistakes += duplicate_ids((case.id, case.location) for case in cases)
    if mistakes:
        raise CaseError(mistakes)
    meant = selection.best_fits({case.id: case.location.file for case in cases})
    return [case for case in cases if case.id in meant]


def duplicate_ids(cases: Iterable[tuple[str, Location]]) -> list[Mistake]:
    """Returns a mistake for each entry that gives a case an id which is already taken."""
    first: dict[str, Location] = {}
    mistakes: dict[Location, Mistake] = {}
    for case_id, location in cases:
        if case_id in first:
            message = f"the case at {first[case_id]} has this id too; rename one of them"
            mistakes.setdefault(location, Mistake(location, case_id, message))
        first.setdefault(case_id, location)
    return list(mistakes.values())


def list_file(file: CaseFile, selection: Selection) -> list[ListedCase | Mistake]:
    """Returns a file's ids, and the mistakes that show without building its models."""
    return [i for i in _file_items(file, 0, selection, lists=True) if not isinstance(i, Case)]


def load_file(
    file: CaseFile, seed: int, selection: Selection, on_read: OnRead | None = None
) -> Iterator[Case | Mistake]:
    """Yields a file's cases and then its mistakes, each once even if a matrix repeats it."""
    return (i for i in _file_items(file, seed, selection, on_read) if not isinstance(i, ListedCase))


def _file_items(
    file: CaseFile,
    seed: int,
    selection: Selection,
    on_read: OnRead | None = None,
    *,
    lists: bool = False,
) -> Iterator[_Item]:
    if not selection.takes_file(file):
        return
    parser = CaseFileParser(file.path)
    reported: dict[tuple[Location, str], Mistake] = {}
    for entry in read_ahead(parser.entries()):
        for item in _EntryLoader(file, parser, entry, seed, selection, on_read, lists).items():
            if isinstance(item, Mistake):
                reported.setdefault((item.location, item.message), item)
            else:
                yield item
    yield from sorted([*parser.mistakes, *reported.values()], key=lambda each: each.location)


def _labelled(name: str, labels: Sequence[str]) -> str:
    return f"{name}[{','.join(labels)}]" if labels else name


class _Variant(NamedTuple):
    id: str
    tags: tuple[str, ...]
    variations: list[str]


@dataclass
class _EntryLoader:
    """Expands one entry of a file into its cases, or into the mistakes that prevent them."""

    file: CaseFile
    parser: CaseFileParser
    entry: YamlEntry
    seed: int
    selection: Selection
    on_read: OnRead | None
    lists: bool
    """Whether a ListedCase will do for a Case."""
    matrix_size: int = 1
    tagged_labels: set[str] = field(default_factory=set)
    seen_labels: set[str] = field(default_factory=set)

    def items(self) -> Iterator[_Item]:
        node, errors = self.entry.value, ErrorCollector()
        if isinstance(node, YamlMapping) and "matrix" in node:
            with errors.under("matrix"):
                yield from self._matrix_items(node)
        else:
            with errors.under():
                yield from self._cases(node, [], errors)
        for labels in sorted(self.tagged_labels - self.seen_labels):
            errors.append(FieldError(unknown("labels", labels, self.seen_labels), "tagged"))
        if errors:
            yield from self._mistakes(errors, self.parser.with_positions(self.entry), [])

    def _matrix_items(self, node: YamlMapping) -> Iterator[_Item]:
        combinations = matrix.combinations(node["matrix"])
        self.matrix_size = math.prod(map(len, node["matrix"].values()))
        for labels, values in combinations:
            errors = ErrorCollector()
            expanded = matrix.substituted(node, values, errors)
            if not errors:
                with errors.under():
                    yield from self._cases(expanded, labels, errors)
            yield from self._mistakes(errors, expanded, labels)

    def _cases(self, node: object, labels: list[str], errors: ErrorCollector) -> Iterator[_Item]:
        try:
            spec = CaseSpec.model_validate(node)
        except ValidationError as error:
            errors += schema_errors(error, node)
            errors += _tensor_errors(node, DataSource(self.file.path.parent, self.seed))
            return
        names = [name for group in spec.variations for name in group]
        if len(set(names)) < len(names):
            raise FieldError("a variation is named twice", "variations")
        # Select before building, except for `every_axis`, whose labels need the built case.
        variants, location = None, self.parser.location(self.entry.mark)
        if EVERY_AXIS not in names:
            variants = list(self._selected_variants(spec, labels, spec.variations))
            is_sure = not (self.selection.ops and spec.subgraphs)  # The model may not run them.
            if not variants or (is_sure and not self.selection.takes_ops(spec.operation_names)):
                return
            if self.lists and is_sure:
                yield from (ListedCase(each.id, location) for each in variants)
                return
        path = self.file.path
        identity = path.stem, spec.name, labels
        source = DataSource(path.parent, self.seed, *identity, on_read=self.on_read)
        base = CaseBuilder(spec, source, errors).build(self._id(spec, labels), location)
        if base is None:
            return
        variant_maker = VariantMaker(base)
        if variants is None:
            groups = [
                [*itertools.chain(*map(variant_maker.labels, group))] for group in spec.variations
            ]
            variants = list(self._selected_variants(spec, labels, groups))
        if not self.selection.takes_ops(base.model.operation_names):
            return
        for case_id, tags, names in variants:
            with errors.under():
                yield (
                    ListedCase(case_id, location)
                    if self.lists
                    else replace(variant_maker.vary(names), id=case_id, tags=tags)
                )

    def _id(self, spec: CaseSpec, labels: Sequence[str]) -> str:
        if spec.id and self.file.keeps_ids:
            return _labelled(spec.id, labels)
        return f"{self.file.prefix}/{_labelled(spec.name, labels)}"

    def _selected_variants(
        self, spec: CaseSpec, labels: list[str], variations: Sequence[Sequence[str]]
    ) -> Iterator[_Variant]:
        groups = [[[], *([name] for name in group)] for group in variations]
        if groups:
            count = self.matrix_size * math.prod(map(len, groups))
            limits.MATRIX_CASES.check(count, "the matrix with its variations")
        self.tagged_labels.update(*spec.tagged.values())
        for choices in itertools.product(*groups):
            names = list(itertools.chain(*choices))
            self.seen_labels.add(text := ",".join(labels + names))
            tags = (*spec.tags, *(tag for tag, picks in spec.tagged.items() if text in picks))
            case_id = self._id(spec, labels + names)
            if self.selection.takes_tags(tags) and self.selection.takes_id(case_id, self.file):
                yield _Variant(case_id, tags, names)

    def _mistakes(
        self, errors: ErrorCollector, node: object, labels: list[str]
    ) -> Iterator[Mistake]:
        for error in errors:
            mark = find_mark(node, self.entry.mark, error.path, at_key=error.at_key)
            name = matrix.label(node.get("name", "")) if isinstance(node, dict) else ""
            yield Mistake(self.parser.location(mark), _labelled(name, labels), mended(error, node))


def _tensor_errors(entry: object, source: DataSource) -> ErrorCollector:
    """Checks the well-formed tensors of an entry that the schema refused, to report more."""
    errors, keys = ErrorCollector(), entry if isinstance(entry, dict) else {}
    table = TensorTable(MAIN, source, expect_error=bool(keys.get("expect_error")))
    for section, spec in (("inputs", InputSpec), ("constants", ConstantSpec)):
        for name, tensor in keys[section].items() if isinstance(keys.get(section), dict) else ():
            with suppress(ValidationError), errors.under(section, name):
                table.declare(name, spec.model_validate(tensor), (section, name))
    return errors
