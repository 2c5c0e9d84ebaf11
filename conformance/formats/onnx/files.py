"""Reads ONNX model files, and the data sets of ONNX test folders."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from google.protobuf import text_format  # type: ignore[import-untyped]
from google.protobuf.message import DecodeError, Message  # type: ignore[import-untyped]
from onnx import GraphProto, ModelProto, TensorProto, checker, defs, numpy_helper
from onnx.external_data_helper import (
    ExternalDataInfo,
    load_external_data_for_tensor,
    uses_external_data,
)

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.onnx import nodes
from conformance.formats.onnx.inputs import open_inputs
from conformance.model import Array
from conformance.phrases import counted

MODEL_FILE = "model.onnx"
TEXT_SUFFIXES = (".prototxt", ".pbtxt", ".textproto", ".txtpb")
OPSETS_SINCE = 3
"""The version of the format from which a model names its opsets."""


class DataSet(NamedTuple):
    inputs: dict[str, Array]
    outputs: dict[str, Array]


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turns the errors of reading a file into a FormatError that names `what`."""
    try:
        yield
    except OSError as error:
        raise FormatError(f"can't read {what}: {error.strerror or error}") from None
    except limits.LimitError as error:
        raise FormatError(str(error)) from None
    except (DecodeError, text_format.ParseError, checker.ValidationError, RecursionError) as error:
        raise FormatError(f"{what} is cut off, or isn't ONNX: {str(error)[:200]}") from None
    except UnicodeDecodeError:
        raise FormatError(f"{what} isn't UTF-8; if it is ONNX's text, save it as that") from None
    except (ValueError, TypeError, KeyError) as error:
        raise FormatError(f"{what} is damaged, or isn't ONNX: {str(error)[:200]}") from None


def load_model(path: Path) -> ModelProto:
    """Reads and checks a model, from a file or from the test folder that holds it."""
    if path.is_dir():
        path = path / MODEL_FILE
        if not path.exists():
            raise FormatError(f"an ONNX test folder holds {MODEL_FILE}, and this one doesn't")
    with reading("the model"):
        model = ModelProto()
        if path.suffix.lower() in TEXT_SUFFIXES:
            limits.FILE_BYTES.check(path.stat().st_size, "the file")
            text_format.Parse(path.read_text("utf-8-sig"), model)
        else:
            model.ParseFromString(_contents(path))
        _check_complete(model)
        _check_dataflow(model.graph)
        _load_external_data(model, path.parent)
    return model


def data_sets(path: Path) -> list[Path]:
    return list(_numbered(path, r"test_data_set_(\d+)").values()) if path.is_dir() else []


def load_data_set(folder: Path, model: ModelProto) -> DataSet:
    inputs = [each.name for each in open_inputs(model.graph)]
    outputs = nodes.output_names(model.graph)
    return DataSet(_tensors(folder, "input", inputs), _tensors(folder, "output", outputs))


def _numbered(folder: Path, pattern: str) -> dict[int, Path]:
    with reading(folder.name):
        matches = [(re.fullmatch(pattern, each.name, re.I), each) for each in folder.iterdir()]
    return dict(sorted((int(match[1]), each) for match, each in matches if match))


def _tensors(folder: Path, side: str, names: list[str]) -> dict[str, Array]:
    """Reads a data set's inputs or outputs. They match the model's by name, or else by order."""
    files = _numbered(folder, rf"{side}_(\d+)\.pb")
    if list(files) != list(range(len(names))):
        found = ", ".join(each.name for each in files.values()) or f"no {side}_0.pb"
        wanted = counted(len(names), side)
        raise FormatError(f"the model has {wanted}, but {folder.name} has {found}")
    own_names, arrays = [], []
    for path in files.values():
        with reading(f"{folder.name}/{path.name}"):
            tensor = TensorProto.FromString(_contents(path))
            _load_external_data(tensor, folder)
            own_names.append(tensor.name)
            arrays.append(numpy_helper.to_array(tensor))
    return dict(zip(own_names if set(own_names) == set(names) else names, arrays, strict=True))


def _contents(path: Path) -> bytes:
    limits.CASE_BYTES.check(path.stat().st_size, "the file")
    return path.read_bytes()


def _check_complete(model: ModelProto) -> None:
    """Checks for missing parts, since a file that is cut between two fields still parses."""
    if not model.graph.output:
        raise FormatError("the model is cut off, or isn't ONNX: it has no graph with outputs")
    if not model.opset_import:
        if model.ir_version >= OPSETS_SINCE:
            raise FormatError("the model is cut off, or isn't ONNX: it names no opset")
        model.opset_import.add(version=1)
    version, newest = nodes.opsets_of(model.opset_import).get("", 0), defs.onnx_opset_version()
    if version > newest:
        raise FormatError(f"the model has opset {version}, and onnx knows {newest}; upgrade onnx")


def _check_dataflow(graph: GraphProto) -> None:
    if graph.sparse_initializer:
        raise FormatError("the model has sparse weights; save it with dense ones")
    defined = {each.name for each in (*graph.input, *graph.initializer)}
    for node in graph.node:
        subject = f"the model is damaged: {nodes.name_of(node)} ({node.op_type})"
        for name in (name for name in nodes.reads(node) if name not in defined):
            raise FormatError(f"{subject} reads {name}, which nothing before it writes")
        for name in filter(None, node.output):
            if name in defined:
                raise FormatError(f"{subject} writes {name}, which already has a value")
            defined.add(name)
    for name in (name for name in nodes.output_names(graph) if not name or name not in defined):
        raise FormatError(f"the model is damaged: nothing writes its output {name}")


def _load_external_data(message: Message, folder: Path) -> None:
    folder, total = folder.resolve(), 0
    for tensor in filter(uses_external_data, nodes.find_all(message, TensorProto)):
        where = ExternalDataInfo(tensor)
        file, what = (folder / where.location).resolve(), f"{tensor.name}'s data, {where.location}"
        if not file.is_relative_to(folder):
            raise FormatError(f"{what}, lies outside the model's folder; move it inside")
        with reading(what):
            start, length = where.offset or 0, where.length
            total += file.stat().st_size - start if length is None else length
            limits.CASE_BYTES.check(total, "the external data")
            load_external_data_for_tensor(tensor, str(folder))
