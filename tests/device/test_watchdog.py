"""The shim waits for a driver under its watchdog, and never outlives the host."""

import math
import time

from conformance.targets.android.nnapi.encoding import encode_job
from conformance.targets.android.shim.records import RecordKind
from tests.device.launching import batch_of, launch, records_of, results
from tests.phone.config import ACCELERATOR, Plant
from tests.targets.android.jobs import binary

OK, DECLINED, FAILED, UNAVAILABLE, LOST = range(5)
RUN = ("run", "batch", "0", "600000")


def statuses_of(phone, *names):
    contents = batch_of([encode_job(binary(name)) for name in names])
    return [done.words(1)[0] for done in results(phone, *RUN, contents=contents)[:-1]]


def test_waiting_lasts_until_a_dead_service_is_back(start_phone):
    phone = start_phone(plants=(Plant("service_dies", "SUB"),))
    assert statuses_of(phone, "ADD", "SUB") == [OK, FAILED]
    done, _ = results(phone, "wait", ACCELERATOR, "60000")
    assert done.words(1) == (OK,)
    assert statuses_of(phone, "ADD") == [OK]


def test_waiting_for_a_service_that_stays_dead_times_out(start_phone):
    phone = start_phone(plants=(Plant("service_dies_quietly", "SUB", seconds=math.inf),))
    assert statuses_of(phone, "SUB", "ADD") == [OK, DECLINED]
    (end,) = results(phone, "wait", ACCELERATOR, "100")
    assert end.exit_status().timed_out


def test_waiting_for_an_accelerator_that_is_not_listed_is_lost(start_phone):
    done, _ = results(start_phone(), "wait", "no-such-npu", "60000")
    assert done.words(1) == (LOST,)


def test_api_29_cant_wait(start_phone):
    done, _ = results(start_phone(api_level=29), "wait", ACCELERATOR, "60000")
    assert done.words(1) == (UNAVAILABLE,)


def test_a_hung_shim_ends_when_the_host_hangs_up(start_phone):
    phone = start_phone(plants=(Plant("hang"),))
    with launch(phone, *RUN, contents=batch_of([encode_job(binary())])) as process:
        next(each for each in records_of(process) if each == (RecordKind.STAGE, b"\3\0\0\0"))
        assert len(phone.shims()) >= 2
    deadline = time.monotonic() + 30
    while phone.shims() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert phone.shims() == []
