"""Tests the import of ONNX models, both whole and layer by layer."""

from dataclasses import replace

import numpy as np
import onnx
import pytest
from onnx import helper

from conformance.formats.errors import FormatError
from conformance.formats.network import join_graphs
from conformance.formats.onnx import read_cases, read_network
from conformance.reference import Executor
from tests.formats.onnx.models import (
    assert_same,
    computed,
    declared,
    evaluated,
    model_of,
    node,
    saved,
    saved_test,
)
from tests.support import conformance, results_in, shared

RANDOM = np.random.default_rng(0)
X = np.float32([[1, -2, 3], [-4, 5, -6]])
IMAGE = RANDOM.normal(size=(1, 3, 8, 8)).astype("f4")
FOLDED = {
    "scatter_elements_opset11": np.float32([[1.0, 1.1, 3.0, 2.1, 5.0]]),
    "non_zero_scalar": [[0]],
    "non_zero_1d": [[1, 2, 4]],
    "non_zero_1d_float": [[0, 1, 3, 4, 5, 6, 7, 8, 9]],
    "non_zero_2d_bool": [[0, 1], [1, 0]],
    "non_zero_3d": [[0, 0, 0, 1, 1, 2, 2], [0, 0, 1, 0, 1, 0, 1], [0, 1, 1, 1, 0, 0, 1]],
}


def weights(*shape):
    return RANDOM.normal(size=shape).astype("f4")


def classifier():
    """Builds a classifier as PyTorch exports it, which flattens an open batch by its shape."""
    nodes = [
        node("Conv", "x w1", "a", name="/stem/Conv", pads=[1] * 4),
        node("Relu", "a", "b", name="relu1"),
        node("Conv", "b w2", "c", name="depthwise", group=3, pads=[1] * 4),
        node("Relu", "c", "d", name="relu2"),
        node("Add", "b d", "e", name="skip"),
        node("GlobalAveragePool", "e", "f", name="pool"),
        node("Shape", "f", "batch", end=1),
        node("Concat", "batch rest", "shape", axis=0),
        node("Reshape", "f shape", "g", name="flatten"),
        node("Gemm", "g w3", "y", name="head", transB=1),
    ]
    constants = {"w1": weights(3, 3, 3, 3), "w2": weights(3, 1, 3, 3), "w3": weights(4, 3)}
    return model_of(nodes, {"x": IMAGE}, constants | {"rest": [-1]}, shapes={"x": ["N", 3, -1, 8]})


def network_of(model, folder, inputs=None, level=8, seed=0):
    return read_network(saved(model, folder), inputs or {}, feature_level=level, seed=seed)


def refusal(path):
    with pytest.raises(FormatError) as caught:
        list(read_cases(path))
    return str(caught.value)


@pytest.mark.parametrize("name", FOLDED)
def test_ngraphs_models_fold_to_their_values(name):
    (case,) = read_cases(shared(f"data/models/onnx/{name}.prototxt"))
    for values in (case.expected[0], computed(case)[0]):
        assert values.tolist() == np.asarray(FOLDED[name]).tolist()


@pytest.mark.slow
def test_imported_models_run_and_a_bad_one_stops_no_other(tmp_path):
    models = tmp_path / "models"
    saved(classifier(), models, "net.onnx")
    saved(model_of([node("NonZero", "k")], {}, {"k": np.int32(7)}), models, "scalar.onnx")
    saved(model_of([node("NonZero", "k")], {}, {"k": [0, 0]}), models, "empty.onnx")
    saved(model_of([node("Atan", "x", name="slope")], {"x": X}), models, "atan.onnx")
    done = conformance("import", models, "--out", tmp_path / "cases", "--jobs", 1)
    assert done.code == 1
    assert "atan.onnx" in done.text
    assert "slope (Atan)" in done.text
    scalar = (tmp_path / "cases/scalar.yaml").read_text()
    assert "expect: [[0]]" in scalar
    assert "Folded to a constant" in scalar
    conformance("run", tmp_path / "cases", "--out", tmp_path / "run", "--jobs", 1)
    assert [each["verdict"] for each in results_in(tmp_path / "run")] == ["pass"] * 3


@pytest.mark.parametrize("level", [2, 3, 8])
def test_joined_layers_compute_the_model(level, tmp_path):
    model, x = classifier(), np.concatenate([IMAGE, -IMAGE])
    network = network_of(model, tmp_path, {"x": x}, level)
    names = ["/stem/Conv", "relu1", "depthwise", "relu2", "skip", "pool", "flatten", "head"]
    assert [layer.name for layer in network.layers] == names
    case = network.case("whole", join_graphs([layer.graph for layer in network.layers]))
    assert case.feature_level <= level
    assert_same(computed(case)[0], evaluated(model, {"x": x})[0])


def test_each_distinct_layer_is_a_case_on_its_real_activations(tmp_path):
    model = classifier()
    folder = saved_test(model, tmp_path, ([IMAGE], evaluated(model, {"x": IMAGE})))
    cases = {case.name: case for case in read_cases(folder, per_op=True)}
    assert list(cases) == ["stem_Conv", "relu1", "depthwise", "skip", "pool", "flatten", "head"]
    assert np.array_equal(cases["stem_Conv"].inputs[0], IMAGE)
    assert np.array_equal(cases["relu1"].inputs[0], computed(cases["stem_Conv"])[0])


def partly_unsupported():
    nodes = [
        node("Atan", "x", "a", name="slope"),
        node("Relu", "a", "b", name="after"),
        node("Magic", "b", "c", name="custom", domain="vendor"),
        node("Neg", "c", "d", name="lost"),
        node("Acos", "d", "y", name="arc"),
        node("Tanh", "b", "z", name="beside"),
    ]
    return model_of(nodes, {"x": X}, outputs="y z")


def test_the_layers_after_a_custom_operator_get_stand_ins(tmp_path):
    network = network_of(partly_unsupported(), tmp_path, {"x": X})
    assert [layer.name for layer in network.layers if layer.graph] == ["after", "lost", "beside"]
    assert [layer.name for layer in network.layers if layer.is_guessed] == ["custom"]
    assert network.values["a"][0, 0] == pytest.approx(0.7854, abs=1e-4)


def test_a_refusal_names_each_unsupported_node(tmp_path):
    path = saved(partly_unsupported(), tmp_path)
    named = [line.split(":")[0].strip() for line in refusal(path).splitlines()[1:]]
    assert named == ["slope (Atan)", "custom (vendor.Magic)", "arc (Acos)"]
    left_out = [each for each in read_cases(path, per_op=True) if isinstance(each, FormatError)]
    assert len(left_out) == 4


def test_a_layer_beyond_the_feature_level_still_feeds_the_next(tmp_path):
    model = model_of([node("Elu", "x", "a"), node("Neg", "a")], {"x": X})
    network = network_of(model, tmp_path, {"x": X}, level=3)
    assert "feature level 4" in network.layers[0].unsupported_reason
    assert network.layers[1].graph
    assert_same(network.values["y"], evaluated(model, {"x": X})[0])


def test_random_inputs_are_seeded_and_fit(tmp_path):
    nodes = [node("Gather", "table i", "a"), node("Log", "x", "b"), node("Add", "a b")]
    inputs, shapes = {"i": np.int64([0]), "x": X}, {"i": ["N"], "x": ["N", 3]}
    model = model_of(nodes, inputs, {"table": weights(5, 3)}, shapes=shapes)
    first, again, other = (network_of(model, tmp_path, seed=seed).values for seed in (1, 1, 2))
    assert first["x"].shape == (1, 3)
    assert np.isfinite(first["y"]).all()
    assert first["x"].tolist() == again["x"].tolist() != other["x"].tolist()
    indices = network_of(model, tmp_path, {"x": np.ones((99, 3), "f4")}).values["i"]
    assert (len(indices), set(indices)) == (99, {0, 1, 2, 3, 4})


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"x": IMAGE.transpose(0, 2, 3, 1)}, "float32 [N, 3, ?, 8], not float32 [1, 8, 8, 3]"),
        ({"x": IMAGE.astype("f8")}, "float32 [N, 3, ?, 8], not float64 [1, 3, 8, 8]"),
        ({"image": IMAGE}, "unknown input image"),
    ],
)
def test_a_wrong_input_is_refused(inputs, words, tmp_path):
    with pytest.raises(FormatError) as caught:
        network_of(classifier(), tmp_path, inputs)
    assert words in str(caught.value)


def test_each_data_set_is_a_case_with_its_own_parameters(tmp_path):
    shapes = np.int64([3, 2]), np.int64([1, 6])
    model = model_of([node("Reshape", "x shape")], {"x": X, "shape": shapes[0]})
    folder = saved_test(model, tmp_path / "t", *(([X, s], [X.reshape(s)]) for s in shapes))
    found = [(case.name, case.expected[0].shape, len(case.inputs)) for case in read_cases(folder)]
    assert found == [("t_0", (3, 2), 1), ("t_1", (1, 6), 1)]
    assert "shape must be a constant" in refusal(folder / "model.onnx")


def test_a_wrong_expected_output_is_kept_and_a_coarse_one_left_out(tmp_path):
    model = model_of([node("Neg", "x")], {"x": X})
    (case,) = read_cases(saved_test(model, tmp_path, ([X], [X])))
    assert np.array_equal(case.expected[0], X)
    note, case = read_cases(saved_test(model, tmp_path, ([X], [X * np.float32(-1.0001)])))
    assert "rounded" in str(note)
    assert (case.inputs[0].tolist(), case.expected) == (X.tolist(), (None,))
    assert "[3, 2]" in refusal(saved_test(model, tmp_path, ([X], [X.T])))
    (tmp_path / "test_data_set_0/output_0.pb").unlink()
    assert "no output_0.pb" in refusal(tmp_path)


@pytest.mark.parametrize(
    ("kind", "a", "b", "words"),
    [
        ("Add", np.int64([2**31]), np.int64([1]), "a holds 2147483648, beyond int32"),
        ("Mul", np.int64([2**16]), np.int64([2**16]), "overflows int32"),
        ("Add", np.uint8([200]), np.uint8([100]), "saturates"),
        ("Add", np.float64([1]), np.float64([1]), "float64"),
        ("Max", np.float32([np.nan]), np.float32([1]), "NaN"),
        ("Add", X, X.T, "don't fit together"),
    ],
)
def test_what_nnapi_would_compute_differently_is_refused(kind, a, b, words, tmp_path):
    model = model_of([node(kind, "a b")], {"a": a, "b": b})
    assert words in refusal(saved_test(model, tmp_path, ([a, b], [a])))


def test_outputs_keep_their_order_whatever_writes_them(tmp_path):
    nodes = [
        node("Neg", "x", "a"),
        node("Abs", "a", "b"),
        node("Atan", "k", "c"),
        node("Acos", "x", "unused"),
    ]
    model = model_of(nodes, {"x": X}, {"k": X}, outputs="c b x a")
    expected = evaluated(model, {"x": X})
    (case,) = read_cases(saved_test(model, tmp_path, ([X], expected)))
    for ours, theirs in zip(computed(case), expected, strict=True):
        assert_same(ours, theirs)


def test_inputs_keep_their_order_whatever_reads_them_first(tmp_path):
    model = model_of([node("Neg", "b", "c"), node("Add", "a c")], {"a": X, "b": X})
    (case,) = read_cases(saved(model, tmp_path))
    assert [each.name for each in case.model.main.input_operands] == ["a", "b"]


def test_an_empty_input_is_refused_as_such(tmp_path):
    model = model_of([node("Expand", "x s")], {"x": X[:0, :1]}, {"s": [1, 3]})
    assert "x is empty" in refusal(saved(model, tmp_path))


def test_random_operators_dont_fold(tmp_path):
    model = model_of([node("RandomNormal", "", shape=[2])], {})
    assert "(RandomNormal)" in refusal(saved(model, tmp_path))


def graph_of(nodes, inputs=(), outputs="r"):
    return helper.make_graph(
        nodes, "inner", inputs, [onnx.ValueInfoProto(name=it) for it in outputs.split()]
    )


def function_of(name, nodes, attributes=()):
    opsets = [helper.make_opsetid("", 21), helper.make_opsetid("own", 1)]
    return helper.make_function("own", name, ["i"], ["o"], nodes, opsets, attributes)


def test_functions_and_constant_branches_are_inlined(tmp_path):
    leaky = node("LeakyRelu", "i", "o")
    leaky.attribute.add(name="alpha", ref_attr_name="slope", type=onnx.AttributeProto.FLOAT)
    branches = {
        "then_branch": graph_of([node("Atan", "a", "r")]),
        "else_branch": graph_of([node("Neg", "a", "r")]),
    }
    nodes = [node("Leak", "x", "a", domain="own", slope=0.5), node("If", "no", **branches)]
    model = model_of(
        nodes, {"x": X}, {"no": False}, functions=[function_of("Leak", [leaky], ["slope"])]
    )
    (checked,), (case,) = (
        network_of(model, tmp_path, {"x": X}).results,
        read_cases(saved(model, tmp_path)),
    )
    (imported,) = computed(replace(case, inputs=(X,)))
    assert checked.tolist() == imported.tolist() == [[-1, 1, -3], [2, -5, 3]]


def quantized_group(bias_scale):
    nodes = [
        node("QuantizeLinear", "x s z", "xq"),
        node("DequantizeLinear", "xq s z", "xf"),
        node("DequantizeLinear", "w ws", "wf", axis=0),
        node("DequantizeLinear", "b bs", "bf", axis=0),
        node("Conv", "xf wf bf", "c", name="conv"),
        node("QuantizeLinear", "c ys z"),
    ]
    scales = np.float32([0.25, 0.5])
    constants = {"s": np.float32(0.125), "z": np.uint8(128), "ys": np.float32(0.15625)}
    constants |= {"w": (weights(2, 3, 2, 2) * 3).astype("i1"), "ws": scales}
    return model_of(
        nodes, {"x": IMAGE}, constants | {"b": np.int32([40, -9]), "bs": scales * bias_scale}
    )


@pytest.mark.parametrize(("bias_scale", "type_"), [(0.125, "quant8_asymm"), (0.25, "float32")])
def test_a_quantized_group_is_one_quantized_operation_where_it_can_be(bias_scale, type_, tmp_path):
    model = quantized_group(bias_scale)
    network = network_of(model, tmp_path, {"x": IMAGE})
    (conv,) = (layer.graph for layer in network.layers if layer.name == "conv")
    assert str(conv.input_operands[0].type) == type_
    (case,) = read_cases(tmp_path / "model.onnx")
    assert_same(Executor().execute(case.model, [IMAGE])[0], evaluated(model, {"x": IMAGE})[0])


def test_one_tensor_may_be_read_at_two_scales(tmp_path):
    nodes = [
        node("DequantizeLinear", "q s", "a"),
        node("DequantizeLinear", "q t z", "b"),
        node("Add", "a b"),
    ]
    q, constants = np.uint8([1, 9]), {"s": np.float32(2), "t": np.float32(10), "z": np.uint8(1)}
    folder = saved_test(
        model_of(nodes, {"q": q}, constants), tmp_path, ([q], [np.float32([2, 98])])
    )
    (case,) = read_cases(folder)
    assert computed(case)[0].tolist() == [2, 98]


def test_text_with_a_byte_order_mark_and_windows_line_ends(tmp_path):
    text = str(model_of([node("Neg", "x")], {"x": X})).replace("\n", "\r\n")
    (tmp_path / "NEG.PROTOTXT").write_bytes(text.encode("utf-8-sig"))
    (case,) = read_cases(tmp_path / "NEG.PROTOTXT")
    assert case.model.operation_names == ["NEG"]
    (tmp_path / "wide.prototxt").write_bytes(text.encode("utf-16"))
    assert "isn't UTF-8" in refusal(tmp_path / "wide.prototxt")


def test_cut_off_and_foreign_files_are_refused(tmp_path):
    whole, path = model_of([node("Neg", "x")], {"x": X}).SerializeToString(), tmp_path / "a.onnx"
    for contents in [b"\x89PNG\r\n", *(whole[:length] for length in range(len(whole)))]:
        path.write_bytes(contents)
        assert "isn't ONNX" in refusal(path)
    (tmp_path / "caffe.prototxt").write_text('layer { name: "conv" }')
    assert "isn't ONNX" in refusal(tmp_path / "caffe.prototxt")
    assert "nothing before it writes" in refusal(saved(model_of([node("Neg", "w")], {}), tmp_path))


def with_external_weights(location):
    model = model_of([node("Add", "x w")], {"x": X}, {"w": X})
    onnx.external_data_helper.set_external_data(model.graph.initializer[0], location)
    model.graph.initializer[0].ClearField("raw_data")
    return model


def test_external_data_stays_inside_the_models_folder(tmp_path):
    (folder := tmp_path / "model").mkdir()
    for place in (folder, tmp_path):
        (place / "w.bin").write_bytes(X.tobytes())
    (folder / "link.bin").symlink_to(tmp_path / "w.bin")
    (folder / "up").symlink_to(tmp_path)
    network = network_of(with_external_weights("w.bin"), folder, {"x": X})
    assert np.array_equal(network.values["y"], 2 * X)
    for location in ("../w.bin", str(tmp_path / "w.bin"), "link.bin", "up/w.bin"):
        assert "outside the model's folder" in refusal(
            saved(with_external_weights(location), folder)
        )
    assert "gone.bin" in refusal(saved(with_external_weights("gone.bin"), folder))


def test_input_past_a_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CONFORMANCE_MAX_LOOP_ITERATIONS", "200")
    turn = [declared("n", np.int64(0)), declared("go", np.True_), declared("v", X)]
    body = graph_of([node("Identity", "go", "again"), node("Neg", "v", "r")], turn, "again r")
    endless = function_of("F", [node("F", "i", "o", domain="own")])
    models = [
        model_of([node("ConstantOfShape", "s")], {}, {"s": [10**6, 10**6]}),
        model_of([node("Range", "a b c")], {}, {"a": 0, "b": 10**12, "c": 1}),
        model_of([node("Expand", "x s")], {"x": X}, {"s": [10**12, 1, 1]}),
        model_of([node("Neg", "x")], {"x": X}, shapes={"x": [10**6, 10**6]}),
        model_of([node("Loop", "n yes k", body=body)], {}, {"n": 2**60, "yes": True, "k": X}),
        model_of([node("F", "x", domain="own")], {"x": X}, functions=[endless]),
    ]
    for model in models:
        assert "past the limit" in refusal(saved(model, tmp_path))


@pytest.mark.parametrize("per_op", [False, True])
def test_a_case_says_which_open_sizes_it_assumes(per_op, tmp_path):
    case, *_ = read_cases(saved(classifier(), tmp_path), per_op=per_op)
    assert case.description.endswith("This case assumes x [1, 3, 1, 8].")


def test_layers_with_other_scales_are_distinct(tmp_path):
    nodes = [node("QuantizeLinear", "x s", "y"), node("QuantizeLinear", "x t", "z")]
    model = model_of(nodes, {"x": X}, {"s": np.float32(0.5), "t": np.float32(2)}, outputs="y z")
    cases = read_cases(saved(model, tmp_path), per_op=True)
    assert [case.model.main.output_operands[0].quantization.scale for case in cases] == [0.5, 2]
