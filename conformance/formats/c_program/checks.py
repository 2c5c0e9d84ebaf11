"""Works out which outputs a correct driver may give, and writes the C function that checks them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from conformance.cases import Case
from conformance.cases.edit import without_expected
from conformance.formats.c_program.syntax import Definitions, call, listed, literals
from conformance.formats.errors import FormatError, as_format_error
from conformance.judge import Tolerance, compare, cts_tolerances, statistics
from conformance.judge.bounds import NOTHING_TO_COMPARE, ExpectedOutput, too_wide
from conformance.judge.bounds_executor import BoundsExecutor
from conformance.judge.tolerance import sampling_tolerance
from conformance.model import Array, Operand
from conformance.ops import InvalidModelError
from conformance.ops.framework.nondeterminism import Nondeterminism, Samples, Unspecified
from conformance.ops.intervals.bounds import Bounds, Picks
from conformance.reference import Executor

NOTHING_TO_JUDGE = "every value is ignored or unspecified, so no program could judge them"
FAILS_ON_REFERENCE = "it fails on the reference, so mend the case: "
INHERITED = "some values were computed from unspecified ones"


class AllowedValues(NamedTuple):
    """AllowedValues has the limits for each element of one output. Limits of NaN allow anything.

    `bounds` adds what is known of ties and statistics, if the case is judged by bounds.
    """

    position: int
    operand: Operand
    expected: Array
    low: Array
    high: Array
    samples: Samples | None
    bounds: Bounds | None


class ExpectedOutputs(NamedTuple):
    """ExpectedOutputs has the reference's outputs, and the allowed values of the judged ones.

    `inconclusive_reason` says why allowed outputs would still prove little, if that is so.
    """

    outputs: Sequence[Array]
    allowed: Sequence[AllowedValues]
    inconclusive_reason: str
    has_certain_shapes: bool


def require_invalid(case: Case) -> None:
    try:
        case.check()
        Executor().execute(case.model, case.inputs)
    except InvalidModelError:
        return
    raise FormatError("it says expect_error, but the reference finds the model valid")


def expected_outputs(case: Case) -> ExpectedOutputs:
    """Runs the reference. Raises FormatError if no program could judge the case fairly."""
    executor = BoundsExecutor(case.model, math.inf)
    with as_format_error(InvalidModelError, prefix=FAILS_ON_REFERENCE):
        outputs = executor.execute(case.model, case.inputs)
    has_certain_shapes = not any(executor.bounds(each).any_shape for each in outputs)
    if case.tolerance == "bounds" and not has_certain_shapes:
        raise FormatError("a decision lies within rounding error, so any result may be right")
    parts = case.model.main.output_operands, outputs, cts_tolerances(case.model, case.name)
    expectations = {
        position: ExpectedOutput(
            operand,
            values,
            executor.bounds(values).unsampled(),
            cts,
            executor.nondeterminism_of(values),
        )
        for position, (operand, values, cts) in enumerate(zip(*parts, strict=True))
        if position not in case.ignored
    }
    with np.errstate(all="ignore"):
        allowed = [_allowed(case, *each) for each in expectations.items()]
        if case.tolerance == "bounds":
            inconclusive_reason = too_wide(list(expectations.values()))
        else:
            nondeterminism = [each.nondeterminism for each in expectations.values()]
            is_inherited = any(getattr(each, "inherited", False) for each in nondeterminism)
            inconclusive_reason = INHERITED if is_inherited else ""
    is_open = all(it.low.size and np.isnan(it.low).all() and not it.samples for it in allowed)
    if is_open or inconclusive_reason == NOTHING_TO_COMPARE:
        raise FormatError(NOTHING_TO_JUDGE)
    return ExpectedOutputs(outputs, allowed, inconclusive_reason, has_certain_shapes)


def allowed_on_other_inputs(case: Case, inputs: Sequence[Array | None]) -> Sequence[AllowedValues]:
    """Returns the bounds on other inputs. The case's own tolerance may only widen them."""
    other = without_expected(replace(case, inputs=tuple(inputs)))
    bounded = expected_outputs(replace(other, tolerance="bounds")).allowed
    if case.tolerance == "bounds":
        return bounded
    return [
        each._replace(low=np.minimum(each.low, own.low), high=np.maximum(each.high, own.high))
        for each, own in zip(bounded, expected_outputs(other).allowed, strict=True)
    ]


def _allowed(case: Case, position: int, expectation: ExpectedOutput) -> AllowedValues:
    operand, computed, bounds, cts, nondeterminism = expectation
    samples = nondeterminism if isinstance(nondeterminism, Samples) else None
    tolerance = case.tolerance if isinstance(case.tolerance, Tolerance) else cts
    expected = case.expected[position]
    if expected is None or samples:
        expected = computed
    elif expected.ndim <= 1 and expected.size == computed.size:
        expected = expected.reshape(computed.shape)
    wrong = not samples and compare(operand.name, expected, computed, tolerance, nondeterminism)
    if wrong:
        raise FormatError(f"{FAILS_ON_REFERENCE}{wrong}")
    if case.tolerance == "bounds":
        return AllowedValues(position, operand, computed, *expectation.limits(), samples, bounds)
    low, high = _limits_around(expected, tolerance, nondeterminism)
    return AllowedValues(position, operand, expected, low, high, samples, None)


def _limits_around(
    expected: Array, tolerance: Tolerance, nondeterminism: Nondeterminism | None
) -> tuple[Array, Array]:
    """Returns the limits that a tolerance allows around each expected value.

    An infinity allows only itself. A NaN gets an empty range, as the program matches NaN itself.
    """
    wanted = expected.astype(np.float64)
    allowed = np.where(np.isfinite(wanted), tolerance.atol + tolerance.rtol * abs(wanted), 0)
    is_open = isinstance(nondeterminism, Unspecified) and nondeterminism.where
    low = np.where(np.isnan(wanted), np.inf, wanted - allowed)
    high = np.where(np.isnan(wanted), -np.inf, wanted + allowed)
    return np.where(is_open, np.nan, low), np.where(is_open, np.nan, high)


class CheckSource:
    """Writes the C function that judges the outputs of one execution."""

    def __init__(self, allowed: Sequence[AllowedValues], definitions: Definitions) -> None:
        self._allowed = allowed
        self._definitions = definitions
        self._tables: dict[int, str] = {}

    def function(self, name: str, *, with_statistics: bool) -> str:
        self._definitions.parts.add("SHAPES")
        shapes = [_check("has_shape", each, listed(each.expected.shape)) for each in self._allowed]
        filled = [each for each in self._allowed if each.expected.size]
        elements = [self._elements(each) for each in filled]
        shuffles = list(self._shuffles(filled))
        with np.errstate(all="ignore"):
            measured = filled if with_statistics else []
            statistical = [line for each in measured for line in self._statistics(each)]
        steps = ("".join(step) for step in (shapes, shuffles + elements, statistical) if step)
        body = "    if (!is_right) return false;\n".join(steps)
        return self._definitions.with_arrays(
            f"static bool {name}(Tensor *outputs) {{\n    bool is_right = true;\n"
            f"{body}    return is_right;\n}}\n"
        )

    def _elements(self, each: AllowedValues) -> str:
        parts, name = self._definitions.parts, each.operand.name
        if each.samples:
            parts.add("SAMPLES")
            chances = each.samples.probabilities
            table = self._doubles("probabilities", name, chances)
            tolerance = sampling_tolerance(each.expected.shape[1]).atol
            return _check("are_fair_samples", each, table, chances.shape[1], tolerance)
        parts.add("ELEMENTS")
        picks = each.bounds and each.bounds.picks
        if picks and has_ties(picks):
            parts.add("PICKS")
            candidates, places = picks.low.shape[-1], picks.wanted_low.shape[-1]
            low, high = (end.astype(np.float64) for end in picks[:2])
            scores = self._ranges("scores", name, low, low, high)
            wanted = self._ranges("wanted", name, each.expected, *picks[2:])
            rows = each.expected.size // places
            return _check("are_right_picks", each, rows, scores, candidates, wanted, places)
        parts.add("RANGES")
        ends = (each.expected,) * 2 if picks else _inward(each.low, each.high, each.expected.dtype)
        self._tables[each.position] = table = self._ranges("ranges", name, each.expected, *ends)
        return _check("all_within", each, table, f"COUNT({table})")

    def _shuffles(self, filled: Sequence[AllowedValues]) -> Iterator[str]:
        members = defaultdict(list)
        for each in filled:
            if each.bounds and each.bounds.shuffle:
                members[each.bounds.shuffle].append(each)
        for shuffle, outputs in members.items():
            kinds, groups = np.unique(shuffle.groups.ravel(), return_inverse=True)
            if kinds.size < groups.size:
                self._definitions.parts.add("SHUFFLES")
                table = self._definitions.array("int32_t", "groups", "of rows", literals(groups))
                columns = ", ".join(
                    f"{{&outputs[{i}], {self._tables[i]}, {values.size // groups.size}}}"
                    for i, _, values, *_ in outputs
                )
                arguments = table, f"COUNT({table})", f"(Columns[]){{{columns}}}", str(len(outputs))
                yield call("order_rows(", arguments, ");")

    def _statistics(self, each: AllowedValues) -> Iterator[str]:
        bounds, name, count = each.bounds, each.operand.name, each.expected.size
        if bounds and bounds.dot_errors and each.operand.type.is_float:
            errors = bounds.dot_errors
            used = statistics.usable_sums(each.expected, errors, ~bounds.is_unspecified)
            if used.any():
                self._definitions.parts.add("PRECISION")
                table = self._doubles("units", name, np.where(used, errors.units, 0))
                limit = statistics.largest_variance(errors)
                yield _check("is_precise", each, self._tables[each.position], table, count, limit)
        elif bounds and (unrounded := bounds.unrounded) is not None:
            for _, used in statistics.usable_roundings(unrounded, each.operand):
                self._definitions.parts.add("ROUNDING")
                table = self._doubles("unrounded", name, np.where(used, unrounded, np.nan))
                far = statistics.BEYOND_DOUBLE_ROUNDING, statistics.LEAST_FAR_SHARE
                yield _check("is_rounded", each, table, count, statistics.LARGEST_BIAS, *far)

    def _doubles(self, prefix: str, name: str, values: Array) -> str:
        return self._definitions.array("double", prefix, name, literals(values.astype(np.float64)))

    def _ranges(self, prefix: str, name: str, *columns: Array) -> str:
        rows = [f"{{{', '.join(row)}}}" for row in zip(*map(literals, columns), strict=True)]
        return self._definitions.array("Range", prefix, name, rows)


def _check(function: str, each: AllowedValues, *arguments: object) -> str:
    start = f"is_right &= {function}(&outputs[{each.position}], "
    return call(start, map(str, arguments), ");")


def _inward(low: Array, high: Array, dtype: np.dtype[np.generic]) -> tuple[Array, Array]:
    """Moves limits inward to values of the output's type, which print shorter and allow as much."""
    if dtype.kind != "f":
        ends = np.ceil(low), np.floor(high)
        is_whole = all((abs(end) < 2**53).all() for end in ends)
        low, high = (end.astype(np.int64) if is_whole else end for end in ends)
    else:
        with np.errstate(all="ignore"):
            least, most = low.astype(dtype), high.astype(dtype)
            infinity = np.array(np.inf, dtype)
            low = np.where(least < low, np.nextafter(least, infinity), least)
            high = np.where(most > high, np.nextafter(most, -infinity), most)
    return (np.where(np.isnan(high), high, low), high)


def has_ties(picks: Picks) -> bool:
    """Whether any place could go to more than one candidate."""
    for place in range(picks.wanted_low.shape[-1]):
        low, high = picks.wanted_low[..., place, None], picks.wanted_high[..., place, None]
        if (np.sum(~((picks.low > high) | (picks.high < low)), axis=-1) > 1).any():
            return True
    return False
