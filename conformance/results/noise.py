"""Tells which of the changes in time between two runs are more than noise.

The noise is measured on the two runs themselves. docs/speed.md explains its parts.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple, Self

RESOLUTION = 0.0002
"""So many milliseconds are added to every time, as clocks don't tell smaller ones apart."""
RUN_DRIFT = math.log(2)
"""A whole run may be this much slower by chance, through heat, clocks or a host's other guests."""
OWN_DRIFT = math.log(1.2)
"""One operation may drift this much further than the others."""
USUAL_SCATTER, USUAL_CASES = 0.12, 4
"""A run's scatter is estimated as if it had so many more cases, with this scatter."""
STALLS, STALL_MILLISECONDS = 0.15, 5
"""This share of calls to another thread or process is held up, half of them by over this time."""
ON_ONE_CORE = 0.05
"""Stalls are so much rarer where the caller does the work itself."""
SLOW_WAKE_UPS, WAKE_UP_MILLISECONDS = 0.05, 0.3
"""A median has no stalls, but its calls may all wake another thread as much more slowly."""
FALSE_ALARMS = 0.001
"""Noise of this kind passes for a slowdown in at most this share of comparisons."""


class Time(NamedTuple):
    """A Time is in milliseconds. `wait` is its part without a core, and `error` its uncertainty."""

    whole: float
    wait: float
    error: float

    @property
    def net(self) -> float:
        return max(self.whole - self.wait, 0)


class Change(NamedTuple):
    """A Change is one case's old and new time. Its sizes are logarithms of their ratio."""

    id: str
    old: float
    new: float
    size: float
    """It is taken towards 0 by the two times' errors."""
    net_size: float
    """This one leaves out the waits for a core."""

    @classmethod
    def of(cls, case_id: str, old: Time, new: Time, *, is_on_one_core: bool) -> Self:
        """Where the caller does all the work, no wait is the driver's, so the times are net."""
        before, after = (old.net, new.net) if is_on_one_core else (old.whole, new.whole)
        size = _log_ratio(before, after)
        error = sum(
            max(each.error - each.wait, 0) / (each.whole + RESOLUTION) for each in (old, new)
        )
        size -= math.copysign(min(abs(size), math.log1p(error)), size)
        return cls(case_id, before, after, size, _log_ratio(old.net, new.net))

    @property
    def factor(self) -> float:
        return (self.new + RESOLUTION) / (self.old + RESOLUTION)


def _log_ratio(old: float, new: float) -> float:
    return math.log((new + RESOLUTION) / (old + RESOLUTION))


class Noise:
    """Noise is what one target's changes have in common. Each group has one operation's."""

    def __init__(
        self, groups: Sequence[Sequence[Change]], *, are_medians: bool, is_on_one_core: bool
    ) -> None:
        self._changes = [each for group in groups for each in group]
        self._sizes = sorted(each.size for each in self._changes)
        self._drift = median_low(median(each.size for each in group) for group in groups)
        self._delay = WAKE_UP_MILLISECONDS if are_medians else STALL_MILLISECONDS
        rate = SLOW_WAKE_UPS if are_medians else STALLS
        self._delay_rate = rate * (ON_ONE_CORE if is_on_one_core else 1)
        self._are_medians = are_medians
        self._level = math.log(FALSE_ALARMS / len(groups))
        self._is_one_group = len(groups) == 1
        # A slowdown moves an operation's cases alike, so their differences are noise. Two values
        # of Laplace's distribution differ by 1.5 times its scale, on average.
        steps = [abs(a.size - b.size) for group in groups for a, b in pairwise(group)]
        total = sum(min(step, RUN_DRIFT) for step in steps) / 1.5 + USUAL_SCATTER * USUAL_CASES
        self._scatter = total / (len(steps) + USUAL_CASES)

    def slowed_together(self) -> list[Change]:
        """Returns the cases that have slowed, if most operations have."""
        chances = [(self._chance(each, RUN_DRIFT), each) for each in self._changes]
        if self._drift <= RUN_DRIFT or not self._slowed(chances, RUN_DRIFT):
            return []
        return [each for each in self._changes if each.size > RUN_DRIFT]

    def slowed_alone(self, group: Sequence[Change]) -> list[Change]:
        """Returns the cases of a group that have slowed beyond the run as a whole.

        They no longer count as noise after that, so ask about the slowest groups first.
        """
        drift = max(self._drift, -RUN_DRIFT)
        # Some operations feel a drift more than most, and some less.
        allowed = drift + min(abs(drift), RUN_DRIFT) / 2 + OWN_DRIFT
        allowed = max(allowed, RUN_DRIFT) if self._is_one_group else allowed
        own = sorted(each.size for each in group)
        chances = [(max(self._chance(c, allowed), self._seen(c.size, own)), c) for c in group]
        slowed = self._slowed(chances, allowed)
        for each in slowed:
            del self._sizes[bisect_left(self._sizes, each.size)]
        return slowed

    def _chance(self, change: Change, allowed: float) -> float:
        """Returns the chance that scatter or a delay gives a case so large a change."""
        if change.size <= max(allowed, OWN_DRIFT):
            return 1
        scatter = math.exp((allowed - change.size) / self._scatter) / 2
        excess = max(change.new - change.old * math.exp(allowed), 0)
        delay = self._delay_rate / (1 + (excess / self._delay) ** 2)
        if self._are_medians:  # Even the quickest call isn't woken tens of times more slowly.
            delay /= 1 + (change.factor / 10) ** 4
        return scatter + delay

    def _seen(self, size: float, own: Sequence[float]) -> float:
        """Returns the share of other cases that are this far from the drift, on either side."""
        slower = len(self._sizes) - bisect_left(self._sizes, size)
        slower -= len(own) - bisect_left(own, size)
        quicker = bisect_right(self._sizes, 2 * self._drift - size)
        return slower / max(len(self._sizes) - len(own), 1) + quicker / len(self._sizes)

    def _slowed(self, chances: Sequence[tuple[float, Change]], allowed: float) -> list[Change]:
        """Returns the cases that together are least likely to be noise, if they are clear of it."""
        ranked, total = sorted(chances), len(chances)
        best, count = self._level, 0
        for taken, (chance, _) in enumerate(ranked, 1):
            ways = math.lgamma(total + 1) - math.lgamma(taken + 1) - math.lgamma(total - taken + 1)
            bound = ways + taken * math.log(chance)  # On the chance of so many such cases.
            if bound < best:
                best, count = bound, taken
        slowed = [change for _, change in ranked[:count]]
        # A busy machine slows every long execution, but only by making it wait.
        net_size = median(each.net_size for each in slowed) if slowed else 0
        return slowed if net_size > max(allowed, OWN_DRIFT) else []
