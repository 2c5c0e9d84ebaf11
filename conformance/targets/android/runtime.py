"""What a phone's NNAPI says of itself and of its devices."""

from dataclasses import dataclass, field

from conformance.targets.android.ending import Ending
from conformance.targets.android.link import LinkError, decode
from conformance.targets.android.records import GarbledError, Record, RecordKind, RecordReader

FIRST_API_LEVEL = 27
_LAST_API_LEVEL_THAT_CANT_SAY = 30  # Later runtimes have getRuntimeFeatureLevel.
_MAX_DEVICES = 256


@dataclass(frozen=True)
class Device:
    """`key` is the name as NNAPI spells it, which may not be UTF-8."""

    key: bytes
    name: str
    version: str
    level: int | None


@dataclass
class Runtime:
    level: int = 0
    can_pin: bool = False
    devices: list[Device] = field(default_factory=list)


def read_runtime(records: RecordReader, api_level: int) -> Runtime:
    runtime, log = Runtime(), ""
    while (record := records.read()).kind != RecordKind.END:
        match record.kind:
            case RecordKind.RUNTIME:
                code, can_pin = record.words(2)
                level = _feature_level(code or min(api_level, _LAST_API_LEVEL_THAT_CANT_SAY))
                runtime.level, runtime.can_pin = level or 0, bool(can_pin)
            case RecordKind.DEVICE if len(runtime.devices) < _MAX_DEVICES:
                runtime.devices.append(_device(record))
            case RecordKind.LOG:
                log = record.text()
            case _:
                raise GarbledError("a record is out of place")
    ending = Ending(*record.words(2))
    if not ending.is_clean:
        raise LinkError(f"{ending} while NNAPI listed its devices. {log[-1000:]}".strip())
    if not runtime.level:
        raise GarbledError("NNAPI has no feature level")
    return runtime


def _device(record: Record) -> Device:
    _type, code = record.words(2)
    name, _, version = record.payload[8:].partition(b"\0")
    if not name:
        raise GarbledError("a device has no name")
    return Device(name, decode(name), decode(version), _feature_level(code))


def _feature_level(code: int) -> int | None:
    """NNAPI codes levels 1 to 5 as API levels 27 to 31, and later ones from 1000006 on."""
    if FIRST_API_LEVEL <= code <= 31:
        return code - FIRST_API_LEVEL + 1
    return code - 1_000_000 if 1_000_006 <= code < 2_000_000 else None
