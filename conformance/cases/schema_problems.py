"""Pydantic's errors, in the words of case files."""

from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from conformance.cases import schema
from conformance.cases.data import DataSource
from conformance.cases.mistakes import KeyPath, Problem, Problems, quoted, unknown
from conformance.cases.tensor_table import MAIN, TensorTable

SECTIONS: dict[str | int, type[schema.Spec]] = {
    "inputs": schema.InputSpec,
    "constants": schema.ConstantSpec,
    "temporaries": schema.TemporarySpec,
    "outputs": schema.OutputSpec,
    "operations": schema.OperationSpec,
    "subgraphs": schema.GraphSpec,
}
MISPLACED_KEYS = {
    "data": "only inputs and constants have `data`; an output has `expect`",
    "expect": "only outputs have `expect`; an input or a constant has `data`",
    "storage": "only constants have `storage`",
}
EXPECTED_KINDS = {
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
    "string_type": "text",
    "list_type": "a list",
    "dict_type": "a mapping of names to values",
    "model_type": "a mapping of keys to values",
}


def schema_problems(error: ValidationError, entry: object) -> Iterator[Problem]:
    for details in error.errors():
        path = _as_written(details["loc"], entry)
        yield Problem(_message(details), *path, at_key=details["type"] == "extra_forbidden")


def tensor_problems(entry: object, source: DataSource) -> Problems:
    """Of a case that the schema refuses: the mistakes in those tensors that it would take."""
    problems, keys = Problems(), entry if isinstance(entry, dict) else {}
    table = TensorTable(MAIN, source, expect_error=bool(keys.get("expect_error")))
    for section, spec in (("inputs", schema.InputSpec), ("constants", schema.ConstantSpec)):
        for name, tensor in keys[section].items() if isinstance(keys.get(section), dict) else ():
            with suppress(ValidationError), problems.under(section, name):
                table.declare(name, spec.model_validate(tensor), (section, name))
    return problems


def _as_written(path: KeyPath, entry: object) -> KeyPath:
    """A plain list of variations is validated as one group, which the file doesn't show."""
    if path[:1] == ("variations",) and isinstance(entry, dict):
        written = entry["variations"]
        if isinstance(written, list) and not any(isinstance(item, list) for item in written):
            return path[:1] + path[2:]
    return path


def _message(details: ErrorDetails) -> str:
    path, kind = details["loc"], details["type"]
    key = next((step for step in reversed(path) if isinstance(step, str)), "a case")
    if kind == "extra_forbidden":
        owner = SECTIONS[path[-3]] if len(path) > 1 else schema.CaseSpec
        if issubclass(owner, schema.TemporarySpec) and key in MISPLACED_KEYS:
            return MISPLACED_KEYS[key]
        return unknown("key", key, owner.model_fields)
    if kind == "missing":
        return f"the key {key} is missing"
    if kind == "value_error":
        return str(details["ctx"]["error"])
    subject = f"each item of {key}" if path and isinstance(path[-1], int) else key
    expected = EXPECTED_KINDS.get(kind, details["msg"].removeprefix("Input should be "))
    return f"{subject} must be {expected}, not {quoted(details['input'])}"
