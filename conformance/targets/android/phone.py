"""Opens a phone, or this computer: installs the shim, and makes a target of each accelerator."""

import platform
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

from conformance.choices import LOCAL, NO_LITERT, LiteRtOptions, Transport
from conformance.errors import DeviceError
from conformance.targets.android.adb import connect
from conformance.targets.android.adb.connection import FINGERPRINT, WAIT_SECONDS, Connection
from conformance.targets.android.adb.link import DeviceLostError, DisconnectedError, LinkError
from conformance.targets.android.backend import Absence, AbsentError, Accelerator
from conformance.targets.android.litert.bundle import gather
from conformance.targets.android.nnapi.backend import NnapiBackend
from conformance.targets.android.recovery import Recovery
from conformance.targets.android.shim.base import Shim
from conformance.targets.android.shim.launcher import EncodedJob, Launcher
from conformance.targets.android.shim.local import LINUX_ABIS, LocalShim
from conformance.targets.android.shim.process import ABIS, FIRST_API_LEVEL, PhoneShim
from conformance.targets.protocol import Identity, Job, Kind, Outcome, Target
from conformance.temporary import temporary_folder

_API_LEVEL_OF_LINUX = 30  # An NNAPI library that doesn't state its level is taken to be no newer.
_LITERT_CPUS = ("litert-xnnpack", "litert-cpu")

_Finders: TypeAlias = Mapping[str, Callable[[], Launcher]]


@dataclass(frozen=True)
class Phone:
    """A Phone is one that is open, with a target for each of its accelerators.

    This computer counts as one, with no Android version. `absent` says why it lacks others.
    """

    serial: str
    model: str
    android_version: str
    api_level: int
    abi: str
    fingerprint: str
    targets: list[Target] = field(default_factory=list)
    absent: dict[str, AbsentError] = field(default_factory=dict)


class AndroidTarget(Target):
    """An AndroidTarget is one accelerator of a phone. A phone's targets share its one Shim."""

    def __init__(self, launcher: Launcher, cpus: _Finders | None = None) -> None:
        """`cpus` opens each of the runtime's CPU accelerators, with the one that apps use first."""
        self._cpus = cpus or {}
        self.identity = launcher.accelerator.identity
        self.launcher = launcher
        self._recovery = Recovery(launcher)

    @property
    def gone(self) -> str:
        return self._recovery.gone

    def cpu(self) -> Target | None:
        names = list(self._cpus)
        own = self.identity.accelerator
        for name in names[names.index(own) + 1 :] if own in names else names:
            with suppress(AbsentError, LinkError):
                return AndroidTarget(self._cpus[name]())
        return None

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        encoded = [self.launcher.backend.encode(job, self.identity) for job in jobs]
        pairs = zip(jobs, encoded, strict=True)
        batch = [EncodedJob(job, data, timeout) for job, data in pairs if isinstance(data, list)]
        with closing(self._recovery.run(batch)) as outcomes:
            for each in encoded:
                yield each if isinstance(each, Outcome) else next(outcomes)


@contextmanager
def open_phone(
    serial: str,
    transport: Transport,
    nnapi_library: str | None = None,
    litert: LiteRtOptions = NO_LITERT,
    accelerators: Sequence[str] = (),
) -> Iterator[Phone]:
    """Opens a phone, or raises DeviceError if it can't be used. Nothing is left on it afterwards.

    If `accelerators` names only LiteRT's, the others aren't looked for. The context may end while
    another thread is running jobs. The rest of those are then LOST.
    """
    _ = WAIT_SECONDS.value  # A malformed one is refused now, and not when a cable falls out.
    with ExitStack() as stack:
        folder = stack.enter_context(temporary_folder("libraries")) if litert.paths else Path()
        shim: Shim
        if serial.lower() == LOCAL:
            phone, abis = _describe_computer(serial)
            shim = stack.enter_context(closing(LocalShim()))
            if nnapi_library and Path(nnapi_library).is_file():  # dlopen looks elsewhere.
                nnapi_library = str(Path(nnapi_library).absolute())
        else:
            shim = adb_shim = stack.enter_context(closing(PhoneShim(connect(serial, transport))))
            phone, abis = _describe_phone(serial, adb_shim.connection)
        try:
            phone, finders = _install(phone, shim, litert, abis, folder)
            finders = {name: cache(find) for name, find in finders.items()}
            cpus = {name: finders[name] for name in _LITERT_CPUS if name in finders}
            if accelerators and finders.keys() >= set(accelerators):
                finders = {name: finders[name] for name in finders if name in accelerators}
            elif nnapi_library or phone.android_version:
                _add_nnapi(phone, shim, nnapi_library, is_needed=bool(nnapi_library or not finders))
            _add_litert(phone, shim, finders, cpus)
        except LinkError as error:
            raise DeviceError(f"{serial}: {error}") from None
        yield phone


def _describe_computer(serial: str) -> tuple[Phone, list[str]]:
    abi = LINUX_ABIS.get(platform.machine())
    if sys.platform != "linux" or not abi:
        raise DeviceError(
            "--device local needs Linux on x86-64 or arm64. "
            "Use a phone, or --device litert for LiteRT's own back ends."
        )
    return Phone(serial, "", "", _API_LEVEL_OF_LINUX, abi, ""), [abi]


def _describe_phone(serial: str, connection: Connection) -> tuple[Phone, list[str]]:
    """Returns a phone, and the ABIs that it has a shim for, best first."""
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
    listed = properties.get("ro.product.cpu.abilist", "")
    abis = [abi for abi in listed.split(",") if abi in ABIS]
    if not abis:
        raise DeviceError(
            f"{serial} runs {listed or 'an unknown ABI'}, for which there is no shim. "
            f"Use a phone that runs one of {', '.join(ABIS)}."
        )
    phone = Phone(
        serial=serial,
        model=properties.get("ro.product.model", ""),
        android_version=properties.get("ro.build.version.release", "unknown"),
        api_level=int(api_level),
        abi=abis[0],
        fingerprint=properties.get(FINGERPRINT, ""),
    )
    return phone, abis


def _identity(phone: Phone) -> Identity:
    """Returns what all of a phone's targets have in common."""
    return Identity(
        name=f"{phone.serial}/unpinned",
        kind=Kind.UNPINNED,
        device=phone.serial,
        model=phone.model,
        android_version=phone.android_version,
        fingerprint=phone.fingerprint,
        abi=phone.abi,
    )


def _install(
    phone: Phone, shim: Shim, litert: LiteRtOptions, abis: Sequence[str], folder: Path
) -> tuple[Phone, _Finders]:
    """Installs the shim and any libraries, and returns a way to open each LiteRT accelerator."""
    if not litert.paths:
        shim.install(phone.abi, {})
        return phone, {}
    from conformance.targets.android.litert.discovery import Discovery  # It needs an extra.

    bundle = gather(litert, abis, phone.serial, folder)
    phone = replace(phone, abi=bundle.abi)
    shim.install(phone.abi, {name: each.path for name, each in bundle.libraries.items()})
    return phone, dict(Discovery(shim, _identity(phone), bundle, litert).finders())


def _add_nnapi(phone: Phone, shim: Shim, library: str | None, *, is_needed: bool) -> None:
    backend, has_started = NnapiBackend(library), False

    def list_accelerators() -> list[Accelerator]:
        nonlocal has_started
        with shim.launch(backend, "list", in_turn=False) as records:
            has_started = True
            return backend.discover(records, _identity(phone), phone.api_level)

    try:
        accelerators = shim.retry(list_accelerators)
    except LinkError as error:
        # What fails before the shim runs is no fault of the runtime's.
        if not has_started or isinstance(error, DeviceLostError):
            raise
        if is_needed or isinstance(error, DisconnectedError):
            raise LinkError(f"{str(error).rstrip('.')}. {backend.advice(phone.abi)}") from None
        has_none = str(error).startswith(("can't load NNAPI", "NNAPI lists no device"))
        absence = Absence.EXPECTED if has_none else Absence.CRASHED
        phone.absent["nnapi"] = AbsentError(str(error), absence)
    else:
        openers = {each: partial(Launcher, shim, backend, each) for each in accelerators}
        cpus = {
            each.identity.accelerator: opener
            for each, opener in openers.items()
            if each.identity.kind is Kind.ANDROID_CPU
        }
        phone.targets.extend(AndroidTarget(opener(), cpus) for opener in openers.values())


def _add_litert(phone: Phone, shim: Shim, finders: _Finders, cpus: _Finders) -> None:
    for name, find in finders.items():
        try:
            phone.targets.append(AndroidTarget(find(), cpus))
        except AbsentError as error:
            phone.absent[name] = error
    if finders:
        with suppress(LinkError):
            shim.end_turn()
