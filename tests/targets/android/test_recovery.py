"""Crashes, hangs, passing errors and a service that dies: who is blamed, and what is kept."""

import math

import pytest

from conformance.choices import Transport
from conformance.runtimes.base import Stage
from conformance.targets.android import open_phone
from tests.phone.config import SERIAL, Plant
from tests.phone.tombstones import SERVICE, write_tombstone
from tests.targets.android.batches import executed, jobs_of, run_batches, status_line

SUPPORT = "Model_getSupportedOperationsForDevices"
IMPATIENT = {"CONFORMANCE_MAX_WAIT_SECONDS": "1"}


def test_a_crash_a_hang_and_a_dead_service_each_fall_on_their_own_case(start_phone, transport):
    plants = (Plant("abort", "NEG"), Plant("hang", "EXP"), Plant("service_dies", "LOG"))
    phone = start_phone(plants=plants, declines=("SIN",))
    write_tombstone(phone.root() / "data/logcat", SERVICE, 1, "from before the run")
    (outcomes,) = phone.call(run_batches, ["ABS NEG ABS EXP SIN ABS LOG ABS SIN"], transport, 2)
    assert status_line(outcomes) == (
        "computed crashed computed timed_out declined computed crashed computed declined"
    )
    assert not any(outcome.first_try for outcome in outcomes)
    crash, hang, death = (outcomes[index].log for index in (1, 3, 6))
    assert (crash.count("Fatal signal"), crash.count("/shim <<<")) == (1, 1)
    assert "Fatal signal" not in hang
    assert (death.count("Fatal signal"), death.count(f">>> {SERVICE} <<<")) == (1, 1)
    assert "run_kernel" in death
    assert (phone.files(), phone.shims()) == ([], [])


def test_a_crash_is_tried_again_alone(start_phone):
    plants = (Plant("abort", "NEG", after="EXP"), Plant("abort", "LOG"))
    phone = start_phone(plants=plants, has_logcat=False)
    alone, among = phone.call(run_batches, ["LOG", "EXP ABS NEG ABS"])
    assert (status_line(alone), executed(phone).count("LOG")) == ("crashed", 2)
    assert "logcat" not in alone[0].log
    assert status_line(among) == "computed computed computed computed"
    assert [bool(outcome.first_try) for outcome in among] == [False, False, True, False]
    assert "after 2 other cases: the process was killed by SIGABRT" in among[2].first_try
    assert "a planted abort" in among[2].log
    assert among[2].outputs[0].tolist() == [-2]


def run_while_others_crash(logcat):
    with open_phone(SERIAL, Transport.DIRECT, None) as phone:
        outcomes = phone.targets[0].run(jobs_of("ABS EXP"), 3)
        next(outcomes)
        for program in ("com.example.bank", "/data/local/tmp/nnapi-conformance-other/shim"):
            write_tombstone(logcat, program, 1, "no business of ours")
        write_tombstone(logcat, "/vendor/bin/npu_daemon", 2, "vast" * 10_000)
        return next(outcomes)


def test_only_our_own_and_the_vendors_tombstones_are_kept(start_phone):
    phone = start_phone(plants=(Plant("hang", "EXP"),))
    hang = phone.call(run_while_others_crash, phone.folder / "root/data/logcat")
    assert "npu_daemon" in hang.log
    assert "no business" not in hang.log
    assert len(hang.log) < 10_000


def test_transient_errors_are_tried_again_a_few_times(start_phone):
    plants = (Plant("transient", "NEG", times=2), Plant("transient", "EXP"))
    phone = start_phone(plants=plants)
    (outcomes,) = phone.call(run_batches, ["ABS NEG EXP ABS"])
    assert status_line(outcomes) == "computed computed failed computed"
    assert outcomes[2].error.name == "RESOURCE_EXHAUSTED_TRANSIENT"
    assert not outcomes[1].first_try
    assert executed(phone).count("EXP") == 4


@pytest.mark.parametrize("has_logcat", [True, False])
def test_a_quiet_death_is_blamed_on_the_case_that_caused_it(start_phone, transport, has_logcat):
    """NEG kills the service in the support query, and EXP just after it has computed."""
    plants = (
        Plant("service_dies_quietly", "NEG", SUPPORT, seconds=0.3),
        Plant("service_dies_quietly", "EXP", seconds=0.3),
    )
    phone = start_phone(plants=plants, declines=("SIN",), has_logcat=has_logcat)
    first, second = phone.call(run_batches, ["NEG SIN ABS", "ABS SIN EXP SIN ABS"], transport)
    assert status_line(first) == "crashed declined computed"
    assert status_line(second) == "computed declined crashed declined computed"
    assert (first[0].stage, second[2].stage) == (Stage.SUPPORT, Stage.EXECUTE)
    assert (SERVICE in first[0].log) == has_logcat


def test_declines_are_doubted_though_the_service_came_back_within_the_batch(start_phone):
    plants = (
        Plant("service_dies_quietly", "NEG", SUPPORT, times=1),
        Plant("slow", "LOG", SUPPORT, seconds=0.6, times=1),
    )
    phone = start_phone(plants=plants, has_logcat=False)
    (outcomes,) = phone.call(run_batches, ["ABS NEG EXP LOG ABS"])
    assert executed(phone)[:3] == ["ABS", "LOG", "ABS"]
    assert status_line(outcomes) == " ".join(["computed"] * 5)


def test_a_tombstone_tells_of_a_death_that_no_other_case_felt(start_phone):
    plants = (
        Plant("service_dies_quietly", "NEG", SUPPORT, seconds=0.02),
        Plant("slow", "ABS", SUPPORT, seconds=0.05),
        Plant("service_dies_quietly", "EXP", seconds=0.02),
    )
    middle, last = start_phone(plants=plants).call(run_batches, ["ABS NEG ABS", "ABS EXP"])
    assert (status_line(middle), status_line(last)) == (
        "computed crashed computed",
        "computed crashed",
    )


def run_until_gone():
    with open_phone(SERIAL, Transport.DIRECT, None) as phone:
        npu, cpu = phone.targets
        outcomes = [*npu.run(jobs_of("ABS NEG ABS"), 30), *npu.run(jobs_of("ABS"), 30)]
        return outcomes, npu.gone, list(cpu.run(jobs_of("ABS"), 30))


@pytest.mark.parametrize(
    ("action", "function", "second"),
    [("service_dies", "Execution_compute", "crashed"), ("service_dies_quietly", SUPPORT, "lost")],
)
def test_a_service_that_stays_dead_loses_the_rest(start_phone, action, function, second):
    phone = start_phone(plants=(Plant(action, "NEG", function, seconds=math.inf),))
    outcomes, gone, on_cpu = phone.call(run_until_gone, **IMPATIENT)
    assert (status_line(outcomes), status_line(on_cpu)) == (
        f"computed {second} lost lost",
        "computed",
    )
    assert outcomes[2].message == outcomes[3].message == gone
    assert "service died" in gone
    assert "--resume" not in gone


def test_a_service_with_any_name_is_waited_for(start_phone):
    plants = (Plant("service_dies", "NEG", seconds=0.2),)
    phone = start_phone(devices=("npu '$(id) \udcff",), plants=plants)
    (outcomes,) = phone.call(run_batches, ["NEG ABS"], "server", CONFORMANCE_MAX_WAIT_SECONDS="5")
    assert status_line(outcomes) == "crashed computed"


def test_android_10_waits_for_a_service_without_device_wait(start_phone):
    phone = start_phone(api_level=29, plants=(Plant("service_dies", "NEG"),))
    (outcomes,) = phone.call(run_batches, ["ABS NEG ABS"])
    assert status_line(outcomes) == "computed crashed computed"


def test_correct_declines_cost_one_more_process(start_phone):
    phone = start_phone(declines=("SIN",))
    (outcomes,) = phone.call(run_batches, [("SIN " * 9 + "ABS ") * 5])
    assert status_line(outcomes) == " ".join((["declined"] * 9 + ["computed"]) * 5)
    processes = {execution["process"] for execution in phone.executions()}
    assert (len(processes), len(phone.executions())) == (2, 5 + 2)


def first_of_a_slow_batch():
    with open_phone(SERIAL, Transport.DIRECT, None) as phone:
        return next(phone.targets[0].run(jobs_of("SIN ABS ABS EXP"), 600))


def test_a_decline_is_not_held_back_until_a_slow_batch_ends(start_phone):
    plants = (Plant("slow", "ABS", seconds=5.5, times=1), Plant("hang", "EXP"))
    phone = start_phone(plants=plants, declines=("SIN",))
    assert status_line([phone.call(first_of_a_slow_batch)]) == "declined"
