"""From `--device` and `--accelerator` to the targets that they name."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from conformance.errors import DeviceError
from conformance.targets import android
from conformance.targets.protocol import Kind, Target
from conformance.targets.simulated.target import HONEST, SimulatedTarget


@contextmanager
def open_targets(
    devices: Sequence[str], accelerators: Sequence[str], transport: str, library: str | None
) -> Iterator[list[Target]]:
    route = android.Transport(transport)
    with ExitStack() as phones:
        targets: list[Target] = []
        for device in device_names(devices, transport):
            kind, _, form = device.partition(":")
            if kind.lower() == "simulated":
                targets.append(SimulatedTarget(form.lower() or HONEST, device))
            elif kind.lower() == "litert":
                from conformance.targets.litert import open_litert  # It needs an extra.

                targets.append(phones.enter_context(open_litert(form.lower(), device)))
            else:
                phone = phones.enter_context(android.open_phone(device, route, library))
                targets += _chosen(phone.targets, accelerators)
        for name in set(accelerators) - {target.identity.accelerator for target in targets}:
            raise DeviceError(f"no accelerator is called {name}; `conformance devices` lists them")
        yield targets


def device_names(devices: Sequence[str], transport: str) -> list[str]:
    """Each once, with the attached phones in place of `all`."""
    route = android.Transport(transport)
    return list(dict.fromkeys(name for each in devices for name in _expanded(each, route)))


def _expanded(device: str, transport: android.Transport) -> list[str]:
    if device.lower() != "all":
        return [device]
    serials = [phone.serial for phone in android.attached(transport)]
    if not serials:
        raise DeviceError(f"No phone is attached. {android.NO_PHONE_ADVICE}")
    return serials


def _chosen(available: Sequence[Target], accelerators: Sequence[str]) -> Sequence[Target]:
    """Android's CPU runs only when it is named, or is all that the phone has."""
    if not accelerators:
        return [t for t in available if t.identity.kind is not Kind.ANDROID_CPU] or available
    named = [target for target in available if target.identity.accelerator in accelerators]
    if not named:
        names = ", ".join(target.identity.name for target in available)
        raise DeviceError(f"no accelerator is called {' or '.join(accelerators)}; there is {names}")
    return named
