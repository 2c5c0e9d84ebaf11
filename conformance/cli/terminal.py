"""Text for a terminal. Names and logs come from users and phones, and stay text."""

import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from conformance.results import Result
    from conformance.runner import Progress

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
SECONDS_BETWEEN_LINES = 60


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def say(text: str = "", color: str | None = None) -> None:
    try:
        typer.secho(_printable(text), fg=color)
    except BrokenPipeError:  # The reader has seen enough, which must not change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def complain(text: str) -> None:
    typer.echo(_printable(text), err=True)


def columns(rows: Sequence[Sequence[str]], indent: int = 0) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return (" " * indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


class _ProgressLines:
    def __init__(self) -> None:
        self._started = self._printed = 0.0
        self._done = self._failed = 0

    def __call__(self, result: "Result", total: int) -> None:
        now = time.monotonic()
        if not self._done:
            self._started = self._printed = now
        self._done += 1
        self._failed += result.verdict.fails
        if now - self._printed >= SECONDS_BETWEEN_LINES:
            self._printed = now
            left = round((now - self._started) / self._done * (total - self._done))
            counts = f"{self._done:,} of {total:,} done, {self._failed:,} failed"
            complain(f"{counts}; about {timedelta(seconds=left)} left")


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    """A bar where someone is watching, and a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich import progress
    from rich.console import Console

    parts = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*parts, console=Console(stderr=True), transient=True) as bar:
        task, failed = bar.add_task("Loading", total=None), 0

        def advance(result: "Result", total: int) -> None:
            nonlocal failed
            failed += result.verdict.fails
            label = f"Running, {failed:,} failed" if failed else "Running"
            bar.update(task, advance=1, total=total, description=label)

        yield advance
