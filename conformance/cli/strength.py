"""`strength`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

from typer import Option

from conformance.cli import options
from conformance.cli.run import ToleranceName
from conformance.cli.terminal import columns, say
from conformance.phrases import counted

if TYPE_CHECKING:
    from conformance.strength import Strength


def strength(
    paths: options.Paths = None,
    keywords: options.Keywords = "",
    ops: options.Ops = None,
    tags: options.Tags = None,
    tolerance: Annotated[
        ToleranceName | None, Option(case_sensitive=False, help="Overrides the cases' own.")
    ] = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    list_them: Annotated[
        bool, Option("--list", help="Only list the simulated drivers, honest and faulty.")
    ] = False,
) -> None:
    """Say which planted faults the cases catch, and what they never exercise.

    Exits with 0 whatever the score, and 2 on wrong usage or a mistake in a case file.
    """
    from conformance.cases import Selection
    from conformance.runner import RunOptions
    from conformance.strength import measure_strength

    if list_them:
        _print_forms()
        return
    run_options = RunOptions(
        selection=Selection(keywords, tuple(ops or ()), tuple(tags or ())),
        tolerance=None if tolerance is None else tolerance.value,
        seed=seed,
        jobs=options.process_count(jobs),
    )
    with _progress_bar() as progress:
        measured = measure_strength(paths or (), run_options, progress)
    _print_strength(measured)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Planting faults", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _print_forms() -> None:
    from conformance.targets.simulated import CORRECT_DRIVERS, FAULTS

    rows = [
        (f"simulated:{name}", kind, form.description)
        for kind, forms in (("honest", CORRECT_DRIVERS), ("faulty", FAULTS))
        for name, form in forms.items()
    ]
    for line in columns(rows):
        say(line)


def _print_strength(measured: "Strength") -> None:
    from conformance.targets.simulated import FAULTS

    _print_table("Caught, and the first case to do so", list(measured.caught.items()))
    _print_table("Missed", [(name, FAULTS[name].description) for name in measured.missed])
    unused = [gap.operation for gap in measured.gaps if not gap.detail]
    if unused:
        say(f"Operations never used: {', '.join(unused)}")
        say()
    details = groupby((gap for gap in measured.gaps if gap.detail), lambda gap: gap.operation)
    rows = [(name, "; ".join(gap.detail for gap in gaps)) for name, gaps in details]
    _print_table("Never exercised", rows)
    caught, planted = len(measured.caught), len(FAULTS)
    score = f"{caught} of {planted} planted faults ({100 * caught // planted}%)"
    say(f"{counted(measured.cases, 'case')} caught {score}.")
    if not measured.gaps:
        say("Every operation, type, signature and parameter is exercised.")


def _print_table(title: str, rows: Sequence[Sequence[str]]) -> None:
    if rows:
        for line in (f"{title}:", *columns(rows, indent=2), ""):
            say(line)
