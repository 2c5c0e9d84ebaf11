"""The range that each float tensor of a case really takes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeAlias
from weakref import WeakKeyDictionary

import numpy as np

from conformance.cases.case import Case
from conformance.cases.variations.rewriting import CannotApplyError
from conformance.model import Array, Operand, Shape
from conformance.ops import Op
from conformance.ops.definition.params import Activation
from conformance.reference import Executor

Ranges: TypeAlias = Mapping[int, tuple[float, float]]

HEADROOM = 0.25
"""How far a range reaches past a fused activation's limit, so that a dropped activation shows."""

_known: WeakKeyDictionary[Case, Ranges] = WeakKeyDictionary()


def ranges(case: Case) -> Ranges:
    """The least and greatest value of each operand, by its `id`. Zero is always in range."""
    if case not in _known:
        calibration = _Calibration()
        calibration.execute(case.model, case.inputs)
        _known[case] = calibration.ranges
    return _known[case]


class _Calibration(Executor):
    def __init__(self) -> None:
        super().__init__()
        self.ranges: dict[int, tuple[float, float]] = defaultdict(lambda: (0.0, 0.0))

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        results = super().evaluate(op, shapes)
        for tensor in op.input_tensors:
            if tensor.type.is_tensor and tensor.known_data is not None:
                self._note(tensor.operand, tensor.data)
        for (_, output), values in zip(op.results, results, strict=True):
            self._note(output.operand, values)
        for slot in op.input_slots:
            if isinstance(slot, Activation) and results[0].size:
                limits = getattr(op, slot.name)(np.array([-np.inf, np.inf]))
                ends = np.array([results[0].min(), results[0].max()], np.float64)
                reach = HEADROOM * abs(ends).max() * np.array([-1, 1])
                self._note(op.results[0][1].operand, ends + reach * (ends == limits))
        return results

    def _note(self, operand: Operand, values: Array) -> None:
        if operand.type.is_float:
            low, high = self.ranges[id(operand)]
            extremes = float(values.min(initial=low)), float(values.max(initial=high))
            if not np.isfinite(extremes).all():
                raise CannotApplyError(f"{operand.name} isn't finite")
            self.ranges[id(operand)] = extremes
