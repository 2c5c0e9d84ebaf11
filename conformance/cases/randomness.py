"""Draws random numbers with SplitMix64, which gives the same ones with every numpy."""

import hashlib
import json

import numpy as np

from conformance.model import Array


def stream_key(*names: object) -> int:
    """Hashes names into the 64-bit key of a random stream."""
    return int.from_bytes(hashlib.sha256(json.dumps(names).encode()).digest()[:8], "little")


def unit_uniform(key: int, positions: Array) -> Array:
    """Returns the numbers in [0, 1) at these positions of the key's SplitMix64 stream."""
    state = (positions.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(key)
    state = (state ^ (state >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> 27)) * np.uint64(0x94D049BB133111EB)
    numbers: Array = ((state ^ (state >> 31)) >> 11) * 2.0**-53
    return numbers
