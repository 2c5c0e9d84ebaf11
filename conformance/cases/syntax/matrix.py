"""Expands a case's `matrix`: each combination of its lists replaces the `$name` references."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

from conformance import limits
from conformance.cases.errors import ErrorCollector
from conformance.cases.syntax.parser import YamlList, YamlMapping
from conformance.graphs.errors import FieldError, KeyPath, unknown

UNEXPANDED_KEYS = ("matrix", "description")


def combinations(matrix: object) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """Gives each choice of one value from every list: its labels for the id, and its values."""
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
        ([text for text, _ in row], dict(zip(matrix, (v for _, v in row), strict=True)))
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


def substituted(
    node: object, values: dict[str, Any], errors: ErrorCollector, path: KeyPath = ()
) -> object:
    """Copies an entry, or its part at `path`, with each reference replaced by its value."""
    if path and path[0] in UNEXPANDED_KEYS:
        return node
    if isinstance(node, YamlMapping):
        items = {key: substituted(item, values, errors, (*path, key)) for key, item in node.items()}
        return YamlMapping(items, node.marks)
    if isinstance(node, YamlList) and node.marks:
        copy = YamlList(node, node.marks)
        for index in node.marks:
            copy[index] = substituted(node[index], values, errors, (*path, index))
        return copy
    if isinstance(node, str) and node.startswith("$"):
        with errors.under(*path):
            return _look_up(node, values)
    return node


def _look_up(reference: str, values: dict[str, Any]) -> object:
    name, *keys = reference[1:].split(".")
    if name not in values:
        raise FieldError(unknown("matrix list", f"${name}", (f"${n}" for n in values)))
    value = values[name]
    for key in keys:
        if not isinstance(value, dict) or key not in value:
            raise FieldError(f"{reference}: the matrix value {label(value)} has no key {key}")
        value = value[key]
    if isinstance(value, YamlMapping) and not keys and "name" in value:
        return YamlMapping({k: v for k, v in value.items() if k != "name"}, value.marks)
    return value
