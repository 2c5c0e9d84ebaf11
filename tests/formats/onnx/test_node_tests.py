"""Checks that each of ONNX's own node tests imports and passes, or is refused with a reason."""

import warnings

import numpy as np
import pytest
from onnx.backend.test.case.node import collect_testcases

from conformance.evaluate.expected import run_reference
from conformance.evaluate.verdict import judge_reference
from conformance.formats.errors import FormatError
from conformance.formats.onnx import read_cases, read_network
from tests.formats.onnx.models import assert_same, evaluated, saved_test
from tests.support import conformance, results_in


def reads_its_inputs(test, case):
    names = {each.name for each in test.model.graph.input}
    return any(operand.name in names for operand in case.model.main.input_operands)


@pytest.mark.slow
def test_node_tests_import_rightly_or_are_refused(tmp_path):
    """Runs all in one test, as collecting them is slow. Expanded ones only repeat a function."""
    with warnings.catch_warnings(action="ignore"):
        tests = [each for each in collect_testcases(None) if "expanded" not in each.name]
    imported, coarse = [], []
    for test in tests:
        folder = saved_test(test.model, tmp_path / "tests" / test.name, *test.data_sets)
        try:
            *notes, case = read_cases(folder)
        except FormatError as error:
            graph = test.model.graph
            names = [each.op_type for each in graph.node] + [each.name for each in graph.input]
            assert any(name in str(error) for name in [*names, graph.output[0].name]), error
            continue
        if notes:
            coarse.append(test.name)
            continue
        assert all(each is not None for each in case.expected), test.name
        reference = run_reference(case, 60, for_target=False)
        assert judge_reference(reference).result.verdict == "pass", test.name
        for ours, theirs in zip(reference.outcome.outputs, test.data_sets[0][1], strict=True):
            if isinstance(theirs, np.ndarray):
                assert_same(ours, theirs)
        if reads_its_inputs(test, case):
            imported.append((test, case, folder))
    assert len(imported) >= 550
    assert len(coarse) <= 1, coarse  # One test's answers are written to four digits.

    for test, case, folder in imported[::5]:
        check_on_shuffled_data(test, case, folder)
    check_through_the_commands([folder for _, _, folder in imported[::25]], tmp_path)


def check_on_shuffled_data(test, case, folder):
    shuffled = {operand.name for operand in case.model.main.input_operands}
    random = np.random.default_rng(0)
    inputs = {}
    for declared, values in zip(test.model.graph.input, test.data_sets[0][0], strict=True):
        if not isinstance(values, np.ndarray | np.generic):
            return
        order = random.permutation(values.size) if declared.name in shuffled else slice(None)
        inputs[declared.name] = values.ravel()[order].reshape(values.shape)
    network = read_network(folder, inputs, feature_level=8, seed=0)
    for name, theirs in zip(network.outputs, evaluated(test.model, inputs), strict=True):
        assert_same(network.values[name], theirs)


def check_through_the_commands(folders, tmp_path):
    cases, run = tmp_path / "cases", tmp_path / "run"
    assert conformance("import", *folders, "--out", cases, "--jobs", 1).code == 0
    done = conformance("run", cases, "--device", "simulated", "--out", run, "--jobs", 1)
    assert done.code == 0, done.text
    results = results_in(run)
    assert len({result["id"] for result in results}) == len(folders)
    assert {result["verdict"] for result in results} <= {"pass", "inconclusive"}
