"""Reports a wrong value in the description of a graph, which comes from a file or from code."""

import difflib
import re
from collections.abc import Iterable
from itertools import islice
from typing import TypeAlias

from conformance.ops import InvalidModelError
from conformance.phrases import one_of

KeyPath: TypeAlias = tuple[str | int, ...]
"""Lists the keys and list positions that lead from a case to one of its values."""

LONGEST_QUOTE = 60
MOST_WRITTEN = 4
MOST_OPTIONS_LISTED = 20
MOST_OPTIONS_SEARCHED = 200


class FieldError(InvalidModelError):
    """Raised for a wrong value. `path` leads to it, and `at_key` blames its key instead."""

    def __init__(self, message: str, *path: str | int, at_key: bool = False) -> None:
        super().__init__(message)
        self.path: KeyPath = path
        self.at_key = at_key


def quoted(value: object) -> str:
    """Returns a user's value for a message: shortened, and spelled as YAML would."""
    text = repr(value)
    text = {"True": "true", "False": "false", "None": "null"}.get(text, text)
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + "..."


def written(value: object, depth: int = 2) -> str:
    """Returns a value as a user would write it in YAML, for a message that says what to write."""
    if isinstance(value, str):
        return value[:LONGEST_QUOTE]
    if not isinstance(value, list | dict):
        return re.sub(r"e\+?(-?)0*", r"e\1", quoted(value))  # 1e-5, and not 1e-05.
    items = value.items() if isinstance(value, dict) else (("", item) for item in value)
    shown = list(islice(items, MOST_WRITTEN if depth else 0))
    parts = [f"{key}: " * bool(key) + written(item, depth - 1) for key, item in shown]
    text = ", ".join(parts + ["..."] * (len(value) > len(shown)))
    return f"{{{text}}}" if isinstance(value, dict) else f"[{text}]"


def unknown(noun: str, name: str, options: Iterable[str]) -> str:
    """Returns the message for an unknown name, with the nearest option or a list of them."""
    by_lower_case = {
        option.lower(): option for option in reversed(list(islice(options, MOST_OPTIONS_SEARCHED)))
    }
    for nearest in difflib.get_close_matches(name.lower(), by_lower_case, n=1):
        return f"unknown {noun} {name}; did you mean {by_lower_case[nearest]}?"
    if not 0 < len(by_lower_case) <= MOST_OPTIONS_LISTED:
        return f"unknown {noun} {name}"
    return f"unknown {noun} {name}; expected {one_of(reversed(by_lower_case.values()))}"
