"""Reads the entries that programs write, each as one line of JSON, far faster than YAML can be.

It takes a line only where the YAML parser would give the same values and find no mistake.
"""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, BinaryIO, NamedTuple

FIRST_LINE = re.compile(rb"cases:\r?\n")
ENTRY_START = re.compile(rb" *- (?=\{)")
LONG_NUMBER = b"0" * 31
"""YAML reads so many digits as a float."""
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789", b"0" * 9)
_DEPTH_CHANGES = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_NO_BRACKETS = bytes(set(range(256)) - _DEPTH_CHANGES.keys())


class JsonLine(NamedTuple):
    """A JsonLine is an entry's value and text, and its position, counted from 0."""

    value: dict[str, Any]
    text: bytes
    line: int
    column: int


def json_lines(stream: BinaryIO, deepest: int) -> Iterator[JsonLine | None]:
    """Yields a file's first entries, and then None if any of it is left for the YAML parser."""
    column = None
    if FIRST_LINE.fullmatch(stream.readline(len("cases:\r\n"))):
        for number, text in enumerate(stream, 1):
            if not (start := ENTRY_START.match(text)) or column not in (None, start.end()):
                break
            column = start.end()
            if not (value := _value(text[column:], deepest)):
                break
            yield JsonLine(value, text, number, column)
        else:
            if column:
                return
    yield None


def _value(text: bytes, deepest: int) -> dict[str, Any] | None:
    if not text.isascii() or any(each in text for each in (b"\\", b"\x7f", b'"<<"')):
        return None
    unquoted = b"".join(text.split(b'"')[::2])
    changes = map(_DEPTH_CHANGES.__getitem__, unquoted.translate(None, _NO_BRACKETS))
    if max(accumulate(changes)) > deepest or LONG_NUMBER in unquoted.translate(_DIGITS_AS_ZEROS):
        return None
    try:
        value: dict[str, Any] = _DECODER.decode(text.decode())
    except ValueError:
        return None
    return value if isinstance(value.get("name"), str) and "matrix" not in value else None


def _mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError("duplicate key")
    return mapping


_DECODER = json.JSONDecoder(object_pairs_hook=_mapping, parse_constant=str)
