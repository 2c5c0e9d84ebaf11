"""Finds, for each target and result of a run, its counterpart in an earlier run."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace

from conformance.diagnosis import findings_of
from conformance.diagnosis.finding import NO_CONDITION
from conformance.errors import UsageError
from conformance.phrases import one_of
from conformance.results import Header, Result, Run
from conformance.targets.protocol import Identity, Kind


class Pairing:
    """A Pairing holds the older run's results, under the names that the newer run gives them.

    `chosen` has the pairs of targets that the user named, as old name by new name.
    """

    def __init__(self, old: Run, new: Run, chosen: Mapping[str, str]) -> None:
        self.old, self.new = old, new
        self.targets = _paired_targets(old.header, new.header, chosen)
        """The old target of each new one that has any, by the new one's name."""
        self.new_ids: dict[str, set[str]] = defaultdict(set)
        for result in new.results():
            self.new_ids[result.target].add(result.id)
        results = list(map(_brief, old.results()))
        self._new_id = _moved({each.id for each in results}, set().union(*self.new_ids.values()))
        self._olds: dict[tuple[str, str], dict[str, Result]] = defaultdict(dict)
        for result in results:
            self._olds[result.target, self.new_id(result.id)][result.mode] = result

    def new_id(self, old_id: str) -> str:
        return self._new_id.get(old_id, old_id)

    def earlier(self, result: Result) -> Mapping[str, Result]:
        """Returns the old results of a new result's case on its target, by mode."""
        target = self.targets.get(result.target)
        return self._olds.get((target.name, result.id), {}) if target else {}

    def pairs(self) -> Iterator[tuple[Result, Result]]:
        """Yields the old and the new result wherever both runs have one."""
        for result in self.new.results():
            if old := self.earlier(result).get(result.mode):
                yield old, _brief(result)

    def old_results(self, target: Identity) -> Iterator[Result]:
        for (name, _), by_mode in self._olds.items():
            yield from by_mode.values() if name == target.name else ()

    def shared_sentences(self, target: str) -> set[str]:
        """Returns the sentences of the faults that a new target has in common with its old one.

        A sentence with no condition fits many faults, so it shows nothing in common.
        """
        before = self.targets.get(target)
        old = {f.sentence for f in findings_of(self.old) if before and f.target == before.name}
        new = {f.sentence for f in findings_of(self.new) if f.target == target}
        return {each for each in old & new if not each.endswith(NO_CONDITION)}

    @property
    def unpaired_old_targets(self) -> list[Identity]:
        return [each for each in self.old.header.targets if each not in self.targets.values()]

    def is_gone(self, target: Identity) -> bool:
        """Whether the new run asked this old accelerator's phone for all it has, and lacks it."""
        old, new = self.old.header, self.new.header
        if target.kind not in (Kind.ACCELERATOR, Kind.LITERT_ON_DEVICE):
            return False
        has_one_phone = all(len({t.device for t in run.targets}) == 1 for run in (old, new))
        return not new.options.get("accelerators") and any(
            each.kind.is_on_phone
            and each.runtime is target.runtime
            and (has_one_phone or each.device == target.device)
            for each in new.targets
        )


def _brief(result: Result) -> Result:
    """Drops what takes room, as all of a run's results are held at once."""
    return replace(result, features={}, differences=(), log="", description="")


def _paired_targets(old: Header, new: Header, chosen: Mapping[str, str]) -> dict[str, Identity]:
    pairs = {_named(n, new).name: _named(o, old) for n, o in chosen.items()}
    for is_alike in _LIKENESSES:
        taken = list(pairs.values()) if is_alike is _is_same_hardware else []
        for target in (each for each in new.targets if each.name not in pairs):
            alike = [each for each in old.targets if is_alike(each, target) and each not in taken]
            if len(alike) == 1:
                pairs[target.name] = alike[0]
    if not pairs and len(old.targets) == 1:
        (only,) = old.targets
        return {each.name: only for each in new.targets if not _stands_in(each, only, new)}
    return pairs


def _stands_in(new: Identity, old: Identity, header: Header) -> bool:
    """Whether Android's CPU answered only because the phone has lost its accelerator."""
    return (old.kind, new.kind) == (Kind.ACCELERATOR, Kind.ANDROID_CPU) and not header.is_named(new)


def _named(name: str, header: Header) -> Identity:
    for is_meant in (lambda t: t.name == name, lambda t: t.accelerator == name):
        if len(found := list(filter(is_meant, header.targets))) == 1:
            return found[0]
    names = one_of(each.name for each in header.targets)
    raise UsageError(f"--pair: {name!r} is not one target of its run; write {names}")


def _is_same_hardware(old: Identity, new: Identity) -> bool:
    """Pairs across runtimes, such as NNAPI's qti-gpu with LiteRT's gpu."""

    def hardware(target: Identity) -> set[str]:
        words = {*re.findall("[a-z]+", target.accelerator.lower())}
        return {"cpu"} if target.kind is Kind.ANDROID_CPU else words & {"cpu", "gpu", "npu", "dsp"}

    return old.runtime is not new.runtime and bool(hardware(old) & hardware(new))


_LIKENESSES: tuple[Callable[[Identity, Identity], bool], ...] = (
    lambda old, new: old.name == new.name,
    lambda old, new: (old.accelerator, old.model) == (new.accelerator, new.model),
    lambda old, new: old.accelerator == new.accelerator,
    _is_same_hardware,
)
"""A new target is paired by the first of these that fits exactly one old target."""


def _moved(old_ids: set[str], new_ids: set[str]) -> dict[str, str]:
    """Maps old ids to new ones that differ only by leading folders, as a run's paths decide."""
    olds, news = old_ids - new_ids, new_ids - old_ids
    lengthened = _shorter_ids(news, olds)
    return _shorter_ids(olds, news) | {short: long for long, short in lengthened.items()}


def _shorter_ids(ids: Collection[str], others: Collection[str]) -> dict[str, str]:
    """Maps each id to the one among `others` that it ends with, unless another id does so too."""
    longer = defaultdict(list)
    for case_id in ids:
        endings = (case_id[slash.end() :] for slash in re.finditer("/", case_id))
        if ending := next((each for each in endings if each in others), None):
            longer[ending].append(case_id)
    return {found[0]: ending for ending, found in longer.items() if len(found) == 1}
