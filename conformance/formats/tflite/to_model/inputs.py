"""Gives values to a TFLite model's inputs and states."""

import math
from collections.abc import Mapping

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.tflite.flatbuffer import NUMBER_TYPES, Subgraph, Tensor
from conformance.model import Array, format_shape
from conformance.ops.random.rng import stream_key, unit_uniform

WORKING_BYTES = 32
"""The memory that one element needs while it is generated and while the reference uses it."""


def input_values(main: Subgraph, given: Mapping[str, Array], seed: int) -> dict[int, Array]:
    """Returns the given or a random value for each input of the model, by its tensor's index."""
    tensors = {index: main.tensors[index] for index in main.inputs}
    names = [tensor.name for tensor in tensors.values()]
    for name in given.keys() - names:
        raise FormatError(f"the model has no input called {name}; it has {', '.join(names)}")
    return {
        index: _checked_input(tensor, given[tensor.name])
        if tensor.name in given
        else random_value(tensor, seed)
        for index, tensor in tensors.items()
    }


def _checked_input(tensor: Tensor, value: Array) -> Array:
    signature = tensor.signature or tensor.shape
    fits = value.ndim == len(signature) and all(
        size == declared or (declared == -1 and size)
        for size, declared in zip(value.shape, signature, strict=True)
    )
    if not fits or value.dtype.name != tensor.type:
        wanted, got = f"{tensor.type} {format_shape(signature)}", format_shape(value.shape)
        raise FormatError(f"the input {tensor.name} must be {wanted}, not {value.dtype.name} {got}")
    return value.astype(tensor.dtype)


def random_value(tensor: Tensor, seed: int) -> Array:
    """Returns floats from -1 to 1, any quantized values, or 0s and 1s for what may be indices."""
    if tensor.type not in NUMBER_TYPES:
        return np.zeros(0, np.uint8)  # No operand has such a type, so no layer's graph reads it.
    numbers = unit_uniform(stream_key(tensor.name, seed), np.arange(_size(tensor)))
    if tensor.dtype.kind in "fc":
        numbers = 2 * numbers - 1
    elif tensor.dtype.kind in "iu" and tensor.dtype.itemsize <= 2:
        numbers = np.floor(numbers * 256**tensor.dtype.itemsize) + np.iinfo(tensor.dtype).min
    else:
        numbers = numbers.round()
    return numbers.astype(tensor.dtype).reshape(tensor.shape)


def current_state(tensor: Tensor) -> Array:
    return initial_state(tensor) if tensor.state is None else tensor.state


def initial_state(tensor: Tensor) -> Array:
    """Returns the value that a variable tensor has before the first run, which stands for zero."""
    if tensor.type not in NUMBER_TYPES:
        return np.zeros(0)
    zero_point = np.array(tensor.quantization.zero_points[:1] or 0).astype(tensor.dtype)
    return np.resize(zero_point, _size(tensor)).reshape(tensor.shape)


def _size(tensor: Tensor) -> int:
    subject = f"the memory for {tensor.name}, of shape {format_shape(tensor.shape)},"
    limits.CASE_BYTES.check(math.prod(filter(None, tensor.shape)) * WORKING_BYTES, subject)
    return math.prod(tensor.shape)
