"""No batch file makes the shim touch memory that it shouldn't.

FUZZ_ROUNDS and FUZZ_SEED ask for a longer run, or another.
"""

import itertools
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from conformance.choices import Mode, Preference
from conformance.formats.tflite.flatbuffer import TfliteFile
from conformance.model import Operand, OperandType, Quantization, Storage
from conformance.targets.android.litert import encoding as litert
from conformance.targets.android.litert.encoding import Hardware, Setup
from conformance.targets.android.nnapi.encoding import encode_job
from conformance.targets.litert_jobs import file_job
from tests.device.launching import batch_of
from tests.support import ROOT, unavailable
from tests.targets.android.jobs import X, binary, repeated, with_constant_y, with_operand

SOURCES = ROOT / "device/src"
NOT_THE_WORKER = ("main.c", "start.c", "supervisor.c")
RENAMED = {"_exit": "fuzz_exit", "__errno": "__errno_location"} | {
    name: f"fuzz_{name}" for name in ("mmap", "munmap", "dlopen", "dlsym", "write")
}
# The worker frees nothing before a fatal error, and the leak checker needs ptrace.
ASAN_OPTIONS = "detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=1"


def samples():
    large = np.ones(40, np.float32)
    subgraph = Operand("body", OperandType.MODEL, (), subgraph=binary().model.main)
    per_channel = with_operand(binary(), 0, quantization=Quantization(channel_scales=(1, 2, 3)))
    return [
        *(replace(repeated(binary(), mode), timed=1) for mode in Mode),
        *(with_constant_y(binary("ADD", large, large), storage=each) for each in Storage),
        replace(per_channel, inputs=[X, None], preference=Preference.LOW_POWER),
        repeated(with_operand(binary(), 0, shape=(0,)), Mode.POINTERS),
        with_operand(binary(), 2, **subgraph._asdict()),
    ]


def litert_samples(api):
    """Returns a job of each kind. The stubs never read the file, so a short one will do."""
    job = replace(repeated(binary(), Mode.SYNC), timed=1)
    for hardware, is_stateful in itertools.product(Hardware, (False, True)):
        exported = file_job(job)._replace(file=TfliteFile(b"not a model", is_stateful))
        setup = Setup(api, hardware, "lib", "OpenCL", "vendor", (("key", "value"), ("n", "1")))
        yield litert.encode_job(job, exported, setup)


@pytest.fixture(scope="module")
def fuzzer(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("gcc"):
        unavailable("fuzzing the shim needs Linux and gcc")
    program = tmp_path_factory.mktemp("fuzzer") / "fuzz"
    sources = [path for path in SOURCES.glob("*/*.c") if path.name not in NOT_THE_WORKER]
    flags = ["-g", "-ffreestanding", "-fsanitize=address,undefined", "-fno-sanitize-recover"]
    flags += [f"-D{name}={other}" for name, other in RENAMED.items()]
    harness = [*(ROOT / "tests/device").glob("*.c"), f"-I{SOURCES}"]
    subprocess.run(["gcc", *flags, *harness, *sources, "-o", program], check=True)
    return program


@pytest.mark.slow
@pytest.mark.xdist_group("shim_fuzzer")
@pytest.mark.parametrize("backend", ["nnapi", "litert-classic", "litert-compiled"])
def test_damaged_batches_are_refused_or_run_and_nothing_else(fuzzer, backend, tmp_path):
    api = backend.partition("-")[2]
    paths = []
    for number, job in enumerate(litert_samples(api) if api else map(encode_job, samples())):
        paths.append(tmp_path / f"sample{number}")
        paths[-1].write_bytes(batch_of([job], "test"))

    rounds = int(os.environ.get("FUZZ_ROUNDS", "10000"))
    done = subprocess.run(
        [fuzzer, backend, os.environ.get("FUZZ_SEED", "0"), str(rounds), "batch", *paths],
        cwd=tmp_path,
        env={"ASAN_OPTIONS": ASAN_OPTIONS},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-5000:]
    counts = dict(pair.split("=") for pair in done.stdout.split())
    assert all(int(counts[ending]) > rounds / 100 for ending in ("computed", "lost", "fatal"))
