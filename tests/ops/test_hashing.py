import struct

import numpy as np
import pytest

from conformance import limits
from conformance.ops.farmhash import fingerprint64
from tests.ops.support import compute, feature_level, refusal

SEEDS = np.arange(-3, 3, 0.5).reshape(3, 4)
X = np.arange(10).reshape(5, 2) * 1000

# From Google's C++ library, through pyfarmhash 0.5.1: both ends of each of its paths.
FINGERPRINTS = {
    0: 0x9AE16A3B2F90404F,
    1: 0x9F7A288C6979DABE,
    3: 0xFBE91C9CB7F43536,
    4: 0xFA4748A306BEF3DC,
    7: 0xB77D27DD306B2606,
    8: 0x3C190ADFF7AC7E4C,
    16: 0xA1A150A8E050C389,
    17: 0x4B52FB0E41A53E1C,
    32: 0xE19B448C08DE123D,
    33: 0xCC830F26F60CA2D5,
    64: 0x935A17A93E892351,
    65: 0xD75E0600CFC1A4D8,
    128: 0x13B0A74FE50DA542,
    129: 0xBC5C19342A5CDFCA,
    200: 0x02CF7F5990A1B14F,
}


@pytest.mark.parametrize("length", FINGERPRINTS)
def test_fingerprints_are_farmhashs(length):
    key = (np.arange(length) * 7 + 200).astype(np.uint8)
    assert fingerprint64(np.stack([~key, key]))[1] == FINGERPRINTS[length]


def bit(seed, weights):
    score = 0
    for row, weight in zip(X, weights, strict=True):
        key = np.frombuffer(struct.pack("<f2i", seed, *row), np.uint8)
        (signed,) = struct.unpack("<q", struct.pack("<Q", fingerprint64(key[np.newaxis])[0]))
        score += weight * signed
    return int(score > 0)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
@pytest.mark.parametrize("weights", [None, [1, -4, 0, 2, 0.5]])
def test_each_projection_arranges_the_same_bits(weights, dtype):
    bits = [[bit(seed, weights or [1] * 5) for seed in row] for row in SEEDS]
    numbers = [int("".join(map(str, row)), 2) for row in bits]

    def project(projection):
        inputs = SEEDS.astype(dtype), X, weights and np.array(weights, dtype)
        return compute("LSH_PROJECTION", *inputs, projection=projection).tolist()

    assert project("dense") == np.ravel(bits).tolist()
    assert project("sparse_deprecated") == numbers
    assert project("sparse") == [numbers[0], numbers[1] + 16, numbers[2] + 32]


def test_the_32nd_bit_is_the_sign():
    first, second = compute("LSH_PROJECTION", np.ones((2, 31)), X, projection="sparse").tolist()
    assert second == first - 2**31


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ((SEEDS[0], X), "seeds (x0) must have rank 2, not [4]"),
        ((SEEDS, X, [1.0]), "weights (x2) must have shape [5], not [1]"),
        ((SEEDS, X, np.ones(5, np.float16)), "weights must be of type float32, not float16"),
        (
            (np.ones((3, 31)), X),
            "seeds (x0) must have at most 30 bits for each of 3 sparse hash functions, not 31",
        ),
    ],
)
def test_refusals(inputs, message):
    assert refusal("LSH_PROJECTION", *inputs, projection="sparse") == f"LSH_PROJECTION: {message}"


def test_too_many_keys_are_refused(monkeypatch):
    monkeypatch.setenv(limits.CASE_BYTES.variable, "1000")
    with pytest.raises(limits.LimitError, match="what LSH_PROJECTION hashes"):
        compute("LSH_PROJECTION", SEEDS, X, projection="dense")


@pytest.mark.parametrize(
    ("projection", "level"), [("dense", 1), ("sparse_deprecated", 1), ("sparse", 3)]
)
def test_feature_levels(projection, level):
    assert feature_level("LSH_PROJECTION", SEEDS, X, projection=projection) == level
