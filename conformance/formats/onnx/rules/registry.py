"""Registers and calls the conversion rules.

A rule takes a builder `g`, the node's inputs in order, and its attributes by name. It adds NNAPI
operations to `g`, and returns the node's outputs.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import signature
from typing import Any, TypeVar

from conformance.formats.onnx.builder import NodeBuilder
from conformance.formats.onnx.values import UnsupportedError, Value

Rule = Callable[..., Value | list[Value]]
Function = TypeVar("Function", bound=Rule)

RULES: dict[str, Rule] = {}
IGNORED_ATTRIBUTES = {"consumed_inputs"}
"""In the first opset, this was only a hint about memory."""


def apply_rule(
    rule: Rule,
    g: NodeBuilder,
    inputs: Sequence[Value | None],
    stated: Mapping[str, Any],
    defaults: Mapping[str, Any],
) -> list[Value]:
    """Calls a rule for one node. An attribute that the rule doesn't take must have its default."""
    taken = signature(rule).parameters
    for name, value in stated.items():
        is_default = name in defaults and value == defaults[name]
        if name not in {*taken, *IGNORED_ATTRIBUTES} and not is_default:
            raise UnsupportedError(f"NNAPI has nothing for {name}={value}")
    attributes = {name: value for name, value in {**defaults, **stated}.items() if name in taken}
    results = rule(g, *inputs, **attributes)
    return results if isinstance(results, list) else [results]


def converts(*kinds: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        RULES.update(dict.fromkeys(kinds, function))
        return function

    return register


def converts_each(table: Mapping[str, object]) -> Callable[[Function], Function]:
    """Registers a rule for each operator in the table. It takes that operator's entry first."""

    def register(function: Function) -> Function:
        RULES.update({kind: partial(function, it) for kind, it in table.items()})
        return function

    return register
