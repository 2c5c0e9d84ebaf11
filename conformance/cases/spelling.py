"""How case files spell operations, types and names."""

from conformance.cases.mistakes import quoted, unknown
from conformance.model import OperandType
from conformance.ops import OPERATIONS

PREFIX = "ANEURALNETWORKS_"
TENSOR_TYPES = {
    spelling: type_
    for type_ in OperandType
    if type_.is_tensor
    for spelling in (str(type_), type_.name.lower(), type_.name.lower().removeprefix("tensor_"))
}
SCALAR_TYPES = {
    type_.name.lower(): type_
    for type_ in OperandType
    if not type_.is_tensor and type_ is not OperandType.MODEL
}


def operation_name(text: str) -> str:
    name = text.upper().removeprefix(PREFIX)
    if name not in OPERATIONS:
        raise ValueError(unknown("op", name, OPERATIONS))
    return name


def type_key(text: str) -> str:
    """A key of TENSOR_TYPES, of SCALAR_TYPES or, like `int32`, of both."""
    key = text.lower().removeprefix(PREFIX.lower())
    if key not in TENSOR_TYPES and key not in SCALAR_TYPES:
        raise ValueError(unknown("type", text, dict.fromkeys(map(str, TENSOR_TYPES.values()))))
    return key


def name(value: object) -> str:
    """Keys are always text, so a name that YAML reads as a number or a truth is text too."""
    if isinstance(value, str) and value:
        return value
    if isinstance(value, int | float):
        return quoted(value)
    raise ValueError(f"expected a name, not {quoted(value)}")
