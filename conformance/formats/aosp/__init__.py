"""Imports AOSP's test specs, which are Python programs in a small language of their own.

A child process runs a spec against `language`, `operands` and `converters`, which only record what
it declares. That process imports this package too, so nothing heavy is imported here.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conformance.cases import Case
    from conformance.formats.errors import FormatError


def read_cases(path: Path, *, per_op: bool = False) -> Iterator["Case | FormatError"]:
    """Yields a case for each example and variation, named as in CTS. `per_op` changes nothing."""
    from conformance.formats.aosp.importer import expand, run_spec

    return expand(run_spec(path), path.name.partition(".")[0])
