"""A case is blamed only for what it did: not for us, a canary, another service or another run."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from conformance.choices import Transport
from conformance.targets.android import open_phone
from conformance.targets.android.shim import folders
from tests.phone.config import ACCELERATOR, ANDROID_CPU, SERIAL, Plant
from tests.phone.tombstones import SERVICE, write_tombstone
from tests.support import results_in, write_cases
from tests.targets.android.batches import jobs_of, run_batches, status_line
from tests.targets.android.test_phone import fake_usb

SUPPORT, COMPILE = "Model_getSupportedOperationsForDevices", "Compilation_finish"
IMPATIENT = {"CONFORMANCE_MAX_WAIT_SECONDS": "2"}
OTHER_SERVICE = "/vendor/bin/hw/android.hardware.neuralnetworks@1.3-service-other"


def verdicts_of(phone, operations, *options, name="out", device=SERIAL, **environment):
    """Runs the command on one case for each operation, and gives their verdicts in that order."""
    entries = [
        f"- {{name: c{index:02}, op: {op}, inputs: {{x: {{data: [{index + 1}, 1]}}}}}}\n"
        for index, op in enumerate(operations.split())
    ]
    cases, out = write_cases(phone.folder / f"{name}.yaml", "".join(entries)), phone.folder / name
    command = [sys.executable, "-m", "conformance", "run", cases, "--device", device, "--out", out]
    options = ["--mode", "sync", "--jobs", 1, "--transport", "direct", *options]
    done = phone.run(*command, *options, **environment)
    assert out.exists(), done.stderr
    results = sorted(results_in(out), key=lambda result: (result["target"], result["id"]))
    return " ".join(result["verdict"] for result in results)


def test_the_shim_is_not_stopped_in_the_middle_of_a_compilation(start_phone):
    plants = (Plant("slow", "ABS", seconds=5.2, times=1), Plant("slow", "NEG", COMPILE))
    phone = start_phone(plants=plants, declines=("SIN",), dies_on_hang_up=True)
    assert verdicts_of(phone, "SIN ABS NEG") == "unsupported pass pass"
    assert SERVICE not in (phone.root() / "data/logcat").read_text()


def test_a_service_that_aborts_after_a_timeout_is_not_the_next_cases_fault(start_phone):
    plants = (Plant("slow", "ABS", COMPILE, seconds=3), Plant("slow", "NEG", seconds=0.2))
    phone = start_phone(plants=plants, dies_on_hang_up=True)
    assert verdicts_of(phone, "ABS NEG NEG NEG", "--timeout", 2) == "timeout pass pass pass"
    assert SERVICE in (phone.root() / "data/logcat").read_text()


@pytest.mark.parametrize("action", ["abort", "service_dies"])
def test_one_crash_of_the_first_case_is_neither_final_nor_forgotten(start_phone, action):
    phone = start_phone(plants=(Plant(action, "ABS", times=1, seconds=0.1),))
    assert verdicts_of(phone, "ABS NEG") == "unstable pass"


def test_a_hang_that_an_earlier_case_caused_is_told_apart(start_phone):
    phone = start_phone(plants=(Plant("hang", "NEG", after="ABS"),))
    (outcomes,) = phone.call(run_batches, ["ABS NEG"], "direct", 1)
    assert status_line(outcomes) == "computed computed"
    assert "after 1 other case: no answer" in outcomes[1].first_try


def test_a_case_that_only_finds_the_service_dead_is_not_blamed(start_phone):
    plants = (
        Plant("service_dies_quietly", "EXP", seconds=0.2),
        Plant("DEAD_OBJECT", "NEG", SUPPORT, after="EXP"),
    )
    (outcomes,) = start_phone(plants=plants).call(run_batches, ["ABS EXP NEG"])
    assert status_line(outcomes) == "computed crashed computed"
    assert not outcomes[2].first_try


def test_a_canary_that_crashes_is_not_a_service_that_stays_away(start_phone):
    plants = (Plant("abort", "ABS", COMPILE, spares=1), Plant("abort", "NEG"))
    phone = start_phone(plants=plants)
    assert verdicts_of(phone, "ABS NEG SQRT", **IMPATIENT) == "pass crash pass"


@pytest.mark.parametrize(
    ("action", "function"),
    [
        ("hang", COMPILE),
        ("OP_FAILED", COMPILE),
        ("abort", SUPPORT),
        ("service_dies", COMPILE),
        ("service_dies_quietly", SUPPORT),
    ],
)
def test_a_canary_that_goes_bad_is_replaced(start_phone, action, function):
    plants = (Plant(action, "ABS", function, spares=1, seconds=0.1), Plant("abort", "NEG"))
    phone = start_phone(plants=plants, declines=("SIN",))
    (outcomes,) = phone.call(run_batches, ["ABS EXP SIN NEG SIN LOG"], "direct", 1, **IMPATIENT)
    assert status_line(outcomes) == "computed computed declined crashed declined computed"
    assert not any(outcome.first_try for outcome in outcomes)


def test_the_only_canary_is_replaced_by_a_waiting_case(start_phone):
    plants = (Plant("OP_FAILED", "ABS", COMPILE, spares=1), Plant("abort", "NEG"))
    (outcomes,) = start_phone(plants=plants).call(run_batches, ["ABS NEG LOG"], **IMPATIENT)
    assert status_line(outcomes) == "computed crashed computed"


def test_android_10_waits_for_a_service_that_dies_before_there_is_a_canary(start_phone):
    phone = start_phone(api_level=29, plants=(Plant("service_dies", "NEG", times=1, seconds=2),))
    (outcomes,) = phone.call(run_batches, ["NEG ABS"])
    assert status_line(outcomes) == "computed computed"
    assert "DEAD_OBJECT" in outcomes[0].first_try


@contextmanager
def crash_loop(phone, program):
    stop = Event()

    def crash():
        while not stop.wait(0.1):
            write_tombstone(phone.root() / "data/logcat", program, 1, "a crash loop")

    with ThreadPoolExecutor(1) as pool:
        pool.submit(crash)
        try:
            yield
        finally:
            stop.set()


def test_another_service_in_a_crash_loop_is_no_cases_fault(start_phone):
    plants = (Plant("slow", function=SUPPORT, seconds=0.1), Plant("service_dies", "NEG"))
    phone = start_phone(plants=plants, declines=("SIN",))
    options = ["--accelerator", ACCELERATOR, "--accelerator", ANDROID_CPU]
    with crash_loop(phone, OTHER_SERVICE):
        verdicts = verdicts_of(phone, "ABS NEG SIN SQRT", *options)
    assert verdicts == "pass pass pass pass " + "pass crash unsupported pass"


def test_a_service_that_one_run_kills_spoils_no_verdict_of_another(start_phone):
    plants = (Plant("service_dies", "NEG", seconds=0.2), Plant("slow", "ABS", seconds=0.1))
    phone = start_phone(plants=plants)
    with ThreadPoolExecutor(1) as pool:
        innocent = pool.submit(verdicts_of, phone, "ABS " * 12, name="innocent")
        assert verdicts_of(phone, "NEG " * 4, name="guilty") == "crash crash crash crash"
    assert innocent.result().split() == ["pass"] * 12
    assert phone.files() == []


def run_past_a_suspended_run():
    folders._IDLE_SECONDS = 0.5
    with (
        open_phone(SERIAL, Transport.DIRECT, None) as first,
        open_phone(SERIAL, Transport.DIRECT, None) as second,
    ):
        suspended = first.targets[0].run(jobs_of("ABS SIN NEG"), 30)
        outcomes = [next(suspended)]
        return list(second.targets[0].run(jobs_of("ABS"), 30)), [*outcomes, *suspended]


def test_a_run_that_is_suspended_loses_its_turn_and_takes_another(start_phone):
    second, first = start_phone(declines=("SIN",)).call(run_past_a_suspended_run)
    assert (status_line(second), status_line(first)) == ("computed", "computed declined computed")


def test_usb_carries_writes_that_fill_their_last_packet(start_phone):
    assert verdicts_of(start_phone(), "ABS", device="USB123", **fake_usb("working")) == "pass"


def abandon_a_batch_over_usb():
    with open_phone("USB123", Transport.DIRECT, None) as phone:
        target = phone.targets[0]
        abandoned = target.run(jobs_of("ABS EXP"), 600)
        next(abandoned)
        time.sleep(1.2)  # So that the shim's heartbeat is on its way.
        abandoned.close()
        return list(target.run(jobs_of("NEG LOG ABS"), 30))


def test_one_connection_serves_a_whole_run(start_phone):
    phone = start_phone(plants=(Plant("hang", "EXP"), Plant("service_dies", "LOG", seconds=0.1)))
    outcomes = phone.call(abandon_a_batch_over_usb, **fake_usb("working"))
    assert status_line(outcomes) == "computed crashed computed"
    assert (phone.folder / "usb_connections").read_text() == "opened\n"
    assert (phone.files(), phone.shims()) == ([], [])
