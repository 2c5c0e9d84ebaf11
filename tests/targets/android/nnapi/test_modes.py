"""Each mode reaches the driver as itself, with all its repeats, or is unavailable."""

from dataclasses import replace

import numpy as np
import pytest

from conformance.choices import Mode, Preference, Transport
from conformance.model import Storage
from conformance.runtimes.base import Error, ErrorKind
from conformance.targets.android import open_phone
from conformance.targets.android.nnapi.encoding import encode_job
from conformance.targets.protocol import OutputBuffer, Repeat, RepeatOutcome
from tests.phone.config import SERIAL, SUPPORT_LIBRARY, Plant
from tests.targets.android.jobs import (
    POISON,
    X,
    Y,
    answers,
    binary,
    repeated,
    run_jobs,
    statuses,
    with_constant_y,
    with_operand,
)

RIGHT = [[11, 22, 33], [22, 44, 66], [11, 22, 33]]


def dynamic(name="ADD"):
    return repeated(with_operand(binary(name), 3, shape=(0,)), Mode.DYNAMIC)


def too_small(name):
    return replace(
        dynamic(name), repeats=[Repeat([X, Y], [OutputBuffer(11, POISON)]), *dynamic().repeats]
    )


EVERY_MODE = [dynamic() if mode is Mode.DYNAMIC else repeated(binary(), mode) for mode in Mode]


def run_through_a_table(jobs):
    with open_phone(SERIAL, Transport.DIRECT, SUPPORT_LIBRARY) as phone:
        return list(phone.targets[0].run(jobs, 30))


def test_every_mode_reaches_the_driver_with_its_repeats(start_phone):
    phone = start_phone()
    outcomes = phone.call(run_jobs, EVERY_MODE)
    assert list(map(answers, outcomes)) == [RIGHT] * len(Mode)
    assert not any(outcome.memory_violation for outcome in outcomes)
    executions = phone.executions()
    extra = {Mode.FENCED: 1}  # The one that the last waits for.
    assert [each["mode"] for each in executions] == [
        mode for mode in Mode for _ in range(3 + extra.get(mode, 0))
    ]
    assert [each["dependencies"] for each in executions if each["mode"] == "fenced"] == [0, 0, 0, 1]


def test_a_support_library_has_every_mode_but_async(start_phone):
    outcomes = start_phone().call(run_through_a_table, EVERY_MODE)
    assert outcomes.pop(1).message == "this NNAPI lacks ANeuralNetworksExecution_startCompute"
    assert list(map(answers, outcomes)) == [RIGHT] * 8


@pytest.mark.parametrize(
    ("options", "lacking"),
    [
        ({"driver_api_level": 28}, "burst fenced cached dynamic"),
        ({"driver_api_level": 29, "caches": False}, "fenced cached"),
        ({"plants": (Plant("writes_no_cache", function="Compilation_finish"),)}, "cached"),
    ],
)
def test_what_the_driver_lacks_is_unavailable(start_phone, options, lacking):
    outcomes = start_phone(**options).call(run_jobs, EVERY_MODE)
    for mode, outcome in zip(Mode, outcomes, strict=True):
        if mode in lacking.split():
            assert outcome.status.name == "UNAVAILABLE"
            assert "driver" in outcome.message
        else:
            assert answers(outcome) == RIGHT


def test_a_fenced_execution_needs_known_shapes(phone):
    (outcome,) = phone.call(run_jobs, [replace(dynamic(), mode=Mode.FENCED)])
    assert statuses([outcome]) == ["UNAVAILABLE"]


def test_a_buffer_that_is_too_small_gives_what_the_driver_said(start_phone):
    plants = Plant("accepts_small_buffer", "SUB"), Plant("fills_anyway", "MUL")
    jobs = list(map(too_small, ["ADD", "SUB", "MUL"]))
    refusal = Error(ErrorKind.BUFFER_TOO_SMALL, "OUTPUT_INSUFFICIENT_SIZE")
    correct, accepting, overrunning = start_phone(plants=plants).call(run_jobs, jobs)
    assert correct.repeats[0] == RepeatOutcome(error=refusal, shapes=[(3,)])
    assert [each.outputs[0].tolist() for each in correct.repeats[1:]] == RIGHT[1:]
    assert accepting.repeats[0] == RepeatOutcome(
        error=Error(ErrorKind.OTHER, "NO_ERROR"), shapes=[(3,)]
    )
    assert (correct.memory_violation, accepting.memory_violation) == ("", "")
    assert overrunning.memory_violation == "wrote 1 byte past the end of output z"


def test_a_failed_repeat_ends_the_job_only_if_the_driver_died(start_phone):
    plants = (
        Plant("OP_FAILED", "ADD", after="ADD", times=1),
        Plant("DEAD_OBJECT", "SUB", after="SUB"),
    )
    jobs = [repeated(binary()), repeated(binary("SUB"))]
    failed, died = start_phone(plants=plants).call(run_jobs, jobs)
    assert [each.error and each.error.name for each in failed.repeats] == ["OP_FAILED", None]
    assert "a planted error" in failed.log
    assert statuses([died]) == ["CRASHED"]


def test_times_and_preferences(start_phone):
    phone = start_phone(
        plants=(Plant("slow", seconds=0.02), Plant("slow", "", "Compilation_finish", seconds=0.03))
    )
    outcomes = phone.call(run_jobs, [replace(binary(), preference=each) for each in Preference])
    assert [each["preference"] for each in phone.executions()] == list(Preference)
    times = outcomes[0].times
    assert (times.in_driver, times.on_hardware) == (2, 1)
    assert 20 <= times.execute < 30_000
    assert 30 <= times.compile < 30_000


def test_a_driver_that_fails_only_when_timed_is_no_longer_timed(start_phone):
    plants = Plant("absurd_durations", "ADD"), Plant("OP_FAILED", "SUB", times=1)
    jobs = [binary("SUB"), repeated(binary(), Mode.REUSABLE)]
    flaky, untimed = start_phone(plants=plants).call(run_jobs, jobs)
    assert flaky.error.name == "OP_FAILED"
    assert answers(untimed) == RIGHT
    assert untimed.times.in_driver is None


def test_no_mode_leaks(start_phone):
    phone = start_phone()
    large = np.ones(100, np.float32)
    job = binary("ADD", large, large)
    jobs = [repeated(with_constant_y(job, storage=each), mode) for mode in Mode for each in Storage]
    assert set(statuses(phone.call(run_jobs, jobs * 6))) == {"COMPUTED"}
    executions = phone.executions()
    assert executions[-1] == executions[len(executions) // 2 - 1]


@pytest.mark.parametrize("size", [10_000, 100_000])
def test_equal_inputs_are_sent_once(size):
    x, y = np.random.default_rng(0).random((2, size), np.float32)
    assert len(b"".join(encode_job(repeated(binary("ADD", x, y))))) < 4.1 * x.nbytes
