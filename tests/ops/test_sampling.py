import numpy as np
import pytest

from conformance.ops.framework.nondeterminism import Unspecified
from conformance.reference import Executor
from tests.ops.support import case_of, compute, feature_level, refusal

PROBABILITIES = np.array([[0.1, 0.2, 0.7], [0.5, 0.49, 0.01]])
LOGITS = np.log(PROBABILITIES)


def sample(logits, samples=1000):
    """The samples, and their nondeterminism."""
    case = case_of("RANDOM_MULTINOMIAL", {"data": logits}, samples=samples, seeds=[1, 2])
    executor = Executor()
    (drawn,) = executor.execute(case.model, case.inputs)
    return drawn, executor.nondeterminism_of(drawn)


@pytest.mark.parametrize("shift", [0, 1000, -1000])
def test_samples_follow_the_softmax(shift):
    drawn, nondeterminism = sample(LOGITS + shift, 50_000)
    frequencies = [np.bincount(row) / len(row) for row in drawn]
    np.testing.assert_allclose(frequencies, PROBABILITIES, atol=0.01)
    np.testing.assert_allclose(nondeterminism.probabilities, PROBABILITIES, atol=1e-4)


def test_the_seeds_alone_decide_the_samples():
    first, again, other = (
        compute("RANDOM_MULTINOMIAL", np.zeros((2, 9)), samples=20, seeds=seeds).tolist()
        for seeds in ([1, 2], [1, 2], [2, 1])
    )
    assert first == again != other
    assert first[0] != first[1]


def test_a_logit_of_minus_infinity_is_never_drawn():
    drawn, nondeterminism = sample([["-inf", 0, "-inf", 0, "-inf"]])
    assert set(drawn[0]) == {1, 3}
    assert nondeterminism.probabilities.tolist() == [[0, 0.5, 0, 0.5, 0]]


@pytest.mark.parametrize("row", [[0, "nan"], [0, "inf"], ["-inf", "-inf"]])
def test_a_row_with_no_distribution_is_unspecified(row):
    drawn, nondeterminism = sample([row])
    assert nondeterminism == Unspecified()
    assert set(drawn[0]) <= {0, 1}


@pytest.mark.parametrize(
    ("logits", "samples", "seeds", "message"),
    [
        (LOGITS[0], 1, [1, 2], "input (x0) must have rank 2, not [3]"),
        (LOGITS, 0, [1, 2], "samples must be at least 1, not 0"),
        (LOGITS, 1, [1], "seeds must have shape [2], not [1]"),
    ],
)
def test_refusals(logits, samples, seeds, message):
    actual = refusal("RANDOM_MULTINOMIAL", logits, samples=samples, seeds=seeds)
    assert actual == f"RANDOM_MULTINOMIAL: {message}"


def test_feature_level():
    assert feature_level("RANDOM_MULTINOMIAL", LOGITS, samples=1, seeds=[1, 2]) == 3
