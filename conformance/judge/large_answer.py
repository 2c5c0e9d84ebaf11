"""Checks a large answer against its bounds part by part, where those aren't worth keeping."""

from collections.abc import Sequence

from conformance.judge.bounds import ExpectedOutput, is_within_limits
from conformance.judge.bounds_executor import BoundsExecutor
from conformance.judge.tolerance import Tolerance
from conformance.model import Array, Model, Shape
from conformance.ops import Op
from conformance.reference.parts import Parts


class AnswerChecker(BoundsExecutor):
    """Executes a model up to its only output, whose `right` values are known, to check `actual`."""

    def __init__(
        self, model: Model, timeout: float, right: Array, actual: Array, cts: Tolerance
    ) -> None:
        super().__init__(model, timeout)
        self.is_within_limits = False
        """Says that the answer was shown to be right. If not, it takes the whole bounds to tell."""
        self._right, self._actual, self._cts = right, actual, cts
        (output,), self._output = model.main.outputs, None
        if not any(output in operation.inputs for operation in model.main.operations):
            self._output = model.main.operands[output]

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        output, parts = op.results[0][1].operand, Parts(self._with_limits(op), shapes)
        if output is not self._output or not parts or self._has_any_shape(op):
            return super().evaluate(op, shapes)
        self.is_within_limits = parts.shape == self._actual.shape and all(
            is_within_limits(
                ExpectedOutput(output, self._right[part.region], bounds, self._cts, None),
                self._actual[part.region],
            ).all()
            for part, bounds in self._bounds_of_parts(parts, self._right)
        )
        return [self._right]
