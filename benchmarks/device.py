"""The device path on the stand-in phone, over a link with a round trip of 2 ms.

usage: python benchmarks/device.py [CASES]

First, small cases through our transport, beside a push, a run and a pull for each. Then whole
runs, beside the longer of the host's work (the command's CPU time, with --jobs 1) and the shim's
own time (the same jobs, timed on the phone, with the reply thrown away).
"""

import io
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import chdir
from itertools import islice
from pathlib import Path

from measuring import conformance_run

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))  # For the stand-in phone.

from conformance.api import load_cases  # noqa: E402
from conformance.runner.exercises import prepare  # noqa: E402
from conformance.runner.planning import BATCH_JOBS  # noqa: E402
from conformance.targets.android import Transport, open_phone  # noqa: E402
from conformance.targets.android.batch import encode_job, write_batch  # noqa: E402
from conformance.targets.android.target import AndroidTarget  # noqa: E402
from conformance.targets.protocol import Job, Mode, Status  # noqa: E402

CASES, SAMPLE, SLOW_CASES = 5000, 100, 600
ROUND_TRIP = 0.002
PHONE_PORT, CABLE_PORT = 5555, 5655
SERIAL = f"127.0.0.1:{CABLE_PORT}"
INSTANT, SLOW = "/data/local/tmp/libinstant.so", "libneuralnetworks.so"
INSIDE = "--beside-the-phone"


def write_suite(path: Path, count: int) -> Path:
    tensor = "{shape: [16]}"
    entry = f"op: ADD, inputs: {{a: {tensor}, b: {tensor}}}"
    path.write_text("cases:\n" + "".join(f"- {{name: c{i}, {entry}}}\n" for i in range(count)))
    return path


def batches_of(jobs: Sequence[Job]) -> list[Sequence[Job]]:
    return [jobs[start : start + BATCH_JOBS] for start in range(0, len(jobs), BATCH_JOBS)]


def push(target: AndroidTarget, jobs: Sequence[Job], library: str) -> str:
    """The command that runs them."""
    contents = io.BytesIO()
    write_batch(contents, target.accelerator, list(map(encode_job, jobs)))
    Path("batch").write_bytes(contents.getvalue())
    batch, path_of = target.shim.push(Path("batch"), "own"), target.shim.path_of
    return f"{path_of('shim')} {path_of('log')} {library} run {batch} 0 60000"


def first_target(targets: Sequence[object]) -> AndroidTarget:
    assert isinstance(targets[0], AndroidTarget)
    return targets[0]


def compare_transport(jobs: Sequence[Job], transport: Transport) -> None:
    with open_phone(SERIAL, transport, INSTANT) as phone:
        target = first_target(phone.targets)
        connection, reply = target.shim.connection, target.shim.path_of("reply")
        started = time.perf_counter()
        for job in islice(jobs, SAMPLE):
            connection.run(f"{push(target, [job], INSTANT)} >{reply}")
            connection.run(f"cat {reply}")
        each = (time.perf_counter() - started) * len(jobs) / min(SAMPLE, len(jobs))
        for name, batches in (("one batch", [jobs]), (f"{BATCH_JOBS} a batch", batches_of(jobs))):
            started = time.perf_counter()
            statuses = [outcome.status for batch in batches for outcome in target.run(batch, 60)]
            ours = time.perf_counter() - started
            assert statuses == [Status.COMPUTED] * len(jobs)
            figures = f"{ours:6.2f} s  one by one {each:6.1f} s  {each / ours:4.0f} times as fast"
            print(f"  {transport:7} {name:12} {figures}")


def shim_seconds(jobs: Sequence[Job], library: str) -> float:
    seconds = 0.0
    with open_phone(SERIAL, Transport.DIRECT, library) as phone:
        target = first_target(phone.targets)
        for batch in batches_of(jobs):
            command = f"{push(target, batch, library)} >/dev/null"
            clock = "echo $EPOCHREALTIME"
            start, end = target.shim.connection.run(f"{clock}; {command} && {clock}").split()
            seconds += float(end) - float(start)
    return seconds


def compare_run(name: str, suite: Path, jobs: Sequence[Job], library: str) -> None:
    shim = shim_seconds(jobs, library)
    for transport in (Transport.SERVER, Transport.DIRECT):
        command = conformance_run(suite, "--device", SERIAL, "--transport", transport, "--jobs", 1)
        command += ["--mode", Mode.SYNC, "--nnapi-library", library]
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        whole, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        host = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        parts = f"host {host:6.2f} s  shim {shim:6.2f} s"
        ratio = f"{whole / max(host, shim):.2f} times the longer"
        print(f"  {transport:7} {name:24} {whole:6.2f} s  {parts}  {ratio}")


def measure(count: int) -> None:
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", HERE / "instant_nnapi.c"], check=True)
    for arguments in (["connect", SERIAL], ["-s", SERIAL, "push", "a.out", INSTANT]):
        subprocess.run(["adb", *arguments], check=True, capture_output=True)
    suite = write_suite(Path("many.yaml"), count)
    jobs = [prepare(case, 60).job(Mode.SYNC) for case in load_cases(suite)]
    print(f"{count:,} small cases across the transport (one by one: {SAMPLE}, extrapolated)")
    for transport in (Transport.SERVER, Transport.DIRECT):
        compare_transport(jobs, transport)
    print("Whole runs")
    compare_run(f"{count:,} cases, instant NNAPI", suite, jobs, INSTANT)
    few = jobs[:SLOW_CASES]
    compare_run(f"{len(few):,} cases, slow NNAPI", write_suite(suite, len(few)), few, SLOW)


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
