"""Gathers the evidence on one call of a model on one target.

A correct model with one partition is compiled as an app would, with every result exposed, as two
tilings of short segments, and without an end that hides errors. More follows only on a doubt.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile

import numpy as np

from conformance.check.distance import Distance
from conformance.check.layers import LayerJudge
from conformance.check.outputs import BROKEN, output_grades
from conformance.check.own_nodes import check_own_node
from conformance.check.placement import ON_CPU, Placement, Reason
from conformance.check.search import Fault, FaultSearch, Record
from conformance.check.segment_runner import Answer, SegmentRunner
from conformance.check.segments import Segment, Values, alone
from conformance.check.whole_run import WholeRun, Yardstick, run_whole
from conformance.check.yardstick import Grade, Nearness, worst
from conformance.judge import Verdict
from conformance.model import Array
from conformance.results import Result, Symptom
from conformance.targets.protocol import Outcome, Status

WHOLE_MODEL = "the whole model"
NOTABLE = 0.01
"""An output that isn't near needs an explanation from this relative error on."""
DEATHS = {
    Status.FAILED: Verdict.ERROR,
    Status.CRASHED: Verdict.CRASH,
    Status.TIMED_OUT: Verdict.TIMEOUT,
}


class _Refused(Exception):
    """The target has refused a partition, so the model starts again with another placement."""


class CallCheck:
    """A CallCheck holds what is known of one call. It can be read wherever `run` stops.

    `original` is the outcome of the user's own file, where the target can run that. `drift`
    has each output's worst error in the earlier calls whose state that run has carried on.
    `control` runs the file on the CPU alone.
    """

    def __init__(
        self,
        placement: Placement,
        runner: SegmentRunner,
        record: Record,
        original: Outcome | None,
        drift: Sequence[Distance] = (),
        control: Callable[[], Outcome | None] = lambda: None,
    ) -> None:
        self.placement, self.runner, self.original = placement, runner, original
        self.graph = placement.graph()
        self._drift = dict(zip(self.graph.network.outputs, drift, strict=False))
        self.search = FaultSearch(self.graph, runner, record)
        self.results: dict[int, Result] = {}
        """The results of the layers that aren't sent as graphs."""
        self.app = self.exposed = WholeRun({}, self.graph.network.values)
        self.yardstick: Yardstick | None = None
        self.layers: LayerJudge | None = None
        self.whole_failure: Result | None = None
        """A failure of the model that no layer can be blamed for."""
        self.only_exposed: int | None = None
        """The first layer that is wrong when results are exposed, if the model itself is spared."""
        self.unexplained: Grade | None = None
        """An output that is well off, although it isn't when every result is exposed."""
        self.off_on_cpu: list[Grade] = []
        """The file's outputs that are far off, and are no nearer without the target."""
        self.is_finished = False
        self._record, self._control = record, control
        self._answers: dict[Segment, Answer] = {}

    def run(self) -> None:
        self._run_as_app()
        for position, (verdict, message) in sorted(self.placement.unsent.items()):
            name = self.graph.names[position]
            self.results[position] = self._record(self.runner.result(name, verdict, message))
        self._run_own_nodes()
        if self.graph.sent or any(each.executed for each in self.results.values()):
            self.yardstick = yardstick = Yardstick(self.graph)
            dying = [each for each in self.graph.partitions if not self._answers[each].outputs]
            self.exposed = run_whole(self.graph, self._compute_exposed)
            self.layers = layers = LayerJudge(self.search, self.exposed, yardstick)
            layers.judge_layers({at for each in dying for at in each.layers})
            layers.judge_windows()
            self._search_partitions(yardstick, layers)
            self._judge_outputs(yardstick, layers)
        self.is_finished = True

    @property
    def outputs(self) -> Values:
        """The results that an app would get, which hold the model's outputs."""
        if self.original and self.original.status is Status.COMPUTED:
            return dict(zip(self.graph.network.outputs, self.original.outputs, strict=True))
        is_cut = not self.graph.sent.isdisjoint(self.app.replaced)
        return {} if is_cut else self.app.results

    @property
    def drift(self) -> list[Distance]:
        """Each output's worst error in the user's own file, up to and including this call."""
        network, given = self.graph.network, self.original.outputs if self.original else ()
        return [
            max(
                self._drift.get(name, Distance()),
                self.graph.gauges[name].distance(network.values[name], value),
            )
            for name, value in zip(network.outputs, given, strict=False)
        ]

    @property
    def can_be_timed(self) -> bool:
        """Whether the target takes some of the model, and has computed all that it takes."""
        has_died = self.original and self.original.status in (*DEATHS, Status.LOST)
        return bool(self.is_finished and self.yardstick and self.outputs and not has_died)

    @property
    def layer_results(self) -> Mapping[int, Result]:
        """Each layer's result, or the failure that it is blamed for."""
        faults = {at: fault.result for at, fault in self.search.faults.items()}
        return self.results | (self.layers.results if self.layers else {}) | faults

    def _run_as_app(self) -> None:
        def compute(partition: Segment, values: Values) -> Values:
            results = self._compute(partition, values)
            if (answer := self._answers[partition]).is_refusal:
                self.placement.refused(partition, Reason(answer.verdict, answer.message))
                raise _Refused
            return results

        while True:
            try:
                self.app = run_whole(self.graph, compute)
                return
            except _Refused:
                self.graph = self.search.graph = self.placement.graph()
                kept = takewhile(self._has_answer, self.graph.partitions)  # Their inputs stand.
                self._answers = {each: self._answers[each] for each in kept}

    def _has_answer(self, partition: Segment) -> bool:
        """Whether it has run already, and had to hand on as many results then."""
        count = len(self._answers.get(partition, Answer()).outputs)
        return count == len(self.graph.graph(partition).outputs)

    def _compute(self, segment: Segment, values: Values) -> Values:
        if segment not in self._answers:
            self._answers[segment] = self.runner.answer(self.graph, [segment], values)
        return self._named(segment, self._answers[segment].outputs)

    def _compute_exposed(self, partition: Segment, values: Values) -> Values:
        """Runs a partition with every result exposed, unless the app's run died or showed all."""
        exposed, outputs = partition._replace(is_exposed=True), self._answers[partition].outputs
        reads = (operand.name for operand in self.graph.graph(exposed).input_operands)
        is_alike = all(np.array_equal(values[name], self.app.values[name]) for name in reads)
        if not outputs or (is_alike and self.graph.hides_nothing(partition)):
            return self._named(partition, outputs)
        return self._compute(exposed, values)

    def _named(self, segment: Segment, outputs: Sequence[Array]) -> Values:
        names = (operand.name for operand in self.graph.graph(segment).output_operands)
        return dict(zip(names, outputs, strict=False))

    def _run_own_nodes(self) -> None:
        """Runs each layer that has no graph as the file's own node.

        A composite that the target doesn't take whole gets no result: an app runs its parts.
        """
        graph, runner = self.graph, self.runner
        for position, node in self.placement.own_nodes.items():
            layer, where = graph.layers[position], (runner.target, runner.timeout(1), runner.mode)
            judged = check_own_node(
                node, graph.names[position], layer.kind, *where, relaxed=graph.relaxed
            )
            verdict, message = judged.result.verdict, judged.result.message
            if verdict in ON_CPU and layer.is_whole_composite:
                continue
            if verdict in ON_CPU:
                judged = judged.changed(
                    **self.placement.in_an_app(position, Reason(verdict, message))._asdict()
                )
            self.results[position] = result = self._record(judged)
            if verdict.fails:
                self.search.faults[position] = Fault(alone(position), result, is_repeatable=False)

    def _search_partitions(self, yardstick: Yardstick, layers: LayerJudge) -> None:
        """Looks for what the layers' results leave unexplained, in each partition in turn."""
        search = self.search
        for partition in self.graph.partitions:
            if trouble := search.is_blameless(partition) and self._trouble(partition, yardstick):
                if self._answers[partition].outputs:
                    search.try_segments(map(alone, partition.layers), layers.values)
                search.try_segments([partition] * bool(partition.layers[1:]), self.app.values)
                if trouble.verdict.fails and search.is_blameless(partition):
                    message = f"{trouble.message}. It didn't come again"
                    self._fail(partition, Verdict.UNSTABLE, message, Symptom.REPEAT)
            for segment in filter(None, (self.graph.trunk(partition), partition)):
                if not search.faults and self._is_worse_hidden(segment, yardstick):
                    search.try_segments([segment], self.app.values)
        if (first := layers.first_wrong_in_model()) is not None:
            self._search_from(first, yardstick, layers)

    def _search_from(self, first: int, yardstick: Yardstick, layers: LayerJudge) -> None:
        """Finds whom to blame for a layer that is wrong only in the exposed run.

        If the partition's end is wrong too, the fault may lie with any output of a long model.
        """
        search, partition = self.search, self.graph.partition_of(first)
        start = Segment(tuple(at for at in partition.layers if at <= first))
        ends_wrong = layers.is_suspect(partition.last)
        search.try_segments([start, partition][: 1 + ends_wrong], self.app.values)
        if search.is_blameless(partition) and self._is_spared(first, yardstick):
            self.only_exposed = first
            return
        search.try_segments([partition._replace(is_exposed=True)] * ends_wrong, self.app.values)
        if search.is_blameless(partition):
            layers.blame_in_model(first)

    def _is_spared(self, position: int, yardstick: Yardstick) -> bool:
        """Whether a layer's error comes of exposing it, and so can't reach an app.

        The partition must end well. Exposed, it then either doesn't, or the readers of the wrong
        result show that they got the right one, as after a fusion that forgets to write it.
        """
        graph, partition = self.graph, self.graph.partition_of(position)
        ends = {
            name: given
            for segment in filter(None, (graph.trunk(partition), partition))
            for name, given in self._compute(segment, self.app.values).items()
        }
        hidden = yardstick.grades(ends).values()
        if not hidden or any(it.nearness or it.distance.excess > BROKEN for it in hidden):
            return False
        off = {it.name for it in yardstick.grades(self.exposed.results).values() if it.nearness}
        layers_off = {graph.writers[name] for name in off}
        readers = {at for at in partition.layers if position in graph.feeders[at]}
        is_unread = position in layers_off and bool(readers) and readers.isdisjoint(layers_off)
        return is_unread or not off.isdisjoint(ends)

    def _is_worse_hidden(self, segment: Segment, yardstick: Yardstick) -> bool:
        """Whether a segment ends far off in a way that it doesn't with its results exposed."""
        for name, given in self._compute(segment, self.app.values).items():
            seen = self.exposed.results.get(name)
            is_as_seen = seen is not None and seen.tobytes() == given.tobytes()
            if yardstick.grade(name, given).nearness and not is_as_seen:
                return True
        return False

    def _trouble(self, partition: Segment, yardstick: Yardstick) -> Reason | None:
        """Says what went amiss with a partition's executions, apart from their first values."""
        for segment in (partition, partition._replace(is_exposed=True)):
            answer = self._answers.get(segment, Answer())
            if not answer.outputs and segment.is_exposed:  # A driver needn't cope with that.
                continue
            if answer.message or not answer.outputs:
                return Reason(answer.verdict, answer.message)
            first, second = (self._named(segment, it) for it in (answer.outputs, answer.rerun))
            change = worst(yardstick.grade(name, second[name], first[name]) for name in second)
            if change.nearness:
                verdict = Verdict.UNSTABLE if change.nearness is Nearness.FAR else Verdict.PASS
                return Reason(verdict, f"the same inputs gave two answers for {change.name}")
        return None

    def _judge_outputs(self, yardstick: Yardstick, layers: LayerJudge) -> None:
        """Blames the driver for outputs far outside the yardstick, unless its layers explain them.

        They do if each adds no more error than a correct one, and the model only magnifies that.
        """
        if self.search.faults or self.whole_failure:
            return
        whole = Segment(tuple(sorted(self.graph.sent)))
        if self.original and (verdict := DEATHS.get(self.original.status)):
            message = f"the file itself fails to {self.original.stage}: {self.original.message}"
            symptom = Symptom.FAILED if verdict is Verdict.ERROR else Symptom.DIED
            self._fail(whole, verdict, message, symptom)
            return
        # In the file, an undecided node adds an error for which there is no yardstick.
        is_open = any(each.verdict is Verdict.INCONCLUSIVE for each in self.results.values())
        given = [] if is_open else output_grades(self.graph, yardstick, self.outputs)
        grades = [yardstick.allowing(it, self._drift.get(it.name, Distance())) for it in given]
        self.off_on_cpu = self._shared_by_cpu(grades, yardstick)
        grades += output_grades(self.graph, yardstick, self.app.results)
        far = worst(it for it in grades if not any(it is each for each in self.off_on_cpu))
        self.unexplained = next((it for it in grades if self._is_unexplained(it, yardstick)), None)
        if far.nearness is not Nearness.FAR:
            return
        message = f"no layer is beyond its bounds, but the output {far.name} {far}"
        seen = self.exposed.results.get(far.name)
        if seen is None or not yardstick.grade(far.name, seen).nearness:
            self._fail(whole, Verdict.MISMATCH, message, Symptom.WRONG_OUTPUT)
        elif odd := [at for at, grade in sorted(layers.grades.items()) if grade.nearness]:
            message += f", and this layer's own result {layers.grades[odd[0]]}"
            self._fail(alone(odd[0]), Verdict.IMPRECISE, message, Symptom.WRONG_OUTPUT)

    def _shared_by_cpu(self, grades: Sequence[Grade], yardstick: Yardstick) -> list[Grade]:
        """Returns those of the file's errors that one of LiteRT's own kernels may cause."""
        grades = [each for each in grades if each.nearness is Nearness.FAR]
        control = self._control() if grades and self.original else None
        theirs = dict(
            zip(self.graph.network.outputs, control.outputs if control else (), strict=False)
        )
        return [
            each
            for each in grades
            if each.name in theirs
            and yardstick.grade(each.name, theirs[each.name]).distance.excess
            >= each.distance.excess / 2
        ]

    def _is_unexplained(self, grade: Grade, yardstick: Yardstick) -> bool:
        """Whether an output is off by much more than the layers that were judged account for."""
        least = BROKEN if self.graph.gauges[grade.name].follows_decision else NOTABLE
        if not grade.nearness or grade.distance.excess <= least or grade.band.may_overflow:
            return False
        seen = self.exposed.results.get(grade.name)
        exposed = Distance() if seen is None else yardstick.grade(grade.name, seen).distance
        return exposed.excess < grade.distance.excess / 2

    def _fail(self, segment: Segment, verdict: Verdict, message: str, symptom: Symptom) -> None:
        """Records a failure that no case repeats. It blames a layer only if it names just one."""
        graph, is_layer = self.graph, len(segment.layers) == 1
        is_whole = len(segment.layers) == len(graph.sent) and not is_layer
        name = WHOLE_MODEL if is_whole else f"{graph.name(segment)}, in {WHOLE_MODEL}"
        operations = {it.name for at in segment.layers for it in graph.graphs[at].operations}
        details = {
            "ops": tuple(sorted(operations)) or ("CUSTOM",),
            "executed": True,
            "symptom": symptom,
        }
        result = self._record(
            self.runner.result(name, verdict, message).changed(cts_verdict=None, **details)
        )
        if is_layer:
            self.search.faults[segment.last] = Fault(segment, result, is_repeatable=False)
        else:
            self.whole_failure = self.whole_failure or result
