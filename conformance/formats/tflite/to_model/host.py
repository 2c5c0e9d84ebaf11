"""Computes the nodes of a TFLite model that have no graph, mostly on LiteRT's CPU."""

import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from conformance.formats.errors import as_format_error
from conformance.formats.network import HostNode, OwnNode
from conformance.formats.tflite.flatbuffer import Node, Subgraph, Tensor
from conformance.formats.tflite.operands import as_stored, to_tflite_data
from conformance.formats.tflite.to_model.converter import unknown_part
from conformance.formats.tflite.to_model.inputs import current_state
from conformance.formats.tflite.to_model.own_node import run_alone
from conformance.litert_process.client import LiteRtProcess, ProcessDiedError, RefusedError
from conformance.model import Array

TIMEOUT = 60
"""The seconds that one node may take."""
SHAPE_QUERIES: Mapping[str, Callable[[Array], object]] = {"SHAPE": np.shape, "RANK": np.ndim}


class Computed(NamedTuple):
    """Computed holds a node's results, with what computes them again from other inputs."""

    results: Sequence[Array]
    again: Callable[[Sequence[Array]], Sequence[Array]]
    own_node: OwnNode | None = None


class Host:
    """A Host runs single nodes of one model. Its LiteRT starts when it is first needed."""

    def __init__(self, subgraphs: Sequence[Subgraph], tensors: list[Tensor], level: int) -> None:
        self.weight_nodes: dict[int, Node] = {}
        """The DEQUANTIZE that gives each tensor of weights, which goes wherever its reader goes."""
        self.worker = LiteRtProcess()
        weakref.finalize(self, self.worker.__exit__)
        self._subgraphs, self._tensors, self._level = subgraphs, tensors, level

    def copied(self, node: Node, inputs: Mapping[int, Array]) -> Computed:
        """Computes a node whose outputs are its last inputs."""
        sources = node.inputs[len(node.inputs) - len(node.outputs) :]
        constants = {i: it for i in sources if (it := self._tensors[i].value) is not None}

        def copy(values: Sequence[Array]) -> list[Array]:
            known = constants | dict(zip(inputs, values, strict=True))
            return [known[index] for index in sources]

        return Computed(copy(list(inputs.values())), copy)

    def shape_query(self, node: Node, inputs: Mapping[int, Array]) -> Computed:
        """Computes SHAPE or RANK, which spares starting LiteRT."""
        dtype = self._tensors[node.outputs[0]].dtype

        def answer(values: Sequence[Array]) -> list[Array]:
            return [np.array(SHAPE_QUERIES[node.kind](values[0]), dtype)]

        return Computed(answer(list(inputs.values())), answer)

    def on_litert(self, node: Node, inputs: Mapping[int, Array]) -> Computed:
        """Runs a node as the file has it. Raises RefusedError or ProcessDiedError."""
        states = self._states(node)
        own = self._alone(node, {**inputs, **states}, node.outputs)

        def again(values: Sequence[Array]) -> list[Array]:
            self.worker.load(own.content, own.back_end, TIMEOUT)
            return self.worker.run([*values, *states.values()], TIMEOUT)

        return Computed(own.outputs, again, own)

    def states_after(self, node: Node, inputs: Mapping[int, Array]) -> dict[int, Array]:
        """Returns what a node leaves in its variable tensors, or raises as `on_litert` does."""
        states = self._states(node)
        own = self._alone(node, {**inputs, **states}, (*states, *node.outputs))
        return dict(zip(states, own.outputs, strict=False))

    def host_node(self, node: Node, inputs: Mapping[int, Array], computed: Computed) -> HostNode:
        """Returns a computed node in the terms of a Network."""
        sources = [(self._tensors[index], value.shape) for index, value in inputs.items()]
        targets = [self._tensors[index] for index in node.outputs]

        def run(values: Mapping[str, Array]) -> dict[str, Array]:
            given = [to_tflite_data(each, values[each.name], shape) for each, shape in sources]
            with as_format_error(RefusedError, ProcessDiedError, ValueError):
                pairs = zip(targets, computed.again(given), strict=True)
            return {each.name: as_stored(each, value, self._level) for each, value in pairs}

        return HostNode([each.name for each, _ in sources], [each.name for each in targets], run)

    def _states(self, node: Node) -> dict[int, Array]:
        tensors = ((index, self._tensors[index]) for index in node.given)
        return {i: current_state(it) for i, it in tensors if it.is_variable and it.value is None}

    def _alone(self, node: Node, inputs: Mapping[int, Array], outputs: Sequence[int]) -> OwnNode:
        if unknown := unknown_part(node, self._tensors):
            raise RefusedError(unknown)
        before = [self.weight_nodes[i] for i in dict.fromkeys(node.given) if i in self.weight_nodes]
        alone = Subgraph("main", self._tensors, [*before, node], tuple(inputs), tuple(outputs))
        return run_alone(alone, self._subgraphs, list(inputs.values()), self.worker, TIMEOUT)
