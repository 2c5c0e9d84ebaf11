"""Parses a case file one entry at a time, and remembers the position of every value.

It reads the C parser's events directly. That is several times as fast as PyYAML's loaders, and lets
scalars follow YAML 1.2: `1e-5` is a number, and `no` is a name. A tag never constructs anything.
"""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol, cast

import yaml
from yaml import events

from conformance import limits
from conformance.cases.case import Location
from conformance.cases.errors import Mistake
from conformance.cases.syntax.json_lines import JsonLine, json_lines
from conformance.graphs.errors import KeyPath, unknown

WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
WORDS_FOR_NUMBERS = {".inf": math.inf, "+.inf": math.inf, "-.inf": -math.inf, ".nan": math.nan}
INTEGER = re.compile(r"[-+]?[0-9]{1,30}")
HEXADECIMAL = re.compile(r"0x[0-9a-fA-F]{1,30}")
FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
TOP_LEVEL_KEYS = ("cases", "definitions")
SYNTAX_HINTS = {
    "\t": "replace tabs with spaces",
    "\N{NO-BREAK SPACE}": "replace no-break spaces with ordinary ones",
    "```": "remove the ``` lines of Markdown",
    r"\w:[\[{]": "put a space after each colon",
    r"\$\{": "write a matrix's value as $name, without braces",
    r"(?m)^[\s-]*(name|description): +[^\s'\"{\[].*: ": "put text that has a colon in quotes",
}
"""Each hint is given if its pattern is found near the broken syntax."""
FILE_LAYOUT = "a case file holds `cases:`, a list of cases"


class Mark(Protocol):
    """A Mark is a position in a file, counted from 0."""

    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


class YamlMapping(dict[str, Any]):
    """A YamlMapping is a dict that keeps the position of each key and of its value."""

    def __init__(self, items: dict[str, Any], marks: dict[str, tuple[Mark, Mark]]) -> None:
        super().__init__(items)
        self.marks = marks


class YamlList(list[Any]):
    """A YamlList keeps its items' positions, except for numbers, which may be millions."""

    def __init__(self, items: list[Any], marks: dict[int, Mark]) -> None:
        super().__init__(items)
        self.marks = marks


def find_mark(node: object, mark: Mark, path: KeyPath, *, at_key: bool = False) -> Mark:
    """Returns the position of the deepest step of the path that the file has."""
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


@lru_cache(maxsize=2**14)
def plain_scalar(text: str) -> object:
    """Returns the value of an unquoted scalar, by the rules of YAML 1.2."""
    if FLOAT.fullmatch(text):
        return int(text) if INTEGER.fullmatch(text) else float(text)
    if HEXADECIMAL.fullmatch(text):
        return int(text, 16)
    word = text.lower()
    return WORDS.get(word, WORDS_FOR_NUMBERS.get(word, text))


class YamlEntry(NamedTuple):
    """A YamlEntry is one item of a file's `cases` list, before its matrix is expanded."""

    value: object
    mark: Mark


class _Extent(NamedTuple):
    nodes: int
    depth: int


class _UnreadableError(Exception):
    def __init__(self, message: str, mark: Mark) -> None:
        super().__init__(message)
        self.mark = mark


class CaseFileParser:
    """Yields a file's entries, and collects its `mistakes`. Broken syntax ends the entries."""

    def __init__(self, path: Path) -> None:
        limits.check_settings()
        self.path = path
        self.mistakes: list[Mistake] = []
        self._anchors: dict[str, object] = {}
        self._extents: dict[int, tuple[object, _Extent]] = {}
        self._alias_nodes = 0
        self._deepest = limits.NESTING.value

    def location(self, mark: Mark) -> Location:
        return Location(str(self.path), mark.line + 1, mark.column + 1)

    def entries(self) -> Iterator[YamlEntry]:
        start = Location(str(self.path))
        try:
            limits.FILE_BYTES.check(self.path.stat().st_size, "the file")
            with self.path.open("rb") as stream:
                yield from self._entries(stream)
        except _UnreadableError as error:
            self._note(str(error), error.mark)
        except yaml.MarkedYAMLError as error:
            self._note_syntax(error)
        except yaml.reader.ReaderError as error:
            before = self.path.read_bytes()[: error.position].split(b"\n")
            where = Location(start.file, len(before), len(before[-1]) + 1)
            self.mistakes.append(Mistake(where, "", f"{error.reason}; save the file as UTF-8 text"))
        except OSError as error:
            self.mistakes.append(Mistake(start, "", f"can't read the file: {error.strerror}"))
        except limits.LimitError as error:
            self.mistakes.append(Mistake(start, "", str(error)))

    def with_positions(self, entry: YamlEntry) -> object:
        """Returns an entry's value with its parts' positions, which a line of JSON lacks."""
        if not isinstance(line := entry.mark, JsonLine):
            return entry.value
        text = b"cases:" + b"\n" * line.line + line.text
        return next(CaseFileParser(self.path)._document(text)).value

    def _entries(self, stream: BinaryIO) -> Iterator[YamlEntry]:
        done = 0
        if stream.seekable():
            for line in json_lines(stream, self._deepest - 2):
                if not line:
                    break
                yield YamlEntry(line.value, line)
                done += 1
            else:
                return
            stream.seek(0)
        yield from islice(self._document(stream), done, None)

    def _note(self, message: str, mark: Mark) -> None:
        self.mistakes.append(Mistake(self.location(mark), "", message))

    def _note_syntax(self, error: yaml.MarkedYAMLError) -> None:
        assert error.problem_mark
        message = f"not valid YAML: {error.problem}"
        if error.context and error.context_mark:
            message += f" {error.context} from line {error.context_mark.line + 1}"
        with self.path.open(encoding="utf-8", errors="replace") as lines:
            first = (error.context_mark or error.problem_mark).line
            near = "".join(islice(lines, first, error.problem_mark.line + 1))
        hints = [hint for pattern, hint in SYNTAX_HINTS.items() if re.search(pattern, near)]
        self._note("; ".join([message, *hints]), error.problem_mark)

    def _document(self, source: BinaryIO | bytes) -> Iterator[YamlEntry]:
        self._next = cast(Any, yaml.CSafeLoader(source)).get_event
        first = self._next()
        while isinstance(first, events.StreamStartEvent | events.DocumentStartEvent):
            first = self._next()
        start = first.start_mark
        if not isinstance(first, events.MappingStartEvent):
            raise _UnreadableError(FILE_LAYOUT, start)
        seen = set()
        while not isinstance(key := self._next(), events.MappingEndEvent):
            name, event = self._key(key), self._next()
            if name in seen:
                self._note(f"duplicate key {name}", key.start_mark)
            elif name not in TOP_LEVEL_KEYS:
                self._note(unknown("key", name, TOP_LEVEL_KEYS), key.start_mark)
            seen.add(name)
            if name != "cases":
                self._value(event, 2)
            elif isinstance(event, events.SequenceStartEvent):
                while not isinstance(item := self._next(), events.SequenceEndEvent):
                    yield YamlEntry(self._value(item, 3), item.start_mark)
            else:
                raise _UnreadableError(f"{FILE_LAYOUT}, each starting with `- `", event.start_mark)
        if "cases" not in seen:
            self._note(FILE_LAYOUT, start)
        self._require_end()

    def _require_end(self) -> None:
        while event := self._next():
            if isinstance(event, events.CollectionStartEvent) or vars(event).get("value"):
                message = "a case file is one YAML document; remove the `---` before this"
                raise _UnreadableError(message, event.start_mark)

    def _key(self, event: Any) -> str:
        if type(event) is not events.ScalarEvent:
            raise _UnreadableError("a key must be a name", event.start_mark)
        return event.value

    def _value(self, event: Any, depth: int) -> object:
        kind = type(event)
        value: object
        if kind is events.AliasEvent:
            return self._alias(event, depth)
        if event.tag:
            self._note(f"YAML tags such as {event.tag} have no meaning here", event.start_mark)
        if kind is events.ScalarEvent:
            value = event.value if event.style else plain_scalar(event.value)
        elif depth > self._deepest:
            raise _UnreadableError(limits.NESTING.refusal("this nesting"), event.start_mark)
        else:
            value = self._list(depth) if kind is events.SequenceStartEvent else self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _list(self, depth: int) -> YamlList:
        items, next_event = YamlList([], {}), self._next
        while type(event := next_event()) is not events.SequenceEndEvent:
            value = self._value(event, depth + 1)
            if type(value) is not float and type(value) is not int:
                items.marks[len(items)] = event.start_mark
            items.append(value)
        return items

    def _mapping(self, depth: int) -> YamlMapping:
        mapping, next_event = YamlMapping({}, {}), self._next
        while type(key := next_event()) is not events.MappingEndEvent:
            name, event = self._key(key), next_event()
            if name in mapping.marks:
                line = mapping.marks[name][0].line + 1
                self._note(f"duplicate key {name}; it is already on line {line}", key.start_mark)
            mapping[name] = self._value(event, depth + 1)
            if name == "name" and isinstance(mapping[name], int | float):
                mapping[name] = vars(event).get("value", mapping[name])  # 1.10 isn't 1.1.
            mapping.marks[name] = key.start_mark, event.start_mark
        return self._merged(mapping) if "<<" in mapping else mapping

    def _merged(self, own: YamlMapping) -> YamlMapping:
        """Applies a `<<` key. Merged keys come first, because the order of tensors matters."""
        sources, (_, mark) = own.pop("<<"), own.marks.pop("<<")
        merged = YamlMapping({}, {})
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, YamlMapping):
                raise _UnreadableError("`<<` merges a mapping, or a list of them", mark)
            merged.update({key: value for key, value in source.items() if key not in merged})
            merged.marks = source.marks | merged.marks
        return YamlMapping(merged | own, merged.marks | own.marks)

    def _alias(self, event: Any, depth: int) -> object:
        if event.anchor not in self._anchors:
            message = f"*{event.anchor} must come after the whole of an &{event.anchor}"
            raise _UnreadableError(message, event.start_mark)
        value = self._anchors[event.anchor]
        extent = self._extent(value)
        self._alias_nodes += extent.nodes
        if self._alias_nodes > limits.ALIAS_NODES.value:
            raise _UnreadableError(limits.ALIAS_NODES.refusal("what aliases add"), event.start_mark)
        if depth + extent.depth - 1 > self._deepest:
            raise _UnreadableError(limits.NESTING.refusal("this nesting"), event.start_mark)
        return value

    def _extent(self, value: object) -> _Extent:
        """Measures a value with its aliases expanded, so that an alias bomb is refused."""
        if not isinstance(value, dict | list):
            return _Extent(1, 0)
        if id(value) not in self._extents:
            children = list(map(self._extent, value.values() if isinstance(value, dict) else value))
            depth = max((child.depth for child in children), default=0)
            extent = _Extent(1 + sum(child.nodes for child in children), 1 + depth)
            self._extents[id(value)] = value, extent  # Holding the value keeps its id unique.
        return self._extents[id(value)][1]
