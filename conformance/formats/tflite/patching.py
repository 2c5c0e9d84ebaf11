"""Changes a few numbers of a .tflite file, in place of the calls by which an app sets it up."""

import struct
from collections.abc import Sequence
from typing import Any

from conformance.formats.tflite.flatbuffer import generated
from conformance.model import Shape

WORD = struct.Struct("<I")
SUBGRAPHS, SIGNATURES = 8, 18
"""The offsets of these fields in the model's table of fields."""


def calling(content: bytes, subgraph: int, shapes: Sequence[Shape]) -> bytes:
    """Returns a file that runs this subgraph by default, on inputs of these shapes.

    No node and no weight changes. The signatures are hidden if LiteRT's two APIs would otherwise
    disagree on the default subgraph, or on the order of its inputs and outputs.
    """
    changed = bytearray(content)
    model = generated.Model.GetRootAs(changed)
    table, main = model._tab, model.Subgraphs(subgraph)
    for at, shape in enumerate(shapes):
        if shape:
            main.Tensors(main.Inputs(at)).ShapeAsNumpy()[:] = shape
    if subgraph:
        first = table.Vector(table.Offset(SUBGRAPHS))
        other = first + WORD.size * subgraph
        for entry, target in ((first, table.Indirect(other)), (other, table.Indirect(first))):
            WORD.pack_into(changed, entry, target - entry)
    if model.SignatureDefsLength() and (subgraph or not _is_in_order(model.SignatureDefs(0), main)):
        WORD.pack_into(changed, table.Vector(table.Offset(SIGNATURES)) - WORD.size, 0)
    return bytes(changed)


def _is_in_order(signature: Any, main: Any) -> bool:
    for side in ("Inputs", "Outputs"):
        named = map(getattr(signature, side), range(getattr(signature, f"{side}Length")()))
        listed = map(getattr(main, side), range(getattr(main, f"{side}Length")()))
        if [each.TensorIndex() for each in named] != list(listed):
            return False
    return not signature.SubgraphIndex()
