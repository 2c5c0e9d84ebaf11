"""Reads the user's model and input files."""

import importlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from conformance import limits
from conformance.errors import UsageError
from conformance.formats.errors import FormatError
from conformance.formats.network import Network
from conformance.model import Array
from conformance.phrases import one_of
from conformance.targets.protocol import NEWEST_FEATURE_LEVEL

READERS = {".tflite": "tflite", ".lite": "tflite", ".onnx": "onnx", ".prototxt": "onnx"}
"""By a file's ending, the package in `formats` whose `read_network` reads it."""


class UsersModel:
    """`inputs` has a .npy file by the input's name. Whatever can't be read is a UsageError."""

    def __init__(self, path: Path, inputs: Mapping[str, str], seed: int) -> None:
        if not path.exists():
            raise UsageError(f"{path}: no such file")
        if path.suffix.lower() not in READERS:
            raise UsageError(f"{path}: a model is a file that ends in {one_of(READERS)}")
        self.name = path.name.encode(errors="replace").decode()
        self._path, self._seed = path, seed
        self._inputs = {name: _read_array(file) for name, file in inputs.items()}
        self._networks: dict[int, Network] = {}
        self.lowered(NEWEST_FEATURE_LEVEL)  # A mistake shows before any phone is opened.

    def lowered(self, level: int) -> Network:
        reader = importlib.import_module(
            f"conformance.formats.{READERS[self._path.suffix.lower()]}"
        )
        if level not in self._networks:
            try:
                self._networks[level] = reader.read_network(
                    self._path, self._inputs, feature_level=level, seed=self._seed
                )
            except FormatError as error:
                raise UsageError(f"{self._path}: {error}") from None
        return self._networks[level]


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
