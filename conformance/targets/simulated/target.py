"""The simulated driver as a target."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from conformance.errors import UsageError
from conformance.limits import LimitError
from conformance.model import Model
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.definition.slots import Slot
from conformance.reference import check_model
from conformance.targets.protocol import (
    NEWEST_FEATURE_LEVEL,
    Identity,
    Job,
    Kind,
    Outcome,
    Stage,
    Status,
)
from conformance.targets.simulated.faults import FAULTS
from conformance.targets.simulated.faults.fault import Breakdown, Fault, Oversight
from conformance.targets.simulated.faulty import WatchedDriver, Watcher
from conformance.targets.simulated.honest import HONEST_FORMS, HonestDriver
from conformance.version import __version__

HONEST = "float32"
"""The default, and the form in which faults are planted."""
FORMS = (*HONEST_FORMS, *FAULTS)


class SimulatedTarget:
    def __init__(self, form: str = HONEST, name: str = "simulated") -> None:
        if form not in FORMS:
            advice = "`conformance strength --list` names them"
            raise UsageError(f"no simulated driver is called {form!r}; {advice}")
        self._fault = FAULTS.get(form)
        self._hardware = HONEST_FORMS.get(form, HONEST_FORMS[HONEST])
        self.identity = Identity(
            name=name,
            kind=Kind.SIMULATED,
            device=name,
            runtime_level=NEWEST_FEATURE_LEVEL,
            accelerator=form,
            accelerator_version=__version__,
            accelerator_level=NEWEST_FEATURE_LEVEL,
        )

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        return (self.run_one(job, timeout) for job in jobs)

    def run_one(self, job: Job, timeout: float, watch: Watcher | None = None) -> Outcome:
        stage, code = Stage.BUILD, "BAD_DATA"
        try:
            check_model(job.model)
            stage, code = Stage.EXECUTE, "OP_FAILED"
            check_model(job.model, job.inputs)
            outputs = self._driver(job.model, timeout, watch).execute(job.model, job.inputs)
        except InvalidModelError as error:
            if self._overlooks(_slot_at_fault(job.model, error)):
                blanks = [np.zeros(1, each.type.dtype) for each in job.model.main.output_operands]
                return Outcome(Status.COMPUTED, Stage.EXECUTE, blanks)
            return Outcome(Status.FAILED, stage, error=code, message=str(error))
        except LimitError as error:
            return Outcome(Status.LOST, stage, message=str(error))
        except Breakdown as breakdown:
            return breakdown.outcome
        return Outcome(Status.COMPUTED, stage, outputs)

    def _driver(self, model: Model, timeout: float, watch: Watcher | None) -> HonestDriver:
        fault = self._fault if isinstance(self._fault, Fault) else None
        if fault or watch:
            return WatchedDriver(self._hardware, model, timeout, fault, watch)
        return HonestDriver(self._hardware, model, timeout)

    def _overlooks(self, slot: Slot[Any] | None) -> bool:
        return bool(slot and isinstance(self._fault, Oversight) and self._fault.overlooks(slot))


def _slot_at_fault(model: Model, error: InvalidModelError) -> Slot[Any] | None:
    graph = next((graph for graph in model.graphs if graph.name == error.graph), None)
    if graph is None or error.operation is None:
        return None
    slot = getattr(OPERATIONS[graph.operations[error.operation].name], error.slot, None)
    return slot if isinstance(slot, Slot) else None
