import numpy as np
import pytest

from tests.ops.support import compute, feature_level, quantized, refusal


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
