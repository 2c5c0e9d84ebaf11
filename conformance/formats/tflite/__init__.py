"""Converts TFLite models to NNAPI's (`to_model`) and back (`from_model`).

Both directions read the table in `builtins.py`, and have rules for what a table can't say.
`reading.py` and `writing.py` handle the files. The package needs the `litert` extra.
"""

from conformance.formats.tflite.from_model.exporter import model_bytes
from conformance.formats.tflite.repro import write_litert_repro
from conformance.formats.tflite.signatures import read_signatures
from conformance.formats.tflite.to_model.importer import read_cases, read_network

__all__ = [
    "model_bytes",
    "read_cases",
    "read_network",
    "read_signatures",
    "write_litert_repro",
]
