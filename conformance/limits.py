"""Limits the size of input, and the time that the host spends on a case.

Each limit on size is above real use, and an environment variable raises it.
"""

import math
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from conformance.errors import ConformanceError, UsageError

T = TypeVar("T")


class LimitError(ConformanceError):
    """Input is past a limit. That doesn't make a model invalid."""


@dataclass(frozen=True)
class Limit:
    """A Limit is a default amount, with the environment variable that overrides it."""

    variable: str
    default: int
    unit: str

    @property
    def value(self) -> int:
        text = os.environ.get(self.variable)
        if not text:
            return self.default
        try:
            return int(text)
        except ValueError:
            raise UsageError(f"{self.variable} must be a whole number, not {text!r}") from None

    def refusal(self, subject: str) -> str:
        return (
            f"{subject} is past the limit of {self.value:,} {self.unit}; "
            f"set {self.variable} to raise it"
        )

    def check(self, amount: int, subject: str) -> None:
        if amount > self.value:
            raise LimitError(self.refusal(f"{subject} ({amount:,} {self.unit})"))


FILE_BYTES = Limit("CONFORMANCE_MAX_FILE_BYTES", 64 * 2**20, "bytes")
NESTING = Limit("CONFORMANCE_MAX_NESTING", 100, "levels")
ALIAS_NODES = Limit("CONFORMANCE_MAX_ALIAS_NODES", 5_000_000, "nodes")
MATRIX_CASES = Limit("CONFORMANCE_MAX_MATRIX_CASES", 100_000, "cases")
CASE_BYTES = Limit("CONFORMANCE_MAX_CASE_BYTES", 2**30, "bytes")
WORK_BYTES = Limit("CONFORMANCE_MAX_WORK_BYTES", 2**32, "bytes")
LOOP_ITERATIONS = Limit("CONFORMANCE_MAX_LOOP_ITERATIONS", 10_000, "iterations")
ON_INPUT = FILE_BYTES, NESTING, ALIAS_NODES, MATRIX_CASES, CASE_BYTES, WORK_BYTES, LOOP_ITERATIONS
CACHE_BYTES = Limit("CONFORMANCE_MAX_CACHE_BYTES", 2**31, "bytes")

FRAMES_PER_LEVEL = 12


def check_settings() -> None:
    """Refuses a malformed variable now, and gives Python the stack that the nesting limit needs."""
    for limit in (*ON_INPUT, CACHE_BYTES):
        limit.check(0, limit.variable)
    sys.setrecursionlimit(
        max(sys.getrecursionlimit(), 500 + FRAMES_PER_LEVEL * min(NESTING.value, 10**6))
    )


_deadline = ContextVar("deadline", default=(math.inf, ""))


@contextmanager
def time_limit(seconds: float, message: str) -> Iterator[None]:
    """Makes `check_time` raise this message after so long, unless an outer limit ends sooner."""
    token = _deadline.set(min(_deadline.get(), (time.monotonic() + seconds, message)))
    try:
        yield
    finally:
        _deadline.reset(token)


def has_time_limit() -> bool:
    return _deadline.get()[0] < math.inf


def is_time_up() -> bool:
    return time.monotonic() > _deadline.get()[0]


def check_time() -> None:
    """Raises LimitError if the time is up. Every loop whose length a model decides calls this."""
    if is_time_up():
        raise LimitError(_deadline.get()[1])


def in_time(items: Iterable[T]) -> Iterator[T]:
    """Yields the items, and checks the time before each."""
    for item in items:
        check_time()
        yield item
