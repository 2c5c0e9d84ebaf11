"""Measures the device path on the stand-in phone, over a link with a round trip of 2 ms.

usage: python benchmarks/device.py [CASES]

First, small cases through our transport, beside a push, a run and a pull for each.
Then whole runs, beside the longer of the host's work (the command's CPU time, with --jobs 1)
and the shim's own time (the same jobs, timed on the phone, with the reply thrown away). The hardest
is the one in which the driver is made as slow as the host.
"""

import gc
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import chdir, closing, contextmanager
from functools import partial
from pathlib import Path

from adb_shell.adb_device import AdbDevice
from measuring import conformance_run

# ruff: noqa: E402
HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))  # For the stand-in phone.

from conformance.api import load_cases
from conformance.cases import Case
from conformance.choices import Mode, Transport
from conformance.cli import GC_THRESHOLD
from conformance.evaluate import (
    Settings,
    prepare,
)
from conformance.runner import (
    CaseRef,
    Task,
    task_batches,
)
from conformance.runner.dispatch import DEVICE_BATCH_JOBS
from conformance.targets.android import open_phone
from conformance.targets.android.adb.direct import TcpTransport
from conformance.targets.android.nnapi.encoding import encode_job
from conformance.targets.android.phone import AndroidTarget
from conformance.targets.android.shim.launcher import write_batch
from conformance.targets.protocol import (
    Job,
    Status,
)

CASES, SAMPLE, REPEATS = 5000, 40, 3
SLOW_CASES, SLOW_SECONDS = 500, 0.01
ROUND_TRIP = 0.002
HOST, PHONE_PORT, CABLE_PORT = "127.0.0.1", 5555, 5655
SERIAL = f"{HOST}:{CABLE_PORT}"
LIBRARY = "/data/local/tmp/libinstant.so"
TRANSPORTS = Transport.SERVER, Transport.DIRECT
INSIDE = "--beside-the-phone"


def adb(*arguments: str) -> None:
    subprocess.run(["adb", "-s", SERIAL, *arguments], check=True, capture_output=True)


def install_driver(compile_seconds: float) -> None:
    delay = f"-DCOMPILE_MICROSECONDS={round(compile_seconds * 1e6)}"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", delay, HERE / "instant_nnapi.c"], check=True)
    adb("push", "a.out", LIBRARY)


def write_suite(path: Path, count: int) -> Path:
    tensor = "{shape: [16]}"
    entry = f"op: ADD, inputs: {{a: {tensor}, b: {tensor}}}"
    path.write_text("cases:\n" + "".join(f"- {{name: c{i}, {entry}}}\n" for i in range(count)))
    return path


def batches_of(cases: Sequence[Case]) -> list[list[Job]]:
    jobs = {case.id: prepare(case, Settings()).job(Mode.SYNC) for case in cases}
    planned = task_batches((Task(CaseRef.of(case)) for case in cases), DEVICE_BATCH_JOBS)
    return [[jobs[task.ref.id] for task in batch] for batch in planned]


@contextmanager
def opened(transport: Transport) -> Iterator[AndroidTarget]:
    with open_phone(SERIAL, transport, LIBRARY) as phone:
        assert isinstance(phone.targets[0], AndroidTarget)
        yield phone.targets[0]


def save_batch(target: AndroidTarget, jobs: Sequence[Job]) -> str:
    """Saves jobs as `own`, and returns the command that runs them once that file is pushed."""
    with Path("own").open("wb") as file:
        write_batch(file, target.launcher.accelerator.key, list(map(encode_job, jobs)))
    path_of = target.launcher.shim.path_of
    return f"{path_of('shim')} nnapi {path_of('log')} {LIBRARY} run {path_of('own')} 0 60000"


def seconds_for_one(target: AndroidTarget, jobs: Sequence[Job], transport: Transport) -> float:
    """Times a push, a run and a pull for each job, without even reading the replies."""
    with closing(AdbDevice(TcpTransport(HOST, CABLE_PORT), 10)) as device:
        device.connect()
        push, run, pull = (
            getattr(device, name) if transport is Transport.DIRECT else partial(adb, name)
            for name in ("push", "shell", "pull")
        )
        reply, started = target.launcher.shim.path_of("reply"), time.perf_counter()
        for job in jobs:
            command = save_batch(target, [job])
            push("own", target.launcher.shim.path_of("own"))
            run(f"{command} >{reply}")
            pull(reply, "reply")
        seconds = (time.perf_counter() - started) / len(jobs)
    assert Path("reply").stat().st_size > jobs[-1].outputs[0].size
    return seconds


def seconds_for_all(target: AndroidTarget, batches: Sequence[Sequence[Job]]) -> float:
    started = time.perf_counter()
    statuses = [outcome.status for batch in batches for outcome in target.run(batch, 60)]
    assert statuses == [Status.COMPUTED] * sum(map(len, batches))
    return time.perf_counter() - started


def compare_transport(batches: Sequence[Sequence[Job]], transport: Transport) -> None:
    jobs = [job for batch in batches for job in batch]
    with opened(transport) as target:
        rounds = [
            (
                seconds_for_one(target, jobs[:SAMPLE], transport) * len(jobs),
                seconds_for_all(target, [jobs]),
                seconds_for_all(target, batches),
            )
            for _ in range(REPEATS)
        ]
    theirs, *ours = map(statistics.median, zip(*rounds, strict=True))
    for name, seconds in zip(("one batch", "a run's batches"), ours, strict=True):
        ratio = f"{theirs / seconds:4.0f} times as fast"
        print(f"  {transport:7} {name:16} {seconds:6.2f} s  one by one {theirs:6.1f} s  {ratio}")


def shim_seconds(batches: Sequence[Sequence[Job]]) -> float:
    seconds, clock = 0.0, "echo $EPOCHREALTIME"
    with opened(Transport.DIRECT) as target:
        for batch in batches:
            command = f"{save_batch(target, batch)} >/dev/null"
            shim = target.launcher.shim
            shim.push(Path("own"), "own")
            start, end = shim.connection.run(f"{clock}; {command} && {clock}").split()
            seconds += float(end) - float(start)
    return seconds


def compare_run(suite: Path, batches: Sequence[Sequence[Job]], compile_seconds: float) -> float:
    """Prints the times of a whole run by each transport, and returns the host's seconds."""
    install_driver(compile_seconds)
    shim = shim_seconds(batches)
    print(f"A whole run of {sum(map(len, batches)):,} cases, {compile_seconds * 1000:.1f} ms each")
    for transport in TRANSPORTS:
        command = conformance_run(suite, "--device", SERIAL, "--transport", transport, "--jobs", 1)
        command += ["--mode", Mode.SYNC, "--nnapi-library", LIBRARY]
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        whole, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        host = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        parts = f"host {host:6.2f} s  shim {shim:6.2f} s"
        ratio = f"{whole / max(host, shim):.2f} times the longer"
        print(f"  {transport:7} {whole:6.2f} s  {parts}  {ratio}")
    return host


def measure(count: int) -> None:
    gc.set_threshold(GC_THRESHOLD)  # As the command does.
    os.environ["CONFORMANCE_MAX_CACHE_BYTES"] = "0"  # Each run then has the same work.
    adb("connect", SERIAL)
    install_driver(0)
    suite = write_suite(Path("many.yaml"), count)
    cases = load_cases(suite)
    batches = batches_of(cases)
    print(f"{count:,} small cases across the transport (one by one: {SAMPLE}, extrapolated)")
    for transport in TRANSPORTS:
        compare_transport(batches, transport)
    host = compare_run(suite, batches, 0)
    compare_run(suite, batches, host / count)
    few = cases[:SLOW_CASES]
    compare_run(write_suite(suite, len(few)), batches_of(few), SLOW_SECONDS)


def main(count: str = str(CASES), where: str = "") -> None:
    if where != INSIDE:
        command = [
            sys.executable,
            "-m",
            "tests.phone",
            "--",
            sys.executable,
            str(HERE / "device.py"),
        ]
        sys.exit(subprocess.call([*command, count, INSIDE], cwd=HERE.parent))
    cable = [
        sys.executable,
        HERE / "slow_cable.py",
        *map(str, (CABLE_PORT, PHONE_PORT, ROUND_TRIP)),
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        subprocess.Popen(cable, stdout=subprocess.PIPE) as relay,
    ):
        assert relay.stdout
        relay.stdout.readline()
        try:
            measure(int(count))
        finally:
            relay.kill()


if __name__ == "__main__":
    if not all(map(str.isdecimal, sys.argv[1:2])):
        sys.exit(__doc__)
    main(*sys.argv[1:])
