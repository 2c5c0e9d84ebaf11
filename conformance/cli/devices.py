"""`devices`."""

from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from conformance.cli import options
from conformance.cli.terminal import say
from conformance.errors import DeviceError

if TYPE_CHECKING:
    from conformance.targets.android import Phone


def devices(
    serials: Annotated[
        list[str] | None,
        Option("--device", metavar="SERIAL", help="Only this serial or HOST:PORT. Repeatable."),
    ] = None,
    transport: options.TransportOption = options.Transport.AUTO,
    nnapi_library: options.Library = None,
) -> None:
    """List phones and their accelerators, and say what to do about one that is unusable."""
    from conformance.targets import android

    route = android.Transport(transport)
    serials = serials or [phone.serial for phone in android.attached(route)]
    if not serials:
        raise DeviceError(f"No phone is attached. {android.NO_PHONE_ADVICE}")
    unusable = 0
    for serial in serials:
        try:
            with android.open_phone(serial, route, nnapi_library) as phone:
                _describe(phone)
        except DeviceError as error:
            say(f"{serial}  unusable\n    {error}", "yellow")
            unusable += 1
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
        facts = (
            f"feature level {identity.accelerator_level}  version {identity.accelerator_version}"
        )
        say(f"    {identity.accelerator}  {facts}{note}")
