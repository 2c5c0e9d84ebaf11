"""A reply that is damaged, or that lies, never becomes an answer or a driver's fault."""

import struct
import zlib
from dataclasses import replace

import numpy as np
import pytest

from conformance.model import OperandType
from conformance.targets.android.backend import Accelerator
from conformance.targets.android.nnapi.backend import NnapiBackend
from conformance.targets.android.phone import AndroidTarget
from conformance.targets.android.shim.launcher import Launcher
from conformance.targets.android.shim.process import PhoneShim
from conformance.targets.android.shim.records import PROTOCOL_VERSION, RecordKind
from conformance.targets.protocol import Identity, Kind, Repeat
from tests.targets.android.jobs import X, Y, binary, statuses, with_operand


class ScriptedLink:
    """A phone whose shim always gives the same reply."""

    serial = "phone"

    def __init__(self, reply):
        self.reply = reply

    def stream(self, command):
        yield self.reply if "exec " in command else b"succeeded"

    def push(self, local, remote):
        pass


def record(kind, *words, data=b""):
    payload = struct.pack(f"<{len(words)}I", *words) + data
    body = struct.pack("<II", kind, len(payload)) + payload
    return body + struct.pack("<I", zlib.crc32(body))


GREETING = b"NNAPI-CONFORMANCE-SHIM\n" + struct.pack("<I", PROTOCOL_VERSION)
START = GREETING + record(RecordKind.JOB, 0) + record(RecordKind.STAGE, 3)
SHAPE = record(RecordKind.OUTPUT, 1, 3)
DATA = record(RecordKind.DATA, data=(X + Y).tobytes())
DONE = record(RecordKind.DONE, 0, 0)
SAME, REPEAT = record(RecordKind.SAME), record(RecordKind.REPEAT, 0)
GOOD = START + SHAPE + DATA + DONE


def outcomes_of(reply, *jobs):
    identity = Identity("phone/npu", Kind.ACCELERATOR, "phone", runtime_level=8)
    launcher = Launcher(
        PhoneShim(ScriptedLink(reply)), NnapiBackend(), Accelerator(identity, b"npu")
    )
    return list(AndroidTarget(launcher).run(jobs or [binary()], 1))


def test_a_loaders_warning_may_come_first():
    (outcome,) = outcomes_of(b"WARNING: linker: \xff\n" + GOOD)
    assert outcome.outputs[0].tolist() == (X + Y).tolist()


@pytest.mark.slow
def test_a_reply_cut_off_anywhere_is_lost():
    for end in range(len(GOOD)):
        assert statuses(outcomes_of(GOOD[:end], binary(), binary())) == ["LOST"] * 2


def test_any_changed_byte_of_a_record_is_lost():
    for place in range(len(GREETING), len(GOOD)):
        damaged = bytearray(GOOD)
        damaged[place] ^= 0x40
        assert statuses(outcomes_of(bytes(damaged))) == ["LOST"]


LIES = {
    "no output": START + DONE,
    "no data": START + SHAPE + DONE,
    "data first": START + DATA + SHAPE + DONE,
    "too much data": START + SHAPE + DATA + DATA + DONE,
    "an extra output": START + SHAPE + DATA + SHAPE + DATA + DONE,
    "the same as itself": START + SHAPE + SAME + DONE,
    "an extra repeat": START + SHAPE + DATA + REPEAT + SHAPE + DATA + DONE,
    "no such execution": START
    + record(RecordKind.GUARD_VIOLATION, 1, 0, 0, 0, 1)
    + SHAPE
    + DATA
    + DONE,
    "no such pool": START + record(RecordKind.GUARD_VIOLATION, 0, 9, 0, 0, 1) + SHAPE + DATA + DONE,
    "short times": START + record(RecordKind.TIMES, 1) + SHAPE + DATA + DONE,
    "a vast rank": START + record(RecordKind.OUTPUT, 2**32 - 1) + DATA + DONE,
    "another job": GREETING + record(RecordKind.JOB, 1) + GOOD[len(GREETING) + 16 :],
    "no such stage": START + record(RecordKind.STAGE, 9),
    "no such status": START + record(RecordKind.DONE, 9, 0),
    "no such operation": START + record(RecordKind.DONE, 1, 9),
    "no such record": START + record(99),
    "a short ending": START + record(RecordKind.END),
}


@pytest.mark.parametrize("lie", LIES)
def test_intact_records_that_make_no_sense_are_lost(lie):
    assert statuses(outcomes_of(LIES[lie])) == ["LOST"]


@pytest.mark.parametrize(
    "repeat", [b"", REPEAT, REPEAT + SAME, REPEAT + SHAPE, REPEAT + SHAPE + SAME + SAME]
)
def test_a_repeat_that_is_missing_or_makes_no_sense_is_lost(repeat):
    job = replace(binary(), repeats=[Repeat([X, Y], binary().outputs)])
    assert statuses(outcomes_of(START + SHAPE + DATA + repeat + DONE, job)) == ["LOST"]


@pytest.mark.parametrize("shape", [[4], [2**32 - 1] * 4, [0] + [2**32 - 1] * 3, [1] * 100])
def test_a_shape_that_the_buffer_cant_hold_is_the_drivers_fault(shape):
    (outcome,) = outcomes_of(START + record(RecordKind.OUTPUT, len(shape), *shape) + DATA + DONE)
    assert (outcome.status.name, outcome.error.name) == ("FAILED", "OUTPUT_INSUFFICIENT_SIZE")
    assert "for output z, which its 12 bytes can't hold" in outcome.message


def test_endless_guard_violations_make_a_short_message():
    guard_violations = record(RecordKind.GUARD_VIOLATION, 0, 0, 0, 0, 1) * 1000
    (outcome,) = outcomes_of(START + SHAPE + DATA + guard_violations + DONE)
    assert outcome.memory_violation == "; ".join(["changed 1 byte of input x"] * 3)


def test_any_nonzero_byte_is_true():
    job = with_operand(binary(), 3, type=OperandType.TENSOR_BOOL8)
    data = record(RecordKind.DATA, data=bytes([0, 1, 0xAB]).ljust(12))
    (outcome,) = outcomes_of(START + SHAPE + data + DONE, job)
    assert outcome.outputs[0].view(np.uint8).tolist() == [0, 1, 1]


def test_an_empty_output_has_its_shape():
    (outcome,) = outcomes_of(START + record(RecordKind.OUTPUT, 2, 0, 3) + DATA + DONE)
    assert outcome.outputs[0].shape == (0, 3)
