"""Pairs the results of two runs, and says which are regressions and which are fixes."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from conformance.judge import Verdict
from conformance.results.reader import Run
from conformance.results.records import Result
from conformance.targets.protocol import Identity

_NOT_TESTED = (Verdict.NOT_RUN, Verdict.SKIPPED)


class Change(NamedTuple):
    kind: Literal["regression", "fix", "other"]
    old: Result
    new: Result


def paired_targets(old: Run, new: Run) -> dict[str, str]:
    """Maps new targets' names to old ones'. They pair by name, by accelerator or by being alone."""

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
    """Yields the old and the new result of each case. One that a run lacks is None."""
    names = paired_targets(old, new)
    olds = {(each.target, each.id, each.mode): each for each in old.results()}
    unpaired = set(olds)
    for result in new.results():
        key = names.get(result.target, ""), result.id, result.mode
        unpaired.discard(key)
        yield olds.get(key), result
    yield from ((result, None) for key, result in olds.items() if key in unpaired)


def are_comparable(old: Result | None, new: Result | None) -> bool:
    """Whether both runs tested the case on their target."""
    return all(each and each.verdict not in _NOT_TESTED for each in (old, new))


def change(old: Result, new: Result) -> Change | None:
    """Classifies a change of verdict. A decline is no fix, and an untested case can't regress."""
    if old.verdict is new.verdict:
        return None
    if new.verdict.fails and not (old.verdict.fails or old.verdict in _NOT_TESTED):
        return Change("regression", old, new)
    is_fixed = old.verdict.fails and new.verdict is Verdict.PASS
    return Change("fix" if is_fixed else "other", old, new)
