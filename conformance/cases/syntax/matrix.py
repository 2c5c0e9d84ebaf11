"""Expands a case's `matrix`: each combination of its lists replaces the `$name` references."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from conformance import limits
from conformance.cases.errors import ErrorCollector
from conformance.cases.syntax.parser import YamlList, YamlMapping
from conformance.graphs.errors import FieldError, KeyPath, unknown

UNEXPANDED_KEYS = ("matrix", "description")


class Combination(NamedTuple):
    """A Combination is one value from each list, with the labels that go into the case's id."""

    labels: list[str]
    values: dict[str, Any]


def combinations(matrix: object) -> Iterator[Combination]:
    if not isinstance(matrix, dict):
        raise FieldError("matrix must hold lists by name, such as {stride: [1, 2]}")
    labelled = []
    for name, values in matrix.items():
        if not isinstance(values, list) or not values:
            raise FieldError(f"matrix {name} must be a list of one or more values", name)
        labels = [f"{name}={label(value)}" for value in values]
        if len(set(labels)) < len(labels):
            message = f"two values of matrix {name} have the same label; give each a `name`"
            raise FieldError(message, name)
        labelled.append(list(zip(labels, values, strict=True)))
    limits.MATRIX_CASES.check(math.prod(map(len, labelled)), "the matrix")
    return (
        Combination([text for text, _ in row], dict(zip(matrix, (v for _, v in row), strict=True)))
        for row in itertools.product(*labelled)
    )


def label(value: object) -> str:
    """Returns the text that stands for a matrix value in an id, such as `2x3`."""
    if isinstance(value, dict):
        return label(value["name"] if "name" in value else list(value.values()))
    if isinstance(value, list):
        return "x".join(map(label, value))
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return str(value)


class Substitution:
    """Copies an entry with its references replaced by the values of one combination."""

    def __init__(self, values: dict[str, Any], errors: ErrorCollector) -> None:
        self._values = values
        self._errors = errors

    def case(self, entry: YamlMapping) -> YamlMapping:
        copy = YamlMapping(entry)
        copy.marks = entry.marks
        for key, value in entry.items():
            if key not in UNEXPANDED_KEYS:
                copy[key] = self._expand(value, (key,))
        return copy

    def _expand(self, node: object, path: KeyPath) -> object:
        if isinstance(node, YamlMapping):
            mapping = YamlMapping({k: self._expand(v, (*path, k)) for k, v in node.items()})
            mapping.marks = node.marks
            return mapping
        if isinstance(node, YamlList) and node.marks:
            items = YamlList(node)
            items.marks = node.marks
            for index in node.marks:
                items[index] = self._expand(node[index], (*path, index))
            return items
        if isinstance(node, str) and node.startswith("$"):
            with self._errors.under(*path):
                return self._look_up(node)
        return node

    def _look_up(self, reference: str) -> object:
        name, *keys = reference[1:].split(".")
        if name not in self._values:
            raise FieldError(unknown("matrix list", f"${name}", (f"${n}" for n in self._values)))
        value = self._values[name]
        for key in keys:
            if not isinstance(value, dict) or key not in value:
                raise FieldError(f"{reference}: the matrix value {label(value)} has no key {key}")
            value = value[key]
        if isinstance(value, YamlMapping) and not keys and "name" in value:
            unlabelled = YamlMapping({k: v for k, v in value.items() if k != "name"})
            unlabelled.marks = value.marks
            return unlabelled
        return value
