"""Makes a tensor's `data` or `expect` from a list, a .npy file or a generator such as `fill`."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from conformance import limits
from conformance.graphs.errors import FieldError, quoted, unknown
from conformance.graphs.values import checked_cast, exact_numbers
from conformance.model import Array, Operand, OperandType, Shape, format_shape, shapes_agree
from conformance.ops.random.rng import stream_key, unit_uniform
from conformance.phrases import counted

# JSON and Python write these. YAML's own `.inf` and `.nan` are numbers already.
NUMBER_WORDS = {"nan": math.nan, "inf": math.inf, "infinity": math.inf}
NUMBER_WORDS |= {f"-{word}": -value for word, value in NUMBER_WORDS.items()}
FLOAT_RANGES = {np.dtype("f2"): (-65504, 65504), np.dtype("f4"): (-(2**53), 2**53)}
"""Nothing in these overflows, and no whole number is rounded on its way through float64."""
CHUNK = 2**18
"""This many elements are made at a time, so that a large tensor never exists in float64."""

OnRead: TypeAlias = Callable[[Path], None]
"""An OnRead function is told of each .npy file before it is read."""


class DataSource:
    """Makes one case's arrays within the byte limit. `identity` seeds its random data."""

    def __init__(
        self, folder: Path, seed: int, *identity: object, on_read: OnRead | None = None
    ) -> None:
        self.seed = seed
        self._on_read = on_read
        self._folder = folder
        self._identity = identity
        self._bytes = 0
        self._limit = limits.CASE_BYTES.value

    def data(self, spec: object, operand: Operand, graph: str, *, any_size: bool) -> Array:
        """Returns an operand's values. `any_size` keeps a wrong count, for NNAPI to refuse."""
        if spec is None:
            spec = {"uniform": _default_interval(operand.type)}
        values = self._values(spec, operand, graph)
        try:
            return _shaped(values, operand.shape)
        except FieldError:
            if any_size and values.size != math.prod(operand.shape or ()):
                return values
            raise

    def expectation(self, spec: object, operand: Operand, real_shape: Shape | None) -> Array:
        """Returns an output's expected values, shaped as written if `real_shape` is None."""
        if real_shape is not None and 0 in real_shape and isinstance(spec, dict):
            return np.empty(real_shape, operand.type.dtype)
        shape = operand.shape if real_shape is None else real_shape
        values = self._values(spec, operand._replace(shape=shape), "expect")
        if real_shape is None:
            return values
        if values.size == math.prod(real_shape) and values.ndim <= 1:
            return values.reshape(real_shape)
        if values.shape != real_shape:
            raise _shape_error(values, real_shape)
        return values

    def _values(self, spec: object, operand: Operand, scope: str) -> Array:
        if not isinstance(spec, dict):
            if _plainly_fits(spec, operand.type):
                return np.array(spec, operand.type.dtype)
            return checked_cast(_parse_literal(spec, operand.type), operand.type)
        if len(spec) != 1:
            raise FieldError(f"expected a list, or exactly one of {', '.join(SOURCES)}")
        ((source, argument),) = spec.items()
        if source not in SOURCES:
            raise FieldError(unknown("kind of data", source, SOURCES), source, at_key=True)
        try:
            if source == "file":
                return self._read(argument, operand)
            return self._generate(source, argument, operand, scope)
        except FieldError as error:
            raise FieldError(f"{source}: {error}", source, *error.path) from None

    def _generate(self, source: str, argument: object, operand: Operand, scope: str) -> Array:
        key = stream_key(self.seed, *self._identity, scope, operand.name)
        series = GENERATORS[source](argument, operand.type, key)
        shape = operand.shape
        if shape is None and series.length:
            shape = (series.length,)
        if shape is None or 0 in shape:
            raise FieldError(f"{operand.name} needs a full `shape`, or its values as a list")
        self._reserve(operand, shape)
        return _materialize(series, operand.type, shape)

    def _read(self, name: object, operand: Operand) -> Array:
        path = self._folder / str(name)
        if self._on_read:
            self._on_read(path)
        try:
            mapped = np.lib.format.open_memmap(path, mode="r")
        except OSError as error:
            raise FieldError(f"can't read {name}: {error.strerror}") from None
        except Exception as error:  # numpy's header parser raises errors of many kinds.
            raise FieldError(f"{name} isn't a .npy file of numbers: {error}") from None
        if mapped.dtype.kind not in "biuf":
            raise FieldError(f"{name} must hold real numbers, not {mapped.dtype}")
        self._reserve(operand, mapped.shape)
        return checked_cast(np.asarray(mapped), operand.type)

    def _reserve(self, operand: Operand, shape: Shape) -> None:
        self._bytes += operand.byte_size(shape)
        if self._bytes > self._limit:
            limits.CASE_BYTES.check(self._bytes, "the size of the case's tensors")


def _shaped(values: Array, declared: Shape | None) -> Array:
    if declared is None and not values.ndim:
        raise FieldError("a tensor's data is a list, or `{fill: VALUE}` beside a shape")
    if shapes_agree(declared, values.shape):
        return values
    assert declared is not None
    known = math.prod(size for size in declared if size)
    if values.ndim <= 1 and declared.count(0) == 1 and values.size % known == 0:
        return values.reshape([size or values.size // known for size in declared])
    if values.ndim <= 1 and values.size == math.prod(declared):
        return values.reshape(declared)
    raise _shape_error(values, declared)


def _shape_error(values: Array, shape: Shape) -> FieldError:
    if values.ndim > 1:
        nesting = format_shape(values.shape)
        return FieldError(f"the values are nested as {nesting}, but the shape is {list(shape)}")
    if 0 in shape and values.size:
        return FieldError(f"{values.size} values don't settle the shape {list(shape)}; nest them")
    hint = "" if values.ndim else "; `{fill: VALUE}` repeats one"
    wanted = counted(math.prod(shape), "value")
    return FieldError(f"shape {list(shape)} takes {wanted}, not {values.size}{hint}")


class Series(NamedTuple):
    """A Series gives values by flat position. `length` is its size where no shape is given."""

    at: Callable[[Array], Array]
    length: int | None = None


Generator: TypeAlias = Callable[[object, OperandType, int], Series]
"""Takes its argument in the file, the tensor's type and the key of its random stream."""


def _plainly_fits(value: object, type_: OperandType) -> bool:
    """Whether this is a number or a flat list that the type holds. Most data is, and is short."""
    items: list[Any] = value if isinstance(value, list) else [value]
    kinds = set(map(type, items))
    if type_.dtype.kind == "b" or not kinds:
        return kinds == {bool}
    if not kinds <= ({int, float} if type_.is_float else {int}):
        return False
    least, most = FLOAT_RANGES.get(type_.dtype) or type_.integer_range
    return bool(least <= min(items) and max(items) <= most)


def _parse_literal(value: object, type_: OperandType) -> Array:
    """Reads a value or a nested list into an array that holds its numbers exactly."""
    if set(map(type, value if isinstance(value, list) else [value])) <= {int, float}:
        return exact_numbers(value, type_)
    items = np.array(value, object)
    numbers = np.empty(items.shape, object)
    flat = numbers.reshape(-1)
    for position, item in enumerate(items.reshape(-1)):
        if isinstance(item, str):
            item = NUMBER_WORDS.get(item.lower(), item)
        if type(item) not in (int, float) and not (type(item) is bool and type_.dtype.kind == "b"):
            path = map(int, np.unravel_index(position, items.shape))
            if isinstance(item, list):
                raise FieldError("nested lists must all have the same length and depth", *path)
            wanted = "true or false" if type_.dtype.kind == "b" else "a number"
            raise FieldError(f"expected {wanted}, not {quoted(item)}", *path)
        flat[position] = item
    return exact_numbers(numbers, type_)


def _numbers(argument: object, type_: OperandType, counts: tuple[int, ...], usage: str) -> Array:
    numbers = _parse_literal(argument, type_)
    if numbers.ndim != 1 or not numbers.size or (counts and numbers.size not in counts):
        raise FieldError(f"expected {usage}, not {quoted(argument)}")
    if counts and not np.isfinite(numbers.astype(np.float64)).all():
        raise FieldError(f"expected finite numbers, not {quoted(argument)}")
    return numbers


def _interval(argument: object, type_: OperandType) -> Array:
    ends = _numbers(argument, type_, (2,), "[LOW, HIGH]")
    if ends[0] > ends[1]:
        raise FieldError(f"LOW must not be above HIGH in {quoted(argument)}")
    checked_cast(ends, type_)
    return ends


def fill(argument: object, type_: OperandType, _key: int) -> Series:
    value = _parse_literal(argument, type_)
    if value.ndim:
        raise FieldError(f"expected one value, not {quoted(argument)}")
    return Series(lambda positions: np.full(positions.shape, value, value.dtype))


def range_(argument: object, type_: OperandType, _key: int) -> Series:
    usage = "[START, STOP] or [START, STOP, STEP]"
    start, stop, step = (*_numbers(argument, type_, (2, 3), usage).tolist(), 1)[:3]
    steps = (stop - start) / step if step else 0
    # (1.3 - 1) / 0.1 is a hair over 3, but STOP is left out.
    length = math.ceil(min(max(steps, 0), 2**62) - 1e-9)
    if length < 1:
        raise FieldError(f"{quoted(argument)} holds no value; STEP must lead from START to STOP")
    return Series(lambda at: start + exact_numbers(at % length, type_) * step, length)


def repeat(argument: object, type_: OperandType, _key: int) -> Series:
    values = _numbers(argument, type_, (), "a list of values")
    return Series(lambda positions: values[positions % values.size], values.size)


def uniform(argument: object, type_: OperandType, key: int) -> Series:
    if not type_.is_float:
        return integers(argument, type_, key)
    low, high = _interval(argument, type_)
    return Series(lambda positions: low + unit_uniform(key, positions) * (high - low))


def integers(argument: object, type_: OperandType, key: int) -> Series:
    low, high = _interval(argument, type_)
    if low % 1 or high % 1:
        raise FieldError(f"expected whole numbers, not {quoted(argument)}")
    if type_ is OperandType.TENSOR_INT64:
        return Series(partial(_long_integers, int(low), int(high), key))
    return Series(lambda positions: low + np.floor(unit_uniform(key, positions) * (high - low + 1)))


def _long_integers(low: int, high: int, key: int, positions: Array) -> Array:
    """Draws twice for each value, as one float has too few bits to reach every int64."""
    upper, lower = (unit_uniform(key, 2 * positions + half) * 2**48 for half in (0, 1))
    bits = (upper.astype(np.int64).astype(object) << 48) + lower.astype(np.int64).astype(object)
    return np.asarray(low + (bits * (high - low + 1) >> 96))


def choice(argument: object, type_: OperandType, key: int) -> Series:
    values = _numbers(argument, type_, (), "a list of values")
    checked_cast(values, type_)
    return Series(lambda at: values[(unit_uniform(key, at) * values.size).astype(np.intp)])


GENERATORS: dict[str, Generator] = {
    "fill": fill,
    "range": range_,
    "repeat": repeat,
    "uniform": uniform,
    "integers": integers,
    "choice": choice,
}
SOURCES = (*GENERATORS, "file")


def _default_interval(type_: OperandType) -> list[int]:
    """Returns the range of the random values for a tensor that has no `data`."""
    if type_.is_quantized:
        return list(type_.integer_range)
    return {"f": [-1, 1], "b": [0, 1], "i": [-100, 100], "u": [0, 100]}[type_.dtype.kind]


def _materialize(series: Series, type_: OperandType, shape: Shape) -> Array:
    values = np.empty(math.prod(shape), type_.dtype)
    for start in range(0, values.size, CHUNK):
        stop = min(start + CHUNK, values.size)
        values[start:stop] = checked_cast(series.at(np.arange(start, stop)), type_)
    return values.reshape(shape)
