"""Times whole commands side by side, for the benchmarks of docs/benchmarks.md."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    """A Cost is a command's time, the peak memory of its largest process, and its CPU time."""

    seconds: float
    peak_bytes: float
    cpu_seconds: float


def conformance_run(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "conformance", "run", *map(str, arguments)]


def cost_of(command: list[str], exit_code: int = 0) -> Cost:
    """Runs a command in a temporary folder, and exits if it gives another code."""
    checkout = {"PYTHONPATH": str(Path(__file__).resolve().parent.parent)}
    with tempfile.TemporaryDirectory() as folder:
        checkout["CONFORMANCE_CACHE_HOME"] = folder  # Each run is then a first one.
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | checkout, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != exit_code:
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(seconds, peak_bytes, usage.ru_utime + usage.ru_stime)


def median_costs(*commands: list[str], repeats: int) -> list[Cost]:
    """Returns each command's median cost. They take turns, so a busy moment affects them all."""
    rounds = [[cost_of(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*rounds, strict=True)
    ]
