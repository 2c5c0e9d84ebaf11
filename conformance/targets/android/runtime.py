"""What a phone's NNAPI says of itself and of its devices."""

from dataclasses import dataclass, field

from conformance.targets.android.ending import Ending
from conformance.targets.android.link import LinkError, decode
from conformance.targets.android.records import GarbledError, Record, RecordKind, RecordReader

FIRST_API_LEVEL = 27
_LAST_API_LEVEL_THAT_CANT_SAY = 30  # Later runtimes have getRuntimeFeatureLevel.
_DEVELOPMENT_API_LEVEL = 10_000
_MAX_DEVICES = 256


@dataclass(frozen=True)
class Device:
    """A Device is one that NNAPI lists.

    `key` is its name as NNAPI spells it, which may not be UTF-8. `level` is None if it won't say.
    """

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
                runtime.devices.append(_device(record, runtime.level))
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


def _device(record: Record, runtime_level: int) -> Device:
    _type, code = record.words(2)
    name, _, version = record.payload[8:].partition(b"\0")
    if not name:
        raise GarbledError("a device has no name")
    # No app can use more than the runtime has, and from Android 12 on NNAPI itself caps it so.
    level = _feature_level(code)
    return Device(name, decode(name), decode(version), level and min(level, runtime_level))


def _feature_level(code: int) -> int | None:
    """Returns the level that a code stands for, or None for a code that is no level.

    NNAPI codes levels 1 to 5 as API levels 27 to 31, and later ones from 1000006 on. On Android 10
    and 11 nnapi-reference gives 10000, the API level of an Android that is still in development.
    """
    if FIRST_API_LEVEL <= code <= _DEVELOPMENT_API_LEVEL:
        return min(code, 31) - FIRST_API_LEVEL + 1
    return code - 1_000_000 if 1_000_006 <= code < 2_000_000 else None
