"""Tests what `check` sends to LiteRT, where it places each layer, and what it can't read."""

import json
from dataclasses import replace

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from typer.testing import CliRunner

from conformance.cli.app import app
from conformance.errors import UsageError
from conformance.formats.errors import FormatError
from conformance.formats.tflite import read_cases
from conformance.formats.tflite.flatbuffer import Scales, Tensor
from conformance.targets.litert_host import LiteRtTarget
from tests.check.support import apply, convolve, with_input
from tests.formats.onnx.models import model_of, node, saved
from tests.formats.tflite.models import ModelBuilder, nodes_in
from tests.formats.tflite.test_round_trip import composite, stream
from tests.support import results_in, shared

pytestmark = pytest.mark.slow


def check(model, device="litert:xnnpack", *options):
    out = model.with_name(device.replace(":", "_"))
    arguments = ["check", model, "--device", device, "--out", out, *options]
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    done.results = {each["id"]: each for each in results_in(out)}
    done.verdicts = {name: each["verdict"] for name, each in done.results.items()}
    (done.model,) = json.loads((out / "model.json").read_text())
    done.text = " ".join(done.output.split())
    return done


def test_the_back_end_gets_the_file_s_own_nodes(tmp_path, monkeypatch):
    m, image = with_input()
    wide = apply(m, "DEQUANTIZE", "wide", m.weights((4, 3, 3, 2), "float16"), version=3)
    last = apply(m, "SQUARE", "square", convolve(m, image, "grouped", weights=wide))
    last = apply(
        m, "LEAKY_RELU", "leaky", apply(m, "NEG", "neg", last), options="LeakyRelu", alpha=0.2
    )
    apply(m, "GELU", "gelu", last)
    sent, execute = [], LiteRtTarget._execute

    def spy(self, file, *more):
        sent.append(nodes_in(file.content))
        return execute(self, file, *more)

    monkeypatch.setattr(LiteRtTarget, "_execute", spy)
    done = check(path := m.save(tmp_path))
    assert (done.exit_code, set(done.verdicts.values())) == (0, {"pass"})
    assert "Takes 5 of 5 layers" in done.output
    own = nodes_in(path.read_bytes())
    assert own in sent
    assert {each for nodes in sent for each in nodes} == {*own}


def test_a_layer_is_placed_as_in_the_whole_model(tmp_path):
    m, image = with_input()
    apply(m, "NEG", "after", apply(m, "L2_NORMALIZATION", "norm", image))
    done = check(m.save(tmp_path))
    assert (done.exit_code, done.verdicts) == (0, {"norm #0": "unsupported", "after #1": "pass"})
    assert "Stay on the CPU:\n    #0 L2_NORMALIZATION norm\n      given the whole" in done.output


def test_a_file_that_litert_refuses_is_checked_with_a_warning(tmp_path):
    m, x = with_input()
    m.node("ABS", [x], [m.tensor((1, 6, 6, 4), name="y")])
    m.tensors.append(Tensor("odd", "int32", (2,), Scales((1, 2), (0, 0), 3)))
    done = check(m.save(tmp_path))
    assert (
        "doesn't load the whole file, so its layers are offered apart: quantized_dim" in done.text
    )
    assert done.verdicts == {"y #0": "pass"}


def test_variables_are_checked(tmp_path):
    done = check(stream(tmp_path))
    assert (done.exit_code, set(done.verdicts.values())) == (0, {"pass"})
    assert "1 VAR_HANDLE, 1 READ_VARIABLE, 1 CONCATENATION, 1 SLICE, 1 ASSIGN_VAR" in done.text


def test_a_composite_is_checked_as_its_decomposition(tmp_path):
    done = check(composite(tmp_path))
    assert (done.exit_code, set(done.verdicts.values())) == (0, {"pass"})
    assert "1 SQUARE, 1 ADD" in done.output


def test_a_back_end_s_own_kernel_for_a_composite_is_checked_too(tmp_path):
    done = check(composite(tmp_path), "litert:reference")
    assert done.results["y #0, as one node"]["message"].startswith("compared with LiteRT's CPU")
    assert "Takes 3 of 3 layers: 1 SQUARE, 1 ADD, 1 my.op" in done.output


def test_a_real_model_s_layers_are_where_xnnpack_puts_them(tmp_path):
    (model := tmp_path / "model.tflite").symlink_to(shared("data/models/apps/okay_nabu.tflite"))
    done = check(model)
    left = [each["number"] for each in done.model["layers"] if not each["is_on_target"]]
    assert (done.exit_code, left) == (0, ["25", "36", "46", "60"])
    assert "Undecided:" not in done.output  # As eight layers are, if its variables hold zeros


@pytest.fixture
def diagonal(tmp_path):
    """A model with a builtin that LiteRT has, and the reference lacks."""
    m, x = with_input((2, 3))
    apply(m, "NEG", "after", m.node("MATRIX_DIAG", [x], [m.tensor((2, 3, 3), name="diagonal")]))
    return m.save(tmp_path)


def test_a_node_that_the_reference_lacks_is_no_pass_against_itself(diagonal):
    done = check(diagonal, "litert:reference")
    assert (done.exit_code, done.verdicts) == (
        3,
        {"diagonal #0": "inconclusive", "after #1": "pass"},
    )
    assert "compared with LiteRT's CPU: they agree, but may run the same kernel" in done.text


def test_a_simulated_litert_does_not_get_such_a_node(diagonal):
    done = check(diagonal, "simulated:litert")
    assert (done.exit_code, done.verdicts) == (3, {"diagonal #0": "not_run", "after #1": "pass"})


@pytest.mark.parametrize(
    ("factor", "code", "verdict", "words"),
    [
        (1, 0, "pass", "Compared with LiteRT's CPU only: #0 MATRIX_DIAG"),
        (1.001, 3, "inconclusive", "rounding may explain"),
        (2, 1, "mismatch", "driver_fault at #0 MATRIX_DIAG diagonal"),
    ],
)
def test_such_a_node_is_compared_with_the_cpu(diagonal, monkeypatch, factor, code, verdict, words):
    """The reference kernels stand in for a GPU that takes the node, and scales its results."""
    start, outcome = LiteRtTarget.__init__, LiteRtTarget._outcome

    def as_gpu(self, *arguments):
        start(self, *arguments)
        self.identity = replace(self.identity, accelerator="gpu")

    def scaled(self, job, timeout):
        real = outcome(self, job, timeout)
        return replace(real, outputs=[y * factor for y in real.outputs]) if job.file else real

    monkeypatch.setattr(LiteRtTarget, "__init__", as_gpu)
    monkeypatch.setattr(LiteRtTarget, "_outcome", scaled)
    done = check(diagonal, "litert:reference")
    assert (done.exit_code, done.verdicts["diagonal #0"]) == (code, verdict)
    assert done.results["diagonal #0"]["message"].startswith("compared with LiteRT's CPU: ")
    assert words in done.text
    if code == 1:
        folder = diagonal.with_name("litert_reference")
        assert json.loads((folder / "findings.json").read_text())[0]["ops"] == ["MATRIX_DIAG"]
        assert (
            CliRunner().invoke(app, ["report", str(folder)], catch_exceptions=False).exit_code == 0
        )
        (script,) = folder.glob("reduced/*.py")
        assert nodes_in(script.with_suffix(".tflite").read_bytes())[0] in nodes_in(
            diagonal.read_bytes()
        )


def test_an_onnx_layer_that_tflite_lacks_is_not_checked(tmp_path):
    nodes = [node("LeakyRelu", "x", "a"), node("Elu", "a", "y", alpha=0.5)]
    done = check(saved(model_of(nodes, {"x": np.zeros(4, "f4")}), tmp_path))
    assert (done.exit_code, done.verdicts) == (3, {"a": "pass", "y": "not_run"})
    assert "can't be converted to TFLite: ELU" in done.output


def changed(folder, change):
    """Saves a model of two layers, after this change to its tables."""
    m = ModelBuilder()
    first = apply(m, "ABS", "first", m.input((2, 3)))
    apply(m, "GELU", "odd", first, options="Gelu")
    path = m.save(folder)
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes())
    change(model, model.subgraphs[0])
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    path.write_bytes(builder.Output())
    return path


class NewerOptions:
    def Pack(self, builder):
        builder.StartObject(2)
        builder.PrependInt32Slot(1, 5, 0)
        return builder.EndObject()


UNREADABLE = {
    "builtin 999, which is newer": lambda m, _: vars(m.operatorCodes[1]).update(builtinCode=999),
    "odd is of type 99, which is newer": lambda _, g: vars(g.tensors[2]).update(type=99),
    "an option which is newer": lambda _, g: vars(g.operators[1]).update(
        builtinOptions=NewerOptions()
    ),
    "option which is newer": lambda _, g: vars(g.operators[1]).update(builtinOptionsType=250),
}
LACKED = {
    "odd is of type string": lambda _, g: vars(g.tensors[2]).update(type=schema.TensorType.STRING),
    "version '99'": lambda m, _: vars(m.operatorCodes[1]).update(version=99),
}


@pytest.mark.parametrize(
    ("device", "message"),
    [
        *(("litert:xnnpack", it) for it in UNREADABLE | LACKED),
        *(("simulated", it) for it in UNREADABLE),
    ],
)
def test_what_is_not_known_is_named_and_not_placed(device, message, tmp_path):
    done = check(changed(tmp_path, (UNREADABLE | LACKED)[message]), device)
    assert (done.exit_code, done.verdicts) == (3, {"odd #1": "not_run", "first #0": "pass"})
    assert "Not checked:\n    #1 " in done.output
    assert message in done.results["odd #1"]["message"]
    assert "Stay on the CPU" not in done.output


@pytest.mark.parametrize("message", UNREADABLE)
def test_an_import_names_the_node_that_it_cannot_read(message, tmp_path):
    with pytest.raises(FormatError, match=f"^odd #1 .*{message}"):
        read_cases(changed(tmp_path, UNREADABLE[message]))


def test_a_type_that_nnapi_lacks_is_named(tmp_path):
    m, x = with_input()
    m.node("CAST", [apply(m, "ABS", "first", x)], [m.tensor((1, 6, 6, 4), "complex64", name="odd")])
    done = check(m.save(tmp_path), "simulated")
    assert done.exit_code == 0
    assert "#1 CAST odd\n      odd is of type complex64" in done.output


def test_a_newer_schema_is_refused(tmp_path):
    with pytest.raises(UsageError, match="version 4 of TFLite's schema"):
        check(changed(tmp_path, lambda model, _: vars(model).update(version=4)))
