"""Tests that LiteRT runs the user's own file, and what `check` says that falling back costs."""

import json
import sys
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from conformance.cli.app import app
from conformance.cli.fallback_output import cost_of
from conformance.results.model_records import CpuReason, Fallback, Latency
from conformance.runtimes.base import Stage
from conformance.targets.litert_host import LiteRtTarget
from conformance.targets.protocol import Outcome, Status
from tests.check import models
from tests.check.models import ROW, apply
from tests.formats.tflite.models import ModelBuilder
from tests.phone.config import SERIAL, Plant
from tests.targets.android.litert.support import built, classic

pytestmark = pytest.mark.slow


def on_host(path, device, *options):
    out = path.with_name("out")
    arguments = "check", path, "--device", device, "--out", out, "--no-explain", *options
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    (result,) = json.loads((out / "model.json").read_text())
    return result, " ".join(done.output.split())


def on_phone(phone, path, *options):
    out = path.with_name("out")
    command = "check", path, f"--device={SERIAL}", f"--out={out}", *options
    done = phone.run(sys.executable, "-m", "conformance", *command)
    assert "Traceback" not in done.stderr, done.stderr
    assert not phone.files()
    return json.loads((out / "model.json").read_text())


def chain(*kinds):
    m = ModelBuilder()
    last = m.input(ROW, name="x")
    for kind in kinds:
        last = apply(m, kind, *[last] * (1 + (kind in ("ADD", "SUB"))), name=kind.lower())
    return m


def change_the_file_s_run(monkeypatch, change):
    """`change` gets the back end's name and the outcome of each job that runs as in an app."""
    run = LiteRtTarget._outcome

    def changed(self, job, timeout):
        outcome = run(self, job, timeout)
        return change(self.identity.accelerator, outcome) if job.as_app else outcome

    monkeypatch.setattr(LiteRtTarget, "_outcome", changed)


def test_partitions_and_latency_are_those_of_the_file_itself(tmp_path, monkeypatch):
    path = chain("ABS", "L2_NORMALIZATION", "NEG", "SQUARE").save(tmp_path)
    timed, execute = [], LiteRtTarget._execute

    def spy(self, file, back_end, inputs, timeout, extra_executions):
        timed.extend([(back_end, file.content)] * bool(extra_executions))
        return execute(self, file, back_end, inputs, timeout, extra_executions)

    monkeypatch.setattr(LiteRtTarget, "_execute", spy)
    result, text = on_host(path, "litert:xnnpack")
    assert timed == [(each, path.read_bytes()) for each in ("xnnpack+cpu", "optimized")]
    (fallback,) = result["fallbacks"]
    assert fallback["partitions"] == [["abs #0"], ["neg #2", "square #3"]]
    (reason,) = fallback["reasons"]
    assert (reason["layers"], reason["partitions_without"]) == (["l2_normalization #1"], 1)
    assert fallback["latency"]["on_target"] > 0 < fallback["latency"]["on_cpu"]
    assert "Partitions: 2, of 1 and 2 layers. Latency: " in text


def test_each_body_is_a_partition_once_however_often_it_runs(tmp_path):
    result, text = on_host(models.looping(tmp_path, 3), "simulated")
    (fallback,) = result["fallbacks"]
    assert sorted(map(len, fallback["partitions"])) == [1, 2]
    assert not fallback["latency"] and "Latency" not in text


@pytest.mark.parametrize(
    ("errors", "verdict"),
    [([0, 0, 0, 1e-2], "driver_fault"), ([1e-5, 1e-4, 1e-3, 1e-2], "right")],
)
def test_a_carried_state_may_drift_but_not_jump(tmp_path, monkeypatch, errors, verdict):
    def change(back_end, outcome):
        if back_end != "xnnpack":
            return outcome
        first, *later = (
            [each.outputs[0] * np.float32(1 + error)]
            for each, error in zip([outcome, *outcome.repeats], errors, strict=False)
        )
        repeats = [it._replace(outputs=new) for it, new in zip(outcome.repeats, later, strict=True)]
        return replace(outcome, outputs=first, repeats=repeats)

    change_the_file_s_run(monkeypatch, change)
    models.saved_samples(frames := tmp_path / "frames", len(errors))
    result, _ = on_host(models.running_sum(tmp_path), "litert:xnnpack", "--input", frames)
    assert result["verdict"] == verdict
    assert result["outputs"][0]["relative_error"] == pytest.approx(0.01, rel=1e-3)
    assert result["outputs"][0]["call"] == "frame12.npz"


@pytest.mark.parametrize(
    ("status", "back_ends", "verdict", "words"),
    [
        (Status.CRASHED, ["xnnpack"], "driver_fault", "the file itself fails to compile: no"),
        (Status.CRASHED, ["xnnpack", "optimized"], "not_checked", "fails to compile on the CPU"),
        (Status.DECLINED, ["xnnpack"], "not_checked", "the target refuses it: no"),
    ],
)
def test_a_file_that_does_not_run_is_not_right(
    tmp_path, monkeypatch, status, back_ends, verdict, words
):
    failure = Outcome(status, Stage.COMPILE, message="no")
    change_the_file_s_run(monkeypatch, lambda name, right: failure if name in back_ends else right)
    result, text = on_host(chain("ABS", "NEG").save(tmp_path), "litert:xnnpack")
    assert (result["verdict"], result["fallbacks"][0]["latency"]) == (verdict, None)
    assert words in text


def test_an_error_that_the_cpu_shares_is_not_the_delegate_s_nor_a_drift(tmp_path, monkeypatch):
    def doubled(_, outcome):
        repeats = [each._replace(outputs=[each.outputs[0] * 2]) for each in outcome.repeats]
        return replace(outcome, outputs=[outcome.outputs[0] * 2], repeats=repeats)

    change_the_file_s_run(monkeypatch, doubled)
    models.saved_samples(frames := tmp_path / "frames", 2)
    result, text = on_host(models.running_sum(tmp_path), "litert:xnnpack", "--input", frames)
    assert result["verdict"] == "not_checked"
    assert "LiteRT's CPU alone is as far off" in text


def test_the_file_s_own_random_draws_are_no_fault(tmp_path):
    m = ModelBuilder()
    noise = m.node("RANDOM_UNIFORM", [m.constant(list(ROW))], [m.tensor(ROW)], "Random")
    apply(m, "ADD", m.input(ROW, name="x"), noise)
    assert on_host(m.save(tmp_path), "litert:xnnpack")[0]["verdict"] == "right"


def test_a_phone_runs_each_signature_of_the_file_with_its_cpu_parts(start_phone, tmp_path):
    plugin = built(tmp_path / "libacme.so", "delegate.c")  # Its ADD is right, and its SUB adds.
    path = models.with_signatures(tmp_path, one=chain("SIN", "ADD"), two=chain("SIN", "SUB", "COS"))
    libraries = f"--litert={classic()}", f"--delegate={plugin}", "--accelerator=litert-acme"
    (result,) = on_phone(start_phone(), path, *libraries)
    assert (result["verdict"], result["first_wrong_layer"]) == ("driver_fault", "sub #1")
    assert [(it["signature"], it["is_near"]) for it in result["outputs"]] == [
        ("one", True),
        ("two", False),
    ]
    one, two = result["fallbacks"]
    assert (one["partitions"], two["partitions"]) == ([["add #1"]], [["sub #1"]])
    (reason,) = two["reasons"]
    assert reason["layers"] == ["sin #0", "cos #2"] and "whole model" in reason["reason"]
    assert (one["latency"]["cpu"], one["latency"]["note"]) == ("litert-xnnpack", "")


def test_a_phone_carries_the_file_s_variables(start_phone, tmp_path):
    models.saved_samples(frames := tmp_path / "frames", 2)
    options = f"--litert={classic()}", "--accelerator=litert-xnnpack", f"--input={frames}"
    (result,) = on_phone(start_phone(), models.running_sum(tmp_path), *options)
    assert (result["verdict"], result["notes"]) == ("right", [])
    latency = result["fallbacks"][0]["latency"]
    assert (latency["cpu"], latency["note"]) == ("litert-cpu", "")  # So the file itself ran.


def test_nnapi_s_latency_adds_up_its_partitions(start_phone, tmp_path):
    phone = start_phone(declines=("TANH",), plants=(Plant("slow", seconds=0.02),))
    (result,) = on_phone(phone, chain("ABS", "TANH", "NEG").save(tmp_path))
    latency = result["fallbacks"][0]["latency"]
    assert (result["verdict"], latency["cpu"]) == ("right", "nnapi-reference")
    assert latency["on_target"] >= 40 and latency["on_cpu"] > 0


def test_the_cost_is_put_in_words():
    reasons = CpuReason("a", ("x",), 1), CpuReason("b", ("y",), 3)
    fallback = Fallback("run", (("p",), ("q", "r"), ("s",)), reasons, Latency(12.345, 4.1, cpu="c"))
    assert list(cost_of(fallback, names_signature=True)) == [
        "Partitions of run: 3, of 1, 2 and 1 layers. Without the first reason above, there would "
        "be 1.",
        "Latency of run: 12.3 ms on the target and 4.1 ms on the CPU (c), as medians after warming "
        "up. The target is 3 times as slow.",
    ]
