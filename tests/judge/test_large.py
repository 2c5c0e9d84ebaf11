"""Tests that large operations, which are computed and judged in parts, fare as small ones do."""

import tracemalloc
from dataclasses import replace
from math import inf

import numpy as np
import pytest

import conformance as api
from conformance.choices import Mode
from conformance.evaluate import Settings, evaluate_cases, prepare, repeats, run_reference
from conformance.investigate.changes import Changes
from conformance.investigate.experiments import Experiments, Trial
from conformance.investigate.trials import TrialMaker
from conformance.judge import difference, joined_bounds
from conformance.model import chunks
from conformance.ops import ranking
from conformance.ops.detection import regions
from conformance.ops.recurrent import cell
from conformance.reference import parts
from conformance.results.outlines import outline_of
from conformance.targets.protocol import RepeatOutcome
from conformance.targets.simulated import CORRECT_DRIVERS, SimulatedTarget
from tests.support import write_cases

INT8 = "type: quant8_asymm_signed, scale: 0.02"
CONV = (
    "inputs: {x: {shape: [1, 21, 18, 4]}}, constants: {f: {shape: [6, 3, 3, 4]}, b: {shape: [6]}}"
)
BOXES = (
    "inputs: {f: {shape: [1, 4, 7, 1]}, b: {data: [[1, 0, 6.5, 3]]}, i: {type: int32, data: [0]}}, "
    "params: {size: {height: 6, width: 2}}"
)
ENTRIES = {
    "broadcast": "op: DIV, inputs: {a: {shape: [9, 1, 40]}, b: {data: [[0], [2], [3]]}}",
    "relaxed": "op: MUL, relaxed: true, inputs: {a: &x {shape: [900]}, b: *x}",
    "quantized": f"op: ADD, inputs: {{a: &x {{{INT8}, shape: [900]}}, b: *x}}, "
    "outputs: {y: {scale: 0.03}}",
    "rows": "op: SELECT, inputs: {c: {type: bool, shape: [30]}, a: &x {shape: [30, 30]}, b: *x}",
    "padded": f"op: CONV_2D, {CONV}, params: {{padding: 7, stride: 2, dilation: 2}}, "
    "variations: [[per_channel]]",
    "spreading": f"op: CONV_2D, {CONV}, params: {{padding: same}}, variations: [[nchw]]",
    "transposed": f"op: TRANSPOSE_CONV_2D, {CONV}, params: {{padding: 1, stride: 4}}",
    "dense": "op: FULLY_CONNECTED, inputs: {x: {shape: [2, 20, 9]}, w: {shape: [30, 18]}, "
    "b: {shape: [30]}}",
    "matrices": "op: BATCH_MATMUL, inputs: {a: {shape: [1, 9, 30]}, b: {shape: [3, 9, 20]}}, "
    "params: {transpose_a: true}",
    "pool": "op: AVERAGE_POOL_2D, inputs: {x: {shape: [1, 40, 30, 1]}}, "
    "params: {filter: 3, padding: same}",
    "softmax": "op: SOFTMAX, inputs: {x: {shape: [9, 7, 11]}}, params: {axis: 1}",
    "mean": "op: MEAN, inputs: {x: {shape: [9, 7, 11]}}, params: {axes: [1]}",
    "graph": "inputs: {x: {shape: [900]}}, operations: [{op: EXP, inputs: [x], outputs: [y]}, "
    "{op: SUB, inputs: [y, x], outputs: [z]}], outputs: [z]",
}


@pytest.fixture
def load(tmp_path):
    return lambda entry: api.load_cases(write_cases(tmp_path / "t.yaml", f"- {{name: c, {entry}}}"))


def treat_as_large(monkeypatch, size=200):
    for module in (parts, repeats):
        monkeypatch.setattr(module, "LARGE", size)
    monkeypatch.setattr(parts, "SMALL", size)
    monkeypatch.setattr(chunks, "CHUNK", size)


def verdict(case, driver):
    (judged,) = evaluate_cases([case], SimulatedTarget(driver))
    return judged.result


@pytest.mark.parametrize("name", ENTRIES)
def test_parts_give_the_values_and_bounds_of_the_whole(load, monkeypatch, name):
    cases = load(ENTRIES[name])
    wholes = [run_reference(case, 60) for case in cases]
    treat_as_large(monkeypatch)
    for case, whole in zip(cases, wholes, strict=True):
        joined = run_reference(case, 60)
        assert joined.bounds[0].sampled is not None
        np.testing.assert_allclose(joined.outcome.outputs, whole.outcome.outputs, rtol=2e-7)
        (ours,), (theirs,) = joined.bounded_outputs(), whole.bounded_outputs()
        np.testing.assert_allclose(ours.limits(), theirs.limits(), rtol=2e-7)
        assert (ours.nondeterminism is None) == (theirs.nondeterminism is None)


@pytest.mark.parametrize("driver", CORRECT_DRIVERS)
def test_correct_drivers_pass_in_parts(load, monkeypatch, driver):
    treat_as_large(monkeypatch, 900)
    for name in ("spreading", "graph"):
        assert verdict(load(ENTRIES[name])[0], driver).verdict == "pass"


def test_a_sample_still_shows_biased_rounding(load, monkeypatch):
    treat_as_large(monkeypatch, 9000)
    monkeypatch.setattr(joined_bounds, "SAMPLE_SIZE", 4000)
    entry = "op: FULLY_CONNECTED, inputs: {x: {shape: [4000, 8]}}, variations: [[quant8]], "
    _, case = load(entry + "constants: {w: {shape: [8, 8]}, b: {shape: [8]}}")
    assert run_reference(case, 60).bounds[0].unrounded.size < 5000
    assert verdict(case, "requantization_truncates").verdict == "imprecise"
    assert verdict(case, "sequential").verdict == "pass"


def test_one_wrong_value_in_a_large_output_is_found(load, monkeypatch):
    monkeypatch.setattr(difference, "LARGEST_WHOLE", 1000)
    expected = run_reference(load("op: EXP, inputs: {x: {shape: [7, 10000]}}")[0], 60)
    actual = expected.outcome.outputs[0].copy()
    actual[6, 9001] = np.nan
    (found,) = expected.compare([actual]).ours.differences
    assert (found.wrong, found.worst.index, found.pattern) == (1, (6, 9001), "NaN")


@pytest.mark.parametrize(("error", "is_failure"), [(3e-5, False), (0.1, True)])
def test_a_large_answer_to_the_other_inputs_is_judged_by_bounds(
    load, monkeypatch, error, is_failure
):
    treat_as_large(monkeypatch, 5000)
    entry = "op: BATCH_MATMUL, inputs: {a: {shape: [90, 99]}, b: {shape: [99, 90]}}"
    prepared = prepare(load(entry)[0], Settings())
    (outcome,) = SimulatedTarget().run([prepared.job(Mode.SYNC)], 60)
    answer = prepared.other.outputs[0].copy()
    answer.flat[abs(answer).argmin()] += error
    outcome = replace(outcome, repeats=[RepeatOutcome([answer]), *outcome.repeats[1:]])
    failure = repeats.RepeatChecker(prepared, Mode.SYNC, outcome).failure_on_other_inputs()
    assert (bool(failure), bool(prepared.other.right_answers)) == (is_failure, not is_failure)


@pytest.mark.parametrize(
    "entry",
    [
        "op: CONCATENATION, inputs: {a: &x {shape: [900]}, b: *x}",
        "subgraphs: {g: {inputs: {x: {shape: [900]}}, outputs: [y], "
        "operations: [{op: TRANSPOSE, inputs: [x], outputs: [y]}]}}, outputs: [y], "
        "inputs: {c: {type: bool, data: [true]}, x: {shape: [900]}}, "
        "operations: [{op: IF, inputs: [c, g, g, x], outputs: [y]}]",
    ],
)
def test_what_only_moves_values_needs_no_working_memory(load, monkeypatch, entry):
    treat_as_large(monkeypatch, 500)
    monkeypatch.setenv("CONFORMANCE_MAX_WORK_BYTES", "100000")
    assert verdict(load(entry)[0], "float32").verdict == "pass"


def test_a_recurrent_layer_is_not_refused_for_copies_that_it_does_not_make(load, monkeypatch):
    monkeypatch.setenv("CONFORMANCE_MAX_WORK_BYTES", "400000")
    entry = "x: &x {shape: [1, 60]}, w: &w {shape: [60, 60]}, r: *w, b: {shape: [60]}, s: *x"
    assert verdict(load(f"op: RNN, inputs: {{{entry}}}")[0], "float32").verdict == "pass"


@pytest.mark.slow
def test_a_large_operation_takes_few_times_its_tensors(load):
    (case,) = load("op: ADD, inputs: {a: &x {shape: [2000000]}}, constants: {b: *x}")
    tracemalloc.start()
    try:
        outline_of(case)
        assert verdict(case, "float32").verdict == "pass"
        assert tracemalloc.get_traced_memory()[1] < 4 * case.byte_size
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("module", "limit", "entry"),
    [
        (ranking, "CHUNK", "op: TOPK_V2, inputs: {x: {shape: [5, 3, 9]}}, params: {k: 9}"),
        (
            ranking,
            "CHUNK",
            f"op: ARGMIN, inputs: {{x: {{{INT8}, shape: [5, 9, 3]}}}}, params: {{axis: 1}}",
        ),
        (
            cell,
            "MOST_WEIGHTS",
            "op: RNN, inputs: {x: {shape: [2, 4]}, w: {shape: [5, 4]}, r: {shape: [5, 5]}, "
            "b: {shape: [5]}, s: {shape: [2, 5]}}",
        ),
        (regions, "MOST_SAMPLES", f"op: ROI_POOLING, {BOXES}"),
        (regions, "MOST_SAMPLES", f"op: ROI_ALIGN, {BOXES}"),
    ],
)
def test_kernels_that_save_memory_give_the_same(load, monkeypatch, module, limit, entry):
    (case,) = load(entry)
    whole = run_reference(case, 60)
    monkeypatch.setattr(module, limit, 20)
    saving = run_reference(case, 60)
    for ours, theirs in zip(saving.bounded_outputs(), whole.bounded_outputs(), strict=True):
        np.testing.assert_allclose(ours.values, theirs.values, rtol=2e-7)
        np.testing.assert_allclose(ours.limits(), theirs.limits(), atol=1e-5)
    assert verdict(case, "sequential").verdict == "pass"


def test_an_experiment_grows_no_result_of_unknown_shape_without_limit(load):
    entry = "op: TILE, inputs: {x: {data: [1]}}, params: {multiples: [2]}, "
    (case,) = load(entry + "outputs: {y: {shape: [0]}}")
    trial, maker = (
        Trial.of(case, Mode.SYNC),
        TrialMaker(Experiments(SimulatedTarget(), Settings(), inf)),
    )
    (multiple,) = (each for each in Changes(case).variables if "multiples" in each.subject)
    made = maker.changed(trial, map(multiple.change, (1000, 10_000_000)))
    assert [each.trial.result_bytes for each in made] == [4000]


ROI = (
    "op: ROI_ALIGN, inputs: {f: {shape: [1, 3, 3, 2]}, b: {data: [[0, 0, 2, 2.5]]}, "
    "i: {type: int32, data: [0]}}"
)


def test_many_samples_are_bounded_one_axis_at_a_time(load, monkeypatch):
    (case,) = load(ROI + ", params: {size: 2, samples: 9}")
    (whole,) = run_reference(case, 60).outcome.outputs
    monkeypatch.setattr(regions, "MOST_SAMPLES", 40)
    np.testing.assert_allclose(run_reference(case, 60).outcome.outputs[0], whole, rtol=2e-7)
    assert {verdict(case, driver).verdict for driver in CORRECT_DRIVERS} == {"pass"}
    assert verdict(case, "float16_when_not_relaxed").verdict == "mismatch"


@pytest.mark.parametrize(
    "entry",
    [
        ROI + ", params: {size: 2, samples: 2000000000}",
        "op: TILE, inputs: {x: {data: [1]}}, params: {multiples: [250000000]}",
    ],
)
def test_work_that_would_not_fit_is_refused_before_it_begins(load, entry):
    result = verdict(load(entry)[0], "float32")
    assert (result.verdict, "CONFORMANCE_MAX_WORK_BYTES" in result.message) == ("not_run", True)
