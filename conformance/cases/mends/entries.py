"""Finds the mend for a mistake from what an entry has at the mistake's place."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from conformance.cases.load.data import SOURCES
from conformance.cases.mends import names
from conformance.cases.syntax.schema import PREFIX, SECTIONS, TENSOR_SECTIONS, CaseSpec
from conformance.graphs.errors import FieldError, KeyPath, written
from conformance.ops import OPERATIONS
from conformance.ops.framework.params import Param

_TENSOR_KEYS = {key for name in TENSOR_SECTIONS for key in SECTIONS[name].model_fields}


class _Place(NamedTuple):
    """A _Place is a mistake's path, with each value along it. The first of those is the entry."""

    path: KeyPath
    values: list[Any]

    @property
    def value(self) -> Any:
        return self.values[-1]

    @property
    def key(self) -> str:
        """The innermost key of a mapping."""
        return next((step for step in reversed(self.path) if isinstance(step, str)), "")

    def step(self, back: int) -> object:
        return self.path[-back] if len(self.path) >= back else None

    @property
    def parameters(self) -> Collection[str]:
        """The parameters of the innermost operation."""
        ops = (each["op"] for each in self.values[::-1] if isinstance(each, dict) and "op" in each)
        op = OPERATIONS.get(str(next(ops, "")).upper().removeprefix(PREFIX))
        return [slot.name for slot in op.input_slots if isinstance(slot, Param)] if op else ()


def mended(error: FieldError, entry: object) -> str:
    """Returns an error's message, with the mend where the mistake is a known one."""
    message, values = str(error), [entry]
    try:
        for step in error.path:
            values.append(values[-1][step])  # type: ignore[index]
    except (KeyError, IndexError, TypeError):
        return message
    place = _Place(error.path, values)
    is_unknown = message.startswith("unknown ") or message.endswith("has no parameters")
    if error.at_key:
        mend = _of_key(place) if is_unknown else ""
    else:
        mend = _of_reference(place, message) or _of_value(place, message)
    if not mend:
        return message
    return f"{message.partition('; ')[0] if is_unknown else message}; {mend}"


def _by_name(table: Mapping[str, str], name: object, valid: Collection[str] = ()) -> str:
    ours = table.get(str(name).lower(), "")
    if " " in ours:
        return ours
    return f"did you mean {ours}?" if ours and (not valid or ours in valid) else ""


def _of_key(place: _Place) -> str:
    """Mends an unknown key."""
    key, value = place.key, place.value
    if re.search(r"\w:\S", key):
        return "put a space after the colon"
    if place.step(2) == "params":
        valid = place.parameters
        ours = _by_name(names.PARAMETERS, key, valid) if valid else ""
        return ours or _by_name(names.NO_PARAMETERS, key)
    if place.step(2) in ("data", "expect"):
        is_wrapped = isinstance(value, list) and key.lower() not in names.DATA_WORDS
        bare = f"write the values directly, as in `{place.step(2)}: {written(value)}`"
        is_typo = any(len(set(key) ^ set(each)) < 2 for each in SOURCES)
        return _by_name(names.DATA_WORDS, key) or bare * (is_wrapped and not is_typo)
    if place.step(3) in TENSOR_SECTIONS:
        if key in SOURCES:
            return f"write `data: {{{key}: {written(value)}}}`"
        return _by_name(names.TENSOR_KEYS, key, SECTIONS[str(place.step(3))].model_fields)
    if key in place.parameters or names.PARAMETERS.get(key) in place.parameters:
        return f"write it under `params`, as in `params: {{{key}: {written(value)}}}`"
    if place.step(3) == "operations":
        return _by_name(names.OPERATION_KEYS, key)
    is_tensor = isinstance(value, dict) and bool(value) and value.keys() <= _TENSOR_KEYS
    is_section = any(key.startswith(each[:5]) for each in TENSOR_SECTIONS)
    misplaced = "if it is a tensor, indent it below `inputs` or `constants`"
    mend = _by_name(names.CASE_KEYS, key, CaseSpec.model_fields)
    return mend or misplaced * (is_tensor and not is_section)


def _of_reference(place: _Place, message: str) -> str:
    """Mends a matrix reference that lacks its `$`, or its matrix."""
    entry, value = place.values[0], place.value
    matrix = entry.get("matrix") if isinstance(entry, dict) else None
    for word in value if isinstance(value, list) else [value]:
        if not isinstance(word, str) or place.path[:1] in (("matrix",), ("name",)):
            continue
        if word.startswith("$") and matrix is None:
            return f"{word} needs a list, as in `matrix: {{{word[1:]}: [1, 2]}}`"
        if message.startswith("unknown matrix list") and re.search(r"[-+*/]", word):
            return "a reference can't be computed with, so list the results in the matrix"
        if (
            isinstance(matrix, dict)
            and word in matrix
            and re.search(rf"\b{re.escape(word)}\b", message)
        ):
            return f"for the matrix's value, write ${word}"
    return ""


def _of_value(place: _Place, message: str) -> str:
    """Mends a value, by its key."""
    key, value = place.key, place.value
    if message.startswith("unknown "):
        return _of_name(message.split()[1], value)
    if place.step(1) in TENSOR_SECTIONS and place.step(3) != "operations":
        example = "{y: {expect: [1, 2]}}" if key == "outputs" else "{x: {data: [1, 2]}}"
        return f"name each tensor, as in `{key}: {example}`" * ("a mapping" in message)
    if place.step(2) in TENSOR_SECTIONS and "a mapping" in message:
        return _of_tensor(str(place.step(2)), key, value)
    if place.step(2) == "params":
        is_other = message.startswith("activation must be") and isinstance(value, str)
        return "any other is an operation of its own, under `operations`" * is_other
    if "which holds stored integers" in message:
        return "a real number is stored as round(number / scale) + zero_point"
    if message.startswith(("expected a number", "scale must be")):
        return _of_number(key, value)
    if key == "shape" and message.startswith("a shape is"):
        return _of_shape(value)
    if isinstance(value, dict) and place.step(2) in TENSOR_SECTIONS:
        return _of_quantization(value, message)
    if key == "tolerance" and type(value) in (int, float) and value >= 0:
        return f"write {{atol: {written(value)}, rtol: {written(value)}}}"
    if key == "op" and isinstance(value, list):
        return f"for a case of each, write `op: $op` and `matrix: {{op: {written(value)}}}`"
    if key == "operations" and "must be" in message:
        return "write each as `- {op: ABS, inputs: [x], outputs: [y]}`"
    return ""


def _of_name(noun: str, value: object) -> str:
    if noun == "op":
        return _by_name(names.OPS, str(value).replace("_", ""))
    if noun == "tensor" and type(value) in (int, float):
        return f"declare it under `constants`, as in `k: {{data: [{written(value)}]}}`, and use k"
    return _by_name({"type": names.TYPES, "variation": names.VARIATIONS}.get(noun, {}), value)


def _of_tensor(section: str, name: str, value: object) -> str:
    if name in _TENSOR_KEYS:
        return (
            f"put it below a tensor's name, as in `{section}: {{x: {{{name}: {written(value)}}}}}`"
        )
    key = "expect" if section == "outputs" else "data"
    values = value if isinstance(value, list) else [value]
    return f"write `{name}: {{{key}: {written(values)}}}`" * (not isinstance(value, str))


def _of_quantization(tensor: Mapping[str, object], message: str) -> str:
    if "must have no scale" in message and "type" not in tensor:
        return "to quantize it, add `type: quant8_asymm`"
    if "positive scale" in message and "scale" not in tensor:
        return "add one, as in `scale: 0.5`"
    is_negative = "zero point from 0 to 255, not -" in message
    return "the signed type is quant8_asymm_signed" * is_negative


def _of_number(key: str, value: object) -> str:
    """Mends what stands where a number should."""
    if isinstance(value, bool):
        return "for true and false, add `type: bool`"
    if key == "scale" and isinstance(value, list):
        return "a scale for each channel goes in `channel_scales`"
    if not isinstance(value, str):
        return ""
    if value.lower().endswith(".npy"):
        return f"write {{file: {value}}}"
    if quotient := re.fullmatch(r"(-?\d+\.?\d*) */ *([1-9]\d*\.?\d*)", value):
        return f"nothing is computed, so write {float(quotient[1]) / float(quotient[2]):.8g}"
    numbers = re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", value)
    if numbers and not re.search(r"[^-\d.,;ef()\[\]\s]", value):
        return f"write {numbers[0] if len(numbers) == 1 else '[' + ', '.join(numbers) + ']'}"
    return _by_name(names.DATA_WORDS, value)


def _of_shape(value: object) -> str:
    if isinstance(value, list):
        is_open = any(each in (-1, None, "?") or isinstance(each, str) for each in value)
        return "give the real size, or 0 beside `data` to hide it from the driver" * is_open
    sizes = re.findall(r"\d+", str(value))
    if re.fullmatch(r"\(\d+", str(value)):  # YAML ended the value at the first comma.
        return "use square brackets"
    return f"write [{', '.join(sizes)}]" if sizes and not isinstance(value, dict | float) else ""
