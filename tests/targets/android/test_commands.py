"""`conformance run` and `conformance devices`, through the real adbd and the shipped shim."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter

import pytest

from conformance.resources import SUITES
from tests.phone.config import ACCELERATOR, ANDROID_CPU, SERIAL, SUPPORT_LIBRARY, Plant
from tests.support import shared
from tests.targets.android.batches import executed

CONFORMANCE = (sys.executable, "-m", "conformance")
CASES = """
cases:
  - name: add
    op: ADD
    inputs: {a: {data: [1, -5]}, b: {data: [1, 2]}}
    params: {activation: relu}
  - {name: sub, op: SUB, inputs: {a: {data: [1, 2]}, b: {data: [3, 5]}}}
  - {name: mul, op: MUL, inputs: {a: {data: [1, 2]}, b: {data: [3, 5]}}}
"""


@pytest.fixture
def cases(tmp_path):
    path = tmp_path / "three.yaml"
    path.write_text(CASES)
    return path


@pytest.fixture
def run(tmp_path_factory):
    """Gives the finished command, and its results."""

    def run_on(phone, *arguments):
        out = tmp_path_factory.mktemp("run")
        done = phone.run(*CONFORMANCE, "run", "--device", SERIAL, "--out", out, *arguments)
        assert "Traceback" not in done.stderr
        assert (phone.files(), phone.shims()) == ([], [])
        lines = (out / "results.jsonl").read_text().splitlines() if any(out.iterdir()) else []
        return done, [json.loads(line) for line in lines]

    return run_on


def column(results, key):
    return [result[key] for result in results]


def test_the_examples_pass(phone, run, transport):
    done, results = run(phone, shared("examples"), "--transport", transport)
    assert Counter(column(results, "verdict")) == {"pass": 50}
    assert set(column(results, "mode")) == {"sync"}
    assert done.returncode == 0


def test_control_flow_passes(phone, run, transport):
    done, results = run(phone, SUITES / "control_flow", "--transport", transport)
    assert set(column(results, "verdict")) == {"pass"}
    assert done.returncode == 0


def test_the_bundled_suites_pass(start_phone, run):
    """Only on the test library: they find faults in real ones."""
    done, results = run(start_phone(), "--tag", "smoke")
    assert [result for result in results if result["verdict"] != "pass"] == []
    assert done.returncode == 0, done.stderr
    assert len(results) > 50


def test_a_wrong_accelerator_mismatches_though_the_cpu_is_right(start_phone, run, cases, transport):
    phone = start_phone(form="activation_dropped")
    done, results = run(phone, cases, "--transport", transport)
    assert column(results, "verdict") == ["mismatch", "pass", "pass"]
    assert set(column(results, "target")) == {f"{SERIAL}/{ACCELERATOR}"}
    assert column(phone.executions(), "device") == [ACCELERATOR] * 3
    assert done.returncode == 1

    done, results = run(phone, cases, "--transport", transport, "--accelerator", ANDROID_CPU)
    assert column(results, "verdict") == ["pass"] * 3
    assert column(phone.executions()[3:], "device") == [ANDROID_CPU] * 3


def test_the_rest_run_after_a_crash_and_a_hang(start_phone, run, cases, transport):
    phone = start_phone(plants=(Plant("abort", "ADD"), Plant("hang", "SUB")))
    done, results = run(phone, cases, "--transport", transport, "--timeout", 2)
    assert column(results, "verdict") == ["crash", "timeout", "pass"]
    assert "SIGABRT" in results[0]["message"]
    assert done.returncode == 1


def test_a_declined_model_runs_nowhere_else(start_phone, run, cases):
    phone = start_phone(declines=("SUB",))
    done, results = run(phone, cases)
    assert column(results, "verdict") == ["pass", "unsupported", "pass"]
    assert "SUB" not in executed(phone)
    assert done.returncode == 0


def test_a_phone_with_only_androids_cpu(start_phone, run, cases):
    done, results = run(start_phone(devices=(ANDROID_CPU,)), cases)
    assert column(results, "target") == [f"{SERIAL}/{ANDROID_CPU}"] * 3
    assert "no NNAPI accelerator" in done.stdout


def test_api_27_runs_unpinned(start_phone, run, cases):
    _, results = run(start_phone(api_level=27), cases)
    assert column(results, "target") == [f"{SERIAL}/unpinned"] * 3
    assert {result["id"]: result["verdict"] for result in results} == {
        "three/add": "pass",
        "three/sub": "skipped",  # SUB came with API 28.
        "three/mul": "pass",
    }


def test_a_support_library_that_exports_only_its_table(start_phone, run):
    phone = start_phone(has_nnapi=False)
    done, results = run(phone, "--op", "IF", "--nnapi-library", SUPPORT_LIBRARY)
    assert set(column(results, "verdict")) == {"pass"}
    assert done.returncode == 0


def test_an_unusable_phone_ends_the_run_with_a_message(start_phone, run, cases):
    done, results = run(start_phone(has_nnapi=False), cases)
    assert "can't load NNAPI" in done.stderr
    assert (done.returncode, results) == (3, [])


def test_devices_lists_each_accelerator(start_phone, transport):
    phone = start_phone(devices=("npu \udcff\x1b[2J", ANDROID_CPU))
    done = phone.run(*CONFORMANCE, "devices", "--transport", transport)
    for fact in (SERIAL, "Stand-in phone", "Android 15", "x86_64", "npu", ANDROID_CPU, "level 8"):
        assert fact in done.stdout
    assert "\x1b[2J" not in done.stdout
    assert (done.returncode, phone.files()) == (0, [])


def test_ctrl_c_leaves_nothing_on_the_phone(start_phone, cases, tmp_path, transport):
    phone = start_phone(plants=(Plant("hang", "SUB"),))
    arguments = ["run", cases, "--device", SERIAL, "--transport", transport]
    command = phone.beside([*CONFORMANCE, *arguments, "--out", tmp_path / "out"])
    with subprocess.Popen(command, env=phone.environment, start_new_session=True) as process:
        while process.poll() is None and not phone.executions():
            time.sleep(0.05)
        assert phone.files()
        os.killpg(process.pid, signal.SIGINT)
    while phone.processes(b"--device"):  # nsenter ends before its child does.
        time.sleep(0.05)
    assert (phone.files(), phone.shims()) == ([], [])
