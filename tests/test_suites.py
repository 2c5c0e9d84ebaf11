"""The bundled suites, and properties that hold for every operation in them."""

from dataclasses import replace

import numpy as np
import pytest

import conformance
from conformance.cases import Selection
from conformance.cases.edit import converted, op_instances, slot_operands
from conformance.model import UNQUANTIZED, OperandType
from conformance.ops import OPERATIONS, Arithmetic
from conformance.ops.framework.types import BIASES, FLOAT32, QUANTIZED
from conformance.reference import Executor, check_model
from conformance.runner import RunOptions
from conformance.strength import measure_strength
from conformance.targets.simulated import CORRECT_DRIVERS, FAULTS, LITERT_FAULTS
from tests.cases.content import write_case

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("suites")]

# These read stored integers as they are, so they have no float twin.
NOT_ABOUT_REAL_VALUES = {"CAST", "DEQUANTIZE", "LSH_PROJECTION", "QUANTIZE"}
NOT_ABOUT_REAL_VALUES |= {"VAR_HANDLE", "READ_VARIABLE", "ASSIGN_VARIABLE"}


@pytest.fixture(scope="module")
def cases():
    return conformance.load_cases()


@pytest.fixture(scope="module")
def valid(cases):
    return [case for case in cases if not case.expect_error]


def answer(case):
    return Executor().execute(case.model, case.inputs)


def test_they_pass_on_the_reference(cases, tmp_path):
    run = conformance.run(cases, out=tmp_path)
    assert [(r.id, r.message) for r in run.results() if r.verdict != "pass"] == []
    assert len(cases) >= 20_000


@pytest.mark.parametrize("form", CORRECT_DRIVERS)
def test_smoke_raises_no_false_alarm_and_is_tight(cases, tmp_path, form):
    smoke = [case for case in cases if "smoke" in case.tags]
    results = []
    for runtime, is_litert_only in (("", False), ("litert+", True)):
        own = [case for case in smoke if bool(case.nnapi_gap) is is_litert_only]
        out = tmp_path / str(is_litert_only)
        results += conformance.run(own, device=f"simulated:{runtime}{form}", out=out).results()
    assert [(r.id, r.message) for r in results if r.verdict != "pass"] == []
    assert {name for result in results for name in result.ops} == OPERATIONS.keys()


def test_they_catch_every_planted_fault_and_exercise_every_operation():
    strength = measure_strength([], RunOptions(jobs=2))
    assert strength.missed == []
    # Only their optional scalars are never left out. Android's runtime needs BATCH_MATMUL's.
    assert {gap.operation for gap in strength.gaps} <= {"BATCH_MATMUL", "QUANTIZED_LSTM"}


def test_smoke_is_small_and_catches_nearly_every_planted_fault(cases):
    strength = measure_strength([], RunOptions(selection=Selection(tags=("smoke",))))
    assert sum("smoke" in case.tags and not case.nnapi_gap for case in cases) <= 800
    assert len(FAULTS.keys() & strength.caught) >= 0.95 * len(FAULTS)
    assert LITERT_FAULTS.keys() <= strength.caught.keys()


def test_every_entry_says_what_it_is_for(cases):
    assert {case.id for case in cases if not case.description} == set()


def test_nchw_equals_transposed_nhwc(valid):
    by_id = {case.id: case for case in valid}
    checked = set()
    for case in valid:
        if case.id.endswith(("[nchw]", ",nchw]")):
            base = by_id[case.id.removesuffix("[nchw]").replace(",nchw]", "]")]
            for ours, theirs in zip(answer(case), answer(base), strict=True):
                expected = theirs.transpose(0, 3, 1, 2) if theirs.ndim == 4 else theirs
                np.testing.assert_array_equal(ours, expected, err_msg=case.id)
            checked.update(case.model.operation_names)
    assert checked >= {name for name, op in OPERATIONS.items() if hasattr(op, "layout")}


def float_twin(case):
    """The same real numbers in float32, or None where the operation has no such form."""
    ((_, _, op),) = op_instances(case.model)
    if op.main_type not in QUANTIZED or FLOAT32 not in op.types:
        return None
    scales = {id(t.operand): t.quantization.scales(t.operand.shape) for t in op.input_tensors}
    twins = {
        id(operand): operand._replace(type=FLOAT32, quantization=UNQUANTIZED)
        for _, part, operand in slot_operands(op)
        if operand.type.is_quantized and FLOAT32 in part.types(FLOAT32)
    }
    if op.has("bias") and op.bias.type in BIASES:
        bias = op.bias.operand
        twins[id(bias)] = bias._replace(type=FLOAT32, quantization=UNQUANTIZED)
        scales[id(bias)] = type(op).bias.quantization.scales(op)

    def real(data, old, _new):
        return np.float32((data.astype(float) - old.quantization.zero_point) * scales[id(old)])

    twin = converted(replace(case, expected=[None] * len(case.expected)), twins, real)
    try:
        check_model(twin.model, twin.inputs)
    except conformance.ConformanceError:
        return None
    return twin


def test_quantized_is_within_a_step_of_float(valid):
    checked = set()
    for case in valid:
        main, names = case.model.main, case.model.operation_names
        is_one_operation = len(case.model.graphs) == len(main.operations) == 1
        # Float32 can't hold the numbers of two scales well enough to compare them.
        scales = {operand.quantization.scale for operand in main.operands} - {0}
        if main.output_operands[0].type is OperandType.TENSOR_BOOL8 and len(scales) > 1:
            continue
        if not is_one_operation or names[0] in NOT_ABOUT_REAL_VALUES:
            continue
        if not (twin := float_twin(case)):
            continue
        for operand, ours, theirs in zip(
            main.output_operands, answer(case), answer(twin), strict=True
        ):
            steps = Arithmetic().store(theirs.astype(float), operand).astype(int)
            assert abs(ours - steps).max(initial=0) <= operand.type.is_quantized, case.id
        checked.add(names[0])
    both = {FLOAT32, OperandType.TENSOR_QUANT8_ASYMM}
    twinned = {name for name, op in OPERATIONS.items() if both <= set(op.types)}
    assert twinned - checked - NOT_ABOUT_REAL_VALUES == {"PAD_V2"}  # Its value changes type too.


def test_a_written_case_loads_as_the_same_case(cases, tmp_path):
    for number, case in enumerate({case.location: case for case in cases}.values()):
        (tmp_path / str(number)).mkdir()
        write_case(case, tmp_path / str(number) / "case.yaml")
        (again,) = conformance.load_cases(tmp_path / str(number))
        assert (again.feature_level, again.byte_size) == (case.feature_level, case.byte_size)
        if not case.expect_error:
            np.testing.assert_equal(answer(again), answer(case), err_msg=case.id)
