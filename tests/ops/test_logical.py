import numpy as np

from tests.ops.support import case_of, compute, feature_level, quantized, refusal


def test_truth_tables():
    column, row = [[False], [True]], [False, True]
    assert compute("LOGICAL_AND", column, row).tolist() == [[False, False], [False, True]]
    assert compute("LOGICAL_OR", column, row).tolist() == [[False, True], [True, True]]
    assert compute("LOGICAL_NOT", row).tolist() == [True, False]


def test_select_moves_values_untouched():
    assert compute("SELECT", [True, False], [2**31 - 1, 0], [0, -3]).tolist() == [2**31 - 1, -3]
    halves = np.float16([0.1, 65504])
    assert (compute("SELECT", [True, False], halves, halves) == halves).all()


def test_select_requantizes_and_is_exact_only_where_it_need_not():
    mask, a, b = [True, False], quantized([14, 0], 0.5, 10), quantized([0, 3], 2)
    assert compute("SELECT", mask, a, b, outputs=[{"scale": 1}]).tolist() == [2, 6]
    assert not case_of("SELECT", mask, a, b, outputs=[{"scale": 2}]).is_exact
    assert case_of("SELECT", mask, b, b, outputs=[{"scale": 2}]).is_exact


def test_refusals():
    assert (
        refusal("SELECT", [True], [1, 2], [1, 2]) == "SELECT: a (x1) must have shape [1], not [2]"
    )
    assert refusal("SELECT", [True] * 2, [1, 2], [1]) == (
        "SELECT: b (x2) must have shape [2], not [1]"
    )
    assert refusal("SELECT", [1], [1], [1]) == "SELECT: condition must be of type bool, not int32"
    assert refusal("LOGICAL_NOT", [1]) == "LOGICAL_NOT: input must be of type bool, not int32"


def test_feature_levels():
    assert feature_level("LOGICAL_OR", [True], [True]) == 3
    assert feature_level("SELECT", [True], [1], [1]) == 3
