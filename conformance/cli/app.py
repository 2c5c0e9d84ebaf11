"""Lists the commands, in the order in which `--help` shows them."""

from collections.abc import Callable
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
_COMMANDS: dict[str, Callable[..., None]] = {
    "run": run.run,
    "devices": devices.devices,
    "validate": cases.validate,
    "list": cases.list_ids,
    "inspect": cases.inspect,
    "ops": cases.ops,
    "schema": cases.schema,
    "report": reports.report,
    "diff": reports.diff,
    "baseline": reports.baseline,
    "fuzz": fuzz.fuzz,
    "reduce": reduce.reduce,
    "check": check.check,
    "import": formats.import_files,
    "export": formats.export,
    "strength": strength.strength,
}
for name, function in _COMMANDS.items():
    # Left to itself, --help cuts a summary off at the end of its line.
    app.command(name, short_help=(function.__doc__ or "").partition("\n")[0])(function)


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
