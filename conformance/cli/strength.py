"""Defines the command `strength`."""

from collections.abc import Collection, Sequence
from itertools import groupby
from typing import Annotated

from typer import Option

from conformance.cli import options
from conformance.cli.terminal import columns, progress_bar, say
from conformance.phrases import counted


def strength(
    paths: options.Paths = None,
    keywords: options.Keywords = "",
    ops: options.Ops = None,
    tags: options.Tags = None,
    tolerance: options.Tolerance = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    list_drivers: Annotated[
        bool, Option("--list", help="Only list the simulated drivers, correct and faulty.")
    ] = False,
) -> None:
    """Say which planted faults the cases catch, and what they never exercise.

    Exits with 0 whatever the score, and 2 on wrong usage or a mistake in a case file.
    """
    from conformance.runner import RunOptions
    from conformance.strength import measure_strength
    from conformance.targets.simulated import ALL_FAULTS, CORRECT_DRIVERS, FAULTS, LITERT_FAULTS

    if list_drivers:
        drivers = [
            (f"simulated:{name}", kind, driver.description)
            for kind, table in (("correct", CORRECT_DRIVERS), ("faulty", ALL_FAULTS))
            for name, driver in table.items()
        ]
        drivers.append(("simulated:litert", "correct", "Stands for LiteRT, in place of NNAPI."))
        say("\n".join(columns(drivers)))
        return
    run_options = RunOptions(**options.for_run(locals()))
    with progress_bar("Planting faults") as update:
        measured = measure_strength(
            paths or (), run_options, lambda done, total: update(completed=done, total=total)
        )
    _print_table("Caught, and the first case to do so", list(measured.caught.items()))
    _print_table("Missed", [(name, ALL_FAULTS[name].description) for name in measured.missed])
    if unused := [gap.operation for gap in measured.gaps if not gap.detail]:
        say(f"Operations never used: {', '.join(unused)}\n")
    details = groupby((gap for gap in measured.gaps if gap.detail), lambda gap: gap.operation)
    rows = [(name, "; ".join(gap.detail for gap in gaps)) for name, gaps in details]
    _print_table("Never exercised", rows)
    say(f"{counted(measured.cases, 'case')} caught {_score(measured.caught, FAULTS)}.")
    if LITERT_FAULTS.keys() & {*measured.caught, *measured.missed}:
        say(f"In what only LiteRT has, they caught {_score(measured.caught, LITERT_FAULTS)}.")
    if not measured.gaps:
        say("Every operation, type, signature and parameter is exercised.")


def _score(caught: Collection[str], planted: Collection[str]) -> str:
    count = sum(name in caught for name in planted)
    return f"{count} of {len(planted)} planted faults ({100 * count // len(planted)}%)"


def _print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        say("\n".join([f"{title}:", *columns(rows, indent=2), ""]))
