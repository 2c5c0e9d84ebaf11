"""Opening a phone: who it is, whether it has NNAPI, and a target for each of its devices."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from conformance.choices import Transport
from conformance.errors import DeviceError
from conformance.targets.android.connection import FINGERPRINT, WAIT_SECONDS, Connection
from conformance.targets.android.link import GoneError, LinkError
from conformance.targets.android.runtime import FIRST_API_LEVEL, Runtime, read_runtime
from conformance.targets.android.shim import ABIS, Shim
from conformance.targets.android.target import AndroidTarget
from conformance.targets.android.transport import connect
from conformance.targets.protocol import Identity, Kind, Target

_ANDROID_CPU = "nnapi-reference"
_LIBRARY = "libneuralnetworks.so"


@dataclass(frozen=True)
class Phone:
    serial: str
    model: str
    android_version: str
    api_level: int
    abi: str
    fingerprint: str
    targets: list[Target]


@contextmanager
def open_phone(
    serial: str, transport: Transport, nnapi_library: str | None = None
) -> Iterator[Phone]:
    """Raises DeviceError for a phone that can't be used. Leaves nothing on the phone.

    The context may end while another thread is running jobs. The rest of those are then LOST.
    """
    _ = WAIT_SECONDS.value  # A malformed one is refused now, and not when a cable falls out.
    with closing(Shim(connect(serial, transport), nnapi_library or _LIBRARY)) as shim:
        phone = _describe(serial, shim.connection)
        runtime = _start(phone, shim, nnapi_library)
        yield replace(phone, targets=_targets(phone, shim, runtime))


def _describe(serial: str, connection: Connection) -> Phone:
    try:
        connection.properties = properties = connection.read_properties()
    except LinkError as error:
        raise DeviceError(f"{serial} stopped answering: {error}. Plug it in again.") from None
    api_level = properties.get("ro.build.version.sdk", "")
    if not api_level.isdecimal():
        raise DeviceError(f"{serial} reports no Android version. Let it finish booting Android.")
    if int(api_level) < FIRST_API_LEVEL:
        raise DeviceError(
            f"{serial} has no NNAPI: it runs API level {api_level}. "
            f"Use a phone with Android 8.1 (API level {FIRST_API_LEVEL}) or later."
        )
    abis = properties.get("ro.product.cpu.abilist", "")
    abi = next((abi for abi in abis.split(",") if abi in ABIS), None)
    if abi is None:
        raise DeviceError(
            f"{serial} runs {abis or 'an unknown ABI'}, for which there is no shim. "
            f"Use a phone that runs one of {', '.join(ABIS)}."
        )
    return Phone(
        serial=serial,
        model=properties.get("ro.product.model", ""),
        android_version=properties.get("ro.build.version.release", ""),
        api_level=int(api_level),
        abi=abi,
        fingerprint=properties.get(FINGERPRINT, ""),
        targets=[],
    )


def _start(phone: Phone, shim: Shim, nnapi_library: str | None) -> Runtime:
    advice = ""  # What fails before the shim runs is no fault of NNAPI's.

    def list_devices() -> Runtime:
        nonlocal advice
        with shim.launch("list") as records:
            advice = _library_advice(phone, nnapi_library)
            return read_runtime(records, phone.api_level)

    try:
        shim.install(phone.abi)
        runtime = shim.persist(list_devices)
    except GoneError as error:
        raise DeviceError(f"{phone.serial}: {error}") from None
    except LinkError as error:
        raise DeviceError(f"{phone.serial}: {str(error).rstrip('.')}. {advice}".strip()) from None
    if runtime.can_pin and not runtime.devices:
        raise DeviceError(f"{phone.serial}: NNAPI lists no device. {advice}")
    return runtime


def _library_advice(phone: Phone, nnapi_library: str | None) -> str:
    if nnapi_library:
        return f"Give --nnapi-library the path on the phone of an NNAPI library for {phone.abi}."
    return "Use a phone whose NNAPI works, or name a vendor's library with --nnapi-library."


def _targets(phone: Phone, shim: Shim, runtime: Runtime) -> list[Target]:
    unpinned = Identity(
        name=f"{phone.serial}/unpinned",
        kind=Kind.UNPINNED,
        device=phone.serial,
        runtime_level=runtime.level,
        model=phone.model,
        android_version=phone.android_version,
        fingerprint=phone.fingerprint,
        abi=phone.abi,
    )
    if not runtime.can_pin:
        return [AndroidTarget(unpinned, shim, b"")]
    return [
        AndroidTarget(
            replace(
                unpinned,
                name=f"{phone.serial}/{device.name}",
                kind=Kind.ANDROID_CPU if device.name == _ANDROID_CPU else Kind.ACCELERATOR,
                accelerator=device.name,
                accelerator_version=device.version,
                accelerator_level=device.level,
            ),
            shim,
            device.key,
        )
        for device in runtime.devices
    ]
