"""Checks which error pattern a finding names, given an expected and an actual tensor."""

import numpy as np
import pytest

from conformance.diagnosis.analysis import diagnose
from conformance.judge import Tolerance, Verdict, compare
from conformance.results import Result

SHAPE = (3, 6, 7, 10)
TO_NCHW = (0, 3, 1, 2)


def pattern(*pairs, layout="nhwc"):
    """Returns the pattern that is named for these pairs of expected and actual outputs."""
    results = []
    for number, (expected, actual) in enumerate(pairs):
        tolerance = Tolerance(1e-3 if expected.dtype.kind == "f" else 1, 0)
        if difference := compare("y", expected, actual.astype(expected.dtype), tolerance):
            verdicts = Verdict.MISMATCH, Verdict.MISMATCH
            details = {"differences": (difference,), "features": {"type": "", "layout": layout}}
            results.append(Result(str(number), "npu", "sync", *verdicts, ("CONV_2D",), **details))
    return " | ".join(finding.pattern for finding in diagnose(results))


def right(dtype, shape=SHAPE, seed=0):
    return np.random.default_rng(seed).uniform(20, 200, shape).astype(dtype)


def spoiled(values, where):
    return np.where(where, np.random.default_rng(1).uniform(0, 255, values.shape), values)


def mask(index, shape=SHAPE):
    where = np.zeros(shape, bool)
    where[index] = True
    return where


PLACES = {
    "only the border": ~mask(np.s_[:, 1:-1, 1:-1]),
    "only the last channels": mask(np.s_[..., 8:]),
    "only the last columns": mask(np.s_[:, :, -1]),
    "only the last rows": mask(np.s_[:, -2:]),
    "only batches after the first": mask(np.s_[1:]),
}


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize("name", PLACES)
def test_a_place_is_named_in_either_layout(name, dtype):
    pair = right(dtype), spoiled(right(dtype), PLACES[name])
    assert pattern(pair) == name
    assert pattern([each.transpose(TO_NCHW) for each in pair], layout="nchw") == name


def test_the_second_of_two_batches_is_not_called_a_tail():
    values = right(np.float32, shape := (2, 6, 7, 10))
    assert pattern((values, spoiled(values, mask(1, shape)))) == "only batches after the first"


def test_a_tail():
    values = right(np.float32)
    actual = spoiled(values, mask(np.s_[-1, -1, -1, 4:]))
    assert pattern((values, actual)) == "only the last elements"


@pytest.mark.parametrize(
    ("name", "dtype", "change"),
    [
        ("transposed", np.float32, lambda y: y.transpose(TO_NCHW).reshape(y.shape)),
        ("transposed", np.uint8, lambda y: y.swapaxes(1, 2).reshape(y.shape)),
        ("transposed", np.uint8, lambda y: y.swapaxes(1, 2)),
        ("the right values in the wrong places", np.float32, lambda y: np.roll(y, 1)),
        ("a constant offset", np.float32, lambda y: y + 0.5),
        ("a constant offset", np.uint8, lambda y: y - 3),
        ("a constant offset", np.uint8, lambda y: np.minimum(y + 128.0, 255)),
        ("a constant factor", np.float32, lambda y: y * 2),
        ("zeros", np.float32, np.zeros_like),
        ("one value throughout", np.uint8, lambda y: np.full_like(y, 7)),
        ("NaN", np.float32, lambda y: y * np.nan),
        ("small errors, as from rounding", np.float32, lambda y: y.astype(np.float16)),
    ],
)
def test_values(name, dtype, change):
    assert pattern((right(dtype), change(right(dtype)))) == name


@pytest.mark.parametrize(("dtype", "least"), [(np.uint8, 0), (np.int8, -128)])
def test_wrapped(dtype, least):
    exact = np.random.default_rng(0).integers(least - 60, least + 315, SHAPE)
    saturated = exact.clip(least, least + 255).astype(dtype)
    assert pattern((saturated, exact.astype(dtype))) == "wrapped instead of saturated"


def test_not_clamped():
    values = right(np.float32) - 100
    assert pattern((values.clip(0, 6), values)) == "not clamped"


def test_values_and_a_place_together():
    values = right(np.float32)
    actual = values * ~PLACES["only the last channels"]
    assert pattern((values, actual)) == "zeros, only the last channels"


def test_what_few_cases_show_is_not_said_of_all():
    values = right(np.float32)
    shifted = values, values + PLACES["only the last channels"]
    assert pattern(shifted) == "a constant offset, only the last channels"
    assert pattern(shifted, *[(values, spoiled(values, True))] * 2) == ""


@pytest.mark.parametrize("dtype", [np.float32, np.uint8])
@pytest.mark.parametrize("shape", [(5,), (2, 4), (1, 2, 2, 2), (2, 3, 3, 2), (2, 5, 4, 6)])
def test_noise_has_no_pattern(dtype, shape):
    claims = set()
    for seed in range(60):
        chance, values = np.random.default_rng([seed, 1]), right(dtype, shape, seed)
        where = chance.random(shape) < chance.choice([0.05, 0.3, 1])
        spread = chance.choice([1, 2, 20]) * (1e-3 if dtype is np.float32 else 1)
        for noise in (chance.uniform(0, 255, shape), values + chance.normal(0, spread, shape)):
            claims.add(pattern((values, np.where(where, noise.clip(0, 255), values))))
    assert claims <= {"", "small errors, as from rounding"}


def test_noise_on_a_saturated_output_is_not_wrapping():
    values = np.where(right(np.uint8) > 100, 255, 0).astype(np.uint8)
    assert pattern((values, spoiled(values, True))) == ""


def test_a_pattern_is_not_named_beside_a_message_that_lacks_it():
    values = right(np.float32)
    rounded = values, values.astype(np.float16)
    last_channels = values, spoiled(values, PLACES["only the last channels"])
    half_off = np.float32([4, 1]), np.float32([6, 1])
    for others, name in [
        (rounded, "small errors, as from rounding"),
        (last_channels, "only the last channels"),
    ]:
        assert pattern(*[others] * 5, half_off) == name
        assert pattern(half_off, *[others] * 5) == ""


def changed(values, position, value):
    values = values.copy()
    values.flat[position] = value
    return values


FLOATS, BYTES = right(np.float32), right(np.uint8)
SATURATED = np.where(BYTES > 150, 255, BYTES).astype(np.uint8)
LOOKALIKES = {
    "one small value is far off": (
        changed(FLOATS, 0, 1),
        changed(FLOATS.astype(np.float16), 0, 1.5),
    ),
    "an infinity makes no error small": (
        np.float32([np.inf, 1000, 1, 2, 3]),
        np.float32([np.inf, 1020, 1.01, 2.03, 3.02]),
    ),
    "an index is not rounded": (np.int32([1, 40, 90]), np.int32([3, 40, 90])),
    "one value goes against the offset": (BYTES, changed(BYTES + 9, 0, 0)),
    "infinities are no factor": (FLOATS, np.where(FLOATS > 100, np.inf, -np.inf)),
    "noise is no factor of nothing": (FLOATS * 1e-6, spoiled(FLOATS, True) + 1),
    "stopping short is not wrapping": (SATURATED, np.minimum(SATURATED, 240 + BYTES % 7)),
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_a_pattern_is_true_of_the_quoted_element(name):
    assert compare("y", *LOOKALIKES[name], Tolerance(1e-3, 0))
    assert pattern(LOOKALIKES[name]) == ""
