"""Defines the keys of a case as pydantic models, and words pydantic's errors for users.

A matrix is expanded before the models see a case. The models have no docstrings, because pydantic
would copy those into the published JSON Schema.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    StrictBool,
    StrictInt,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from conformance.cases.variations import VARIATIONS
from conformance.graphs.errors import FieldError, KeyPath, quoted, unknown
from conformance.judge import Tolerance
from conformance.model import HIGHEST_RANK, OperandType, Shape, Storage, Trait
from conformance.ops import OPERATIONS

T = TypeVar("T")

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
TENSOR_SECTIONS = ("inputs", "constants", "temporaries", "outputs")
MISPLACED_KEYS = {
    "data": "only inputs and constants have `data`; an output has `expect`",
    "expect": "only outputs have `expect`; an input or a constant has `data`",
    "storage": "only constants have `storage`",
    "sparse": "only constants can be `sparse`",
}
EXPECTED_KINDS = {
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
    "string_type": "text",
    "list_type": "a list",
    "dict_type": "a mapping of names to values",
    "model_type": "a mapping of keys to values",
}


def parse_op(text: str) -> str:
    """Returns an operation's name, given in any letter case, or raises ValueError."""
    name = text.upper().removeprefix(PREFIX)
    if name not in OPERATIONS:
        raise ValueError(unknown("op", name, OPERATIONS))
    return name


def parse_type(text: str) -> str:
    """Returns the type's key in TENSOR_TYPES, in SCALAR_TYPES or, as for `int32`, in both."""
    key = text.lower().removeprefix(PREFIX.lower())
    if key not in TENSOR_TYPES and key not in SCALAR_TYPES:
        raise ValueError(unknown("type", text, dict.fromkeys(map(str, TENSOR_TYPES.values()))))
    return key


def parse_name(value: object) -> str:
    """Returns a name as text, even if YAML read a number or a boolean, so that it matches a key."""
    if isinstance(value, str) and value:
        return value
    if isinstance(value, int | float):
        return quoted(value)
    raise ValueError(f"expected a name, not {quoted(value)}")


def _lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [] if value is None else [value]


def _not_empty(value: object) -> object:
    if value is None:
        raise ValueError("this key has no values; give them, or remove it")
    return value


def _checked_type(text: str) -> str:
    parse_type(text)
    return text


def _shape(value: object) -> Shape | Literal["unknown"]:
    if isinstance(value, list) and all(type(n) is int and 0 <= n < 2**32 for n in value):
        if len(value) > HIGHEST_RANK:
            raise ValueError(f"a shape has at most {HIGHEST_RANK} dimensions, not {len(value)}")
        return tuple(value)
    if _lower_case(value) == "unknown":
        return "unknown"
    raise ValueError(f"a shape is a list of sizes such as [2, 3], or unknown; not {quoted(value)}")


def _scales(value: object) -> list[float] | dict[str, Any]:
    if isinstance(value, dict):
        return value
    if isinstance(value, list) and set(map(type, value)) <= {int, float}:
        return value
    example = "such as {uniform: [0.01, 0.1]}"
    raise ValueError(f"expected a list of numbers, or data {example}; not {quoted(value)}")


def _sparse(value: object) -> bool | Shape:
    if isinstance(value, bool):
        return value
    if isinstance(value, list) and value and all(type(n) is int and n > 0 for n in value):
        return tuple(value)
    raise ValueError(f"expected true, or a block's shape such as [1, 4]; not {quoted(value)}")


def _tolerance(value: object) -> Literal["bounds", "cts"] | Tolerance:
    if _lower_case(value) == "bounds":
        return "bounds"
    if _lower_case(value) == "cts":
        return "cts"
    if isinstance(value, dict) and value and value.keys() <= set(Tolerance._fields):
        limits = [value.get(key, 0) for key in Tolerance._fields]
        if all(type(limit) in (int, float) and 0 <= limit < float("inf") for limit in limits):
            return Tolerance(*limits)
    raise ValueError(f"expected bounds, cts or {{atol, rtol}} of at least 0, not {quoted(value)}")


def _arguments(value: object) -> list[str | None] | dict[str, str | None]:
    def argument(item: object) -> str | None:
        return None if item is None else parse_name(item)

    if isinstance(value, dict):
        return {role: argument(item) for role, item in value.items()}
    return list(map(argument, value if isinstance(value, list) else [value]))


def _variation(value: object) -> str:
    name = parse_name(value).lower()
    if name not in VARIATIONS:
        raise ValueError(unknown("variation", name, VARIATIONS))
    return name


def _grouped(value: object) -> object:
    if not isinstance(value, list):
        return [_listed(value)]
    return value if any(isinstance(item, list) for item in value) else [value]


def _declarations(value: object) -> object:
    """Accepts a bare name for a tensor that has nothing to declare."""
    if value is None:
        return {}
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        if len(set(value)) < len(value):
            raise ValueError("a tensor is named twice")
        return {name: {} for name in value}
    if isinstance(value, dict) and None in value.values():
        return {name: {} if tensor is None else tensor for name, tensor in value.items()}
    return value


Name: TypeAlias = Annotated[str, PlainValidator(parse_name)]
Names: TypeAlias = Annotated[list[Name], BeforeValidator(_listed)]
OperationName: TypeAlias = Annotated[str, AfterValidator(parse_op)]
Values: TypeAlias = Annotated[Any, AfterValidator(_not_empty)]
Scale: TypeAlias = Annotated[float, Field(strict=True)]
Tensors: TypeAlias = Annotated[dict[str, T], BeforeValidator(_declarations)]


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class TemporarySpec(Spec):
    type: Annotated[str, AfterValidator(_checked_type)] | None = None
    shape: Annotated[Shape | Literal["unknown"], PlainValidator(_shape)] | None = None
    scale: Scale | None = None
    zero_point: Annotated[StrictInt, Field(ge=-(2**31), lt=2**31)] | None = None
    channel_scales: Annotated[list[float] | dict[str, Any], PlainValidator(_scales)] | None = None
    channel_dim: Annotated[StrictInt, Field(ge=0, lt=2**32)] | None = None
    block_size: Annotated[StrictInt, Field(ge=1, lt=2**31)] | None = None


class InputSpec(TemporarySpec):
    data: Values = None
    omitted: StrictBool = False


class ConstantSpec(InputSpec):
    storage: Annotated[Storage, BeforeValidator(_lower_case)] = Storage.COPY
    sparse: Annotated[bool | Shape, PlainValidator(_sparse)] = False


class OutputSpec(TemporarySpec):
    expect: Values = None
    ignore: StrictBool = False


class TfliteSpec(Spec):
    version: Annotated[StrictInt, Field(ge=0, lt=2**31)] = 0
    traits: Annotated[list[Trait], BeforeValidator(_listed)] = []


class OperationSpec(Spec):
    op: OperationName
    inputs: Annotated[list[str | None] | dict[str, str | None], PlainValidator(_arguments)] = []
    params: dict[str, Any] | None = None
    operands: list[Name] | None = None
    outputs: Names
    tflite: TfliteSpec | None = None

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.operands is not None and (self.inputs or self.params):
            raise ValueError("give either `operands`, or `inputs` and `params`; not both")
        return self


class GraphSpec(Spec):
    description: str | None = None
    inputs: Tensors[InputSpec] = {}
    constants: Tensors[ConstantSpec] = {}
    temporaries: Tensors[TemporarySpec] = {}
    outputs: Tensors[OutputSpec] = {}
    operations: list[OperationSpec] | None = None
    # `op`, `params`, `by_name` and `expect` are a shorthand for `operations` with only one item.
    op: OperationName | None = None
    params: dict[str, Any] | None = None
    by_name: StrictBool = False  # Matches tensors to `op`'s inputs by name instead of by order.
    expect: Values = None
    subgraphs: dict[str, "GraphSpec"] = {}

    @property
    def operation_names(self) -> list[str]:
        return [self.op] if self.op else [each.op for each in self.operations or ()]


class CaseSpec(GraphSpec):
    name: Name
    # A saved failure has its id here, which it keeps when its file is run alone.
    id: Name | None = None
    tags: Names = []
    # Maps a tag to the labels of those cases of the entry that get it.
    tagged: dict[str, Annotated[list[str], BeforeValidator(_listed)]] = {}
    relaxed: StrictBool = False
    expect_error: StrictBool = False
    tolerance: Annotated[Literal["bounds", "cts"] | Tolerance, PlainValidator(_tolerance)] = (
        "bounds"
    )
    matrix: Any = None
    # Each case takes one variation, or none, from each inner list. A plain list is one such group.
    variations: Annotated[
        list[list[Annotated[str, PlainValidator(_variation)]]], BeforeValidator(_grouped)
    ] = []


SECTIONS: dict[str | int, type[Spec]] = {
    "inputs": InputSpec,
    "constants": ConstantSpec,
    "temporaries": TemporarySpec,
    "outputs": OutputSpec,
    "operations": OperationSpec,
    "subgraphs": GraphSpec,
}


def schema_errors(error: ValidationError, entry: object) -> Iterator[FieldError]:
    """Translates pydantic's errors for an entry into FieldErrors."""
    for details in error.errors():
        path = _as_written(details["loc"], entry)
        yield FieldError(_message(details), *path, at_key=details["type"] == "extra_forbidden")


def _as_written(path: KeyPath, entry: object) -> KeyPath:
    """Drops from a path the group that validation wraps around a plain list of variations."""
    if path[:1] == ("variations",) and isinstance(entry, dict):
        written = entry["variations"]
        if isinstance(written, list) and not any(isinstance(item, list) for item in written):
            return path[:1] + path[2:]
    return path


def _message(details: ErrorDetails) -> str:
    path, kind = details["loc"], details["type"]
    key = next((step for step in reversed(path) if isinstance(step, str)), "a case")
    if kind == "extra_forbidden":
        # Below the top level, a path ends with a section, a name or index in it, and the key.
        if path[-4:-3] == ("operations",) and path[-2] == "tflite":
            return unknown("key", key, TfliteSpec.model_fields)
        owner = SECTIONS[path[-3]] if len(path) > 1 else CaseSpec
        if issubclass(owner, TemporarySpec) and key in MISPLACED_KEYS:
            return MISPLACED_KEYS[key]
        return unknown("key", key, owner.model_fields)
    if kind == "missing":
        return f"the key {key} is missing"
    if kind == "value_error":
        return str(details["ctx"]["error"])
    subject = f"each item of {key}" if path and isinstance(path[-1], int) else key
    expected = EXPECTED_KINDS.get(kind, details["msg"].removeprefix("Input should be "))
    return f"{subject} must be {expected}, not {quoted(details['input'])}"
