"""Builds the effects that a fault can have on an operation. None of them copies a kernel."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NoReturn, TypeAlias, cast

import numpy as np

from conformance.model import Array
from conformance.ops import Tensor
from conformance.runtimes.base import ErrorKind, Stage
from conformance.runtimes.nnapi import NNAPI
from conformance.targets.protocol import Outcome, Status
from conformance.targets.simulated.arithmetic import HardwareArithmetic
from conformance.targets.simulated.faults.fault import DriverFailure, Effect, Step

Change: TypeAlias = Callable[[Any, Any], Any]
"""A Change takes the operation and a right value, and returns the wrong value."""


def misreads(**slots: Callable[[Any], object]) -> Effect:
    """Makes each named slot read as what its function returns for the operation."""
    return lambda step: step._replace(misreadings=(*step.misreadings, slots)).run()


def misreads_data(slot: str, change: Change) -> Effect:
    """Changes the data of the tensor in one slot, which is NHWC for an image."""

    def changed(op: Any) -> Tensor:
        tensor = getattr(op, slot)
        return tensor if tensor.omitted else holding(tensor, change(op, tensor.data))

    return misreads(**{slot: changed})


def assumes(**slots: object) -> Effect:
    """Makes each named slot read as a fixed value."""

    def always(value: object) -> Callable[[Any], object]:
        return lambda _op: value

    return misreads(**{name: always(value) for name, value in slots.items()})


def holding(tensor: Tensor, data: Array) -> Tensor:
    return Tensor.holding(tensor.operand, data.astype(tensor.type.dtype))


def quantized_as(tensor: Tensor, **fields: Any) -> Tensor:
    quantization = tensor.quantization._replace(**fields)
    return Tensor.holding(tensor.operand._replace(quantization=quantization), tensor.data)


def corrupts(change: Callable[[Array], Array], where: Callable[[Step, Tensor], object]) -> Effect:
    """Changes the data of the inputs that `where` picks, whichever slots they are in."""

    def effect(step: Step) -> list[Array]:
        inputs = [
            holding(tensor, change(tensor.data)) if where(step, tensor) else tensor
            for tensor in step.op.input_tensors
        ]
        op = type(step.op)(inputs, [output for _, output in step.op.results])
        return step._replace(op=op).run()

    return effect


def before(method: str, change: Change) -> Effect:
    """Changes the argument of one of the operation's methods, or of its activation."""

    def changed(op: Any) -> Callable[[Any], Any]:
        right = getattr(op, method)
        return lambda argument: right(change(op, argument))

    return misreads(**{method: changed})


def after(method: str, change: Change) -> Effect:
    """Changes what one of the operation's methods returns."""

    def changed(op: Any) -> Callable[..., Any]:
        right = getattr(op, method)
        return lambda *arguments: change(op, right(*arguments))

    return misreads(**{method: changed})


def gives(change: Change) -> Effect:
    """Changes the kernel's first result, which is unrounded, and NHWC for an image."""

    def first(op: Any, results: Array | list[Array]) -> list[Array]:
        head, *rest = results if isinstance(results, list) else [results]
        return [change(op, np.asarray(head)), *rest]

    return after("compute", first)


def stores(change: Callable[[Array], Array]) -> Effect:
    """Changes every output, as it lies in memory."""
    return lambda step: [change(result).astype(result.dtype) for result in step.run()]


def computes(**methods: Callable[..., Array]) -> Effect:
    """Replaces methods of the arithmetic."""

    def effect(step: Step) -> list[Array]:
        vars(step.driver.math).update(methods)
        return step.run()

    return effect


def runs_on(*, may_use_half: bool = False, **choices: Any) -> Effect:
    """Changes fields of the driver's Hardware, to choices that the model does not allow."""

    def effect(step: Step) -> list[Array]:
        math = cast(HardwareArithmetic, step.driver.math)
        math.hardware = replace(math.hardware, **choices)
        math.may_use_half |= may_use_half
        return step.run()

    return effect


def crashes(_step: Step) -> NoReturn:
    raise DriverFailure(Outcome(Status.CRASHED, Stage.EXECUTE, message="the driver's service died"))


def hangs(_step: Step) -> NoReturn:
    raise DriverFailure(
        Outcome(Status.TIMED_OUT, Stage.EXECUTE, message="the driver never answered")
    )


def fails_to_compile(_step: Step) -> NoReturn:
    raise DriverFailure(Outcome(Status.FAILED, Stage.COMPILE, error=NNAPI.error(ErrorKind.FAILED)))


def zeroed(values: Array, where: Any) -> Array:
    values = values.copy()
    values[where] = 0
    return values


def without_tail(values: Array, lanes: int, axis: int = -1) -> Array:
    """Zeroes the elements that don't fill a whole vector."""
    whole = values.shape[axis] // lanes * lanes
    return zeroed(values.swapaxes(axis, 0), np.s_[whole:]).swapaxes(axis, 0)


def wrapped(values: Array, period: int, axis: int = 0) -> Array:
    """Returns the values as they are read through an index that has too few bits."""
    return values.take(np.arange(values.shape[axis]) % period, axis)


def rounded_to_bits(values: Array, bits: int) -> Array:
    """Rounds to this many significant bits."""
    fractions, exponents = np.frexp(values.astype(np.float32))
    return np.asarray(np.ldexp(np.rint(fractions * 2**bits) / 2**bits, exponents))
