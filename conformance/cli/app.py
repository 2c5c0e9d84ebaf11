"""Lists the commands, in the order in which `--help` shows them."""

from typing import Annotated

import typer

from conformance.cli import cases, check, devices, formats, fuzz, reduce, reports, run, strength
from conformance.version import __version__

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(devices.devices)
app.command()(cases.validate)
app.command("list")(cases.list_ids)
app.command()(cases.inspect)
app.command()(cases.ops)
app.command()(cases.schema)
app.command()(reports.report)
app.command()(reports.diff)
app.command()(reports.baseline)
app.command()(fuzz.fuzz)
app.command()(reduce.reduce)
app.command()(check.check)
app.command("import")(formats.import_files)
app.command("export")(formats.export)
app.command()(strength.strength)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"nnapi-conformance {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the neural-network operations that an Android phone's accelerator gets wrong."""
