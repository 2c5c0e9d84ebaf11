"""Defines the operands of the spec language.

Specs are AOSP's `.mod.py` tests: Python programs, which we execute with these classes in scope. So
names and arguments are spelled as in specs.
"""

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple, Self

SPEC_FILE = "<spec>"
"""The name under which a spec is compiled."""

_SHAPE_TEXT = re.compile(r"\s*(?:\{([\d\s,]*)\})?[\s,]*(?:([^,f]+)f?\s*(?:,\s*([-+]?\d+))?)?\s*")


def spec_line() -> int:
    """Returns the line of the spec that is running now."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename != SPEC_FILE:
        frame = frame.f_back
    return frame.f_lineno if frame else 0


class Configuration:
    use_shm_for_weights = False


@dataclass
class SymmPerChannelQuantParams:
    """Holds per-channel scales.

    A bias has `hide` set: its values are quantized with the scales, but NNAPI isn't told of them.
    """

    channelDim: int
    scales: Sequence[float]
    hide: bool = False


class Type(NamedTuple):
    type: str
    dimensions: Sequence[int]
    scale: float = 0.0
    zeroPoint: int = 0
    extraParams: SymmPerChannelQuantParams | None = None


class Role(Enum):
    INPUT = auto()
    OUTPUT = auto()
    CONSTANT = auto()
    INTERNAL = auto()


class Operand:
    """Records an operand, which a spec declares in either of two forms:

        Parameter("w", ("TENSOR_QUANT8_ASYMM", [2], 0.5, 128), [1, 2])
        Parameter("w", "TENSOR_QUANT8_ASYMM", "{2}, 0.5f, 128", [1, 2])

    Only a constant has the last argument, its values. `skipRenaming` is ignored.
    """

    role = Role.INTERNAL
    is_ignored = False

    def __init__(
        self,
        name: object,
        opType: Any,
        value: Any = None,
        backward: Any = None,
        skipRenaming: bool = False,
        extraParams: SymmPerChannelQuantParams | None = None,
    ) -> None:
        if isinstance(opType, str):
            # In the second form the text lands in `value`, and the values in `backward`. But an
            # operand with no values may also pass its text as `backward=`.
            text, value = (value, backward) if value else (backward, value)
            opType = (opType, *_parsed(text or ""))
        kind, dimensions, scale, zero_point, channels = Type(*opType)
        sizes = [*map(int, dimensions)]
        self.type = Type(str(kind), sizes, float(scale), int(zero_point), extraParams or channels)
        self.name, self.line = str(name), spec_line()
        self.is_shared = Configuration.use_shm_for_weights
        self.may_be_internal = True
        self.SetValue(value)

    def __repr__(self) -> str:
        return self.name

    def __deepcopy__(self, _memo: object) -> Self:
        """Returns itself, so that a copied dictionary of data still has the model's operands."""
        return self

    def SetValue(self, value: Any) -> Self:
        self.value: Any = [value] if isinstance(value, int | float) else value
        return self

    def ShouldNeverBeInternal(self) -> Self:
        self.may_be_internal = False
        return self


def _parsed(text: Any) -> tuple[list[int], float, int]:
    match = isinstance(text, str) and _SHAPE_TEXT.fullmatch(text)
    if not match:
        raise ValueError(f'expected a shape such as "{{2, 3}}" or "{{4}}, 0.5f, 128", not {text!r}')
    sizes, scale, zero_point = match.groups("")
    return [*map(int, sizes.replace(",", " ").split())], float(scale or 0), int(zero_point or 0)


class Internal(Operand):
    pass


class Input(Operand):
    role = Role.INPUT


class Output(Operand):
    role = Role.OUTPUT


class IgnoredOutput(Output):
    is_ignored = True


class Parameter(Operand):
    role = Role.CONSTANT


class TypedConstant(Parameter):
    """A TypedConstant takes its type from its class. No variation makes it an input."""

    kind: str

    def __init__(self, name: object, value: Any) -> None:
        is_vector = self.kind.startswith("TENSOR_")
        super().__init__(name, (self.kind, [len(value)] if is_vector else []), value)
        if is_vector:
            self.value = list(value)


class Int32Scalar(TypedConstant):
    kind = "INT32"


class Float16Scalar(TypedConstant):
    kind = "FLOAT16"


class Float32Scalar(TypedConstant):
    kind = "FLOAT32"


class BoolScalar(TypedConstant):
    kind = "BOOL"


class Int32Vector(TypedConstant):
    kind = "TENSOR_INT32"


class Float32Vector(TypedConstant):
    kind = "TENSOR_FLOAT32"


class SubgraphReference(TypedConstant):
    kind = "SUBGRAPH"

    def __init__(self, name: object, model: Any) -> None:
        super().__init__(name, model)
        if model.name is None:
            model.name = name
