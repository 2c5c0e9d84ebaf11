"""Defines the command `devices`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from conformance.choices import Transport
from conformance.cli import options
from conformance.cli.terminal import complain, say, warn
from conformance.errors import DeviceError, UsageError

if TYPE_CHECKING:
    from conformance.targets.android import Phone


def devices(
    serials: Annotated[
        list[str] | None,
        Option("--device", metavar="SERIAL", help="Only this serial or HOST:PORT. Repeatable."),
    ] = None,
    transport: options.TransportOption = Transport.AUTO,
    nnapi_library: options.Library = None,
    check: Annotated[
        bool,
        Option("--check", help="Run one tiny case in each mode, and save what a bug report needs."),
    ] = False,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Where --check saves that.", show_default="in reports/"),
    ] = None,
) -> None:
    """List phones and their accelerators, and say what to do about one that is unusable."""
    from conformance.cli.devices_check import DeviceCheck
    from conformance.runner import RunOptions
    from conformance.targets import android
    from conformance.targets.open import device_names

    asked = RunOptions(devices=serials or ["all"], nnapi_library=nnapi_library)
    if out and not check:
        raise UsageError("--out needs --check")
    if out and out.exists():
        raise UsageError(f"--out {out} exists; name a new file")
    record = DeviceCheck(transport, nnapi_library)
    try:
        named = device_names(asked.devices, transport)
    except DeviceError as error:
        complain(str(error))
        named, record.unusable["all"] = [], str(error)
    for serial in named:
        try:
            with android.open_phone(serial, transport, nnapi_library) as phone:
                _describe(phone)
                if check:
                    say("\n".join(["", *record.check(phone.targets), ""]))
        except DeviceError as error:
            warn(f"{serial}  unusable\n    {error}")
            record.unusable[serial] = str(error)
    if check:
        say(f"To report a bug in this program, attach {record.save(out)}")
        raise Exit(record.exit_code)
    raise Exit(DeviceError.exit_code if record.unusable else 0)


def _describe(phone: "Phone") -> None:
    from conformance.targets.protocol import Kind

    android = f"Android {phone.android_version} (API {phone.api_level})"
    level = f"NNAPI feature level {phone.targets[0].identity.runtime_level}"
    say("  ".join([phone.serial, "ready", phone.model, android, phone.abi, level]), "green")
    for target in phone.targets:
        identity = target.identity
        if identity.kind is Kind.UNPINNED:
            say("    unpinned  this Android can't name its accelerators, and the CPU may answer")
            continue
        note = "  (Android's CPU)" if identity.kind is Kind.ANDROID_CPU else ""
        level = f"feature level {identity.accelerator_level or 'unknown'}"
        version = f"version {identity.accelerator_version or 'unknown'}"
        say(f"    {identity.accelerator}  {level}  {version}{note}")
