"""Converts between LiteRT's variables, which are resources, and ours, which are dataflow.

In a file, VAR_HANDLE names a resource, ASSIGN_VARIABLE changes it, and CALL_ONCE runs a subgraph
that gives it its first value. As dataflow, VAR_HANDLE reads that first value and gives a tensor,
and each ASSIGN_VARIABLE gives a new tensor, which later nodes read. See `ops/litert/variables.py`.
"""

from collections.abc import Sequence

import numpy as np

from conformance.formats.tflite.flatbuffer import (
    NUMBER_TYPES,
    Node,
    Subgraph,
    Tensor,
    add_tensor,
    make_table,
)

HANDLE, READ, ASSIGN = KINDS = "VAR_HANDLE", "READ_VARIABLE", "ASSIGN_VARIABLE"
CALL_ONCE = "CALL_ONCE"
TOO_INTRICATE = (
    "the reference has only variables that the main subgraph reads and assigns, and whose first "
    "values are constants"
)
OPERAND_COUNTS = {HANDLE: (0, 1), READ: (1, 1), ASSIGN: (2, 0)}
"""The number of inputs and of outputs that each builtin has in a file."""


def _names(subgraph: Subgraph) -> dict[int, str] | None:
    """Returns each handle's variable, or None if a resource is used in any but the plain way."""
    names: dict[int, str] = {}
    for node in subgraph.nodes:
        others = node.inputs[1:] if node.kind in KINDS else node.inputs
        counts = len(node.given), len(node.outputs)
        if names.keys() & others or counts != OPERAND_COUNTS.get(node.kind, counts):
            return None
        if node.kind == HANDLE:
            options = node.options_as("VarHandle")
            names[node.outputs[0]] = repr((options.container or "", options.sharedName or ""))
        elif node.kind in KINDS and node.inputs[0] not in names:
            return None
    return None if names.keys() & subgraph.outputs else names


def _first_values(subgraphs: Sequence[Subgraph]) -> dict[str, Tensor] | None:
    """Returns the constants that CALL_ONCE assigns, or None if it does anything else."""
    values: dict[str, Tensor] = {}
    for call in (node for node in subgraphs[0].nodes if node.kind == CALL_ONCE):
        number = call.options_as("CallOnce").initSubgraphIndex
        if not 0 < number < len(subgraphs) or (names := _names(subgraphs[number])) is None:
            return None
        for node in subgraphs[number].nodes:
            if node.kind == ASSIGN:
                values[names[node.inputs[0]]] = subgraphs[number].tensors[node.inputs[1]]
            elif node.kind != HANDLE:
                return None
    return None if any(each.value is None for each in values.values()) else values


def _has_callee_with_variables(subgraphs: Sequence[Subgraph]) -> bool:
    calls = (node for each in subgraphs for node in each.nodes if node.kind != CALL_ONCE)
    called = {number for node in calls for number in node.subgraphs}
    callees = (each for number, each in enumerate(subgraphs) if number in called)
    return any(node.kind in KINDS for each in callees for node in each.nodes)


def as_dataflow(subgraphs: Sequence[Subgraph]) -> Subgraph | None:
    """Returns the main subgraph with its variables as dataflow, and each node in its place.

    Returns None if that can't be done, as when a loop's body changes a variable.
    """
    main = subgraphs[0]
    names, first = _names(main), _first_values(subgraphs)
    if names is None or first is None or _has_callee_with_variables(subgraphs):
        return None
    tensors, nodes = list(main.tensors), []
    for node in main.nodes:  # A variable with no first value is assigned before it is read.
        if node.kind in (READ, ASSIGN) and names[node.inputs[0]] not in first:
            like = tensors[(*node.inputs, *node.outputs)[1]]
            if like.type not in NUMBER_TYPES or node.kind == READ:
                return None
            zeros = np.broadcast_to(np.zeros((), like.dtype), like.shape)
            first[names[node.inputs[0]]] = like._replace(value=zeros)
    if {*names.values()} - first.keys():
        return None
    latest: dict[str, int] = {}
    for node in main.nodes:
        inputs, outputs = node.inputs, node.outputs
        if node.kind == HANDLE:
            name, handle = names[outputs[0]], tensors[outputs[0]]
            inputs = (add_tensor(tensors, first[name]._replace(name=handle.name)),)
            tensors[outputs[0]] = first[name]._replace(name=handle.name, value=None)
            latest.setdefault(name, outputs[0])
        elif node.kind in KINDS:
            name, handle = names[inputs[0]], tensors[inputs[0]]
            inputs = (latest[name], *inputs[1:])
            if node.kind == ASSIGN:
                updated = tensors[inputs[1]]._replace(name=handle.name, value=None)
                latest[name] = add_tensor(tensors, updated)
                outputs = (latest[name],)
        nodes.append(node._replace(inputs=inputs, outputs=outputs))
    return main._replace(tensors=tensors, nodes=nodes)


def as_resources(subgraphs: Sequence[Subgraph]) -> list[Subgraph]:
    """Returns subgraphs with their variables as resources, and any subgraph for CALL_ONCE last."""
    writers = [_ResourceWriter(each, number) for number, each in enumerate(subgraphs)]
    main, *others = (each.subgraph() for each in writers)
    if not (setup := writers[0].setup):
        return [main, *others]
    call = Node(CALL_ONCE, (), (), make_table("CallOnceOptions", initSubgraphIndex=len(subgraphs)))
    first_values = Subgraph("first_values", main.tensors, setup, (), ())
    return [main._replace(nodes=[call, *main.nodes]), *others, first_values]


class _ResourceWriter:
    """Writes each chain of assignments in one subgraph as one resource."""

    def __init__(self, source: Subgraph, number: int) -> None:
        self.setup: list[Node] = []
        """The nodes that give the variables their first values."""
        self._source, self._number = source, number
        self._tensors = list(source.tensors)
        self._nodes: list[Node] = []
        self._handles: dict[int, int] = {}
        """For each tensor that a resource holds at this point, the handle of that resource."""
        self._last_use = {
            node.inputs[0]: position
            for position, node in enumerate(source.nodes)
            if node.kind in (READ, ASSIGN)
        }
        values = (node.inputs[node.kind in (READ, ASSIGN) :] for node in source.nodes)
        self._read_as_values = {*source.outputs, *(index for each in values for index in each)}
        reads = (node.inputs[0] for node in source.nodes if node.kind == READ)
        self._read = self._read_as_values.union(reads)

    def subgraph(self) -> Subgraph:
        for position, node in enumerate(self._source.nodes):
            if node.kind == HANDLE:
                self._hold(node.outputs[0], self._new_resource(node.inputs[0], node.outputs[0]))
            elif node.kind in KINDS:
                self._read_or_assign(node, is_last=self._last_use[node.inputs[0]] == position)
            else:
                self._nodes.append(node)
        return self._source._replace(tensors=self._tensors, nodes=self._nodes)

    def _read_or_assign(self, node: Node, *, is_last: bool) -> None:
        variable = node.inputs[0]
        if variable not in self._handles:
            self._handles[variable] = self._new_resource(variable, variable)
        handle = self._handles[variable]
        if node.kind == READ:
            self._nodes.append(node._replace(inputs=(handle,)))
            return
        if not is_last:  # The old value is still needed, so the new one gets its own resource.
            handle = self._new_handle(node.outputs[0])
        self._nodes.append(node._replace(inputs=(handle, node.inputs[1]), outputs=()))
        self._hold(node.outputs[0], handle)

    def _hold(self, variable: int, handle: int) -> None:
        self._handles[variable] = handle
        if variable in self._read_as_values:
            self._nodes.append(Node(READ, (handle,), (variable,)))

    def _new_handle(self, variable: int) -> int:
        handle = add_tensor(self._tensors, Tensor(self._tensors[variable].name, "resource", ()))
        name = f"{self._number}/{self._tensors[handle].name}"
        options = make_table("VarHandleOptions", container="", sharedName=name)
        self._nodes.append(Node(HANDLE, (), (handle,), options))
        return handle

    def _new_resource(self, value: int, variable: int) -> int:
        """Adds a resource that holds a value. In the main subgraph, CALL_ONCE sets a constant."""
        handle = self._new_handle(variable)
        assignment = Node(ASSIGN, (handle, value), ())
        constant = self._tensors[value].value
        if constant is None or self._number:
            self._nodes.append(assignment)
        elif variable in self._read or constant.any():  # Unread zeros stand for no first value.
            self.setup += [self._nodes[-1], assignment]
        return handle
