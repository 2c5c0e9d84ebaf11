"""`--time` gives a median and a spread on every kind of target, and changes no other result."""

import sys
from dataclasses import replace

import pytest

from conformance.choices import Mode
from conformance.targets.protocol import WARM_UPS, Duration, Times
from tests.phone.config import ACCELERATOR, SERIAL, Plant
from tests.support import conformance, results_in, write_cases
from tests.targets.android.jobs import answers, binary, repeated, run_jobs, statuses
from tests.targets.android.litert.support import classic, compiled

CASES = """
- {name: sum, op: ADD, inputs: {x: {shape: [2, 3]}, y: {shape: [2, 3]}}}
- {name: invalid, op: ADD, inputs: {x: {shape: [2]}, y: {shape: [3]}}, expect_error: true}
"""


def test_the_warm_up_is_dropped():
    warm_up = [Duration(100)] * WARM_UPS
    timed = [Duration(5), Duration(1), Duration(3), Duration(90, wait=89), Duration(2)]
    assert Times(7).with_timed(warm_up + timed) == Times(7, median=3, spread=3, median_wait=1)
    assert Times().with_timed([*warm_up, Duration(5)]) == Times(median=5, median_wait=0)


@pytest.mark.slow
@pytest.mark.parametrize("device", ["simulated", "litert:xnnpack", "classic", "compiled"])
def test_valid_cases_are_timed(device, shims, tmp_path):
    flags = ["--device", device]
    if library := {"classic": classic, "compiled": compiled}.get(device):
        flags = ["--device", "local", "--litert", library(), "--accelerator", "litert-xnnpack"]
    path, out = write_cases(tmp_path / "a.yaml", CASES), tmp_path / "out"
    done = conformance("run", path, *flags, "--mode", "sync", "--time", 9, "--out", out)
    assert done.code == 0, done.text
    times = {each["id"].rpartition("/")[2]: each["times"] for each in results_in(out)}
    assert times["invalid"] is None
    assert times["sum"]["median"] > 0
    assert times["sum"]["spread"] >= 0


def test_every_mode_is_timed_after_its_repeats(start_phone):
    phone = start_phone(plants=(Plant("slow", seconds=0.002),))
    jobs = [replace(repeated(binary(), mode), timed=2) for mode in Mode]
    outcomes = phone.call(run_jobs, jobs)
    assert all(answers(each) == [[11, 22, 33], [22, 44, 66], [11, 22, 33]] for each in outcomes)
    assert all(each.times.median >= 2 for each in outcomes)
    bursts = [each for each in phone.executions() if each["mode"] == "burst"]
    assert len(bursts) == 3 + WARM_UPS + 2


def test_each_timed_execution_has_the_whole_time_limit(start_phone):
    phone = start_phone(plants=(Plant("slow", "ADD", seconds=0.1), Plant("hang", "SUB", spares=2)))
    jobs = [replace(binary(name), timed=12) for name in ("ADD", "SUB")]
    slow, hung = phone.call(run_jobs, jobs, "direct", 1)
    assert statuses([slow, hung]) == ["COMPUTED", "TIMED_OUT"]


def test_an_error_while_timing_fails_the_case_and_says_when(start_phone, tmp_path):
    phone = start_phone(plants=(Plant("OP_FAILED", spares=6),))
    path, out = write_cases(tmp_path / "a.yaml", CASES), tmp_path / "out"
    flags = "--device", SERIAL, "--accelerator", ACCELERATOR, "--mode", "sync", "--time", "5"
    phone.run(sys.executable, "-m", "conformance", "run", path, "-k", "sum", *flags, "--out", out)
    (result,) = results_in(out)
    assert (result["verdict"], result["times"]["median"]) == ("unstable", None)
    assert result["message"].endswith("OP_FAILED, in the executions that --time adds")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--time", "5"], "--time needs a --device"),
        (["--time", "0", "--device", "simulated"], "from 1 to 100,000"),
    ],
)
def test_a_time_that_makes_no_sense_is_refused(flags, message, tmp_path):
    done = conformance("run", *flags, cwd=tmp_path)
    assert done.code == 2
    assert message in done.text
