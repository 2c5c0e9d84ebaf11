"""Compares the times of two runs, and finds the operations that have slowed beyond the noise."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import median
from typing import Literal, NamedTuple, TypeAlias

from conformance.phrases import counted
from conformance.results.latency import computes_on_one_core
from conformance.results.noise import Change, Noise, Time
from conformance.results.reader import Run
from conformance.results.records import Result
from conformance.targets.protocol import Identity, Times

TimedStage: TypeAlias = Literal["compile", "execute"]

SAME_SETTINGS = {"time": "--time", "preference": "--preference"}
SAME_SETTINGS |= {"delegate_options": "--delegate-option"}
SAME_HARDWARE = {"device": "device", "model": "phone", "abi": "ABI", "accelerator": "accelerator"}
FEWEST_FOR_A_MEDIAN = 3
MOST_OPERATIONS = "most operations"


class Slowdown(NamedTuple):
    """A Slowdown says that some cases of an operation take `factor` times as long, at the median.

    The times are the example's, in milliseconds. `op` may also be MOST_OPERATIONS.
    """

    target: str
    stage: TimedStage
    op: str
    factor: float
    cases: int
    of: int
    example: str
    old_ms: float
    new_ms: float

    def __str__(self) -> str:
        verb = "take" if self.op == MOST_OPERATIONS else "takes"
        return (
            f"{self.op} {verb} {self.factor:,.1f} times as long to {self.stage}, in "
            f"{self.cases:,} of {counted(self.of, 'case')}: {self.example} went from "
            f"{_figure(self.old_ms)} to {_figure(self.new_ms)} ms"
        )


class SpeedComparison(NamedTuple):
    """A SpeedComparison has the slowdowns, worst first, among the `compared` pairs of results.

    `not_compared` has a sentence for each reason why times were left out.
    """

    slowdowns: list[Slowdown]
    not_compared: list[str]
    compared: int


def compare_speed(old: Run, new: Run, pairs: Iterable[tuple[Result, Result]]) -> SpeedComparison:
    """Compares the times of pairs of an old and a new result, each of one case in one mode."""
    olds, news = ({each.name: each for each in run.header.targets} for run in (old, new))
    by_target: dict[tuple[Identity, Identity], list[tuple[Result, Result]]] = defaultdict(list)
    for before, after in pairs:
        # A case of another size is another case, and a wrong answer may have been quick.
        is_same_work = before.size == after.size and before.verdict.fails == after.verdict.fails
        if is_same_work and before.executed and after.executed and before.times and after.times:
            by_target[olds[before.target], news[after.target]].append((before, after))
    if reasons := list(_other_settings(old, new)):
        return SpeedComparison([], reasons, 0)
    slowdowns: list[Slowdown] = []
    compared, timed = 0, int(new.header.options.get("time") or 0)
    for (was, target), results in by_target.items():
        if difference := _other_hardware(was, target):
            reasons.append(f"The speed of {target.name} isn't compared, as {difference}.")
            continue
        compared += len(results)
        slowdowns += _slowdowns(target, "compile", results, 0)
        slowdowns += _slowdowns(target, "execute", results, timed)
    return SpeedComparison(sorted(slowdowns, key=lambda each: -each.factor), reasons, compared)


def _other_settings(old: Run, new: Run) -> Iterator[str]:
    def worded(flag: str, value: object) -> str:
        values = value if isinstance(value, list | tuple) else [value] * bool(value)
        return " ".join(f"{flag} {each}" for each in sorted(map(str, values))) or f"no {flag}"

    for key, flag in SAME_SETTINGS.items():
        before, after = (worded(flag, run.header.options.get(key)) for run in (old, new))
        if before != after:
            yield f"Speed isn't compared, as the old run had {before} and the new one {after}."


def _other_hardware(old: Identity, new: Identity) -> str:
    """Says how two targets differ, other than in the builds that a comparison is meant to test."""
    for key, noun in SAME_HARDWARE.items():
        before, after = (getattr(each, key) or "none" for each in (old, new))
        if before != after:
            return f"it ran on a different {noun}: {before} before, and {after} now"
    return ""


def _slowdowns(
    target: Identity, stage: TimedStage, pairs: Sequence[tuple[Result, Result]], timed: int
) -> Iterator[Slowdown]:
    """Yields the slowdowns of one stage, whose times are medians of `timed` executions, if any."""
    is_on_one_core = computes_on_one_core(target)
    groups: dict[tuple[str, ...], list[Change]] = defaultdict(list)
    for old, new in pairs:
        before, after = (_time(each.times, stage, timed) for each in (old, new))
        if before and after:
            groups[new.ops].append(Change.of(new.id, before, after, is_on_one_core=is_on_one_core))
    if not groups:
        return
    are_medians = timed >= FEWEST_FOR_A_MEDIAN
    noise = Noise([*groups.values()], are_medians=are_medians, is_on_one_core=is_on_one_core)

    def slowdown(op: str, slowed: Sequence[Change], among: int) -> Slowdown:
        typical = sorted(slowed, key=lambda each: each.factor)[(len(slowed) - 1) // 2]
        example = typical.id, typical.old, typical.new
        return Slowdown(target.name, stage, op, typical.factor, len(slowed), among, *example)

    if slowed := noise.slowed_together():
        name = MOST_OPERATIONS if len(groups) > 1 else " + ".join(*groups)
        yield slowdown(name, slowed, sum(map(len, groups.values())))
    blamed: set[str] = set()
    by_factor = sorted(groups, key=lambda ops: -median(each.factor for each in groups[ops]))
    for ops in sorted(by_factor, key=len):
        if not blamed.isdisjoint(ops):  # A graph is slowed by its operations, which is no news.
            continue
        if not (slowed and len(groups) == 1) and (own := noise.slowed_alone(groups[ops])):
            blamed.update(ops if len(ops) == 1 else ())
            yield slowdown(" + ".join(ops), own, len(groups[ops]))


def _time(times: Times | None, stage: TimedStage, timed: int) -> Time | None:
    times = times or Times()
    if stage == "compile":
        whole, wait = times.compile, times.compile_wait
    elif timed:
        whole, wait = times.median, times.median_wait
    else:
        whole, wait = times.execute, times.execute_wait
    if whole is None or not 0 <= whole < math.inf:
        return None
    return Time(whole, wait or 0, (times.spread or 0) / math.sqrt(timed) if timed else 0)


def _figure(milliseconds: float) -> str:
    return f"{milliseconds:,.0f}" if milliseconds >= 100 else f"{milliseconds:.3g}"
