"""The keys of a case, as pydantic models. A matrix is expanded before they see it."""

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
    model_validator,
)

from conformance.cases import spelling
from conformance.cases.mistakes import quoted, unknown
from conformance.cases.variations import VARIATIONS
from conformance.judge import Tolerance
from conformance.model import HIGHEST_RANK, Shape, Storage

T = TypeVar("T")

TENSOR_SECTIONS = ("inputs", "constants", "temporaries", "outputs")


def _lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [] if value is None else [value]


def _not_empty(value: object) -> object:
    if value is None:
        raise ValueError("this key has no values; give them, or remove it")
    return value


def _checked_type(text: str) -> str:
    spelling.type_key(text)
    return text


def _shape(value: object) -> Shape | Literal["unknown"]:
    if isinstance(value, list) and all(type(n) is int and 0 <= n < 2**32 for n in value):
        if len(value) > HIGHEST_RANK:
            raise ValueError(f"a shape has at most {HIGHEST_RANK} dimensions, not {len(value)}")
        return tuple(value)
    if _lower_case(value) == "unknown":
        return "unknown"
    raise ValueError(f"a shape is a list of sizes such as [2, 3], or unknown; not {quoted(value)}")


def _tolerance(value: object) -> Literal["bounds", "cts"] | Tolerance:
    if _lower_case(value) == "bounds":
        return "bounds"
    if _lower_case(value) == "cts":
        return "cts"
    if isinstance(value, dict) and value and value.keys() <= set(Tolerance._fields):
        bounds = [value.get(key, 0) for key in Tolerance._fields]
        if all(type(bound) in (int, float) and 0 <= bound < float("inf") for bound in bounds):
            return Tolerance(*bounds)
    raise ValueError(f"expected bounds, cts or {{atol, rtol}} of at least 0, not {quoted(value)}")


def _arguments(value: object) -> list[str | None] | dict[str, str | None]:
    def argument(item: object) -> str | None:
        return None if item is None else spelling.name(item)

    if isinstance(value, dict):
        return {role: argument(item) for role, item in value.items()}
    return list(map(argument, value if isinstance(value, list) else [value]))


def _variation(value: object) -> str:
    name = spelling.name(value).lower()
    if name not in VARIATIONS:
        raise ValueError(unknown("variation", name, VARIATIONS))
    return name


def _grouped(value: object) -> object:
    if not isinstance(value, list):
        return [_listed(value)]
    return value if any(isinstance(item, list) for item in value) else [value]


def _declarations(value: object) -> object:
    """A tensor with nothing to declare may be a bare name."""
    if value is None:
        return {}
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        if len(set(value)) < len(value):
            raise ValueError("a tensor is named twice")
        return {name: {} for name in value}
    if isinstance(value, dict) and None in value.values():
        return {name: {} if tensor is None else tensor for name, tensor in value.items()}
    return value


Name: TypeAlias = Annotated[str, PlainValidator(spelling.name)]
Names: TypeAlias = Annotated[list[Name], BeforeValidator(_listed)]
OperationName: TypeAlias = Annotated[str, AfterValidator(spelling.operation_name)]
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
    channel_scales: list[Scale] | None = None
    channel_dim: Annotated[StrictInt, Field(ge=0, lt=2**32)] | None = None


class InputSpec(TemporarySpec):
    data: Values = None
    omitted: StrictBool = False


class ConstantSpec(InputSpec):
    storage: Annotated[Storage, BeforeValidator(_lower_case)] = Storage.COPY


class OutputSpec(TemporarySpec):
    expect: Values = None
    ignore: StrictBool = False


class OperationSpec(Spec):
    op: OperationName
    inputs: Annotated[list[str | None] | dict[str, str | None], PlainValidator(_arguments)] = []
    params: dict[str, Any] | None = None
    operands: list[Name] | None = None
    outputs: Names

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
    op: OperationName | None = None
    params: dict[str, Any] | None = None
    by_name: StrictBool = False
    expect: Values = None
    subgraphs: dict[str, "GraphSpec"] = {}


class CaseSpec(GraphSpec):
    name: Name
    tags: Names = []
    tagged: dict[str, Annotated[list[str], BeforeValidator(_listed)]] = {}
    relaxed: StrictBool = False
    expect_error: StrictBool = False
    tolerance: Annotated[Literal["bounds", "cts"] | Tolerance, PlainValidator(_tolerance)] = (
        "bounds"
    )
    matrix: Any = None
    variations: Annotated[
        list[list[Annotated[str, PlainValidator(_variation)]]], BeforeValidator(_grouped)
    ] = []
