"""Runs cases for pytest's items, a batch ahead of the one that asks."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import Any

from conformance.cases import Case
from conformance.pytest_plugin.pool import Pool
from conformance.results import Result
from conformance.results.baseline import load_baseline
from conformance.runner import RunOptions, verdicts
from conformance.runner.answers import answer
from conformance.runner.exercises import prepare
from conformance.runner.planning import Task, batches, modes_on, sample
from conformance.runner.suite import Entry
from conformance.runner.trying import attempts
from conformance.targets.protocol import Identity, Mode


class Bench:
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
            self._sampled = sample(list(map(Entry.of, selected)))
        if not self.options.devices:
            self._on_host(case)
        elif case not in self._ready:
            self._run(itertools.chain([case], (c for c in upcoming if c not in self._ready)))
        return self._ready.pop(case)

    @cached_property
    def _pool(self) -> Pool:
        return Pool(self.options, self._number, self._workers, self._stack)

    def _on_host(self, case: Case) -> None:
        if self._due(case, verdicts.REFERENCE):
            answered = answer(self._overridden(case), self.options.timeout, for_target=False)
            self._note(case, verdicts.judge_reference(answered).result, verdicts.REFERENCE)

    def _run(self, upcoming: Iterable[Case]) -> None:
        targets, (cases, sized) = self._pool.take_turn(), itertools.tee(upcoming)
        tasks = (Task(Entry.of(each), (self._modes(each, targets[0].identity),)) for each in sized)
        batch = list(itertools.islice(cases, len(next(batches(tasks)))))
        timeout = self.options.reference_timeout
        exercises = {case: prepare(self._overridden(case), timeout) for case in batch}
        for target in targets:
            due = [(case, mode) for case in batch for mode in self._due(case, target.identity)]
            work = [(exercises[case], mode) for case, mode in due]
            made = attempts(work, target, self.options.timeout)
            for (case, _), attempt in zip(due, made, strict=True):
                self._note(case, attempt.judged().result, target.identity)

    def _overridden(self, case: Case) -> Case:
        return replace(case, tolerance=self.options.tolerance or case.tolerance)

    def _modes(self, case: Case, target: Identity) -> tuple[Mode, ...]:
        return modes_on(target, self.options.modes, is_sampled=case.id in (self._sampled or ()))

    def _due(self, case: Case, target: Identity) -> list[Mode]:
        """The modes that the baseline doesn't skip. The others get their results here."""
        self.targets[target.name], due = target, []
        for mode in self._modes(case, target):
            if rule := self.baseline.skip(case.id, target, mode):
                self._ready[case].append(verdicts.skipped(Entry.of(case), target, mode, rule))
            else:
                due.append(mode)
        return due

    def _note(self, case: Case, result: Result, target: Identity) -> None:
        self._ready[case].append(self.baseline.marked(result, target))
