"""Selects cases by the options `-k`, `--op` and `--tag`."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from conformance.cases.syntax.schema import parse_op
from conformance.errors import UsageError

Matcher: TypeAlias = Callable[[str], bool]

_TOKEN = re.compile(r"[()]|(?:\[[^\]]*\]|[^\s()])+")


@dataclass(frozen=True)
class Selection:
    """A Selection takes the cases that match its keywords, one of its ops and one of its tags."""

    keywords: str = ""
    ops: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    id_ending: str = ""

    def __post_init__(self) -> None:
        if not "".join((*self.keywords.split(), *self.tags)).isprintable():
            raise UsageError("-k or --tag holds a character that no id or tag has")
        _matcher(self.keywords)
        try:
            object.__setattr__(self, "ops", tuple(map(parse_op, self.ops)))
        except ValueError as error:
            raise UsageError(f"--op: {error}") from None

    def takes_id(self, case_id: str) -> bool:
        ends_right = not self.id_ending or f"/{case_id}".endswith(f"/{self.id_ending}")
        return ends_right and _matcher(self.keywords)(case_id.lower())

    def takes_ops(self, names: Collection[str]) -> bool:
        return not self.ops or any(name in names for name in self.ops)

    def takes_tags(self, tags: Collection[str]) -> bool:
        return not self.tags or not {*map(str.lower, tags)}.isdisjoint(map(str.lower, self.tags))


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
        return lambda text: test(matches(text) for matches in parts)

    def either() -> Matcher:
        return joined("or", lambda: joined("and", single, all), any)

    def single() -> Matcher:
        if take("not"):
            negated = single()
            return lambda text: not negated(text)
        if take("("):
            inner = either()
            if take(")"):
                return inner
        elif tokens and tokens[-1] not in ("and", "or", ")"):
            word = tokens.pop()
            return lambda text: word in text
        raise broken

    matcher = either() if tokens else lambda _text: True
    if tokens:
        raise broken
    return matcher
