"""Converts an ONNX node to NNAPI: by folding it, by its rule, or by inlining its function."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from onnx import FunctionProto, NodeProto

from conformance import limits
from conformance.formats.onnx import nodes
from conformance.formats.onnx.builder import NodeBuilder
from conformance.formats.onnx.evaluator import evaluate
from conformance.formats.onnx.nodes import Opsets, attribute_value, domain_of, kind_of
from conformance.formats.onnx.rules import RULES, apply_rule
from conformance.formats.onnx.values import UnsupportedError, Value
from conformance.ops import InvalidModelError

RANDOM = {
    *("RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"),
    *("Bernoulli", "Multinomial", "Dropout"),
}
"""These operators are never folded, since constant inputs don't make their results constant."""


class NodeConverter:
    """Converts one node of the model, and any nodes inside it, into one builder."""

    def __init__(self, builder: NodeBuilder, functions: Sequence[FunctionProto]) -> None:
        self._builder = builder
        self._functions = functions
        self._depth = 0
        self._calls = 0

    def results(
        self, node: NodeProto, scope: Mapping[str, Value], opsets: Opsets, needed: Collection[str]
    ) -> dict[str, Value]:
        """Returns the node's needed outputs. Raises UnsupportedError or LimitError."""
        with _as_unsupported():
            read = {name: scope[name] for name in nodes.reads(node)}
            results = self._folded(node, read, opsets)
            if results is None:
                results = self._converted(node, read, opsets, needed)
        named = dict(zip(node.output, results, strict=False))
        wanted = {}
        for name in (name for name in node.output if name in needed):
            if (result := named.get(name)) is None:
                raise UnsupportedError(f"NNAPI doesn't give its output {name}")
            wanted[name] = result
        return wanted

    def _folded(
        self, node: NodeProto, read: Mapping[str, Value], opsets: Opsets
    ) -> Sequence[Value | None] | None:
        """Returns the results of a node that reads only constants, or None for any other node."""
        if not all(value.is_constant for value in read.values()) or _is_random(node):
            return None
        try:
            computed = evaluate(node, read, opsets, self._functions)
        except UnsupportedError:
            if kind_of(node) not in RULES:
                raise
            return None  # The evaluator lacks some old versions, and a rule computes constants too.
        return list(map(Value.of, computed, node.output))

    def _converted(
        self, node: NodeProto, read: Mapping[str, Value], opsets: Opsets, needed: Collection[str]
    ) -> Sequence[Value | None]:
        inputs = [read.get(name) for name in node.input]
        version, schema = opsets.get(domain_of(node), 0), nodes.schema_of(node, opsets)
        given = {each.name: each for each in node.attribute}
        defaults = nodes.default_attributes(schema)
        if not domain_of(node) and not schema:
            raise UnsupportedError(f"ONNX's opset {version} has no such operator")
        if rule := RULES.get(kind_of(node)):
            self._builder.version, self._builder.output_count = version, len(node.output)
            stated = {name: attribute_value(each) for name, each in given.items()}
            usual = {name: attribute_value(each) for name, each in defaults.items()}
            return apply_rule(rule, self._builder, inputs, stated, usual)
        if kind_of(node) == "If" and read[node.input[0]].is_constant:
            branch = given["then_branch" if read[node.input[0]].data else "else_branch"].g
            scope = {**read, **nodes.constants_of(branch)}
            return self._inlined(branch.node, scope, opsets, nodes.output_names(branch))
        function = nodes.own_function(node, self._functions)
        if schema and not function:
            function = nodes.standard_function(node, schema, version, inputs)
        if not function:
            raise UnsupportedError(no_counterpart(for_litert=self._builder.is_for_litert))
        scope = {name: it for name, it in zip(function.input, inputs, strict=False) if it}
        body = nodes.with_attributes(function, defaults | given)
        omitted = {*function.input} - scope.keys()  # What the caller omits is omitted inside too.
        for inner in body:
            inner.input[:] = ["" if name in omitted else name for name in inner.input]
        pairs = zip(function.output, node.output, strict=False)
        outputs = [inner if outer in needed else "" for inner, outer in pairs]
        own_opsets = {**opsets, **nodes.opsets_of(function.opset_import)}
        return self._inlined(body, scope, own_opsets, outputs)

    def _inlined(
        self, body: Sequence[NodeProto], scope: dict[str, Value], opsets: Opsets, outputs: list[str]
    ) -> list[Value | None]:
        self._depth, self._calls = self._depth + 1, self._calls + 1
        limits.NESTING.check(self._depth, "the nesting of functions")
        limits.LOOP_ITERATIONS.check(self._calls, "the number of calls in one function")
        steps, needed = nodes.needed_for(body, list(filter(None, outputs)))
        for node in steps:
            try:
                scope |= self.results(node, scope, opsets, needed)
            except UnsupportedError as reason:
                raise UnsupportedError(f"it is made with {kind_of(node)}: {reason}") from None
        self._depth -= 1
        return [scope.get(name) for name in outputs]


def no_counterpart(*, for_litert: bool) -> str:
    return (
        "it has no conversion to LiteRT's operators"
        if for_litert
        else "NNAPI has no such operation"
    )


def may_be_convertible(node: NodeProto, opsets: Opsets, functions: Sequence[FunctionProto]) -> bool:
    """Whether the node has a rule or a function, so that some inputs may let it convert."""
    schema = nodes.schema_of(node, opsets)
    is_defined = schema and (schema.has_function or schema.has_context_dependent_function)  # type: ignore[attr-defined]
    return bool(kind_of(node) in RULES or is_defined or nodes.own_function(node, functions))


def _is_random(node: NodeProto) -> bool:
    return any(inner.op_type in RANDOM for inner in nodes.find_all(node, NodeProto))


@contextmanager
def _as_unsupported() -> Iterator[None]:
    """Turns errors into UnsupportedError, since an unchecked node may hold anything at all."""
    try:
        yield
    except InvalidModelError as error:
        raise UnsupportedError(str(error)) from None
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        raise UnsupportedError(f"its inputs and attributes don't fit together ({error})") from None
