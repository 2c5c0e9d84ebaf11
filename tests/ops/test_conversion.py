import numpy as np
import pytest

from tests.ops.support import case_of, compute, feature_level, quantized, refusal, unspecified

INT32, BYTE = [{"type": "int32"}], [{"type": "quant8_asymm", "scale": 0.5, "zero_point": 10}]


def test_cast_drops_fractions_and_saturates_bytes():
    x = [-300.5, -0.75, 1.75, 300.5]
    assert compute("CAST", x, outputs=INT32).tolist() == [-300, 0, 1, 300]
    assert compute("CAST", x, outputs=BYTE).tolist() == [0, 0, 1, 255]
    assert compute("CAST", [-1, 7, 256], outputs=[{"type": "quant8_asymm"}]).tolist() == [0, 7, 255]


def test_cast_ignores_quantization():
    x = quantized([0, 200], 0.1, 128)
    for outputs in (None, BYTE, INT32, [{"type": "float16"}]):
        assert compute("CAST", x, outputs=outputs).tolist() == [0, 200]


def test_cast_is_exact_unless_it_rounds():
    assert case_of("CAST", np.float16([1]), outputs=[{"type": "float32"}]).is_exact
    assert case_of("CAST", [1.5], outputs=INT32).is_exact
    assert not case_of("CAST", [1], outputs=[{"type": "float32"}]).is_exact


def test_values_with_no_integer_are_unspecified():
    x = {"data": [-(2.0**31), 2.0**31, "nan"]}
    assert unspecified("CAST", x, outputs=INT32) == [False, True, True]
    assert unspecified("CAST", x, outputs=BYTE) == [False, False, True]
    assert unspecified("QUANTIZE", x, outputs=BYTE) == [False, False, True]


@pytest.mark.parametrize(("type_", "least"), [("quant8_asymm", 0), ("quant8_asymm_signed", -128)])
def test_quantize_undoes_dequantize(type_, least):
    stored, keys = list(range(least, least + 256)), {"scale": 0.037, "zero_point": 19}
    real = compute("DEQUANTIZE", quantized(stored, **keys, type=type_))
    np.testing.assert_allclose(real, [(value - 19) * 0.037 for value in stored], rtol=2e-7)
    assert compute("QUANTIZE", real, outputs=[{"type": type_, **keys}]).tolist() == stored


def test_quantize_saturates():
    assert compute("QUANTIZE", {"data": ["-inf", -3e38, 3e38]}, outputs=BYTE).tolist() == [
        0,
        0,
        255,
    ]


@pytest.mark.parametrize(("dim", "expected"), [(0, [[2, 4], [30, 40]]), (1, [[2, 20], [6, 40]])])
def test_dequantize_by_channel(dim, expected):
    x = {"type": "quant8_symm_per_channel", "channel_scales": [2, 10], "channel_dim": dim}
    assert compute("DEQUANTIZE", {**x, "data": [[1, 2], [3, 4]]}).tolist() == expected


def test_refusals():
    assert refusal("CAST", [True], outputs=INT32) == "CAST: output must be of type bool, not int32"
    assert refusal("QUANTIZE", [1.0], outputs=INT32) == (
        "QUANTIZE: output must be of type quant8_asymm, quant8_asymm_signed or quant16_symm, "
        "not int32"
    )


def test_feature_levels():
    byte = quantized([1], 1)
    assert feature_level("DEQUANTIZE", byte) == 1
    assert feature_level("DEQUANTIZE", byte, outputs=[{"type": "float16"}]) == 3
    assert feature_level("CAST", [1]) == feature_level("QUANTIZE", [1.0], outputs=BYTE) == 3
    assert feature_level("CAST", [True]) == 4
