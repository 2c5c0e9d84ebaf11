"""A check of one model on each target, from its layers to the report."""

import importlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance import limits
from conformance.check.search import LayerSearch
from conformance.check.segment_runner import CheckOptions, SegmentRunner
from conformance.check.segments import LayerGraph
from conformance.errors import UsageError
from conformance.formats.errors import FormatError
from conformance.formats.network import Network
from conformance.model import Array
from conformance.phrases import one_of
from conformance.results import Run
from conformance.runner import Interrupted, Progress, new_header, record_run
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL
from conformance.targets.protocol import Target

READERS = {".tflite": "tflite", ".lite": "tflite", ".onnx": "onnx", ".prototxt": "onnx"}
"""By a file's ending, the package in `formats` whose `read_network` reads it."""


class ModelFile:
    """`inputs` has a .npy file by the input's name. Whatever can't be read is a UsageError."""

    def __init__(self, path: Path, inputs: Mapping[str, str], seed: int) -> None:
        if not path.exists():
            raise UsageError(f"{path}: no such file")
        if path.suffix.lower() not in READERS:
            raise UsageError(f"{path}: a model is a file that ends in {one_of(READERS)}")
        self.name = path.name.encode(errors="replace").decode()
        self._path, self._seed = path, seed
        self._inputs = {name: _read_array(file) for name, file in inputs.items()}
        self._networks: dict[int, Network] = {}
        self.lowered(NEWEST_FEATURE_LEVEL)  # A mistake shows before any phone is opened.

    def lowered(self, level: int) -> Network:
        reader = importlib.import_module(
            f"conformance.formats.{READERS[self._path.suffix.lower()]}"
        )
        if level not in self._networks:
            try:
                self._networks[level] = reader.read_network(
                    self._path, self._inputs, feature_level=level, seed=self._seed
                )
            except FormatError as error:
                raise UsageError(f"{self._path}: {error}") from None
        return self._networks[level]


def _read_array(file: str) -> Array:
    try:
        mapped = np.lib.format.open_memmap(file, mode="r")
    except OSError as error:
        raise UsageError(f"can't read {file}: {error.strerror or error}") from None
    except Exception as error:  # numpy's header parser raises errors of many kinds.
        advice = "write it with numpy.save"
        raise UsageError(f"{file} isn't a whole .npy file of numbers ({error}); {advice}") from None
    limits.CASE_BYTES.check(mapped.nbytes, file)
    return np.array(mapped, mapped.dtype.newbyteorder("="), order="C")


SUSPECT = "some layers, run together, end far from the reference, though within their bounds."


class Check(NamedTuple):
    """`examinations` are by the target's name. After Ctrl-C, some are missing or unfinished."""

    run: Run
    examinations: dict[str, LayerSearch]
    was_interrupted: bool


def check_network(
    model: ModelFile,
    targets: Sequence[Target],
    options: CheckOptions,
    out: Path | None,
    progress: Progress | None = None,
) -> Check:
    graphs = [LayerGraph(model.lowered(target.identity.feature_level)) for target in targets]
    stored = {"command": "check", "relaxed": options.relaxed, "model": model.name}
    header = new_header([target.identity for target in targets], options.run, **stored)
    searches: dict[str, LayerSearch] = {}
    try:
        with record_run(out, replace(header, is_unfinished=True), progress) as recorder:
            for target, graph in zip(targets, graphs, strict=True):
                name = target.identity.name
                searches[name] = LayerSearch(graph, SegmentRunner(graph, target, options, recorder))
                searches[name].run()
                if searches[name].suspects:
                    recorder.change_header(doubts=recorder.run.header.doubts | {name: SUSPECT})
    except Interrupted as interruption:
        return Check(interruption.run, searches, was_interrupted=True)
    return Check(recorder.run, searches, was_interrupted=False)
