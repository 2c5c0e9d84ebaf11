"""A check, from the model's file to the report."""

from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from conformance.results import Header, Run, RunWriter, require_free, write_report
from conformance.results.records import FORMAT_VERSION
from conformance.runner import Progress
from conformance.runner.dispatch import targets_of
from conformance.search.checking.examination import Examination
from conformance.search.checking.ledger import Ledger
from conformance.search.checking.loading import network_reader
from conformance.search.checking.options import CheckOptions
from conformance.search.checking.stretches import Wiring
from conformance.search.checking.trials import Trials
from conformance.targets.protocol import NEWEST_FEATURE_LEVEL, Identity
from conformance.version import __version__


@dataclass
class Check:
    """Its parts are by the target's name. After Ctrl-C, some are missing or unfinished."""

    run: Run
    examinations: dict[str, Examination] = field(default_factory=dict)
    was_interrupted: bool = False


def feature_level(target: Identity) -> int:
    """The one that TFLite's delegate lowers for."""
    return min(target.accelerator_level or NEWEST_FEATURE_LEVEL, target.runtime_level)


def check_network(
    options: CheckOptions, out: Path | None, progress: Progress | None = None, *, reducing: bool = True
) -> Check:
    """Nothing is run or written until the model has loaded and every device has answered."""
    require_free(out)
    read = network_reader(options)
    layers = len(read(NEWEST_FEATURE_LEVEL).layers)
    with ExitStack() as stack:
        targets = stack.enter_context(targets_of(options.run))
        wirings = [Wiring(read(feature_level(target.identity))) for target in targets]
        header = _header(options, tuple(target.identity for target in targets), layers)
        writer = stack.enter_context(RunWriter(out, header))
        ledger, check = Ledger(writer, header, progress), Check(Run(writer.folder, header))
        try:
            for target, wiring in zip(targets, wirings, strict=True):
                examination = Examination(wiring, Trials(wiring, target, options, ledger))
                check.examinations[target.identity.name] = examination
                examination.run()
                ledger.close(target.identity.name)
        except KeyboardInterrupt:
            check.was_interrupted = True
    check.run = Run(writer.folder, ledger.header)
    write_report(check.run)
    return check


def _header(options: CheckOptions, targets: tuple[Identity, ...], layers: int) -> Header:
    own = {
        "model": _absolute(options.model),
        "inputs": {_storable(name): _absolute(file) for name, file in options.inputs.items()},
        "relaxed": options.relaxed,
        "preference": options.preference,
    }
    return Header(
        format_version=FORMAT_VERSION,
        tool_version=__version__,
        started=datetime.now().astimezone().isoformat(timespec="seconds"),
        seed=options.run.seed,
        options=asdict(options.run) | own,
        targets=targets,
        cases=layers,
    )


def _absolute(path: str) -> str:
    return _storable(str(Path(path).absolute()))


def _storable(text: str) -> str:
    """An argument may hold bytes that aren't UTF-8."""
    return text.encode(errors="replace").decode()
