import numpy as np
import pytest

from tests.ops.support import case_of, compute, feature_level, quantized, refusal, unspecified


@pytest.mark.parametrize(
    ("activation", "expected"),
    [
        ("none", [-7, 0.5, 9]),
        ("relu", [0, 0.5, 9]),
        ("relu1", [-1, 0.5, 1]),
        ("RELU6", [0, 0.5, 6]),
    ],
)
def test_activations(activation, expected):
    assert compute("ADD", [-7, 0.5, 9], [0.0], activation=activation).tolist() == expected


def test_int32_is_exact_past_what_float32_holds():
    assert compute("ADD", [2**30 + 1], [2]).tolist() == [2**30 + 3]


def test_float16_rounds_once():
    a, b = np.float16([2048, 2050]), np.float16([1])
    assert compute("ADD", a, b).tolist() == [2048, 2052]


def test_quantized_results_saturate():
    a = quantized([0, 130, 255], 1, 128)
    result = compute("ADD", a, a, outputs=[{"scale": 1, "zero_point": 128}])
    assert result.tolist() == [0, 132, 255]


def test_refusals():
    assert refusal("ADD", [1], [1], activation="relu") == (
        "ADD: activation must be none for int32, not relu"
    )
    assert refusal("SUB", [1.0, 2], [1.0, 2, 3]) == "SUB: b (x1) must broadcast with [2], not [3]"
    assert refusal("ADD", [1.0], [1]) == "ADD: b must be of type float32, not int32"
    half = quantized([1], 0.5)
    assert refusal("MUL", half, half, outputs=[{"scale": 0.25}]) == (
        "MUL: output (y0) must have a scale above 0.25, not 0.25"
    )


def test_feature_levels():
    byte, outputs = quantized([1], 0.5), [{"scale": 1}]
    assert feature_level("ADD", byte, byte, outputs=outputs) == 1
    assert feature_level("SUB", [1.0], [1.0]) == 2
    assert feature_level("SUB", byte, byte, outputs=outputs) == 3
    assert feature_level("MUL", [1], [1]) == 4
    assert feature_level("DIV", [1.0], [1.0]) == 2
    assert feature_level("DIV", [1], [1]) == 4
    assert feature_level("MAXIMUM", [1], [1]) == feature_level("POW", [1.0], [1.0]) == 3


def test_int32_division_rounds_down_as_in_python():
    dividends, divisors = [-(2**31) + 1, -7, -6, 0, 7, 2**31 - 1], [-3, -1, 1, 2]
    expected = [[a // b for b in divisors] for a in dividends]
    assert compute("DIV", np.c_[dividends], divisors).tolist() == expected


def test_division_by_zero_is_unspecified():
    assert unspecified("DIV", [[1], [0]], [0, 2]) == [[True, False]] * 2
    assert unspecified("DIV", [1.0], [0.0, 2], activation="relu6") == [True, False]


def test_int32_overflow_is_unspecified():
    assert unspecified("ADD", [2**31 - 1], [0, 1]) == [False, True]
    assert unspecified("SUB", [-(2**31)], [0, 1]) == [False, True]
    assert unspecified("MUL", [2**16], [-(2**15), 2**15]) == [False, True]
    assert unspecified("DIV", [-(2**31)], [1, -1]) == [False, True]


def test_extremes_pick_by_real_value():
    a, b, outputs = quantized([100, 108], 0.5, 100), quantized([1], 2), [{"scale": 1}]
    assert compute("MAXIMUM", a, b, outputs=outputs).tolist() == [2, 4]
    assert compute("MINIMUM", a, b, outputs=outputs).tolist() == [0, 2]
    assert not case_of("MAXIMUM", b, b, outputs=outputs).is_exact
    assert case_of("MAXIMUM", b, b, outputs=[{"scale": 2}]).is_exact


def test_the_edges_of_pow():
    assert compute("POW", [0.0, -2, -2], [0.0, 3, -2]).tolist() == [1, -8, 0.25]
    assert unspecified("POW", [-2.0, -2, 0], [3, 0.5, -1]) == [False, True, True]


def test_prelu_broadcasts_either_tensor():
    assert compute("PRELU", [-2.0, 3], [[0.5], [-4]]).tolist() == [[-1, 3], [8, 3]]
    assert refusal("PRELU", [1.0, 2], [1.0, 2, 3]) == (
        "PRELU: alpha (x1) must broadcast with [2], not [3]"
    )
