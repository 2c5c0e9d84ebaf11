"""Finds the files to import, and turns each into a case file."""

import importlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from conformance.cases import Case
from conformance.cases.dump.writer import CaseWriter
from conformance.cases.naming import Names, file_name
from conformance.formats.errors import FormatError, Remark
from conformance.formats.output import WriteResult, atomic_write, collect_errors, prefixed
from conformance.phrases import one_of

READERS = {".mod.py": "aosp", ".tflite": "tflite", ".onnx": "onnx", ".prototxt": "onnx"}
"""For each file ending, the package in `formats` whose `read_cases` reads such a file."""


class Source(NamedTuple):
    """A Source is a file to import. `target` is the path of its case file inside --out."""

    path: Path
    target: Path


def find_sources(paths: Iterable[Path]) -> list[Source]:
    """Lists the files to import. A path with none is listed itself, and its import says why."""
    sources: dict[str, Source] = {}
    names = Names(for_files=True)
    for path in paths:
        for found in [*_importable_in(path)] or [path]:
            if (real := os.path.realpath(found)) not in sources:
                folders = found.relative_to(path).parent.parts
                name = Path(os.path.abspath(found)).name  # noqa: PTH100 - a link keeps its name.
                stem = name[: len(name) - len(_ending(name))]
                target = names.unique("/".join(map(file_name, (*folders, stem))))
                sources[real] = Source(found, Path(f"{target}.yaml"))
    return list(sources.values())


def import_source(
    source: Source, out: Path, *, per_op: bool, for_nnapi: bool, force: bool
) -> WriteResult:
    """Writes the case file for one source."""
    path, count = out / source.target, 0
    problems: list[str] = []
    remarks: list[str] = []
    with collect_errors(source.path, problems):
        with atomic_write(path, out, force=force) as temporary:
            writer = CaseWriter(temporary)
            for item in _read(source.path, per_op=per_op, for_nnapi=for_nnapi):
                if isinstance(item, Case):
                    with collect_errors(f"{source.path}: {item.name}", problems):
                        writer.add(item)
                else:
                    told = remarks if isinstance(item, Remark) else problems
                    told.append(prefixed(source.path, item))
            if not writer.count:
                temporary.unlink()
        count = writer.count
    if not (count or problems):
        problems.append(f"{source.path}: it holds no case")
    return WriteResult(path, count, problems, remarks)


def _read(path: Path, *, per_op: bool, for_nnapi: bool) -> Iterable[Case | FormatError]:
    if not path.exists():
        raise FormatError("no such file or folder")
    if _is_onnx_test(path):
        package = "onnx"
    elif path.is_dir():
        raise FormatError(f"this folder holds no file that ends in {one_of(READERS)}")
    elif ending := _ending(path.name):
        package = READERS[ending]
    else:
        raise FormatError(f"only files that end in {one_of(READERS)} can be imported")
    reader = importlib.import_module(f"conformance.formats.{package}")
    options = {"for_nnapi": for_nnapi} if package == "tflite" else {}
    cases: Iterable[Case | FormatError] = reader.read_cases(path, per_op=per_op, **options)
    return cases


def _ending(name: str) -> str:
    return next((ending for ending in READERS if name.lower().endswith(ending)), "")


def _is_onnx_test(path: Path) -> bool:
    return (path / "model.onnx").is_file() and any(path.glob("test_data_set_*"))


def _importable_in(folder: Path) -> Iterator[Path]:
    if not folder.is_dir() or _is_onnx_test(folder):
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if _is_onnx_test(path) or (path.is_file() and _ending(path.name)):
            yield path
        elif not path.is_symlink():
            yield from _importable_in(path)
