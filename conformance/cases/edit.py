"""Makes changed copies of a case, and finds the operands to change through their slots."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.cases.case import Case
from conformance.graphs.edit import reads, with_only
from conformance.graphs.params import OperandEncoder, encode_param
from conformance.model import Array, Graph, Model, Operand, OperandType, Operation
from conformance.ops import OPERATIONS, Op
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import Part, Slot
from conformance.reference.inference import declared_tensor
from conformance.reference.schedule import run_order


class CannotApplyError(Exception):
    """Raised when a case can't be changed as asked. The message says why."""


def op_instance(operands: Sequence[Operand], operation: Operation) -> Op:
    """Returns the Op for an operation, knowing only what its operands declare."""
    inputs, outputs = (
        [declared_tensor(operands[index]) for index in indexes]
        for indexes in (operation.inputs, operation.outputs)
    )
    return OPERATIONS[operation.name](inputs, outputs)


def main_ops(case: Case) -> list[Op]:
    """Returns the Op for each operation of the main graph, in the order written."""
    main = case.model.main
    return [op_instance(main.operands, operation) for operation in main.operations]


def op_instances(model: Model) -> Iterator[tuple[Graph, Operation, Op]]:
    """Yields every operation of every graph with its Op, in running order."""
    for graph in model.graphs:
        for position in run_order(graph.operations):
            operation = graph.operations[position]
            yield graph, operation, op_instance(graph.operands, operation)


def slot_operands(op: Op) -> Iterator[tuple[Slot[Any], Part, Operand]]:
    """Yields every operand of an Op, with the slot and the part of it that hold the operand."""
    for slot in (*op.input_slots, *op.output_slots):
        tensors = op.operands.get(slot.name, ())
        form = next((form for form in slot.forms if len(form) == len(tensors)), None)
        for part, tensor in zip(form or slot.forms[0] * len(tensors), tensors, strict=False):
            yield slot, part, tensor.operand


def converted(
    case: Case,
    operands: Mapping[int, Operand],
    convert: Callable[[Array, Operand, Operand], Array],
) -> Case:
    """Replaces operands, which are keyed by their `id`, and converts their values to match.

    `convert` takes the values, the old operand and the new one.
    """

    def values(data: Array | None, old: Operand) -> Array | None:
        new = operands.get(id(old))
        return data if data is None or new is None else convert(data, old, new)

    def replacement(old: Operand) -> Operand:
        if old.subgraph:
            return old._replace(subgraph=graphs[old.subgraph])
        return operands.get(id(old), old)._replace(value=values(old.value, old))

    main = case.model.main
    graphs: dict[Graph, Graph] = {}
    for graph in case.model.graphs:
        graphs[graph] = replace(graph, operands=tuple(map(replacement, graph.operands)))
    return replace(
        case,
        model=replace(case.model, main=graphs[main]),
        inputs=tuple(map(values, case.inputs, main.input_operands)),
        expected=tuple(map(values, case.expected, main.output_operands)),
    )


def with_main(case: Case, **changes: Any) -> Case:
    """Returns the case with these fields of its main graph replaced."""
    return replace(case, model=replace(case.model, main=replace(case.model.main, **changes)))


def without_expected(case: Case) -> Case:
    return replace(case, expected=(None,) * len(case.expected))


def with_param(case: Case, name: str, value: object, *, sent: bool = False) -> Case:
    """Sets a parameter on the main graph's operations, moving to a longer signature if need be.

    With `sent`, the parameter becomes an operand even if it has its default value.
    """
    operands, operations = list(case.model.main.operands), list(case.model.main.operations)
    for position, operation in enumerate(operations):
        op = OPERATIONS[operation.name]
        slot = getattr(op, name, None)
        if isinstance(slot, Param) and slot.is_in_nnapi:
            types = tuple(operands[index].type for index in operation.inputs)
            spans = op.signatures.match_inputs(types).spans
            roles = {each.name: operation.inputs[start:stop] for each, _, start, stop in spans}
            roles.pop(name, None)
            params = {name: encode_param(op, name, value)}
            if sent:
                data = np.array(params.pop(name)[0], np.int32)
                label = f"{operands[operation.outputs[0]].name}.{name}"
                type_ = OperandType.TENSOR_INT32 if data.ndim else OperandType.INT32
                roles[name] = (len(operands),)
                operands.append(Operand(label, type_, data.shape, value=data))
            inputs = OperandEncoder(op, roles, params, operands, operation.outputs).inputs()
            operations[position] = operation._replace(inputs=inputs)
    if len(operands) == len(case.model.main.operands):
        raise CannotApplyError(f"no operation of the main graph can be given {name}: {value}")
    main = replace(case.model.main, operands=tuple(operands), operations=tuple(operations))
    return replace(case, model=replace(case.model, main=_without_unused_constants(main)))


def _without_unused_constants(graph: Graph) -> Graph:
    used = set(reads(graph))
    kept = [i for i, operand in enumerate(graph.operands) if i in used or not operand.is_constant]
    return with_only(graph, kept)
