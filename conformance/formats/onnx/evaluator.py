"""Runs one node on ONNX's own evaluator, within our limits."""

import warnings
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import prod
from typing import Any

import numpy as np
from onnx import FunctionProto, NodeProto, ValueInfoProto, helper, numpy_helper, shape_inference
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun

from conformance import limits
from conformance.formats.onnx.nodes import (
    SOFTMAX_BY_AXIS,
    Opsets,
    find_all,
    integer_attribute,
    schema_of,
    type_message,
)
from conformance.formats.onnx.values import UnsupportedError, Value
from conformance.model import Array

LONGEST_PARAMETER = 128
"""Only a tensor this short can be a shape, or the like, that decides a result's size."""


class NonZero(OpRun):
    """Computes NonZero with a scalar taken as a vector, as nGraph and onnxruntime do."""

    def _run(self, x: Array) -> tuple[Array]:
        return (np.array(np.nonzero(np.atleast_1d(x)), np.int64),)


def evaluate(
    node: NodeProto, inputs: Mapping[str, Value], opsets: Opsets, functions: Sequence[FunctionProto]
) -> list[Any]:
    """Returns a result for each of the node's outputs. Raises UnsupportedError or LimitError."""
    names = list(filter(None, node.output))
    graph = helper.make_graph(
        [node],
        "node",
        [helper.make_value_info(name, type_message(value)) for name, value in inputs.items()],
        [ValueInfoProto(name=name) for name in names],
    )
    try:
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            evaluator = _limited()(graph, dict(opsets), _called(node, functions))
            results = evaluator.run(None, {name: value.data for name, value in inputs.items()})
    except limits.LimitError:
        raise
    except Exception as error:  # It raises whatever numpy does.
        cause = str(error.__cause__ or error).partition("\n")[0][:200]
        raise UnsupportedError(f"ONNX's evaluator can't compute it: {cause}") from None
    by_name = dict(zip(names, results, strict=True))
    return [by_name.get(name) for name in node.output]


def _called(node: NodeProto, functions: Sequence[FunctionProto]) -> list[Any]:
    """Returns the functions that a node calls, callees first, as the evaluator needs them."""
    left = {(each.domain, each.name): each for each in functions}
    ordered: list[FunctionProto] = []

    def visit(caller: NodeProto | FunctionProto) -> None:
        for inner in find_all(caller, NodeProto):
            if function := left.pop((inner.domain, inner.op_type), None):
                visit(function)
                ordered.append(function)

    if left:
        visit(node)
    return ordered


def _limited() -> type[ReferenceEvaluator]:
    """Returns an evaluator class that enforces our limits. Subgraphs share its count of runs."""
    runs = 0

    class Limited(ReferenceEvaluator):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options["new_ops"] = [NonZero]
            super().__init__(*arguments, **options)
            for step in self.rt_nodes_:
                if getattr(step, "seed", 0) is None:  # So every run draws the same numbers.
                    step.seed = zlib.crc32("".join(step.onnx_node.output).encode())
                step.run = partial(_run_step, step.run, step.onnx_node, self.opsets)

        def run(self, *arguments: Any, **options: Any) -> Any:
            nonlocal runs
            limits.LOOP_ITERATIONS.check(runs, "a loop")
            runs += 1
            return super().run(*arguments, **options)

    return Limited


def _run_step(run: Any, node: NodeProto, opsets: Opsets, *inputs: Any, **options: Any) -> Any:
    subject = f"the result of {node.op_type}"
    limits.CASE_BYTES.check(_result_bytes(node, inputs, opsets), subject)
    if node.op_type in ("Softmax", "LogSoftmax", "Hardmax") and opsets[""] < SOFTMAX_BY_AXIS:
        # The evaluator knows only the later meaning.
        axis = integer_attribute(node, "axis", 1)
        rows = inputs[0].reshape(prod(inputs[0].shape[:axis]), -1)
        later = ReferenceEvaluator(helper.make_node(node.op_type, ["x"], ["y"]))
        return [np.reshape(each, inputs[0].shape) for each in later.run(None, {"x": rows})]
    return run(*inputs, **options)


def _result_bytes(node: NodeProto, inputs: Sequence[Any], opsets: Opsets) -> int:
    """Predicts the size of a node's results, or returns 0 if ONNX can't infer their shapes."""
    values = {name: Value.of(data) for name, data in zip(node.input, inputs, strict=True) if name}
    with suppress(Exception):
        schema = schema_of(node, opsets)
        assert schema
        short = {
            name: numpy_helper.from_array(value.data)
            for name, value in values.items()
            if value.size <= LONGEST_PARAMETER and value.dtype != object
        }
        types = {name: type_message(value) for name, value in values.items()}
        inferred = shape_inference.infer_node_outputs(schema, node, types, short).values()
        return sum(
            prod(size.dim_value for size in each.tensor_type.shape.dim)
            * helper.tensor_dtype_to_np_dtype(each.tensor_type.elem_type).itemsize
            for each in inferred
        )
    return 0
