"""Whether the keys that were written for a case load as that same case."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import ValidationError

from conformance.cases.case import Case
from conformance.cases.case_builder import CaseBuilder
from conformance.cases.data import DataSource
from conformance.cases.lifting import same_operand, same_values
from conformance.cases.mistakes import Problems
from conformance.cases.schema import CaseSpec
from conformance.cases.writing import Keys
from conformance.model import Array, Graph, Operand


class _Unsaved(DataSource):
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        super().__init__(Path(), 0)
        self._arrays = arrays

    def _read(self, name: object, operand: Operand) -> Array:
        return self._arrays[str(name)]


def difference_on_loading(case: Case, keys: Keys, arrays: Mapping[str, Array]) -> str:
    """Empty where there is none. `arrays` stand for the .npy files, by name."""
    problems, loaded = Problems(), None
    try:
        spec = CaseSpec.model_validate(keys)
    except ValidationError as error:
        return error.errors()[0]["msg"]
    with problems.under():
        loaded = CaseBuilder(spec, _Unsaved(arrays), problems).build(case.id, case.location)
    if loaded is None:
        return str(problems[0])
    ours, theirs = ((*each.inputs, *each.expected) for each in (case, loaded))
    if not _same_graph(case.model.main, loaded.model.main, set()):
        return "its operands would change"
    return "" if all(map(same_values, ours, theirs)) else "its values would change"


def _same_graph(ours: Graph, theirs: Graph, compared: set[tuple[Graph, Graph]]) -> bool:
    def same(these: Sequence[int], those: Sequence[int]) -> bool:
        return len(these) == len(those) and all(
            same_one(ours.operands[i], theirs.operands[j])
            for i, j in zip(these, those, strict=True)
        )

    def same_one(this: Operand, that: Operand) -> bool:
        if this.subgraph and that.subgraph:
            pair = this.subgraph, that.subgraph
            return pair in compared or _same_graph(*pair, compared)
        return same_operand(this, that)

    compared.add((ours, theirs))
    return (
        same(ours.inputs, theirs.inputs)
        and same(ours.outputs, theirs.outputs)
        and all(
            same(this.inputs, that.inputs) and same(this.outputs, that.outputs)
            for this, that in zip(ours.operations, theirs.operations, strict=True)
        )
    )
