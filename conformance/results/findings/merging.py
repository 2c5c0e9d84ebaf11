"""Joins the groups of several operations, where one condition tells their failures as well."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from conformance.results.findings.groups import Condition, Group, symptom_bits

SAME_FAMILY_BITS = 8
"""In favour of one cause, for each further operation of a family, such as the pools."""
OTHER_FAMILY_BITS = 4.5
"""Against it, for each of the first few families. Sharing a type saves less, and a term more."""
BROAD = 4
"""Families. A fault that spans so many lies in code that all operations use."""
BROAD_BITS = 6
PATTERN_BITS = 5
LEEWAY = 0.3
"""Of what a group's own condition tells, the share that may be an accident of its cases."""
NEIGHBOURS = 3
FEW = 12


def merged(groups: Sequence[Group]) -> list[Group]:
    groups = list(groups)
    conditions: dict[Condition, None] = {}
    paired: set[tuple[Group, Group]] = set()
    while len(groups) > 1:
        conditions.update(dict.fromkeys(_conditions(groups, paired)))
        proposals = [_gather(condition, groups) for condition in conditions]
        free, joined = dict.fromkeys(groups), []
        for saving, members in sorted(proposals, key=lambda proposal: -proposal[0]):
            if saving > 0 and len(members) > 1 and all(each in free for each in members):
                joined.append(Group.joining(members))
                free = {each: None for each in free if each not in members}
        if not joined:
            break
        groups = [*joined, *free]
    return groups


def _conditions(groups: Sequence[Group], paired: set[tuple[Group, Group]]) -> Iterator[Condition]:
    """Those that several groups may share. A small group's own is often one of many that fit."""
    for group in groups:
        for size in range(len(group.condition) + 1):
            yield from map(frozenset, combinations(sorted(group.condition), size))
    ordered = sorted(groups, key=lambda group: min(group.families))
    for position, group in enumerate(ordered):
        reach = FEW if len(groups) <= FEW else NEIGHBOURS
        for other in ordered[position + 1 :][:reach]:
            if (group, other) not in paired and group.condition != other.condition:
                paired.add((group, other))
                yield Group.joining([group, other]).condition
    yield Group.joining(groups).condition


def _gather(condition: Condition, groups: Sequence[Group]) -> tuple[float, list[Group]]:
    """The groups that are best joined under a condition, and the bits that this saves."""
    savings = {
        group: _saving(group, condition) for group in groups if condition <= group.shared.keys()
    }
    ranked = sorted(savings, key=lambda group: -savings[group])
    families = sorted({family for group in ranked for family in group.kin})
    options = [[group for group in ranked if family in group.kin] for family in families]
    if not condition and sum(len(group.parts) for group in ranked) <= FEW:
        # That a few unrelated operations each fail now and then is no sign of one cause.
        ranked = [group for group in ranked if group.mostly_fails]
    best: tuple[float, list[Group]] = 0, []
    for first, *others in filter(None, [*options, ranked]):
        union = _Union(first, savings[first] - sum(term.cost for term in condition))
        for group in others:
            if union.take(group, savings[group], condition) and union.saving > best[0]:
                best = union.saving, union.members.copy()
    return best


def _saving(group: Group, condition: Condition) -> float:
    under = group.bits_under(condition)
    return group.bits - under + LEEWAY * max(0, under - group.bits)


class _Union:
    def __init__(self, first: Group, saving: float) -> None:
        self.members = [first]
        self.saving = saving
        self._families, self._kin = set(first.families), set(first.kin)
        self._symptoms = first.symptoms.copy()
        self._tables = {part.table for part in first.parts}

    def take(self, group: Group, saving: float, condition: Condition) -> bool:
        """The first few families are taken at a loss, in case that many more follow."""
        tables = {part.table for part in group.parts}
        if tables & self._tables and not group.members[0].is_graph:
            return False  # These were told apart on purpose.
        together = symptom_bits(self._symptoms + group.symptoms)
        saving -= max(0, together - symptom_bits(self._symptoms) - symptom_bits(group.symptoms))
        pattern = self.members[0].pattern
        if pattern and group.pattern:
            saving += PATTERN_BITS if group.pattern == pattern else -PATTERN_BITS
        prior = _prior(self._families | group.families)
        prior -= _prior(self._families) + _prior(group.families)
        if self._kin & group.kin:
            prior = max(prior, 0) + SAME_FAMILY_BITS * (1 if condition else 0.25)
        if saving + max(prior, 0) <= 0:
            return False
        self.members.append(group)
        self.saving += saving + prior
        self._families |= group.families
        self._kin |= group.kin
        self._symptoms += group.symptoms
        self._tables |= tables
        return True


def _prior(families: set[str]) -> float:
    count = len(families)
    return BROAD_BITS * max(0, count - BROAD) - OTHER_FAMILY_BITS * (min(count, BROAD) - 1)
