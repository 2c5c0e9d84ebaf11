"""The keys of one graph, as a person would write them."""

from collections import Counter
from collections.abc import Callable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from conformance.cases.case import Case
from conformance.cases.inferable import Fact, Inferable
from conformance.cases.lifting import NamedForm, named_form, spans_of
from conformance.cases.naming import Names, tensor_name
from conformance.cases.writing import Keys, shortest, stated
from conformance.model import Array, Graph, Operand, OperandType, Operation, Storage
from conformance.ops import OPERATIONS
from conformance.ops.definition.params import Param

LONGEST_INLINE = 64
LONGEST_UNIFORM_LIST = 8
DEEPEST_NESTING = 2
MOST_TENSORS_WITHOUT_ROLES = 4


class Detail(IntEnum):
    """How much is spelled out."""

    BRIEF = 0
    DECLARED = 1
    EXACT = 2


class Style(NamedTuple):
    """`elsewhere` gives what stands for a long tensor, from its name and its values."""

    detail: Detail
    elsewhere: Callable[[str, Array], object]
    subgraph_names: Mapping[Graph, str]


class GraphKeys:
    def __init__(self, case: Case, graph: Graph, style: Style) -> None:
        self._case, self._graph, self._style = case, graph, style
        self._is_main = graph is case.model.main
        self._reads = Counter(index for each in graph.operations for index in each.inputs)
        self._forms = self._named_forms()
        self._inferable = Inferable(graph, case.inputs if self._is_main else None, self._forms)
        self._names = self._operand_names()

    def keys(self) -> Keys:
        graph, operands = self._graph, self._graph.operands
        given = dict(zip(graph.inputs, self._case.inputs, strict=True)) if self._is_main else {}
        ends = {*graph.inputs, *graph.outputs}
        inner = [i for i in self._names if i not in ends and not operands[i].subgraph]
        constants = [index for index in inner if operands[index].is_constant]
        written = {index for operation in graph.operations for index in operation.outputs}
        temporaries = {
            self._names[i]: keys
            for i in inner
            if not operands[i].is_constant and ((keys := self._declared(i)) or i not in written)
        }
        keys = {
            "inputs": {
                self._names[i]: self._given(i, given[i]) if given else self._declared(i)
                for i in graph.inputs
            },
            "constants": {self._names[i]: self._given(i, operands[i].value) for i in constants},
            "temporaries": temporaries,
            "operations": list(map(self._operation, graph.operations, self._forms)),
            "outputs": {self._names[i]: self._output(n, i) for n, i in enumerate(graph.outputs)},
        }
        keys = self._shortened(keys) if self._style.detail is Detail.BRIEF else keys
        if not any(keys.get("outputs", {}).values()):
            keys["outputs"] = list(keys.get("outputs", ()))
        return stated(keys) | {key: keys[key] for key in keys.keys() & {"expect"}}

    def _named_forms(self) -> list[NamedForm | None]:
        graph = self._graph
        if self._style.detail is Detail.EXACT:
            return [None] * len(graph.operations)
        kept = {i for i, n in self._reads.items() if n > 1 and graph.operands[i].type.is_tensor}
        kept.update(graph.inputs, graph.outputs, *(each.outputs for each in graph.operations))
        return [named_form(graph, operation, kept) for operation in graph.operations]

    def _operand_names(self) -> dict[int, str]:
        """Of those that the text shows, in the order in which they are read."""
        graph, names = self._graph, Names()
        wanted = {index: graph.operands[index].name for index in graph.inputs + graph.outputs}
        for operation, form in zip(graph.operations, self._forms, strict=True):
            shown = [i for each in form.roles.values() for i in each] if form else operation.inputs
            labels = self._parameter_names(operation)
            for index in (*shown, *operation.outputs):
                if index is not None:
                    wanted.setdefault(index, labels.get(index, graph.operands[index].name))
        for index, operand in enumerate(graph.operands):
            if index not in self._reads:
                wanted.setdefault(index, operand.name)
        for name in self._style.subgraph_names.values():
            names.unique(name)
        return {
            index: self._style.subgraph_names[subgraph]
            if (subgraph := graph.operands[index].subgraph)
            else names.unique(tensor_name(name))
            for index, name in wanted.items()
        }

    def _parameter_names(self, operation: Operation) -> dict[int, str]:
        return {
            index: f"{slot.name}_{part.label}".rstrip("_")
            for slot, form, start, stop in spans_of(self._graph, operation)
            for part, index in zip(form, operation.inputs[start:stop], strict=True)
            if isinstance(slot, Param) and self._reads[index] == 1
            if self._graph.operands[index].is_constant
        }

    def _operation(self, operation: Operation, form: NamedForm | None) -> Keys:
        keys: Keys = {"op": operation.name}
        if form is None:
            keys["operands"] = [self._names[index] for index in operation.inputs]
        else:
            keys |= stated({"inputs": self._arguments(operation, form), "params": form.params})
        return keys | {"outputs": [self._names[index] for index in operation.outputs]}

    def _arguments(self, operation: Operation, form: NamedForm) -> object:
        """In order where they are few and nothing is skipped. Otherwise by role."""
        slots = OPERATIONS[operation.name].input_slots
        roles = {
            role: [self._names[index] for index in indexes if index is not None]
            for role, indexes in form.roles.items()
            if indexes != [None]
        }
        in_order = [s.name for s in slots if s.takes_tensor and s.name not in form.params]
        is_plain = (
            list(roles) == in_order[: len(roles)] and len(roles) <= MOST_TENSORS_WITHOUT_ROLES
        )
        if is_plain or any(slot.variadic for slot in slots):
            return [name for names in roles.values() for name in names]
        return {role: names[0] for role, names in roles.items()}

    def _shortened(self, keys: Keys) -> Keys:
        """With `op` for an only operation, where that says the same."""
        first, *others = keys["operations"] or [{}]
        tensors, outputs = [*keys["inputs"], *keys["constants"]], keys["outputs"]
        arguments = first.get("inputs", [])
        by_name = arguments == dict(zip(tensors, tensors, strict=True))
        if others or "operands" in first or keys["temporaries"] or not outputs:
            return keys
        if first.get("outputs") != list(outputs) or not (by_name or arguments == tensors):
            return keys
        short = {"op": first["op"], "by_name": by_name, "inputs": keys["inputs"]}
        short |= {"constants": keys["constants"], "params": first.get("params")}
        output, *more = outputs.values()
        is_implied = len(OPERATIONS[first["op"]].output_slots) == 1 and not more
        return short | (
            output if is_implied and output.keys() <= {"expect"} else {"outputs": outputs}
        )

    def _declared(self, index: int) -> Keys:
        operand, is_brief = self._graph.operands[index], self._style.detail is Detail.BRIEF
        inferred = self._inferable.facts[index] if is_brief else Fact.NONE
        keys: Keys = {}
        if Fact.TYPE not in inferred:
            keys["type"] = str(operand.type)
        if operand.type.is_tensor and Fact.SHAPE not in inferred:
            keys["shape"] = "unknown" if operand.shape is None else list(operand.shape)
        return keys if Fact.QUANTIZATION in inferred else keys | _quantization(operand)

    def _given(self, index: int, value: Array | None) -> Keys:
        operand, keys = self._graph.operands[index], self._declared(index)
        if operand.type is OperandType.TENSOR_FLOAT32:
            keys.pop("type", None)
        if value is None:
            return keys | {"omitted": True}
        is_told = value.shape == operand.shape
        keys["data"] = self._values(index, value, is_shape_known=is_told)
        if is_told and isinstance(keys["data"], list) and value.ndim <= DEEPEST_NESTING:
            keys.pop("shape", None)
        is_shared = operand.value is not None and operand.storage is Storage.SHARED
        return keys | {"storage": "shared"} if is_shared else keys

    def _output(self, position: int, index: int) -> Keys:
        keys = self._declared(index)
        if self._is_main and position in self._case.ignored:
            keys["ignore"] = True
        if self._is_main and (value := self._case.expected[position]) is not None:
            is_known = self._inferable.real_shape(index) == value.shape
            is_known &= not self._case.expect_error
            keys["expect"] = self._values(index, value, is_shape_known=is_known)
        return keys

    def _values(self, index: int, value: Array, *, is_shape_known: bool) -> object:
        if is_shape_known and value.size > LONGEST_UNIFORM_LIST:
            first = value.flat[:1]
            if value.flat[-1] == first[0] and value.tobytes() == first.tobytes() * value.size:
                return {"fill": _listed(first)[0]}
        if is_shape_known and (value.ndim > DEEPEST_NESTING or not value.size):
            inline = value.ravel()
        else:
            inline = value
        if value.size > LONGEST_INLINE or 0 in inline.shape[:-1]:
            return self._style.elsewhere(self._names[index], value)
        return _listed(inline)


def _listed(values: Array) -> Any:
    return shortest(values, values.dtype) if values.dtype.kind == "f" else values.tolist()


def _quantization(operand: Operand) -> Keys:
    scale, zero_point, channel_scales, channel_dim = operand.quantization
    keys = stated({"scale": shortest(scale), "zero_point": zero_point})
    if channel_scales:
        return keys | {"channel_scales": shortest(channel_scales), "channel_dim": channel_dim}
    return {"scale": 0} | keys if operand.type.is_quantized else keys
