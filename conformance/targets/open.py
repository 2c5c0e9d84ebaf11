"""Opens the targets that `--device` and `--accelerator` name."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from conformance.choices import Transport
from conformance.errors import DeviceError
from conformance.targets import android
from conformance.targets.protocol import Kind, Target
from conformance.targets.simulated.target import DEFAULT_DRIVER, SimulatedTarget

_logger = logging.getLogger(__name__)


@contextmanager
def open_targets(
    devices: Sequence[str],
    accelerators: Sequence[str],
    transport: Transport,
    library: str | None,
    left_out: dict[str, str] | None = None,
) -> Iterator[list[Target]]:
    """Opens every target. Given `left_out`, `all` skips an unusable phone and notes there why."""
    with ExitStack() as stack:
        targets: list[Target] = []
        for device in device_names(devices, transport):
            try:
                targets += stack.enter_context(_opened(device, accelerators, transport, library))
            except DeviceError as error:
                if left_out is None or device in devices:
                    raise
                left_out[device] = str(error)
        if left_out and not targets:
            raise DeviceError("\n".join(left_out.values()))
        for device, reason in (left_out or {}).items():
            _logger.warning("Going on without %s. %s", device, reason)
        for name in set(accelerators) - {target.identity.accelerator for target in targets}:
            raise DeviceError(f"no accelerator is called {name}; `conformance devices` lists them")
        yield targets


@contextmanager
def _opened(
    device: str, accelerators: Sequence[str], transport: Transport, library: str | None
) -> Iterator[Sequence[Target]]:
    kind, _, name = device.partition(":")
    if kind.lower() == "simulated":
        yield [SimulatedTarget(name.lower() or DEFAULT_DRIVER, device)]
    elif kind.lower() == "litert":
        from conformance.targets.litert_host import open_litert  # It needs an extra.

        with open_litert(name.lower(), device) as target:
            yield [target]
    else:
        with android.open_phone(device, transport, library) as phone:
            yield _chosen(phone.targets, accelerators)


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


def _chosen(available: Sequence[Target], accelerators: Sequence[str]) -> Sequence[Target]:
    """Picks a phone's targets. Android's CPU runs only when named, or when it is the only one."""
    if not accelerators:
        return [t for t in available if t.identity.kind is not Kind.ANDROID_CPU] or available
    named = [target for target in available if target.identity.accelerator in accelerators]
    if not named:
        names = ", ".join(target.identity.name for target in available)
        raise DeviceError(f"no accelerator is called {' or '.join(accelerators)}; there is {names}")
    return named
