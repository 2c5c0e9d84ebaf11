"""Runs the cases of pytest's items in batches, on this process's share of the devices."""

import itertools
import warnings
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from conformance.cases import Case
from conformance.choices import Mode
from conformance.errors import DeviceError
from conformance.evaluate import REFERENCE, evaluate_on_reference, prepare, run_batch
from conformance.results import ResultWithEvidence
from conformance.results.baseline import load_baseline
from conformance.runner import CaseRef, RunOptions, Task, modes_on, new_header, task_batches
from conformance.runner.sample import is_sampled
from conformance.targets.open import device_names, open_targets
from conformance.targets.protocol import Identity, Target


class DevicePool:
    """A DevicePool holds one worker's share of the devices, and borrows others once all are lost.

    On a lost phone, a worker would fail cases so fast that pytest-xdist gave it all the rest.
    """

    def __init__(self, options: RunOptions, number: int, workers: int, stack: ExitStack) -> None:
        self._options, self._stack = options, stack
        self._ready = deque[Sequence[Target]]()
        self._left_out: list[str] = []
        names = device_names(options.devices, options.transport)
        first = number % len(names)
        share = names[first::workers]
        self._spares = [name for name in names[first:] + names[:first] if name not in share]
        for name in share:
            self._open(name, is_required=name in options.devices)

    def next_targets(self) -> Sequence[Target]:
        """Returns the targets of the next device in turn, or raises DeviceError if none works."""
        while self._ready or self._spares:
            if not self._ready:
                self._open(self._spares.pop(0), is_required=False)
            elif gone := next(filter(None, (target.gone for target in self._ready[0])), ""):
                self._leave_out(self._ready.popleft()[0].identity.device, gone)
            else:
                self._ready.rotate(-1)
                return self._ready[-1]
        raise DeviceError("\n".join(self._left_out))

    def _open(self, name: str, *, is_required: bool) -> None:
        try:
            opened = open_targets([name], self._options.device_options)
            self._ready.append(self._stack.enter_context(opened))
        except DeviceError as error:
            if is_required:
                raise
            self._leave_out(name, str(error))

    def _leave_out(self, name: str, reason: str) -> None:
        self._left_out.append(f"{name} was left out: {reason}")
        warnings.warn(self._left_out[-1], stacklevel=1)


class BatchRunner:
    """A BatchRunner runs one process's cases in batches, and keeps the results for their items.

    `worker` is what pytest-xdist says about this process, which decides its share of the devices.
    """

    def __init__(self, options: RunOptions, worker: Mapping[str, Any]) -> None:
        self.options = options
        self.targets: dict[str, Identity] = {}
        self.baseline = load_baseline(options.baseline, has_sample=not options.modes)
        self._header = new_header([], options)
        self._number = int("".join(filter(str.isdigit, worker.get("workerid", ""))) or 0)
        self._workers = worker.get("workercount", 1)
        self.cleanup = ExitStack()
        self._ready: dict[Case, list[ResultWithEvidence]] = defaultdict(list)

    def results(self, case: Case, upcoming: Iterable[Case]) -> list[ResultWithEvidence]:
        """Returns a case's results. If it hasn't run yet, it runs in a batch with `upcoming`."""
        if not self.options.devices:
            if self._modes_to_run(case, REFERENCE):
                self._keep(case, evaluate_on_reference(case, self.options.settings))
        elif case not in self._ready:
            self._run(itertools.chain([case], (c for c in upcoming if c not in self._ready)))
        return self._ready.pop(case)

    @cached_property
    def _pool(self) -> DevicePool:
        return DevicePool(self.options, self._number, self._workers, self.cleanup)

    def _run(self, upcoming: Iterable[Case]) -> None:
        targets, (cases, sized) = self._pool.next_targets(), itertools.tee(upcoming)
        tasks = (
            Task(CaseRef.of(each), (self._modes(each, targets[0].identity),)) for each in sized
        )
        batch = list(itertools.islice(cases, len(next(task_batches(tasks)))))
        prepared = {case: prepare(case, self.options.settings) for case in batch}
        for target in targets:
            due = [
                (case, mode) for case in batch for mode in self._modes_to_run(case, target.identity)
            ]
            work = [(prepared[case], mode) for case, mode in due]
            executions = run_batch(work, target, self.options.settings)
            for (case, _), execution in zip(due, executions, strict=True):
                self._keep(case, execution.judge())

    def _modes(self, case: Case, target: Identity) -> tuple[Mode, ...]:
        return modes_on(target, self.options.modes, is_sampled=is_sampled(case))

    def _modes_to_run(self, case: Case, target: Identity) -> list[Mode]:
        """Returns the modes that the baseline doesn't skip, and keeps a result for each other."""
        self.targets[target.name], due = target, []
        for mode in self._modes(case, target):
            if rule := self.baseline.skip(case.id, target, mode):
                self._keep(case, ResultWithEvidence(CaseRef.of(case).skipped(target, mode, rule)))
            else:
                due.append(mode)
        return due

    def _keep(self, case: Case, judged: ResultWithEvidence) -> None:
        result = judged.result
        marked = self.baseline.marked(result, self.targets[result.target], self._header)
        self._ready[case].append(judged._replace(result=marked))
