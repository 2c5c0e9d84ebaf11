"""The variations that hide a tensor from the model's edge, or its shape from the driver."""

from collections.abc import Mapping

from conformance.cases.case import Case
from conformance.cases.lowering import Lowering, encode_param
from conformance.cases.variations.rewriting import (
    CannotApplyError,
    bind,
    parameter_ids,
    places,
    with_main,
)
from conformance.model import Operand, Operation
from conformance.ops import OPERATIONS
from conformance.ops.control_flow import ControlFlow
from conformance.ops.definition.types import BOOL, FLOATS, QUANT8S


def internal_inputs(case: Case) -> Case:
    """Parameters and omitted inputs stay as they are."""
    main = case.model.main
    params = parameter_ids(main)
    operands, inputs, copies = list(main.operands), list(main.inputs), []
    for position, (index, value) in enumerate(zip(main.inputs, case.inputs, strict=True)):
        operand = operands[index]
        if value is not None and id(operand) not in params and _copier(operand):
            inputs[position] = _with_twin(operands, index)
            copies.append(_copy(operands, inputs[position], index))
    if not copies:
        raise CannotApplyError("the case has no input that an operation can copy")
    operations = (*copies, *main.operations)
    return with_main(case, operands=tuple(operands), operations=operations, inputs=tuple(inputs))


def internal_outputs(case: Case) -> Case:
    main = case.model.main
    operands, outputs, copies = list(main.operands), list(main.outputs), []
    for position, index in enumerate(main.outputs):
        if position not in case.ignored and _copier(operands[index]):
            outputs[position] = _with_twin(operands, index)
            copies.append(_copy(operands, index, outputs[position]))
    if not copies:
        raise CannotApplyError("the case has no output that an operation can copy")
    operations = (*main.operations, *copies)
    return with_main(case, operands=tuple(operands), operations=operations, outputs=tuple(outputs))


def unknown_shapes(case: Case) -> Case:
    """Ranks are still told. Android gives no driver an IF or WHILE with an unknown shape."""
    main = case.model.main
    ops = (bind(main.operands, operation) for operation in main.operations)
    told = {id(each) for op in ops if isinstance(op, ControlFlow) for _, _, each in places(op)}
    operands, changed = list(main.operands), False
    for operation in main.operations:
        for index in operation.outputs:
            operand = operands[index]
            if operand.shape and any(operand.shape) and id(operand) not in told:
                operands[index], changed = operand._replace(shape=(0,) * len(operand.shape)), True
    if not changed:
        raise CannotApplyError("no result's dimensions are told")
    return with_main(case, operands=tuple(operands))


def _with_twin(operands: list[Operand], index: int) -> int:
    """The twin takes over the name, so that reports still use the one that the case gave."""
    operand = operands[index]
    operands.append(operand)
    operands[index] = operand._replace(name=f"{operand.name}.internal")
    return len(operands) - 1


def _copier(operand: Operand) -> tuple[str, Mapping[str, object]] | None:
    """The oldest operation that copies this tensor exactly, with its parameters."""
    type_, shape = operand.type, operand.shape
    if not shape:
        return None
    if not operand.is_fully_specified:  # It may be empty.
        whole = {"begin": [0] * len(shape), "size": [-1] * len(shape)}
        return ("SLICE", whole) if type_ in OPERATIONS["SLICE"].types else None
    if type_ in (*FLOATS, *QUANT8S) and len(shape) <= 4:
        return "RESHAPE", {"shape": list(shape)}
    if type_ is BOOL:
        return "LOGICAL_OR", {}
    return ("CAST", {}) if type_ in OPERATIONS["CAST"].types else None


def _copy(operands: list[Operand], source: int, target: int) -> Operation:
    copier = _copier(operands[source])
    assert copier
    name, written = copier
    op = OPERATIONS[name]
    roles = {slot.name: [source] for slot in op.input_slots if slot.name not in written}
    params = {key: encode_param(op, key, value) for key, value in written.items()}
    return Operation(name, Lowering(op, roles, params, operands, [target]).inputs(), (target,))
