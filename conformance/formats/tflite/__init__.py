"""TFLite models, in and out. This needs the `litert` extra.

    bytes <-> decoding, encoding <-> `Subgraph`s <-> importing, exporting <-> NNAPI's graphs

Both directions read the table in `mapping.py`, and have rewrites for what it can't say.
"""

from conformance.formats.tflite.exporting import model_bytes
from conformance.formats.tflite.importing import read_cases, read_network

__all__ = ["model_bytes", "read_cases", "read_network"]
