"""Tests what `check` sends to an NNAPI driver, and what it keeps on the CPU."""

import numpy as np
import pytest

from conformance.errors import UsageError
from conformance.formats.tflite import read_network
from tests.check.support import Driver, apply, convolve, normal, operations, with_input
from tests.formats.onnx.models import declared, model_of, node, saved
from tests.formats.tflite.models import ModelBuilder


def test_layers_after_a_custom_operation_are_checked(check, tmp_path):
    builder, image = with_input()
    convolve(builder, apply(builder, "CUSTOM", "magic", image, custom="Magic"), "after")
    done = check(builder.save(tmp_path), "activation_dropped")
    assert done.verdicts == {"magic #0": "skipped", "after #1": "mismatch"}
    assert (done.verdict, "random values" in done.text) == ("driver_fault", True)
    done = check(builder.save(tmp_path))
    assert (done.exit_code, done.verdict, done.verdicts["after #1"]) == (3, "not_checked", "pass")
    assert "Nothing here can run #0 Magic magic" in done.model["message"]
    assert not done.model["outputs"]  # They follow from random values.


def test_a_layer_with_no_equivalent_hands_on_literts_activations(check, tmp_path):
    builder, image = with_input()
    convolve(builder, apply(builder, "CEIL", "up", image), "after")
    np.save(tmp_path / "x.npy", x := normal(1, 6, 6, 4).astype(np.float32))
    done = check(builder.save(tmp_path), driver := Driver(), "--input", f"image={tmp_path}/x.npy")
    assert done.verdicts == {"up #0": "skipped", "after #1": "pass"}
    np.testing.assert_array_equal(driver.jobs[0].inputs[0], np.ceil(x))


def test_float16_weights_are_folded(check, tmp_path):
    builder, image = with_input()
    wide = apply(builder, "DEQUANTIZE", "wide", builder.weights((4, 3, 3, 4), "float16"))
    convolve(builder, image, "conv", weights=wide)
    model, driver = builder.save(tmp_path), Driver()
    assert check(model, driver).verdicts == {"conv #1": "pass"}
    (job,) = driver.jobs
    assert (operations(job), len(job.inputs)) == (["CONV_2D"], 1)
    assert check(model, "activation_dropped").first == "conv #1"


@pytest.mark.parametrize("scale", [0.01, [0.01, 0.02, 0.03, 0.04]])
def test_dynamic_range_weights_are_dequantized_by_the_driver(check, tmp_path, scale):
    builder, image = with_input()
    convolve(builder, image, "conv", weights=builder.weights((4, 3, 3, 4), "int8", scale))
    model, driver = builder.save(tmp_path), Driver()
    assert check(model, driver).verdicts == {"conv #0": "pass"}
    assert operations(driver.jobs[0]) == ["DEQUANTIZE", "CONV_2D"]
    assert check(model, "activation_dropped").first == "conv #0"


def test_an_open_dimension_takes_its_size_from_the_input(check, tmp_path):
    builder, image = with_input(signature=(-1, 6, 6, 4))
    convolve(builder, image, "conv")
    model = builder.save(tmp_path)
    np.save(tmp_path / "x.npy", np.asfortranarray(normal(5, 6, 6, 4).astype(">f4")))
    given = "--input", f"image={tmp_path}/x.npy"
    assert check(model, "batches_after_4_repeat").verdicts == {"conv #0": "pass"}
    assert check(model, "batches_after_4_repeat", *given).verdicts == {"conv #0": "mismatch"}
    assert check(model, "float32", *given).verdicts == {"conv #0": "pass"}


def dense(folder, version):
    builder, row = with_input((1, 8), type_="int8", scale=0.1, zero_point=-3)
    inputs = [row, builder.weights((4, 8), "int8", 0.01), -1]
    builder.node("FULLY_CONNECTED", inputs, [builder.tensor((1, 4), "int8", 0.2, name="dense")])
    builder.nodes[0] = builder.nodes[0]._replace(version=version)
    return builder.save(folder)


@pytest.mark.parametrize(("level", "dtype", "zero_point"), [(4, "int8", -3), (3, "uint8", 125)])
def test_int8_becomes_uint8_for_an_older_driver(check, tmp_path, level, dtype, zero_point):
    done = check(dense(tmp_path, 4), driver := Driver(accelerator_level=level))
    assert done.verdicts == {"dense #0": "pass"}
    (source,) = driver.jobs[0].model.main.input_operands
    assert (source.type.dtype, source.quantization.zero_point) == (dtype, zero_point)


@pytest.mark.parametrize(
    ("version", "level", "reason"),
    [(9, 8, "version 9 of FULLY_CONNECTED"), (4, 2, "this form of FULLY_CONNECTED at feature")],
)
def test_what_the_delegate_keeps_from_a_driver_is_not_sent(check, tmp_path, version, level, reason):
    done = check(dense(tmp_path, version), driver := Driver(accelerator_level=level))
    assert (done.verdicts, driver.jobs) == ({"dense #0": "skipped"}, [])
    assert f"TFLite's NNAPI delegate doesn't take {reason}" in done.text


@pytest.mark.parametrize(
    ("kind", "more", "shape", "type_", "reason"),
    [
        ("SQUARE", [], (4, 2, 2, 1), "float32", "SQUARE"),
        ("ARG_MAX", [1], (4, 2, 1), "int64", "int64 tensors"),
        ("GATHER", [0], (2, 2, 1), "float32", "a scalar index"),
        ("MEAN", [[0, 1, 2, 3]], (), "float32", "MEAN down to a scalar"),
        ("BATCH_TO_SPACE_ND", [[2, 2], [[0, 1], [0, 0]]], (1, 3, 4, 1), "float32", "crops"),
        ("BATCH_TO_SPACE_ND", [[2, 2], [[0, 0], [0, 0]]], (1, 4, 4, 1), "float32", ""),
    ],
)
def test_the_delegates_other_refusals(tmp_path, kind, more, shape, type_, reason):
    builder, image = with_input((4, 2, 2, 1))
    builder.node(kind, [image, *map(builder.constant, more)], [builder.tensor(shape, type_)])
    (layer,) = read_network(builder.save(tmp_path), {}, feature_level=8, seed=0).layers
    assert layer.graph
    assert (
        layer.not_delegated_reason.removeprefix("TFLite's NNAPI delegate doesn't take ") == reason
    )


def test_a_subgraph_that_only_sets_up_variables_is_no_omission(check, tmp_path):
    (main, image), setup = with_input(), ModelBuilder()
    apply(main, "ABS", "size", image)
    setup.node("VAR_HANDLE", [], [setup.tensor((), "resource")])
    assert check(main.save(tmp_path, setup.subgraph([]))).exit_code == 0


def onnx_with(middle, folder, *, is_declared=False):
    x, filter = np.zeros((1, 2, 5, 5), np.float32), normal(2, 2, 3, 3)
    nodes = [
        node("Conv", "x w", "a", name="same"),
        middle,
        node("Tanh", "b", "y", name="same"),
    ]
    model = model_of(nodes, {"x": x}, {"w": filter.astype(np.float32)})
    if is_declared:
        model.graph.value_info.append(declared("b", x, ["N", 2, 3, 3]))
    return saved(model, folder, "NET.ONNX")


@pytest.mark.parametrize("middle", [node("Atan", "a", "b"), node("Magic", "a", "b", domain="mine")])
def test_onnx_layers_after_one_with_no_equivalent_are_checked(check, tmp_path, middle):
    done = check(onnx_with(middle, tmp_path, is_declared=bool(middle.domain)), "coarse_tanh")
    assert done.verdicts == {"same": "pass", "b": "skipped", "same_2": "mismatch"}
    assert done.first == "same_2"


@pytest.mark.parametrize(
    ("name", "message"),
    [("cut.tflite", "cut off"), ("cut.onnx", "isn't ONNX"), ("cut.pb", "ends in .tflite")],
)
def test_a_bad_model_is_refused(check, residual, name, message):
    residual.with_name(name).write_bytes(residual.read_bytes()[:200])
    with pytest.raises(UsageError, match=f"{name}: .*{message}"):
        check(residual.with_name(name))
