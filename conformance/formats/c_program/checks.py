"""The C function that judges one execution's outputs, with the tables that it reads."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from conformance.formats.c_program.answers import Allowed
from conformance.formats.c_program.text import Definitions, call, listed, literals
from conformance.judge import statistics
from conformance.judge.tolerance import sampling_tolerance
from conformance.model import Array
from conformance.ops.bounding.bounds import Picks


class Checks:
    def __init__(self, allowed: Sequence[Allowed], definitions: Definitions) -> None:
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
            hidden = [line for each in filled if with_statistics for line in self._statistics(each)]
        steps = ("".join(step) for step in (shapes, shuffles + elements, hidden) if step)
        body = "    if (!is_right) return false;\n".join(steps)
        return self._definitions.before(
            f"static bool {name}(Tensor *outputs) {{\n    bool is_right = true;\n"
            f"{body}    return is_right;\n}}\n"
        )

    def _elements(self, each: Allowed) -> str:
        parts, name = self._definitions.parts, each.operand.name
        if each.samples:
            parts.add("SAMPLES")
            chances = each.samples.probabilities
            table = self._doubles("probabilities", name, chances)
            tolerance = sampling_tolerance(each.expected.shape[1]).atol
            return _check("are_fair_samples", each, table, chances.shape[1], tolerance)
        parts.add("ELEMENTS")
        picks = each.bounds and each.bounds.picks
        if picks and _has_ties(picks):
            parts.add("PICKS")
            candidates, places = picks.low.shape[-1], picks.wanted_low.shape[-1]
            scores = self._ranges("scores", name, picks.low, picks.low, picks.high)
            wanted = self._ranges("wanted", name, each.expected, *picks[2:])
            rows = each.expected.size // places
            return _check("are_right_picks", each, rows, scores, candidates, wanted, places)
        parts.add("RANGES")
        ends = (each.expected,) * 2 if picks else _inward(each.low, each.high, each.expected.dtype)
        self._tables[each.position] = table = self._ranges("ranges", name, each.expected, *ends)
        return _check("all_within", each, table, f"COUNT({table})")

    def _shuffles(self, filled: Sequence[Allowed]) -> Iterator[str]:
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

    def _statistics(self, each: Allowed) -> Iterator[str]:
        bounds, name, count = each.bounds, each.operand.name, each.expected.size
        if bounds and bounds.dot_errors and each.operand.type.is_float:
            errors = bounds.dot_errors
            if (
                used := statistics.telling_sums(each.expected, errors, ~bounds.is_unspecified)
            ).any():
                self._definitions.parts.add("PRECISION")
                table = self._doubles("units", name, np.where(used, errors.units, 0))
                limit = statistics.largest_variance(errors)
                yield _check("is_precise", each, self._tables[each.position], table, count, limit)
        elif bounds and (unrounded := bounds.unrounded) is not None:
            for _, used in statistics.telling_roundings(unrounded, each.operand):
                self._definitions.parts.add("ROUNDING")
                table = self._doubles("unrounded", name, np.where(used, unrounded, np.nan))
                far = statistics.BEYOND_DOUBLE_ROUNDING, statistics.LEAST_FAR_SHARE
                yield _check("is_rounded", each, table, count, statistics.LARGEST_BIAS, *far)

    def _doubles(self, prefix: str, name: str, values: Array) -> str:
        return self._definitions.array("double", prefix, name, literals(values.astype(np.float64)))

    def _ranges(self, prefix: str, name: str, *columns: Array) -> str:
        rows = [f"{{{', '.join(row)}}}" for row in zip(*map(literals, columns), strict=True)]
        return self._definitions.array("Range", prefix, name, rows)


def _check(function: str, each: Allowed, *arguments: object) -> str:
    start = f"is_right &= {function}(&outputs[{each.position}], "
    return call(start, map(str, arguments), ");")


def _inward(low: Array, high: Array, dtype: np.dtype[np.generic]) -> tuple[Array, Array]:
    """To the nearest values that the output can hold, which allow the same and print shorter."""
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


def _has_ties(picks: Picks) -> bool:
    """Whether any place could go to more than one candidate."""
    for place in range(picks.wanted_low.shape[-1]):
        low, high = picks.wanted_low[..., place, None], picks.wanted_high[..., place, None]
        if (np.sum(~((picks.low > high) | (picks.high < low)), axis=-1) > 1).any():
            return True
    return False
