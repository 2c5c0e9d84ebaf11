"""Judges each layer on the device's own activations, so that bounds never pile up.

One run with every result exposed settles most layers. The others run again side by side, where no
driver can read an unrounded input, and those that still fail become cases of their own.
"""

from collections import ChainMap
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

import numpy as np

from conformance.check.judgement import Judgement, judge_segment
from conformance.check.search import Fault, FaultSearch
from conformance.check.segments import WINDOW, Segment, Values, alone
from conformance.check.whole_run import WholeRun, Yardstick
from conformance.check.yardstick import Grade, Nearness
from conformance.limits import LimitError
from conformance.model import Array
from conformance.ops import InvalidModelError
from conformance.results import Result

DEPTHS = (1, 2)
"""A layer that is wrong only in the model is run with its feeders over this many steps."""


class LayerJudge:
    """A LayerJudge has each layer's result on its own, and the grade of the error that it adds."""

    def __init__(self, search: FaultSearch, exposed: WholeRun, yardstick: Yardstick) -> None:
        self._search, self._graph, self._runner = search, search.graph, search.runner
        self._seen, self._yardstick = exposed.results, yardstick
        self._reference = self._graph.network.values
        usable = {n: it for n, it in exposed.results.items() if self._is_usable(n, it)}
        self.values: Values = ChainMap(usable, self._reference)  # type: ignore[arg-type]
        """The device's activations, with the reference's in place of any that aren't numbers."""
        self._spoiled = exposed.results.keys() - usable.keys()
        self.results: dict[int, Result] = {}
        self.grades: dict[int, Grade] = {}
        self.wrong_in_model: dict[int, Judgement] = {}
        """The layers that are right alone, and were wrong in the exposed run."""

    def judge_layers(self, dying: Collection[int]) -> None:
        """Judges every layer. Those in `dying` are of a partition that crashed, hung or failed."""
        doubtful, unseen = {}, []
        for position in sorted(self._graph.sent.difference(dying)):
            if not (judgement := self._in_model(alone(position))):
                unseen.append(position)
            elif judgement.fails or judgement.grade.nearness:
                doubtful[position] = judgement
            else:
                self._settle(position, judgement)
        self._judge_alone(doubtful, self.values, doubtful)
        self._judge_alone(unseen, self._reference, {})
        self._try_alone(sorted(dying), self._reference)
        self._look_closer([alone(at)._replace(is_sparse=True) for at in self.odd_float_layers()])
        for position in sorted(doubtful.keys() - self._search.faults.keys()):
            if doubtful[position].fails and (failure := self._unrounded_failure(alone(position))):
                self.wrong_in_model[position] = failure
        for depth in DEPTHS:
            segments = (self._graph.leading_to(at, depth) for at in self.wrong_in_model)
            self._search.try_segments((it for it in segments if it.layers[1:]), self.values)

    def judge_windows(self) -> None:
        """Runs short segments with their inner results hidden, as a driver fuses only those.

        Beside them, a layer of each kind runs alone, where it works on the caller's own buffers.
        Where hiding changes a segment's outputs, its layers run in pairs, whose bounds are tighter.
        """
        graph = self._graph
        first, second = (graph.windows(offset) for offset in (0, WINDOW // 2))
        changed = self._look_closer([*graph.one_of_each_kind(), *first])
        changed += self._look_closer([each for each in second if each not in first])
        pairs = (graph.leading_to(at, 1) for each in changed for at in each.layers[1:])
        self._look_closer(it for it in dict.fromkeys(pairs) if it.layers[1:] and it not in changed)

    def odd_float_layers(self) -> list[int]:
        """Returns the layers that add more error than correct drivers do, but haven't failed."""
        odd = (at for at, grade in self.grades.items() if grade.nearness)
        floats = (
            at
            for at in odd
            if any(self._reference[n].dtype.kind == "f" for n in self._graph.layers[at].reads)
        )
        return sorted(set(floats) - self._search.faults.keys())

    def first_wrong_in_model(self) -> int | None:
        """Returns the first layer that the exposed run shows to be wrong, unless a fault precedes.

        A driver may compute a layer from its feeders' inputs, so their error is allowed for too.
        """
        first_fault = min(self._search.faults, default=len(self._graph.layers))
        for position, failure in self.wrong_in_model.items():
            segment = self._graph.leading_to(position, max(DEPTHS))
            if position < first_fault and (
                failure.grade.nearness is Nearness.FAR or self._unrounded_failure(segment)
            ):
                return position
        return None

    def is_suspect(self, position: int) -> bool:
        """Whether the exposed run shows a layer to be wrong, or gives it one value throughout."""
        seen = (self._seen[it] for it in self._graph.layers[position].writes if it in self._seen)
        return position in self.wrong_in_model or any(np.unique(it).size == 1 for it in seen)

    def blame_in_model(self, position: int) -> None:
        """Blames a layer that no shorter segment shows wrong. Its partition may fail again."""
        segment = self._graph.partition_of(position)._replace(is_exposed=True)
        ((_, again),) = self._runner.trials(self._graph, [segment], self.values)
        judged = again.judged
        if not again.fails:
            name = f"{self._graph.names[position]}, in the model{segment.condition}"
            judged = self.wrong_in_model[position].judged.changed(id=name)
        self._search.faults[position] = Fault(segment, self._search.record(judged), again.fails)

    def _is_usable(self, name: str, values: Array) -> bool:
        right = self._reference.get(name, values)
        if right.shape != values.shape or values.dtype.kind != "f":
            return right.shape == values.shape
        return bool((np.isfinite(values) | ~np.isfinite(right)).all())

    def _in_model(self, segment: Segment, unrounded: Collection[str] = ()) -> Judgement | None:
        """Judges a segment by the exposed run, if that gave it numbers to work on."""
        graph = self._graph.graph(segment)
        outputs = [self._seen[it.name] for it in graph.output_operands if it.name in self._seen]
        is_spoiled = any(each.name in self._spoiled for each in graph.input_operands)
        if is_spoiled or len(outputs) < len(graph.outputs):
            return None
        return self._judge(segment, self.values, outputs, unrounded)

    def _judge(
        self,
        segment: Segment,
        values: Values,
        outputs: Sequence[Array],
        unrounded: Collection[str] = (),
    ) -> Judgement | None:
        with suppress(InvalidModelError, LimitError):
            case, identity = self._graph.case(segment, values), self._runner.target.identity
            if judgement := judge_segment(case, outputs, identity, unrounded):
                return judgement._replace(
                    judged=judgement.judged.changed(mode=self._runner.mode.value)
                )
        return None

    def _unrounded_failure(self, segment: Segment) -> Judgement | None:
        """Returns a failure in the exposed run that no reading of unrounded results explains."""
        graph, among = self._graph, set(self._graph.partition_of(segment.last).layers)
        reads = (name for at in segment.layers for name in graph.layers[at].reads)
        judgement = self._in_model(segment, {it for it in reads if graph.writers.get(it) in among})
        if not (judgement and judgement.fails):
            return None
        if judgement.is_by_yardstick:  # Only the bands of the whole model include such readings.
            name = judgement.grade.name
            if self._yardstick.grade(name, self._seen[name]).nearness is not Nearness.FAR:
                return None
        return judgement

    def _judge_alone(
        self, positions: Collection[int], values: Values, before: dict[int, Judgement]
    ) -> None:
        given = self._runner.outputs(self._graph, list(map(alone, positions)), values)
        unsettled = []
        for position in positions:
            outputs, judgement = given.get(alone(position)), None
            if outputs and position in before and self._is_as_seen(alone(position), outputs):
                judgement = before[position]
            elif outputs:
                judgement = self._judge(alone(position), values, outputs)
            if judgement and not judgement.fails:
                self._settle(position, judgement)
            else:
                unsettled.append(position)
        self._try_alone(unsettled, values)

    def _try_alone(self, positions: Iterable[int], values: Values) -> None:
        segments = list(map(alone, positions))
        for segment, judgement in self._runner.trials(self._graph, segments, values):
            if judgement.fails:
                self.grades[segment.last] = judgement.grade
                self._search.blame(segment, judgement, values)
            else:
                self._settle(segment.last, judgement)

    def _look_closer(self, segments: Iterable[Segment]) -> list[Segment]:
        """Runs segments side by side, and as cases those that then seem wrong or give nothing.

        Returns the blameless ones whose outputs aren't those of the exposed run.
        """
        due = list(filter(self._search.is_blameless, segments))
        given = self._runner.outputs(self._graph, due, self.values)
        changed = [
            each
            for each, outputs in given.items()
            if each.is_sparse or not self._is_as_seen(each, outputs, nearly=True)
        ]
        judged = ((each, self._judge(each, self.values, given[each])) for each in changed)
        doubtful = [each for each, judgement in judged if judgement and judgement.fails]
        self._search.try_segments(doubtful if given else due, self.values)
        return list(filter(self._search.is_blameless, changed))

    def _is_as_seen(
        self, segment: Segment, outputs: Sequence[Array], *, nearly: bool = False
    ) -> bool:
        """Whether outputs are those of the exposed run. `nearly` allows for one more rounding."""
        for operand, given in zip(self._graph.graph(segment).output_operands, outputs, strict=True):
            seen = self._seen.get(operand.name)
            if seen is None or seen.shape != given.shape:
                return False
            if seen.tobytes() != given.tobytes():
                gauge = self._graph.gauges[operand.name]
                is_float = operand.type.is_float
                allowed = gauge.floor * abs(seen).max() if is_float else gauge.slack
                if not (nearly and gauge.distance(seen, given).largest <= allowed < np.inf):
                    return False
        return True

    def _settle(self, position: int, judgement: Judgement) -> None:
        self.results[position] = self._search.record(judgement.judged)
        self.grades[position] = judgement.grade
