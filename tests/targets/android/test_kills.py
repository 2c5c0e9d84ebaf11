"""adbd, or the run itself, is killed at 20 seeded moments. The verdicts must not change."""

import multiprocessing
import random
import signal
import sys
import time

from conformance.cli import main
from tests.phone.config import SERIAL, Plant
from tests.support import results_in, write_cases

KILLS = 20
PLANTS = (Plant("slow", seconds=0.004), Plant("abort", "NEG"), Plant("OP_FAILED", "EXP"))
DUE = {"NEG": "crash", "EXP": "error", "SIN": "unsupported"}
# Smoke cases run first. The results after a decline wait, so most kills should come before one.
SMOKE = ["ABS", "FLOOR", "RELU", "RELU6", "RELU1", "NEG", "EXP"] * 4 + ["ABS"] * 12
OPERATIONS = SMOKE + ["SIN", "ABS", "FLOOR", "RELU"] * 12


def write_suite(folder):
    entries = [
        f"- {{name: c{index}, op: {name}, tags: [{'smoke' * (index < len(SMOKE))}], "
        f"inputs: {{x: {{data: [{index / 100}, 1]}}}}}}\n"
        for index, name in enumerate(OPERATIONS)
    ]
    return write_cases(folder / "suite.yaml", "".join(entries))


def start(*arguments):
    """The command, in a fork, which is quick to start."""

    def command():
        sys.argv = ["conformance", "run", "--jobs", "1", *map(str, arguments)]
        main()

    process = multiprocessing.get_context("fork").Process(target=command)
    process.start()
    return process


def await_a_moment(chance, folder, process):
    """Some executions from now, and then anywhere in one."""
    journal = folder / "executions.jsonl"
    goal = journal.read_bytes().count(b"\n") + chance.randint(1, 14)
    while process.is_alive() and journal.read_bytes().count(b"\n") < goal:
        time.sleep(0.002)
    time.sleep(chance.uniform(0, 0.01))


def run_three_ways(folder, controls, transport):
    """For each way, the exit code, and how many results there were at each kill."""
    import conformance.cli.app
    import conformance.runner.devices  # noqa: F401

    chance = random.Random(transport)
    options = [write_suite(folder), "--device", SERIAL, "--transport", transport, "--mode", "sync"]

    def count(name):
        return (folder / name / "results.jsonl").read_bytes().count(b"\n")

    def finish(process):
        process.join()
        return process.exitcode

    ways = {"calm": (finish(start(*options, "--out", folder / "calm")), [])}

    process, counts = start(*options, "--out", folder / "adbd"), []
    for _ in range(KILLS):
        await_a_moment(chance, folder, process)
        controls.kill_adbd()
        counts.append(count("adbd"))
        time.sleep(chance.uniform(0, 0.05))
        controls.restart_adbd()
    ways["adbd"] = finish(process), counts

    process, counts = start(*options, "--out", folder / "host"), []
    for _ in range(KILLS):
        await_a_moment(chance, folder, process)
        process.kill()
        assert finish(process) == -signal.SIGKILL
        counts.append(count("host"))
        process = start("--resume", folder / "host")
    ways["host"] = finish(process), counts
    return ways


def verdicts_in(folder):
    return sorted((each["id"], each["mode"], each["verdict"]) for each in results_in(folder))


def test_kills_change_no_verdict_and_lose_or_double_none(start_phone, transport):
    phone = start_phone(plants=PLANTS, declines=("SIN",))
    ways = phone.call(run_three_ways, phone.folder, phone.controls(), transport)
    right = sorted((f"suite/c{i}", "sync", DUE.get(op, "pass")) for i, op in enumerate(OPERATIONS))
    for way, (code, counts) in ways.items():
        assert (way, code, verdicts_in(phone.folder / way)) == (way, 1, right)
        if way != "calm":  # The kills fell within the run, and at many places in it.
            assert max(counts) < len(OPERATIONS)
            assert len(set(counts)) > 4, counts
    assert (phone.files(), phone.shims()) == ([], [])
