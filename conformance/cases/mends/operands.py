"""Finds the mend for a broken rule of an operation, from how the file declares its operands."""

import re

from conformance.cases.load.tensors import TensorTable
from conformance.cases.syntax.schema import InputSpec
from conformance.graphs.errors import written
from conformance.graphs.params import Roles
from conformance.model import OperandType, Operation
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.framework.errors import WrongTypeError

_IMAGE = "an image is [batches, height, width, channels] unless `layout` is nchw"
_FILTER = f"the filter is [output channels, height, width, input channels], and {_IMAGE}"
LAYOUTS = {
    "CONV_2D": _FILTER,
    "TRANSPOSE_CONV_2D": _FILTER,
    "GROUPED_CONV_2D": _FILTER.replace("input channels", "a group's input channels"),
    "DEPTHWISE_CONV_2D": f"the filter is [1, height, width, output channels], and {_IMAGE}",
    "FULLY_CONNECTED": "the weights are [output size, input size], and the bias is [output size]",
}
"""These operations order their tensors' dimensions otherwise than other tools do."""
_QUANTIZED = {"uint8": "quant8_asymm", "int8": "quant8_asymm_signed", "int16": "quant16_symm"}


def mended_rule(
    error: InvalidModelError, operation: Operation, roles: Roles | None, table: TensorTable
) -> str:
    """Returns an error's message, with the mend where the mistake is a known one."""
    op = OPERATIONS[operation.name]
    slots = {slot.name for slot in op.input_slots}
    given = {
        role: table.operands[i].name for role, (i, *_) in (roles or {}).items() if i is not None
    }
    is_swapped = sum(name in slots and name != role for role, name in given.items()) > 1
    if is_swapped and not op.elementwise:
        order = ", ".join(given)
        mend = f"tensors are taken in order ({order}), so reorder them or match them by name"
    elif isinstance(error, WrongTypeError) and error.slot in slots:
        mend = _of_type(error, operation.inputs[error.position], table)
    else:
        is_about_shape = error.slot in given and re.search("depth|rank|shape|size", str(error))
        mend = LAYOUTS.get(op.name, "") if is_about_shape else ""
    return f"{error}; {mend}" if mend else str(error)


def _of_type(error: WrongTypeError, index: int, table: TensorTable) -> str:
    operand, spec, wanted = table.operands[index], table.spec(index), error.allowed[0]
    if not isinstance(spec, InputSpec):
        return ""
    if not operand.type.is_tensor and all(each.is_tensor for each in error.allowed):
        data = f"write `data: [{written(1 if spec.data is None else spec.data)}]`"
        shape = " and `shape: [1]`" * (spec.shape == ())
        return f"{operand.name} is a scalar, so to make it a tensor, {data}{shape}"
    if operand.type.is_tensor and not any(each.is_tensor for each in error.allowed):
        return f"{operand.name} must be a scalar, which has one bare value and no `shape`"
    if spec.scale and (quantized := _QUANTIZED.get(str(operand.type))):
        return f"a quantized {operand.type} is `type: {quantized}`"
    if spec.type is None and operand.type is OperandType.TENSOR_FLOAT32:
        return (
            f"a tensor is float32 unless it says otherwise, so give {operand.name} `type: {wanted}`"
        )
    return ""
