import numpy as np
import pytest

from tests.ops.support import case_of, compute, feature_level, quantized, refusal

RANDOM = np.random.default_rng(0)
A, B = RANDOM.integers(-99, 99, (2, 3, 4, 5)), RANDOM.integers(-99, 99, (2, 3, 5, 6))


def test_fully_connected_cuts_rows_by_the_weights_width():
    weights, bias = RANDOM.integers(-9, 9, (7, 8)) / 2, np.arange(7.0)
    expected = np.einsum("ri,ui->ru", A.reshape(15, 8), weights) + bias
    np.testing.assert_array_equal(compute("FULLY_CONNECTED", A / 1, weights, bias), expected)


def test_quantized_sums_are_exact_past_float32():
    row = quantized(np.full((1, 1001), 255), 1)
    result = compute("FULLY_CONNECTED", row, row, [7 - 1001 * 255**2], outputs=[{"scale": 1}])
    assert result.tolist() == [[7]]


@pytest.mark.parametrize("transpose_a", [False, True])
@pytest.mark.parametrize("transpose_b", [False, True])
def test_batch_matmul_undoes_transposes(transpose_a, transpose_b):
    a, b = A.swapaxes(2, 3) if transpose_a else A, B.swapaxes(2, 3) if transpose_b else B
    actual = compute("BATCH_MATMUL", a, b, transpose_a=transpose_a, transpose_b=transpose_b)
    np.testing.assert_array_equal(actual, np.einsum("mnik,mnkj->mnij", A, B))


def test_batch_matmul_sends_both_flags():
    (operation,) = case_of("BATCH_MATMUL", A, B).model.main.operations
    assert len(operation.inputs) == 4


@pytest.mark.parametrize(
    ("op", "shapes", "message"),
    [
        ("FULLY_CONNECTED", [(4,), (3, 4), (3,)], "input (x0) must have rank 2, 3 or 4, not [4]"),
        ("FULLY_CONNECTED", [(2, 4), (3, 4), (2,)], "bias (x2) must have shape [3], not [2]"),
        ("FULLY_CONNECTED", [(2, 5), (3, 4), (3,)], "of 4 elements, the weights' width, not 10"),
        ("BATCH_MATMUL", [(2, 3), (4, 2)], "b (x1) must have 3 rows to match a, not 4"),
        ("BATCH_MATMUL", [(2, 1, 1), (1, 1, 1)], "must have a's batch dimensions, [2], not [1]"),
        ("BATCH_MATMUL", [(2, 1, 1), (1, 1)], "must have a's batch dimensions, [2], not []"),
    ],
)
def test_refusals(op, shapes, message):
    assert message in refusal(op, *map(np.ones, shapes))


def test_feature_levels():
    inputs = quantized([[1]], 0.5), quantized([[1]], 0.5), [1]
    assert feature_level("FULLY_CONNECTED", *inputs, outputs=[{"scale": 0.5}]) == 1
    assert feature_level("FULLY_CONNECTED", *inputs, outputs=[{"scale": 0.25}]) == 3
    assert feature_level("BATCH_MATMUL", A, B) == 6
