"""A link that drops and a phone that reboots lose no case, double none, and blame nobody."""

import threading
import time

from conformance.choices import Transport
from conformance.targets.android import open_phone
from tests.phone.config import SERIAL, Plant
from tests.targets.android.batches import executed, jobs_of, run_batches, status_line, unary

IMPATIENT = {"CONFORMANCE_MAX_WAIT_SECONDS": "1"}


def run_between(transport, *upsets):
    """Each upset is a method of Controls and its options. One comes in the midst of each batch."""
    batches = []
    with open_phone(SERIAL, Transport(transport), None) as phone:
        for upset, options in upsets:
            outcomes = phone.targets[0].run([unary("NEG", value) for value in range(4)], 30)
            first = next(outcomes)
            upset(**options)
            batches.append([first, *outcomes])
        return batches, phone.targets[0].gone


def test_a_run_goes_on_after_a_reboot_but_not_on_another_build(start_phone, transport):
    phone = start_phone(plants=(Plant("slow", seconds=0.1),))
    reboot = phone.controls().reboot
    upsets = [(reboot, {"wipe": True}), (reboot, {"update": True})]
    (wiped, updated), gone = phone.call(run_between, transport, *upsets)
    assert [outcome.outputs[0].item() for outcome in wiped] == [0, -1, -2, -3]
    assert not any(outcome.first_try for outcome in wiped)
    assert (status_line(updated[-1:]), updated[-1].message) == ("lost", gone)
    assert "another build" in gone
    assert (phone.files(), phone.shims()) == ([], [])


def run_after_a_slow_boot(controls):
    with open_phone(SERIAL, Transport.DIRECT, None) as phone:
        controls.reboot(booting_seconds=600)
        return list(phone.targets[0].run(jobs_of("ABS"), 30))


def test_nothing_runs_until_android_has_booted(start_phone):
    phone = start_phone()
    (outcome,) = phone.call(run_after_a_slow_boot, phone.controls(), **IMPATIENT)
    assert "Android is still booting" in outcome.message
    assert phone.executions() == []


def test_a_case_that_reboots_the_phone_is_a_crash(start_phone, transport):
    phone = start_phone(plants=(Plant("unplug", "NEG"),), on_unplug="reboot")
    (outcomes,) = phone.call(run_batches, ["ABS NEG ABS"], transport)
    assert status_line(outcomes) == "computed crashed computed"
    assert "rebooted" in outcomes[1].message
    assert executed(phone).count("NEG") <= 3


def test_a_case_that_always_drops_the_link_is_only_lost(start_phone):
    phone = start_phone(plants=(Plant("unplug", "NEG"),), on_unplug="restart_adbd")
    (outcomes,) = phone.call(run_batches, ["ABS NEG ABS"])
    assert status_line(outcomes) == "computed lost computed"


def test_a_phone_that_stays_away_loses_the_rest(start_phone, transport):
    phone = start_phone(plants=(Plant("unplug", "NEG"),))
    during, after = phone.call(run_batches, ["ABS NEG ABS", "ABS"], transport, **IMPATIENT)
    assert status_line(during[1:] + after) == "lost lost lost"
    assert "lost the connection" in after[0].message
    assert "Attach it again" in after[0].message


def close_during_a_hang(transport, journal):
    outcomes = []
    with open_phone(SERIAL, Transport(transport), None) as phone:
        running = phone.targets[0].run(jobs_of("EXP ABS"), 600)
        thread = threading.Thread(target=outcomes.extend, args=(running,), daemon=True)
        thread.start()
        while not journal.exists():
            time.sleep(0.02)
    thread.join()
    return outcomes


def test_the_phone_can_be_closed_while_another_thread_runs_on_it(start_phone, transport):
    phone = start_phone(plants=(Plant("hang", "EXP"),))
    outcomes = phone.call(close_during_a_hang, transport, phone.folder / "executions.jsonl")
    assert status_line(outcomes) == "lost lost"
    assert (phone.files(), phone.shims()) == ([], [])
