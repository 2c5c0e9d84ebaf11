"""Runs a model on the reference, and carries the bounds of every tensor through its graphs."""

import weakref
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import cast

import numpy as np

from conformance.judge.joined_bounds import JoinedBounds
from conformance.judge.tolerance import CTS_FLOAT16, CTS_FLOAT32
from conformance.model import Array, Model, Operand, OperandType, Shape
from conformance.model.chunks import chunks, fill_by_chunks
from conformance.ops import Bound, IntervalArithmetic, Op, Tensor
from conformance.ops.control_flow import ControlFlow
from conformance.ops.framework.nondeterminism import Unspecified
from conformance.ops.framework.op import for_each_output
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import NHWC_TO_NCHW
from conformance.ops.intervals.bounds import Bounds, whole_range
from conformance.ops.intervals.interval import Interval
from conformance.ops.intervals.precision import HALF, INTEGER, SINGLE, Precision
from conformance.ops.matrix import WeightedSums
from conformance.reference import Executor
from conformance.reference.parts import Part, Parts

REFERENCE_ERROR = 2**-40
"""A quantized result this near to a step lies on it, but for the reference's own rounding.

It is relative, because a driver that fuses can tell the tiniest result from zero.
"""
COPIES_OF_RESULTS = 8
"""A run holds the right result, its bounds, and what the reference and a target give in repeats."""


class BoundsExecutor(Executor):
    """Executes a model, and derives each result's Bounds from those of the operation's inputs."""

    def __init__(self, model: Model, timeout: float) -> None:
        super().__init__(timeout=timeout)
        self._relaxed = model.relaxed
        self._bounds: dict[int, Bounds] = {}  # By the array's `id`, for as long as that lives.
        self._overflows: dict[int, str] = {}
        self._undecided = False

    def bounds(self, values: Array) -> Bounds:
        """Returns the bounds of a result, or of an input or constant that a driver may round."""
        return self._bounds.get(id(values)) or self._rounded(Bounds.exactly(values))

    def memory_needed(self, op: Op, elements: int, result_bytes: int) -> int:
        return elements * op.working_bytes + COPIES_OF_RESULTS * result_bytes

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
        op, precisions = self._with_limits(op), (HALF, HALF._replace(largest=SINGLE.largest))
        parts = Parts(op, [each.shape for each in results])
        pieces = (
            ((each.op, [results[0][each.region]]) for each in parts) if parts else [(op, results)]
        )
        for piece, its_results in pieces:
            rounded = self._with_rounded_inputs(piece)
            narrow, wide = (
                _unspecified_count(rounded.bound_results(IntervalArithmetic(each, its_results)))
                for each in precisions
            )
            if wide < narrow:
                return f"a sum or product inside {op.name}, for {name}, is too large"
        return ""

    def _bounds_of(self, op: Op, shapes: Sequence[Shape], results: list[Array]) -> list[Bounds]:
        """Returns the bounds of each result of an operation other than IF and WHILE."""
        if self._has_any_shape(op):
            return [Bounds.anything(values, any_shape=True) for values in results]
        op = self._with_limits(op)
        if not (parts := Parts(op, shapes)):
            return self._derived(op, shapes, results)
        joined = JoinedBounds(op, results[0])
        for part, bounds in self._bounds_of_parts(parts, results[0]):
            joined.add(part, bounds)
        return [joined.bounds()]

    def _bounds_of_parts(self, parts: Parts, result: Array) -> Iterator[tuple[Part, Bounds]]:
        greatest = self._greatest_sums(parts)
        for part in parts:
            its_results, elsewhere = [result[part.region]], greatest.get(_sweep_of(part), 0.0)
            yield part, self._derived(part.op, [part.shape], its_results, elsewhere)[0]

    def _derived(
        self, op: Op, shapes: Sequence[Shape], results: list[Array], greatest: Array | float = 0.0
    ) -> list[Bounds]:
        """Derives the bounds of an operation, or of a part, whose computed inputs have limits."""
        earlier = self._earlier_bounds(op.whole)
        op = self._with_rounded_inputs(op)
        params = (slot.name for slot in op.given_inputs if isinstance(slot, Param))
        if not all(tensor.is_certain for name in params for tensor in op.operands[name]):
            return [Bounds.anything(values, any_shape=True) for values in results]
        # An empty result is certain if its shape, or the values that emptied it, are certain.
        is_certain = all(tensor.is_certain for tensor in op.input_tensors)
        is_settled = is_certain or all(0 in shape for shape in shapes)
        if is_settled and not any(values.size for values in results):
            return list(map(Bounds.exactly, results))
        computed = list(compress(op.input_tensors, earlier))
        math = IntervalArithmetic(self._working_precision(op), results, computed)
        math.greatest_sums = greatest
        derived: list[Bound] = for_each_output(op.bound_results(math))
        is_first = not any(each.is_rounded for each in earlier if each)  # Nothing was rounded yet.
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

    def _greatest_sums(self, parts: Parts) -> dict[str, Array]:
        """Finds the greatest sums of each image and channel, whose error spreads across parts."""
        op, greatest = parts.op, dict[str, Array]()
        if isinstance(op, WeightedSums) and op.spreads_error_over and op.main_type.is_float:
            math = IntervalArithmetic(self._working_precision(op), ())
            for part in parts:
                sums = cast(WeightedSums, self._with_rounded_inputs(part.op)).greatest_sums(math)
                greatest[_sweep_of(part)] = np.maximum(sums, greatest.get(_sweep_of(part), 0))
        return greatest

    def _earlier_bounds(self, op: Op) -> list[Bounds | None]:
        """Returns the bounds of each input that an earlier operation computed."""
        return [self._bounds.get(id(tensor.known_data)) for tensor in op.input_tensors]

    def _has_any_shape(self, op: Op) -> bool:
        """Says whether a correct driver may give an input another shape, or another order."""
        return any(each.any_shape or each.shuffle for each in self._earlier_bounds(op) if each)

    def _with_limits(self, op: Op) -> Op:
        """Returns the operation with limits on the uncertain inputs that were computed."""
        if not any(earlier := self._earlier_bounds(op)):
            return op
        return op.with_inputs(list(map(_limited, op.input_tensors, earlier)))

    def _with_rounded_inputs(self, op: Op) -> Op:
        """Returns the operation with limits on the other inputs, where a driver may round them."""
        inputs = list(op.input_tensors)
        for position, earlier in enumerate(self._earlier_bounds(op.whole)):
            tensor = inputs[position]
            if tensor.type.is_float and not (earlier or tensor.omitted):
                exact = Bounds.exactly(tensor.data)
                inputs[position] = _limited(
                    tensor, self._rounded(exact) if tensor.type.is_tensor else exact
                )
        return op.with_inputs(inputs)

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
        is_stored_so = bounds.low is bounds.high and (precision is SINGLE or dtype == np.float16)
        if is_stored_so and all(precision.spans(each) for (each,) in chunks(bounds.low)):
            return bounds
        low, high = np.empty(bounds.low.shape, dtype), np.empty(bounds.low.shape, dtype)
        fill_by_chunks((low, high), precision.outward, bounds.low, bounds.high)
        return replace(bounds, low=low, high=high)

    def _working_precision(self, op: Op) -> Precision:
        """Returns the least precision in which a correct driver may compute an operation."""
        types = {tensor.type for tensor in (*op.input_tensors, *(t for _, t in op.results))}
        if OperandType.TENSOR_FLOAT16 in types:
            return HALF
        if OperandType.TENSOR_FLOAT32 in types:
            return HALF if self._relaxed else SINGLE
        return INTEGER


def _limited(tensor: Tensor, bounds: Bounds | None) -> Tensor:
    if not bounds or bounds.is_certain:
        return tensor
    return Tensor(tensor.operand, tensor.shape, tensor.data, limits=(bounds.low, bounds.high))


def _sweep_of(part: Part) -> str:
    """Names a part's images and channels. Parts that differ only in rows and columns share it."""
    return str(part.op.region[::3])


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
    return max(float(abs(each[np.isfinite(each)]).max(initial=0)) for (each,) in chunks(values))


def _unspecified_count(derived: Bound | list[Bound]) -> int:
    every: list[Bound] = for_each_output(derived)
    return sum(np.isnan(each.low).sum() for each in every if not isinstance(each, np.ndarray))
