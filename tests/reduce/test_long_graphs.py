"""Tests that a long graph is reduced with work that grows no faster than its length."""

import pytest

from conformance.cases import load_cases
from conformance.reduce import STRUCTURE_AND_SIZES
from conformance.reduce.reducer import Failure, Reducer
from tests.support import write_cases


def chain(tmp_path, length):
    """Returns NEGs, with a SIN first, an ABS and a FLOOR in the middle, and a TANH last."""
    special = {0: "SIN", length // 2 - 1: "ABS", length // 2: "FLOOR", length - 1: "TANH"}
    operations = ", ".join(
        f"{{op: {special.get(n, 'NEG')}, inputs: [t{n}], outputs: [t{n + 1}]}}"
        for n in range(length)
    )
    keys = f"inputs: {{t0: {{shape: [2]}}}}, operations: [{operations}], outputs: [t{length}]"
    return load_cases([write_cases(tmp_path / "t.yaml", f"- {{name: c, {keys}}}")])[0]


def reduced(case, fails):
    """Returns the reduced case's operations, and how many were sent to the target on the way."""
    sent = []

    def test(cases, *, until_failure):
        results = []
        for each in cases:
            sent.extend(each.model.main.operations)
            results.append(Failure(each) if fails(each.model.main) else None)
            if until_failure and results[-1]:
                break
        return results

    reducer = Reducer(Failure(case), test)
    reducer.shorten()
    reducer.reduce(STRUCTURE_AND_SIZES)
    return [each.name for each in reducer.best.case.model.main.operations], len(sent)


def feeds(first, second):
    """Returns a test of whether one operation's result reaches another, however indirectly."""

    def fails(graph):
        reached = set()
        for name, inputs, outputs, _ in graph.operations:
            if name == second and reached.intersection(inputs):
                return True
            if name == first or reached.intersection(inputs):
                reached.update(outputs)
        return False

    return fails


def test_a_pair_in_the_middle_is_found_for_a_few_runs_of_the_whole(tmp_path):
    names, sent = reduced(chain(tmp_path, 300), feeds("ABS", "FLOOR"))
    assert (names, sent < 2 * 300) == (["ABS", "FLOOR"], True)


@pytest.mark.slow
def test_operations_far_apart_are_brought_together(tmp_path):
    names, sent = reduced(chain(tmp_path, 200), feeds("SIN", "TANH"))
    assert (names, sent < 25 * 200) == (["SIN", "TANH"], True)


@pytest.mark.slow
def test_a_fault_that_needs_a_long_graph_keeps_just_that_length(tmp_path):
    names, sent = reduced(chain(tmp_path, 100), lambda graph: len(graph.operations) > 70)
    assert (len(names), sent < 100 * 100) == (71, True)
