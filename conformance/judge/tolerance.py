"""Defines fixed tolerances, among them those of Android's Compatibility Test Suite (CTS)."""

import math
from typing import NamedTuple

from conformance.model import LITERT_ONLY, Model, OperandType


class Tolerance(NamedTuple):
    """A Tolerance accepts |error| <= atol + rtol * |expected|, in stored values."""

    atol: float
    rtol: float


EXACT = Tolerance(0, 0)
CTS_FLOAT32 = Tolerance(1e-5, 5 * 2**-23)
CTS_FLOAT16 = Tolerance(5 * 2**-10, 5 * 2**-10)
CTS_INTEGER = Tolerance(1, 0)
CTS_MOBILENET_QUANT8 = Tolerance(3, 0)
CTS_FREQUENCY = 0.025


def sampling_tolerance(samples: int) -> Tolerance:
    """Returns the tolerance for how often a class is drawn among this many samples.

    It is CTS's figure, or more where chance alone could exceed that. By Hoeffding's inequality, a
    fair sampler is off by 3 / sqrt(n) once in 30 million times.
    """
    return Tolerance(max(CTS_FREQUENCY, 3 / math.sqrt(samples)), 0)


def cts_tolerances(model: Model, case_name: str) -> list[Tolerance]:
    """Returns what CTS allows each output. Like CTS, it knows MobileNet by the case's name."""
    half_precision = model.relaxed or any(
        operand.type is OperandType.TENSOR_FLOAT16
        for graph in model.graphs
        for operand in graph.operands
    )

    def tolerance(type_: OperandType) -> Tolerance:
        if type_.is_float:
            return CTS_FLOAT16 if half_precision else CTS_FLOAT32
        if type_.dtype.kind == "b" or type_.feature_level == LITERT_ONLY:
            return EXACT
        is_quant8 = type_.dtype.itemsize == 1
        return CTS_MOBILENET_QUANT8 if is_quant8 and "mobilenet" in case_name else CTS_INTEGER

    return [tolerance(operand.type) for operand in model.main.output_operands]
