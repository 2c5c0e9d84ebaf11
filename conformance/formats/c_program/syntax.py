"""Writes values and text as C source, escaped so that a user's text never becomes code."""

import re
import textwrap
from collections.abc import Iterable, Sequence

import numpy as np

from conformance.cases.naming import Names
from conformance.model import Array

WIDTH = 100
LONGEST_IDENTIFIER = 40
_NUMBER_WORDS = {"nan": "NAN", "inf": "INFINITY", "-inf": "-INFINITY"}


def comment(text: str, indent: str = "") -> str:
    """Returns // lines. None ends in a backslash or its trigraph, which would join the next."""
    printable = (each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text)
    lines = [
        re.sub(r"\\$", r"\\.", line.replace("??", "? ? "))
        for paragraph in "".join(printable).split("\n")
        for line in textwrap.wrap(paragraph, WIDTH - 4 - len(indent), break_on_hyphens=False)
        or [""]
    ]
    return "".join(f"{indent}// {line}".rstrip() + "\n" for line in lines)


def string(text: str) -> str:
    data = text.encode(errors="replace").decode("latin-1")
    return '"' + re.sub(r'[^ -~]|["\\?]', lambda match: f"\\{ord(match[0]):03o}", data) + '"'


def listed(numbers: Sequence[object] | None) -> str:
    return f"LIST({', '.join(map(str, numbers))})" if numbers else "NO_LIST"


def literals(values: Array) -> list[str]:
    """Returns a literal for each value, which stands for exactly that value."""
    flat = values.ravel()
    if flat.dtype.kind != "f":
        return list(map(str, flat.astype(np.int64).tolist()))
    suffix, dtype = ("", np.float64) if flat.itemsize == 8 else ("f", np.float32)
    return [_NUMBER_WORDS.get(each, each + suffix) for each in flat.astype(dtype).astype(str)]


def float_literal(value: float) -> str:
    return literals(np.array(value, np.float32))[0] if value else "0"


def stored_literals(values: Array) -> tuple[str, list[str]]:
    """Returns the C type that stores the values as NNAPI does, and their literals in it."""
    if values.dtype == np.float16:
        return "uint16_t", [f"0x{bits:04x}" for bits in values.ravel().view(np.uint16).tolist()]
    name = {"float32": "float", "bool": "uint8_t"}.get(values.dtype.name, f"{values.dtype.name}_t")
    return name, literals(values)


def call(start: str, arguments: Iterable[str], end: str) -> str:
    """Returns a statement for a function's body, wrapped over as many lines as it needs."""
    lines = textwrap.wrap(
        f"{start}{', '.join(arguments)}{end}",
        WIDTH,
        initial_indent=" " * 4,
        subsequent_indent=" " * 8,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return "\n".join(lines) + "\n"


class Definitions:
    """Collects a program's names and arrays, and the optional parts that it needs."""

    def __init__(self) -> None:
        self.parts: set[str] = set()
        self._names = Names()
        self._pending: list[str] = []

    def name(self, prefix: str, text: str) -> str:
        """Returns a new identifier. The prefix keeps it apart from keywords and the templates."""
        word = "_".join(re.findall(r"[A-Za-z0-9]+", text))[-LONGEST_IDENTIFIER:]
        return self._names.unique(f"{prefix}_{word or 'unnamed'}")

    def array(self, c_type: str, prefix: str, text: str, items: Sequence[str]) -> str:
        """Defines a constant array, and returns its name."""
        name, items = self.name(prefix, text), items or ["0"]
        start = f"static const {c_type} {name}[] = {{"
        per_line = max(1, (WIDTH - 4) // (max(map(len, items)) + 2))
        rows = [", ".join(items[i : i + per_line]) for i in range(0, len(items), per_line)]
        is_short = len(rows) == 1 and len(start + rows[0]) < WIDTH - 2
        body = rows[0] if is_short else "\n    " + ",\n    ".join(rows) + "\n"
        self._pending.append(f"{start}{body}}};\n")
        return name

    def data(self, text: str, values: Array) -> str:
        if values.dtype == np.float16:
            numbers = ": " + ", ".join(values.ravel().astype(str)) if values.size <= 64 else ""
            self._pending.append(comment(f"The bits of float16 values{numbers}"))
        c_type, items = stored_literals(values)
        return self.array(c_type, "data", text, items)

    def with_arrays(self, code: str) -> str:
        """Returns the code, preceded by the arrays that were defined since the last call."""
        arrays, self._pending = "".join(self._pending), []
        return f"{arrays}\n{code}\n" if arrays else f"{code}\n"
