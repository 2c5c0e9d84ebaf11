"""Prints what `check` found: for each accelerator, the layers under headings by their results."""

from collections import Counter
from collections.abc import Collection, Sequence

from conformance.check import Check
from conformance.check.own_nodes import write_own_node
from conformance.check.search import LayerSearch
from conformance.check.segment_runner import ON_CPU
from conformance.check.segments import Segment
from conformance.cli.terminal import say, warn
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results import Run
from conformance.results.records import REDUCED_FOLDER
from conformance.runtimes.litert import LITERT

MOST_LISTED = 10
MOST_COMPANIONS = 3
DECLINED = "the accelerator declines it"
IN_BOUNDS = "every value is within its bounds"
FAR = ", which rounding alone rarely gives"
INPUT_ADVICE = "Give one of the size that your app uses, with --input."
SHAPES_ADVICE = "Declare the shapes of a custom node's results in the model's value_info."


def print_check(check: Check, inputs: Sequence[str]) -> None:
    for notice in check.run.notices:
        warn(notice)
    say("\n".join(inputs))
    for search in check.searches:
        target = search.runner.target.identity
        level = f", at feature level {target.feature_level}" * (target.runtime is not LITERT)
        say(f"\n{target.name}{level}")
        _print_search(search, is_whole_model=not check.run.header.omissions, is_onnx=check.is_onnx)
    say()


def write_wrong_node(search: LayerSearch, run: Run) -> None:
    """Writes the first wrong layer as it is, where it is a node that no case can hold."""
    segment, graph, target = search.faults[min(search.faults)], search.graph, search.runner.target
    node, folder = graph.own_nodes[segment.last], run.folder / REDUCED_FOLDER
    result = search.result(segment)
    say(f"The reference lacks {graph.titles[segment.last]}, so it is written alone, not reduced")
    for path in write_own_node(node, result, target.identity, folder, relaxed=graph.relaxed):
        say(f"  {path.absolute()}")


def _print_search(search: LayerSearch, *, is_whole_model: bool, is_onnx: bool) -> None:
    network, results = search.graph.network, search.layer_results()
    for name, shape in network.assumed.items():
        warn(f"  {name} has open dimensions, taken as {list(shape)}. {INPUT_ADVICE}")
    if refusal := search.graph.refusal:
        warn(f"  LiteRT doesn't load the whole file, so each layer is asked alone: {refusal}")
    kinds = Counter(
        network.layers[at].kind
        for at, each in results.items()
        if (each.executed or each.verdict.fails or at in search.graph.taken)
        and not network.layers[at].is_whole_composite
    )
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    total = counted(sum(not layer.is_whole_composite for layer in network.layers), "layer")
    say(f"  Takes {kinds.total():,} of {total}{listed and ': '}{listed}")
    if composites := ", ".join(sorted({layer.composite for layer in network.layers} - {""})):
        say(f"  Composites, counted as the layers of their decompositions: {composites}")
    untyped = {at for at in _with(search, Verdict.SKIPPED) if network.layers[at].lacks_type}
    _section("Stay on the CPU", _listed(search, _with(search, *ON_CPU) - untyped))
    _section("Not sent, for their types", _listed(search, untyped))
    _section("Not checked", _listed(search, _with(search, Verdict.NOT_RUN)), "yellow")
    if is_onnx and not (network.assumed or all(layer.is_reached for layer in network.layers)):
        warn(f"    {SHAPES_ADVICE}")
    compared = _with(search, Verdict.PASS) & search.graph.own_nodes.keys()
    _section("Not in the reference", _listed(search, compared))
    _section("Undecided", _listed(search, _with(search, Verdict.INCONCLUSIVE)), "yellow")
    _section("Wrong", [_fault(search, search.faults[at]) for at in sorted(search.faults)], "red")
    _section("Run together", [_segment(search, each) for each in search.partitions])
    _section("Suspect", [_segment(search, each) for each in search.suspects], "yellow")
    if first := search.first_fault:
        say(f"  First wrong layer: {search.graph.titles[first.last]}", "red")
    elif search.is_right and is_whole_model and compared:
        say("  Every layer that it takes is right, or agrees with LiteRT's CPU.", "green")
    elif search.is_right and is_whole_model:
        say("  Every layer that it takes is right, alone and together.", "green")
    elif right := sum(result.verdict is Verdict.PASS for result in results.values()):
        count = counted(right, "layer")
        say(f"  Right when run alone: {count}. The rest is undecided, or was not checked.")


def _with(search: LayerSearch, *verdicts: Verdict) -> set[int]:
    """Returns the layers that have one of these verdicts when run alone, and aren't blamed."""
    results = search.layer_results()
    return {at for at, each in results.items() if each.verdict in verdicts} - search.faults.keys()


def _listed(search: LayerSearch, positions: Collection[int]) -> list[list[str]]:
    titles, results = search.graph.titles, search.layer_results()
    return [[titles[at], results[at].message or DECLINED] for at in sorted(positions)]


def _fault(search: LayerSearch, segment: Segment) -> list[str]:
    *others, last = (search.graph.titles[position] for position in segment.layers)
    result, lines = search.result(segment), [last]
    if len(others) > MOST_COMPANIONS:
        lines.append(f"only as the last of {len(segment.layers)} layers, from {others[0]}")
    elif others:
        lines.append(f"only together with {' and '.join(others)}")
    condition = f", with {segment.view}" if segment.view else ""
    return [*lines, f"{result.verdict}{condition}: {result.message}"]


def _segment(search: LayerSearch, segment: Segment) -> list[str]:
    result, error, is_far = search.runner.results[segment]
    names, count = search.graph.names, len(segment.layers)
    title = f"{counted(count, 'layer')}, from {names[segment.layers[0]]} to {names[segment.last]}"
    if count == len(names):
        title = "the whole model"
    if result.verdict is Verdict.PASS and not is_far:
        return [f"{title}: right"]
    if result.verdict not in (Verdict.PASS, Verdict.INCONCLUSIVE):
        return [f"{title}: {result.verdict}", result.message or DECLINED]
    off = f"its result is {error:.2%} off the reference's"
    return [f"{title}: undecided", result.message or IN_BOUNDS, off + FAR * is_far]


def _section(heading: str, entries: Sequence[Sequence[str]], color: str | None = None) -> None:
    """Prints a heading and its entries, each of which is a title followed by details."""
    if entries:
        say(f"  {heading}:", color)
    for title, *details in entries[:MOST_LISTED]:
        say(f"    {title}", color)
        for detail in details:
            say(f"      {detail}")
    if len(entries) > MOST_LISTED:
        say(f"    ... and {len(entries) - MOST_LISTED:,} more, in the report.")
