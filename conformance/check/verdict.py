"""Gives each call of a model its verdict, and joins the calls' verdicts into the target's."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from conformance.check.call_check import CallCheck
from conformance.check.calls import Call
from conformance.check.float16 import diagnose_float16, range_problems
from conformance.check.idle import idle_layers, is_saturated
from conformance.check.outputs import BROKEN, MaxError, is_broken, output_grades, output_results
from conformance.check.placement import ON_CPU
from conformance.check.segments import LayerGraph
from conformance.check.whole_run import Yardstick
from conformance.check.yardstick import Grade, percent, worst
from conformance.formats.network import Layer
from conformance.judge import Verdict
from conformance.phrases import counted
from conformance.results import Result, Symptom
from conformance.results.model_records import (
    Float16Diagnosis,
    LayerResult,
    ModelResult,
    ModelVerdict,
    OutputResult,
)
from conformance.targets.protocol import Status

MOST_COMPANIONS = 3
TAKES_NOTHING = "The target takes none of the model's layers, so an app runs it on the CPU."
CUT_OFF = "The check was cut off."


def title(layer: Layer) -> str:
    return f"#{layer.number} {layer.kind} {layer.short_name}".rstrip()


def judge_call(check: CallCheck, call: Call, max_error: MaxError) -> ModelResult:
    """Returns the result of one call. `join` words the message of one that is right."""
    graph, yardstick = check.graph, check.yardstick
    grades, float16 = [], None
    if yardstick and check.is_finished:
        grades = output_grades(graph, yardstick, check.outputs)
        if graph.relaxed and graph.uses_float16 and grades:
            float16 = diagnose_float16(graph, yardstick, max_error, call.signature)
    layers = tuple(_layer_results(check, call.signature))
    result = ModelResult(
        check.runner.target.identity.name,
        ModelVerdict.RIGHT,
        "",
        outputs=tuple(output_results(graph, grades, check.outputs, call.signature, call.label)),
        notes=tuple(_notes(check, call, float16)),
        float16=float16,
        layers=layers,
    )
    where = f' That is in "{call.label}".' * bool(call.label)
    if check.search.faults or check.whole_failure:
        first = min(check.search.faults, default=None)
        name = None if first is None else graph.names[first]
        message = _fault(check, first) + where
        if first is not None and grades:
            message += _effect(check.search.faults[first].result, worst(grades), graph)
        return replace(
            result, verdict=ModelVerdict.DRIVER_FAULT, message=message, first_wrong_layer=name
        )
    if yardstick and (found := _imprecision(check, yardstick, grades, float16, max_error)):
        message, name = found
        return replace(
            result, verdict=ModelVerdict.PRECISION, message=message + where, first_wrong_layer=name
        )
    if gap := next(_gaps(check, grades), ""):
        return replace(result, verdict=ModelVerdict.NOT_CHECKED, message=gap)
    return result


def _fault(check: CallCheck, position: int | None) -> str:
    if position is None:
        failure = check.whole_failure
        return (
            f"No single layer is to blame, but {failure.id} fails: {failure.message}."
            if failure
            else ""
        )
    segment, result, _ = check.search.faults[position]
    others = [title(check.graph.layers[at]) for at in segment.layers if at != position]
    company = f" together with {' and '.join(others)}" if others else ""
    if len(others) > MOST_COMPANIONS:
        company = f" among {len(segment.layers):,} layers from {others[0]} on"
    subject = f"The driver gets {title(check.graph.layers[position])} wrong"
    return f"{subject}{company}{segment.condition}: {_shortened(result.message, check)}."


def _effect(failure: Result, output: Grade, graph: LayerGraph) -> str:
    if output.nearness:
        return f" The output {graph.label(output.name)} {output}."
    return " On these inputs, the outputs don't show it." * (
        failure.symptom is Symptom.WRONG_OUTPUT
    )


def _shortened(message: str, check: CallCheck) -> str:
    """Leaves out the name of a result, which is a layer's long name once more."""
    for name in sorted(check.graph.writers, key=len, reverse=True):
        if message.startswith(f"{name}["):
            return "result" + message.removeprefix(name)
        if message.startswith(f"{name}: "):
            return message.removeprefix(f"{name}: ")
    return message


def _imprecision(
    check: CallCheck,
    yardstick: Yardstick,
    grades: Sequence[Grade],
    float16: Float16Diagnosis | None,
    max_error: MaxError,
) -> tuple[str, str | None] | None:
    """Says how a driver that is within its rights spoils an output, and from which layer on."""
    graph = check.graph
    # The CPU's part may have stopped at a NaN, before any output.
    handed = [
        n for at in check.app.replaced if at not in graph.sent for n in graph.layers[at].reads
    ]
    early = yardstick.grades({n: check.app.results[n] for n in handed if n in check.app.results})
    spoiled = [*grades, *(it for it in early.values() if math.isinf(it.distance.relative))]
    may_blame_rounding = not check.unexplained or (float16 and float16.breaks_model)
    for grade in (it for it in spoiled if may_blame_rounding and is_broken(it, yardstick)):
        effect = f"The driver is within its rights, but {_state(grade, graph)}."
        if float16 and float16.first_layer:
            position = graph.names.index(float16.first_layer)
            problem = next((it for it in float16.problems if it.layer == float16.first_layer), None)
            cause = f"Float16 breaks the model at {title(graph.layers[position])}"
            return (
                f"{cause}{f': {problem.message}' if problem else ''}. {effect}",
                float16.first_layer,
            )
        seen = yardstick.grades(check.exposed.results).values()
        first = min(
            (graph.writers[it.name] for it in seen if is_broken(it, yardstick)), default=None
        )
        if first is None:
            return effect, None
        return (
            f"{effect} The error passes {BROKEN:.0%} at {title(graph.layers[first])}.",
            graph.names[first],
        )
    for grade in (each for each in grades if max_error.is_passed_by(each.distance)):
        relative, _, largest = grade.distance
        error = percent(relative) if max_error.is_relative else f"up to {largest:.3g}"
        effect = f"{graph.label(grade.name)} is {error} off, past --max-error {max_error}"
        return f"No layer is wrong, but {effect}.", None
    return None


def _state(grade: Grade, graph: LayerGraph) -> str:
    share = grade.distance.relative
    state = "isn't finite" if math.isinf(share) else f"is {percent(share)} off"
    return f"{graph.label(grade.name)} {state}"


def _gaps(check: CallCheck, grades: Sequence[Grade]) -> Iterator[str]:
    """Yields sentences on what runs and wasn't checked, the most telling first."""
    graph, results = check.graph, check.layer_results
    if not check.is_finished:
        yield CUT_OFF
    if gone := check.runner.target.gone:
        yield f"The target was lost: {gone.rstrip('.')}."
    if guessed := [layer for layer in graph.layers if layer.is_guessed]:
        others = f", or {counted(len(guessed) - 1, 'more layer')}" if guessed[1:] else ""
        cause = f"Nothing here can run {title(guessed[0])}{others}"
        yield f"{cause}, so the outputs are unknown. No other layer was shown to be wrong."
    open_nodes = [at for at in check.placement.own_nodes if not graph.layers[at].is_whole_composite]
    unchecked = [
        at
        for at, each in sorted(results.items())
        if each.verdict is Verdict.NOT_RUN
        or (each.verdict is Verdict.INCONCLUSIVE and at in open_nodes)
    ]
    if unchecked:
        others = f" Nor could {counted(len(unchecked) - 1, 'more layer')}." if unchecked[1:] else ""
        first, reason = title(graph.layers[unchecked[0]]), results[unchecked[0]].message
        yield f"{first} could not be checked: {reason}.{others}"
    losses = [each.message for each in check.search.lost]
    losses += [each.message for each in check.placement.splits if each.verdict not in ON_CPU]
    yield from (f"Some layers could not be run together: {loss}." for loss in losses)
    if not check.yardstick:
        yield TAKES_NOTHING
    if check.original and check.original.status is Status.LOST:
        yield f"The file itself could not be run: {check.original.message.rstrip('.')}."
    graded = {grade.name for grade in grades}
    for name in (it for it in graph.network.outputs if it in graph.writers and it not in graded):
        yield f"The output {graph.label(name)} could not be computed from the target's results."
    if not any(each.verdict is Verdict.PASS for each in results.values()):
        yield "No layer is wrong, but none was shown to be right."
    if grade := check.unexplained:
        yield f"No layer was shown to be wrong, but the output {graph.label(grade.name)} {grade}."


def _notes(check: CallCheck, call: Call, float16: Float16Diagnosis | None) -> Iterator[str]:
    graph = check.graph
    if not (check.yardstick and check.is_finished):
        return
    idle, total = idle_layers(graph) if call.random_inputs else (0, 0)
    if total and idle >= total / 2:
        yield (
            f"Random inputs are weak evidence here: they leave {idle:,} of "
            f"{counted(total, 'layer')} idle or saturated. Give real ones with --input."
        )
    for grade in check.off_on_cpu[:1]:
        yield (
            f"LiteRT's CPU alone is as far off in {graph.label(grade.name)}: one of its kernels "
            "differs from the reference. To find it, check the model on LiteRT's CPU."
        )
    if check.only_exposed is not None:
        yield (
            f"The driver gets {title(graph.layers[check.only_exposed])} wrong if every result is "
            "made an output. Your model is spared, as it has fewer outputs."
        )
    if all(is_saturated(graph, name) for name in graph.network.outputs):
        yield "Saturated outputs hide errors: on these inputs, only the layers can show a fault."
    own = [at for at, each in check.results.items() if each.verdict is Verdict.PASS]
    if own:
        more = f" and {len(own) - 1:,} more" if own[1:] else ""
        first = title(graph.layers[own[0]])
        yield f"Compared with LiteRT's CPU only: {first}{more}, which the reference lacks."
    for split in check.placement.splits[:1]:
        reason = split.message or split.verdict
        yield f"The target refuses a partition whose layers it takes, so that was split: {reason}."
    for position in sorted(set(check.app.replaced) - graph.sent)[:1]:
        yield (
            f"{title(graph.layers[position])} fails or changes its shape on the target's results, "
            "so later layers got the reference's."
        )
    if check.original and check.original.status in (Status.DECLINED, Status.UNAVAILABLE):
        yield f"The file itself can't run, so its partitions ran in turn: {check.original.message}."
    problems = {} if graph.relaxed else range_problems(graph)
    for position, problem in [it for it in problems.items() if it[1].kind == "overflow"][:1]:
        where = title(graph.layers[position])
        yield f"Check with --relaxed before you allow float16: at {where}, {problem.message}."


def _layer_results(check: CallCheck, signature: str) -> Iterator[LayerResult]:
    graph, yardstick, results = check.graph, check.yardstick, check.layer_results
    for position, layer in enumerate(graph.layers):
        result = results.get(position)
        if layer.is_whole_composite and not result:
            continue
        names = [name for name in layer.writes if name in graph.network.values]
        seen = {
            name: check.exposed.results[name] for name in names if name in check.exposed.results
        }
        along = yardstick.grades(seen).values() if yardstick else ()
        grade = max(along, key=lambda each: each.distance, default=None)
        own = check.layers.grades.get(position) if check.layers else None
        is_taken = position in graph.sent or (result is not None and result.executed)
        yield LayerResult(
            number=layer.number,
            operation=layer.kind,
            name=graph.names[position],
            short_name=layer.short_name,
            signature=signature,
            is_on_target=is_taken,
            verdict=result.verdict if result else Verdict.NOT_RUN,
            result=result.id if result else "",
            message=_shortened(result.message, check) if result else CUT_OFF,
            value_range=_value_range(check, names),
            error=grade.distance.relative if grade else None,
            band=grade.band.relative if grade else None,
            own_error=own.distance.relative if own and own.name else None,
        )


def _value_range(check: CallCheck, names: Sequence[str]) -> tuple[float, float] | None:
    ends: list[float] = []
    for name in names:
        values = check.graph.network.values[name]
        if values.dtype.kind in "fiub" and (finite := values[np.isfinite(values)]).size:
            ends += check.graph.gauges[name].real(np.array([finite.min(), finite.max()])).tolist()
    return (min(ends), max(ends)) if ends else None


def join(results: Sequence[ModelResult], *, is_finished: bool) -> ModelResult:
    """Joins the results of a target's calls. The worst decides, and each part is at its worst."""
    layers: dict[tuple[str, str, str], LayerResult] = {}
    outputs: dict[tuple[str, str], OutputResult] = {}
    for result in results:
        for layer in result.layers:
            key = layer.signature, layer.number, layer.operation
            layers[key] = max(layers.get(key, layer), layer, key=_layer_badness)
        for output in result.outputs:
            pair = output.signature, output.name
            outputs[pair] = max(outputs.get(pair, output), output, key=lambda it: it.relative_error)
    busy = [each for each in results if each.message != TAKES_NOTHING] or results
    places = {layer.name: place for place, layer in enumerate(layers.values())}
    deciding = min(
        busy,
        key=lambda it: (
            list(ModelVerdict).index(it.verdict),
            places.get(it.first_wrong_layer or "", math.inf),
        ),
    )
    diagnoses = [each.float16 for each in (deciding, *results) if each.float16]
    notes = {note.partition(":")[0]: note for each in results for note in each.notes}
    joined = replace(
        deciding,
        outputs=tuple(outputs.values()),
        notes=tuple(notes.values()),
        float16=max(diagnoses, key=lambda each: each.breaks_model, default=None),
        fallbacks=tuple(each for result in results for each in result.fallbacks),
        layers=tuple(layers.values()),
    )
    if joined.verdict is not ModelVerdict.RIGHT:
        return joined
    if not is_finished:
        return replace(joined, verdict=ModelVerdict.NOT_CHECKED, message=CUT_OFF)
    return replace(joined, message=_how_near(joined.outputs))


def _layer_badness(layer: LayerResult) -> tuple[int, float]:
    """Ranks a layer's results. Failures tie, so that the first stays."""
    if layer.verdict.fails:
        return 4, 0
    rank = {Verdict.NOT_RUN: 3, Verdict.INCONCLUSIVE: 2, Verdict.PASS: 1}.get(layer.verdict, 0)
    return rank, layer.error or 0


def _how_near(outputs: Sequence[OutputResult]) -> str:
    if not any(each.largest_error for each in outputs):
        return "No layer is wrong, and the outputs equal the reference's."
    output = max(outputs, key=lambda each: each.relative_error)
    own = (
        f"{percent(output.relative_error)} off the reference, by at most {output.largest_error:.2g}"
    )
    band = f"up to {percent(output.band)} off, by at most {output.band_largest_error:.2g}"
    subject = "The output" if len(outputs) == 1 else f"The worst output, {output.name},"
    others = (
        f"Correct simulated drivers are {band}"
        if output.band
        else "Correct simulated drivers are exact here"
    )
    return f"No layer is wrong. {subject} is {own}. {others}."
