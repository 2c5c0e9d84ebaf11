"""Works out the shapes of a graph's tensors without computing any of their values."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from conformance.model import Array, Graph, Operand, Shape, format_shape, shapes_agree
from conformance.ops import DYNAMIC, OPERATIONS, InvalidModelError, NotKnownYet, Op, Tensor
from conformance.reference.schedule import full_order


def infer_graph(
    graph: Graph, tensors: list[Tensor], *, check: bool = True, for_nnapi: bool = False
) -> Iterator[tuple[int, Op, list[Shape] | None]]:
    """Yields each operation's position, its Op and its outputs' shapes, in running order.

    `tensors` starts as `initial_tensors` gives it, and each inferred shape is written into it
    before the yield. The shapes are None where only computing can tell them.

    With `check`, the declared quantization and output shapes must follow the operation's rules.
    Without it they are ignored. An InvalidModelError names the operation that raised it.
    """
    for position in full_order(graph.operations):
        name, reads, writes, _ = graph.operations[position]
        outputs = [tensors[i] if check else _without_shape(graph.operands[i]) for i in writes]
        shapes = None
        try:
            op = OPERATIONS[name]([tensors[index] for index in reads], outputs, for_nnapi=for_nnapi)
            if check:
                op.check_quantization()
            with suppress(NotKnownYet):
                shapes = op.infer()
        except InvalidModelError as error:
            raise locate(error, graph, position) from None
        if shapes and any(output.known_shape is None for output in outputs):
            for index, shape in zip(writes, shapes, strict=True):
                tensors[index] = inferred_tensor(graph.operands[index], shape)
        yield position, op, shapes


def infer_outputs(op: Op) -> list[tuple[Operand, Shape]]:
    """Returns each output of a new operation with its inferred shape, or raises NotKnownYet.

    An operand that has no shape yet comes back with the inferred one declared.
    """
    operands = (output.operand for _, output in op.results)
    return [
        (each._replace(shape=declared_shape(shape)) if each.shape is None else each, shape)
        for each, shape in zip(operands, op.infer(), strict=True)
    ]


def declared_shape(inferred: Shape) -> Shape:
    """Returns an inferred shape as a model declares it, with 0 for each DYNAMIC dimension."""
    return tuple(max(size, 0) for size in inferred)


def initial_tensors(graph: Graph, inputs: Sequence[Array | None] | None = None) -> list[Tensor]:
    """Returns what is known of each operand before any operation runs."""
    tensors = list(map(declared_tensor, graph.operands))
    return tensors if inputs is None else with_inputs(tensors, graph, inputs)


def declared_tensor(operand: Operand) -> Tensor:
    """Returns what an operand's declaration alone tells of it."""
    if operand.value is not None:
        return Tensor(operand, operand.value.shape, operand.value)
    shape = operand.shape if operand.is_fully_specified else None
    return Tensor(operand, shape, omitted=operand.omitted)


def inferred_tensor(operand: Operand, inferred: Shape | None) -> Tensor:
    """Returns an output with its inferred shape, or as declared if that shape is dynamic."""
    if inferred is None or DYNAMIC in inferred:
        return declared_tensor(operand)
    return Tensor(operand, inferred)


def with_inputs(
    declared: list[Tensor], graph: Graph, inputs: Sequence[Array | None]
) -> list[Tensor]:
    """Returns a copy of a graph's tensors in which the inputs hold these values."""
    tensors = declared.copy()
    for index, value in zip(graph.inputs, inputs, strict=True):
        operand = graph.operands[index]
        if value is not None and not shapes_agree(operand.shape, value.shape):
            rule = f"must be given data of shape {format_shape(operand.shape)}"
            raise operand_error(operand, rule, format_shape(value.shape))
        tensors[index] = Tensor.holding(operand, value)
    return tensors


def locate(error: InvalidModelError, graph: Graph, operation: int | None) -> InvalidModelError:
    """Notes in the error where it arose, unless a subgraph has done so already."""
    if error.graph is None:
        error.graph = graph.name
        error.operation = operation if error.operation is None else error.operation
    return error


def operand_error(operand: Operand, rule: str, actual: object) -> InvalidModelError:
    message = f"{operand.name} ({operand.type}) {rule}, not {actual}"
    return InvalidModelError(message, operand=operand.name)


def _without_shape(operand: Operand) -> Tensor:
    return Tensor(operand._replace(shape=None)) if operand.type.is_tensor else Tensor(operand, ())
