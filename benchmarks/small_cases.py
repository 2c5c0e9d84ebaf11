"""Measures the CPU time of many small cases beside a peer, at full size and at a tenth of it.

    python benchmarks/small_cases.py list
    python benchmarks/small_cases.py vectors FOLDER
    python -m tests.phone -- python benchmarks/small_cases.py device CHECKOUT

A first run has an empty cache. CHECKOUT holds the earlier release to compare with, and its built
shims. docs/benchmarks.md has the results.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import conformance_run, cost_of

SUITES = Path(__file__).resolve().parent.parent / "suites"
DEVICE_STEP = 5
"""The stand-in phone is slow, so it gets one suite file in so many."""
LOAD = """
import pathlib, sys, yaml
for path in pathlib.Path(sys.argv[1]).rglob("*.yaml"):
    yaml.load(path.read_bytes(), yaml.CSafeLoader)
"""


def shares(source: Path, step: int = 1) -> Iterator[Path]:
    """Yields a copy of a folder with one case file in ten `step`s, and then with one in `step`."""
    for each in (10 * step, step):
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(shutil.copytree(source, Path(folder, "cases")))
            files = sorted(copy.rglob("*.yaml"))
            kept = files[each // 2 :: each]
            for path in {*files} - {*kept}:
                path.unlink()
            print(f"{len(kept)} of {len(files)} files", flush=True)
            yield copy


def seconds(*command: object) -> float:
    return cost_of([*map(str, command)]).cpu_seconds


def twice(cases: Path, *options: str) -> Iterator[tuple[str, float]]:
    """Yields the time of a first run, and of a second that has its cache."""
    cache, run = cases.parent / "cache", conformance_run(cases, "--jobs", 1, *options)
    for name in ("a first run", "a second run"):
        yield name, seconds("env", f"CONFORMANCE_CACHE_HOME={cache}", *run)
    size = sum(path.stat().st_size for path in cache.rglob("*"))
    print(f"  the cache has {size / 10**6:,.0f} MB")


def show(name: str, ours: float, peer_name: str, peer: float) -> None:
    print(f"  {name} {ours:.1f} s, {peer_name} {peer:.1f} s: {ours / peer:.2f}", flush=True)


def listing() -> None:
    for cases in shares(SUITES):
        ours = seconds(sys.executable, "-m", "conformance", "list", cases, "--jobs", 1)
        for name, peer in twice(cases):
            show("list", ours, name, peer)


def vectors(folder: str) -> None:
    for cases in shares(Path(folder)):
        peer = seconds(sys.executable, "-c", LOAD, cases)
        for name, ours in twice(cases):
            show(name, ours, "CSafeLoader", peer)


def device(checkout: str) -> None:
    """The stand-in's driver is another process, so the command's time is all the host's work."""
    earlier = Path(checkout).resolve()
    options = "--device", "127.0.0.1:5555", "--accelerator", "test-npu", "--mode", "sync"
    for cases in shares(earlier / "suites", DEVICE_STEP):
        peer = seconds(
            "env", f"PYTHONPATH={earlier}", *conformance_run(cases, "--jobs", 1, *options)
        )
        for name, ours in twice(cases, *options):
            show(name, ours, earlier.name, peer)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["list"]:
            listing()
        case ["vectors", folder]:
            vectors(folder)
        case ["device", checkout]:
            device(checkout)
        case _:
            sys.exit(__doc__)
