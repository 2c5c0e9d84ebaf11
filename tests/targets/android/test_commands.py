"""`conformance run` and `conformance devices`, through the real adbd and the shipped shim."""

import itertools
import json
import subprocess
import sys
import time
from collections import Counter

import pytest

from conformance.resources import SUITES
from tests.phone.config import ACCELERATOR, ANDROID_CPU, SERIAL, SUPPORT_LIBRARY, Plant
from tests.support import results_in, shared, write_cases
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
ALL_PASS = [(f"three/{name}", "pass") for name in ("add", "mul", "sub")]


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
        options = "--device", SERIAL, "--mode", "sync", "--jobs", 1, "--out", out
        done = phone.run(*CONFORMANCE, "run", *options, *arguments)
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
    assert done.returncode == 0


def test_control_flow_passes(phone, run):
    done, results = run(phone, SUITES / "control_flow")
    assert set(column(results, "verdict")) == {"pass"}
    assert done.returncode == 0


def test_the_bundled_suites_pass(start_phone, run):
    """Only on the test library: they find faults in real ones."""
    done, results = run(start_phone(), "--tag", "smoke")
    on_nnapi = [result for result in results if not result["id"].startswith("litert/")]
    assert [result for result in on_nnapi if result["verdict"] != "pass"] == []
    assert done.returncode == 0, done.stderr
    assert len(on_nnapi) > 50


def test_a_wrong_accelerator_mismatches_though_the_cpu_is_right(start_phone, run, cases, transport):
    phone = start_phone(driver="activation_dropped")
    done, results = run(phone, cases, "--transport", transport)
    assert column(results, "verdict") == ["mismatch", "pass", "pass"]
    assert set(column(results, "target")) == {f"{SERIAL}/{ACCELERATOR}"}
    assert set(column(before := phone.executions(), "device")) == {ACCELERATOR}
    assert done.returncode == 1

    done, results = run(phone, cases, "--transport", transport, "--accelerator", ANDROID_CPU)
    assert column(results, "verdict") == ["pass"] * 3
    assert set(column(phone.executions()[len(before) :], "device")) == {ANDROID_CPU}


def test_the_rest_run_after_a_crash_and_a_hang(start_phone, run, cases, transport):
    phone = start_phone(plants=(Plant("abort", "ADD"), Plant("hang", "SUB")))
    done, results = run(phone, cases, "--transport", transport, "--timeout", 2)
    assert column(results, "verdict") == ["crash", "timeout", "pass"]
    assert "SIGABRT" in results[0]["message"]
    assert "Fatal signal 6" in results[0]["log"]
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
    done, results = run(
        phone, SUITES / "control_flow", "--op", "IF", "--nnapi-library", SUPPORT_LIBRARY
    )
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


def verdicts_in(folder):
    return sorted((result["id"], result["verdict"]) for result in results_in(folder))


@pytest.mark.parametrize(("transport", "name"), [("server", "INT"), ("direct", "TERM")])
def test_ctrl_c_leaves_a_report_and_a_clean_phone(start_phone, cases, tmp_path, transport, name):
    phone, out = start_phone(plants=(Plant("hang", "MUL", times=1),)), tmp_path / "out"
    options = ["--device", SERIAL, "--transport", transport, "--mode", "sync", "--timeout", 600]
    command = [*CONFORMANCE, "run", cases, *options, "--out", out, "--junit", tmp_path / "j.xml"]
    with subprocess.Popen(phone.beside(["setsid", *command]), env=phone.environment) as process:
        while process.poll() is None and not (
            "MUL" in executed(phone) and len(results_in(out)) == 2
        ):
            time.sleep(0.05)
        group = min(phone.processes(b"--device"))  # A terminal signals adb too.
        phone.run("sh", "-c", f"kill -s {name} -- -{group}").check_returncode()
    assert (process.returncode, phone.files(), phone.shims()) == (130, [], [])
    assert (out / "index.html").exists()
    assert "1 case to go" in (tmp_path / "j.xml").read_text()
    assert phone.run(*CONFORMANCE, "run", "--resume", out).returncode == 0
    assert verdicts_in(out) == ALL_PASS


def test_minutes_end_a_run_even_in_a_hang(start_phone, run, cases):
    phone = start_phone(plants=(Plant("hang", "MUL"),))
    done, results = run(phone, cases, "--timeout", 600, "--minutes", 0.02)
    assert set(column(results, "verdict")) <= {"pass"}
    assert (done.returncode, "the run stopped with" in done.stdout) == (3, True)


def test_a_phone_that_stays_away_is_resumed_unless_it_was_updated(start_phone, cases, tmp_path):
    phone, out = start_phone(plants=(Plant("unplug", "SUB", times=1),)), tmp_path / "out"
    options = "--device", SERIAL, "--mode", "sync", "--out", out
    done = phone.run(*CONFORMANCE, "run", cases, *options, CONFORMANCE_MAX_WAIT_SECONDS="1")
    assert (done.returncode, verdicts_in(out)[1:]) == (3, [(i, "not_run") for i, _ in ALL_PASS[1:]])
    assert f"conformance run --resume {out}" in done.stdout

    phone.controls().restart_adbd()
    assert phone.run(*CONFORMANCE, "run", "--resume", out).returncode == 0
    assert (verdicts_in(out), phone.files()) == (ALL_PASS, [])

    phone.controls().reboot(update=True)
    done = phone.run(*CONFORMANCE, "run", "--resume", out)
    assert (done.returncode, "the build of" in done.stderr) == (2, True)


def many_cases(folder):
    entry = "- {name: c%d, op: ABS, inputs: {x: {shape: [9]}}}\n"
    return write_cases(folder / "many.yaml", "".join(entry % number for number in range(40)))


def test_accelerators_take_short_turns_at_first(start_phone, run, tmp_path):
    """Or --minutes would end before a slow phone's second accelerator had begun."""
    _, results = run(start_phone(devices=("npu", "gpu")), many_cases(tmp_path))
    turns = [(name, len([*turn])) for name, turn in itertools.groupby(column(results, "target"))]
    assert turns == [(f"{SERIAL}/{name}", size) for size in (25, 15) for name in ("npu", "gpu")]


@pytest.mark.parametrize("full", ["TMPDIR", "out"])
def test_a_full_disk_on_the_host_says_what_to_do(start_phone, tmp_path, full):
    phone, small = start_phone(), tmp_path / "small"
    small.mkdir()
    phone.run("mount", "-t", "tmpfs", "-o", "size=16k", "tmpfs", small).check_returncode()
    command = [*CONFORMANCE, "run", many_cases(tmp_path), "--device", "simulated"]
    folders = {"TMPDIR": tmp_path, "out": tmp_path / "out"} | {full: small}
    done = phone.run(*command, "--out", folders["out"], TMPDIR=str(folders["TMPDIR"]))
    assert (done.returncode, "No space left" in done.stderr) == (3, True)
    assert str(small) in done.stderr


def test_a_preference_reaches_the_driver(start_phone, run, cases):
    phone = start_phone()
    run(phone, cases, "--preference", "low_power", "--mode", "sync")
    assert {each["preference"] for each in phone.executions()} == {"low_power"}
