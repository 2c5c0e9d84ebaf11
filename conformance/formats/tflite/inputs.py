"""Values for a model's inputs: the user's, or random ones."""

import math
from collections.abc import Mapping

import numpy as np

from conformance import limits
from conformance.cases.randomness import stream_key, unit_uniform
from conformance.formats.errors import FormatError
from conformance.formats.tflite.subgraph import NUMBER_TYPES, Subgraph, Tensor
from conformance.model import Array, format_shape

WORKING_BYTES = 32
"""For each element, while it is drawn and while the reference computes with it."""


def input_values(main: Subgraph, given: Mapping[str, Array], seed: int) -> dict[int, Array]:
    """By the tensor's index."""
    tensors = {index: main.tensors[index] for index in main.inputs}
    names = [tensor.name for tensor in tensors.values()]
    for name in given.keys() - names:
        raise FormatError(f"the model has no input called {name}; it has {', '.join(names)}")
    return {
        index: _checked(tensor, given[tensor.name]) if tensor.name in given else drawn(tensor, seed)
        for index, tensor in tensors.items()
    }


def _checked(tensor: Tensor, value: Array) -> Array:
    signature = tensor.signature or tensor.shape
    fits = value.ndim == len(signature) and all(
        size == told or (told == -1 and size)
        for size, told in zip(value.shape, signature, strict=True)
    )
    if not fits or value.dtype.name != tensor.type:
        wanted, got = f"{tensor.type} {format_shape(signature)}", format_shape(value.shape)
        raise FormatError(f"the input {tensor.name} must be {wanted}, not {value.dtype.name} {got}")
    return value.astype(tensor.dtype)


def drawn(tensor: Tensor, seed: int) -> Array:
    """Floats lie from -1 to 1 and quantized values anywhere. Others, maybe indices, are 0 or 1."""
    if tensor.type not in NUMBER_TYPES:
        return np.zeros(0, np.uint8)  # No layer with an NNAPI form reads it.
    numbers = unit_uniform(stream_key(tensor.name, seed), np.arange(_size(tensor)))
    if tensor.dtype.kind in "fc":
        numbers = 2 * numbers - 1
    elif tensor.dtype.kind in "iu" and tensor.dtype.itemsize <= 2:
        numbers = np.floor(numbers * 256**tensor.dtype.itemsize) + np.iinfo(tensor.dtype).min
    else:
        numbers = numbers.round()
    return numbers.astype(tensor.dtype).reshape(tensor.shape)


def at_rest(tensor: Tensor) -> Array:
    """A state before the first run."""
    zero_point = np.array(tensor.quantization.zero_points[:1] or 0).astype(tensor.dtype)
    return np.resize(zero_point, _size(tensor)).reshape(tensor.shape)


def _size(tensor: Tensor) -> int:
    subject = f"the memory for {tensor.name}, of shape {format_shape(tensor.shape)},"
    limits.CASE_BYTES.check(math.prod(filter(None, tensor.shape)) * WORKING_BYTES, subject)
    return math.prod(tensor.shape)
