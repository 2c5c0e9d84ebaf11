"""The simulated driver as a target."""

from collections.abc import Iterator, Sequence

from conformance.errors import UsageError
from conformance.limits import LimitError
from conformance.model import Array, Shape
from conformance.ops import InvalidModelError, Op
from conformance.reference import check_model
from conformance.targets.protocol import Identity, Job, Kind, Outcome, Stage, Status
from conformance.targets.simulated.faults import FAULTS, Fault
from conformance.targets.simulated.honest import HONEST_FORMS, HonestDriver
from conformance.version import __version__

HONEST = "float32"
FORMS = (*HONEST_FORMS, *FAULTS)
NEWEST_FEATURE_LEVEL = 8


class _Driver(HonestDriver):
    fault: Fault | None = None

    def evaluate(self, op: Op, shapes: Sequence[Shape]) -> list[Array]:
        if self.fault:
            self.fault(op)
        return super().evaluate(op, shapes)


class SimulatedTarget:
    def __init__(self, form: str = HONEST, name: str = "simulated") -> None:
        if form not in FORMS:
            raise UsageError(
                f"no simulated driver is called {form!r}; there are {', '.join(FORMS)}"
            )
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
        return (self._run(job, timeout) for job in jobs)

    def _run(self, job: Job, timeout: float) -> Outcome:
        stage, code = Stage.BUILD, "BAD_DATA"
        try:
            check_model(job.model)
            stage, code = Stage.EXECUTE, "OP_FAILED"
            check_model(job.model, job.inputs)
            driver = _Driver(self._hardware, job.model, timeout)
            driver.fault = self._fault
            return Outcome(Status.COMPUTED, stage, driver.execute(job.model, job.inputs))
        except InvalidModelError as error:
            return Outcome(Status.FAILED, stage, error=code, message=str(error))
        except LimitError as error:
            return Outcome(Status.LOST, stage, message=str(error))
