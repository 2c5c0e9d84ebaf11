"""Writes cases as a person would: named parameters, and nothing that is inferred anyway."""

import hashlib
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from conformance.cases.case import Case
from conformance.cases.lifting import named_parameters
from conformance.cases.naming import LONGEST_NAME, Names, file_name, tensor_name
from conformance.cases.readable_graph import Detail, GraphKeys, Style
from conformance.cases.rereading import difference_on_loading
from conformance.cases.writing import Dumper, Keys, stated
from conformance.errors import UsageError
from conformance.judge import Tolerance
from conformance.model import Array

__all__ = ["CaseWriter", "named_parameters", "readable_text", "write_readable"]

WIDTH = 96
LONGEST_FLOW = 90


def write_readable(cases: Iterable[Case], path: Path) -> None:
    """Long tensors go into .npy files beside it. Raises UsageError for a case with no such form."""
    writer = CaseWriter(path)
    for case in cases:
        writer.add(case)


def readable_text(case: Case) -> str:
    """A case file's text, to be read: long tensors are left out, with a word on each."""

    def summary(_name: str, values: Array) -> str:
        return f"<{values.size} values>"

    return "cases:\n" + _text(_keys(case, _full_name(case), Detail.BRIEF, summary))


class CaseWriter:
    """Starts a case file afresh, and adds one case at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.count = 0
        self._case_names = Names()
        self._file_names = Names(for_files=True)
        self._files: dict[tuple[object, ...], str] = {}
        self._saved: set[str] = set()
        path.write_text("cases: []\n", encoding="utf-8")

    def add(self, case: Case) -> None:
        """In the briefest form that loads as the same case. If none does, nothing is written."""
        name, arrays = self._case_names.unique(_full_name(case)), {}

        def in_file(tensor: str, values: Array) -> Keys:
            arrays[file := self._file_for(tensor, values)] = values
            return {"file": file}

        for detail in Detail:
            keys = _keys(case, name, detail, in_file)
            if not (difference := difference_on_loading(case, keys, arrays)):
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
    """With the labels of its matrix and variations."""
    _, found, labels = f"/{case.id}".rpartition(f"/{case.name}[")
    return f"{case.name}[{labels}" if found else case.name or "unnamed"


def _keys(case: Case, name: str, detail: Detail, elsewhere: Callable[[str, Array], object]) -> Keys:
    *subgraphs, main = case.model.graphs
    names, tolerance = Names(), case.tolerance
    labels = {graph: names.unique(tensor_name(graph.name or "subgraph")) for graph in subgraphs}
    style = Style(detail, elsewhere, labels)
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
    return stated(keys) | GraphKeys(case, main, style).keys()


class _Dumper(Dumper):
    """Values and short tensors stand on one line, and everything else in blocks."""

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
        if data.isprintable():
            return super().represent_str(data)
        text = data.encode(errors="replace").decode()
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"')


_Dumper.add_representer(list, _Dumper.represent_list)
_Dumper.add_representer(dict, _Dumper.represent_dict)
_Dumper.add_representer(str, _Dumper.represent_str)


def _text(keys: Keys) -> str:
    text = yaml.dump([keys], Dumper=_Dumper, sort_keys=False, width=WIDTH, allow_unicode=True)
    return re.sub(r"(?m)^(?=.)", "  ", text)
