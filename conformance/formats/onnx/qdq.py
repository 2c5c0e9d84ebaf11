"""Fuses a float operator between DequantizeLinear and QuantizeLinear into a quantized one.

Runtimes hand such a QDQ group to NNAPI as one quantized operation, so that is what to check.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from onnx import NodeProto, helper

from conformance.formats.onnx import nodes
from conformance.formats.onnx.values import FLOAT32, Value

QUANTIZED_OPERATORS = {
    "Add": ("com.microsoft", "QLinearAdd"),
    "Conv": ("", "QLinearConv"),
    "Gemm": ("com.microsoft", "QGemm"),
    "MatMul": ("", "QLinearMatMul"),
    "Mul": ("com.microsoft", "QLinearMul"),
}


class QdqGroups:
    """Finds the QDQ groups among a model's nodes. The caller adds to `known` as it runs them."""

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

    def fused(self, node: NodeProto) -> NodeProto | None:
        """Returns the quantized node that replaces this node's group, if it has one."""
        has_inner_result = len(node.output) == 1 and node.output[0] not in self._outputs
        if nodes.kind_of(node) not in QUANTIZED_OPERATORS or not has_inner_result:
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
        domain, kind = QUANTIZED_OPERATORS[node.op_type]
        fused = helper.make_node(kind, [*factors, *rest], after.output, domain=domain)
        fused.attribute.extend(it for it in node.attribute if (it.name, it.f) != ("beta", 1))
        return fused

    def _is_plain(self, node: NodeProto, kind: str, pending: str = "") -> bool:
        """Whether the node is of this kind, with a constant float32 scale and usual options."""
        parameters = [self._known.get(name) for name in node.input[1:] if name]
        return (
            nodes.kind_of(node) == kind
            and len(node.input) > 1
            and all(each.name in ("axis", "saturate") for each in node.attribute)
            and (node.input[0] == pending or node.input[0] in self._known)
            and all(each and each.is_constant for each in parameters)
            and self._known[node.input[1]].dtype == FLOAT32
        )

    def _scales_fit(
        self, node: NodeProto, a: NodeProto, b: NodeProto, biases: Sequence[NodeProto]
    ) -> bool:
        """Whether per-channel scales follow the output's channels, and the bias's are products."""
        a_scale, b_scales = (self._known[each.input[1]].data.ravel() for each in (a, b))
        if a_scale.size != 1:
            return False
        is_first = node.op_type == "Conv" or nodes.integer_attribute(node, "transB", 0)
        rank = self._known[b.input[0]].rank
        channel_axes = (0, -rank) if is_first else (-1, rank - 1)
        if b_scales.size > 1 and nodes.integer_attribute(b, "axis", 1) not in channel_axes:
            return False
        for bias in biases:
            stored, scales, *zero_points = (self._known[name].data for name in bias.input if name)
            is_int32_vector = stored.dtype == np.int32 and stored.ndim == 1
            if not is_int32_vector or np.any(zero_points) or scales.size != b_scales.size:
                return False
            if not np.allclose(scales.ravel(), a_scale * b_scales, rtol=1e-6, atol=0):
                return False
        return True
