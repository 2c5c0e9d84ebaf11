"""LiteRT's own classes for its file format, and the names of its codes."""

from typing import Any

from conformance.formats.errors import needing

with needing("litert"):
    from ai_edge_litert import schema_py_generated

generated: Any = schema_py_generated

IDENTIFIER = b"TFL3"
VERSION = 3


def _names(enumeration: type) -> dict[int, str]:
    return {code: name for name, code in vars(enumeration).items() if not name.startswith("_")}


BUILTIN_NAMES = _names(generated.BuiltinOperator)
TYPE_NAMES = _names(generated.TensorType)


def table(kind: str, /, **fields: object) -> Any:
    """An object of the schema, such as Conv2DOptions."""
    return getattr(generated, f"{kind}T")(**fields)


def kind_of(instance: object) -> str:
    return type(instance).__name__.removesuffix("T")
