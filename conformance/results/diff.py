"""What changed between two runs."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from conformance.judge import Verdict
from conformance.results.reader import Run
from conformance.results.records import Result
from conformance.targets.protocol import Identity

_SAYS_NOTHING = (Verdict.NOT_RUN, Verdict.SKIPPED)


class Change(NamedTuple):
    kind: Literal["regression", "fix", "other"]
    old: Result
    new: Result


def paired_targets(old: Run, new: Run) -> dict[str, str]:
    """From each new target's name to its old one's: by name, by accelerator, or as the only one."""

    def predecessor(target: Identity) -> str | None:
        olds = old.header.targets
        for candidates in (
            [each for each in olds if each.name == target.name],
            [each for each in olds if each.accelerator == target.accelerator],
            olds if len(new.header.targets) == 1 else (),
        ):
            if len(candidates) == 1:
                return candidates[0].name
        return None

    return {each.name: name for each in new.header.targets if (name := predecessor(each))}


def pairs(old: Run, new: Run) -> Iterator[tuple[Result | None, Result | None]]:
    """Each result of either run, with its counterpart if it has one."""
    names = paired_targets(old, new)
    olds = {(each.target, each.id, each.mode): each for each in old.results()}
    unpaired = set(olds)
    for result in new.results():
        key = names.get(result.target, ""), result.id, result.mode
        unpaired.discard(key)
        yield olds.get(key), result
    yield from ((result, None) for key, result in olds.items() if key in unpaired)


def are_comparable(old: Result | None, new: Result | None) -> bool:
    """Whether both runs put the case to their target."""
    return all(each and each.verdict not in _SAYS_NOTHING for each in (old, new))


def change(old: Result, new: Result) -> Change | None:
    """A case that is now declined isn't fixed, and one that never ran hasn't regressed."""
    if old.verdict is new.verdict:
        return None
    if new.verdict.fails and not (old.verdict.fails or old.verdict in _SAYS_NOTHING):
        return Change("regression", old, new)
    is_fixed = old.verdict.fails and new.verdict is Verdict.PASS
    return Change("fix" if is_fixed else "other", old, new)


def changes(old: Run, new: Run) -> Iterator[Change]:
    """The regressions and the fixes."""
    found = (change(before, after) for before, after in pairs(old, new) if before and after)
    return (each for each in found if each and each.kind != "other")
