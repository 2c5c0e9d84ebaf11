"""Defines the variations that a spec can ask for. `variations.py` carries them out."""

from collections.abc import Collection, Iterable
from typing import Any, Self

from conformance.formats.aosp.operands import Operand, spec_line
from conformance.phrases import one_of

ACTIVATIONS = ("none", "relu", "relu1", "relu6")
"""The fused activations, in the order of their codes."""
LAYOUTS = ("nhwc", "nchw")
TYPE_WORDS = {
    "quant8": "TENSOR_QUANT8_ASYMM",
    "quant8_signed": "TENSOR_QUANT8_ASYMM_SIGNED",
    "int32": "TENSOR_INT32",
    "float16": "TENSOR_FLOAT16",
}
TYPE_LABELS = {"channelQuant8": "TENSOR_QUANT8_SYMM_PER_CHANNEL"} | TYPE_WORDS
"""A conversion is named after the first of these types that it gives any operand."""


def _word(text: str, options: Collection[str]) -> str:
    if str(text).lower() not in options:
        raise ValueError(f"expected {one_of(options)}, not {text!r}")
    return text.lower()


class Converter:
    """A Converter is what the spec language calls a variation. This base class changes nothing."""

    default_label = ""

    def __init__(self, name: str | None = None) -> None:
        self.name, self.line = name, spec_line()
        self.targets: dict[Operand, Any] = {}

    @property
    def label(self) -> str:
        return self.default_label if self.name is None else str(self.name)

    def Identify(self, operandArgs: Any = None, paramArgs: object = None) -> Self:
        if operandArgs is not None:
            is_mapping = isinstance(operandArgs, dict)
            self.targets = operandArgs if is_mapping else dict.fromkeys(operandArgs)
        return self


class DataTypeConverter(Converter):
    def __init__(
        self,
        targetType: str | None = None,
        name: str | None = None,
        scale: float | None = None,
        zeroPoint: int | None = None,
    ) -> None:
        super().__init__(name)
        self.word = targetType and _word(targetType, TYPE_WORDS)
        self.scale, self.zero_point = scale, zeroPoint

    @property
    def label(self) -> str:
        types = [each[0] for each in self.targets.values() if isinstance(each, list | tuple)]
        by_types = next((word for word, type_ in TYPE_LABELS.items() if type_ in types), "float32")
        return self.word or by_types if self.name is None else str(self.name)


class RelaxedModeConverter(Converter):
    def __init__(self, isRelaxed: object = True, name: str | None = None) -> None:
        super().__init__(name)
        self.is_relaxed = bool(isRelaxed)
        self.default_label = "relaxed" if isRelaxed else "float"


class DataLayoutConverter(Converter):
    def __init__(self, targetLayout: str = "nchw", name: str | None = None) -> None:
        super().__init__(name)
        self.default_label = self.layout = _word(targetLayout, LAYOUTS)


class ActivationConverter(Converter):
    def __init__(self, act: str = "relu", name: str | None = None) -> None:
        super().__init__(name)
        self.default_label = self.activation = _word(act, ACTIVATIONS)


class AxisConverter(Converter):
    """Moves one dimension, and then keeps only the first slice along each of those in `drop`."""

    def __init__(
        self, origin: int, target: int, dim: int, drop: int | Iterable[int] = (), name: Any = None
    ) -> None:
        super().__init__(name)
        places = range(dim)
        dropped = {places[axis] for axis in ([drop] if isinstance(drop, int) else drop)}
        self.kept = [place for place in places if place not in dropped]
        self.order = [place for place in places if place != places[origin]]
        self.order.insert(places[target], places[origin])
        position, rank = self.kept.index(places[target]), len(self.kept)
        self.axis = position - rank if target < 0 else position
        self.default_label = f"dim{rank}_axis{position}{'_neg' if target < 0 else ''}"


class AllTensorsAsInputsConverter(Converter):
    default_label = "all_tensors_as_inputs"


class AllInputsAsInternalCoverter(Converter):
    default_label = "all_inputs_as_internal"


class AllOutputsAsInternalCoverter(Converter):
    default_label = "all_outputs_as_internal"


_BY_WORD = {
    **dict.fromkeys(TYPE_WORDS, DataTypeConverter),
    "relaxed": RelaxedModeConverter,
    **dict.fromkeys(LAYOUTS, DataLayoutConverter),
    **dict.fromkeys(ACTIVATIONS, ActivationConverter),
}


def as_converter(value: Any) -> Converter:
    """Returns the converter that a spec means by a word, or by a tuple of a word and operands."""
    if isinstance(value, Converter):
        return value
    word, *targets = value if isinstance(value, list | tuple) else [value]
    kind: Any = _BY_WORD[_word(word, _BY_WORD)]
    converter: Converter = kind(word).Identify(*targets)
    return converter
