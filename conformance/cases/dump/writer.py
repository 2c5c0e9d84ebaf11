"""Writes Cases as YAML, either as briefly as a person would or in the exact form."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from pydantic import ValidationError

from conformance.cases.case import Case
from conformance.cases.dump.graph import Detail, GraphKeys, Keys, LongTensor, Style, non_empty
from conformance.cases.errors import ErrorCollector
from conformance.cases.load.builder import CaseBuilder
from conformance.cases.load.data import DataSource
from conformance.cases.naming import LONGEST_NAME, Names, file_name, tensor_name
from conformance.cases.syntax.parser import plain_scalar
from conformance.cases.syntax.schema import CaseSpec
from conformance.errors import UsageError
from conformance.graphs.values import same_operand, same_values
from conformance.judge import Tolerance
from conformance.model import Array, Graph, Operand

WIDTH = 96
LONGEST_FLOW = 90


def write_readable(cases: Iterable[Case], path: Path) -> None:
    """Writes a case file, with long tensors in .npy files beside it. See `CaseWriter.add`."""
    writer = CaseWriter(path)
    for case in cases:
        writer.add(case)


def exact_form(case: Case) -> tuple[str, dict[str, Array]]:
    """Returns a case file's text, and the long tensors that it names, by their files' names.

    A run calls this for every failure, so it infers nothing and doesn't load the case back.
    """
    tensors: dict[str, Array] = {}

    def in_file(_name: str, values: Array) -> Keys:
        tensors[file := f"tensor_{len(tensors) + 1}.npy"] = values
        return {"file": file}

    keys = {"id": case.id} | _keys(case, case.name, Detail.EXACT, in_file)
    return "cases:\n" + _text(keys), tensors


def readable_text(case: Case) -> str:
    """Returns a case's YAML for display, with each long tensor replaced by its size."""

    def summary(_name: str, values: Array) -> str:
        return f"<{values.size} values>"

    return "cases:\n" + _text(_keys(case, _full_name(case), Detail.BRIEF, summary))


class CaseWriter:
    """Starts a new case file, and adds one case at a time. Equal tensors share a .npy file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.count = 0
        self._case_names = Names()
        self._file_names = Names(for_files=True)
        self._files: dict[tuple[object, ...], str] = {}
        self._saved: set[str] = set()
        path.write_text("cases: []\n", encoding="utf-8")

    def add(self, case: Case) -> None:
        """Appends a case in the briefest form that loads as the same, or raises UsageError."""
        name, arrays = self._case_names.unique(_full_name(case)), {}

        def in_file(tensor: str, values: Array) -> Keys:
            arrays[file := self._file_for(tensor, values)] = values
            return {"file": file}

        for detail in Detail:
            keys = _keys(case, name, detail, in_file)
            if not (difference := _round_trip_difference(case, keys, arrays)):
                break
        else:
            raise UsageError(f"a case file can't hold this model: {difference}")
        for file in arrays.keys() - self._saved:
            np.save(self.path.with_name(file), arrays[file])
        self._saved.update(arrays)
        with self.path.open("a" if self.count else "w", encoding="utf-8", newline="\n") as stream:
            stream.write(("\n" if self.count else "cases:\n") + _text(keys))
        self.count += 1

    def _file_for(self, tensor: str, values: Array) -> str:
        key = values.dtype, values.shape, hashlib.sha256(values.tobytes()).digest()
        if key not in self._files:
            # With no dot in the tensor's part, two case files' arrays can't get one name.
            part = re.sub(r"\W+", "_", tensor, flags=re.ASCII).strip("_")[-LONGEST_NAME // 2 :]
            self._files[key] = f"{self.path.stem}.{self._file_names.unique(file_name(part))}.npy"
        return self._files[key]


def _full_name(case: Case) -> str:
    """Returns the case's name with the labels of its matrix and variations."""
    _, found, labels = f"/{case.id}".rpartition(f"/{case.name}[")
    return f"{case.name}[{labels}" if found else case.name or "unnamed"


def _keys(case: Case, name: str, detail: Detail, long_tensor: LongTensor) -> Keys:
    *subgraphs, main = case.model.graphs
    names, tolerance = Names(), case.tolerance
    labels = {graph: names.unique(tensor_name(graph.name or "subgraph")) for graph in subgraphs}
    style = Style(detail, long_tensor, labels)
    keys = {
        "name": name,
        "description": case.description,
        "tags": list(case.tags),
        "relaxed": case.model.relaxed,
        "expect_error": case.expect_error,
        "tolerance": tolerance._asdict()
        if isinstance(tolerance, Tolerance)
        else tolerance.replace("bounds", ""),
        "subgraphs": {labels[graph]: GraphKeys(case, graph, style).keys() for graph in subgraphs},
    }
    return non_empty(keys) | GraphKeys(case, main, style).keys()


class _Dumper(yaml.CSafeDumper):
    """Writes values and short tensors on one line, and everything else as blocks."""

    def ignore_aliases(self, _data: Any) -> bool:
        return True

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        first = data[0] if data else None
        is_table = isinstance(first, list) and len(first) > 1 and len(repr(data)) > LONGEST_FLOW
        is_flow = not (isinstance(first, dict) or is_table)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, is_flow)

    def represent_dict(self, data: Any) -> yaml.MappingNode:
        is_section = data and all(isinstance(value, dict) for value in data.values())
        is_flow = not is_section and len(repr(data)) <= LONGEST_FLOW
        return self.represent_mapping("tag:yaml.org,2002:map", data, is_flow)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quotes what isn't printable, and what our parser, unlike PyYAML's, reads as a number."""
        style = None if data.isprintable() and plain_scalar(data) == data else '"'
        text = data.encode(errors="replace").decode()
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(dict, _Dumper.represent_dict)
_Dumper.add_representer(str, _Dumper.represent_str)


def _text(keys: Keys) -> str:
    text = yaml.dump([keys], Dumper=_Dumper, sort_keys=False, width=WIDTH, allow_unicode=True)
    return re.sub(r"(?m)^(?=.)", "  ", text)


class _InMemorySource(DataSource):
    """Reads `{file: NAME}` from arrays that haven't been saved yet."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        super().__init__(Path(), 0)
        self._arrays = arrays

    def _read(self, name: object, operand: Operand) -> Array:
        return self._arrays[str(name)]


def _round_trip_difference(case: Case, keys: Keys, arrays: Mapping[str, Array]) -> str:
    """Loads the keys written for a case, and says how the result differs, if it does."""
    errors, loaded = ErrorCollector(), None
    try:
        spec = CaseSpec.model_validate(keys)
    except ValidationError as error:
        return error.errors()[0]["msg"]
    with errors.under():
        loaded = CaseBuilder(spec, _InMemorySource(arrays), errors).build(case.id, case.location)
    if loaded is None:
        return str(errors[0])
    ours, theirs = ((*each.inputs, *each.expected) for each in (case, loaded))
    if not _same_graph(case.model.main, loaded.model.main, set()):
        return "its operands would change"
    return "" if all(map(same_values, ours, theirs)) else "its values would change"


def _same_graph(ours: Graph, theirs: Graph, compared: set[tuple[Graph, Graph]]) -> bool:
    def same(these: Sequence[int], those: Sequence[int]) -> bool:
        return len(these) == len(those) and all(
            same_one(ours.operands[i], theirs.operands[j])
            for i, j in zip(these, those, strict=True)
        )

    def same_one(this: Operand, that: Operand) -> bool:
        if this.subgraph and that.subgraph:
            pair = this.subgraph, that.subgraph
            return pair in compared or _same_graph(*pair, compared)
        return same_operand(this, that)

    compared.add((ours, theirs))
    return (
        same(ours.inputs, theirs.inputs)
        and same(ours.outputs, theirs.outputs)
        and all(
            same(this.inputs, that.inputs) and same(this.outputs, that.outputs)
            for this, that in zip(ours.operations, theirs.operations, strict=True)
        )
    )
