"""Finds out on the host what float16 does to a model, and which layers must stay in float32."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from conformance.check.outputs import BROKEN, MaxError, is_broken, output_grades
from conformance.check.segments import LayerGraph, Segment, Values, alone
from conformance.check.whole_run import Yardstick, run_whole, simulated
from conformance.check.yardstick import Grade, worst
from conformance.model import Array, OperandType
from conformance.ops.intervals.precision import HALF
from conformance.results.model_records import Float16Diagnosis, RangeProblem
from conformance.targets.simulated.correct import CORRECT_DRIVERS

HARSHEST = replace(CORRECT_DRIVERS["float16"], flushes=True)
RESTORED = BROKEN / 4
MOST_PRUNING_RUNS = 16


def range_problems(graph: LayerGraph) -> dict[int, RangeProblem]:
    """Returns, by position, the target's layers with a float32 tensor that float16 can't hold."""
    found = ((at, next(_problems(graph, at), None)) for at in sorted(graph.sent))
    return {at: problem for at, problem in found if problem}


def _problems(graph: LayerGraph, position: int) -> Iterator[RangeProblem]:
    """Looks at a layer's constants and results, and at the inputs that the target doesn't write."""
    own, values = graph.graphs[position], graph.network.values
    tensors = [("a constant", it, it.value) for it in own.operands if it.value is not None]
    tensors += [
        ("its input", it, values[it.name])
        for it in own.input_operands
        if graph.writers.get(it.name) not in graph.sent
    ]
    tensors += [("its result", it, values[it.name]) for it in own.output_operands]
    for role, operand, data in tensors:
        if operand.type is not OperandType.TENSOR_FLOAT32:
            continue
        sizes = abs(data[np.isfinite(data)])
        peak, name = float(sizes.max(initial=0)), graph.names[position]
        if peak > HALF.largest:
            message = f"{role} reaches {peak:,.6g}, and float16 ends at 65,504"
            yield RangeProblem(name, "overflow", peak, message)
        elif _is_lost(sizes):
            message = (
                f"{role} reaches only {peak:.3g}, and float16's normal numbers begin at 6.1e-05"
            )
            yield RangeProblem(name, "underflow", peak, message)


def _is_lost(sizes: Array) -> bool:
    """Whether flushing subnormal numbers to zero would take much of a tensor away."""
    lost = sizes[sizes < HALF.smallest_normal].astype(np.float64)
    return bool(np.linalg.norm(lost) > BROKEN * np.linalg.norm(sizes))


def diagnose_float16(
    graph: LayerGraph, yardstick: Yardstick, max_error: MaxError, signature: str
) -> Float16Diagnosis:
    """Runs the model in float16 and, if that breaks it, with ever more layers kept in float32."""
    in_half, in_single = (simulated(graph, HARSHEST, relaxed=each) for each in (True, False))
    runs: dict[frozenset[int], list[Grade]] = {}

    def outputs_keeping(kept: Collection[int]) -> list[Grade]:
        def compute(partition: Segment, values: Values) -> Values:
            known = dict(values)
            for at in partition.layers:
                known |= (in_single if at in kept else in_half)(alone(at), known)
            return {n: known[n] for at in partition.layers for n in graph.layers[at].writes}

        if (key := frozenset(kept)) not in runs:
            runs[key] = output_grades(graph, yardstick, run_whole(graph, compute).results)
        return runs[key]

    def is_usable(kept: Collection[int], limit: float = RESTORED) -> bool:
        return not any(
            is_broken(grade, yardstick, limit) or max_error.is_passed_by(grade.distance)
            for grade in outputs_keeping(kept)
        )

    def error(kept: Collection[int]) -> float:
        return max((grade.distance.relative for grade in outputs_keeping(kept)), default=0)

    problems = range_problems(graph)
    diagnosis = Float16Diagnosis(signature, tuple(problems.values()), error(()), False)
    if is_usable((), BROKEN):
        return diagnosis
    alone_in_half = {
        at: worst(yardstick.grades(in_half(alone(at), graph.network.values)).values())
        for at in sorted(graph.sent)
    }
    damage = {at: min(grade.distance.relative, 1) for at, grade in alone_in_half.items()}
    kept = _small_set(sorted(damage, key=lambda at: -damage[at]), is_usable)
    harmed = [at for at in kept or damage if damage[at] > BROKEN or at in problems]
    first = min(harmed or kept, default=None)
    return replace(
        diagnosis,
        breaks_model=True,
        first_layer=None if first is None else graph.names[first],
        keep_in_float32=tuple(graph.names[at] for at in kept),
        restored_error=error(kept) if kept else None,
    )


def _small_set(ranked: Sequence[int], is_enough: Callable[[Sequence[int]], bool]) -> list[int]:
    """Takes the first 1, 2, 4 and so on until they are enough, and then drops what it can."""
    count = 1
    while not is_enough(ranked[:count]):
        if count >= len(ranked):
            return []
        count *= 2
    kept, runs = list(ranked[:count]), 0
    size = len(kept)
    while size := size // 2:
        for start in reversed(range(0, len(kept), size)):
            fewer, runs = kept[:start] + kept[start + size :], runs + 1
            if runs <= MOST_PRUNING_RUNS and fewer and is_enough(fewer):
                kept = fewer
    return sorted(kept)
