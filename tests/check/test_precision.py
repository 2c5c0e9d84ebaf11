"""Tests the diagnosis of float16, and --max-error."""

import numpy as np
import pytest
from typer.testing import CliRunner

from conformance.cli.app import app
from conformance.errors import UsageError
from tests.formats.onnx.models import model_of, node, saved


@pytest.fixture
def overflowing(tmp_path):
    """A model whose layer `stem` passes 65,504, although its output is small."""
    nodes = [
        node("Abs", "x", "a", name="size"),
        node("Mul", "a large", "b", name="stem"),
        node("Mul", "b small", "c", name="head"),
        node("Tanh", "c", "d", name="squash"),
        node("Sub", "c d", "y", name="end"),
    ]
    np.save(tmp_path / "x.npy", x := np.linspace(5, 9, 16, dtype=np.float32))
    constants = {"large": np.float32([3e4]), "small": np.float32([1e-3])}
    return saved(model_of(nodes, {"x": x}, constants), tmp_path), "--input", tmp_path / "x.npy"


def test_float16_that_breaks_a_model_is_diagnosed(check, overflowing, tmp_path):
    model, *given = overflowing
    done = check(model, "float16", *given, "--relaxed")
    assert (done.exit_code, done.verdict, done.first) == (1, "precision", "stem")
    assert done.model["outputs"][0]["non_finite"] == 16
    assert done.model["float16"]["keep_in_float32"] == ["stem", "head"]
    assert done.model["float16"]["restored_error"] < 0.01
    assert "Keep in float32: #1 Mul stem, #2 Mul head." in done.text
    report = ["report", str(done.folder), "--junit", str(junit := tmp_path / "junit.xml")]
    assert CliRunner().invoke(app, report).exit_code == 0
    assert '<failure message="precision: Float16 breaks the model at #1' in junit.read_text()


def test_a_driver_that_keeps_float32_is_right_with_a_warning(check, overflowing):
    model, *given = overflowing
    done = check(model, "sequential", *given, "--relaxed")
    assert (done.verdict, done.model["float16"]["first_layer"]) == ("right", "stem")
    done = check(model, "float16", *given)
    assert (done.verdict, "before you allow float16: at #1" in done.text) == ("right", True)


@pytest.mark.parametrize(
    ("limit", "verdict"), [("1e-6", "precision"), ("0.001%", "precision"), ("5%", "right")]
)
def test_max_error_limits_the_outputs(check, residual, limit, verdict):
    assert check(residual, "float16", "--relaxed", "--max-error", limit).verdict == verdict


@pytest.mark.parametrize("limit", ["-1", "nan", "small"])
def test_a_bad_max_error_is_refused(check, residual, limit):
    with pytest.raises(UsageError, match="--max-error takes a number"):
        check(residual, "float32", "--max-error", limit)
