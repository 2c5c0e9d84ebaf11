"""A node reaches the driver exactly where TFLite's NNAPI delegate would send it."""

import numpy as np
import pytest

from conformance.formats.tflite import read_network
from tests.formats.tflite.models import ModelBuilder

IMAGE, SAME = (1, 4, 4, 2), {"strideW": 1, "strideH": 1}
DILATED = SAME | {"dilationWFactor": 1, "dilationHFactor": 1}
POOL = SAME | {"filterWidth": 1, "filterHeight": 1}
RANK_5 = (1, 1, 2, 2, 2)
PADDINGS = [[0, 0], [1, 1], [0, 0], [0, 0]]
REFUSAL = "TFLite's NNAPI delegate doesn't take "


def fed(shape=IMAGE, type_="float32", scale=None, zero_point=0):
    """Describes an input of the model. A quantized one has the scale 0.5 by default."""
    scale = 0.5 if scale is None and type_ in ("uint8", "int8") else scale
    return lambda model: model.input(shape, type_, scale, zero_point)


def fixed(value, type_="int32", scale=None):
    return lambda model: model.constant(value, type_, scale)


def ones(*shape, type_="float32", scale=None):
    return fixed(np.ones(shape), type_, scale)


def state(*shape):
    return lambda model: model.tensor(shape, is_variable=True)


def omitted(_):
    return -1


def node(kind, inputs, shape=IMAGE, type_="float32", scale=None, options="", **fields):
    scale = 0.5 if scale is None and type_ in ("uint8", "int8") else scale

    def build(model):
        outputs = [model.tensor(shape, type_, scale)]
        model.node(kind, [each(model) for each in inputs], outputs, options, **fields)

    return pytest.param(build, id=f"{kind}-{type_}")


def lstm(*more, type_="float32"):
    weights = ones(2, 2, type_=type_, scale=0.5 if type_ == "int8" else None)
    gates = [*[weights] * 8, *[omitted] * 3, *[ones(2)] * 4, omitted, omitted]
    inputs = [fed((1, 2)), *gates, state(1, 2), state(1, 2), *more]
    return node("LSTM", inputs, (1, 2), options="LSTM", fusedActivationFunction=4)


def convolution(type_="uint8", scale=0.5, **fields):
    inputs = [fed(IMAGE, type_), ones(2, 1, 1, 2, type_=type_, scale=0.5), fixed([0, 0])]
    return node("CONV_2D", inputs, IMAGE, type_, scale, "Conv2D", **DILATED | fields)


def table(*rows):
    return [pytest.param(*each.values, *rest, id=each.id) for each, *rest in rows]


@pytest.fixture
def layer(tmp_path):
    def read(build, level):
        build(model := ModelBuilder())
        (layer,) = read_network(model.save(tmp_path), {}, feature_level=level, seed=0).layers
        return layer

    return read


FILTER, SEEDS = ones(2, 1, 1, 2), ones(2, 3)
NEVER = table(
    (node("ADD", [fed(type_="float16")] * 2, type_="float16"), "ADD on float16"),
    (node("DIV", [fed(type_="float16")] * 2, type_="float16"), "DIV on float16"),
    (node("CAST", [fed(type_="float16")]), "CAST on float16"),
    (node("CAST", [fed()], type_="float16"), "CAST to float16"),
    (node("CONV_2D", [fed(), FILTER], options="Conv2D", **DILATED), "CONV_2D with no bias"),
    (
        node(
            "EMBEDDING_LOOKUP", [fed((1,), "int32"), ones(300, 2, type_="int32")], (1, 2), "int32"
        ),
        "EMBEDDING_LOOKUP on int32",
    ),
    (
        node("GATHER", [fed(), fixed([0], "int64")], options="Gather"),
        "GATHER with an int64 constant",
    ),
    (
        node(
            "LSH_PROJECTION",
            [SEEDS, fed((3,)), ones(3)],
            (2,),
            "int32",
            options="LSHProjection",
            type=1,
        ),
        "a sparse projection with weights",
    ),
    (node("MAXIMUM", [fed(), fed(())]), "MAXIMUM of a computed scalar"),
    (node("REDUCE_MIN", [fed(()), fixed([0])], ()), "REDUCE_MIN of a computed scalar"),
    (node("QUANTIZE", [fed()], type_="uint8", scale=0), "QUANTIZE with no scale"),
    (node("RESHAPE", [fed((1,))], ()), "RESHAPE to a scalar with no shape tensor"),
    (node("RESHAPE", [fed((8,)), fixed(RANK_5)], RANK_5), "RESHAPE to a rank above 4"),
    (node("TRANSPOSE", [fed((2, 2))], (2, 2)), "TRANSPOSE with no constant perm"),
    (
        node(
            "TRANSPOSE_CONV",
            [fixed(IMAGE), fed((2, 1, 1, 2)), fed()],
            options="TransposeConv",
            **SAME,
        ),
        "TRANSPOSE_CONV with a computed shape or weights",
    ),
)
ALWAYS = table(
    [node("CONV_2D", [fed(), FILTER, ones(2)], options="Conv2D", **DILATED)],
    [node("EMBEDDING_LOOKUP", [fed((1,), "int32"), ones(300, 2)], (1, 2))],
    [node("GATHER", [fed(type_="float16"), fixed([0])], type_="float16", options="Gather")],
    [node("LSH_PROJECTION", [SEEDS, fed((3,))], (2,), "int32", options="LSHProjection", type=1)],
    [node("MAXIMUM", [fed(), ones()])],
    [node("SELECT", [fed(type_="bool"), fed(), fed()])],
    [node("TRANSPOSE", [fed((2, 2)), fixed([1, 0])], (2, 2))],
    [node("TRANSPOSE_CONV", [fixed(IMAGE), FILTER, fed()], options="TransposeConv", **SAME)],
)
FROM_LEVEL = table(
    (lstm(), 2),
    (lstm(*[omitted] * 4), 3),
    (lstm(type_="int8"), 4),
    (
        node(
            "SVDF",
            [fed((1, 2)), ones(3, 2), ones(3, 4), ones(3), state(1, 12)],
            (1, 3),
            options="SVDF",
            rank=1,
        ),
        2,
    ),
    (convolution("int8"), 3),
    (node("DEQUANTIZE", [fed(type_="int8")]), 3),
    (node("DEQUANTIZE", [fed(type_="int8", zero_point=1)]), 4),
    (node("DEQUANTIZE", [fed(type_="float16")]), 4),
    (node("L2_POOL_2D", [fed()], options="Pool2D", fusedActivationFunction=1, **POOL), 3),
    (node("MEAN", [fed(type_="uint8"), fixed([1])], (1, 4, 2), "uint8"), 3),
    (node("PAD", [fed(type_="uint8"), fixed(PADDINGS)], (1, 6, 4, 2), "uint8"), 3),
    (node("RESIZE_BILINEAR", [fed(), fixed([2, 3])], (1, 2, 3, 2)), 3),
    (node("SQUEEZE", [fed()], (4, 4, 2)), 3),
    (node("CAST", [fed(type_="int8")], type_="int8"), 4),
    (node("QUANTIZE", [fed()], type_="int8"), 4),
    (node("PACK", [fed((2,))] * 2, (2, 2)), 4),
    (node("PACK", [fed((2,), "uint8")] * 2, (2, 2), "uint8"), 6),
    (node("PACK", [fed(())] * 2, (2,)), 6),
    # The rest are NNAPI's own limits, which the delegate repeats.
    (convolution(scale=0.125), 3),
    (convolution(dilationWFactor=2), 3),
    (node("CONCATENATION", [fed((1,), "uint8"), fed((1,), "uint8", 2)], (2,), "uint8"), 3),
    (node("L2_NORMALIZATION", [fed((2, 2))], (2, 2)), 3),
    (node("SOFTMAX", [fed((2, 2, 2))], (2, 2, 2), options="Softmax", beta=1), 3),
    (node("RESIZE_BILINEAR", [fed(type_="uint8"), fixed([4, 4])], type_="uint8"), 3),
    (
        node(
            "RESIZE_BILINEAR", [fed(), fixed([4, 4])], options="ResizeBilinear", alignCorners=True
        ),
        4,
    ),
    (node("SQUARED_DIFFERENCE", [fed(type_="uint8")] * 2, type_="uint8"), 3),
    (node("ADD", [fed(type_="int32")] * 2, type_="int32"), 4),
    (node("RESHAPE", [fed((2,), "int32"), fixed([1, 2])], (1, 2), "int32"), 6),
    (node("RSQRT", [fed(type_="uint8")], type_="uint8"), 7),
)
INVALID = table(
    [node("ADD", [fed(RANK_5)] * 2, RANK_5)],
    [
        node(
            "ADD", [fed(type_="int32")] * 2, type_="int32", options="Add", fusedActivationFunction=1
        )
    ],
    [node("BATCH_MATMUL", [fed((2, 2, 2)), fed((1, 2, 2))], (2, 2, 2))],
    [node("CONCATENATION", [fed(RANK_5)], RANK_5)],
    [node("MEAN", [fed(RANK_5), fixed([0])], RANK_5[1:])],
    [node("RESHAPE", [fed(RANK_5), fixed([8])], (8,))],
    [node("SELECT", [fed((1,), "bool"), fed(), fed()])],
    [node("SOFTMAX", [fed(RANK_5)], RANK_5, options="Softmax", beta=1)],
    [node("UNPACK", [fed(RANK_5)], RANK_5[1:])],
)


@pytest.mark.parametrize(("build", "reason"), NEVER)
def test_what_the_delegate_never_takes(layer, build, reason):
    found = layer(build, 8)
    assert found.graph
    assert found.not_delegated_reason == REFUSAL + reason


@pytest.mark.parametrize("build", ALWAYS)
def test_what_the_delegate_takes(layer, build):
    found = layer(build, 3)
    assert (found.unsupported_reason, found.not_delegated_reason) == ("", "")


@pytest.mark.parametrize(("build", "level"), FROM_LEVEL)
def test_what_the_delegate_takes_from_a_feature_level(layer, build, level):
    older, newer = layer(build, level - 1), layer(build, level)
    assert "feature level" in older.unsupported_reason + older.not_delegated_reason
    assert (newer.unsupported_reason, newer.not_delegated_reason) == ("", "")


@pytest.mark.parametrize("build", INVALID)
def test_what_nnapi_refuses_too_is_not_converted(layer, build):
    assert layer(build, 8).unsupported_reason.startswith("NNAPI doesn't allow it")
