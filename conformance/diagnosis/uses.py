"""Defines Use, which is one operation of one case as a condition sees it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from conformance.choices import Mode
from conformance.diagnosis import quantities
from conformance.diagnosis.quantities import MODE, PLAIN, Quantity
from conformance.model import OperandType
from conformance.ops import OPERATIONS
from conformance.ops.framework.params import Param
from conformance.ops.framework.slots import TensorSlot
from conformance.results.features import DETAILED_INPUTS, TEMPORARY_RESULT, UNKNOWN_SHAPE
from conformance.results.records import Feature

ELEMENT_BYTES = {str(each): each.dtype.itemsize for each in OperandType if each.is_tensor}


class Use:
    """A Use is one operation of a case in one mode. Its quantities are derived when first read."""

    def __init__(self, op: str, features: Mapping[str, Feature], mode: str) -> None:
        self.op, self.features, self.mode = op, features, mode

    @property
    def is_in_graph(self) -> bool:
        return "operations" in self.features

    def value(self, name: str) -> Feature | None:
        """Returns the value of the quantity with this name, or None if the use lacks it."""
        quantity = self._own.get(name) or self.quantities.get(name)
        return quantity.value if quantity else None

    @cached_property
    def _own(self) -> dict[str, Quantity]:
        type_, relaxed = str(self.features.get("type", "")), "relaxed" in self.features
        own = {MODE: Quantity(MODE, self.mode, PLAIN)}
        own.update((each.name, each) for each in quantities.of_type(type_, relaxed=relaxed))
        if self.mode == Mode.DYNAMIC and TEMPORARY_RESULT not in self.features:
            own.update(quantities.derived(UNKNOWN_SHAPE, value=True))  # That is what the mode does.
        for key, value in self.features.items():
            if key not in ("type", "relaxed"):
                own.update(quantities.derived(key, value))
        return own

    @cached_property
    def quantities(self) -> Mapping[str, Quantity]:
        """All of its quantities, by name."""
        if not (kind := OPERATIONS.get(self.op)):
            return self._own
        slots = [each.name for each in kind.input_slots if isinstance(each, TensorSlot)]
        inputs = [name for name in slots[:DETAILED_INPUTS] if name in self.features]
        output = kind.output_slots[0].name if kind.output_slots else ""
        size = ELEMENT_BYTES.get(str(self.features.get("type")), 1)
        related = quantities.relations(self._own, inputs, output, size, broadcasts=kind.elementwise)
        parameters = [each.name for each in kind.input_slots if isinstance(each, Param)]
        compared = quantities.between_parameters(self._own, parameters)
        return self._own | {each.name: each for each in (*related, *compared)}


def uses_in(features: Mapping[str, Feature], ops: Sequence[str], mode: str) -> list[Use]:
    """Splits a case's features into those of each operation."""
    whole: dict[str, Feature] = {}
    parts: dict[str, dict[str, Feature]] = defaultdict(dict)
    for key, value in features.items() if "operations" in features else ():
        number, _, name = key.rpartition("/")
        (parts[number] if number else whole)[name] = value
    names = [str(features["op"])] if "op" in features else ops or [""]
    uses = [Use(str(part.pop("op", names[0])), whole | part, mode) for part in parts.values()]
    return uses or [Use(name, features, mode) for name in names]
