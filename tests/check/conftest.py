"""Defines the fixtures that run `check` on a simulated driver."""

import json

import pytest
from typer.testing import CliRunner

from conformance.cli.app import app
from conformance.targets import open as open_module
from tests.check.support import (
    Driver,
    apply,
    convolve,
    with_input,
)
from tests.support import results_in


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Runs the command in this process, on a Driver or on the simulated driver of this name."""
    runs = []

    def run(model, driver="float32", *options, reduce=False):
        driver = Driver(driver) if isinstance(driver, str) else driver
        monkeypatch.setattr(open_module, "SimulatedTarget", lambda *_: driver)
        runs.append(out := tmp_path / f"run_{len(runs)}")
        arguments = ["check", model, "--device", "simulated", "--out", out, *options]
        arguments += [] if reduce else ["--no-reduce"]
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        done.folder = out
        done.verdicts = {each["id"]: each["verdict"] for each in results_in(out)}
        (done.model,) = json.loads((out / "model.json").read_text())
        done.verdict, done.first = done.model["verdict"], done.model["first_wrong_layer"]
        done.text = " ".join(done.output.split())
        assert f": {done.verdict}" in done.output.splitlines()[-1]
        return done

    return run


@pytest.fixture
def residual(tmp_path):
    builder, image = with_input()
    stem = convolve(builder, apply(builder, "TANH", "squash", image), "stem", activation=0)
    block = convolve(builder, stem, "mobilenet/block")
    apply(builder, "LOGISTIC", "gate", apply(builder, "ADD", "join", block, stem))
    return builder.save(tmp_path)
