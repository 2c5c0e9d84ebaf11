import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.support import ROOT, conformance, results_in, shared, write_cases

RIGHT = """
    - name: clamped
      op: ADD
      inputs: {a: {data: [[1, 2], [3, -40]]}, b: {data: [10]}}
      params: {activation: relu}
      expect: [11, 12, 13, 0]
    - {name: plain, op: SUB, inputs: {a: {shape: [300]}, b: {shape: [300]}}}
"""
WRONG = RIGHT.replace("13, 0]", "14, 0]")


@pytest.fixture
def run(tmp_path):
    def run_file(entries, *options):
        path = write_cases(tmp_path / "t.yaml", entries)
        return conformance("run", path, "--out", tmp_path / "out", *options)

    return run_file


def test_the_outside_examples_pass(tmp_path):
    done = conformance("run", shared("examples"), cwd=tmp_path)
    assert (done.code, done.stdout.splitlines()[0]) == (0, "reference: 50 pass")


def test_a_host_only_run_writes_a_new_folder_under_reports(tmp_path):
    write_cases(tmp_path / "t.yaml", RIGHT)
    done = conformance("run", "t.yaml", "--seed", 7, cwd=tmp_path)
    (folder,) = (tmp_path / "reports").iterdir()
    summary = "reference: 2 pass\nEvery case passes on the reference."
    assert (done.code, done.text) == (0, f"{summary}\nReport: {folder / 'index.html'}\n")
    assert json.loads((folder / "run.json").read_text())["seed"] == 7
    keys = ("id", "target", "mode", "verdict", "cts_verdict", "ops")
    first = [results_in(folder)[0][key] for key in keys]
    assert first == ["t/clamped", "reference", "sync", "pass", "pass", ["ADD"]]


def test_a_wrong_expect_exits_1_and_shows_the_element(run):
    done = run(WRONG)
    assert done.code == 1
    assert (
        "mismatch t/clamped\n    output[1, 0]: expected 14.0, got 13.0 (1 of 4 wrong)" in done.text
    )


def test_a_mistake_exits_2_with_nothing_run(run, tmp_path):
    done = run(RIGHT.replace("SUB", "SUBB"))
    assert done.code == 2
    assert f"{tmp_path / 't.yaml'}:7:21: plain: unknown op SUBB; did you mean SUB?" in done.text
    assert not (tmp_path / "out").exists()


def test_a_faulty_driver_leaves_a_case_that_replays(run, tmp_path):
    driver = "simulated:activation_dropped"
    done = run(RIGHT, "--device", "simulated", "--device", driver, "--mode", "sync")
    assert done.code == 1
    assert f"{driver} is a simulated driver" in done.text
    assert f"simulated: 2 pass\n{driver}: 1 pass, 1 mismatch" in done.text
    (finding,) = json.loads((tmp_path / "out" / "findings.json").read_text())
    assert [finding[key] for key in ("target", "ops", "count")] == [driver, ["ADD"], 1]

    (evidence,) = (tmp_path / "out" / "failures").iterdir()
    assert np.load(evidence / "actual_0.npy").tolist() == [[11, 12], [13, -30]]
    replay = conformance("run", evidence, "--device", driver, cwd=tmp_path)
    assert "output[1, 1]: expected 0.0, got -30.0" in replay.text


def test_a_case_that_fails_on_the_reference_is_not_blamed_on_a_driver(run, tmp_path):
    assert run(WRONG, "--device", "simulated", "--mode", "sync").code == 3
    assert [r["verdict"] for r in results_in(tmp_path / "out")] == ["not_run", "pass"]


def test_refusals_alone_do_not_count_as_executed(run):
    invalid = "- {name: a, op: ADD, inputs: {a: {shape: [2]}, b: {shape: [3]}}, expect_error: true}"
    done = run(invalid, "--device", "simulated")
    assert (done.code, "simulated: nothing was executed" in done.text) == (3, True)


def test_dry_run_touches_no_device(run):
    assert run(RIGHT, "--device", "no-such-phone", "--dry-run").text.startswith("reference: 2 pass")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-k", "nothing"], "no case is selected"),
        (["--op", "ADDD"], "did you mean ADD?"),
        (["--device", "simulated:nope"], "no simulated driver is called 'nope'"),
        (["--accelerator", "gpu"], "need a --device"),
        (["--timeout", "0"], "--timeout must be above 0"),
        (["absent.yaml"], "absent.yaml: no such file or folder"),
    ],
)
def test_wrong_usage_exits_2(run, options, message):
    done = run(RIGHT, *options)
    assert (done.code, message in done.text) == (2, True)


def test_out_destroys_nothing(run, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    run(RIGHT)
    before = contents()
    done = run(WRONG)
    assert (done.code, "already holds something" in done.text) == (2, True)
    assert contents() == before


def test_an_out_that_cannot_be_made_is_wrong_usage(tmp_path):
    path = write_cases(tmp_path / "t.yaml", RIGHT)
    done = conformance("run", path, "--out", path / "below")
    assert (done.code, "with --out" in done.text) == (2, True)


def test_a_file_name_that_is_not_utf_8(tmp_path):
    write_cases(tmp_path / "cases" / "caf\udce9.yaml", RIGHT)
    assert conformance("run", "cases", "--out", "out", cwd=tmp_path).code == 0
    assert results_in(tmp_path / "out")[0]["id"] == "caf\ufffd/clamped"


def test_control_characters_in_a_name_do_not_reach_the_terminal(run):
    assert "t/a\\x1b[2Jb" in run(WRONG.replace("clamped", '"a\\e[2Jb"')).text


@pytest.mark.slow
def test_results_do_not_depend_on_the_number_of_jobs(tmp_path):
    for jobs in (1, 3):
        options = "--device", "simulated:padding_mirrored", "--out", tmp_path / str(jobs)
        assert conformance("run", "--tag", "smoke", "--jobs", jobs, *options).code == 1
    assert results_in(tmp_path / "1") == results_in(tmp_path / "3")


@pytest.mark.slow
def test_ctrl_c_exits_130_and_leaves_a_report(tmp_path):
    slow = f"""
        - name: slow
          matrix: {{n: {list(range(2000))}}}
          op: ADD
          inputs: {{a: {{shape: [1500, 1]}}, b: {{shape: [1500]}}}}
    """
    out, path = tmp_path / "out", write_cases(tmp_path / "t.yaml", slow)
    command = [sys.executable, "-m", "conformance", "run", path, "--out", out]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        results = out / "results.jsonl"
        while process.poll() is None and not (results.exists() and results.stat().st_size):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert "the run stopped with" in process.communicate()[0]
    assert process.returncode == 130
    assert (out / "index.html").exists()
