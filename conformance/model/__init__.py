"""Defines types, operands and graphs as plain data, close to NNAPI's own. Every layer uses them."""

from conformance.model.graph import Graph, Model, Operand, Operation, Storage, TfliteForm, Trait
from conformance.model.types import (
    HIGHEST_RANK,
    LITERT_ONLY,
    UNQUANTIZED,
    Array,
    OperandType,
    Quantization,
    Shape,
    format_shape,
    shapes_agree,
)

__all__ = [
    "HIGHEST_RANK",
    "LITERT_ONLY",
    "UNQUANTIZED",
    "Array",
    "Graph",
    "Model",
    "Operand",
    "OperandType",
    "Operation",
    "Quantization",
    "Shape",
    "Storage",
    "TfliteForm",
    "Trait",
    "format_shape",
    "shapes_agree",
]
