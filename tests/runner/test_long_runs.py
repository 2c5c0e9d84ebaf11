"""Long and repeated runs: order, minutes, resuming, shards, and what failed before."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import conformance as api
from conformance.results import Run
from conformance.runner import RunOptions, new_header
from conformance.targets.protocol import Identity, Kind
from tests.support import ROOT, conformance, results_in, write_cases

pytestmark = pytest.mark.slow

FAULTY = "simulated:activation_dropped"
CASES = """
    - name: add
      matrix: {n: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}
      op: ADD
      inputs: {a: {shape: [$n]}, b: {data: [-5]}}
      variations: [relu]
    - {name: neg, op: NEG, inputs: {x: {shape: [3]}}}
    - {name: quick, tags: [smoke], op: ABS, inputs: {x: {shape: [3]}}}
"""
SLOW = f"""
    - name: slow
      matrix: {{n: {list(range(600))}}}
      op: ADD
      inputs: {{a: {{shape: [1400, 1]}}, b: {{shape: [1400]}}}}
"""


def verdicts(folder):
    return sorted((r["id"], r["target"], r["mode"], r["verdict"]) for r in results_in(folder))


@pytest.fixture
def run(tmp_path):
    write_cases(tmp_path / "t.yaml", CASES)

    def in_folder(out, *options):
        return conformance(
            "run", "t.yaml", "--device", FAULTY, "--out", out, *options, cwd=tmp_path
        )

    return in_folder


@pytest.fixture
def cut(run, tmp_path):
    """A run that was killed in the middle of a line, and what it would have come to."""
    run("cut", "--label", "v1", "--mode", "sync", "--mode", "burst")
    path, whole = tmp_path / "cut/results.jsonl", verdicts(tmp_path / "cut")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    return tmp_path / "cut", whole


def test_smoke_comes_first_operations_take_turns_and_a_sample_has_every_mode(run, tmp_path):
    run("out")
    results = results_in(tmp_path / "out")
    in_sync = [result["id"] for result in results if result["mode"] == "sync"]
    assert (in_sync[:3], len(in_sync)) == (["t/quick", "t/add[n=1]", "t/neg"], 42)
    in_burst = {result["id"] for result in results if result["mode"] == "burst"}
    assert in_burst == {"t/quick", "t/neg"}


def test_resume_needs_only_the_folder(cut):
    folder, whole = cut
    assert f"conformance run --resume {folder}" in conformance("report", folder).text
    for _ in range(2):
        assert conformance("run", "--resume", folder).code == 1
        assert verdicts(folder) == whole


def test_resume_runs_again_what_was_not_run(cut):
    folder, whole = cut
    path = folder / "results.jsonl"
    path.write_text(path.read_text().replace('"verdict":"pass"', '"verdict":"not_run"', 3))
    conformance("run", "--resume", folder)
    assert verdicts(folder) == whole


def test_resume_refuses_another_run_and_loses_nothing(cut):
    folder, _ = cut
    before = (folder / "results.jsonl").read_bytes()
    for options, message in (
        (["--label", "v2"], "--label was 'v1', and is 'v2'"),
        (["--device", "simulated"], f"it ran on {FAULTY}, not on simulated"),
        (["--op", "ADD"], "its cases have changed"),
        (["--out", "elsewhere"], "without --out"),
    ):
        done = conformance("run", "--resume", folder, *options)
        assert (done.code, message in done.text) == (2, True)
    assert (folder / "results.jsonl").read_bytes() == before


def test_resume_minds_a_changed_number_but_not_a_comment(cut, tmp_path):
    write_cases(tmp_path / "t.yaml", CASES.replace("-5", "-6"))
    assert "its cases have changed" in conformance("run", "--resume", cut[0]).text
    write_cases(tmp_path / "t.yaml", CASES.replace("[relu]", "[relu]  # Clamped."))
    assert conformance("run", "--resume", cut[0]).code == 1


def test_resume_refuses_another_build(cut):
    path = cut[0] / "run.json"
    path.write_text(path.read_text().replace('"fingerprint": ""', '"fingerprint": "old"'))
    assert f"the build of {FAULTY} was old" in conformance("run", "--resume", cut[0]).text


def test_a_live_run_cannot_be_resumed_and_a_killed_one_can(tmp_path):
    out, path = tmp_path / "out", write_cases(tmp_path / "t.yaml", SLOW)
    command = [sys.executable, "-m", "conformance", "run", path, "--out", out, "--jobs", "1"]
    (temporary := tmp_path / "temporary").mkdir()
    env = {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | env) as process:
        while process.poll() is None and not (out / "results.jsonl").exists():
            time.sleep(0.01)
        process.send_signal(signal.SIGSTOP)
        spooled = set(temporary.glob("*/*"))
        refused = conformance("run", "--resume", out, env=env)
        process.kill()
    assert (refused.code, "another run is writing" in refused.text) == (2, True)
    assert set(temporary.glob("*/*")) == spooled != set()
    resumed = conformance("run", "--resume", out, "--minutes", "1e-9", env=env)
    assert not any(temporary.iterdir())
    assert (resumed.code, "the run stopped with" in resumed.text) == (3, True)
    assert 0 < len(results_in(out)) < 600
    assert (out / "index.html").exists()


def test_shards_merge_into_the_whole_run(run, tmp_path):
    run("whole")
    for index in (1, 2, 3):
        assert f"shard {index} of 3" in run(f"s{index}", "--shard", f"{index}/3").text
    assert conformance("report", "s3", "s1", "s2", "--out", "merged", cwd=tmp_path).code == 0
    assert verdicts(tmp_path / "merged") == verdicts(tmp_path / "whole")
    merged = api.open_run(tmp_path / "merged")
    assert merged.exit_code == 1
    assert all((merged.folder / each.evidence / "case.yaml").exists() for each in merged.failures())

    assert "shard 2 is missing" in conformance("report", "s1", "s3", cwd=tmp_path).text
    assert "are the same shard" in conformance("report", "s1", "s1", cwd=tmp_path).text
    done = conformance("report", "whole", "s1", "s2", "s3", "--out", "both", cwd=tmp_path)
    assert done.stdout.count(f"{FAULTY}: ") == 2
    assert done.stdout.endswith(f"Report: {tmp_path / 'both/index.html'}\n")


@pytest.mark.parametrize("shard", ["0/2", "3/2", "2"])
def test_a_shard_counts_from_1(run, shard):
    done = run("out", "--shard", shard)
    assert (done.code, "--shard 1/4" in done.text) == (2, True)


def test_only_failed_runs_those_cases_in_those_modes(run, tmp_path):
    run("first", "--seed", 3)
    failed = [each for each in verdicts(tmp_path / "first") if each[3] != "pass"]
    assert (
        conformance("run", "--only-failed", tmp_path / "first", "--out", tmp_path / "again").code
        == 1
    )
    assert verdicts(tmp_path / "again") == failed
    assert json.loads((tmp_path / "again/run.json").read_text())["seed"] == 3

    options = "--only-failed", "first", "--device", "simulated", "--out", "mended"
    assert conformance("run", *options, cwd=tmp_path).code == 0
    assert len(results_in(tmp_path / "mended")) == len(failed)
    assert "Nothing failed" in conformance("run", "--only-failed", tmp_path / "mended").text


def test_the_command_that_resumes_can_be_pasted(run):
    assert "--resume 'a b;c'\n" in run("a b;c", "--minutes", "1e-9").stdout


def test_a_junit_file_that_cannot_be_written_loses_no_run(run, tmp_path):
    done = run("out", "--junit", "t.yaml/j.xml", "--mode", "sync")
    assert (done.code, "report RUN --junit" in done.text) == (3, True)
    assert len(results_in(tmp_path / "out")) == 42


def test_only_failed_takes_the_saved_cases_of_a_run_that_names_no_files(tmp_path):
    path = write_cases(tmp_path / "t.yaml", CASES)
    first = api.run(api.load_cases(path)[:4], device=FAULTY, out=tmp_path / "0")
    failed = [each for each in verdicts(first.folder) if each[3] != "pass"]
    path.unlink()
    for old, new in ("01", "12"):
        assert conformance("run", "--only-failed", old, "--out", new, cwd=tmp_path).code == 1
        assert verdicts(tmp_path / new) == failed


def test_only_failed_tells_of_a_failure_whose_case_is_gone(run, tmp_path):
    run("first", "--mode", "sync")
    write_cases(tmp_path / "t.yaml", CASES.replace("[1, 2, ", "[2, "))
    done = conformance("run", "--only-failed", "first", "--out", "again", cwd=tmp_path)
    assert "not tried again: 1 earlier failure, such as t/add[n=1,relu]" in done.text


def test_a_stored_run_keeps_its_library_and_accelerators_for_its_own_devices(tmp_path):
    phones = [Identity(f"{s}/{a}", Kind.ACCELERATOR, s, 8, a) for s, a in ("Aa", "Bb")]
    asked = RunOptions(devices=["all"], accelerators=["a", "b"], nnapi_library="/vendor.so")
    stored = Run(tmp_path, new_header(phones, asked))
    own, other = (RunOptions.of(stored, devices=[serial]) for serial in "AC")
    assert (own.accelerators, own.nnapi_library) == (["a"], "/vendor.so")
    assert (other.accelerators, other.nnapi_library) == ([], None)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_ctrl_c_while_workers_start_gives_no_traceback(tmp_path):
    command = [sys.executable, "-m", "conformance", "fuzz", "--device", "simulated", "--jobs", "2"]
    with subprocess.Popen(
        [*command, "--out", tmp_path], cwd=ROOT, stderr=subprocess.PIPE, start_new_session=True
    ) as process:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        while process.poll() is None and len(children.read_text().split()) < 3:
            time.sleep(0.01)
        time.sleep(0.1)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate()[1] == b""
    assert process.returncode == 130
