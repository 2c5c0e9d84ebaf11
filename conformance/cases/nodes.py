"""Parsed YAML: ordinary dictionaries and lists that remember where their items stood."""

from typing import Any, Protocol

from conformance.cases.mistakes import KeyPath


class Mark(Protocol):
    """A position, counted from 0."""

    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


class YamlMapping(dict[str, Any]):
    __slots__ = ("marks",)
    marks: dict[str, tuple[Mark, Mark]]
    """Of each key and its value."""


class YamlList(list[Any]):
    __slots__ = ("marks",)
    marks: dict[int, Mark]
    """Numbers have none, because a tensor may hold millions."""


def find_mark(node: object, mark: Mark, path: KeyPath, *, at_key: bool = False) -> Mark:
    """The position of the deepest part of the path that the file has."""
    for depth, step in enumerate(path, 1):
        if isinstance(node, YamlMapping) and isinstance(step, str) and step in node.marks:
            key_mark, mark = node.marks[step]
            if at_key and depth == len(path):
                return key_mark
            node = node[step]
        elif isinstance(node, YamlList) and isinstance(step, int) and step in node.marks:
            node, mark = node[step], node.marks[step]
        else:
            break
    return mark
