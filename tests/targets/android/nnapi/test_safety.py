"""Whatever a driver writes outside its outputs is seen, and named."""

from dataclasses import replace

import numpy as np

from conformance.choices import Mode
from conformance.model import Storage
from conformance.targets.protocol import OutputBuffer
from tests.phone.config import Plant
from tests.targets.android.jobs import (
    POISON,
    binary,
    repeated,
    run_jobs,
    statuses,
    with_constant_y,
    with_operand,
)

# Android copies plain buffers, so no driver can reach around them.
SHARING = [mode for mode in Mode if mode is not Mode.POINTERS]


def test_stray_writes_are_named_in_every_mode(start_phone):
    expected = {
        Plant("overrun", "ADD"): "wrote 4 bytes past the end of output z",
        Plant("underrun", "SUB"): "wrote 4 bytes outside output z, from 4 bytes before its start",
        Plant("changes_input", "MUL"): "changed 1 byte of input x",
        Plant("prints", "DIV"): "",
    }
    jobs = [repeated(binary(plant.operation), mode) for plant in expected for mode in SHARING]
    outcomes = start_phone(plants=tuple(expected)).call(run_jobs, jobs)
    assert set(statuses(outcomes)) == {"COMPUTED"}
    assert [each.memory_violation for each in outcomes] == [
        text for text in expected.values() for _ in SHARING
    ]


def test_a_guard_violation_in_a_repeat_counts(start_phone):
    phone = start_phone(
        plants=(Plant("overrun", "ADD", after="ADD"), Plant("overrun", "SUB", after="SUB"))
    )
    once, again = phone.call(run_jobs, [binary(), repeated(binary("SUB"))])
    assert (once.memory_violation, again.memory_violation) == (
        "",
        "wrote 4 bytes past the end of output z",
    )


def test_the_execution_that_another_waits_for_is_guarded(start_phone):
    phone = start_phone(plants=(Plant("overrun", after="ADD", times=1),))
    job = replace(binary(), mode=Mode.FENCED, repeats=repeated(binary()).repeats[1:])
    (outcome,) = phone.call(run_jobs, [job])
    assert [each["dependencies"] for each in phone.executions()] == [0, 0, 1]
    assert outcome.memory_violation == "wrote 4 bytes past the end of output z"


def test_changed_constants_are_named(start_phone):
    large = np.ones(5000, np.float32)
    jobs = [
        replace(with_constant_y(binary("ADD", large, large), storage=storage), mode=mode)
        for storage in Storage
        for mode in (Mode.SYNC, Mode.OFFSETS)
    ]
    outcomes = start_phone(plants=(Plant("changes_constant"),)).call(run_jobs, jobs)
    assert [outcome.memory_violation for outcome in outcomes] == [
        "changed 1 byte of constant y"
    ] * 4


def test_a_driver_may_use_all_of_a_roomy_buffer(start_phone):
    job = replace(with_operand(binary(), 3, shape=(0,)), outputs=[OutputBuffer(10_001, POISON)])
    (outcome,) = start_phone(plants=(Plant("uses_all_room"),)).call(run_jobs, [job])
    assert (outcome.outputs[0].tolist(), outcome.memory_violation) == ([11, 22, 33], "")


def test_each_execution_has_its_own_poison(start_phone):
    phone = start_phone(plants=(Plant("half_written"),))
    for outcome in phone.call(run_jobs, [repeated(binary(), mode) for mode in SHARING]):
        left = [each.outputs[0][1:].tobytes() for each in (outcome, *outcome.repeats)]
        assert left == [bytes([poison]) * 8 for poison in (POISON, POISON, POISON ^ 0xFF)]
