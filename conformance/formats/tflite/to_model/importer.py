"""Reads a .tflite file as a network of layers, or as cases."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, filterfalse
from pathlib import Path

from conformance.cases import Case
from conformance.cases.naming import Names
from conformance.formats.errors import FormatError, Remark, as_format_error
from conformance.formats.network import Layer, Network
from conformance.formats.tflite.flatbuffer import Subgraph
from conformance.formats.tflite.reading import read_subgraphs
from conformance.formats.tflite.to_model.trace import LiteRtTrace, NnapiTrace
from conformance.limits import LimitError
from conformance.model import LITERT_ONLY, Array
from conformance.ops import InvalidModelError
from conformance.phrases import counted
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL

CONVERTED = "converted as TFLite's NNAPI delegate converts it"


def read_network(
    path: Path,
    inputs: Mapping[str, Array],
    *,
    feature_level: int,
    seed: int,
    subgraph: int = 0,
    state: Mapping[str, Array] | None = None,
) -> Network:
    """Reads one call of a subgraph as the layers that run. Inputs that aren't given are random.

    At LITERT_ONLY each layer is the file's own node. At a level of NNAPI's, it is converted as
    TFLite's NNAPI delegate converts it. `state` is an earlier Network's, or is empty for the first
    call. Without it, the variables that start blank hold random values.
    """
    with as_format_error(LimitError):
        subgraphs = read_subgraphs(path)
        subgraphs[0] = subgraphs[subgraph]  # No node runs the first.
        kind = LiteRtTrace if feature_level == LITERT_ONLY else NnapiTrace
        trace = kind(subgraphs, inputs, feature_level, seed, for_import=False, state=state)
        network = trace.network().with_weights()
    return replace(network, layers=[layer for layer in network.layers if not layer.is_setup])


def read_cases(
    path: Path, *, per_op: bool = False, for_nnapi: bool = False
) -> Iterator[Case | FormatError]:
    """Returns the model as one case, or a case for each distinct layer if `per_op` is set.

    An error follows for each layer, output or subgraph of the model that the cases leave out. What
    no case can hold as the file has it is converted for NNAPI, if that can be done, with a remark.
    """
    with as_format_error(LimitError):
        subgraphs = read_subgraphs(path)

    @cache
    def network(*, converted: bool) -> Network:
        with as_format_error(LimitError):
            if converted:
                found = NnapiTrace(
                    subgraphs, {}, NEWEST_FEATURE_LEVEL, 0, for_import=True
                ).network()
            else:
                found = LiteRtTrace(
                    subgraphs, {}, LITERT_ONLY, 0, for_import=True, state={}
                ).network()
        found = found.with_weights() if per_op else found
        return replace(found, layers=list(filterfalse(_is_folded, found.layers)))

    first, second = network(converted=for_nnapi), partial(network, converted=True)
    cases = _layer_cases(first, second) if per_op else _whole(path.stem, first, second)
    return chain(_with_advice(cases), _unused_subgraphs(subgraphs))


def _is_folded(layer: Layer) -> bool:
    return not layer.graph and layer.is_setup


def _whole(
    name: str, network: Network, converted: Callable[[], Network]
) -> list[Case | FormatError]:
    remarks, description = [], ""
    if problems := [layer.problem for layer in network.layers if not layer.graph]:
        network = converted()
        if not all(layer.graph for layer in network.layers):
            raise FormatError("\n".join(problems))
        description = f"The model is {CONVERTED}."
        remarks.append(Remark(f"{problems[0]}. So the model is {CONVERTED}."))
    graph = network.whole_graph()
    with as_format_error(InvalidModelError, LimitError, prefix="as a whole, it is no valid case: "):
        case = network.described(network.case(name, graph), description)
    lost = sorted({*network.outputs} - {operand.name for operand in graph.output_operands})
    errors = (FormatError(f"the output {it} is left out: no node writes it") for it in lost)
    return [case, *errors, *remarks]


def _layer_cases(
    network: Network, converted: Callable[[], Network]
) -> Iterator[Case | FormatError]:
    names = Names()
    for layer in network.distinct_layers():
        source, graph, description = network, layer.graph, f"The layer {layer.name}."
        if not graph:
            source, description = converted(), f"The layer {layer.name}, {CONVERTED}."
            graph = next((each.graph for each in source.layers if each.name == layer.name), None)
            yield (
                Remark(f"{layer.problem}. So it is {CONVERTED}.")
                if graph
                else FormatError(layer.problem)
            )
        if graph:
            case = source.case(names.unique(f"{layer.position:03}_{layer.kind.lower()}"), graph)
            yield source.described(case, description)


def _with_advice(items: Iterable[Case | FormatError]) -> Iterator[Case | FormatError]:
    """Yields the items, and then a remark if some of the cases won't run on NNAPI."""
    gaps = []
    for item in items:
        gaps += [item.nnapi_gap] if isinstance(item, Case) and item.nnapi_gap else []
        yield item
    if gaps:
        yield Remark(
            f"NNAPI's targets will skip {counted(len(gaps), 'case')} ({gaps[0]}). "
            "For those targets, import with --for-nnapi."
        )


def _unused_subgraphs(subgraphs: Sequence[Subgraph]) -> Iterator[FormatError]:
    """Yields an error for each subgraph that no node runs, such as a second signature."""
    used = {number for each in subgraphs for node in each.nodes for number in node.subgraphs}
    for index, each in enumerate(subgraphs):
        if index and index not in used:
            yield FormatError(f"subgraph {index} ({each.name}) is left out: only the first imports")
