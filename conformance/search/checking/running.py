"""A check of one model on each target, from its layers to the report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from conformance.results import Run, RunWriter
from conformance.runner import Interrupted, Progress
from conformance.runner.running import finish, new_header
from conformance.search.checking.examination import Examination
from conformance.search.checking.ledger import Ledger
from conformance.search.checking.loading import UsersModel
from conformance.search.checking.options import CheckOptions
from conformance.search.checking.stretches import Wiring
from conformance.search.checking.trials import Trials
from conformance.targets.protocol import NEWEST_FEATURE_LEVEL, Identity, Target

SUSPECT = "some layers, run together, end far from the reference, though within their bounds."


class Check(NamedTuple):
    """`examinations` are by the target's name. After Ctrl-C, some are missing or unfinished."""

    run: Run
    examinations: dict[str, Examination]
    was_interrupted: bool


def feature_level(target: Identity) -> int:
    """The one that TFLite's delegate lowers for."""
    return min(target.accelerator_level or NEWEST_FEATURE_LEVEL, target.runtime_level)


def check_network(
    model: UsersModel,
    targets: Sequence[Target],
    options: CheckOptions,
    out: Path | None,
    progress: Progress | None = None,
) -> Check:
    wirings = [Wiring(model.lowered(feature_level(target.identity))) for target in targets]
    header = new_header([target.identity for target in targets], options.run)
    stored = header.options | {"command": "check", "relaxed": options.relaxed, "model": model.name}
    header = replace(header, options=stored, cases=max(len(each.names) for each in wirings))
    examinations, was_interrupted = {}, False
    with RunWriter(out, header) as writer:
        ledger = Ledger(writer, header, progress)
        try:
            for target, wiring in zip(targets, wirings, strict=True):
                examination = Examination(wiring, Trials(wiring, target, options, ledger))
                examinations[target.identity.name] = examination
                examination.run()
                ledger.close(target.identity.name, SUSPECT if examination.suspects else "")
        except KeyboardInterrupt:
            was_interrupted = True
    try:
        run = finish(Run(writer.folder, ledger.header), is_interrupted=was_interrupted)
    except Interrupted as interruption:
        run, was_interrupted = interruption.run, True
    return Check(run, examinations, was_interrupted)
