"""Lets each step of a pipeline work through several small items in a row.

A step's code then stays in the processor's caches, which makes small cases much quicker.
"""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from conformance import limits

T = TypeVar("T")

SECONDS = 0.03
"""A step has this much of the processor's time in a row, so large items never pile up."""


def in_groups(items: Iterable[T]) -> Iterator[deque[T]]:
    """Yields groups of the items that are quickly made.

    Under a time limit each is alone, as a slow item would use up the time of those before it.
    """
    seconds = -1 if limits.has_time_limit() else SECONDS
    group, started = deque[T](), time.thread_time()
    for item in items:
        group.append(item)
        del item  # It may be large, and is not needed while the next is made.
        if time.thread_time() - started > seconds:
            yield group
            group, started = deque(), time.thread_time()
    yield group


def read_ahead(items: Iterable[T]) -> Iterator[T]:
    """Yields the same items, and makes them a group at a time."""
    for group in in_groups(items):
        while group:
            yield group.popleft()
