"""Every fault in a kernel is caught by a case of its own, and no correct driver fails one."""

from pathlib import Path

import numpy as np
import pytest

import conformance
from conformance.evaluate.expected import run_reference
from conformance.evaluate.verdict import judge_outcome
from conformance.targets.protocol import Status
from conformance.targets.simulated import CORRECT_DRIVERS, DRIVER_NAMES, FAULTS, SimulatedTarget
from conformance.targets.simulated.faults import effects
from conformance.targets.simulated.faults.fault import ExecutionFault
from tests.support import write_cases

FAILURE_STATUSES = {
    effects.crashes: Status.CRASHED,
    effects.hangs: Status.TIMED_OUT,
    effects.fails_to_compile: Status.FAILED,
}


@pytest.fixture(scope="module")
def examples():
    cases = conformance.load_cases(Path(__file__).with_name("fault_examples.yaml"))
    return [run_reference(case, 60) for case in cases]


def run_on(driver, prepared):
    target = SimulatedTarget(driver)
    (outcome,) = target.run([prepared.job()], 60)
    return outcome, judge_outcome(prepared, target.identity, outcome).result


def test_names_are_unique():
    assert len(set(DRIVER_NAMES)) == len(DRIVER_NAMES)


@pytest.mark.parametrize("fault", [n for n in FAULTS if not isinstance(FAULTS[n], ExecutionFault)])
def test_a_fault_fails_its_example_in_the_way_that_it_should(examples, fault):
    (example,) = (each for each in examples if fault in (each.case.name, *each.case.tags))
    outcome, result = run_on(fault, example)
    assert result.verdict.fails
    assert outcome.status is FAILURE_STATUSES.get(
        getattr(FAULTS[fault], "effect", None), Status.COMPUTED
    )


@pytest.mark.parametrize("driver", CORRECT_DRIVERS)
def test_a_correct_driver_passes_every_example(examples, driver):
    results = (run_on(driver, example)[1] for example in examples)
    assert [(r.id, r.message) for r in results if r.verdict.fails] == []


def outputs(tmp_path, entry, *drivers):
    (case,) = conformance.load_cases(write_cases(tmp_path / "t.yaml", entry))
    prepared = run_reference(case, 60)
    judged = [run_on(driver, prepared) for driver in drivers]
    assert not any(result.verdict.fails for _, result in judged)
    return [outcome.outputs[0] for outcome, _ in judged]


def test_each_correct_driver_convolves_in_its_own_way(tmp_path):
    entry = """
        - name: t
          op: CONV_2D
          inputs: {x: {shape: [2, 7, 6, 19]}, w: {shape: [3, 3, 3, 19]}, b: {shape: [3]}}
          params: {padding: {top: 0, bottom: 2, left: 1, right: 0}}
    """
    drivers = "sequential", "winograd", "flushing", "fused"
    assert len({each.tobytes() for each in outputs(tmp_path, entry, *drivers)}) == len(drivers)


def test_float16_sums_really_stall(tmp_path):
    entry = """
        - name: t
          op: REDUCE_SUM
          relaxed: true
          inputs: {x: {shape: [3000], data: {fill: 1}}}
          params: {axes: [0]}
    """
    assert outputs(tmp_path, entry, "float16", "float32") == [2048, 3000]


def test_one_driver_flushes_subnormals(tmp_path):
    entry = "- {name: t, op: ABS, inputs: {x: {type: float16, data: [1e-6]}}}"
    flushed, kept = outputs(tmp_path, entry, "flushing", "float16")
    assert flushed == 0 < kept


def test_ties_go_either_way(tmp_path):
    entry = "- {name: t, op: ARGMAX, inputs: {x: {data: [5, 1, 5, 2]}}, params: {axis: 0}}"
    assert outputs(tmp_path, entry, "float32", "float16") == [0, 2]


def test_fusing_skips_the_rounding_but_not_the_saturation(tmp_path):
    entry = """
        - name: t
          inputs: {x: {data: [1.25, 300]}}
          temporaries: {q: {type: quant8_asymm, scale: 1, zero_point: 0}}
          operations:
            - {op: QUANTIZE, inputs: [x], outputs: [q]}
            - {op: DEQUANTIZE, inputs: [q], outputs: [y]}
    """
    np.testing.assert_equal(outputs(tmp_path, entry, "fused", "float32"), [[1.25, 255], [1, 255]])


def output_on(driver, tmp_path, entry):
    (case,) = conformance.load_cases(write_cases(tmp_path / "t.yaml", entry))
    outcome, _ = run_on(driver, run_reference(case, 60))
    return outcome.outputs[0].tolist()


def test_two_faults_in_one_operation_both_take_effect(tmp_path):
    entry = """
        - name: t
          op: CONV_2D
          inputs: {x: {shape: [1, 7, 7, 2]}, w: {shape: [1, 3, 3, 2]}, b: {shape: [1]}}
          params: {stride: {height: 1, width: 2}, padding: PADDING}
    """
    given = entry.replace("PADDING", "{top: 0, bottom: 2, left: 1, right: 0}")
    mirrored = entry.replace("PADDING", "{top: 2, bottom: 0, left: 0, right: 1}")
    both = "padding_mirrored+strides_swapped"
    together = output_on(both, tmp_path, given)
    assert together == output_on("strides_swapped", tmp_path, mirrored)
    assert all(together != output_on(one, tmp_path, given) for one in both.split("+"))
