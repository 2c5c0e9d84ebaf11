"""Counts the slowdowns that `diff` finds in unchanged runs, and in those with a slower operation.

    python -m benchmarks.slowdowns [litert:xnnpack|phone]...

On LiteRT, a pool's window grows fourfold, which takes about three times as long. On the stand-in
phone, the driver sleeps for twice the time that it takes.

docs/benchmarks.md has the results.
"""

import itertools
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from conformance.results import Run, open_run
from conformance.results.slowdowns import Slowdown, compare_speed
from tests.phone.config import ACCELERATOR, SERIAL, PhoneConfig, Plant
from tests.phone.rack import Rack
from tests.phone.stand_in import build_shims, stand_in

PAIRS, SLOWED = 20, "MAX_POOL_2D"
CASES = """
definitions:
  one: &one {matrix: {n: [SIDES]}, inputs: {x: &x {shape: [1, $n, $n, 16]}}}
cases:
  - {<<: *one, name: pool, op: MAX_POOL_2D, params: {padding: same, filter: WINDOW}}
  - {<<: *one, name: add, op: ADD, inputs: {x: *x, y: *x}}
  - {<<: *one, name: sigmoid, op: LOGISTIC}
  - {<<: *one, name: mean, op: MEAN, params: {axes: [1, 2]}}
  - {<<: *one, name: conv, op: CONV_2D, constants: {f: {shape: [8, 3, 3, 16]}, b: {shape: [8]}}}
"""


def command(folder: Path, name: object, sides: str, rows: int, *device: str) -> list[str]:
    window = f"{{height: {rows}, width: 5}}"
    (path := folder / "cases.yaml").write_text(
        CASES.replace("SIDES", sides).replace("WINDOW", window)
    )
    options = "--mode", "sync", "--time", "10", "--jobs", "1", "--out", str(folder / str(name))
    return [sys.executable, "-m", "conformance", "run", str(path), "--device", *device, *options]


def on_litert(folder: Path) -> None:
    def run(name: object, rows: int = 3) -> Run:
        line = command(folder, name, "32, 40, 48, 56", rows, "litert:xnnpack")
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
        return open_run(folder / str(name))

    unchanged, slow = [run(0)], []
    for number in range(1, PAIRS + 1):
        unchanged.append(run(number))
        if number % 4 == 0:
            slow.append(run(f"slow-{number}", rows=12))
    report(unchanged, *slow)


def on_phone(folder: Path) -> None:
    def runs(names: list[object], *plants: Plant) -> list[Run]:
        line = partial(command, folder)
        (own := folder / f"phone-{names[0]}").mkdir()
        with stand_in(own, PhoneConfig(plants=plants), Rack()) as phone:
            for name in names:
                arguments = line(name, "5, 6, 7, 8", 3, SERIAL, "--accelerator", ACCELERATOR)
                phone.run(*arguments).check_returncode()
        return [open_run(folder / str(name)) for name in names]

    build_shims()
    unchanged = runs([*range(PAIRS + 1)])
    usual = statistics.median(map(milliseconds, unchanged))
    report(unchanged, *runs(["slow"], Plant("slow", SLOWED, seconds=2 * usual / 1000)))


def milliseconds(run: Run) -> float:
    """Returns the time of the operation that is slowed, without its waits for a core."""
    times = (each.times for each in run.results() if each.ops == (SLOWED,))
    return statistics.median(t.median - (t.median_wait or 0) for t in times if t and t.median)


def report(unchanged: list[Run], *slow: Run) -> None:
    results = {run.folder: sorted(run.results(), key=lambda r: r.id) for run in (*unchanged, *slow)}

    def slowdowns(old: Run, new: Run) -> list[Slowdown]:
        pairs = zip(results[old.folder], results[new.folder], strict=True)
        return compare_speed(old, new, pairs).slowdowns

    for name, pairs in (
        ("one after the other", list(itertools.pairwise(unchanged))),
        ("in any order", list(itertools.permutations(unchanged, 2))),
    ):
        alarms = [found for pair in pairs if (found := slowdowns(*pair))]
        print(f"  Unchanged runs, {name}: a slowdown in {len(alarms)} of {len(pairs)} pairs")
        for found in alarms[:3]:
            print(f"    {found[0]}")
    changed = zip(unchanged[:PAIRS], itertools.cycle(slow))
    named = ([each.op for each in slowdowns(*pair)] for pair in changed)
    after, before = (statistics.median(map(milliseconds, runs)) for runs in (slow, unchanged))
    factor = after / before
    right = sum(set(ops) == {SLOWED} for ops in named)
    print(f"  {SLOWED}, {factor:.1f} times as slow, is named alone in {right} of {PAIRS} pairs")


def main() -> None:
    targets: dict[str, Callable[[Path], None]] = {"litert:xnnpack": on_litert, "phone": on_phone}
    for name in sys.argv[1:] or targets:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            targets[name](Path(folder))


if __name__ == "__main__":
    main()
