"""TFLite models, in and out. This needs the `litert` extra.

    bytes <-> decoding, encoding <-> `Subgraph`s <-> lowering, raising <-> NNAPI's graphs

Both directions read the table in `mapping.py`, and have rewrites for what it can't say.
"""

from conformance.formats.tflite.importing import read_cases, read_network

__all__ = ["read_cases", "read_network"]
