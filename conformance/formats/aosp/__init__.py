"""AOSP's test specs: Python programs in a small language of operands, models and examples.

A child process runs a spec on `language`, which only records what it declares. That process
imports this package too, so nothing heavy is imported here.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from conformance.cases import Case
    from conformance.formats.errors import FormatError


def read_cases(path: Path, *, per_op: bool = False) -> Iterator["Case | FormatError"]:
    """One for each example and variation, named as CTS names it. `per_op` changes nothing."""
    from conformance.formats.aosp.expansion import expand
    from conformance.formats.aosp.running import run_spec

    return expand(run_spec(path), path.name.partition(".")[0])
