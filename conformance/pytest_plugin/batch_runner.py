"""Runs cases for pytest's items, a batch ahead of the one that asks."""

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
from conformance.evaluate import evaluate_on_reference, prepare, run_batch, verdict
from conformance.results import Result
from conformance.results.baseline import load_baseline
from conformance.runner import CaseRef, RunOptions, Task, modes_on, sample, task_batches
from conformance.targets.open import device_names, open_targets
from conformance.targets.protocol import Identity, Target


class DevicePool:
    """Worker `number` has its share of the devices, and borrows another's once it has none left.

    On a lost phone it would fail cases so fast that pytest-xdist dealt it all the rest.
    """

    def __init__(self, options: RunOptions, number: int, workers: int, stack: ExitStack) -> None:
        self._options, self._stack = options, stack
        self._ready = deque[Sequence[Target]]()
        self._troubles: list[str] = []
        names = device_names(options.devices, options.transport)
        first = number % len(names)
        share = names[first::workers]
        self._spares = [name for name in names[first:] + names[:first] if name not in share]
        for name in share:
            self._open(name, is_vital=name in options.devices)

    def take_turn(self) -> Sequence[Target]:
        """The targets of the next device."""
        while self._ready or self._spares:
            if not self._ready:
                self._open(self._spares.pop(0), is_vital=False)
            elif gone := next(filter(None, (target.gone for target in self._ready[0])), ""):
                self._leave_out(self._ready.popleft()[0].identity.device, gone)
            else:
                self._ready.rotate(-1)
                return self._ready[-1]
        raise DeviceError("\n".join(self._troubles))

    def _open(self, name: str, *, is_vital: bool) -> None:
        try:
            options = self._options
            opened = open_targets(
                [name], options.accelerators, options.transport, options.nnapi_library
            )
            self._ready.append(self._stack.enter_context(opened))
        except DeviceError as error:
            if is_vital:
                raise
            self._leave_out(name, str(error))

    def _leave_out(self, name: str, reason: str) -> None:
        self._troubles.append(f"{name} was left out: {reason}")
        warnings.warn(self._troubles[-1], stacklevel=1)


class BatchRunner:
    """One process's. `worker` is what pytest-xdist tells it, by which it picks its devices."""

    def __init__(self, options: RunOptions, worker: Mapping[str, Any]) -> None:
        self.options = options
        self.targets: dict[str, Identity] = {}
        self.baseline = load_baseline(options.baseline)
        self._number = int("".join(filter(str.isdigit, worker.get("workerid", ""))) or 0)
        self._workers = worker.get("workercount", 1)
        self._stack = ExitStack()
        self._sampled: set[str] | None = None
        self._ready: dict[Case, list[Result]] = defaultdict(list)

    def close(self) -> None:
        self._stack.close()

    def results(
        self, case: Case, upcoming: Iterable[Case], selected: Iterable[Case]
    ) -> list[Result]:
        if self.options.devices and self._sampled is None:
            self._sampled = sample(list(map(CaseRef.of, selected)))
        if not self.options.devices:
            self._on_host(case)
        elif case not in self._ready:
            self._run(itertools.chain([case], (c for c in upcoming if c not in self._ready)))
        return self._ready.pop(case)

    @cached_property
    def _pool(self) -> DevicePool:
        return DevicePool(self.options, self._number, self._workers, self._stack)

    def _on_host(self, case: Case) -> None:
        if self._due(case, verdict.REFERENCE):
            judged = evaluate_on_reference(case, self.options.settings)
            self._note(case, judged.result, verdict.REFERENCE)

    def _run(self, upcoming: Iterable[Case]) -> None:
        targets, (cases, sized) = self._pool.take_turn(), itertools.tee(upcoming)
        tasks = (
            Task(CaseRef.of(each), (self._modes(each, targets[0].identity),)) for each in sized
        )
        batch = list(itertools.islice(cases, len(next(task_batches(tasks)))))
        exercises = {case: prepare(case, self.options.settings) for case in batch}
        for target in targets:
            due = [(case, mode) for case in batch for mode in self._due(case, target.identity)]
            work = [(exercises[case], mode) for case, mode in due]
            made = run_batch(work, target, self.options.settings)
            for (case, _), attempt in zip(due, made, strict=True):
                self._note(case, attempt.judge().result, target.identity)

    def _modes(self, case: Case, target: Identity) -> tuple[Mode, ...]:
        return modes_on(target, self.options.modes, is_sampled=case.id in (self._sampled or ()))

    def _due(self, case: Case, target: Identity) -> list[Mode]:
        """The modes that the baseline doesn't skip. The others get their results here."""
        self.targets[target.name], due = target, []
        for mode in self._modes(case, target):
            if rule := self.baseline.skip(case.id, target, mode):
                self._ready[case].append(CaseRef.of(case).skipped(target, mode, rule))
            else:
                due.append(mode)
        return due

    def _note(self, case: Case, result: Result, target: Identity) -> None:
        self._ready[case].append(self.baseline.marked(result, target))
