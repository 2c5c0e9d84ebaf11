"""Finds the quantized operator that a float one stands for, between its (De)QuantizeLinear nodes.

Runtimes hand such a group to NNAPI as one quantized operation, so that is what needs checking.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from onnx import NodeProto, helper

from conformance.formats.onnx import nodes
from conformance.formats.onnx.values import FLOAT32, Value

TWINS = {
    "Add": ("com.microsoft", "QLinearAdd"),
    "Conv": ("", "QLinearConv"),
    "Gemm": ("com.microsoft", "QGemm"),
    "MatMul": ("", "QLinearMatMul"),
    "Mul": ("com.microsoft", "QLinearMul"),
}


class Groups:
    """`known` grows as the model is walked."""

    def __init__(
        self, steps: Sequence[NodeProto], outputs: Sequence[str], known: Mapping[str, Value]
    ) -> None:
        self._known = known
        self._outputs = set(outputs)
        self._writers = {name: node for node in steps for name in node.output}
        self._readers = defaultdict(list)
        for node in steps:
            for name in nodes.reads(node):
                self._readers[name].append(node)

    def twin(self, node: NodeProto) -> NodeProto | None:
        """It reads the quantized tensors, and writes what the QuantizeLinear after it would."""
        if (
            nodes.kind_of(node) not in TWINS
            or len(node.output) != 1
            or node.output[0] in self._outputs
        ):
            return None
        before = [self._writers.get(name, NodeProto()) for name in node.input if name]
        after, *others = self._readers[node.output[0]]
        if others or len(before) < 2 or not self._is_plain(after, "QuantizeLinear", node.output[0]):
            return None
        if not all(self._is_plain(each, "DequantizeLinear") for each in before):
            return None
        a, b, *biases = before
        if not (len(after.input) == 3 and after.input[2] and self._scales_fit(node, a, b, biases)):
            return None
        factors = [name for each in (a, b) for name in (*each.input, "")[:3]]
        bias, result = [each.input[0] for each in biases], after.input[1:]
        rest = [*(bias or [""]), *result] if node.op_type == "Gemm" else [*result, *bias]
        domain, kind = TWINS[node.op_type]
        twin = helper.make_node(kind, [*factors, *rest], after.output, domain=domain)
        twin.attribute.extend(it for it in node.attribute if (it.name, it.f) != ("beta", 1))
        return twin

    def _is_plain(self, node: NodeProto, kind: str, pending: str = "") -> bool:
        return (
            nodes.kind_of(node) == kind
            and len(node.input) > 1
            and all(each.name in ("axis", "saturate") for each in node.attribute)
            and (node.input[0] == pending or node.input[0] in self._known)
            and all(
                name in self._known and self._known[name].is_constant
                for name in node.input[1:]
                if name
            )
            and self._known[node.input[1]].dtype == FLOAT32
        )

    def _scales_fit(
        self, node: NodeProto, a: NodeProto, b: NodeProto, biases: Sequence[NodeProto]
    ) -> bool:
        """Several must lie along the output's channels, and a bias's must be their product."""
        a_scale, b_scales = (self._known[each.input[1]].data.ravel() for each in (a, b))
        if a_scale.size != 1:
            return False
        is_first = node.op_type == "Conv" or nodes.integer_attribute(node, "transB", 0)
        rank = self._known[b.input[0]].rank
        if b_scales.size > 1 and nodes.integer_attribute(b, "axis", 1) not in (
            (0, -rank) if is_first else (-1, rank - 1)
        ):
            return False
        for bias in biases:
            stored, scales, *zero_points = (self._known[name].data for name in bias.input if name)
            if (
                stored.dtype != np.int32
                or stored.ndim != 1
                or np.any(zero_points)
                or scales.size != b_scales.size
            ):
                return False
            if not np.allclose(scales.ravel(), a_scale * b_scales, rtol=1e-6, atol=0):
                return False
        return True
