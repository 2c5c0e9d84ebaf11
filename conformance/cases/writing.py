"""Writes a case in the exact form, with its data frozen, so that it replays anywhere."""

from pathlib import Path
from typing import Any

import numpy as np
import yaml

from conformance.cases.case import Case
from conformance.cases.reader import plain_scalar
from conformance.judge import Tolerance
from conformance.model import Array, Graph, Operand, Storage

LONGEST_INLINE = 256

Keys = dict[str, Any]


class Dumper(yaml.CSafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        """Quotes what our reader, unlike PyYAML's, would take for a number."""
        style = None if plain_scalar(data) == data else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


Dumper.add_representer(str, Dumper.represent_str)


def write_case(case: Case, path: Path) -> None:
    """Long tensors go into .npy files beside it."""
    document = {"cases": [_Writer(case, path.parent).keys()]}
    text = yaml.dump(
        document,
        Dumper=Dumper,
        sort_keys=False,
        default_flow_style=None,
        width=100,
        allow_unicode=True,
    )
    path.write_text(text, encoding="utf-8")


def stated(keys: Keys) -> Keys:
    return {key: value for key, value in keys.items() if value}


class _Writer:
    def __init__(self, case: Case, folder: Path) -> None:
        self._case = case
        self._folder = folder
        self._files = 0

    def keys(self) -> Keys:
        case, tolerance = self._case, self._case.tolerance
        *subgraphs, main = case.model.graphs
        keys = stated(
            {
                "name": case.name,
                "description": case.description,
                "tags": list(case.tags),
                "relaxed": case.model.relaxed,
                "expect_error": case.expect_error,
                "tolerance": tolerance._asdict() if isinstance(tolerance, Tolerance) else tolerance,
                "subgraphs": {graph.name: self._graph(graph) for graph in subgraphs},
            }
        )
        keys |= self._graph(main)
        for tensor, value in zip(keys.get("inputs", {}).values(), case.inputs, strict=True):
            tensor |= {"omitted": True} if value is None else {"data": self._input(tensor, value)}
        for position, tensor in enumerate(keys.get("outputs", {}).values()):
            if position in case.ignored:
                tensor["ignore"] = True
            elif (expected := case.expected[position]) is not None:
                tensor["expect"] = self._values(expected)
        return keys

    def _graph(self, graph: Graph) -> Keys:
        names: list[str] = []
        taken: set[str] = set()
        for operand in graph.operands:
            name = operand.name
            while name in taken:
                name += "_"
            names.append(name)
            taken.add(name)

        def section(indexes: list[int] | tuple[int, ...]) -> Keys:
            return {names[index]: self._operand(graph.operands[index]) for index in indexes}

        ends = {*graph.inputs, *graph.outputs}
        inner = [(i, each) for i, each in enumerate(graph.operands) if i not in ends]
        return stated(
            {
                "inputs": section(graph.inputs),
                "constants": section([i for i, o in inner if o.is_constant and not o.subgraph]),
                "temporaries": section([i for i, operand in inner if not operand.is_constant]),
                "operations": [
                    {
                        "op": name,
                        "operands": [names[index] for index in inputs],
                        "outputs": [names[index] for index in outputs],
                    }
                    for name, inputs, outputs in graph.operations
                ],
                "outputs": section(graph.outputs),
            }
        )

    def _operand(self, operand: Operand) -> Keys:
        keys: Keys = {"type": str(operand.type)}
        if operand.type.is_tensor:
            keys["shape"] = "unknown" if operand.shape is None else list(operand.shape)
        scale, zero_point, channel_scales, channel_dim = operand.quantization
        if channel_scales:
            keys |= {"channel_scales": shortest(channel_scales), "channel_dim": channel_dim}
        if scale or zero_point or (operand.type.is_quantized and not channel_scales):
            keys |= {"scale": shortest(scale), "zero_point": zero_point}
        if operand.value is not None:
            keys["data"] = self._values(operand.value.ravel() if operand.shape else operand.value)
        if operand.storage is Storage.SHARED:
            keys["storage"] = "shared"
        return keys | stated({"omitted": operand.omitted})

    def _input(self, tensor: Keys, value: Array) -> object:
        """Nested where only that tells its shape."""
        return self._values(value.ravel() if tensor.get("shape") == list(value.shape) else value)

    def _values(self, values: Array) -> object:
        if values.size <= LONGEST_INLINE and (values.size or values.ndim == 1):
            return shortest(values, values.dtype) if values.dtype.kind == "f" else values.tolist()
        self._files += 1
        name = f"tensor_{self._files}.npy"
        np.save(self._folder / name, values)
        return {"file": name}


def shortest(values: object, dtype: np.typing.DTypeLike = np.float32) -> Any:
    """In the fewest digits that give the same value of that type."""
    return np.asarray(values, dtype).astype(str).astype(np.float64).tolist()
