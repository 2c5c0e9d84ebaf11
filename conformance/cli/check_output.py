"""Prints what `check` found on each target, in lines that fit the window."""

import math
import shutil
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from conformance.check.check import FirstFault
from conformance.check.own_nodes import write_own_node
from conformance.check.placement import ON_CPU
from conformance.check.yardstick import percent
from conformance.cli.fallback_output import cost_of
from conformance.cli.summary import COLOR_OF_EXIT_CODE
from conformance.cli.terminal import columns, say
from conformance.diagnosis import findings_of
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results import Run
from conformance.results.conclusion import Ending
from conformance.results.model_records import (
    Float16Diagnosis,
    LayerResult,
    ModelResult,
    ModelVerdict,
    OutputResult,
)
from conformance.results.records import REDUCED_FOLDER
from conformance.runtimes.litert import LITERT

MOST_LISTED = 8
NARROWEST, WIDEST = 40, 120
HEADINGS = "Output", "Largest", "Relative", "Yardstick", "Cosine", ""


def width() -> int:
    return min(max(shutil.get_terminal_size().columns, NARROWEST), WIDEST)


def paragraph(text: str, indent: int = 0, color: str | None = None) -> None:
    """Prints text in as many lines as the window needs."""
    first, later = " " * indent, " " * (indent + 2 * bool(indent))
    wrapper = textwrap.TextWrapper(width(), first, later, break_on_hyphens=False)
    for line in wrapper.wrap(text):
        say(line, color)


def print_check(run: Run, inputs: Iterable[str]) -> None:
    for notice in run.notices:
        paragraph(notice, color="yellow")
    for sentence in inputs:
        paragraph(sentence)
    for target in run.header.targets:
        if result := run.models.get(target.name):
            level = f", at feature level {target.feature_level}" * (target.runtime is not LITERT)
            say()
            paragraph(f"{target.name}{level}")
            _print_target(result)
    say()


def print_explained(run: Run) -> None:
    """Prints what experiments have found. The layers that show it are listed above."""
    for finding in [each for each in findings_of(run) if each.explanation][:MOST_LISTED]:
        where = f"{finding.target}: " * (len(run.models) > 1)
        paragraph(where + finding.title + f" ({finding.pattern})" * bool(finding.pattern), 0, "red")
        if finding.reduced:
            say(f"  reduced to {(run.folder / finding.reduced).absolute()}")
        if finding.explanation and finding.passing_twin:
            paragraph(f"It passes with {finding.explanation.difference}", 4)


def print_verdicts(run: Run) -> None:
    """Prints the reason for each target's verdict, and then a last line for each."""
    conclusion = run.conclusion
    for name, each in run.models.items():
        paragraph(f"{name}: " * (len(run.models) > 1) + each.message)
    if conclusion.ending is Ending.INCOMPLETE:
        paragraph(f"Incomplete: {conclusion.gaps[0]}", color="yellow")
    for name, ending in conclusion.targets.items():
        result = run.models.get(name)
        verdict = result.verdict if result else ModelVerdict.NOT_CHECKED
        layer = result and result.layer(result.first_wrong_layer)
        ending_ = f": {verdict}" + (f" at {layer.title}" if layer else "")
        shown = _clipped(name, max(width() - len(ending_), NARROWEST // 2))
        say((shown + ending_)[: width()], COLOR_OF_EXIT_CODE[ending.exit_code])


def write_wrong_node(fault: FirstFault, run: Run) -> None:
    """Writes a wrong layer as it is, where it is a node that no case can hold."""
    target = next(each for each in run.header.targets if each.name == fault.result.target)
    folder, relaxed = run.folder / REDUCED_FOLDER, run.header.options["relaxed"]
    if fault.own_node:
        paragraph("The reference lacks the first wrong layer, so it is written alone, not reduced:")
        for path in write_own_node(fault.own_node, fault.result, target, folder, relaxed=relaxed):
            say(f"  {path.absolute()}")


def _clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"...{text[3 - length :]}"


def _print_target(result: ModelResult) -> None:
    layers = result.layers
    kinds = Counter(layer.operation for layer in layers if layer.is_on_target)
    listed = ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())
    paragraph(
        f"Takes {kinds.total():,} of {counted(len(layers), 'layer')}{listed and ': '}{listed}", 2
    )
    _print_on_cpu(result)
    for fallback in result.fallbacks:
        for sentence in cost_of(fallback, names_signature=len(result.fallbacks) > 1):
            paragraph(sentence, 2)
    for heading, verdict in (("Not checked", Verdict.NOT_RUN), ("Undecided", Verdict.INCONCLUSIVE)):
        _print_layers(heading, result, [it for it in layers if it.verdict is verdict], "yellow")
    _print_layers("Wrong", result, [it for it in layers if it.verdict.fails], "red")
    _print_outputs(result.outputs)
    if result.float16:
        _print_float16(result, result.float16)
    for note in result.notes:
        paragraph(note, 2, "yellow")


def _print_on_cpu(result: ModelResult) -> None:
    """Prints each reason under a line for each operation. What splits the model most is first."""
    by_reason: dict[str, dict[str, list[LayerResult]]] = {}
    for layer in (each for each in result.layers if each.verdict in ON_CPU):
        by_reason.setdefault(layer.message, {}).setdefault(layer.operation, []).append(layer)
    ranked = [each.reason for fallback in result.fallbacks for each in fallback.reasons]
    reasons = [each for each in dict.fromkeys([*ranked, *by_reason]) if each in by_reason]
    if reasons:
        say("  Stay on the CPU:")
    for reason in reasons[:MOST_LISTED]:
        kinds = list(by_reason[reason].values())
        for alike in kinds[:MOST_LISTED]:
            paragraph(_titles(result, alike, 1), 4)
        if others := kinds[MOST_LISTED:]:
            paragraph(", ".join(f"{len(each)} {each[0].operation}" for each in others), 4)
        paragraph(reason, 6)
    if rest := sum(len(it) for each in reasons[MOST_LISTED:] for it in by_reason[each].values()):
        say(f"    ... and {rest:,} more, in the report.")


def _print_layers(
    heading: str, result: ModelResult, layers: Sequence[LayerResult], color: str | None = None
) -> None:
    """Prints the first layer of each operation and reason, in the model's order, with its message.

    Failures count as alike if their verdicts are, since their messages differ in every figure.
    """
    groups = defaultdict(list)
    for layer in layers:
        groups[layer.operation, layer.verdict if layer.verdict.fails else layer.message].append(
            layer
        )
    if layers:
        say(f"  {heading}:", color)
    shown = list(groups.values())[:MOST_LISTED]
    reasons = [f"{it.verdict}: " * it.verdict.fails + it.message for it, *_ in shown]
    for alike, reason, following in zip_longest(shown, reasons, reasons[1:]):
        paragraph(_titles(result, alike, 1), 4, color)
        if reason != following:
            paragraph(reason, 6)
    if rest := len(layers) - sum(map(len, shown)):
        say(f"    ... and {rest:,} more, in the report.")


def _titles(result: ModelResult, layers: Sequence[LayerResult], most: int) -> str:
    has_several = len({each.signature for each in result.layers}) > 1
    titles = [each.title + f" of {each.signature}" * has_several for each in layers[:most]]
    return ", ".join(titles) + f" and {len(layers) - most:,} more" * (len(layers) > most)


def _print_outputs(outputs: Sequence[OutputResult]) -> None:
    has_several = len({each.signature for each in outputs}) > 1
    shown = sorted(outputs, key=lambda each: -each.relative_error)[:MOST_LISTED]
    rows = [
        [
            f"{each.signature}/" * has_several + each.name,
            f"{each.largest_error:.2g}",
            "inf" if math.isinf(each.relative_error) else percent(each.relative_error),
            percent(each.band),
            "-" if each.cosine is None else f"{each.cosine:.6f}",
            _remark(each),
        ]
        for each in outputs
        if each in shown
    ]
    if not rows:
        return
    room = width() - max(map(len, columns([["", *row[1:]] for row in (HEADINGS, *rows)], 2)))
    rows = [[_clipped(name, max(room, len(HEADINGS[0]))), *rest] for name, *rest in rows]
    for line in columns([HEADINGS, *rows], 2):
        say(line[: width()])
    if len(outputs) > len(shown):
        say(f"  ... and {counted(len(outputs) - len(shown), 'nearer output')}, in the report.")


def _remark(output: OutputResult) -> str:
    if output.non_finite:
        return f"{output.non_finite:,} NaN or infinite"
    if not output.top_k:
        return ""
    agreeing, count = output.top_k
    first = "same top 1" if output.top_1 else "other top 1"
    return first + f", {agreeing} of top {count}" * (count > 1)


def _print_float16(result: ModelResult, diagnosis: Float16Diagnosis) -> None:
    def titles(names: Sequence[str], most: int) -> str:
        return _titles(result, list(filter(None, map(result.layer, names))), most)

    error = diagnosis.error
    effect = "aren't finite" if math.isinf(error) else f"are {percent(error)} off"
    color = "yellow" if diagnosis.breaks_model else None
    paragraph(f"With every step in float16 on this computer, the outputs {effect}.", 2, color)
    for kind in ("overflow", "underflow"):
        if problems := [each for each in diagnosis.problems if each.kind == kind]:
            more = f" {counted(len(problems) - 1, 'more layer')} too." if problems[1:] else ""
            paragraph(
                f"First {kind}: {titles([problems[0].layer], 1)}: {problems[0].message}.{more}", 4
            )
    if diagnosis.restored_error is not None:
        paragraph(f"Keep in float32: {titles(diagnosis.keep_in_float32, MOST_LISTED)}.", 4)
        paragraph(f"Run that way, the outputs are {percent(diagnosis.restored_error)} off.", 4)
    elif diagnosis.breaks_model:
        paragraph("Keeping layers in float32 doesn't restore them.", 4)
