"""Tests `fuzz` on simulated drivers, and through the real adbd."""

import json
import signal
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace

import pytest

from conformance import load_cases, open_run
from conformance.cases import Selection
from conformance.choices import Mode
from conformance.errors import UsageError
from conformance.fuzz import fuzz
from conformance.ops import OPERATIONS
from conformance.runner import RunOptions
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Outcome, Status
from conformance.targets.simulated import SimulatedTarget
from tests.phone.config import SERIAL, Plant
from tests.support import ROOT, conformance, results_in

FUZZ = sys.executable, "-m", "conformance", "fuzz"


def verdicts_in(folder):
    return [(each["id"], each["mode"], each["verdict"]) for each in results_in(folder)]


@pytest.mark.slow
def test_a_correct_driver_passes_the_same_cases_however_many_processes_make_them(tmp_path):
    for jobs in (1, 2):
        arguments = "--cases", 120, "--seed", 7, "--jobs", jobs, "--out", tmp_path / str(jobs)
        assert conformance("fuzz", "--device", "simulated:fused", *arguments).code == 0
    verdicts = verdicts_in(tmp_path / "1")
    assert verdicts == verdicts_in(tmp_path / "2")
    assert len({case for case, _, _ in verdicts}) == 120
    assert len({mode for _, mode, _ in verdicts}) == 9


@pytest.mark.slow
def test_each_finding_gets_a_reduced_case(tmp_path):
    fault, out = "simulated:elu_ignores_alpha", tmp_path / "out"
    done = conformance(
        "fuzz", "--device", fault, "--op", "elu", "--cases", 40, "--out", out, explain=True
    )
    assert done.code == 1
    assert all("ELU" in each["ops"] for each in results_in(out))
    reduced = load_cases(out / "reduced")
    assert len(reduced) == len(json.loads((out / "findings.json").read_text()))
    assert {(*case.model.operation_names, case.inputs[0].size) for case in reduced} == {("ELU", 1)}

    assert conformance("run", "--only-failed", out, "--out", tmp_path / "again").code == 1
    failed = {each for each in verdicts_in(out) if each[2] == "mismatch"}
    assert set(verdicts_in(tmp_path / "again")) == failed
    assert "by --only-failed" in conformance("run", "--resume", out).text


class PartialSupport(SimulatedTarget):
    def run(self, jobs, timeout):
        for job in jobs:
            if all(OPERATIONS[name].code < 20 for name in job.model.operation_names):
                yield from super().run([job], timeout)
            else:
                yield Outcome(Status.DECLINED, Stage.SUPPORT)


@pytest.mark.slow
def test_effort_goes_to_what_the_accelerator_takes(tmp_path):
    options = RunOptions(devices=["simulated"], modes=[Mode.SYNC])
    results = list(fuzz([PartialSupport()], options, 600, tmp_path).results())
    first, last = (Counter(r.verdict for r in part) for part in (results[:100], results[-100:]))
    assert first["unsupported"] > 75
    assert 0 < last["unsupported"] < 40


@pytest.mark.slow
def test_minutes_end_the_search(tmp_path):
    done = conformance("fuzz", "--device", "simulated", "--minutes", 0.08, "--out", tmp_path)
    assert (done.code, bool(results_in(tmp_path))) == (0, True)


@pytest.mark.slow
def test_ctrl_c_keeps_what_was_found(tmp_path):
    command = [*FUZZ, "--device", "simulated:noise", "--minutes", "9", "--out", tmp_path]
    with subprocess.Popen([*command, "--jobs", "1"], cwd=ROOT, stdout=subprocess.PIPE) as process:
        results = tmp_path / "results.jsonl"
        while process.poll() is None and not (
            results.exists() and b"unstable" in results.read_bytes()
        ):
            time.sleep(0.01)
        assert open_run(tmp_path).exit_code == 3
        process.send_signal(signal.SIGINT)
        assert b"unstable" in process.communicate()[0]
    assert process.returncode == 130
    assert json.loads((tmp_path / "findings.json").read_text())


def test_a_crash_on_a_phone_is_found_and_reduced(start_phone, tmp_path):
    phone = start_phone(plants=(Plant("abort", "FLOOR"),))
    arguments = "--op", "FLOOR", "--cases", "3", "--mode", "sync", "--out", tmp_path
    done = phone.run(*FUZZ, "--device", SERIAL, *arguments, explain=True)
    assert done.returncode == 1, done.stderr
    (case,) = load_cases(tmp_path / "reduced")
    assert (case.name, case.inputs[0].shape) == ("floor_crash", (1,))
    assert (phone.files(), phone.shims()) == ([], [])


def test_a_lost_phone_ends_the_search(start_phone, tmp_path):
    phone = start_phone(plants=(Plant("unplug", "ABS", after="NEG"),))
    arguments = "--op", "ABS", "--op", "NEG", "--minutes", "9", "--out", tmp_path
    done = phone.run(*FUZZ, "--device", SERIAL, *arguments, CONFORMANCE_MAX_WAIT_SECONDS="1")
    assert done.returncode == 3, done.stderr
    assert {"pass", "not_run"} <= {verdict for _, _, verdict in verdicts_in(tmp_path)}


def test_an_accelerator_too_old_for_the_operation_holds_up_no_other(tmp_path, caplog):
    old, new = SimulatedTarget("fused", "old"), SimulatedTarget()
    old.identity = replace(old.identity, accelerator_level=3)
    options = RunOptions(
        devices=["simulated"], selection=Selection(ops=("ELU",)), modes=[Mode.SYNC]
    )
    with pytest.raises(UsageError, match="old: feature level 3 is too low for ELU"):
        fuzz([old], options, 3, tmp_path / "out")
    run = fuzz([old, new], options, 3, tmp_path / "out")
    assert [tally.executed for tally in run.tallies.values()] == [0, 3]
    assert run.conclusion.gaps == ["old: nothing was executed."]
    assert "too low for ELU" in caplog.text


def test_each_runtime_gets_cases_of_what_it_has(tmp_path):
    targets = [SimulatedTarget("float32", "nnapi"), SimulatedTarget("litert", "litert")]
    run = fuzz(targets, RunOptions(devices=["simulated"], modes=[Mode.SYNC], jobs=1), 40, tmp_path)
    assert {result.verdict for result in run.results()} <= {"pass", "inconclusive"}
    assert {result.target for result in run.results() if not result.cts_verdict} == {"litert"}
    for target, name in zip(targets, ("GELU", "ROI_ALIGN"), strict=True):
        options = RunOptions(devices=["simulated"], selection=Selection(ops=(name,)))
        with pytest.raises(UsageError, match=f"has no {name}"):
            fuzz([target], options, 1, tmp_path / "none")


class Scripted(SimulatedTarget):
    """Ends every job of a batch with the next of these statuses."""

    def __init__(self, *statuses):
        super().__init__()
        self.statuses = iter(statuses)

    def run(self, jobs, timeout):
        if (status := next(self.statuses)) is KeyboardInterrupt:
            raise status
        return iter([Outcome(status, Stage.SUPPORT)] * len(jobs))


def test_a_skipped_batch_ends_no_search_and_ctrl_c_leaves_it_incomplete(tmp_path):
    options = RunOptions(
        devices=["simulated"], selection=Selection(ops=("ABS",)), modes=[Mode.SYNC]
    )
    target = Scripted(Status.DECLINED, Status.UNAVAILABLE, KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        fuzz([target], options, 103, tmp_path)
    run = open_run(tmp_path)
    assert (run.conclusion.gaps[0], len(list(run.results()))) == ("the run was cut off.", 100)
