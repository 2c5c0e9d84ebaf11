"""Writes the C functions that build a model, call by call."""

from conformance.formats.c_program.syntax import (
    Definitions,
    call,
    comment,
    float_literal,
    listed,
    stored_literals,
    string,
)
from conformance.graphs.params import named_parameters
from conformance.model import Array, Graph, Model, Operand, Shape, Storage

CONSTANT_ALIGNMENT = 64
MOST_BYTES_COPIED = 128
"""Of a larger constant, NNAPI keeps only a pointer, through which a driver could change it."""


def type_fields(operand: Operand, shape: Shape | None) -> list[str]:
    """Returns the fields of an operand's ANeuralNetworksOperandType."""
    scale, zero_point, *_ = operand.quantization
    code = f"ANEURALNETWORKS_{operand.type.name}"
    return [code, listed(shape), float_literal(scale), str(zero_point)]


class ModelSource:
    """Writes the C functions that build one model and its subgraphs."""

    def __init__(self, model: Model, definitions: Definitions) -> None:
        self._model = model
        self._definitions = definitions
        self._subgraphs = {each: definitions.name("graph", each.name) for each in model.graphs[:-1]}
        self._shared_bytes = 0

    def source(self) -> str:
        """Returns a C function for each subgraph, and then `build_model`."""
        functions, opening = [], ""
        for graph, name in self._subgraphs.items():
            declaration = f"static ANeuralNetworksModel *{name};\n\n"
            functions.append(self._function(f"build_{name}", self._body(graph), declaration))
            opening += f"    {name} = build_{name}();\n"
        body = self._body(self._model.main)
        if "SHARED_CONSTANTS" in self._definitions.parts:
            opening = f"    open_constants({self._shared_bytes or 1});\n{opening}"
        return "".join(functions) + self._function("build_model", opening + body)

    def _function(self, name: str, body: str, before: str = "") -> str:
        code = f"{before}static ANeuralNetworksModel *{name}(void) {{\n{body}}}\n"
        return self._definitions.with_arrays(code)

    def _body(self, graph: Graph) -> str:
        names = [self._definitions.name("t", operand.name) for operand in graph.operands]
        used = {*graph.inputs, *graph.outputs}
        used.update(*(each.inputs + each.outputs for each in graph.operations))
        lines = ["    ANeuralNetworksModel *model = create_model();\n\n"]
        for index, (operand, name) in enumerate(zip(graph.operands, names, strict=True)):
            details = self._channels(operand, name) + self._value(operand, name)
            start = f"uint32_t {name} = " if details or index in used else ""
            fields = type_fields(operand, operand.shape)
            lines += [call(f"{start}add_operand(model, ", fields, ");"), details]
        lines.append("\n")

        def lists(*indexes: tuple[int, ...]) -> list[str]:
            return [listed([names[index] for index in each]) for each in indexes]

        for operation in graph.operations:
            if params := named_parameters(graph, operation):
                text = ", ".join(f"{key}: {value}" for key, value in params.items())
                lines.append(comment(text.replace("'", ""), "    "))
            operands = lists(operation.inputs, operation.outputs)
            lines.append(_checked("addOperation", f"ANEURALNETWORKS_{operation.name}", *operands))
        lines.append(_checked("identifyInputsAndOutputs", *lists(graph.inputs, graph.outputs)))
        if self._model.relaxed and graph is self._model.main:
            lines.append(_checked("relaxComputationFloat32toFloat16", "true"))
        return "".join(lines) + _checked("finish") + "    return model;\n"

    def _channels(self, operand: Operand, name: str) -> str:
        _, _, scales, dimension, _ = operand.quantization
        if not scales:
            return ""
        items = list(map(float_literal, scales))
        array = self._definitions.array("float", "scales", operand.name, items)
        fields = f"{{{dimension}, COUNT({array}), {array}}}"
        params = f"&(ANeuralNetworksSymmPerChannelQuantParams){fields}"
        return _checked("setOperandSymmPerChannelQuantParams", name, params)

    def _value(self, operand: Operand, name: str) -> str:
        value = operand.value
        if operand.subgraph:
            return _checked("setOperandValueFromModel", name, self._subgraphs[operand.subgraph])
        if value is None:
            return _checked("setOperandValue", name, "NULL", "0") if operand.omitted else ""
        if operand.storage is Storage.SHARED:
            return self._shared(operand, name, value)
        if not value.size:
            return _checked("setOperandValue", name, string(""), "0")
        if not operand.type.is_tensor and value.size == 1:
            c_type, (literal,) = stored_literals(value)
            return f"    SET_VALUE({name}, ({c_type}){{{literal}}});\n"
        array = self._definitions.data(operand.name, value)
        if value.nbytes <= MOST_BYTES_COPIED:
            return f"    SET_VALUE({name}, {array});\n"
        self._definitions.parts.add("LARGE_CONSTANTS")
        return f"    SET_LARGE_VALUE({name}, {array});\n"

    def _shared(self, operand: Operand, name: str, value: Array) -> str:
        self._definitions.parts |= {"SHARED_CONSTANTS", "SHARED_MEMORY"}
        offset = self._shared_bytes + -self._shared_bytes % CONSTANT_ALIGNMENT
        self._shared_bytes = offset + value.nbytes
        array = self._definitions.data(operand.name, value)
        return call("share_value(model, ", [name, str(offset), array, str(value.nbytes)], ");")


def _checked(function: str, *arguments: str) -> str:
    return call(f"CHECK(ANeuralNetworksModel_{function}(", ["model", *arguments], "));")
