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
        Option("--device", metavar="SERIAL", help="A serial, HOST:PORT or local. Repeatable."),
    ] = None,
    transport: options.TransportOption = Transport.AUTO,
    nnapi_library: options.Library = None,
    litert: options.LiteRt = None,
    delegates: options.Delegates = None,
    delegate_options: options.DelegateOptions = None,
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
    from conformance.targets.android.backend import Absence
    from conformance.targets.open import device_names

    asked = RunOptions(devices=serials or ["all"], **options.for_run(locals()))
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
            with asked.device_options.open_phone(serial) as phone:
                _describe(phone)
                for name, absent in phone.absent.items():
                    if absent.absence is Absence.CRASHED:
                        record.unusable[f"{serial}/{name}"] = str(absent)
                if check and phone.targets:
                    say("\n".join(["", *record.check(phone.targets), ""]))
        except DeviceError as error:
            warn(f"{serial}  unusable\n    {error}")
            record.unusable[serial] = str(error)
    if check:
        say(f"To report a bug in this program, attach {record.save(out)}")
        raise Exit(record.exit_code)
    raise Exit(DeviceError.exit_code if record.unusable else 0)


def _describe(phone: "Phone") -> None:
    from conformance.results.reader import TRY_LITERT
    from conformance.targets.protocol import Kind

    identities = [target.identity for target in phone.targets]
    facts = [phone.serial, "ready"]
    if phone.android_version:
        facts += [phone.model, f"Android {phone.android_version} (API {phone.api_level})"]
    facts.append(phone.abi)
    if identities and identities[0].runtime_level:
        facts.append(f"NNAPI feature level {identities[0].runtime_level}")
    say("  ".join(facts), "green")
    for identity in identities:
        if identity.kind is Kind.UNPINNED:
            say("    unpinned  this Android can't name its accelerators, and the CPU may answer")
        elif identity.kind is Kind.LITERT_ON_DEVICE:
            say(f"    {identity.accelerator}  {identity.accelerator_version}")
        else:
            note = "  (Android's CPU)" if identity.kind is Kind.ANDROID_CPU else ""
            level = f"feature level {identity.accelerator_level or 'unknown'}"
            version = f"version {identity.accelerator_version or 'unknown'}"
            say(f"    {identity.accelerator}  {level}  {version}{note}")
    for name, reason in phone.absent.items():
        say(f"    no {name}: {reason}")
    if {each.kind for each in identities} == {Kind.ANDROID_CPU}:
        say(f"    This phone has no NNAPI accelerator. {TRY_LITERT}")
