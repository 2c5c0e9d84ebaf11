"""Converts ONNX models and test folders to NNAPI's models. It needs the `onnx` extra.

`importer.py` makes cases from the layers that `trace.py` finds. `converter.py` converts each node,
mostly by one of the `rules/`.
"""

from conformance.formats.errors import requires_extra

with requires_extra("onnx"):
    from conformance.formats.onnx.importer import read_cases
    from conformance.formats.onnx.signatures import read_signatures
    from conformance.formats.onnx.trace import read_network

__all__ = ["read_cases", "read_network", "read_signatures"]
