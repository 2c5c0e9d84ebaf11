"""The built shims, and how one takes a batch file that is wrong."""

import struct
import tempfile
from pathlib import Path

import pytest

from conformance.choices import Transport
from conformance.model import Storage
from conformance.resources import SHIMS
from conformance.targets.android import open_phone
from conformance.targets.android.adb.link import LinkError
from conformance.targets.android.nnapi.encoding import encode_job
from conformance.targets.android.shim.launcher import write_batch
from conformance.targets.android.shim.memory import GUARD_BYTES
from conformance.targets.android.shim.process import ABIS
from conformance.targets.android.shim.records import PROTOCOL_VERSION, RecordKind
from tests.phone.config import SERIAL
from tests.targets.android.jobs import Y, binary, with_constant_y

# ELF's class and machine, and the loader.
FORMATS = {
    "arm64-v8a": (2, 183, b"linker64"),
    "armeabi-v7a": (1, 40, b"linker"),
    "x86_64": (2, 62, b"linker64"),
    "x86": (1, 3, b"linker"),
}


@pytest.mark.parametrize("abi", ABIS)
def test_each_shim_is_a_small_android_program(shims, abi):
    program = (SHIMS / abi / "shim").read_bytes()
    elf_class, machine, loader = FORMATS[abi]
    assert len(program) < 96_000
    assert struct.unpack_from("<4sB13xH", program) == (b"\x7fELF", elf_class, machine)
    assert b"/system/bin/" + loader + b"\0" in program


@pytest.mark.parametrize(("abi", "machine"), [("linux-arm64", 183), ("linux-x86_64", 62)])
def test_each_local_shim_is_a_small_program_for_glibc(shims, abi, machine):
    program = (SHIMS / abi / "shim").read_bytes()
    assert len(program) < 96_000
    assert struct.unpack_from("<4sB13xH", program) == (b"\x7fELF", 2, machine)
    assert b"\0libc.so.6\0" in program


def messages_for(jobs, damage=bytes):
    """Returns the text of each job's result, and of the error that stops the shim, if one does."""
    messages = []
    with open_phone(SERIAL, Transport.DIRECT, None) as phone, tempfile.TemporaryDirectory() as temp:
        launcher, local = phone.targets[0].launcher, Path(temp, "batch")
        with local.open("wb") as file:
            write_batch(file, launcher.accelerator.key, [[job] for job in jobs])
        local.write_bytes(damage(local.read_bytes()))
        launcher.shim.push(local, "batch")
        path = launcher.shim.path_of("batch")
        with launcher.shim.launch(
            launcher.backend, "run", path, "0", "30000", in_turn=False
        ) as records:
            try:
                while (record := records.read()).kind != RecordKind.END:
                    if record.kind == RecordKind.DONE:
                        messages.append(record.text(after_words=2))
            except LinkError as error:
                messages.append(str(error))
    return messages


JOB = b"".join(encode_job(with_constant_y(binary(), storage=Storage.SHARED)))


def test_a_job_of_any_wrong_length_is_refused(phone):
    wrong = [JOB[:end] for end in range(len(JOB))] + [JOB + bytes(4)]
    messages = phone.call(messages_for, [*wrong, JOB])
    assert messages == ["the batch file is corrupt"] * len(wrong) + [""]


def test_a_region_outside_its_pool_is_refused(phone):
    output = struct.pack("<3I", 1, GUARD_BYTES, 12)
    regions = [(99, 0, 12), (1, 2 * GUARD_BYTES + 4, 12), (1, 2**32 - 4, 12)]
    jobs = [JOB.replace(output, struct.pack("<3I", *region)) for region in regions]
    assert phone.call(messages_for, jobs) == ["the batch file is corrupt"] * 3


def test_a_long_batch_leaks_nothing(start_phone):
    phone = start_phone(declines=("MUL",))
    invalid = with_constant_y(binary(), value=Y[:2], storage=Storage.SHARED)
    jobs = [b"".join(encode_job(job)) for job in (binary(), invalid, binary("MUL"))]
    refusal = "ANeuralNetworksModel_setOperandValueFromMemory"
    assert phone.call(messages_for, jobs * 100) == ["", refusal, ""] * 100
    executions = phone.executions()
    assert (len(executions), executions[-1]) == (100, executions[10])


def cut_off(contents):
    return contents[:-1]


def of_another_version(contents):
    return struct.pack("<I", PROTOCOL_VERSION + 1) + contents[4:]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (cut_off, "the batch file is cut off"),
        (of_another_version, "the batch is for another version of the shim"),
    ],
)
def test_a_damaged_batch_stops_the_shim_with_the_reason(phone, damage, message):
    assert phone.call(messages_for, [JOB], damage) == [message]
