"""Prints what `reduce` finds, one failure at a time."""

from collections.abc import Sequence
from pathlib import Path

from conformance.cases import Case
from conformance.cli.summary import print_repro
from conformance.cli.terminal import say, warn
from conformance.diagnosis import findings_of
from conformance.diagnosis.finding import sentence_of
from conformance.investigate.investigation import Investigation
from conformance.phrases import counted
from conformance.results import Run


class ReducePrinter:
    """Prints investigations as they end. `has_missed` says that some failure didn't come back."""

    def __init__(self, run: Run) -> None:
        self.has_missed = False
        self._run, self._has_printed = run, False

    def print_investigation(self, investigation: Investigation, paths: Sequence[Path]) -> None:
        failure, explanation = investigation.failure, investigation.explanation
        reduced, rerun, self._has_printed = investigation.reduced, investigation.last_rerun, True
        if not reduced:
            if rerun:
                now = f"{rerun.verdict}" + f" ({rerun.message})" * bool(rerun.message)
                warn(f"{failure.id} does not reproduce: it gave {failure.verdict}, and now {now}")
                self.has_missed = True
            return
        where = f" on {reduced.result.target}" * (len(self._run.header.targets) > 1)
        if explanation.condition:
            sentence = sentence_of(explanation.condition, explanation.kind)
            say(f"{sentence}{'' if explanation.confirmed else ' (unconfirmed)'}", "red")
        say(f"  {failure.id}{where}")
        if explanation.is_unstable:
            say("  It is unstable, and failed {} of {} reruns".format(*explanation.reruns))
        elif failure.expect_error:
            say("  An invalid model stays as it is")
        else:
            sizes = f"From {_size(investigation.start)} to {_size(reduced.trial.case)}"
            say(f"  {sizes}, in {counted(explanation.experiments, 'experiment')}")
        say(f"  {reduced.result.verdict}: {reduced.result.message}")
        for path in paths:
            say(f"  {path.absolute()}")

    def print_earlier(self) -> None:
        """Lists the run's reduced cases, if nothing was left to do."""
        for finding in () if self._has_printed else findings_of(self._run):
            if finding.reduced:
                say(finding.title, "red")
                print_repro(finding, self._run)


def _size(case: Case) -> str:
    operations = sum(len(graph.operations) for graph in case.model.graphs)
    constants = (each.value for each in case.model.main.operands if each.type.is_tensor)
    values = sum(each.size for each in (*case.inputs, *constants) if each is not None)
    return f"{counted(operations, 'operation')} and {counted(values, 'value')}"
