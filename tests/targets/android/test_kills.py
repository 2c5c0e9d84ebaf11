"""adbd, or the run itself, is killed at seeded moments. The verdicts must not change."""

import itertools
import multiprocessing
import os
import random
import sys
import time

from conformance.cli import main
from tests.phone.config import SERIAL, Plant
from tests.support import results_in, write_cases

KILLS = int(os.environ.get("CONFORMANCE_TEST_KILLS", "6"))
PLANTS = (Plant("slow", seconds=0.004), Plant("abort", "NEG"), Plant("OP_FAILED", "EXP"))
DUE = {"NEG": "crash", "EXP": "error", "SIN": "unsupported"}
# Smoke cases run first. The results after a decline wait, so most kills should come before one.
SMOKE = ["ABS", "FLOOR", "RELU", "RELU6", "RELU1", "NEG", "EXP"] * 2 + ["ABS"] * 12
OPERATIONS = SMOKE + ["SIN", "ABS", "FLOOR", "RELU"] * 3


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


def lines_in(path):
    return path.read_bytes().count(b"\n") if path.exists() else 0


def await_lines(path, more, process):
    goal = lines_in(path) + more
    while process.is_alive() and lines_in(path) < goal:
        time.sleep(0.002)


def upset_run(out, options, victim, controls, chance, most):
    """Its exit code, and the number of kills that fell before its last result."""
    process, kills = start(*options, "--out", out), 0
    while process.is_alive() and kills < most:
        if kills % 3 == 2:  # A case whose link drops five times in a row is given up.
            await_lines(out / "results.jsonl", 1, process)
        if chance.random() < 0.25:  # While it starts, resumes or reconnects.
            time.sleep(chance.uniform(0, 0.2))
        else:
            await_lines(out.parent / "executions.jsonl", chance.randint(1, 14), process)
            time.sleep(chance.uniform(0, 0.01))
        if victim == "adbd" and not (out / "run.json").exists():
            continue  # A phone that is away at the start is refused.
        if victim == "adbd":
            controls.kill_adbd()
            time.sleep(chance.uniform(0, 0.05))
        else:
            process.kill()
            process.join()
        kills += lines_in(out / "results.jsonl") < len(OPERATIONS)
        if victim == "adbd":
            controls.restart_adbd()
        elif (out / "run.json").exists():
            process = start("--resume", out)
        else:
            process = start(*options, "--out", out)
        if lines_in(out / "results.jsonl") == len(OPERATIONS):
            break
    process.join()
    return process.exitcode, kills


def run_three_ways(folder, controls, transport):
    """Each run's exit code. There are as many runs as it takes, however fast the machine."""
    import conformance.cli.app
    import conformance.targets.open  # noqa: F401

    chance, codes = random.Random(transport), {}
    options = [write_suite(folder), "--device", SERIAL, "--transport", transport, "--mode", "sync"]
    for victim, left in (("nobody", 0), ("adbd", KILLS), ("host", KILLS)):
        for name in (f"{victim}{number}" for number in itertools.count()):
            codes[name], kills = upset_run(folder / name, options, victim, controls, chance, left)
            if not (left := left - kills):
                break
    return codes


def test_kills_change_no_verdict_and_lose_or_double_none(start_phone, transport):
    phone = start_phone(plants=PLANTS, declines=("SIN",))
    right = sorted((f"suite/c{i}", DUE.get(op, "pass")) for i, op in enumerate(OPERATIONS))
    for name, code in phone.call(run_three_ways, phone.folder, phone.controls(), transport).items():
        verdicts = sorted((each["id"], each["verdict"]) for each in results_in(phone.folder / name))
        assert (name, code, verdicts) == (name, 1, right)
    assert (phone.files(), phone.shims()) == ([], [])
