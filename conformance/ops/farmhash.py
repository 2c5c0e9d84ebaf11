"""Computes FarmHash's Fingerprint64 (Geoff Pike, Google) for many keys of one length at once.

The one-letter names are those of the published algorithm. All arithmetic wraps at 64 bits.
"""

from typing import NamedTuple

import numpy as np

from conformance import limits
from conformance.model import Array

K0, K1, K2 = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0x9AE16A3B2F90404F
SEED = 81
BLOCK_BYTES = 64


def fingerprint64(keys: Array) -> Array:
    """Returns one uint64 hash for each row of a matrix of bytes."""
    length = keys.shape[1]
    if length < 4:
        return _under_4(keys)
    if length <= 16:
        return _up_to_16(keys)
    if length <= BLOCK_BYTES:
        return _up_to_64(keys)
    return _by_blocks(keys)


def _word(keys: Array, start: int, size: int = 8) -> Array:
    """Reads each key's little-endian number at a byte offset, which may count from the end."""
    piece = np.ascontiguousarray(keys[:, start:][:, :size])
    return piece.view(f"<u{size}")[:, 0].astype(np.uint64)


def _rotate(x: Array, bits: int) -> Array:
    rotated: Array = x >> bits | x << (64 - bits)
    return rotated


def _shift_mix(x: Array) -> Array:
    mixed: Array = x ^ x >> 47
    return mixed


def _mix(u: Array, v: Array, mul: Array | int) -> Array:
    return _shift_mix((v ^ _shift_mix((u ^ v) * mul)) * mul) * mul


def _under_4(keys: Array) -> Array:
    count, length = keys.shape
    if not length:
        return np.full(count, K2, np.uint64)
    a, b, c = (_word(keys, start, 1) for start in (0, length // 2, -1))
    return _shift_mix((a + (b << 8)) * K2 ^ (length + (c << 2)) * K0) * K2


def _up_to_16(keys: Array) -> Array:
    length = keys.shape[1]
    mul = K2 + 2 * length
    if length < 8:
        return _mix(length + (_word(keys, 0, 4) << 3), _word(keys, -4, 4), mul)
    a, b = _word(keys, 0) + K2, _word(keys, -8)
    return _mix(_rotate(b, 37) * mul + a, (_rotate(a, 25) + b) * mul, mul)


def _up_to_64(keys: Array) -> Array:
    length = keys.shape[1]
    mul, is_short = K2 + 2 * length, length <= 32
    a, b = _word(keys, 0) * (K1 if is_short else K2), _word(keys, 8)
    c, d = _word(keys, -8) * mul, _word(keys, -16) * K2
    y = _rotate(a + b, 43) + _rotate(c, 30) + d
    z = _mix(y, a + _rotate(b + K2, 18) + c, mul)
    if is_short:
        return z
    e, f = _word(keys, 16) * mul, _word(keys, 24)
    g, h = (y + _word(keys, -32)) * mul, (z + _word(keys, -24)) * mul
    return _mix(_rotate(e + f, 43) + _rotate(g, 30) + h, e + _rotate(f + a, 18) + g, mul)


def _weak_hash(words: Array, a: Array, b: Array) -> tuple[Array, Array]:
    """Returns FarmHash's weak hash of four words and two seeds."""
    a = a + words[0]
    total = a + words[1] + words[2]
    return total + words[3], _rotate(b + a + words[3], 21) + _rotate(total, 44) + a


class _State(NamedTuple):
    x: Array
    y: Array
    z: Array
    v0: Array
    v1: Array
    w0: Array
    w1: Array

    def after(self, block: Array, mul: Array | int, weight: int) -> "_State":
        x, y, z, v0, v1, w0, w1 = self
        words = np.ascontiguousarray(block).view("<u8").T
        x = _rotate(x + y + v0 + words[1], 37) * mul ^ w1 * weight
        y = _rotate(y + v1 + words[6], 42) * mul + v0 * weight + words[5]
        z = _rotate(z + w0, 33) * mul
        v = _weak_hash(words[:4], v1 * mul, x + w0)
        w = _weak_hash(words[4:], z + w1, y + words[2])
        return _State(z, y, x, *v, *w)


def _by_blocks(keys: Array) -> Array:
    """Hashes long keys in blocks. The last is the last 64 bytes, and may overlap the one before."""
    count, length = keys.shape
    seed, zero = np.full(count, SEED, np.uint64), np.zeros(count, np.uint64)
    x, y = seed * K2 + _word(keys, 0), seed * K1 + 113
    state = _State(x, y, _shift_mix(y * K2 + 113) * K2, zero, zero, zero, zero)
    for start in limits.in_time(range(0, length - BLOCK_BYTES, BLOCK_BYTES)):
        state = state.after(keys[:, start : start + BLOCK_BYTES], K1, 1)
    mul = K1 + ((state.z & 0xFF) << 1)
    w0 = state.w0 + (length - 1) % BLOCK_BYTES
    state = state._replace(v0=state.v0 + w0, w0=state.v0 + 2 * w0)
    x, y, z, v0, v1, w0, w1 = state.after(keys[:, -BLOCK_BYTES:], mul, 9)
    return _mix(_mix(v0, w0, mul) + _shift_mix(y) * K0 + z, _mix(v1, w1, mul) + x, mul)
