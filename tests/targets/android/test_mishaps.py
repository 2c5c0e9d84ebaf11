"""Whatever goes wrong falls on the right job and the right party, and the rest still run."""

import time

import numpy as np
import pytest

from conformance.choices import Transport
from conformance.runtimes.base import Stage
from conformance.targets.android import open_phone
from tests.phone.config import SERIAL, Plant
from tests.targets.android.jobs import X, Y, binary, run_jobs, statuses

JOBS = [binary("ADD"), binary("SUB"), binary("MUL")]


@pytest.mark.parametrize(
    ("action", "function", "status", "stage"),
    [
        ("abort", "Model_getSupportedOperationsForDevices", "CRASHED", Stage.SUPPORT),
        ("abort", "Compilation_finish", "CRASHED", Stage.COMPILE),
        ("abort", "Compilation_free", "CRASHED", Stage.EXECUTE),
        ("hang", "Compilation_finish", "TIMED_OUT", Stage.COMPILE),
        ("DEAD_OBJECT", "Execution_compute", "CRASHED", Stage.EXECUTE),
        ("OP_FAILED", "Compilation_finish", "FAILED", Stage.COMPILE),
        ("BAD_DATA", "Execution_setOutputFromMemory", "FAILED", Stage.BUILD),
        ("kill", "Execution_compute", "LOST", Stage.EXECUTE),
    ],
)
def test_a_mishap_is_pinned_to_its_job_and_stage(start_phone, action, function, status, stage):
    phone = start_phone(plants=(Plant(action, "SUB", function),))
    outcomes = phone.call(run_jobs, JOBS, "direct", 2)
    assert statuses(outcomes) == ["COMPUTED", status, "COMPUTED"]
    assert outcomes[1].stage == stage
    assert outcomes[2].outputs[0].tolist() == (X * Y).tolist()


@pytest.mark.parametrize(
    ("action", "function", "status"),
    [
        ("UNMAPPABLE", "Memory_createFromFd", "LOST"),
        ("abort", "Memory_createFromFd", "LOST"),
        ("OUT_OF_MEMORY", "Model_create", "LOST"),
        ("abort", "Model_addOperation", "CRASHED"),
    ],
)
def test_only_what_nnapi_did_with_a_model_counts(start_phone, action, function, status):
    outcomes = start_phone(plants=(Plant(action, function=function),)).call(run_jobs, JOBS)
    assert statuses(outcomes) == [status] * 3
    assert {outcome.stage for outcome in outcomes} == {Stage.BUILD}


def test_a_drivers_noise_goes_to_the_log_of_the_job_that_failed(start_phone, transport):
    phone = start_phone(noisy=True, plants=(Plant("abort", "SUB"), Plant("OP_FAILED", "MUL")))
    outcomes = phone.call(run_jobs, JOBS[::-1], transport)
    assert statuses(outcomes) == ["FAILED", "CRASHED", "COMPUTED"]
    failed, crashed, _ = outcomes
    assert failed.error.name == "OP_FAILED"
    assert "SIGABRT" in crashed.message
    assert "driver noise" in crashed.log
    assert "a planted abort" in crashed.log
    assert "a planted error" not in crashed.log
    assert "\x1b" not in crashed.log


def run_twice(first, second, transport):
    with open_phone(SERIAL, Transport(transport), None) as phone:
        return [list(phone.targets[0].run(jobs, 30)) for jobs in (first, second)]


def test_a_full_phone_loses_only_the_batch_that_doesnt_fit(start_phone, transport):
    large = np.ones(2**13, np.float32)
    phone = start_phone(storage_bytes=2**16)
    full, after = phone.call(run_twice, [binary("ADD", large, large)], JOBS, transport)
    assert statuses(full + after) == ["LOST", "COMPUTED", "COMPUTED", "COMPUTED"]
    assert "Free some space" in full[0].message
    assert phone.files() == []


def read_slowly(jobs):
    with open_phone(SERIAL, Transport.DIRECT, None) as phone:
        outcomes = phone.targets[0].run(jobs, 2)
        first = next(outcomes)
        time.sleep(3)
        return [first, *outcomes]


def test_a_slow_host_is_not_a_timeout(start_phone):
    large = np.ones(2**19, np.float32)
    outcomes = start_phone().call(read_slowly, [binary("ADD", large, large)] * 4)
    assert statuses(outcomes) == ["COMPUTED"] * 4


def abandon(transport):
    with open_phone(SERIAL, Transport(transport), None) as phone:
        target = phone.targets[0]
        abandoned = target.run([binary("ADD")] * 3, 600)
        next(abandoned)
        later = list(target.run([binary("MUL")] * 3, 30))
        resumed = list(abandoned)
        still_open = target.run(JOBS, 600)
        next(still_open)
        return later, resumed


def test_an_abandoned_run_leaves_nothing_and_gets_no_other_runs_answers(start_phone, transport):
    phone = start_phone(plants=(Plant("hang", "SUB"),))
    later, resumed = phone.call(abandon, transport)
    answers = [outcome.outputs[0].tolist() for outcome in later + resumed]
    assert answers == [(X * Y).tolist()] * 3 + [(X + Y).tolist()] * 2
    assert (phone.files(), phone.shims()) == ([], [])
