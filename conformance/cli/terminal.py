"""Prints text and progress. Control characters from users and phones are escaped."""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import typer

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)


def say(text: str = "", color: str | None = None) -> None:
    try:
        typer.secho(_printable(text), fg=color)
    except BrokenPipeError:  # The reader has seen enough, which must not change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def warn(text: str) -> None:
    say(text, "yellow")


def complain(text: str) -> None:
    """Prints to standard error."""
    typer.echo(_printable(text), err=True)


def columns(rows: Sequence[Sequence[str]], indent: int = 0) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return (" " * indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Shows a bar if someone is watching, and yields rich's `update` function for it."""
    from rich import progress
    from rich.console import Console

    parts = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    console, is_hidden = Console(stderr=True), not sys.stderr.isatty()
    with progress.Progress(
        "{task.description}", *parts, console=console, transient=True, disable=is_hidden
    ) as bar:
        yield partial(bar.update, bar.add_task(label, total=None))
