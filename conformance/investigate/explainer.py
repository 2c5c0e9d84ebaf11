"""Explains the failures of a run folder, and writes the explanations, repros and twins."""

import logging
import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from conformance.cases import Case, load_cases
from conformance.diagnosis.analysis import invalid_model_findings
from conformance.diagnosis.explanation import Explanation, add_explanation, read_explanations
from conformance.diagnosis.slim import slim_results
from conformance.errors import ConformanceError, DeviceError, UsageError
from conformance.evaluate import Settings
from conformance.interrupts import interrupts_deferred
from conformance.investigate.experiments import Experiment, Experiments, OutOfTimeError
from conformance.investigate.investigation import Investigation
from conformance.investigate.investigator import Investigator
from conformance.investigate.repro import write_repro, write_twin
from conformance.results import Result, Run
from conformance.results.evidence import LARGE_BYTES, failure_digest
from conformance.results.records import REDUCED_FOLDER, TWINS_FOLDER
from conformance.targets.protocol import Identity, Target

_logger = logging.getLogger(__name__)

GO_ON = "`conformance reduce` on the run's folder goes on from here"


@dataclass
class Explainer:
    """An Explainer makes experiments on a run's failures, and `tell`s of each investigation.

    What it learns is stored in the run's folder. With `out`, or on another target than the one that
    failed, the run's findings stay as they are, and only the repros are written.
    """

    run: Run
    settings: Settings
    out: Path | None = None
    tell: Callable[[Investigation, Sequence[Path]], None] = lambda *_: None

    def explain_each(
        self, targets: Sequence[Target], seconds: float, first: Sequence[Result] = ()
    ) -> None:
        """Gives the targets that failed even shares of the time. A lost one costs only its own."""
        failing = {each.target for each in self.run.failures()}
        due = [target for target in targets if target.identity.name in failing]
        end = time.monotonic() + seconds
        for number, target in enumerate(due):
            name, share = target.identity.name, (end - time.monotonic()) / (len(due) - number)
            _logger.warning(
                "Explaining the failures of %s by experiment, for at most %.0f s. "
                "Ctrl-C keeps what is known.",
                name,
                share,
            )
            try:
                if not self.explain(name, target, share, [r for r in first if r.target == name]):
                    _logger.warning("The time for experiments is up; %s.", GO_ON)
            except (DeviceError, UsageError) as error:
                _logger.warning("%s. The experiments end; %s.", str(error).rstrip("."), GO_ON)

    def explain(
        self,
        name: str,
        target: Target,
        seconds: float = math.inf,
        first: Iterable[Result] = (),
        *,
        and_the_rest: bool = True,
    ) -> bool:
        """Explains the failures of the run's target `name`. Returns False if time ran out."""
        experiments = Experiments(target, self.settings, time.monotonic() + seconds)
        results = slim_results(each for each in self.run.results() if each.target == name)
        stored = self._stored(target.identity, name) or []
        case_of, record = partial(self._case_of, stored), partial(self.record, target.identity)
        investigator = Investigator(experiments, results[name, False], case_of, record, stored)
        with suppress(OutOfTimeError):
            for failure in first:
                investigator.explain(failure)
            if and_the_rest:
                invalid = {(r.id, r.mode): r.result for r in results[name, True] if r.failure}
                investigator.explain_all()
                for finding in invalid_model_findings(results[name, True], stored):
                    if not finding.reduced:
                        investigator.explain(invalid[finding.case, finding.mode])
            return True
        return False

    def _stored(self, target: Identity, name: str) -> list[Explanation] | None:
        """Returns a target's explanations so far, or None if new ones aren't to be stored."""
        if self.out or target != next(t for t in self.run.header.targets if t.name == name):
            return None
        return [each for each in read_explanations(self.run.folder) if each.target == name]

    def _case_of(self, stored: Sequence[Explanation], failure: Result) -> Case:
        """Returns a failure's case, or the smaller one of an interrupted reduction."""
        for each in stored:
            if each.seed == _key(failure) and each.reduced and not each.is_finished:
                with suppress(ConformanceError, IndexError):
                    return load_cases(
                        [self.run.folder / REDUCED_FOLDER / Path(each.reduced[0]).name]
                    )[0]
        return self.run.saved_case(failure)

    def record(self, target: Identity, investigation: Investigation) -> None:
        """Writes an investigation's files and its explanation, however far it has come."""
        explanation, paths = investigation.explanation, list[Path]()
        stored = self._stored(target, explanation.target)
        with interrupts_deferred():
            if (reduced := investigation.reduced) and not _is_large_copy(investigation, reduced):
                path = self._repro_path(investigation, stored or ())
                paths = write_repro(reduced, explanation, target, path, self.settings.preference)
            if stored is not None and investigation.is_news:
                explanation = replace(
                    explanation, reduced=tuple(f"{REDUCED_FOLDER}/{each.name}" for each in paths)
                )
                if investigation.twin:
                    twin = f"{TWINS_FOLDER}/{paths[0].name}"
                    write_twin(investigation.twin, explanation, target, self.run.folder / twin)
                    explanation = replace(explanation, passing_twin=twin)
                add_explanation(self.run.folder, explanation)
        self.tell(investigation, paths)

    def _repro_path(self, investigation: Investigation, stored: Sequence[Explanation]) -> Path:
        """Names a repro by its operation, kind and failure, and removes an unfinished one."""
        failure, folder = investigation.failure, self.out or self.run.folder / REDUCED_FOLDER
        earlier = [each for each in stored if each.seed == _key(failure) and each.reduced]
        for stem in (Path(each.reduced[0]).stem for each in earlier if not each.is_finished):
            for path in folder.iterdir() if folder.is_dir() else ():
                if path.name.startswith(f"{stem}."):
                    path.unlink()
        count = sum(each.is_finished for each in earlier)
        words = [investigation.op, investigation.explanation.kind, *[str(count + 1)] * bool(count)]
        return folder / f"{'_'.join(words).lower()}-{failure_digest(failure)}.yaml"


def _is_large_copy(investigation: Investigation, reduced: Experiment) -> bool:
    """Whether it was cut off before a large case shrank, so that a repro would only repeat that."""
    is_as_large = LARGE_BYTES < investigation.failure.size <= reduced.trial.case.byte_size
    return is_as_large and not investigation.explanation.is_finished


def _key(failure: Result) -> tuple[str, str, str]:
    return failure.target, failure.id, failure.mode
