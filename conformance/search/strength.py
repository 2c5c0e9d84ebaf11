"""How strong a set of cases is: the planted faults that it catches, and what it leaves out."""

import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from conformance.cases import find_case_files
from conformance.runner import RunOptions, Workers
from conformance.runner.planning import Task, batches
from conformance.runner.suite import spool_files
from conformance.search.coverage import Feature, gaps
from conformance.search.trials import try_batch
from conformance.targets.simulated import FAULTS

BATCHES_AHEAD = 2


class Strength(NamedTuple):
    """`caught` has the id of the first case that catches each fault."""

    cases: int
    caught: dict[str, str]
    missed: list[str]
    gaps: list[Feature]


def measure_strength(
    paths: Sequence[Path | str],
    options: RunOptions,
    progress: Callable[[int, int], None] | None = None,
) -> Strength:
    """`progress` is told how many cases are done, and how many there are."""
    first: dict[str, str] = {}
    exercised: set[Feature] = set()
    done = 0
    files = find_case_files(paths)
    with (
        tempfile.TemporaryDirectory(prefix="conformance-") as spool,
        Workers(options.jobs) as workers,
    ):
        suite = spool_files(files, options.seed, options.selection, workers, Path(spool))
        planned = list(batches(map(Task, suite.entries)))
        # A batch skips only what an earlier one has caught, so the order of work changes nothing.
        work = ((batch, frozenset(FAULTS.keys() - first.keys())) for batch in planned)
        found = workers.map(partial(try_batch, options=options), work, ahead=BATCHES_AHEAD)
        for batch, findings in zip(planned, found, strict=True):
            first = findings.caught | first
            exercised |= findings.exercised
            done += len(batch)
            if progress:
                progress(done, len(suite.entries))
    caught = {name: first[name] for name in FAULTS if name in first}
    missed = [name for name in FAULTS if name not in first]
    return Strength(len(suite.entries), caught, missed, gaps(exercised))
