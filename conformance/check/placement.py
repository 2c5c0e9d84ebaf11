"""Decides which of a model's layers a target gets, and why each other one stays away from it.

The target is first given whole partitions. Only if it refuses one is it asked about fewer layers.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from conformance.check.segment_runner import SegmentRunner
from conformance.check.segments import LayerGraph, Segment, alone
from conformance.formats.errors import FormatError
from conformance.formats.network import Layer, Network
from conformance.judge import Verdict
from conformance.limits import LimitError
from conformance.ops import InvalidModelError
from conformance.runtimes.litert import LITERT

ON_CPU = {Verdict.SKIPPED, Verdict.UNSUPPORTED}
LEFT_IN_MODEL = "given the whole model, the back end leaves this node to the CPU"
DECLINED = "the accelerator declines it"


class Reason(NamedTuple):
    """A Reason says why a layer isn't sent. With a verdict of ON_CPU, an app doesn't send it."""

    verdict: Verdict
    message: str


class Placement:
    """A Placement has a reason for each layer that is `unsent`, by its position.

    `left` has the file's nodes that a LiteRT back end leaves to the CPU, if it tells that for a
    whole model. The layers in `own_nodes` are sent, but have no graph, and only run alone.
    """

    def __init__(
        self,
        network: Network,
        runner: SegmentRunner,
        left: Collection[int] | None,
        *,
        relaxed: bool,
    ) -> None:
        self._network, self._runner, self._relaxed = network, runner, relaxed
        self._is_litert = runner.target.identity.runtime is LITERT
        self._has_asked, self._cuts = False, set[int]()
        layers = dict(enumerate(network.layers))
        told = {at for at, each in layers.items() if left is not None and not each.is_inner}
        told -= {at for at, each in layers.items() if each.is_whole_composite}
        self._taken = {at for at in told if layers[at].position not in (left or ())}
        reasons = {
            at: Reason(Verdict.UNSUPPORTED, LEFT_IN_MODEL)
            if at in told - self._taken
            else self._reason(layer)
            for at, layer in layers.items()
        }
        self.unsent = {at: reason for at, reason in reasons.items() if reason}
        sent = {at: layer for at, layer in layers.items() if at not in self.unsent}
        self.own_nodes = {
            at: each.own_node for at, each in sent.items() if each.own_node and not each.graph
        }
        self.splits: list[Reason] = []
        """Says why the target refused a partition, each time that it takes all of its layers."""

    def graph(self) -> LayerGraph:
        sent = set(range(len(self._network.layers))) - self.unsent.keys() - self.own_nodes.keys()
        return LayerGraph(self._network, sent, self._cuts, relaxed=self._relaxed)

    def refused(self, partition: Segment, reason: Reason) -> None:
        """Changes the placement, after the target has refused a partition."""
        if not self._has_asked:
            self._has_asked = True
            self._ask(self.graph())
        elif len(partition.layers) == 1:
            self.keep_back(partition.last, reason)
        else:
            self._cuts.add(partition.layers[len(partition.layers) // 2])
            self.splits.append(reason)

    def keep_back(self, position: int, reason: Reason) -> None:
        self.unsent[position] = self.in_an_app(position, reason)

    def in_an_app(self, position: int, reason: Reason) -> Reason:
        """Marks a layer as not run, if it only seems to stay on the CPU."""
        verdict, message = reason.verdict, reason.message or DECLINED
        if verdict is Verdict.UNSUPPORTED and position in self._taken:
            message = f"the back end takes it in the whole model, but not alone: {message}"
        elif verdict is Verdict.UNSUPPORTED or (verdict is Verdict.SKIPPED and not self._is_litert):
            return Reason(verdict, message)
        return Reason(Verdict.NOT_RUN, message)

    def _ask(self, graph: LayerGraph) -> None:
        """Offers the layers of each kind side by side, and halves every group that is refused."""
        kinds = defaultdict(list)
        for position in sorted(graph.sent):
            kinds[graph.layers[position].kind].append(position)
        groups: list[Sequence[int]] = list(kinds.values())
        for group in groups:
            answer = self._runner.answer(graph, list(map(alone, group)), self._network.values)
            if answer.is_refusal and len(group) == 1:
                self.keep_back(group[0], Reason(answer.verdict, answer.message))
            elif answer.is_refusal:
                groups += [group[: len(group) // 2], group[len(group) // 2 :]]

    def _reason(self, layer: Layer) -> Reason | None:
        """Says what keeps a layer from the target, as far as that is known without asking."""
        if not self._is_litert or layer.is_control:
            verdict = Verdict.SKIPPED if layer.is_reached else Verdict.NOT_RUN
            reason = layer.unsupported_reason or layer.not_delegated_reason
            return (
                Reason(verdict, reason) if not layer.graph or layer.not_delegated_reason else None
            )
        if not layer.graph:
            return None if layer.own_node else Reason(Verdict.NOT_RUN, layer.unsupported_reason)
        from conformance.formats.tflite import model_bytes  # It needs an extra.

        try:
            model_bytes(self._network.case("layer", layer.graph))
        except FormatError as error:
            return Reason(Verdict.NOT_RUN, f"it can't be converted to TFLite: {error}")
        except (InvalidModelError, LimitError) as error:
            return Reason(Verdict.NOT_RUN, str(error))
        return None
