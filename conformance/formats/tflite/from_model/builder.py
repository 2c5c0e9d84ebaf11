"""Builds the TFLite nodes for one operation."""

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import Any

import numpy as np

from conformance.formats.errors import FormatError
from conformance.formats.tflite.builtins import BUILTINS, CODES
from conformance.formats.tflite.flatbuffer import OMITTED, Node, Tensor, make_table
from conformance.formats.tflite.forms import in_form
from conformance.model import Array, Operation, Shape
from conformance.ops import NotKnownYet, Op

HELPER_OPTIONS = {"MUL": make_table("MulOptions"), "GATHER": make_table("GatherOptions", axis=-1)}


class BuiltinBuilder:
    """Builds the builtin for one operation, and the helper nodes around it.

    A role is the name of one of the operation's slots, and `builder[role]` is the index of its
    tensor. A rewrite puts nodes `before` and `after` the builtin, and sets `params` where the
    builtin's differ from the operation's.
    """

    def __init__(
        self, op: Op, operation: Operation, tensors: list[Tensor], used: Collection[int]
    ) -> None:
        self.op: Any = op
        self.form = operation.tflite
        self.used = used
        """The tensors that a node reads, or that are outputs of the graph."""
        self.name = op.name
        """The operation whose builtin is written."""
        self.kind = ""
        """If set, this builtin is written instead. It has the same inputs, and no options."""
        self.tensors = tensors
        self.params: dict[str, object] = {}
        self.options: dict[str, object] = {}
        """The builtin's options that no parameter corresponds to."""
        self.roles: dict[str, list[int]] = {}
        indexes = iter((*operation.inputs, *operation.outputs))
        for role, bound in op.operands.items():
            pairs = zip(bound, indexes, strict=False)
            self.roles[role] = [OMITTED if tensor.omitted else index for tensor, index in pairs]
        self.results = [slot.name for slot in op.output_slots if op.has(slot.name)]
        self.intermediates: list[int] = []
        self.earlier: list[Node] = []
        self.later: list[Node] = []

    def __getitem__(self, role: str) -> int:
        return (*self.roles.get(role, ()), OMITTED)[0]

    def __setitem__(self, role: str, index: int) -> None:
        self.roles[role] = [index]

    def tensor(self, role: str) -> Tensor:
        return self.tensors[self[role]]

    def shape(self, role: str) -> Shape:
        signature = self.tensor(role).signature
        if signature is None or -1 in signature:
            raise NotKnownYet
        return signature

    def new(self, like: Tensor, shape: Shape | None = None, **changes: Any) -> int:
        """Adds a tensor with the type and quantization of `like`, and returns its index."""
        sized = like if shape is None else like._replace(shape=shape, signature=shape)
        changes = {"name": f"{like.name}.{len(self.tensors)}", "value": None} | changes
        self.tensors.append(sized._replace(**changes))
        return len(self.tensors) - 1

    def constant(self, like: Tensor, value: Array | float) -> int:
        stored = np.array(value, like.dtype)
        return self.new(like, stored.shape, value=stored, is_variable=False)

    def integers(self, values: Sequence[Any]) -> int:
        return self.constant(Tensor(self.name.lower(), "int32", ()), np.array(values))

    def before(self, role: str, kind: str, *others: int, shape: Shape | None = None) -> None:
        """Passes an input through a node of this kind before the builtin reads it."""
        result = self.new(self.tensor(role), shape)
        self.earlier.append(_helper(kind, (self[role], *others), result))
        self[role] = result

    def after(self, role: str, kind: str, *others: int, shape: Shape | None = None) -> None:
        """Passes an output through a node of this kind. The builtin's result has `shape`."""
        source = self.new(self.tensor(role), shape)
        self.follow(kind, (source, *others), self[role])
        self[role] = source

    def follow(self, kind: str, inputs: Sequence[int], output: int) -> None:
        """Adds a node directly after the builtin."""
        self.later.insert(0, _helper(kind, inputs, output))

    def node(self) -> Node:
        """Returns the builtin itself, once the rewrites have been made."""
        builtin = BUILTINS[self.name]
        inputs = [index for role in builtin.inputs for index in self.roles.get(role, [OMITTED])]
        outputs = [index for role in self.results for index in self.roles[role]]
        fields = {field: self._field(path) for field, path in builtin.fields.items()}
        options = None
        if builtin.options and not self.kind:
            options = make_table(f"{builtin.options}Options", **fields | self.options)
        node = Node(
            self.kind or builtin.kind, (*inputs,), (*outputs,), options, (*self.intermediates,)
        )
        node = in_form(node, self.name, self.form.traits, self.tensors)
        # No converter writes such empty options, and a back end may take them for a scalar's shape.
        is_empty = node.kind == "RESHAPE" and node.options and node.options.newShape is None
        return node._replace(options=None) if is_empty else node

    def _field(self, path: str) -> object:
        value: Any = self.params[path] if path in self.params else attrgetter(path)(self.op)
        if path not in CODES:
            return value
        if (choice := value.name.lower()) not in CODES[path]:
            raise FormatError(f"TFLite has no {choice} {path}")
        return CODES[path][choice]


def _helper(kind: str, inputs: Sequence[int], output: int) -> Node:
    return Node(kind, (*inputs,), (output,), HELPER_OPTIONS.get(kind))
