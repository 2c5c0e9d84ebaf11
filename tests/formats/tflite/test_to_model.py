"""Tests the import of whole files: unsupported nodes, inputs, real models and damaged files."""

import random

import numpy as np
import pytest

from conformance import load_cases
from conformance.formats.errors import FormatError
from conformance.formats.network import join_graphs
from conformance.formats.tflite import read_cases, read_network
from conformance.reference import Executor
from tests.formats.tflite.models import ModelBuilder
from tests.support import conformance, results_in, shared

X = np.linspace(-2, 2, 6, dtype=np.float32).reshape(2, 3)


def chain(folder, *kinds, signature=None):
    m = ModelBuilder()
    x = m.input((2, 3), name="x", signature=signature)
    for kind in kinds:
        builtin, custom = (kind, "") if kind.isupper() else ("CUSTOM", kind)
        x = m.node(builtin, [x], [m.tensor((2, 3), name=kind.lower())], custom=custom)
    return m.save(folder)


def network_of(path, level=8, seed=0, **inputs):
    return read_network(path, inputs, feature_level=level, seed=seed)


def test_layers_after_an_unsupported_one_see_litert_s_activations(tmp_path):
    network = network_of(chain(tmp_path, "CEIL", "ABS", "RELU"), level=2, x=X)
    assert [(layer.name, layer.kind, layer.unsupported_reason) for layer in network.layers] == [
        ("ceil #0", "CEIL", "NNAPI has no equivalent of CEIL"),
        ("abs #1", "ABS", "it needs feature level 3, not 2"),
        ("relu #2", "RELU", ""),
    ]
    np.testing.assert_array_equal(network.values["relu"], abs(np.ceil(X)))


def test_layers_after_a_custom_operator_see_seeded_stand_ins(tmp_path):
    path = chain(tmp_path, "Secret", "NEG")
    first, again, other = (network_of(path, seed=seed) for seed in (1, 1, 2))
    assert first.layers[0].kind == "Secret"
    assert "random values" in first.layers[0].unsupported_reason
    np.testing.assert_array_equal(first.values["neg"], -again.values["secret"])
    assert (first.values["secret"] != other.values["secret"]).all()


def test_an_import_names_each_node_that_nnapi_lacks(tmp_path):
    path = chain(tmp_path, "CEIL", "NEG", "Secret", "NEG")
    with pytest.raises(FormatError, match=r"ceil #0 \(CEIL\).*\nsecret #2 \(Secret\)"):
        read_cases(path, for_nnapi=True)
    ceil, neg, secret = read_cases(path, per_op=True, for_nnapi=True)  # One NEG stands for both.
    assert [type(ceil), type(secret)] == [FormatError] * 2
    assert set(neg.inputs[0].flat) <= {0, 1}


def test_an_open_dimension_follows_the_input_through_computed_shapes(tmp_path):
    m = ModelBuilder()
    x = m.input((1, 2, 3), name="x", signature=(-1, 2, 3))
    shape = m.node("SHAPE", [x], [m.tensor((3,), "int32")], "Shape", outType=2)
    reads = [shape, m.constant([0]), m.constant([1]), m.constant([1])]
    batches = m.node(
        "STRIDED_SLICE", reads, [m.tensor((), "int32")], "StridedSlice", shrinkAxisMask=1
    )
    sizes = m.node(
        "PACK", [batches, m.constant(6)], [m.tensor((2,), "int32")], "Pack", valuesCount=2
    )
    m.node("RESHAPE", [x, sizes], [m.tensor((1, 6), name="y", signature=(-1, 6))])
    path = m.save(tmp_path)
    assert network_of(path).values["y"].shape == (1, 6)
    assert network_of(path, x=np.ones((5, 2, 3), np.float32)).values["y"].shape == (5, 6)
    (folded,), (kept, _) = read_cases(path, for_nnapi=True), read_cases(path)
    assert folded.model.operation_names == ["RESHAPE"]
    assert kept.model.operation_names == ["PACK", "RESHAPE", "SHAPE", "STRIDED_SLICE"]


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"x": X.T}, r"x must be float32 \[-1, 3\], not float32 \[3, 2\]"),
        ({"x": X.astype(float)}, r"x must be float32 \[-1, 3\], not float64 \[2, 3\]"),
        ({"y": X}, "no input called y; it has x"),
    ],
)
def test_a_wrong_input_is_named_beside_the_right_one(inputs, message, tmp_path):
    with pytest.raises(FormatError, match=message):
        network_of(chain(tmp_path, "NEG", signature=(-1, 3)), **inputs)


def test_tensors_without_names_of_their_own_stay_apart(tmp_path):
    m = ModelBuilder()
    x = m.input((2, 3), name="")
    negated = m.node("NEG", [x], [m.tensor((2, 3), name="same")])
    lessened = m.node("SUB", [negated, x], [m.tensor((2, 3), name="same")], "Sub")
    (case,) = read_cases(m.save(tmp_path, outputs=[lessened, negated]))
    results = Executor().execute(case.model, case.inputs)
    np.testing.assert_array_equal(results, [-2 * case.inputs[0], -case.inputs[0]])


@pytest.mark.parametrize("flags", [[], ["--per-op"]])
def test_names_stay_text_and_bad_files_stop_no_other(flags, tmp_path):
    m, models, out = ModelBuilder(), tmp_path / "models", tmp_path / "deep" / "out"
    models.mkdir()
    x = m.input((40, 40), name="../../x")
    weights = m.constant(np.arange(1600).reshape(40, 40), "float32", name=f"{tmp_path}/w")
    y = m.node("ADD", [x, weights], [m.tensor((40, 40), name="$y: {[*a, #\n\0\x1b")], "Add")
    m.node("NEG", [y], [m.tensor((40, 40), name="..\\CON" + "é" * 300)])
    content = m.save(models).read_bytes()
    (models / "cut.tflite").write_bytes(content[:200])
    (models / "foreign.tflite").write_text("<html>Not found</html>")

    done = conformance("import", models, *flags, "--jobs", 1, "--out", out)
    assert done.code == 1
    assert "cut.tflite: this TFLite model is cut off" in done.text
    assert "foreign.tflite: this isn't a TFLite model" in done.text
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {models, out}
    case = load_cases(out)[0]
    (result,) = Executor().execute(case.model, case.inputs)
    expected = case.inputs[0] + np.arange(1600, dtype=np.float32).reshape(40, 40)
    np.testing.assert_array_equal(result, expected if flags else -expected)


def test_a_damaged_size_is_refused_before_it_is_computed(tmp_path):
    m = ModelBuilder()
    m.node("PAD", [m.input((2, 3)), m.constant([[0, 2**24], [0, 0]])], [m.tensor((4, 3))])
    with pytest.raises(FormatError, match=r"comes out as \[16777218, 3\], but is declared as \[4"):
        read_cases(m.save(tmp_path))
    m = ModelBuilder()
    m.node("NEG", [m.input((2**20, 2**20))], [m.tensor((2**20, 2**20))])
    with pytest.raises(FormatError, match="CONFORMANCE_MAX_CASE_BYTES"):
        read_cases(m.save(tmp_path))


def test_cut_off_and_foreign_files_are_refused(tmp_path):
    path = chain(tmp_path, "NEG", "ABS")
    content = path.read_bytes()
    for size in range(0, len(content) - 8, 7):
        path.write_bytes(content[:size])
        with pytest.raises(FormatError, match="isn't a TFLite" if size < 8 else "cut off"):
            read_cases(path)
    with pytest.raises(FormatError, match="can't be read"):
        read_cases(tmp_path / "absent.tflite")


def test_a_damaged_file_gives_cases_or_a_message(tmp_path):
    path, chance, refusals = chain(tmp_path, "NEG", "TANH"), random.Random(0), 0
    content = path.read_bytes()
    for _ in range(60):
        damaged = bytearray(content)
        damaged[chance.randrange(len(content))] = chance.choice([0, 1, 127, 255])
        path.write_bytes(damaged)
        try:
            assert list(read_cases(path))
        except FormatError:
            refusals += 1
    assert 0 < refusals < 60


@pytest.mark.parametrize("name", ["person_detect", "kws_ref_model"])
def test_an_older_feature_level_changes_only_the_storage(name):
    path = shared(f"data/models/tflite/{name}.tflite")
    old, new = network_of(path, level=3), network_of(path, level=4)
    case = old.case(name, join_graphs([layer.graph for layer in old.layers]))
    (result,) = Executor().execute(case.model, case.inputs)
    assert case.feature_level == 3
    np.testing.assert_array_equal(result.astype(int) - 128, new.values[new.outputs[0]])


def run_imported_models(folder, *flags):
    models, cases, run = shared("data/models/tflite"), folder / "cases", folder / "run"
    assert conformance("import", models, *flags, "--jobs", 1, "--out", cases).code == 0
    assert len(list(cases.rglob("*.yaml"))) == 7
    assert conformance("run", cases, "--device", "litert", "--jobs", 1, "--out", run).code == 0
    return results_in(run)


@pytest.mark.slow
def test_real_models_show_no_failure_whole(tmp_path):
    results = run_imported_models(tmp_path)
    assert [result["executed"] for result in results] == [True] * 7


@pytest.mark.slow
def test_real_models_pass_layer_by_layer(tmp_path):
    results = run_imported_models(tmp_path, "--per-op")
    assert {result["cts_verdict"] for result in results} == {"pass"}
    # Most of what these two give is within four steps of zero, where one step is 25%.
    assert {r["id"]: r["verdict"] for r in results if r["verdict"] != "pass"} == {
        "person_detect/027_average_pool_2d": "inconclusive",
        "vww_96_int8/024_conv_2d": "inconclusive",
    }


def test_an_output_that_no_node_writes_is_reported(tmp_path):
    m = ModelBuilder()
    x = m.input((2, 3), name="x")
    y = m.node("NEG", [x], [m.tensor((2, 3), name="y")])
    done = conformance("import", m.save(tmp_path, outputs=[x, y]), "--out", tmp_path, "--jobs", 1)
    assert (done.code, "the output x is left out" in done.text) == (1, True)
    assert len(load_cases(tmp_path)[0].model.main.outputs) == 1


@pytest.mark.parametrize("per_op", [False, True])
def test_a_second_entry_point_is_reported(per_op, tmp_path):
    first, second = ModelBuilder(), ModelBuilder()
    first.node("NEG", [first.input((2,))], [first.tensor((2,))])
    second.node("ABS", [second.input((2,))], [second.tensor((2,))])
    case, error = read_cases(first.save(tmp_path, second.subgraph()), per_op=per_op)
    assert case.model.operation_names == ["NEG"]
    assert "subgraph 1 (graph) is left out" in str(error)


def test_int64_arithmetic_is_not_cut_to_int32(tmp_path):
    m = ModelBuilder()
    x = m.input((1,), "int64", name="x")
    square = m.node("MUL", [x, x], [m.tensor((1,), "int64")], "Mul")
    m.node("NEG", [m.node("CAST", [square], [m.tensor((1,))])], [m.tensor((1,), name="y")])
    network = network_of(m.save(tmp_path), x=np.int64([2**20]))
    assert "overflows NNAPI's int32" in network.layers[0].unsupported_reason
    assert network.values["y"].tolist() == [-(2**40)]


@pytest.mark.parametrize("per_op", [False, True])
def test_a_case_says_which_open_sizes_it_assumes(per_op, tmp_path):
    (case,) = read_cases(chain(tmp_path, "NEG", signature=(2, -1)), per_op=per_op)
    assert case.description.endswith("This case assumes x [2, 3].")
    (case,) = read_cases(chain(tmp_path, "NEG", signature=(-1, 3)), per_op=per_op)
    assert "assumes" not in case.description
