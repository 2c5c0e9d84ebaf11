"""Reads ONNX models and test folders."""

from conformance.formats.errors import needing

with needing("onnx"):
    from conformance.formats.onnx.importing import read_cases
    from conformance.formats.onnx.layers import read_network

__all__ = ["read_cases", "read_network"]
