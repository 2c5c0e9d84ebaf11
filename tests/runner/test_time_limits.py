"""Tests that the host's long work on one case is stopped, and is blamed on nobody."""

import pytest

import conformance as api
from conformance import limits
from conformance.choices import Mode
from conformance.evaluate import evaluate_cases, preparation
from conformance.runner import RunOptions, dispatch, run_cases
from conformance.targets.simulated import SimulatedTarget
from conformance.targets.simulated.correct import CorrectDriver
from tests.support import write_cases

SHORT = "- {name: short, op: NEG, inputs: {x: {shape: [9]}}}"
LONG = {
    "kernel": "op: CONV_2D, inputs: {x: {shape: [1, 500, 500, 1]}}, "
    "constants: {f: {shape: [1, 400, 400, 1]}, b: {shape: [1]}}, params: {padding: same}",
    "sequence": "op: UNIDIRECTIONAL_SEQUENCE_RNN, inputs: {x: {shape: [1, 900000, 1]}, "
    "w: &one {shape: [1, 1]}, r: *one, b: {shape: [1]}, s: *one}",
}


def verdicts(tmp_path, entry, **options):
    path = write_cases(tmp_path / "t.yaml", f"- {{name: long, {entry}}}\n{SHORT}")
    run = run_cases(RunOptions([str(path)], modes=[Mode.SYNC], **options), tmp_path / "out")
    assert run.exit_code == 3
    return [(each.verdict, each.message.partition("; see ")[2]) for each in run.results()]


@pytest.mark.parametrize("devices", [(), ("simulated",)])
@pytest.mark.parametrize("name", LONG)
def test_timeout_stops_one_operation_and_the_run_goes_on(tmp_path, monkeypatch, name, devices):
    monkeypatch.setattr(preparation, "LEAST_TIMEOUT", 0)
    found = verdicts(tmp_path, LONG[name], devices=devices, timeout=0.3)
    assert found == [("not_run", "--timeout"), ("pass", "")]


def test_minutes_stop_one_operation(tmp_path, monkeypatch):
    monkeypatch.setattr(dispatch, "GRACE_SECONDS", 0)
    assert verdicts(tmp_path, LONG["kernel"], minutes=0.004) == [("not_run", "--minutes")]


def test_a_simulated_driver_is_not_blamed_for_the_hosts_time_in_a_repeat(tmp_path, monkeypatch):
    execute, calls = CorrectDriver.execute, []

    def late_the_second_time(driver, *arguments):
        calls.append(driver)
        with limits.time_limit(-1 if len(calls) == 2 else 60, "late"):
            return execute(driver, *arguments)

    monkeypatch.setattr(CorrectDriver, "execute", late_the_second_time)
    cases = api.load_cases(write_cases(tmp_path / "t.yaml", SHORT))
    (judged,) = evaluate_cases(cases, SimulatedTarget())
    assert (judged.result.verdict, judged.result.message) == ("not_run", "late")
