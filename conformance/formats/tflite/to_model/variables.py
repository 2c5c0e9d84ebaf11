"""Follows a model's variables through one call, and turns their nodes into dataflow.

`tflite/variables.py` says what that is, and turns it back.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from conformance.formats.tflite.flatbuffer import NUMBER_TYPES, Node, Subgraph, Tensor, add_tensor
from conformance.formats.tflite.to_model.inputs import initial_state, random_value
from conformance.formats.tflite.to_model.steps import Step
from conformance.formats.tflite.variables import ASSIGN, CALL_ONCE, HANDLE, KINDS, READ
from conformance.model import Array

TOO_INTRICATE = (
    "the reference has only variables that the main subgraph reads and assigns, and whose first "
    "values are constants"
)
OPERAND_COUNTS = {HANDLE: (0, 1), READ: (1, 1), ASSIGN: (2, 0)}
"""The number of inputs and of outputs that each builtin has in a file."""


def reached(subgraphs: Sequence[Subgraph], *nodes: Node) -> list[Subgraph]:
    """Returns the subgraphs that these nodes may run at any depth, apart from CALL_ONCE's."""
    found: dict[int, Subgraph] = {}
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        for number in node.subgraphs if node.kind != CALL_ONCE else ():
            if number not in found and 0 < number < len(subgraphs):
                found[number] = subgraphs[number]
                waiting += subgraphs[number].nodes
    return list(found.values())


def is_dataflow(node: Node) -> bool:
    """Whether it is a variable's node as `Variables` gives it, which copies its last input."""
    return node.kind in KINDS and bool(node.inputs and node.outputs)


class Variables:
    """Variables start from `state`, which an earlier call left, or else from their first values.

    If `state` is None, those that start blank and are assigned get random values, as they would in
    mid-stream. Otherwise most of what the layers read would be zero, which hides their faults.
    """

    def __init__(
        self,
        subgraphs: Sequence[Subgraph],
        tensors: list[Tensor],
        state: Mapping[str, Array] | None,
        seed: int,
    ) -> None:
        self.latest: dict[str, int] = {}
        """The tensor that holds each variable's value at this point."""
        self._tensors, self._state, self._seed = tensors, state, seed
        main, first = subgraphs[0], _first_values(subgraphs)
        callees = reached(subgraphs, *main.nodes)
        self.has_constant_start = first is not None
        self.are_plain = (
            first is not None
            and _is_plain(main, first)
            and not any(node.kind in KINDS for each in callees for node in each.nodes)
        )
        """Whether one case can hold them without its IFs and WHILEs being followed."""
        self._first = first or {}
        self._assigned = {name for each in (main, *callees) for name, _ in _assignments(each)}
        self._names: dict[int, str] = {}
        self._waiting: dict[str, Step] = {}
        """The VAR_HANDLE of each variable with no first value, until its type and shape show."""

    def as_dataflow(self, step: Step) -> Iterator[Step]:
        """Yields what a variable's node becomes. One that is damaged stays as it is."""
        node = step.node
        if (len(node.given), len(node.outputs)) != OPERAND_COUNTS[node.kind]:
            yield step
        elif node.kind == HANDLE:
            name = self._names[node.outputs[0]] = _name(node)
            if name in self._first:
                yield self._handle(step, name, self._first[name])
            else:
                self._waiting.setdefault(name, step)
        elif node.inputs[0] in self._names:
            yield from self._use(step, self._names[node.inputs[0]])
        else:
            yield step

    def _use(self, step: Step, name: str) -> Iterator[Step]:
        node = step.node
        like = self._tensors[(*node.inputs, *node.outputs)[1]]
        if name not in self.latest:
            if like.type not in NUMBER_TYPES:
                yield step
                return
            zeros = np.broadcast_to(np.zeros((), like.dtype), like.shape)
            yield self._handle(self._waiting.pop(name), name, like._replace(value=zeros))
        inputs, outputs = (self.latest[name], *node.inputs[1:]), node.outputs
        if node.kind == ASSIGN:
            updated = like._replace(name=self._tensors[node.inputs[0]].name, value=None)
            self.latest[name] = add_tensor(self._tensors, updated)
            outputs = (self.latest[name],)
        yield step._replace(node=node._replace(inputs=inputs, outputs=outputs))

    def _handle(self, step: Step, name: str, first: Tensor) -> Step:
        if self._state is None:
            is_real = first.type.startswith("float") or any(first.quantization.scales)
            is_blank = np.array_equal(np.asarray(first.value), initial_state(first))
            if is_real and is_blank and name in self._assigned:
                first = first.holding(random_value(first, self._seed))
        elif name in self._state:
            first = first.holding(self._state[name])
        (handle,) = step.node.outputs
        first = first._replace(name=self._tensors[handle].name)
        self._tensors[handle] = first._replace(value=None)
        self.latest.setdefault(name, handle)
        return step._replace(node=step.node._replace(inputs=(add_tensor(self._tensors, first),)))


def _name(handle: Node) -> str:
    options = handle.options_as("VarHandle")
    return repr((options.container or "", options.sharedName or ""))


def _handles(subgraph: Subgraph) -> dict[int, str]:
    nodes = (node for node in subgraph.nodes if node.kind == HANDLE)
    return {index: _name(node) for node in nodes for index in node.outputs}


def _assignments(subgraph: Subgraph) -> Iterator[tuple[str, Tensor]]:
    """Yields the variable and the value of each assignment through the subgraph's own handles."""
    handles = _handles(subgraph)
    for node in subgraph.nodes:
        if node.kind == ASSIGN and len(node.given) == 2 and node.given[0] in handles:
            yield handles[node.given[0]], subgraph.tensors[node.given[1]]


def _first_values(subgraphs: Sequence[Subgraph]) -> dict[str, Tensor] | None:
    """Returns the constants that CALL_ONCE assigns, or None if it does anything else."""
    values: dict[str, Tensor] = {}
    for call in (node for node in subgraphs[0].nodes if node.kind == CALL_ONCE):
        number = call.options_as("CallOnce").initSubgraphIndex
        if not 0 < number < len(subgraphs):
            return None
        if any(node.kind not in (HANDLE, ASSIGN) for node in subgraphs[number].nodes):
            return None
        values.update(_assignments(subgraphs[number]))
    return None if any(each.value is None for each in values.values()) else values


def _is_plain(main: Subgraph, first: Mapping[str, Tensor]) -> bool:
    """Whether resources are only read and assigned, and each has a value before it is read."""
    handles, valued = _handles(main), set(first)
    for node in main.nodes:
        counts = len(node.given), len(node.outputs)
        others = node.inputs[1:] if node.kind in KINDS else node.inputs
        if handles.keys() & others or counts != OPERAND_COUNTS.get(node.kind, counts):
            return False
        if node.kind in (READ, ASSIGN):
            name = handles.get(node.inputs[0])
            if name is None or (node.kind == READ and name not in valued):
                return False
            valued.add(name)
    return valued >= {*handles.values()} and handles.keys().isdisjoint(main.outputs)
