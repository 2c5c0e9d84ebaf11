"""Tests each rule against ONNX's evaluator, on random shapes, attributes and data."""

import math

import numpy as np
import pytest

from conformance.formats.onnx import read_cases, read_network
from conformance.model import LITERT_ONLY
from tests.formats.onnx.models import assert_same, computed, evaluated, model_of, node, saved

DRAWS = 10


class Draws:
    def __init__(self, seed):
        self.random = np.random.default_rng(seed)

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def numbers(self, count, low, high):
        return self.random.integers(low, high + 1, count).tolist()

    def shape(self, least=1, most=6):
        return self.numbers(self.pick(*range(least, most + 1)), 1, 3)

    def axis(self, x):
        return self.pick(*range(-x.ndim, x.ndim))

    def floats(self, *shape):
        return np.asarray(self.random.normal(size=shape), np.float32)

    def ties(self, shape, dtype):
        return np.asarray(self.random.integers(-3, 4, shape)).astype(dtype)

    def bytes(self, shape, dtype):
        return np.asarray(self.random.integers(0, 256, shape)).astype(dtype)

    def anything(self, shape):
        return self.ties(shape, self.pick("f4", "f2", "i4", "i8", "u1", "i1", "?"))

    def narrowed(self, shape):
        """Returns a random shape that broadcasts to this one."""
        return [self.pick(1, size) for size in shape][self.pick(*range(len(shape) + 1)) :]

    def window(self, kernel):
        count = len(kernel)
        pads = [self.pick(*range(size)) for size in kernel * 2]
        auto_pad = self.pick("SAME_UPPER", "SAME_LOWER", "VALID")
        padding = self.pick({"pads": pads}, {"pads": pads}, {"auto_pad": auto_pad})
        return {"strides": [self.pick(*range(1, size + 1)) for size in kernel[:count]], **padding}


def one(kind, inputs, constants=None, outputs="y", opset=21, **attributes):
    names = " ".join([*inputs, *(constants or {})])
    return model_of(
        [node(kind, names, outputs, **attributes)], inputs, constants, outputs, opset
    ), inputs


def convolution(d):
    groups, kernel = d.pick(1, 2, 3), d.numbers(d.pick(1, 2, 2), 1, 3)
    depth, filters = d.pick(1, 2), groups * d.pick(1, 2)
    x = d.floats(2, groups * depth, *d.numbers(len(kernel), 5, 8))
    dilations = d.numbers(len(kernel), 1, 2 if 1 in (groups, depth) else 1)
    weights = {"w": d.floats(filters, depth, *kernel)} | d.pick({}, {"b": d.floats(filters)})
    inputs, constants = d.pick(({"x": x}, weights), ({"x": x} | weights, {}))
    return one("Conv", inputs, constants, group=groups, dilations=dilations, **d.window(kernel))


def transposed_convolution(d):
    kernel = d.numbers(d.pick(1, 2, 2), 1, 4)
    window = d.window(kernel)
    extra = [d.pick(*range(stride)) for stride in window["strides"]]
    x, weights = (
        d.floats(1, 2, *d.numbers(len(kernel), 4, 5)),
        {"w": d.floats(2, 3, *kernel), "b": d.floats(3)},
    )
    return one(
        "ConvTranspose",
        {"x": x},
        weights,
        **window,
        **({"output_padding": extra} if "pads" in window else {}),
    )


def global_pool(d):
    return one(d.pick("GlobalAveragePool", "GlobalMaxPool"), {"x": d.floats(*d.shape(3))})


def gemm(d):
    m, k, n = d.numbers(3, 1, 3)
    trans_a, trans_b = d.numbers(2, 0, 1)
    a, b = d.floats(*(m, k)[:: 1 - 2 * trans_a]), d.floats(*(k, n)[:: 1 - 2 * trans_b])
    factors = {"alpha": d.pick(1.0, 0.5), "beta": d.pick(1.0, 0.0, -2.0)}
    constants = {"b": b, "c": d.floats(*d.narrowed([m, n]))}
    return one("Gemm", {"a": a}, constants, transA=trans_a, transB=trans_b, **factors)


def matmul(d):
    batches, (m, k, n) = d.shape(0, 3), d.numbers(3, 1, 3)
    a, b = (d.pick([k], *[[*d.narrowed(batches), *it]] * 3) for it in ((m, k), (k, n)))
    dtype = d.pick("f4", "i4")
    return one("MatMul", {"a": d.ties(a, dtype), "b": d.ties(b, dtype)})


def integer_matmul(d):
    batches, (m, k, n) = d.shape(0, 3), d.numbers(3, 1, 3)
    a, b = (d.pick([k], *[[*d.narrowed(batches), *it]] * 3) for it in ((m, k), (k, n)))
    a_type, b_type = d.pick("u1", "i1"), d.pick("u1", "i1")
    b_zero = d.bytes(d.pick([], [n] * (len(b) > 1)), b_type)
    tensors = {"a": d.bytes(a, a_type), "b": d.bytes(b, b_type), "az": d.bytes([], a_type)}
    *given, last = [*tensors.items(), ("bz", b_zero)][: d.pick(2, 3, 4, 4)]
    return one("MatMulInteger", dict(given), dict([last]))


def dynamic_quantization(d):
    """In the last kind of data, the scale is 1, and every other value is a half."""
    x = d.floats(*d.shape(0))
    halves = np.float32([-d.pick(2, 3), *np.arange(-2, 252, 0.5)])
    x = d.pick(x, x * 1e4, abs(x), -abs(x), x * 0, *[np.float32([*halves, halves[0] + 255])] * 2)
    return one("DynamicQuantizeLinear", {"x": np.asarray(x)}, outputs="y scale zero")


def gelu(d):
    kind, more = d.pick(("Erf", {}), ("Gelu", {}), ("Gelu", {"approximate": "tanh"}))
    x = np.asarray(d.floats(*d.shape(0)) * d.pick(2, 30), d.pick("f4", "f4", "f2"))
    return one(kind, {"x": x}, **more)


def arithmetic(d):
    kind = d.pick("Add", "Sub", "Mul", "Div", "Mod", "Max", "Min", "Less", "Equal")
    shape, dtype = d.shape(0, 4), "i8" if kind == "Mod" else d.pick("f4", "i4")
    a, b = d.ties(d.narrowed(shape), dtype) * 3, d.ties(d.narrowed(shape), dtype)
    more = {"fmod": d.pick(0, 1)} if kind == "Mod" else {}
    return one(kind, {"a": np.asarray(a), "b": np.where(b == 0, 2, b).astype(dtype)}, **more)


def activation(d):
    alpha = {"alpha": d.pick(-0.5, 0.3, 2.0)}
    plain = ["Ceil", "Sign", "Cos", "HardSwish", "Softplus", "Mish", "Reciprocal"]
    kind, more = d.pick(
        (d.pick(*plain), {}), (d.pick("Elu", "Selu", "LeakyRelu", "HardSigmoid"), alpha)
    )
    return one(kind, {"x": np.asarray(d.floats(*d.shape(0)) * 5)}, **more)


def clip(d):
    low, high = d.pick((0, 6), (-1, 1), (0, np.inf), (-np.inf, 2), (2, -1), (-np.inf, np.inf))
    return one("Clip", {"x": d.floats(9) * 5}, {"low": np.float32(low), "high": np.float32(high)})


def cast(d):
    x = d.pick(d.anything(d.shape(0)), d.floats(5) * 4)
    return one("Cast", {"x": x}, to=d.pick(1, 6, 7, 9, 10))


def where(d):
    shape = d.shape(0)
    a = d.anything(d.narrowed(shape))
    return one(
        "Where", {"c": d.ties(d.narrowed(shape), "i4") > 0, "a": a, "b": d.ties(shape, a.dtype)}
    )


def transpose(d):
    x = d.anything(d.shape())
    return one("Transpose", {"x": x}, perm=d.random.permutation(x.ndim).tolist())


def slice_(d):
    x = d.anything([size + 2 for size in d.shape(1, 5)])
    step, start = d.pick(1, 2, -1, -2, 2**40), d.pick(0, 1, -2)
    bounds = {
        "s": [start],
        "e": [d.pick(2**62, -1) if step > 0 else -(2**62)],
        "a": [d.axis(x)],
        "t": [step],
    }
    return one("Slice", {"x": x}, bounds)


def gather(d):
    x = d.anything(d.shape())
    axis = d.axis(x)
    indices = {"i": np.asarray(d.random.integers(-x.shape[axis], x.shape[axis], d.shape(0, 3)))}
    return one("Gather", *d.pick(({"x": x}, indices), ({"x": x} | indices, {})), axis=axis)


def concat(d):
    x = d.ties(d.shape(), d.pick("f4", "u1", "?"))
    axis = d.axis(x)
    return one(
        "Concat",
        {"a": x, "b": ~x.repeat(2, axis) if x.dtype == bool else x.repeat(2, axis) + 1},
        axis=axis,
    )


def split(d):
    x = d.anything([6, *d.shape(0, 4)])
    return one("Split", {"x": x}, {"s": d.pick([2, 2, 2], [1, 3, 2])}, "a b c")


def repeat(d):
    shape = d.shape()
    if d.pick(True, False):
        return one("Tile", {"x": d.anything(shape)}, {"r": d.numbers(len(shape), 1, 2)})
    return one("Expand", {"x": d.anything(d.narrowed(shape))}, {"s": shape})


def pad(d):
    x = d.ties([size + 1 for size in d.shape(1, 4)], d.pick("f4", "i1"))
    constants = {"p": [d.pick(*range(size)) for size in x.shape * 2], "v": d.ties((), x.dtype)}
    return one("Pad", {"x": x}, constants, mode=d.pick("constant", "edge", "reflect", "wrap"))


def blocks(d):
    kind, mode = d.pick("DepthToSpace", "SpaceToDepth"), d.pick("DCR", "CRD")
    return one(kind, {"x": d.floats(2, 12, 2, 4)}, opset=28, blocksize=2, mode=mode)


def reduction(d):
    kind = d.pick("L1", "L2", "LogSumExp", "Max", "Mean", "Min", "Prod", "Sum", "SumSquare")
    x = d.floats(*d.shape(1, 4))
    axes = d.random.permutation(x.ndim)[: d.pick(1, 2)] - d.pick(0, x.ndim)
    return one(f"Reduce{kind}", {"x": x}, {"axes": axes}, keepdims=d.pick(0, 1))


def ranking(d):
    x = d.ties([size + 1 for size in d.shape(1, 5)], d.pick("f4", "i4"))
    if d.pick(True, False):
        return one("TopK", {"x": x}, {"k": [2]}, "v i", axis=d.axis(x), largest=d.pick(0, 1))
    flags = {"keepdims": d.pick(0, 1), "select_last_index": d.pick(0, 1)}
    return one(d.pick("ArgMax", "ArgMin"), {"x": x}, axis=d.axis(x), **flags)


def normalization(d):
    x = d.floats(*d.shape(2, 5))
    kind = d.pick("Softmax", "LogSoftmax", "Hardmax", "LpNormalization", "LayerNormalization")
    constants = {"s": d.floats(x.shape[-1]), "b": d.floats(x.shape[-1])} if "Layer" in kind else {}
    return one(kind, {"x": x}, constants, axis=d.axis(x))


def channel_normalization(d):
    x = d.floats(2, 3, 4, *d.shape(0, 2))
    kind, names = d.pick(("InstanceNormalization", "sb"), ("BatchNormalization", "sbmv"))
    return one(kind, {"x": x}, {name: abs(d.floats(3)) for name in names}, epsilon=0.01)


def resize(d):
    x, mode = d.floats(1, 2, *d.numbers(2, 2, 5)), d.pick("nearest", "linear")
    more = {
        "coordinate_transformation_mode": d.pick(
            "asymmetric", "half_pixel", "pytorch_half_pixel", "align_corners"
        ),
        "nearest_mode": d.pick("floor", "ceil", "round_prefer_floor", "round_prefer_ceil"),
    }
    scales = np.float32([1, 1, d.pick(1, 2, 4), d.pick(2, 3)])
    return model_of([node("Resize", "x - s", mode=mode, **more)], {"x": x}, {"s": scales}), {"x": x}


def quantized_convolution(d):
    """Draws a QLinearConv. Scales that are powers of two, and an odd output scale, avoid ties."""
    x_type, w_type, groups = d.pick("u1", "i1"), d.pick("u1", "i1"), d.pick(1, 2, 4)
    middle = {"u1": 128, "i1": 0}
    scales = np.float32(d.pick(0.25, [0.25, 0.5, 1, 2]))
    constants = {
        "xs": np.float32(1),
        "xz": np.array(middle[x_type] + 1, x_type),
        "w": (d.ties([4, 4 // groups, 3, 2], "i4") + middle[w_type]).astype(w_type),
        "ws": scales,
        "wz": np.full(scales.shape, middle[w_type] - 1, w_type),
        "ys": np.float32(1.25),
        "yz": np.array(middle[x_type] - 5, x_type),
        "b": d.ties([4], "i4") * 9,
    }
    x = (d.ties([1, 4, 5, 5], "i4") + middle[x_type]).astype(x_type)
    return one("QLinearConv", {"x": x}, constants, group=groups, pads=[1, 0, 2, 1])


MAKERS = [
    *(convolution, transposed_convolution, global_pool, gemm, matmul, arithmetic, activation),
    *(clip, cast, where, transpose, slice_, gather, concat, split, repeat, pad, blocks, reduction),
    *(ranking, normalization, channel_normalization, resize, quantized_convolution),
    *(integer_matmul, dynamic_quantization, gelu),
]


def check(model, inputs, expected, folder, seed):
    """Checks a node for LiteRT, the newest feature level, and an old one unless it needs more."""
    path = saved(model, folder)
    for level in (LITERT_ONLY, 8, 2 + seed % 2):
        network = read_network(path, inputs, feature_level=level, seed=0)
        (layer,) = network.layers
        if level < 8 and "feature level" in layer.unsupported_reason:
            continue
        assert layer.graph, f"seed {seed}: {layer.unsupported_reason}"
        case = network.case("case", layer.graph)
        assert case.feature_level <= level
        for ours, theirs in zip(computed(case), expected, strict=True):
            assert_same(ours, theirs)


@pytest.mark.parametrize("make", MAKERS)
def test_the_nnapi_graph_computes_what_onnx_does(make, tmp_path):
    for seed in range(DRAWS):
        model, inputs = make(Draws(seed))
        check(model, inputs, evaluated(model, inputs), tmp_path, seed)


def values_of(model, inputs, folder):
    return read_network(saved(model, folder), inputs, feature_level=8, seed=0).values


def test_erf_is_as_exact_as_float32_allows(tmp_path):
    x = np.float32([*np.linspace(-6, 6, 2401), 1e-20, -3e38])
    y = values_of(*one("Erf", {"x": x}), tmp_path)["y"]
    np.testing.assert_allclose(y, [math.erf(each) for each in x], rtol=1e-6)


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_round_is_exact_beside_halves_and_for_large_numbers(dtype, tmp_path):
    whole = 2 ** np.finfo(dtype).nmant
    halves = np.array([*np.arange(-9, 9, 0.5), whole - 0.5, whole + 1, -whole - 3], dtype)
    x = np.concatenate([halves, *(np.nextafter(halves, dtype(end)) for end in (-np.inf, np.inf))])
    assert values_of(*one("Round", {"x": x}), tmp_path)["y"].tolist() == np.rint(x).tolist()


def test_each_row_of_an_integer_product_may_have_its_own_zero_point(tmp_path):
    """ONNX's evaluator lines them up with the columns, against the specification."""
    a, b, zeros = np.uint8([[3, 4], [30, 40]]), np.int8([[1], [-10]]), np.uint8([1, 20])
    y = values_of(*one("MatMulInteger", {"a": a}, {"b": b, "zeros": zeros}), tmp_path)["y"]
    assert y.tolist() == [[-28], [-190]]


def test_litert_gets_its_own_gelu(tmp_path):
    model, inputs = one("Gelu", {"x": np.float32([1, 2])}, approximate="tanh")
    network = read_network(saved(model, tmp_path), inputs, feature_level=LITERT_ONLY, seed=0)
    assert [each.name for each in network.layers[0].graph.operations] == ["GELU"]


def pooled(cells, kernel, stride, before, after, ceil_mode, combine):
    """Pools along the last axis, window by window, with NaN as the padding."""
    size = cells.shape[-1]
    padded = np.pad(cells, [(0, 0)] * (cells.ndim - 1) + [(before, after)], constant_values=np.nan)
    steps = (np.ceil if ceil_mode else np.floor)((before + size + after - kernel) / stride) + 1
    starts = [start for start in np.arange(int(steps)) * stride if start < before + size]
    return np.stack([combine(padded[..., start : start + kernel]) for start in starts], -1)


POOLS = [
    ("MaxPool", {}, lambda window: np.nanmax(window, -1)),
    ("AveragePool", {}, lambda window: np.nanmean(window, -1)),
    ("AveragePool", {"count_include_pad": 1}, lambda window: np.nan_to_num(window).mean(-1)),
    ("LpPool", {}, lambda window: np.sqrt(np.nansum(window**2, -1))),
]


@pytest.mark.parametrize(("kind", "attributes", "combine"), POOLS)
def test_pools_follow_the_specification(kind, attributes, combine, tmp_path):
    """ONNX's evaluator misplaces uneven padding, so it can't judge these."""
    for seed in range(2 * DRAWS):
        d = Draws(seed)
        kernel, ceil_mode = d.numbers(d.pick(1, 2), 1, 4), d.pick(0, 1)
        strides, pads = d.numbers(len(kernel), 1, 3), [d.pick(*range(size)) for size in kernel * 2]
        expected = x = d.floats(1, 2, *d.numbers(len(kernel), 4, 8))
        for axis, (size, stride) in enumerate(zip(kernel, strides, strict=True)):
            sweep = size, stride, *pads[axis :: len(kernel)], ceil_mode
            expected = pooled(expected.swapaxes(2 + axis, -1), *sweep, combine).swapaxes(
                2 + axis, -1
            )
        window = {"kernel_shape": kernel, "strides": strides, "pads": pads, "ceil_mode": ceil_mode}
        check(*one(kind, {"x": x}, **window, **attributes), [expected], tmp_path, seed)


X = np.float32([[[1, 2], [3, 4]], [[-1, 0], [2, -2]]])
ROWS = np.exp(X) / np.exp(X).sum((1, 2), keepdims=True)
OLD_OPSETS = [
    ("Softmax", 11, {}, {}, ROWS),
    (
        "Add",
        6,
        {"b": np.float32([10, 20])},
        {"broadcast": 1, "axis": 0},
        X + np.float32([[[10]], [[20]]]),
    ),
    ("PRelu", 6, {"slope": np.float32([2, 3])}, {}, np.where(X < 0, X * np.float32([[2], [3]]), X)),
    ("Clip", 6, {}, {"min": 0.5}, X.clip(0.5)),
    ("Slice", 9, {}, {"starts": [1], "ends": [9], "axes": [2]}, X[..., 1:]),
    ("Pad", 2, {}, {"pads": [0, 0, 1, 0, 0, 0], "value": 7.0}, np.insert(X, 0, 7, 2)),
    ("ReduceSum", 11, {}, {"axes": [1], "keepdims": 0}, X.sum(1)),
    ("Unsqueeze", 11, {}, {"axes": [1]}, X[:, None]),
    ("Upsample", 7, {}, {"scales": [1.0, 1.0, 2.0]}, X.repeat(2, 2)),
    ("Resize", 10, {"scales": np.float32([1, 2, 1])}, {}, X.repeat(2, 1)),
    ("LRN", 9, {}, {"size": 3, "alpha": 3.0, "beta": 1.0}, X / (1 + (X**2).sum(1, keepdims=True))),
]


@pytest.mark.parametrize(("kind", "opset", "constants", "attributes", "expected"), OLD_OPSETS)
def test_an_operator_means_what_its_opset_says(
    kind, opset, constants, attributes, expected, tmp_path
):
    check(*one(kind, {"x": X}, constants, opset=opset, **attributes), [expected], tmp_path, 0)


def test_an_old_softmax_folds_by_its_own_opset(tmp_path):
    path = saved(one("Softmax", {}, {"x": X}, opset=11)[0], tmp_path)
    network = read_network(path, {}, feature_level=8, seed=0)
    assert not network.layers
    assert_same(network.results[0], ROWS)
    (case,) = read_cases(path)
    assert_same(computed(case)[0], ROWS)
