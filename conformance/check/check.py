"""Reads a user's model, searches its layers on each target, and records that as a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from conformance import limits
from conformance.check.search import LayerSearch
from conformance.check.segment_runner import SegmentRunner
from conformance.check.segments import LayerGraph
from conformance.errors import UsageError
from conformance.formats.errors import FormatError
from conformance.formats.network import Layer, Network
from conformance.model import Array
from conformance.ops import InvalidModelError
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
VARIABLE_SETUP = {"VAR_HANDLE", "ASSIGN_VARIABLE"}
"""A subgraph with only these builtins computes nothing, so there is nothing to check in it."""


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
        self._format = READERS[path.suffix.lower()]
        self._inputs = {name: _read_array(file) for name, file in inputs.items()}
        self.network = cache(self._read)
        self.network(NEWEST_FEATURE_LEVEL)  # A mistake shows before any phone is opened.

    def layer_graph(self, target: Identity) -> LayerGraph:
        """Returns the layers as this target gets them."""
        # Android 8.1 has no relaxed mode, and apps go on without it.
        relaxed = self.relaxed and (target.runtime_level or RELAXED_LEVEL) >= RELAXED_LEVEL
        network, unchecked = self.network(target.feature_level), {}
        for position, layer in enumerate(network.layers) if target.runtime is LITERT else ():
            if reason := self._why_not_on_litert(network, layer):
                unchecked[position] = f"`check` converts the model for NNAPI first, and {reason}"
        return LayerGraph(network, unchecked, relaxed=relaxed)

    def omissions(self) -> tuple[str, ...]:
        """Returns a sentence on the subgraphs that an app may delegate, and that aren't checked."""
        if self._format != "tflite":
            return ()
        from conformance.formats.tflite.flatbuffer import read_subgraphs  # It needs an extra.

        names = [
            f"{index} ({subgraph.name or 'unnamed'})"
            for index, subgraph in enumerate(read_subgraphs(self._path))
            if index and {node.kind for node in subgraph.nodes} - VARIABLE_SETUP
        ]
        count = counted(len(names), "subgraph")
        sentence = (
            f"`check` left out {count} of {self.name}: {', '.join(names)}. "
            "It checks only the first signature, and not the bodies of IF and WHILE. "
            "To check such a part, convert it to a model of its own."
        )
        return (sentence,) if names else ()

    def _why_not_on_litert(self, network: Network, layer: Layer) -> str:
        """Returns why a layer wouldn't reach LiteRT as itself, or "" if it would."""
        from conformance.formats.tflite import builtins, model_bytes  # They need an extra.

        if not layer.graph or layer.not_delegated_reason:
            return f"that leaves it out: {layer.unsupported_reason or layer.not_delegated_reason}"
        try:
            model_bytes(network.case("layer", layer.graph))
        except FormatError as error:
            return f"the result can't be converted to TFLite: {error}"
        except (InvalidModelError, limits.LimitError):
            return ""  # The layer is reported as not run, with that error, when its turn comes.
        # The exporter writes a grouped convolution as CONV_2D, which is what it was read from.
        names = (each.name.removeprefix("GROUPED_") for each in layer.graph.operations)
        kinds = [builtins.BUILTINS[n].kind if n in builtins.BUILTINS else n for n in names]
        if self._format == "tflite" and kinds != [layer.kind]:
            return f"LiteRT would get {' and '.join(kinds)} in place of this {layer.kind}"
        return ""

    def _read(self, level: int) -> Network:
        reader = import_module(f"conformance.formats.{self._format}")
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
    graphs = list(map(model.layer_graph, identities))
    header = new_header(
        identities, options, command="check", relaxed=model.relaxed, model=model.name
    )
    header = replace(header, omissions=model.omissions(), is_unfinished=True)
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
        return Check(interruption.run, searches, was_interrupted=True)
    return Check(recorder.run, searches, was_interrupted=False)
