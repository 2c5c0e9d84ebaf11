"""Selects cases by their ids, and by the options `-k`, `--op` and `--tag`."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeAlias

from conformance.cases import gtest
from conformance.cases.ids import PYTEST_SEPARATOR, SUFFIXES, CaseFile
from conformance.cases.syntax.schema import parse_op
from conformance.errors import UsageError

Matcher: TypeAlias = Callable[[str, Sequence[str]], bool]
"""A Matcher is given an id and the `folders` of its CaseFile, in lower case."""

_TOKEN = re.compile(r"[()]|(?:\[[^\]]*\]|[^\s()])+")


@dataclass(frozen=True)
class Selection:
    """A Selection takes the cases that match its keywords, and one each of its ids, ops and tags.

    One of `ids` is the end of a case's id or of a file's part of it, or a test of CTS or VTS.
    """

    keywords: str = ""
    ops: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not "".join((*self.keywords.split(), *self.tags)).isprintable():
            raise UsageError("-k or --tag holds a character that no id or tag has")
        _matcher(self.keywords)
        try:
            object.__setattr__(self, "ops", tuple(map(parse_op, self.ops)))
        except ValueError as error:
            raise UsageError(f"--op: {error}") from None

    def takes_file(self, file: CaseFile) -> bool:
        """Whether a file may hold one of the ids, so that the others need not be read."""
        stem = file.prefix.rpartition("/")[2]
        return not self.ids or any(
            f"/{stem}/" in f"/{each}/" or "/" not in each or gtest.is_test(each)
            for each in self.ids
        )

    def takes_id(self, case_id: str, file: CaseFile | None = None) -> bool:
        if self.ids and not any(_fits(each, case_id, file) for each in self.ids):
            return False
        folders = [*map(str.lower, file.folders)] if file and "/" in self.keywords else []
        return _matcher(self.keywords)(case_id.lower(), folders)

    def best_fits(self, taken: Mapping[str, str]) -> Collection[str]:
        """Returns the ids that were meant, given those taken with their files.

        A whole id means no other that ends like it. Raises UsageError for one that fits no case.
        """
        if not (wanted := self.ids or [*filter(gtest.is_test, [self.keywords.strip()])]):
            return taken
        files = {case_id: CaseFile.of(case_id, path) for case_id, path in taken.items()}
        meant: set[str] = set()
        for each in wanted:
            fits = [case_id for case_id, file in files.items() if _fits(each, case_id, file)]
            if not fits:
                raise UsageError(_not_found(each))
            if gtest.is_test(each):
                longest = max(map(_name, fits), key=len)
                fits = [case_id for case_id in fits if _name(case_id) == longest]
            meant.update([each] if each in fits else fits)
        return meant

    def takes_ops(self, names: Collection[str]) -> bool:
        return not self.ops or any(name in names for name in self.ops)

    def takes_tags(self, tags: Collection[str]) -> bool:
        return not self.tags or not {*map(str.lower, tags)}.isdisjoint(map(str.lower, self.tags))


def paths_and_ids(arguments: Iterable[Path | str]) -> tuple[list[str], tuple[str, ...]]:
    """Tells a command's paths from the ids among them. pytest's FILE::NAME is one of each."""
    given, paths, ids = list(map(Path, arguments)), [], []
    has_paths = any(each.exists() for each in given)
    for path in given:
        if not path.exists() and (separator := PYTEST_SEPARATOR.search(str(path))):
            file = Path(str(path)[: separator.end() - len("::")])
            paths.append(str(file))
            ids.append(f"{file.stem}/{Path(str(path)[separator.end() :]).as_posix()}")
        elif path.exists() or path.is_absolute() or path.suffix.lower() in SUFFIXES:
            paths.append(str(path))
        elif path.parent.is_dir() and (path.parent.parts or not has_paths):
            paths.append(str(path))  # It is mistyped, or in a run's archive.
        else:
            ids.append(path.as_posix())
    return paths, tuple(ids)


def _name(case_id: str) -> str:
    return case_id.rpartition("/")[2]


def _fits(wanted: str, case_id: str, file: CaseFile | None) -> bool:
    if gtest.is_test(wanted):
        return gtest.may_name(wanted, _name(case_id))
    above = "".join(file.folders[-1:]) if file else ""
    names = case_id, *([file.prefix] if file and "/" in wanted else [])
    return any(f"/{above}{each}".endswith(f"/{wanted}") for each in names)


def _not_found(wanted: str) -> str:
    if gtest.is_test(wanted):
        advice = "give the folder into which you imported AOSP's specs too"
        return f"no case is the test {wanted}; {advice}"
    advice = "`conformance list` gives the ids, and -k takes a part of one"
    return f"{wanted}: no such file or folder, and no selected case has this id; {advice}"


def _has_word(word: str, case_id: str, folders: Sequence[str]) -> bool:
    """Whether an id has this word, or would start with it had a higher folder been given."""
    longer = (folder + case_id for folder in folders if word.startswith(folder))
    is_in_id = word in case_id or any(each.startswith(word) for each in longer)
    return is_in_id or gtest.may_name(word, _name(case_id))


@lru_cache
def _matcher(expression: str) -> Matcher:
    """Parses an expression like pytest's -k: parts of ids, `and`, `or`, `not` and brackets."""
    tokens = _TOKEN.findall(expression.lower())[::-1]
    broken = UsageError(f"-k {expression!r}: write parts of ids, joined by and, or, not and ( )")

    def take(token: str) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def joined(word: str, part: Callable[[], Matcher], test: Callable[..., bool]) -> Matcher:
        parts = [part()]
        while take(word):
            parts.append(part())
        return lambda *case: test(matches(*case) for matches in parts)

    def either() -> Matcher:
        return joined("or", lambda: joined("and", single, all), any)

    def single() -> Matcher:
        if take("not"):
            negated = single()
            return lambda *case: not negated(*case)
        if take("("):
            inner = either()
            if take(")"):
                return inner
        elif tokens and tokens[-1] not in ("and", "or", ")"):
            return partial(_has_word, tokens.pop())
        raise broken

    matcher = either() if tokens else lambda *_case: True
    if tokens:
        raise broken
    return matcher
