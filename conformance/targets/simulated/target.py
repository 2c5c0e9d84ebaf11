"""Defines the target that runs jobs on a simulated driver."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from conformance.errors import UsageError
from conformance.limits import LimitError
from conformance.model import Model
from conformance.ops import OPERATIONS, InvalidModelError
from conformance.ops.framework.slots import Slot
from conformance.reference import check_model
from conformance.runtimes.base import ErrorKind, Stage
from conformance.runtimes.nnapi import NEWEST_FEATURE_LEVEL, NNAPI
from conformance.targets.protocol import (
    Duration,
    Identity,
    Job,
    Kind,
    Outcome,
    Repeat,
    RepeatOutcome,
    Status,
    Target,
    Times,
)
from conformance.targets.simulated.correct import CORRECT_DRIVERS, CorrectDriver
from conformance.targets.simulated.faults import ALL_FAULTS, LITERT_FAULTS
from conformance.targets.simulated.faults.fault import (
    DriverFailure,
    ExecutionFault,
    KernelFault,
    ValidationFault,
    WatchedDriver,
    Watcher,
)
from conformance.version import __version__

DEFAULT_DRIVER = "float32"
"""This correct driver is the default, and faults are planted in it unless another is named."""
ON_LITERT = "litert"
"""This part of a name makes the driver one of LiteRT's, in place of NNAPI's."""
DRIVER_NAMES = (*CORRECT_DRIVERS, *ALL_FAULTS, ON_LITERT)


class SimulatedTarget(Target):
    """Runs jobs on a simulated driver. `driver` may join faults and a correct driver by +."""

    def __init__(self, driver: str = DEFAULT_DRIVER, name: str = "simulated") -> None:
        parts = list(dict.fromkeys(driver.split("+")))
        for part in sorted(set(parts) - set(DRIVER_NAMES)):
            advice = "`conformance strength --list` names them"
            raise UsageError(f"no simulated driver is called {part!r}; {advice}")
        correct = [CORRECT_DRIVERS[part] for part in parts if part in CORRECT_DRIVERS]
        if len(correct) > 1:
            raise UsageError(f"simulated:{driver} names more than one correct driver")
        self._hardware = correct[0] if correct else CORRECT_DRIVERS[DEFAULT_DRIVER]
        planted = [ALL_FAULTS[part] for part in parts if part in ALL_FAULTS]
        self._faults = [each for each in planted if isinstance(each, KernelFault)]
        self._execution_faults = [each for each in planted if isinstance(each, ExecutionFault)]
        self._validation_faults = [each for each in planted if isinstance(each, ValidationFault)]
        self._is_nnapi = {ON_LITERT, *LITERT_FAULTS}.isdisjoint(parts)
        level = NEWEST_FEATURE_LEVEL if self._is_nnapi else None
        self.identity = Identity(
            name=name,
            kind=Kind.SIMULATED,
            device=name,
            runtime_level=level,
            accelerator=driver,
            accelerator_version=__version__,
            accelerator_level=level,
        )

    def run(self, jobs: Sequence[Job], timeout: float) -> Iterator[Outcome]:
        for job in jobs:
            outcome = self.run_one(job, timeout)
            if outcome.status is Status.COMPUTED:
                outcome = self._with_repeats(job, outcome, timeout)
            for fault in self._execution_faults:
                is_exposed = outcome.status is Status.COMPUTED and fault.mode in (None, job.mode)
                if is_exposed and fault.fires(job.model):
                    outcome = fault.effect(job, outcome)
            if job.timed and outcome.status is Status.COMPUTED:
                outcome = replace(outcome, times=self._times(job, timeout))
            yield outcome

    def run_one(self, job: Job, timeout: float, watch: Watcher | None = None) -> Outcome:
        """Runs a job's first execution, with the faults of kernels but not those of executions."""
        stage, kind = Stage.BUILD, ErrorKind.INVALID_MODEL
        try:
            check_model(job.model, for_nnapi=self._is_nnapi)
            stage, kind = Stage.EXECUTE, ErrorKind.FAILED
            check_model(job.model, job.inputs, for_nnapi=self._is_nnapi)
            driver = self._driver(job.model, timeout, watch)
            driver.for_nnapi = self._is_nnapi
            outputs = driver.execute(job.model, job.inputs)
        except InvalidModelError as error:
            if self._overlooks(_slot_at_fault(job.model, error)):
                blanks = [np.zeros(1, each.type.dtype) for each in job.model.main.output_operands]
                return Outcome(Status.COMPUTED, Stage.EXECUTE, blanks)
            return Outcome(Status.FAILED, stage, error=NNAPI.error(kind), message=str(error))
        except LimitError as error:
            return Outcome(Status.LOST, stage, message=str(error))
        except DriverFailure as failure:
            return failure.outcome
        return Outcome(Status.COMPUTED, stage, outputs)

    def _times(self, job: Job, timeout: float) -> Times:
        """Times the simulation itself. Checking the model stands for compiling it."""
        compiling = _duration_of(lambda: check_model(job.model, for_nnapi=self._is_nnapi))
        executions = range(job.extra_executions)
        times = [_duration_of(lambda: self.run_one(job, timeout)) for _ in executions]
        return Times.of(compiling, times[0]).with_timed(times)

    def _with_repeats(self, job: Job, first: Outcome, timeout: float) -> Outcome:
        repeats = []
        for repeat in job.repeats:
            later = first
            if repeat.inputs is not job.inputs:
                later = self.run_one(replace(job, inputs=repeat.inputs), timeout)
            if later.status is Status.LOST:  # The host's limit is no fault of the driver's.
                return later
            repeats.append(_as_repeat(later, repeat))
        return replace(first, repeats=repeats)

    def _driver(self, model: Model, timeout: float, watch: Watcher | None) -> CorrectDriver:
        if self._faults or watch:
            return WatchedDriver(self._hardware, model, timeout, self._faults, watch)
        return CorrectDriver(self._hardware, model, timeout)

    def _overlooks(self, slot: Slot[Any] | None) -> bool:
        return bool(slot and any(each.overlooks(slot) for each in self._validation_faults))


def _duration_of(work: Callable[[], object]) -> Duration:
    started, on_core = time.perf_counter_ns(), time.thread_time_ns()
    work()
    worked, elapsed = time.thread_time_ns() - on_core, time.perf_counter_ns() - started
    # Windows counts a thread's time only in whole ticks.
    return Duration(elapsed / 1e6, (elapsed - worked) / 1e6 if 0 < worked < elapsed else 0)


def _as_repeat(outcome: Outcome, repeat: Repeat) -> RepeatOutcome:
    outputs = outcome.outputs
    if outcome.status is not Status.COMPUTED:
        return RepeatOutcome(error=outcome.error or NNAPI.error(ErrorKind.FAILED))
    if any(room.size < each.nbytes for room, each in zip(repeat.outputs, outputs, strict=True)):
        error = NNAPI.error(ErrorKind.BUFFER_TOO_SMALL)
        return RepeatOutcome(error=error, shapes=[each.shape for each in outputs])
    return RepeatOutcome(outputs)


def _slot_at_fault(model: Model, error: InvalidModelError) -> Slot[Any] | None:
    graph = next((graph for graph in model.graphs if graph.name == error.graph), None)
    if graph is None or error.operation is None:
        return None
    slot = getattr(OPERATIONS[graph.operations[error.operation].name], error.slot, None)
    return slot if isinstance(slot, Slot) else None
