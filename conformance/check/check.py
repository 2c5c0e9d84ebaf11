"""Reads a user's model, searches its layers on each target, and records that as a run."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from conformance.check.model_file import ModelFile
from conformance.check.placement import on_litert, on_nnapi
from conformance.check.search import LayerSearch
from conformance.check.segment_runner import LAYERS_PER_TIMEOUT, SegmentRunner
from conformance.check.segments import LayerGraph
from conformance.formats.errors import FormatError
from conformance.model import LITERT_ONLY
from conformance.reference.validation import RELAXED_LEVEL
from conformance.results import Run
from conformance.runner import Interrupted, Progress, RunOptions, new_header, record_run
from conformance.runtimes.litert import LITERT
from conformance.targets.protocol import Target

SUSPECT = "some layers, run together, end far from the reference, though within their bounds."


def layer_graph(model: ModelFile, target: Target, timeout: float) -> LayerGraph:
    """Returns the layers as this target gets them."""
    identity, call = target.identity, model.calls[0]
    if identity.runtime is not LITERT:
        # Android 8.1 has no relaxed mode, and apps go on without it.
        relaxed = model.relaxed and (identity.runtime_level or RELAXED_LEVEL) >= RELAXED_LEVEL
        return LayerGraph(on_nnapi(model.network(call, identity.feature_level)), relaxed=relaxed)
    network, left, refusal = model.network(call, LITERT_ONLY), None, ""
    try:
        timeout *= math.ceil(len(network.layers) / LAYERS_PER_TIMEOUT)
        left = model.nodes_left(target, call, timeout)
    except FormatError as error:
        refusal = str(error)
    return LayerGraph(on_litert(network, left)._replace(refusal=refusal), relaxed=model.relaxed)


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
    graphs = [layer_graph(model, target, options.timeout) for target in targets]
    header = new_header(
        identities, options, command="check", relaxed=model.relaxed, model=model.name
    )
    omissions = tuple(f"`check` left out {call}." for call in model.calls[1:])
    layers = (layer for graph in graphs for layer in graph.network.layers)
    omissions += tuple({f"Nothing here can run {it.kind}.": 0 for it in layers if it.is_guessed})
    header = replace(header, omissions=omissions, is_unfinished=True)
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
