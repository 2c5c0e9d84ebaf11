"""Converts our variables, which are dataflow, to LiteRT's, which are resources.

In a file, VAR_HANDLE names a resource, ASSIGN_VARIABLE changes it, and CALL_ONCE runs a subgraph
that gives it its first value. As dataflow, VAR_HANDLE reads that first value and gives a tensor,
and each ASSIGN_VARIABLE gives a new tensor, which later nodes read. See `ops/litert/variables.py`.
"""

from collections.abc import Sequence

from conformance.formats.tflite.flatbuffer import Node, Subgraph, Tensor, add_tensor, make_table

HANDLE, READ, ASSIGN = KINDS = "VAR_HANDLE", "READ_VARIABLE", "ASSIGN_VARIABLE"
CALL_ONCE = "CALL_ONCE"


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
