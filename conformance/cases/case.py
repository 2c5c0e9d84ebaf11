"""One case, after its matrix and variations are expanded."""

from dataclasses import dataclass
from typing import Literal

from conformance.cases.mistakes import Location
from conformance.judge import Tolerance
from conformance.model import Array, Model


@dataclass(frozen=True, eq=False)
class Case:
    """`inputs` and `expected` follow the main graph's; None is an omitted or an unstated one.

    An expected output is flat where its shape isn't known before computing.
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

    @property
    def byte_size(self) -> int:
        """Of its tensors, as far as their shapes are known before computing."""
        operands = (operand for graph in self.model.graphs for operand in graph.operands)
        given = zip(self.model.main.input_operands, self.inputs, strict=False)
        untold = (v.nbytes for o, v in given if v is not None and not o.is_fully_specified)
        return sum(operand.byte_size(operand.shape or ()) for operand in operands) + sum(untold)

    @property
    def type_name(self) -> str:
        """The type that a reader would name the case by: its first tensor that holds numbers."""
        main = self.model.main
        types = [operand.type for operand in (*main.input_operands, *main.operands)]
        numeric = (type_ for type_ in types if type_.is_float or type_.is_quantized)
        name = str(next(numeric, types[0] if types else ""))
        return f"{name}, relaxed" if self.model.relaxed else name
