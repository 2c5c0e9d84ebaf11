"""Opens a phone: identifies it, installs the shim, and makes a target of each accelerator."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

from conformance.choices import Transport
from conformance.errors import DeviceError
from conformance.targets.android.adb import connect
from conformance.targets.android.adb.connection import FINGERPRINT, WAIT_SECONDS, Connection
from conformance.targets.android.adb.link import DeviceLostError, LinkError
from conformance.targets.android.backend import Accelerator, Backend
from conformance.targets.android.nnapi.backend import NnapiBackend
from conformance.targets.android.recovery import Recovery
from conformance.targets.android.shim.launcher import EncodedJob, Launcher
from conformance.targets.android.shim.process import ABIS, FIRST_API_LEVEL, Shim
from conformance.targets.protocol import Identity, Job, Kind, Outcome, Target


@dataclass(frozen=True)
class Phone:
    """A Phone is one that is open, with a target for each of its accelerators."""

    serial: str
    model: str
    android_version: str
    api_level: int
    abi: str
    fingerprint: str
    targets: list[Target]


class AndroidTarget(Target):
    """An AndroidTarget is one accelerator of a phone. A phone's targets share its one Shim."""

    def __init__(self, launcher: Launcher) -> None:
        self.identity = launcher.accelerator.identity
        self.launcher = launcher
        self._recovery = Recovery(launcher)

    @property
    def gone(self) -> str:
        return self._recovery.gone

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        encoded = [self.launcher.backend.encode(job, self.identity) for job in jobs]
        pairs = zip(jobs, encoded, strict=True)
        batch = [EncodedJob(job, data, timeout) for job, data in pairs if isinstance(data, bytes)]
        with closing(self._recovery.run(batch)) as outcomes:
            for each in encoded:
                yield each if isinstance(each, Outcome) else next(outcomes)


@contextmanager
def open_phone(
    serial: str, transport: Transport, nnapi_library: str | None = None
) -> Iterator[Phone]:
    """Opens a phone, or raises DeviceError if it can't be used. Nothing is left on it afterwards.

    The context may end while another thread is running jobs. The rest of those are then LOST.
    """
    _ = WAIT_SECONDS.value  # A malformed one is refused now, and not when a cable falls out.
    backend = NnapiBackend(nnapi_library)
    with closing(Shim(connect(serial, transport))) as shim:
        phone = _describe(serial, shim.connection)
        launchers = [Launcher(shim, backend, each) for each in _discover(phone, shim, backend)]
        yield replace(phone, targets=list(map(AndroidTarget, launchers)))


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
            f"{serial} is too old: it runs API level {api_level}. "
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


def _discover(phone: Phone, shim: Shim, backend: Backend) -> list[Accelerator]:
    """Installs the shim, and asks a backend for the phone's accelerators."""
    unpinned = Identity(
        name=f"{phone.serial}/unpinned",
        kind=Kind.UNPINNED,
        device=phone.serial,
        model=phone.model,
        android_version=phone.android_version,
        fingerprint=phone.fingerprint,
        abi=phone.abi,
    )
    advice = ""  # What fails before the shim runs is no fault of the runtime's.

    def list_accelerators() -> list[Accelerator]:
        nonlocal advice
        with shim.launch(backend, "list", in_turn=False) as records:
            advice = backend.advice(phone.abi)
            return backend.discover(records, unpinned, phone.api_level)

    try:
        shim.install(phone.abi)
        return shim.retry(list_accelerators)
    except DeviceLostError as error:
        raise DeviceError(f"{phone.serial}: {error}") from None
    except LinkError as error:
        raise DeviceError(f"{phone.serial}: {str(error).rstrip('.')}. {advice}".strip()) from None
