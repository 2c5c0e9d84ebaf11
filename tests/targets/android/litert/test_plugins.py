"""Runs a vendor's delegate plugin, whose faults tests/phone/native/delegate.c lists."""

import json
import os
import subprocess
import sys
import zipfile

import pytest

import conformance as api
from conformance.formats.tflite import model_bytes, write_litert_repro
from tests.phone.config import SERIAL
from tests.support import conformance, results_in, write_cases
from tests.targets.android.litert.support import ONE_CASE, built, classic, verdicts_by_target

BINARY = "{x: {data: [1, -2, 3]}, y: {data: [4, 5, 6]}}"
UNARY = "{x: {data: [1, -2, 3]}}"
CASES = f"""
- {{name: right, op: ADD, inputs: {BINARY}}}
- {{name: not_taken, op: EXP, inputs: {UNARY}}}
- {{name: refused, op: TANH, inputs: {UNARY}}}
- name: partly_taken
  inputs: {BINARY}
  operations:
    - {{op: ADD, inputs: [x, y], outputs: [a]}}
    - {{op: SIN, inputs: [a], outputs: [z]}}
  outputs: [z]
- {{name: wrong, op: SUB, inputs: {BINARY}}}
- {{name: fails_to_prepare, op: MUL, inputs: {BINARY}}}
- {{name: fails_to_initialize, op: FLOOR, inputs: {UNARY}}}
- {{name: fails_to_run, op: POW, inputs: {BINARY}}}
- {{name: crashes, op: DIV, inputs: {BINARY}}}
- {{name: hangs, op: MAXIMUM, inputs: {BINARY}}}
- {{name: overruns, op: NEG, inputs: {UNARY}}}
- {{name: writes_nothing, op: ABS, inputs: {UNARY}}}
- {{name: changes_input, op: RELU, inputs: {UNARY}}}
- {{name: still_right, op: ADD, inputs: {BINARY}}}
"""
EXPECTED = {
    "right": ("pass", ""),
    "not_taken": ("unsupported", "the delegate left EXP to the CPU"),
    "refused": ("unsupported", "nothing here is supported"),
    "partly_taken": ("unsupported", "the delegate left SIN to the CPU"),
    "wrong": ("mismatch", "expected -3.0, got 9.0"),
    "fails_to_prepare": ("error", "failed to compile: no multiplier is free"),
    "fails_to_initialize": ("error", "failed to compile: the compiler is out of registers"),
    "fails_to_run": ("error", "failed to execute: the queue is stuck"),
    "crashes": ("crash", "at execute: the process was killed by SIGABRT"),
    "hangs": ("timeout", "at execute: no answer within 2 seconds"),
    "overruns": ("unsafe", "wrote 4 bytes past the end of output"),
    "writes_nothing": ("unsafe", "never written"),
    "changes_input": ("unsafe", "of input x"),
    "still_right": ("pass", ""),
}


@pytest.fixture
def plugin(shims, tmp_path):
    return built(tmp_path / "libacme.so", "delegate.c")


def on_plugin(plugin, device="local"):
    libraries = (f"--litert={classic()}", f"--delegate={plugin}")
    return (f"--device={device}", *libraries, "--accelerator=litert-acme")


def assert_expected(folder):
    results = {result["id"].removeprefix("cases/"): result for result in results_in(folder)}
    assert {name: result["verdict"] for name, result in results.items()} == {
        name: verdict for name, (verdict, _) in EXPECTED.items()
    }
    for name, (_, words) in EXPECTED.items():
        assert words in results[name].get("message", "")


def test_each_fault_gets_its_verdict_on_a_phone(start_phone, plugin, tmp_path):
    phone, cases = start_phone(), write_cases(tmp_path / "cases.yaml", CASES)
    command = ("run", cases, *on_plugin(plugin, SERIAL), "--timeout=2", f"--out={tmp_path}/out")
    done = phone.run(sys.executable, "-m", "conformance", *command)
    assert done.returncode == 1, done.stderr
    assert_expected(tmp_path / "out")
    assert not phone.files()
    assert not phone.shims()


def test_an_opaque_plugin_gets_the_same_verdicts_on_this_computer(plugin, tmp_path):
    cases, temporary = write_cases(tmp_path / "cases.yaml", CASES), tmp_path / "a 'folder' é"
    temporary.mkdir()
    options = ("--delegate-option=opaque=1", "--timeout=2", "--out", tmp_path / "out")
    done = conformance("run", cases, *on_plugin(plugin), *options, env={"TMPDIR": str(temporary)})
    assert done.code == 1, done.text
    assert_expected(tmp_path / "out")
    assert "local/litert-acme ran on this computer" in done.text
    assert not list(temporary.iterdir())


def test_a_run_is_reduced_and_resumed_from_anywhere_but_not_on_another_library(plugin, tmp_path):
    write_cases(tmp_path / "cases.yaml", f"- {{name: wrong, op: SUB, inputs: {BINARY}}}")
    done = conformance("run", "cases.yaml", *on_plugin(plugin.name), "--out=out", cwd=tmp_path)
    assert done.code == 1, done.text

    # Its siblings crash and hang, which must neither join the finding nor use up the time.
    done = conformance("reduce", tmp_path / "out", "--explain-minutes=2")
    assert (done.code, done.stdout.startswith("SUB is wrong")) == (0, True)
    assert len(list(tmp_path.glob("out/reduced/sub_wrong-*.tflite"))) == 1
    (tmp_path / "out/results.jsonl").write_text("")
    assert conformance("run", "--resume", tmp_path / "out").code == 1
    assert verdicts_by_target(tmp_path / "out") == {"litert-acme": {"cases/wrong": "mismatch"}}

    plugin.write_bytes(plugin.read_bytes() + b"\0")
    done = conformance("run", "--resume", tmp_path / "out")
    assert done.code == 2
    assert "libraries of local/litert-acme" in " ".join(done.text.split())


def test_a_plugin_may_be_named_within_an_archive_from_python_and_pytest(plugin, tmp_path):
    cases, aar = write_cases(tmp_path / "cases.yaml", ONE_CASE), tmp_path / "acme.aar"
    with zipfile.ZipFile(aar, "w") as archive:
        archive.write(plugin, "jni/x86_64/libacme.so")
    where = {"device": "local", "accelerator": "litert-acme", "out": tmp_path / "out"}
    run = api.run(api.load_cases(cases), litert=[classic(), aar], delegates=["libacme.so"], **where)
    assert [result.verdict for result in run.results()] == ["pass"]
    options = json.loads((tmp_path / "out/run.json").read_text())["options"]
    assert options["delegates"] == ["libacme.so"]

    flags = [each.replace("--", "--conformance-", 1) for each in on_plugin(plugin)]
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", cases, *flags], cwd=tmp_path)
    assert done.returncode == 0


def test_a_plugin_that_refuses_to_start_gives_one_message(plugin, tmp_path):
    cases = write_cases(tmp_path / "cases.yaml", ONE_CASE)
    done = conformance("run", cases, *on_plugin(plugin), "--delegate-option", "start=refuses")
    (message,) = done.text.splitlines()
    assert done.code == 3
    assert "--delegate libacme.so doesn't start" in message
    assert "the firmware is too old" in message


def test_a_plugin_that_crashes_as_it_starts_leaves_the_other_targets_usable(plugin, tmp_path):
    cases = write_cases(tmp_path / "cases.yaml", ONE_CASE)
    options = (
        "--accelerator=litert-cpu",
        "--delegate-option=start=crashes",
        "--out",
        tmp_path / "o",
    )
    done = conformance("run", cases, *on_plugin(plugin), *options)
    assert done.code == 3
    assert "local/litert-acme was left out" in done.text
    assert "SIGABRT" in done.text
    assert verdicts_by_target(tmp_path / "o") == {"litert-cpu": {"cases/sum": "pass"}}


def test_check_finds_the_layer_that_a_plugin_gets_wrong(plugin, tmp_path):
    model = f"""
    - name: model
      inputs: {BINARY}
      operations:
        - {{op: SIN, inputs: [x], outputs: [a]}}
        - {{op: SUB, inputs: [a, y], outputs: [b]}}
        - {{op: ADD, inputs: [b, y], outputs: [z]}}
      outputs: [z]
    """
    (case,) = api.load_cases(write_cases(tmp_path / "cases.yaml", model))
    (tmp_path / "model.tflite").write_bytes(model_bytes(case))
    done = conformance(
        "check", tmp_path / "model.tflite", *on_plugin(plugin), "--out", tmp_path / "o"
    )
    assert done.code == 1, done.text
    wrong = [
        result["ops"] for result in results_in(tmp_path / "o") if result["verdict"] == "mismatch"
    ]
    assert wrong == [["SUB"]]


def test_a_failures_script_takes_the_plugin(plugin, tmp_path):
    (case,) = api.load_cases(write_cases(tmp_path / "cases.yaml", ONE_CASE.replace("ADD", "SUB")))
    *_, script = write_litert_repro(case, tmp_path, "wrong", "litert-acme", [])
    # This plugin calls functions that the wheel's LiteRT doesn't export.
    preloaded = os.environ | {"LD_PRELOAD": str(classic())}
    done = subprocess.run([sys.executable, script, plugin], env=preloaded, capture_output=True)
    assert b"6 of 6 wrong" in done.stderr
