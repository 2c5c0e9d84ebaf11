"""Makes up the inputs that the user doesn't give, so that the model does its usual work."""

import math
import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from conformance import limits
from conformance.formats.errors import FormatError
from conformance.formats.signature import Port
from conformance.model import Array, Shape, format_shape
from conformance.ops.random.rng import stream_key, unit_uniform

LENGTHS = (16, 64, 512, 4096, 1)
SIDES = (64, 224, 256, 32, 1)
"""The sizes to try, in order, for the open length of a sequence and the open sides of an image."""
WORKING_BYTES = 32
"""The memory that one element needs while it is generated."""
SAMPLE_RATE = 16_000
COLOURS = 3


class DefaultInputs:
    """DefaultInputs complete the `known` values of a call. The `states` start as zeros.

    Open dimensions agree with the known values. Otherwise the batch is 1, a cache of past tokens
    starts empty, and any other is `size`.
    """

    def __init__(
        self, ports: Sequence[Port], known: Mapping[str, Array], states: Collection[str], size: int
    ) -> None:
        self._ports, self._known, self._states = ports, known, states
        self._named: dict[str, int] = {}
        for port in ports:
            shape = known[port.name].shape if port.name in known else ()
            for axis, each in enumerate(shape if port.dimensions else ()):
                self._named.setdefault(_key(port, axis), each)
        batched = [port for port in ports if len(port.dimensions or ()) > 1]
        self._batches = {_key(port, 0) for port in batched if port.name not in states}
        self._has_batch = bool(batched)
        self._batch = next((self._named[it] for it in sorted(self._batches & {*self._named})), 1)
        self._past = next((each for key, each in self._named.items() if _is_past(key)), 0)
        self._size = size

    def completed(self, seed: int, number: int) -> dict[str, Array]:
        """Returns every input by its tensor's name, for the call of this `number`, from 0."""
        shapes = list(map(self.shape, self._ports))
        length = next((shape[1] for shape in shapes if len(shape) > 1), 1)
        values = {}
        for port, shape in zip(self._ports, shapes, strict=True):
            if port.name in self._known:
                values[port.tensor] = self._known[port.name]
                continue
            subject = f"the memory for {port.name}, of shape {format_shape(shape)},"
            limits.CASE_BYTES.check(math.prod(filter(None, shape)) * WORKING_BYTES, subject)
            if port.name in self._states:
                values[port.tensor] = np.full(shape, port.zero_point, port.dtype)
            else:
                values[port.tensor] = _made_up(port, shape, seed, number, length, self._past)
        return values

    def shape(self, port: Port) -> Shape:
        if port.name in self._known:
            return self._known[port.name].shape
        if port.dimensions is None:
            raise FormatError(f"the input {port.name} has no declared shape; give it with --input")
        return tuple(
            each if isinstance(each, int) else self._open(port, axis)
            for axis, each in enumerate(port.dimensions)
        )

    def _open(self, port: Port, axis: int) -> int:
        key, dimensions = _key(port, axis), port.dimensions or ()
        if _is_past(key):
            return self._past
        if re.search("past|total", key, re.I):  # It is the past and the new tokens together.
            return self._past + self._size
        if key in self._named and not (port.name in self._states and key.startswith("?")):
            return self._named[key]
        is_batch = key in self._batches or "batch" in key.lower() or port.name in self._states
        if is_batch or (axis == 0 and self._has_batch):
            return self._batch
        is_open_image = len(dimensions) == 4 and all(isinstance(it, str) for it in dimensions[1:])
        if "channel" in key.lower() or (is_open_image and axis == 1 and key.startswith("?")):
            return COLOURS
        return self._size


def _key(port: Port, axis: int) -> str:
    """Names a dimension. Those without a name are alike if their rank and axis are."""
    dimensions = port.dimensions or ()
    name = dimensions[axis]
    return f"?{axis}/{len(dimensions)}" if name == "?" else str(name)


def _is_past(key: str) -> bool:
    return key.lower().startswith("past") and "+" not in key


def sizes_to_try(
    ports: Sequence[Port], known: Mapping[str, Array], states: Collection[str]
) -> Sequence[int]:
    """Returns the sizes for `DefaultInputs`, or only one if it makes no difference."""
    missing = [port for port in ports if port.name not in known]
    one, two = (DefaultInputs(ports, known, states, size) for size in (1, 2))
    free = [np.not_equal(one.shape(port), two.shape(port)).sum() for port in missing]
    return (1,) if not any(free) else SIDES if max(free) > 1 else LENGTHS


def _made_up(port: Port, shape: Shape, seed: int, number: int, length: int, past: int) -> Array:
    """Returns values that suit an input's name, for a sequence of `length` after `past` tokens."""
    if port.dtype.kind == "O":
        raise FormatError(f"the input {port.name} doesn't hold numbers, so it can't be checked")
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", port.name).lower()))
    steps = np.arange(shape[-1]) if shape else np.array(0)
    is_integer, size = port.dtype.kind in "iu" and not port.scale, math.prod(shape)
    low, high = port.usable or _usual_range(port)
    if high - low == 1 and is_integer:
        values = np.array(low)
    elif words & {"mask", "masks"} and not port.scale and (is_integer or len(shape) <= 2):
        values = steps < steps.size - steps.size // 4  # The last quarter is padding.
    elif is_integer and words & {"position", "positions", "pos"}:
        values = np.minimum(steps + past, high - 1 if high > 2 else np.inf)
    elif is_integer and words & {"length", "lengths", "len", "lens"} and len(shape) < 2:
        values = np.array(length)
    elif is_integer and words & {"sr", "rate"} and size == 1:
        values = np.array(SAMPLE_RATE)
    elif words & {"scale", "scales", "speed", "temperature"} and size <= 4 and not port.scale:
        values = np.array(1)
    elif is_switch(port):
        values = np.array(number % 2)
    elif port.dtype == bool and "cache" in words:
        values = np.array(past > 0)
    else:
        key = stream_key(f"{port.tensor}/{number}" if number else port.tensor, seed)
        values = (low + (high - low) * unit_uniform(key, np.arange(size))).reshape(shape)
        values = np.floor(values) if port.dtype.kind in "iub" else values
    return np.array(np.broadcast_to(values, shape).astype(port.dtype), order="C")


def is_switch(port: Port) -> bool:
    """Whether it is one bool, which may choose a branch, so that both values are worth a call."""
    return port.dtype == bool and port.dimensions in ((), (1,)) and "cache" not in port.name.lower()


def _usual_range(port: Port) -> tuple[float, float]:
    """Returns -1 to 1 for floats, any quantized value, or 0 and 1 for what may be indices."""
    if port.dtype.kind in "iu" and port.dtype.itemsize <= 2:
        return np.iinfo(port.dtype).min, np.iinfo(port.dtype).max + 1
    return (0, 2) if port.dtype.kind in "iub" else (-1, 1)
