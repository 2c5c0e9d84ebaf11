"""A mapping is a function of a form, a node's inputs in order, and its attributes by name."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import signature
from typing import Any, NamedTuple, TypeVar

from conformance.formats.onnx.form import Form
from conformance.formats.onnx.values import Obstacle, Value

Function = TypeVar("Function", bound=Callable[..., Value | list[Value]])

MEANINGLESS = {"consumed_inputs"}
"""A hint about memory in the first opset."""


class Operator(NamedTuple):
    function: Callable[..., Value | list[Value]]

    def apply(
        self,
        form: Form,
        inputs: Sequence[Value | None],
        stated: Mapping[str, Any],
        usual: Mapping[str, Any],
    ) -> list[Value]:
        """An attribute that the function doesn't take must have its usual value."""
        taken = signature(self.function).parameters
        for name, value in stated.items():
            if name not in {*taken, *MEANINGLESS} and (name not in usual or value != usual[name]):
                raise Obstacle(f"NNAPI has nothing for {name}={value}")
        attributes = {name: value for name, value in {**usual, **stated}.items() if name in taken}
        results = self.function(form, *inputs, **attributes)
        return results if isinstance(results, list) else [results]


MAPPINGS: dict[str, Operator] = {}


def maps(*kinds: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        MAPPINGS.update(dict.fromkeys(kinds, Operator(function)))
        return function

    return register


def maps_each(table: Mapping[str, object]) -> Callable[[Function], Function]:
    """The function takes the operator's entry first."""

    def register(function: Function) -> Function:
        MAPPINGS.update({kind: Operator(partial(function, it)) for kind, it in table.items()})
        return function

    return register
