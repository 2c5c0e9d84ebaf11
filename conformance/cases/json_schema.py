"""Derives the JSON Schema of case files, for editors, from the schema and the operations."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from conformance.cases.load.data import SOURCES
from conformance.cases.syntax.schema import (
    PREFIX,
    SCALAR_TYPES,
    TENSOR_SECTIONS,
    TENSOR_TYPES,
    CaseSpec,
)
from conformance.cases.variations import VARIATIONS
from conformance.model import Storage
from conformance.ops import OPERATIONS, Op
from conformance.ops.framework.params import Param

Json: TypeAlias = dict[str, Any]

MATRIX_REFERENCE: Json = {"type": "string", "pattern": r"^\$"}
NAME: Json = {"type": ["string", "number", "boolean"]}
ARGUMENTS: Json = {"type": ["array", "object", "string"]}


def json_schema() -> Json:
    case = CaseSpec.model_json_schema()
    models: Json = case.pop("$defs") | {"CaseSpec": case}
    loose = _loose_keys()
    for model in models.values():
        properties = model.get("properties", {})
        for key, written in properties.items():
            if key in TENSOR_SECTIONS:
                is_graph = "operations" in properties
                written = _tensors(written["additionalProperties"]) if is_graph else ARGUMENTS
            properties[key] = _or_reference(loose.get(key, written))
        if "op" in properties:
            model["allOf"] = [{"$ref": "#/$defs/ParamsOfOp"}]
    models["ParamsOfOp"] = {"allOf": [_params(op) for _, op in sorted(OPERATIONS.items())]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "A case file of nnapi-conformance",
        "type": "object",
        "properties": {
            "cases": {"type": "array", "items": {"$ref": "#/$defs/CaseSpec"}},
            "definitions": {"description": "Anything, as a place for YAML anchors."},
        },
        "required": ["cases"],
        "additionalProperties": False,
        "$defs": models,
    }


def _loose_keys() -> Json:
    """Describes the keys whose validators accept more than their Python type says."""
    variation = _or_reference(_words(VARIATIONS))
    types = [*map(str, TENSOR_TYPES.values()), *map(str, SCALAR_TYPES.values())]
    size = _or_reference({"type": "integer", "minimum": 0})
    limit = _or_reference({"type": "number", "minimum": 0})
    data = {"propertyNames": {"enum": list(SOURCES)}, "minProperties": 1, "maxProperties": 1}
    numbers = {"type": "array", "items": _or_reference({"type": "number"})}
    tolerance = {"properties": {"atol": limit, "rtol": limit}, "additionalProperties": False}
    return {
        "name": NAME,
        "id": NAME,
        "tags": _one_or_more(NAME),
        "tagged": {"type": "object", "additionalProperties": _one_or_more({"type": "string"})},
        "op": _words(sorted(OPERATIONS), prefixed=True),
        "type": _words(types, [*TENSOR_TYPES, *SCALAR_TYPES], prefixed=True),
        "shape": {"anyOf": [{"type": "array", "items": size}, _words(["unknown"])]},
        "channel_scales": {"anyOf": [numbers, {"type": "object", **data}]},
        "sparse": {"anyOf": [{"type": "boolean"}, {"type": "array", "items": size}]},
        "storage": _words(Storage),
        "data": data,
        "expect": data,
        "operations": {"type": "array", "items": _or_reference({"$ref": "#/$defs/OperationSpec"})},
        "subgraphs": {
            "type": "object",
            "additionalProperties": _or_reference({"$ref": "#/$defs/GraphSpec"}),
        },
        "tolerance": {"anyOf": [_words(["bounds", "cts"]), {"type": "object", **tolerance}]},
        "matrix": {"type": "object", "additionalProperties": {"type": "array", "minItems": 1}},
        "variations": _one_or_more(_one_or_more(variation)),
    }


def _or_reference(schema: Json) -> Json:
    """Allows a matrix reference, such as `$stride`, in the place of the value."""
    return {"anyOf": [schema, MATRIX_REFERENCE]}


def _one_or_more(item: Json) -> Json:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _tensors(tensor: Json) -> Json:
    declaration = {"anyOf": [tensor, {"type": "null"}, MATRIX_REFERENCE]}
    by_name = {"type": "object", "additionalProperties": declaration}
    return {"anyOf": [by_name, {"type": "array", "items": {"type": "string"}}]}


def _words(usual: Iterable[str], every: Iterable[str] = (), *, prefixed: bool = False) -> Json:
    """Offers the usual spellings for completion, and accepts `every` one in any letter case."""

    def any_case(word: str) -> str:
        return "".join(f"[{c.upper()}{c.lower()}]" if c.isalpha() else c for c in word)

    offered = list(dict.fromkeys(map(str, usual)))
    prefix = f"({any_case(PREFIX)})?" if prefixed else ""
    pattern = f"^{prefix}({'|'.join(map(any_case, [*every] or offered))})$"
    return {"anyOf": [{"enum": offered}, {"type": "string", "pattern": pattern}]}


def _params(op: type[Op]) -> Json:
    params = {
        slot.name: {"description": slot.help} for slot in op.input_slots if isinstance(slot, Param)
    }
    return {
        "if": {"properties": {"op": {"const": op.name}}, "required": ["op"]},
        "then": {"properties": {"params": {"properties": params, "additionalProperties": False}}},
    }
