"""Implements the variations that change a float32 case's type of number, and the way back."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from conformance.cases import edit
from conformance.cases.case import Case
from conformance.cases.edit import CannotApplyError, slot_operands
from conformance.graphs.errors import FieldError
from conformance.graphs.values import checked_cast, exact_numbers
from conformance.model import UNQUANTIZED, Array, Model, Operand, OperandType
from conformance.ops import Arithmetic, InvalidModelError, Op, Tensor
from conformance.ops.framework.quantization import ProductOf
from conformance.ops.framework.types import FLOAT16, FLOAT32, INT32, INT64
from conformance.reference import Executor, check_model

INT32_MAGNITUDE = 100
"""Fractions are scaled up to this, since rounding alone would leave little but zeros."""
INT64_FACTORS = (2**55 + 1, 2**47 + 1, 2**32 + 1, 2**22 + 1)
"""They are odd, so that a result is wrong if a driver takes it through float64 or int32."""


def _require_float32(model: Model) -> None:
    if not any(operand.type is FLOAT32 for graph in model.graphs for operand in graph.operands):
        raise CannotApplyError("the case has no float32 tensor")


def retyped(model: Model, target: OperandType) -> dict[int, Operand]:
    """Returns, by `id`, the operands that change when float32 becomes the target type."""
    _require_float32(model)
    changed = {
        id(operand): operand._replace(type=target)
        for graph in model.graphs
        for operand in graph.operands
        if operand.type is FLOAT32
    }
    for _, _, op in edit.op_instances(model):
        main = _main_type(op, target) if op.main_type is FLOAT32 else op.main_type
        for _, part, operand in slot_operands(op):
            allowed = part.types(main)
            if changed.get(id(operand), operand).type not in allowed:
                type_ = operand.type if operand.type in allowed else allowed[0]
                changed[id(operand)] = operand._replace(type=type_)
    return changed


def _main_type(op: Op, target: OperandType) -> OperandType:
    """Returns the target, or a main type that allows it, as quant16 boxes allow quant8 scores."""
    if target in op.all_types or not op.types:
        return target
    for main in op.types:
        is_allowed = any(target in part.types(main) for _, part, _ in slot_operands(op))
        if is_allowed and main.is_quantized and target.is_quantized:
            return main
    raise CannotApplyError(f"{op.name} doesn't take {target}")


def relaxed(case: Case) -> Case:
    if case.model.relaxed:
        raise CannotApplyError("the case is relaxed already")
    _require_float32(case.model)
    return replace(case, model=replace(case.model, relaxed=True))


def float32(case: Case) -> Case:
    """Returns a case of any type in float32, not relaxed, with the same real numbers."""
    operands, steps = {}, dict[int, Array]()
    for _, _, op in edit.op_instances(case.model):
        for slot, part, operand in slot_operands(op) if FLOAT32 in op.types else ():
            allowed = part.types(FLOAT32)
            if (operand.type is op.main_type and FLOAT32 in allowed) or operand.type not in allowed:
                type_ = FLOAT32 if FLOAT32 in allowed else allowed[0]
                operands[id(operand)] = operand._replace(type=type_, quantization=UNQUANTIZED)
                rule = getattr(slot, "quantization", None)
                if isinstance(rule, ProductOf) and op.main_type.is_quantized:
                    steps[id(operand)] = rule.scales(op)

    def real(values: Array, old: Operand, new: Operand) -> Array:
        reals = Arithmetic().real(Tensor.holding(old, values)) if old.type.is_quantized else values
        return np.asarray(reals * steps.get(id(old), 1)).astype(new.type.dtype)

    case = edit.converted(edit.without_expected(case), operands, real)
    return replace(case, model=replace(case.model, relaxed=False))


def float16(case: Case) -> Case:
    operands = retyped(case.model, FLOAT16)
    case = edit.without_expected(case)
    return edit.converted(case, operands, lambda values, _, new: checked_cast(values, new.type))


def int32(case: Case) -> Case:
    return _whole(case, INT32, 1)


def int64(case: Case) -> Case:
    """Makes the numbers whole, and then as large as they can be without a result overflowing."""
    for factor in INT64_FACTORS:
        with suppress(FieldError, InvalidModelError):
            varied, executor = _whole(case, INT64, factor), Executor()
            check_model(varied.model, varied.inputs)
            results = executor.execute(varied.model, varied.inputs)
            if not any(map(executor.nondeterminism_of, results)):
                return varied
    return _whole(case, INT64, 1)


def _whole(case: Case, target: OperandType, factor: int) -> Case:
    def whole(values: Array, _old: Operand, new: Operand) -> Array:
        if not new.type.is_float and (values % 1).any():
            values = np.asarray(np.rint(values * max(1, INT32_MAGNITUDE / abs(values).max())))
        if new.type is INT64:
            values = exact_numbers(checked_cast(values, INT64).astype(object) * factor, INT64)
        return checked_cast(values, new.type)

    return edit.converted(edit.without_expected(case), retyped(case.model, target), whole)
