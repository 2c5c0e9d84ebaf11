"""Checks every call of a user's model on each target, and records that as a run."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from conformance.cases.naming import Names
from conformance.check.call_check import CallCheck
from conformance.check.calls import Call
from conformance.check.distance import Distance
from conformance.check.fallback import fallback_of
from conformance.check.latency import measure_latency
from conformance.check.model_file import ModelFile
from conformance.check.original import OriginalRuns
from conformance.check.outputs import MaxError
from conformance.check.placement import Placement
from conformance.check.segment_runner import SegmentRunner
from conformance.check.verdict import join, judge_call
from conformance.formats.errors import FormatError
from conformance.formats.network import OwnNode
from conformance.interrupts import interrupts_deferred
from conformance.reference.validation import RELAXED_LEVEL
from conformance.results import Result, ResultWithEvidence, Run
from conformance.results.model_records import MODEL_FILE, ModelResult, model_json
from conformance.results.writer import write_atomically
from conformance.runner import Interrupted, Progress, Recorder, RunOptions, new_header, record_run
from conformance.runtimes.litert import LITERT
from conformance.targets.protocol import Status, Target


class FirstFault(NamedTuple):
    """A FirstFault is a failure for experiments to begin with, or a node that no case can hold."""

    result: Result
    timeout: float
    own_node: OwnNode | None


class Check(NamedTuple):
    """A Check has each target's first fault, where a case or a node shows it."""

    run: Run
    first_faults: list[FirstFault]
    was_interrupted: bool


def check_model_file(
    model: ModelFile,
    targets: Sequence[Target],
    options: RunOptions,
    out: Path | None,
    progress: Progress | None = None,
    max_error: MaxError = MaxError(),  # noqa: B008 - it is immutable.
) -> Check:
    """Gives each target its verdict in turn. The options must name one mode."""
    identities = [target.identity for target in targets]
    model.network(model.calls[0], identities[0].feature_level)  # A bad model leaves no folder.
    header = new_header(
        identities, options, command="check", relaxed=model.relaxed, model=model.name
    )
    checks: list[_TargetCheck] = []
    try:
        with record_run(out, replace(header, is_unfinished=True), progress) as recorder:
            for target in targets:
                checks.append(
                    _TargetCheck(model, SegmentRunner(target, options), recorder, max_error)
                )
                try:
                    checks[-1].run()
                finally:  # What is known stands if Ctrl-C comes.
                    with interrupts_deferred():
                        results = [each.result() for each in checks if each.calls]
                        write_atomically(recorder.run.folder / MODEL_FILE, [model_json(results)])
        run, was_interrupted = recorder.run, False
    except Interrupted as interruption:
        run, was_interrupted = interruption.run, True
    return Check(run, [fault for each in checks if (fault := each.first_fault())], was_interrupted)


class _TargetCheck:
    """Checks one target. Of each call it keeps the result, and not the activations."""

    def __init__(
        self, model: ModelFile, runner: SegmentRunner, recorder: Recorder, max_error: MaxError
    ) -> None:
        self._model, self._runner = model, runner
        self._recorder, self._max_error = recorder, max_error
        self.calls: list[ModelResult] = []
        self._faults: dict[str, FirstFault] = {}
        self._ids: set[str] = set()
        self._names = Names()
        self._is_finished = False
        self._originals = OriginalRuns(model, runner.target)
        self._drifts: dict[str, Sequence[Distance]] = {}
        self._nodes_left: dict[str, Collection[int]] = {}

    def run(self) -> None:
        for call in self._model.calls:
            self._check(call)
        self._is_finished = True

    def result(self) -> ModelResult:
        joined = join(self.calls, is_finished=self._is_finished)
        return replace(joined, inputs=tuple(self._model.describe_inputs()))

    def first_fault(self) -> FirstFault | None:
        result = self.result() if self.calls else None
        layer = result and result.layer(result.first_wrong_layer)
        return self._faults.get(layer.result) if layer else None

    def _check(self, call: Call) -> None:
        model, runner, identity = self._model, self._runner, self._runner.target.identity
        network, notes = model.network(call, identity.feature_level), []
        self._recorder.expected += len(network.layers)
        # Android 8.1 has no relaxed mode, and apps go on without it.
        relaxed = model.relaxed and (identity.runtime_level or RELAXED_LEVEL) >= RELAXED_LEVEL
        original, left, timeout = None, None, runner.timeout(len(network.layers))
        if identity.runtime is LITERT:
            original = self._originals.outcome(call, timeout)
            if original and original.nodes_left is not None:
                self._nodes_left[call.signature] = original.nodes_left
            try:
                left = self._nodes_left.get(call.signature)
                left = model.nodes_left(runner.target, call, timeout) if left is None else left
            except FormatError as error:
                original = None if original and original.status is Status.DECLINED else original
                notes.append(
                    f"LiteRT doesn't load the whole file, so its layers are offered apart: {error}"
                )
        placement = Placement(network, runner, left, relaxed=relaxed)
        record, drift = partial(self._record, call=call), self._drifts.get(call.signature, ())
        control = partial(self._originals.on_cpu, call, timeout)
        check, fallbacks = CallCheck(placement, runner, record, original, drift, control), []
        try:
            check.run()
            if model.signature(call).is_stateful and not (check.unexplained or check.off_on_cpu):
                self._drifts[call.signature] = check.drift
            if not call.number:
                fallbacks.append(fallback_of(call, check, measure_latency(model, call, check)))
        finally:
            result = judge_call(check, call, self._max_error)
            self.calls.append(
                replace(result, notes=(*notes, *result.notes), fallbacks=tuple(fallbacks))
            )
            for position, (segment, failure, is_repeatable) in check.search.faults.items():
                if (node := placement.own_nodes.get(position)) or is_repeatable:
                    timeout = runner.timeout(len(segment.layers))
                    self._faults[failure.id] = FirstFault(failure, timeout, node)

    def _record(self, judged: ResultWithEvidence, call: Call) -> Result:
        """Stores a result. An id that an earlier call has taken gets this call's label."""
        name = judged.result.id
        if name in self._ids and call.label:
            name = f"{name}, in {call.label}"
        self._ids.add(name := self._names.unique(name))
        self._recorder.expected = max(self._recorder.expected, self._recorder.counts.total() + 1)
        return self._recorder.add(judged.changed(id=name))
