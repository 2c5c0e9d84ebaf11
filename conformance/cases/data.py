"""A tensor's `data` or `expect`, from the file's words to an array of the right shape."""

import math
from pathlib import Path

import numpy as np

from conformance import limits
from conformance.cases.generators import GENERATORS, generate, usual_interval
from conformance.cases.literals import literal, stored
from conformance.cases.mistakes import Problem, unknown
from conformance.cases.randomness import stream_key
from conformance.model import Array, Operand, Shape, format_shape, shapes_agree
from conformance.phrases import counted

SOURCES = (*GENERATORS, "file")


class DataSource:
    """Makes one case's arrays, and refuses them before they pass the byte limit."""

    def __init__(self, folder: Path, seed: int, *identity: object) -> None:
        self.seed = seed
        self._folder = folder
        self._identity = identity
        self._bytes = 0
        self._limit = limits.CASE_BYTES.value

    def data(self, spec: object, operand: Operand, graph: str, *, any_size: bool) -> Array:
        """With `any_size`, values that don't fill the shape are kept, for NNAPI to refuse."""
        if spec is None:
            spec = {"uniform": usual_interval(operand.type)}
        values = self._values(spec, operand, graph)
        try:
            return _shaped(values, operand.shape)
        except Problem:
            if any_size and values.size != math.prod(operand.shape or ()):
                return values
            raise

    def expectation(self, spec: object, operand: Operand, real_shape: Shape | None) -> Array:
        """Where only computing tells the shape, the values stay as they are written."""
        if real_shape is not None and 0 in real_shape and isinstance(spec, dict):
            return np.empty(real_shape, operand.type.dtype)
        shape = operand.shape if real_shape is None else real_shape
        values = self._values(spec, operand._replace(shape=shape), "expect")
        if real_shape is None:
            return values
        if values.size == math.prod(real_shape) and values.ndim <= 1:
            return values.reshape(real_shape)
        if values.shape != real_shape:
            raise _misfit(values, real_shape)
        return values

    def _values(self, spec: object, operand: Operand, scope: str) -> Array:
        if not isinstance(spec, dict):
            return stored(literal(spec, operand.type), operand.type)
        if len(spec) != 1:
            raise Problem(f"expected a list, or exactly one of {', '.join(SOURCES)}")
        ((source, argument),) = spec.items()
        if source not in SOURCES:
            raise Problem(unknown("kind of data", source, SOURCES), source, at_key=True)
        try:
            if source == "file":
                return self._read(argument, operand)
            return self._generate(source, argument, operand, scope)
        except Problem as problem:
            raise Problem(f"{source}: {problem}", source, *problem.path) from None

    def _generate(self, source: str, argument: object, operand: Operand, scope: str) -> Array:
        key = stream_key(self.seed, *self._identity, scope, operand.name)
        series = GENERATORS[source](argument, operand.type, key)
        shape = operand.shape
        if shape is None and series.length:
            shape = (series.length,)
        if shape is None or 0 in shape:
            raise Problem(f"{operand.name} needs a full `shape`, or its values as a list")
        self._reserve(operand, shape)
        return generate(series, operand.type, shape)

    def _read(self, name: object, operand: Operand) -> Array:
        try:
            mapped = np.lib.format.open_memmap(self._folder / str(name), mode="r")
        except OSError as error:
            raise Problem(f"can't read {name}: {error.strerror}") from None
        except Exception as error:  # numpy's header parser raises errors of many kinds.
            raise Problem(f"{name} isn't a .npy file of numbers: {error}") from None
        if mapped.dtype.kind not in "biuf":
            raise Problem(f"{name} must hold real numbers, not {mapped.dtype}")
        self._reserve(operand, mapped.shape)
        return stored(np.asarray(mapped), operand.type)

    def _reserve(self, operand: Operand, shape: Shape) -> None:
        self._bytes += operand.byte_size(shape)
        if self._bytes > self._limit:
            limits.CASE_BYTES.check(self._bytes, "the size of the case's tensors")


def _shaped(values: Array, declared: Shape | None) -> Array:
    if declared is None and not values.ndim:
        raise Problem("a tensor's data is a list, or `{fill: VALUE}` beside a shape")
    if shapes_agree(declared, values.shape):
        return values
    assert declared is not None
    known = math.prod(size for size in declared if size)
    if values.ndim <= 1 and declared.count(0) == 1 and values.size % known == 0:
        return values.reshape([size or values.size // known for size in declared])
    if values.ndim <= 1 and values.size == math.prod(declared):
        return values.reshape(declared)
    raise _misfit(values, declared)


def _misfit(values: Array, shape: Shape) -> Problem:
    if values.ndim > 1:
        nesting = format_shape(values.shape)
        return Problem(f"the values are nested as {nesting}, but the shape is {list(shape)}")
    if 0 in shape and values.size:
        return Problem(f"{values.size} values don't settle the shape {list(shape)}; nest them")
    hint = "" if values.ndim else "; `{fill: VALUE}` repeats one"
    wanted = counted(math.prod(shape), "value")
    return Problem(f"shape {list(shape)} takes {wanted}, not {values.size}{hint}")
