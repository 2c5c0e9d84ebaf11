"""Defines Case, the unit that a run executes and judges."""

import hashlib
import marshal
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from conformance.judge import Tolerance
from conformance.model import Array, Model, Operand, Operation, TfliteForm
from conformance.reference import check_model


class Location(NamedTuple):
    file: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True, eq=False)
class Case:
    """A Case is one model with its inputs, after its matrix and variations are expanded.

    `inputs` and `expected` follow the main graph's inputs and outputs. None is an omitted input, or
    an output that the reference computes. An expected output may be flat if its shape is dynamic.
    """

    id: str
    name: str
    location: Location
    model: Model
    inputs: tuple[Array | None, ...]
    expected: tuple[Array | None, ...]
    ignored: frozenset[int] = frozenset()
    description: str = ""
    tags: tuple[str, ...] = ()
    expect_error: bool = False
    tolerance: Literal["bounds", "cts"] | Tolerance = "bounds"
    seed: int = 0
    feature_level: int = 1
    is_exact: bool = False
    nnapi_gap: str = ""
    """Says why NNAPI can't express the case, if it can't."""

    def check(self) -> None:
        """Raises InvalidModelError for a broken rule. NNAPI's own bind a case that it can take."""
        check_model(self.model, self.inputs, for_nnapi=not self.nnapi_gap)

    @property
    def byte_size(self) -> int:
        """Adds up its tensors' bytes, as far as their shapes are known before computing."""
        operands = (operand for graph in self.model.graphs for operand in graph.operands)
        given = zip(self.model.main.input_operands, self.inputs, strict=False)
        dynamic = (v.nbytes for o, v in given if v is not None and not o.is_fully_specified)
        return sum(operand.byte_size(operand.shape or ()) for operand in operands) + sum(dynamic)

    @property
    def type_name(self) -> str:
        """Names the case's type for reports: that of its first float or quantized operand."""
        main = self.model.main
        types = [operand.type for operand in (*main.input_operands, *main.operands)]
        numeric = (type_ for type_ in types if type_.is_float or type_.is_quantized)
        name = str(next(numeric, types[0] if types else ""))
        return f"{name}, relaxed" if self.model.relaxed else name


def case_of(
    name: str,
    model: Model,
    inputs: Sequence[Array | None],
    expected: Sequence[Array | None] | None = None,
    **details: Any,
) -> Case:
    """Checks a model that was built in code, and makes a Case with `details` as its other fields.

    Raises InvalidModelError for an invalid model, unless `expect_error` is set.
    """
    if not details.get("expect_error"):
        details |= check_model(model, inputs)._asdict()
    details = {"id": name, "location": Location(name)} | details
    outputs = tuple(expected or [None] * len(model.main.outputs))
    return Case(name=name, model=model, inputs=tuple(inputs), expected=outputs, **details)


def content_digest(case: Case) -> bytes:
    """Returns a digest of everything in a case that could change a verdict."""

    def plain(values: Array | None) -> object:
        return None if values is None else (values.shape, values.tobytes())

    def facts(o: Operand) -> tuple[object, ...]:
        # What NNAPI lacks is added only where it is used, so that stored digests still match.
        blocks = o.quantization.block_size, o.sparse_block
        old = int(o.type), o.shape, *o.quantization[:4], plain(o.value), o.storage.value, o.omitted
        return (*old, *blocks) if any(blocks) else old

    def plain_operation(operation: Operation) -> object:
        form = () if operation.tflite == TfliteForm() else (str(operation.tflite),)
        return operation.name, operation.inputs, operation.outputs, *form

    graphs = [
        (
            list(map(facts, graph.operands)),
            [*map(plain_operation, graph.operations), graph.inputs, graph.outputs],
        )
        for graph in case.model.graphs
    ]
    data = [*map(plain, case.inputs), *map(plain, case.expected), sorted(case.ignored)]
    rules = case.id, case.model.relaxed, case.expect_error, str(case.tolerance)
    # Version 2 of marshal is the last in which equal values give equal bytes.
    return hashlib.sha256(marshal.dumps((rules, graphs, data), 2)).digest()
