"""Describes what a case gives NNAPI and expects of it, whatever its names and their order."""

from collections import Counter

import numpy as np

from conformance.cases.dump.writer import exact_form


def write_case(case, path):
    """Writes one case in the exact form, as a run saves a failure's."""
    text, tensors = exact_form(case)
    for file, values in tensors.items():
        np.save(path.with_name(file), values)
    path.write_text(text, encoding="utf-8")


def content(case):
    answers = [
        "ignored" if position in case.ignored else _bytes(value)
        for position, value in enumerate(case.expected)
    ]
    return {
        "graph": _graph(case.model.main),
        "inputs": [
            None if value is None else (value.shape, _bytes(value)) for value in case.inputs
        ],
        "expected": answers,
        "options": (case.model.relaxed, case.expect_error, case.tolerance),
    }


def _bytes(value):
    return None if value is None else (value.dtype.str, value.tobytes())


def _graph(graph):
    sources = {index: ("input", position) for position, index in enumerate(graph.inputs)}

    def operand(index):
        each = graph.operands[index]
        value = _graph(each.subgraph) if each.subgraph else _bytes(each.value)
        storage = each.value is not None and each.storage
        facts = each.type, each.shape, each.quantization, each.omitted, storage
        return *facts, value, sources.get(index)

    # Each round identifies a result by one more of the operations that lead to it.
    for _ in range(min(len(graph.operations), 4)):
        sources |= {
            index: hash((name, position, *map(operand, reads)))
            for name, reads, writes, _ in graph.operations
            for position, index in enumerate(writes)
        }
    operations = Counter(
        (name, tuple(map(operand, reads)), tuple(map(operand, writes)))
        for name, reads, writes, _ in graph.operations
    )
    ends = (tuple(map(operand, indexes)) for indexes in (graph.inputs, graph.outputs))
    return frozenset(operations.items()), *ends
