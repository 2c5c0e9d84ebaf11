"""Tests how `check` ends after a crash, Ctrl-C or a lost phone."""

import json

import pytest

from conformance.results import open_run
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Outcome, Status
from tests.check.support import (
    Driver,
)


def test_a_crash_that_does_not_come_again_is_still_a_fault(check, residual):
    crash = Outcome(Status.CRASHED, Stage.EXECUTE, message="SIGSEGV")
    done = check(residual, Driver(override=lambda _, batch: crash if batch == 1 else None))
    assert (done.exit_code, done.verdict, done.first) == (1, "driver_fault", None)
    assert done.verdicts["the whole model"] == "unstable"
    assert "SIGSEGV. It didn't come again" in done.text


def test_ctrl_c_keeps_what_was_found(check, residual):
    def interrupt(_, batch):
        if batch == 5:
            raise KeyboardInterrupt

    done = check(residual, Driver("activation_dropped", interrupt), reduce=True)
    assert (done.exit_code, done.first) == (130, "mobilenet/block #2")
    assert open_run(done.folder).exit_code == 3
    assert json.loads((done.folder / "findings.json").read_text())[0]["ops"] == ["CONV_2D"]


@pytest.mark.parametrize("last", [0, 1, 2, 3])
def test_an_unfinished_check_is_not_called_right(check, residual, last):
    def interrupt(_, batch):
        if batch > last:
            raise KeyboardInterrupt

    done = check(residual, Driver(override=interrupt))
    assert (done.exit_code, done.verdict) == (130, "not_checked")
    lost = Outcome(Status.LOST, Stage.BUILD, message="unplugged")
    done = check(residual, Driver(override=lambda _, batch: lost if batch > last else None))
    assert (done.exit_code, done.verdict) == (3, "not_checked")
    assert "unplugged" in done.model["message"]


def test_a_lost_phone_keeps_what_was_found(check, residual):
    def lose(_, batch):
        return Outcome(Status.LOST, Stage.BUILD, message="unplugged") if batch > 4 else None

    done = check(residual, Driver("activation_dropped", lose), reduce=True)
    assert (done.exit_code, done.first) == (1, "mobilenet/block #2")
    assert "does not reproduce" not in done.output
