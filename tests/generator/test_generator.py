import hashlib
import os
import subprocess
import sys
from collections import Counter

import pytest

from conformance.cases import load_cases
from conformance.errors import UsageError
from conformance.evaluate import evaluate_cases
from conformance.evaluate.expected import run_reference
from conformance.evaluate.verdict import judge_outcome, judge_reference
from conformance.generator import GeneratorConfig, generate, op_types_of
from conformance.judge import Verdict
from conformance.ops import OPERATIONS
from conformance.ops.framework.types import FLOAT16, FLOAT32
from conformance.reference import Executor
from conformance.targets.simulated import CORRECT_DRIVERS, SimulatedTarget
from tests.cases.content import write_case
from tests.support import ROOT


def sample(count, config=None, seed=0):
    return [generate(seed, index, config or GeneratorConfig()) for index in range(count)]


@pytest.fixture(scope="module")
def cases():
    return sample(400)


def fingerprint(cases):
    digest = hashlib.sha256()
    for case in cases:
        for graph in case.model.graphs:
            digest.update(repr((graph.operations, graph.inputs, graph.outputs)).encode())
            for operand in graph.operands:
                digest.update(repr(operand._replace(value=None, subgraph=None)).encode())
                digest.update(b"" if operand.value is None else operand.value.tobytes())
        digest.update(b"".join(values.tobytes() for values in case.inputs))
    return digest.hexdigest()


def verdicts_of_correct_drivers(case):
    answered = run_reference(case, 60)
    assert judge_reference(answered).result.verdict is Verdict.PASS, case.id
    verdicts = set()
    for target in map(SimulatedTarget, CORRECT_DRIVERS):
        outcome = target.run_one(answered.job(), 60)
        result = judge_outcome(answered, target.identity, outcome).result
        assert not result.verdict.fails, (case.id, target.identity.accelerator, result.message)
        verdicts.add(result.verdict)
    return verdicts


@pytest.mark.slow
def test_no_correct_driver_is_blamed_and_few_cases_are_too_wide(cases):
    conclusive = sum(verdicts_of_correct_drivers(case) == {Verdict.PASS} for case in cases)
    assert conclusive > 0.95 * len(cases)


@pytest.mark.parametrize("name", OPERATIONS)
def test_every_operation_is_generated_with_each_of_its_types(name):
    op_types = {(name, main) for main in OPERATIONS[name].types or (FLOAT32,)}
    for op_type in sorted(op_types):
        level = max(OPERATIONS[name].since, GeneratorConfig().feature_level)
        avoided = frozenset(op_types - {op_type})
        config = GeneratorConfig((name,), feature_level=level, most_operations=1, avoided=avoided)
        case = generate(0, 0, config)
        assert op_type in op_types_of(case.model)
        assert (
            judge_reference(run_reference(case, 60, for_target=False)).result.verdict
            is Verdict.PASS
        )


@pytest.mark.slow
def test_a_case_depends_on_nothing_but_its_seed_and_index(cases):
    script = (
        f"from {__name__} import fingerprint, generate;"
        "print(fingerprint([generate(0, index) for index in range(99, -1, -1)][::-1]))"
    )
    for hash_seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment)
        assert printed.decode().strip() == fingerprint(cases[:100])


def test_cases_differ_by_seed_and_by_index(cases):
    both = [*cases[:50], *sample(50, seed=1)]
    assert len({fingerprint([case]) for case in both}) == len({case.id for case in both}) == 100


def test_a_case_from_another_config_has_another_id():
    assert (
        generate(0, 0, GeneratorConfig(("ADD",))).id != generate(0, 0, GeneratorConfig(("SUB",))).id
    )


def test_graphs_have_from_one_to_twenty_operations(cases):
    lengths = Counter(len(case.model.main.operations) for case in cases)
    assert lengths.most_common(1)[0][0] == 1
    assert 10 < max(lengths) <= 20


def test_most_operations_of_a_long_graph_read_a_result():
    joined = 0
    for case in sample(10, GeneratorConfig.exactly(20, "CONV_2D")):
        operations = case.model.main.operations
        assert len(operations) == 20
        assert "CONV_2D" in case.model.operation_names
        results = {index for operation in operations for index in operation.outputs}
        joined += sum(not results.isdisjoint(operation.inputs) for operation in operations)
    assert joined > 10 * 20 / 2


@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_cases_keep_to_a_feature_level(level):
    assert (
        max(case.feature_level for case in sample(100, GeneratorConfig(feature_level=level)))
        == level
    )


def test_a_cast_has_known_shapes_because_android_would_refuse_it():
    for case in sample(200, GeneratorConfig.exactly(2, "CAST")):
        main = case.model.main
        casts = [each for each in main.operations if each.name == "CAST"]
        assert all(main.operands[each.inputs[0]].is_fully_specified for each in casts)


def test_an_operation_above_the_feature_level_is_refused():
    with pytest.raises(UsageError, match="feature level 2 is too low for ELU"):
        generate(0, 0, GeneratorConfig(("ELU",), feature_level=2))


def test_favoured_types_are_drawn_more_and_avoided_ones_never():
    favoured, avoided = ("ABS", FLOAT32), ("ABS", FLOAT16)
    config = GeneratorConfig(
        ("ABS",), most_operations=1, favoured=frozenset([favoured]), avoided=frozenset([avoided])
    )
    counts = Counter(op_type for case in sample(100, config) for op_type in op_types_of(case.model))
    assert avoided not in counts
    assert 65 < counts[favoured] < 100


def test_a_saved_case_loads_as_the_same_case(cases, tmp_path):
    for case in cases[:60]:
        write_case(case, tmp_path / "case.yaml")
        (loaded,) = load_cases([tmp_path / "case.yaml"])
        ours, theirs = (Executor().execute(each.model, each.inputs) for each in (case, loaded))
        assert [each.tobytes() for each in ours] == [each.tobytes() for each in theirs], case.id


@pytest.mark.parametrize(
    ("operation", "fault"),
    [
        ("ARGMAX", "argmax_index_8_bits"),
        ("CONCATENATION", "concatenation_skips_rescaling"),
        ("DEPTHWISE_CONV_2D", "depthwise_multiplier_order"),
        ("FLOOR", "floor_through_int32"),
        ("QUANTIZE", "quantize_truncates"),
    ],
)
def test_cases_reach_the_edges_of_shapes_values_and_quantization(operation, fault):
    config, target = GeneratorConfig.exactly(1, operation), SimulatedTarget(fault)
    judged = (next(evaluate_cases([generate(0, index, config)], target)) for index in range(400))
    assert any(each.result.verdict.fails for each in judged)
