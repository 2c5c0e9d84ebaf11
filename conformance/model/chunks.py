"""Goes through large arrays a chunk at a time, so that what is computed of them stays small."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from conformance.model.types import Array

CHUNK = 2**16


def chunks(first: Array, *others: Any) -> Iterable[tuple[Array, ...]]:
    """Returns matching flat pieces of arrays that broadcast to the first. Small ones stay whole.

    A piece is valid only until the next one is taken.
    """
    if first.size <= CHUNK:
        return [(first, *others)]
    pieces: Any = np.nditer(
        (first, *others), ("external_loop", "buffered"), order="C", buffersize=CHUNK
    )
    return pieces if others else zip(pieces)


def fill_by_chunks(results: Sequence[Array], function: Callable[..., Any], *arguments: Any) -> None:
    """Fills new arrays with the results of an element-wise function, which returns one for each."""
    if results[0].size <= CHUNK:
        for result, values in zip(results, function(*arguments), strict=True):
            result[...] = values
        return
    start = 0
    for pieces in chunks(*arguments):
        stop = start + pieces[0].size
        for result, values in zip(results, function(*pieces), strict=True):
            result.reshape(-1)[start:stop] = values
        start = stop


def by_chunks(dtype: DTypeLike, function: Callable[..., Any], first: Array, *others: Any) -> Array:
    """Returns the result of an element-wise function, in the first array's shape."""
    result = np.empty(first.shape, dtype)
    if first.size <= CHUNK:
        result[...] = function(first, *others)
    else:
        fill_by_chunks([result], lambda *pieces: [function(*pieces)], first, *others)
    return result


def same_bits(a: Array, b: Array) -> bool:
    if a is b or a.shape != b.shape:
        return a is b
    if a.size <= CHUNK:
        return a.tobytes() == b.tobytes()
    return all(x.tobytes() == y.tobytes() for x, y in chunks(a, b))


def digest_of(values: Array) -> bytes:
    digest = hashlib.sha256(f"{values.dtype}{values.shape}".encode())
    for (piece,) in chunks(values):
        digest.update(piece.tobytes())
    return digest.digest()


def sample_positions(size: int, step: int) -> Array:
    """Returns about every `step`th flat position, at a distance that favors no row or channel."""
    while math.gcd(size, step) > 1:
        step += 1
    return np.arange(0, size, step)
