"""`devices`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from conformance.choices import Transport
from conformance.cli import options
from conformance.cli.terminal import complain, say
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
    from conformance.runner.options import check_device_options
    from conformance.targets import android
    from conformance.targets.open import device_names

    check_device_options(serials or ["all"], (), nnapi_library)
    if out and not check:
        raise UsageError("--out needs --check")
    if out and out.exists():
        raise UsageError(f"--out {out} exists; name a new file")
    checkup = None
    if check:
        from conformance.cli.devices_check import Checkup

        checkup = Checkup(transport, nnapi_library)
    unusable = checkup.unusable if checkup else {}
    try:
        named = device_names(serials or ["all"], transport)
    except DeviceError as error:
        complain(str(error))
        named, unusable["all"] = [], str(error)
    for serial in named:
        try:
            with android.open_phone(serial, transport, nnapi_library) as phone:
                _describe(phone)
                if checkup:
                    say("\n".join(["", *checkup.check(phone.targets), ""]))
        except DeviceError as error:
            say(f"{serial}  unusable\n    {error}", "yellow")
            unusable[serial] = str(error)
    if checkup:
        say(f"To report a bug in this program, attach {checkup.save(out)}")
        raise Exit(checkup.exit_code)
    raise Exit(DeviceError.exit_code if unusable else 0)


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
