import numpy as np
import pytest

from conformance.judge import EXACT, Tolerance, compare, cts_tolerances
from conformance.ops.framework.nondeterminism import Samples, Unspecified
from tests.ops.support import load

NAN, INF = np.nan, np.inf


@pytest.mark.parametrize(
    ("expected", "actual", "is_right"),
    [
        (100, 111, True),
        (100, 111.1, False),
        (0.0, -0.0, True),
        (1, NAN, False),
        (1, INF, False),
        (INF, INF, True),
        (INF, -INF, False),
        (INF, 1e30, False),
        (NAN, NAN, True),
        (NAN, 0, False),
    ],
)
def test_an_element(expected, actual, is_right):
    difference = compare("y", np.float32([expected]), np.float32([actual]), Tolerance(1, 0.1))
    assert (difference is None) == is_right


def test_integers_do_not_wrap():
    assert compare("y", np.uint8([0]), np.uint8([255]), Tolerance(1, 0)).wrong == 1


def test_the_shape_must_be_the_same():
    difference = compare("y", np.zeros((2, 3)), np.zeros((3, 2)), EXACT)
    assert str(difference) == "y: expected shape [2, 3], got [3, 2]"


def test_of_a_large_tensor_the_worst_elements_are_kept():
    difference = compare("y", np.zeros((10, 10), int), np.arange(100).reshape(10, 10), EXACT)
    assert str(difference) == "y[9, 9]: expected 0, got 99 (99 of 100 wrong)"
    assert [int(element.actual) for element in difference.elements] == list(range(99, 51, -1))


def test_only_unspecified_elements_are_free():
    nondeterminism = Unspecified(np.array([False, True]))
    assert compare("y", np.zeros(2), np.array([0, NAN]), EXACT, nondeterminism) is None
    assert compare("y", np.zeros(2), np.array([1, 0]), EXACT, nondeterminism).wrong == 1


def test_samples_are_judged_by_their_distribution():
    def difference(samples):
        draws = np.array([samples])
        return compare("y", draws * 0, draws, EXACT, Samples(np.array([[0.25, 0.75]])))

    assert difference([0, 1, 1, 1] * 1000) is None
    assert "expected 0.25, got 0.5" in str(difference([0, 1] * 2000))
    assert "[0, 2]: expected 0.0" in str(difference([0, 1, 1, 1] * 1000 + [-1]))


@pytest.mark.parametrize(
    ("variation", "name", "tolerance"),
    [
        ("relu", "a", (1e-5, 5 * 2**-23)),
        ("relaxed", "a", (5 * 2**-10, 5 * 2**-10)),
        ("float16", "a", (5 * 2**-10, 5 * 2**-10)),
        ("int32", "mobilenet", (1, 0)),
        ("quant8", "a", (1, 0)),
        ("quant8", "a_mobilenet", (3, 0)),
    ],
)
def test_cts_tolerances(variation, name, tolerance):
    inputs = {"a": {"shape": [2]}, "b": {"shape": [2]}}
    _, case = load(op="ADD", inputs=inputs, variations=[variation])
    assert cts_tolerances(case.model, name) == [tolerance]
