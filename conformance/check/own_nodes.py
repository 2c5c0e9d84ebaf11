"""Checks the nodes that the reference lacks, by comparing the target with LiteRT's CPU.

Nothing bounds the rounding of such a node, and the CPU may be the one that is wrong. So a result
passes only if it is very near the CPU's, fails only if it is far off, and is labelled either way.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from conformance.cases import Case
from conformance.cases.case import Location
from conformance.cases.naming import file_name
from conformance.check.distance import SINGLE_FLOOR, gauges_of
from conformance.check.yardstick import GROSS
from conformance.choices import Mode
from conformance.evaluate.expected import Expected
from conformance.evaluate.verdict import judge_outcome
from conformance.formats.network import OwnNode
from conformance.judge import EXACT, Tolerance, Verdict, compare
from conformance.judge.tolerance import CTS_FLOAT16, CTS_FLOAT32, CTS_INTEGER
from conformance.model import Array, Model, Operand, OperandType
from conformance.results import Result, ResultWithEvidence, Symptom
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Identity, Kind, Outcome, Status, Target

FAR_IN_FLOAT32 = 0.01
LABEL = "compared with LiteRT's CPU"
SAME_KERNELS = {"reference": "optimized", "cpu": "optimized", "xnnpack": "xnnpack"}
"""Each of these back ends may share its kernel for a node with the one that computed the node."""


def check_own_node(
    node: OwnNode,
    name: str,
    kind: str,
    target: Target,
    timeout: float,
    mode: Mode,
    *,
    relaxed: bool,
) -> ResultWithEvidence:
    """Runs a node on a target. A failure has no evidence, since no case file can hold the node."""
    model, nothing = Model(node.graph, relaxed), (None,) * len(node.outputs)
    case = Case(name, "layer", Location(name), model, tuple(node.inputs), nothing)
    expected = Expected(case, Outcome(Status.COMPUTED, Stage.EXECUTE, node.outputs))
    identity = target.identity
    reason = identity.runtime.why_not(case, mode, identity.runtime_level)
    if identity.kind is Kind.SIMULATED:
        reason = "a simulated driver computes with the reference, which lacks this node"
    if reason:
        outcome = Outcome(Status.UNAVAILABLE, Stage.BUILD, message=reason)
    else:
        (outcome,) = target.run([replace(expected.job(), file=node.content)], timeout)
    if outcome.status is Status.COMPUTED:
        result = Result(name, identity.name, mode, Verdict.PASS, None, (), case.type_name, True)
        actual = list(map(_typed_like, node.outputs, outcome.outputs))
        result = _compared(result, node, model, actual, identity)
    else:
        result = judge_outcome(expected, identity, outcome).result
    return ResultWithEvidence(replace(result, mode=mode.value, cts_verdict=None, ops=(kind,)), None)


def _typed_like(expected: Array, actual: Array) -> Array:
    """Reads an output that was declared as bytes, and came back as bytes, in its real type."""
    if actual.dtype == expected.dtype or actual.nbytes != expected.nbytes:
        return actual
    return np.frombuffer(actual.tobytes(), expected.dtype).reshape(expected.shape)


def _reals(values: Array) -> Array:
    return np.stack([values.real, values.imag], -1) if values.dtype.kind == "c" else values


def _compared(
    result: Result, node: OwnNode, model: Model, actual: Sequence[Array], target: Identity
) -> Result:
    expected, actual = list(map(_reals, node.outputs)), list(map(_reals, actual))
    found = (
        compare(operand.name, right, given, _tolerance(model, operand, right))
        for operand, right, given in zip(node.graph.output_operands, expected, actual, strict=True)
    )
    differences = tuple(filter(None, found))
    is_exact = all(each.type.is_integer or each.type.dtype == bool for each in node.graph.operands)
    is_exact &= all(each.dtype.kind in "iub" for each in (*node.inputs, *node.outputs))
    if node.is_random:
        doubt = "its results are random"
    elif differences and (is_exact or _is_far(model, expected, actual)):
        failed = replace(result, verdict=Verdict.MISMATCH, symptom=Symptom.WRONG_OUTPUT)
        return replace(failed, message=f"{LABEL}: {differences[0]}", differences=differences)
    elif differences:
        doubt = f"rounding may explain that {differences[0]}"
    elif _may_share_kernel(target, node):
        doubt = "they agree, but may run the same kernel"
    else:
        return replace(result, message=f"{LABEL}: they agree")
    return replace(result, verdict=Verdict.INCONCLUSIVE, message=f"{LABEL}: {doubt}")


def _is_far(model: Model, expected: Sequence[Array], actual: Sequence[Array]) -> bool:
    """Whether an error is more than rounding gives. There is no yardstick for such a node."""
    ends = replace(model.main, inputs=(*model.main.inputs, *model.main.outputs))
    gauges = gauges_of(ends, {}, relaxed=model.relaxed)
    is_single = all(gauge.floor == SINGLE_FLOOR for gauge in gauges.values())
    return any(
        gauges[operand.name].distance(right, given).excess
        > (FAR_IN_FLOAT32 if is_single else GROSS)
        for operand, right, given in zip(model.main.output_operands, expected, actual, strict=True)
    )


def _may_share_kernel(target: Identity, node: OwnNode) -> bool:
    is_here = target.kind is Kind.LITERT or target.device == "local"
    return is_here and SAME_KERNELS.get(target.accelerator.removeprefix("litert-")) == node.back_end


def _tolerance(model: Model, operand: Operand, expected: Array) -> Tolerance:
    """Returns CTS's tolerance, whose absolute part is scaled to the greatest result."""
    if expected.dtype.kind != "f":
        return CTS_INTEGER if operand.type.is_quantized else EXACT
    is_half = model.relaxed or operand.type is OperandType.TENSOR_FLOAT16
    atol, rtol = CTS_FLOAT16 if is_half else CTS_FLOAT32
    return Tolerance(atol * float(abs(expected[np.isfinite(expected)]).max(initial=0)), rtol)


def write_own_node(
    node: OwnNode, result: Result, target: Identity, folder: Path, *, relaxed: bool
) -> list[Path]:
    """Writes a failing node as a .tflite file, with its data and a script that shows it."""
    from conformance.formats.tflite.repro import write_file_repro  # It needs an extra.

    model = Model(node.graph, relaxed)
    data = {f"input{position}": value for position, value in enumerate(node.inputs)}
    for position, operand in enumerate(node.graph.output_operands):
        expected = node.outputs[position]
        atol, rtol = _tolerance(model, operand, expected)
        allowed = atol + rtol * abs(expected * 1.0)
        parts = {"expected": expected, "low": expected - allowed, "high": expected + allowed}
        data |= {f"output{position}_{part}": values for part, values in parts.items()}
    header = [f"{result.id} on {target.name}", f"{result.verdict}: {result.message}"]
    stem = file_name(f"{result.id}-{target.name}")
    return write_file_repro(
        node.content, data, folder, stem, target.accelerator, header, relaxed=relaxed
    )
