"""Reads a user's model, searches its layers on each target, and records that as a run."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance import limits
from conformance.check.placement import on_litert, on_nnapi
from conformance.check.search import LayerSearch
from conformance.check.segment_runner import LAYERS_PER_TIMEOUT, SegmentRunner
from conformance.check.segments import LayerGraph
from conformance.errors import UsageError
from conformance.formats.errors import FormatError
from conformance.formats.network import Network
from conformance.model import LITERT_ONLY, Array
from conformance.phrases import counted, one_of
from conformance.reference.validation import RELAXED_LEVEL
from conformance.results import Run
from conformance.runner import Interrupted, Progress, RunOptions, new_header, record_run
from conformance.runtimes.litert import LITERT
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL
from conformance.targets.protocol import Identity, Target

READERS = {".tflite": "tflite", ".lite": "tflite", ".onnx": "onnx", ".prototxt": "onnx"}
"""This maps a file's ending to the package in `formats` whose `read_network` reads it."""
SUSPECT = "some layers, run together, end far from the reference, though within their bounds."


class ModelFile:
    """A ModelFile is a user's model with its inputs, each given as the path of a .npy file.

    `relaxed` lets float32 be computed in float16. A file that can't be read raises UsageError.
    """

    def __init__(self, path: Path, inputs: Mapping[str, str], seed: int, *, relaxed: bool) -> None:
        if not path.exists():
            raise UsageError(f"{path}: no such file")
        if path.suffix.lower() not in READERS:
            raise UsageError(f"{path}: a model is a file that ends in {one_of(READERS)}")
        self.name = path.name.encode(errors="replace").decode()
        self._path, self._seed, self.relaxed = path, seed, relaxed
        self.format = READERS[path.suffix.lower()]
        self._inputs = {name: _read_array(file) for name, file in inputs.items()}
        self.network = cache(self._read)
        self.network(NEWEST_FEATURE_LEVEL)  # A mistake shows before any phone is opened.

    def layer_graph(self, target: Target, timeout: float) -> LayerGraph:
        """Returns the layers as this target gets them."""
        identity = target.identity
        if identity.runtime is not LITERT:
            # Android 8.1 has no relaxed mode, and apps go on without it.
            relaxed = self.relaxed and (identity.runtime_level or RELAXED_LEVEL) >= RELAXED_LEVEL
            return LayerGraph(on_nnapi(self.network(identity.feature_level)), relaxed=relaxed)
        network, left, refusal = self.network(LITERT_ONLY), None, ""
        if self.format == "tflite":
            timeout *= math.ceil(len(network.layers) / LAYERS_PER_TIMEOUT)
            try:
                left = target.nodes_left(self._path.read_bytes(), network.input_shapes, timeout)
            except FormatError as error:
                refusal = str(error)
        return LayerGraph(on_litert(network, left)._replace(refusal=refusal), relaxed=self.relaxed)

    def omissions(self, targets: Sequence[Identity]) -> tuple[str, ...]:
        """Returns a sentence on the subgraphs that an app may delegate, and that aren't checked."""
        if self.format != "tflite":
            return ()
        from conformance.formats.tflite import unchecked_subgraphs  # It needs an extra.

        decomposes = all(target.runtime is LITERT for target in targets)
        names = unchecked_subgraphs(self._path, decomposes=decomposes)
        count = counted(len(names), "subgraph")
        sentence = (
            f"`check` left out {count} of {self.name}: {', '.join(names)}. "
            "It checks only the first signature, and not the bodies of IF and WHILE. "
            "To check such a part, convert it to a model of its own."
        )
        return (sentence,) if names else ()

    def _read(self, level: int) -> Network:
        reader = import_module(f"conformance.formats.{self.format}")
        read: Callable[..., Network] = reader.read_network
        try:
            return read(self._path, self._inputs, feature_level=level, seed=self._seed)
        except FormatError as error:
            raise UsageError(f"{self._path}: {error}") from None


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


class Check(NamedTuple):
    """A Check has a search for each target. After Ctrl-C, some are missing or unfinished."""

    run: Run
    searches: list[LayerSearch]
    is_onnx: bool
    was_interrupted: bool


def check_model_file(
    model: ModelFile,
    targets: Sequence[Target],
    options: RunOptions,
    out: Path | None,
    progress: Progress | None = None,
) -> Check:
    """Searches for wrong layers on each target in turn. The options must name one mode."""
    identities, searches = [target.identity for target in targets], []
    is_onnx = model.format == "onnx"
    graphs = [model.layer_graph(target, options.timeout) for target in targets]
    header = new_header(
        identities, options, command="check", relaxed=model.relaxed, model=model.name
    )
    header = replace(header, omissions=model.omissions(identities), is_unfinished=True)
    try:
        with record_run(out, header, progress) as recorder:
            for target, graph in zip(targets, graphs, strict=True):
                search = LayerSearch(graph, SegmentRunner(graph, target, options, recorder))
                searches.append(search)
                search.run()
                if search.suspects:
                    doubts = recorder.run.header.doubts | {target.identity.name: SUSPECT}
                    recorder.change_header(doubts=doubts)
    except Interrupted as interruption:
        return Check(interruption.run, searches, is_onnx, was_interrupted=True)
    return Check(recorder.run, searches, is_onnx, was_interrupted=False)
