"""Reads the user's model and input files."""

import importlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numpy as np

from conformance import limits
from conformance.errors import UsageError
from conformance.formats.errors import FormatError
from conformance.formats.network import Network
from conformance.model import Array
from conformance.phrases import one_of
from conformance.search.checking.options import CheckOptions

READERS = {".tflite": "tflite", ".lite": "tflite", ".onnx": "onnx", ".prototxt": "onnx"}
"""By a file's ending, the package in `formats` whose `read_network` reads it."""


def network_reader(options: CheckOptions) -> Callable[[int], Network]:
    """Gives the model as it is lowered for a feature level. Raises UsageError."""
    path = Path(options.model)
    if not path.exists():
        raise UsageError(f"{path}: no such file")
    if path.suffix.lower() not in READERS:
        raise UsageError(f"{path}: a model is a file that ends in {one_of(READERS)}")
    package = importlib.import_module(f"conformance.formats.{READERS[path.suffix.lower()]}")
    inputs = {name: _read_array(file) for name, file in options.inputs.items()}

    @cache
    def read(level: int) -> Network:
        try:
            network: Network = package.read_network(
                path, inputs, feature_level=level, seed=options.run.seed
            )
        except FormatError as error:
            raise UsageError(f"{path}: {error}") from None
        return network

    return read


def _read_array(file: str) -> Array:
    try:
        mapped = np.lib.format.open_memmap(file, mode="r")
    except OSError as error:
        raise UsageError(f"can't read {file}: {error.strerror or error}") from None
    except Exception as error:  # numpy's header parser raises errors of many kinds.
        advice = "write it with numpy.save"
        raise UsageError(f"{file} isn't a whole .npy file of numbers ({error}); {advice}") from None
    limits.CASE_BYTES.check(mapped.nbytes, file)
    return np.array(mapped, mapped.dtype.newbyteorder("="), order="C")
