"""Defines IF and WHILE, which run subgraphs."""

from collections.abc import Iterator, Sequence

from conformance.model import Array, Graph, Operand, OperandType, Quantization, Shape, format_shape
from conformance.ops import DYNAMIC, Context, NotKnownYet, Op, Tensor
from conformance.ops.framework.slots import Empty, Input, Inputs, Outputs, Subgraph
from conformance.ops.framework.types import BOOL, any_value


class Arguments(Inputs):
    """Holds what is passed to a subgraph, whose own operations decide what may be omitted."""

    omittable = True

    def __init__(self, fewest: int) -> None:
        super().__init__(any_value, empty=Empty.ANY, rank_0=True)
        self.fewest = fewest


def operands(tensors: Sequence[Tensor]) -> list[Operand]:
    """Returns the tensors' operands, with their real shapes where those are known."""
    return [t.operand._replace(shape=t.known_shape or t.operand.shape) for t in tensors]


def values(tensors: Sequence[Tensor]) -> list[Array | None]:
    return [None if tensor.omitted else tensor.data for tensor in tensors]


def paired(outer: Sequence[Tensor], inner: list[Operand]) -> Iterator[tuple[Operand, Operand]]:
    return zip((tensor.operand for tensor in outer), inner, strict=False)


def is_unchanged(new: Array, old: Array | None) -> bool:
    return old is not None and new.shape == old.shape and new.tobytes() == old.tobytes()


def describe(operand: Operand) -> str:
    text = f"{operand.type} {format_shape(operand.shape)}"
    return f"{text} with {operand.quantization}" if any(operand.quantization) else text


def compatible(a: Operand, b: Operand) -> bool:
    if a.type is not b.type or a.quantization != b.quantization:
        return False
    if a.shape is None or b.shape is None:
        return True
    return len(a.shape) == len(b.shape) and all(
        x == y or 0 in (x, y) for x, y in zip(a.shape, b.shape, strict=True)
    )


def common_shape(a: Operand, b: Operand) -> Shape:
    """Returns what is known of a result that has one operand's shape or the other's."""
    if a.shape is None or b.shape is None or len(a.shape) != len(b.shape):
        raise NotKnownYet
    return tuple(x if x == y != 0 else DYNAMIC for x, y in zip(a.shape, b.shape, strict=True))


class ControlFlow(Op):
    is_exact = True
    working_bytes = 0  # The operations of its subgraphs count for themselves.

    def source_of_outputs(self) -> Graph:
        raise NotImplementedError

    def usual_output_count(self) -> int:
        return len(self.source_of_outputs().outputs)

    def usual_output(
        self, index: int, count: int, declared: OperandType | None
    ) -> tuple[OperandType, Quantization | None]:
        results = self.source_of_outputs().output_operands
        rule = f"must be at most the {len(results)} that the subgraph has"
        self.require(count <= len(results), "outputs", rule, count)
        return results[index].type if declared is None else declared, results[index].quantization

    def require_same(
        self, slot: str, noun: str, inner: Sequence[Operand], outer: Sequence[Operand]
    ) -> None:
        rule = f"must have {len(outer)} {noun}" + "s" * (len(outer) != 1)
        self.require(len(inner) == len(outer), slot, rule, len(inner))
        for ours, theirs in zip(inner, outer, strict=True):
            if not compatible(ours, theirs):
                rule = f"must have its {noun} {ours.name} as {describe(theirs)}, like {theirs.name}"
                self.refuse(slot, rule, describe(ours))

    def require_condition(self, slot: str, operand: Operand) -> None:
        if operand.type is not BOOL or operand.shape not in ((1,), ()):
            self.refuse(slot, "must give one bool of shape [1]", describe(operand))


class If(ControlFlow, name="IF", code=96, since=4):
    """Runs one of two subgraphs, as a condition decides."""

    condition = Input(BOOL, rank_0=True)
    then_graph = Subgraph()
    else_graph = Subgraph()
    inputs = Arguments(fewest=0)
    outputs = Outputs(any_value)

    @property
    def deciding_inputs(self) -> Sequence[Tensor]:
        return [self.condition]

    def source_of_outputs(self) -> Graph:
        return self.then_graph

    def shared_quantization(self) -> Iterator[tuple[Operand, Operand]]:
        for graph in (self.then_graph, self.else_graph):
            yield from paired(self.inputs, graph.input_operands)
            yield from paired(self.outputs, graph.output_operands)

    def shapes(self) -> list[Shape]:
        self.require_condition("condition", self.condition.operand)
        for slot, graph in (("then_graph", self.then_graph), ("else_graph", self.else_graph)):
            self.require_same(slot, "input", graph.input_operands, operands(self.inputs))
            self.require_same(slot, "output", graph.output_operands, operands(self.outputs))
        branches = self.then_graph.output_operands, self.else_graph.output_operands
        return list(map(common_shape, *branches))

    def evaluate(self, context: Context, shapes: Sequence[Shape]) -> list[Array]:
        graph = self.then_graph if context.decide(self.condition.data) else self.else_graph
        return context.run(graph, values(self.inputs))


class While(ControlFlow, name="WHILE", code=97, since=4):
    """Runs a body for as long as a condition subgraph gives true.

    The body's outputs replace the first inputs on each turn. The loop's outputs are the first of
    those.
    """

    condition = Subgraph()
    body = Subgraph()
    inputs = Arguments(fewest=1)
    outputs = Outputs(any_value)

    def source_of_outputs(self) -> Graph:
        return self.body

    def shared_quantization(self) -> Iterator[tuple[Operand, Operand]]:
        yield from paired(self.inputs, self.condition.input_operands)
        yield from paired(self.inputs, self.body.input_operands)
        yield from paired(self.inputs, self.body.output_operands)
        yield from paired(self.outputs, self.body.output_operands)

    def shapes(self) -> list[Shape]:
        initial, final = operands(self.inputs), operands(self.outputs)
        verdicts, carried = self.condition.output_operands, self.body.output_operands
        self.require_same("condition", "input", self.condition.input_operands, initial)
        self.require(len(verdicts) == 1, "condition", "must have 1 output", len(verdicts))
        self.require_condition("condition", verdicts[0])
        self.require_same("body", "input", self.body.input_operands, initial)
        rule = f"must have from {len(final)} to {len(initial)} outputs"
        self.require(len(final) <= len(carried) <= len(initial), "body", rule, len(carried))
        self.require_same("body", "output", carried, self.body.input_operands[: len(carried)])
        self.require_same("body", "output", carried[: len(final)], final)
        for tensor in self.inputs[: len(final)]:
            self.require(not tensor.omitted, "inputs", "must start each output", "omit one")
        return list(map(common_shape, initial[: len(final)], carried))

    def evaluate(self, context: Context, shapes: Sequence[Shape]) -> list[Array]:
        state = values(self.inputs)
        while context.decide(context.run(self.condition, state)[0]):
            context.count_iteration()
            carried = context.run(self.body, state)
            if all(map(is_unchanged, carried, state)):
                self.refuse("body", "must change an input, or the loop is endless", "keep them all")
            state[: len(carried)] = carried
        return [value for value in state[: len(self.outputs)] if value is not None]
