"""Runs a model on the reference, and carries the bounds of every tensor through its graphs."""

import weakref
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from conformance.judge.tolerance import CTS_FLOAT16, CTS_FLOAT32
from conformance.model import Array, Model, Operand, OperandType, Shape
from conformance.ops import Bound, IntervalArithmetic, Op, Tensor
from conformance.ops.control_flow import ControlFlow
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.ops.framework.op import for_each_output
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import NHWC_TO_NCHW
from conformance.ops.intervals.bounds import Bounds, whole_range
from conformance.ops.intervals.interval import Interval
from conformance.ops.intervals.precision import HALF, INTEGER, SINGLE, Precision
from conformance.reference import Executor

REFERENCE_ERROR = 2**-40
"""A quantized result this near to a step lies on it, but for the reference's own rounding.

It is relative, because a driver that fuses can tell the tiniest result from zero.
"""


class BoundsExecutor(Executor):
    """Executes a model, and derives each result's Bounds from those of the operation's inputs."""

    def __init__(self, model: Model, timeout: float) -> None:
        super().__init__(timeout=timeout)
        self._relaxed = model.relaxed
        self._bounds: dict[int, Bounds] = {}  # By the array's `id`, for as long as that lives.
        self._overflows: dict[int, str] = {}
        self._undecided = False

    def bounds(self, values: Array, *, is_parameter: bool = False) -> Bounds:
        """Returns the bounds of a result, or of an input or constant that a driver may round."""
        if id(values) in self._bounds:
            return self._bounds[id(values)]
        if is_parameter:
            return Bounds.exactly(values)
        return self._rounded(Bounds.exactly(values))

    def overflow(self, values: Array) -> str:
        """Returns what passes float16's range on the way to a result, if that leaves it open."""
        return self._overflows.get(id(values), "")

    def decide(self, condition: Array) -> bool:
        """Follows the reference's branch, and notes if a correct driver may take the other."""
        self._undecided |= not self.bounds(condition).is_certain
        return super().decide(condition)

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        outer_undecided, self._undecided = self._undecided, False
        computed = super().evaluate(op, shapes)
        is_undecided, self._undecided = self._undecided, outer_undecided
        if is_undecided:  # A driver may rightly take the other branch, or one more turn.
            bounds = [Bounds.anything(values, any_shape=True) for values in computed]
        elif isinstance(op, ControlFlow):
            return computed
        else:
            bounds = self._bounds_of(op, shapes, computed)
        results = [values.view() for values in computed]  # A kernel may give back its input.
        is_half = self._working_precision(op) is HALF
        for (_, output), values, its_bounds in zip(op.results, results, bounds, strict=True):
            if is_half and not its_bounds.any_shape and its_bounds.is_unspecified.any():
                self._overflows[id(values)] = self._overflow_in(op, output.operand.name, results)
                weakref.finalize(values, self._overflows.pop, id(values))
            self._bounds[id(values)] = its_bounds
            weakref.finalize(values, self._bounds.pop, id(values))
        return results

    def _overflow_in(self, op: Op, name: str, results: list[Array]) -> str:
        """Returns what passes float16's range in this operation or before it, if anything does."""
        tensors = [tensor for tensor in op.input_tensors if not tensor.omitted]
        if earlier := next(filter(None, (self.overflow(each.data) for each in tensors)), ""):
            return earlier
        named = [(each.operand.name, each.data) for each in tensors]
        for subject, values in (*named, (f"{op.name}'s result {name}", results[0])):
            if values.dtype.kind == "f" and (peak := _finite_peak(values)) > HALF.largest:
                return f"{subject} reaches {peak:,.6g}"
        op, _ = self._with_input_bounds(op)
        narrow, wide = (
            _unspecified_count(op.bound_results(IntervalArithmetic(precision, results)))
            for precision in (HALF, HALF._replace(largest=SINGLE.largest))
        )
        inside = f"a sum or product inside {op.name}, for {name}, is too large"
        return inside if wide < narrow else ""

    def _bounds_of(self, op: Op, shapes: Sequence[Shape], results: list[Array]) -> list[Bounds]:
        """Returns the bounds of each result of an operation other than IF and WHILE."""
        op, known = self._with_input_bounds(op)
        params = (slot.name for slot in op.given_inputs if isinstance(slot, Param))
        if any(each.any_shape or each.shuffle for each in known) or not all(
            tensor.is_certain for name in params for tensor in op.operands[name]
        ):
            return [Bounds.anything(values, any_shape=True) for values in results]
        # An empty result is certain if its shape, or the values that emptied it, are certain.
        is_settled = all(0 in shape for shape in shapes) or all(b.is_certain for b in known)
        if is_settled and not any(values.size for values in results):
            return list(map(Bounds.exactly, results))
        computed = [t for t in op.input_tensors if id(t.known_data) in self._bounds]
        math = IntervalArithmetic(self._working_precision(op), results, computed)
        derived: list[Bound] = for_each_output(op.bound_results(math))
        is_first = not any(each.is_rounded for each in known)  # Nothing was rounded before.
        bounds = [
            replace(
                self._stored(op, position, bound, math, is_first=is_first),
                is_rounded=not (is_first and op.is_exact),
            )
            for position, bound in enumerate(derived)
        ]
        for position, nondeterminism in op.nondeterminism(results).items():
            where = nondeterminism.where if isinstance(nondeterminism, Unspecified) else True
            bounds[position] = _with_unspecified(bounds[position], where)
        return bounds

    def _with_input_bounds(self, op: Op) -> tuple[Op, list[Bounds]]:
        """Returns the operation with limits on its uncertain inputs, and all its inputs' bounds."""
        inputs, known = [], []
        for tensor in op.input_tensors:
            if not tensor.omitted:
                bounds = self.bounds(tensor.data, is_parameter=not tensor.type.is_tensor)
                known.append(bounds)
                if not bounds.is_certain:
                    limits = bounds.low, bounds.high
                    tensor = Tensor(tensor.operand, tensor.shape, tensor.data, limits=limits)
            inputs.append(tensor)
        return op.with_inputs(inputs), known

    def _stored(
        self, op: Op, position: int, bound: Bound, math: IntervalArithmetic, *, is_first: bool
    ) -> Bounds:
        """Converts whichever kind of Bound an operation gave for one output to its Bounds."""
        (slot, output), result = op.results[position], math.results[position]
        if isinstance(bound, Bounds):
            return self._rounded(bound)
        if isinstance(bound, np.ndarray):
            if not all(tensor.is_certain for tensor in op.input_tensors):
                return Bounds.anything(result)
            if bound.dtype.kind != "f":
                return Bounds.exactly(result)
            bound = math.lift(bound)
        errors = math.dot_errors if op.is_dot_product and is_first else None
        if slot.image and op.is_nchw:
            bound = bound.transpose(NHWC_TO_NCHW)
            errors = errors and errors._replace(units=errors.units.transpose(NHWC_TO_NCHW))
        bounds = _stored_bounds(bound, output.operand, math.precision, is_exact=op.is_exact)
        return replace(self._rounded(bounds), dot_errors=errors)

    def _rounded(self, bounds: Bounds) -> Bounds:
        """Rounds bounds outward, to the precision in which a driver may hold a float tensor."""
        dtype = bounds.low.dtype
        if dtype.kind != "f":
            return bounds
        precision = HALF if self._relaxed or dtype == np.float16 else SINGLE
        low, high = precision.outward(bounds.low, bounds.high)
        return replace(bounds, low=low.astype(dtype), high=high.astype(dtype))

    def _working_precision(self, op: Op) -> Precision:
        """Returns the least precision in which a correct driver may compute an operation."""
        types = {tensor.type for tensor in (*op.input_tensors, *(t for _, t in op.results))}
        if OperandType.TENSOR_FLOAT16 in types:
            return HALF
        if OperandType.TENSOR_FLOAT32 in types:
            return HALF if self._relaxed else SINGLE
        return INTEGER


def _stored_bounds(
    real: Interval, output: Operand, working: Precision, *, is_exact: bool
) -> Bounds:
    """Converts an interval of real numbers to the Bounds of the output's stored values.

    Whatever must be rounded gets at least CTS's tolerance, inside a graph as at its end. A result
    that needs no rounding stays certain, so that a loop can count.
    """
    if output.type.is_float:
        return _float_bounds(real, output, working, is_exact=is_exact)
    low, high, unrounded = real.low, real.high, None
    if output.type.is_quantized:
        scales, zero_point = output.quantization.scales(real.shape), output.quantization.zero_point
        low, high = low / scales, high / scales
        is_whole = np.maximum(high - low, abs(low - np.rint(low))) <= REFERENCE_ERROR * abs(low)
        low, high = low + zero_point, high + zero_point
        unrounded = (low + high) / 2 if np.all(high - low < 0.01) else None
        slack = ~is_whole * (not is_exact)
        low, high = np.rint(low) - slack, np.rint(high) + slack
    least, most = output.type.integer_range
    if output.type is OperandType.TENSOR_INT64:  # Float64 holds no larger integer exactly.
        bounds = Bounds(np.asarray(low, np.int64), np.asarray(high, np.int64))
        return _with_unspecified(bounds, ~(real.magnitude < 2**53))
    low = np.asarray(np.nan_to_num(low, nan=least).clip(least, most), output.type.dtype)
    high = np.asarray(np.nan_to_num(high, nan=most).clip(least, most), output.type.dtype)
    return Bounds(low, high, unrounded=unrounded)


def _float_bounds(real: Interval, output: Operand, working: Precision, *, is_exact: bool) -> Bounds:
    low, high = real.low, real.high
    if not is_exact:
        atol, rtol = CTS_FLOAT16 if working is HALF else CTS_FLOAT32
        floor = (low != high) * (atol + rtol * abs(real.middle))
        low, high = np.minimum(low, real.middle - floor), np.maximum(high, real.middle + floor)
    precision = HALF if output.type.dtype == np.float16 else SINGLE
    low, high = precision.outward(low, high)
    return Bounds(low.astype(output.type.dtype), high.astype(output.type.dtype))


def _with_unspecified(bounds: Bounds, where: Array | bool) -> Bounds:
    """Widens the bounds to allow any value at these elements."""
    ends = zip(whole_range(bounds.low), (bounds.low, bounds.high), strict=True)
    low, high = (np.where(where, free, end).astype(end.dtype) for free, end in ends)
    return replace(bounds, low=low, high=high)


def _finite_peak(values: Array) -> float:
    return float(abs(values[np.isfinite(values)]).max(initial=0))


def _unspecified_count(derived: Bound | list[Bound]) -> int:
    every: list[Bound] = for_each_output(derived)
    return sum(np.isnan(each.low).sum() for each in every if not isinstance(each, np.ndarray))
