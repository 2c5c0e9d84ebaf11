from dataclasses import replace
from functools import partial

import pytest

from conformance.runner import RunOptions, task_batches, workers
from conformance.strength import measure_strength, score
from conformance.targets.simulated import ALL_FAULTS, DRIVER_NAMES, FAULTS
from tests.support import ROOT, conformance, write_cases

FAULT_EXAMPLES = ROOT / "tests/targets/simulated/fault_examples.yaml"
SUBTRACTIONS = """
    - {name: plain, op: SUB, inputs: {a: {data: [1, 2]}, b: {data: [3, 5]}}}
    - {name: first, op: SUB, inputs: {a: {data: [1]}, b: {data: [3, 5]}}}
    - {name: second, op: SUB, inputs: {a: {data: [2]}, b: {data: [3, 5]}}}
"""


@pytest.fixture
def measure(tmp_path):
    def measured(entries, **options):
        return measure_strength([write_cases(tmp_path / "t.yaml", entries)], RunOptions(**options))

    return measured


def gaps_in(measured, operation):
    return {gap.detail for gap in measured.gaps if gap.operation == operation}


def test_it_names_the_first_case_to_catch_a_fault(measure):
    measured = measure(SUBTRACTIONS)
    assert measured.caught["broadcast_swaps_operands"] == "t/first"
    assert measured.caught["stale_repeat"] == "t/plain"
    assert "output_tail_unwritten" in measured.missed
    assert (measured.cases, len(measured.missed)) == (3, len(FAULTS) - 7)


@pytest.mark.slow
def test_it_finds_every_fault_that_can_be_found_whatever_the_jobs(monkeypatch):
    monkeypatch.setattr(score, "task_batches", partial(task_batches, most_jobs=[7]))
    monkeypatch.setattr(workers, "WORTH_PROCESSES_AFTER", 0)
    alone = measure_strength([FAULT_EXAMPLES], RunOptions())
    assert alone.missed == []
    assert measure_strength([FAULT_EXAMPLES], replace(RunOptions(), jobs=2)) == alone


def test_it_judges_by_the_tolerance_of_the_case_unless_told_otherwise(measure):
    entry = """
        - name: t
          op: DIV
          tolerance: cts
          inputs: {a: {type: int32, data: [-5]}, b: {type: int32, data: [2]}}
    """
    assert "int32_division_truncates" in measure(entry).missed
    assert "int32_division_truncates" in measure(entry, tolerance="bounds").caught


@pytest.mark.parametrize("flaw", ["expect: [9, 9]", "relaxed: true, tolerance: {atol: 0, rtol: 0}"])
def test_a_case_that_fails_the_reference_or_a_correct_driver_catches_nothing(measure, flaw):
    entry = f"- {{name: t, op: SUB, inputs: {{a: {{shape: [1]}}, b: {{shape: [2]}}}}, {flaw}}}"
    assert measure(entry).caught == {}


def test_it_lists_what_is_never_exercised(measure):
    measured = measure("""
        - {name: a, op: SOFTMAX, inputs: {x: {shape: [2, 3]}}, params: {axis: 1}}
        - {name: b, op: TRANSPOSE, inputs: {x: {shape: [2, 3]}}, params: {perm: [1, 0]}}
        - name: c
          op: MAX_POOL_2D
          inputs: {x: {shape: [1, 4, 4, 1]}}
          params: {filter: 2, stride: {height: 1, width: 2}, activation: relu}
    """)
    assert gaps_in(measured, "ADD") == {""}
    assert gaps_in(measured, "SOFTMAX") >= {"beta other than 1", "axis other than -1"}
    assert gaps_in(measured, "TRANSPOSE") & {"perm given", "perm omitted"} == {"perm omitted"}
    pool = gaps_in(measured, "MAX_POOL_2D")
    assert pool >= {"type float16", "padding same", "layout nchw", "signature of 10 operands"}
    assert not pool & {"type float32", "activation relu", "stride other than 1", "padding valid"}


def test_the_command_prints_the_score_and_exits_with_0(tmp_path):
    done = conformance("strength", write_cases(tmp_path / "t.yaml", SUBTRACTIONS), "-k", "second")
    assert done.code == 0
    assert "broadcast_swaps_operands  t/second" in done.stdout
    assert f"1 case caught 7 of {len(FAULTS)} planted faults" in done.stdout
    assert FAULTS["padding_mirrored"].description in done.stdout


def test_a_case_that_only_litert_takes_is_scored_on_literts_faults(tmp_path):
    entry = "- {name: halves, op: ROUND, inputs: {x: {data: [0.5, 2.5]}}}"
    done = conformance("strength", write_cases(tmp_path / "t.yaml", entry))
    assert "round_halves_away  t/halves" in done.stdout
    assert f"1 case caught 0 of {len(FAULTS)} planted faults" in done.stdout
    assert f"they caught 1 of {len(ALL_FAULTS) - len(FAULTS)} planted faults" in done.stdout
    assert "GELU" in done.stdout.partition("Operations never used")[2]


def test_wrong_usage_exits_with_2(tmp_path):
    assert conformance("strength", tmp_path / "absent.yaml").code == 2


def test_the_list_has_one_line_for_each_driver():
    lines = [line.split() for line in conformance("strength", "--list").stdout.splitlines()]
    assert [line[0] for line in lines] == [f"simulated:{name}" for name in DRIVER_NAMES]
    assert [line[1] for line in lines] == [
        "faulty" if f in ALL_FAULTS else "correct" for f in DRIVER_NAMES
    ]
