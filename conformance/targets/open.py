"""Opens the targets that `--device` and `--accelerator` name."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import NamedTuple

from conformance.choices import NO_LITERT, LiteRtOptions, Transport
from conformance.errors import DeviceError
from conformance.targets import android
from conformance.targets.android.backend import Absence, AbsentError
from conformance.targets.protocol import Kind, Target
from conformance.targets.simulated.target import DEFAULT_DRIVER, SimulatedTarget

_logger = logging.getLogger(__name__)


class DeviceOptions(NamedTuple):
    """DeviceOptions say how to open a device, and which of its accelerators are wanted."""

    accelerators: Sequence[str] = ()
    transport: Transport = Transport.AUTO
    nnapi_library: str | None = None
    litert: LiteRtOptions = NO_LITERT

    def open_phone(self, serial: str) -> AbstractContextManager[android.Phone]:
        return android.open_phone(
            serial, self.transport, self.nnapi_library, self.litert, self.accelerators
        )


@contextmanager
def open_targets(
    devices: Sequence[str], options: DeviceOptions, left_out: dict[str, str] | None = None
) -> Iterator[list[Target]]:
    """Opens every target. Given `left_out`, `all` skips an unusable phone and notes there why.

    An accelerator that crashes while it is listed is noted there too.
    """
    absent: dict[tuple[str, str], AbsentError] = {}
    with ExitStack() as stack:
        targets: list[Target] = []
        for device in device_names(devices, options.transport):
            try:
                targets += stack.enter_context(_opened(device, options, absent))
            except DeviceError as error:
                if left_out is None or device in devices:
                    raise
                left_out[device] = str(error)
        if left_out and not targets:
            raise DeviceError("\n".join(left_out.values()))
        _require_named(options.accelerators, targets, absent)
        left_out = {} if left_out is None else left_out
        for (device, name), why in absent.items():
            if why.absence is Absence.CRASHED:
                left_out[f"{device}/{name}"] = str(why)
            elif why.absence is Absence.UNEXPECTED:
                _logger.warning("%s has no %s: %s", device, name, why)
        for name, reason in left_out.items():
            _logger.warning("Going on without %s. %s", name, reason)
        yield targets


def _require_named(
    names: Sequence[str], targets: Sequence[Target], absent: dict[tuple[str, str], AbsentError]
) -> None:
    """Raises DeviceError for an accelerator that no device has, unless one crashed on it."""
    for name in set(names) - {target.identity.accelerator for target in targets}:
        errors = {device: error for (device, each), error in absent.items() if each == name}
        if not any(error.absence is Absence.CRASHED for error in errors.values()):
            reasons = "\n".join(f"{device} has no {name}: {why}" for device, why in errors.items())
            unknown = f"no accelerator is called {name}; `conformance devices` lists them"
            raise DeviceError(reasons or unknown)


@contextmanager
def _opened(
    device: str, options: DeviceOptions, absent: dict[tuple[str, str], AbsentError]
) -> Iterator[Sequence[Target]]:
    kind, _, name = device.partition(":")
    if kind.lower() == "simulated":
        yield [SimulatedTarget(name.lower() or DEFAULT_DRIVER, device)]
    elif kind.lower() == "litert":
        from conformance.targets.litert_host import open_litert  # It needs an extra.

        with open_litert(name.lower(), device) as target:
            yield [target]
    else:
        with options.open_phone(device) as phone:
            chosen = _chosen(phone, options.accelerators)
            for name, error in phone.absent.items():
                if name in options.accelerators or not options.accelerators:
                    absent[device, name] = error
            yield chosen


def device_names(devices: Sequence[str], transport: Transport) -> list[str]:
    """Returns each device once, with the attached phones in place of `all`."""
    return list(dict.fromkeys(name for each in devices for name in _expanded(each, transport)))


def _expanded(device: str, transport: Transport) -> list[str]:
    if device.lower() != "all":
        return [device]
    serials = [phone.serial for phone in android.attached(transport)]
    if not serials:
        raise DeviceError(f"No phone is attached. {android.NO_PHONE_ADVICE}")
    return serials


def _chosen(phone: android.Phone, accelerators: Sequence[str]) -> Sequence[Target]:
    """Picks a phone's targets. Android's CPU runs only when named, or when it is the only one."""
    available = phone.targets
    missing = [name for name in phone.absent if name in accelerators or not available]
    named = [target for target in available if target.identity.accelerator in accelerators]
    if missing and not named:
        reasons = (f"{phone.serial} has no {name}: {phone.absent[name]}" for name in missing)
        raise DeviceError("\n".join(reasons))
    if not accelerators:
        return [t for t in available if t.identity.kind is not Kind.ANDROID_CPU] or available
    if not named:
        names = ", ".join(target.identity.name for target in available)
        raise DeviceError(f"no accelerator is called {' or '.join(accelerators)}; there is {names}")
    return named
