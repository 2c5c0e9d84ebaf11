"""LiteRT's types on NNAPI's operations: their values, their rules and their bounds."""

import numpy as np
import pytest

from conformance import CaseError
from conformance.evaluate import judge_outcome, run_reference
from conformance.runtimes.base import Stage
from conformance.targets.protocol import Outcome, Status
from conformance.targets.simulated import SimulatedTarget
from tests.ops.support import case_of, compute, load, quantized, refusal, unspecified

BIG = 2**53
RANDOM = np.random.default_rng(0)


def long(data):
    return {"type": "int64", "data": data}


def verdict(case, *outputs):
    outcome = Outcome(Status.COMPUTED, Stage.EXECUTE, list(outputs))
    target = SimulatedTarget("litert").identity
    return judge_outcome(run_reference(case, 60), target, outcome).result.verdict


@pytest.mark.parametrize(
    ("op", "inputs", "params", "right", "wrong"),
    [
        ("ADD", [long([BIG]), long([1])], {}, [BIG + 1], [BIG]),
        ("MUL", [long([2**31 + 1]), long([2**31 + 1])], {}, [2**62 + 2**32 + 1], [2**62 + 2**32]),
        ("RESHAPE", [long([[2**63 - 1]])], {"shape": [1]}, [2**63 - 1], [2**63 - 2]),
        ("LESS", [long([BIG]), long([BIG + 1])], {}, [True], [False]),
        ("ARGMAX", [long([BIG, BIG + 1])], {"axis": 0}, [1], [0]),
        ("REDUCE_SUM", [long([BIG, 1, 2])], {"axes": [0]}, [BIG + 3], [BIG + 4]),
        ("MEAN", [long([-BIG - 1, -BIG - 2])], {"axes": [0]}, [-BIG - 1], [-BIG - 2]),
        ("SELECT", [[True], long([BIG + 1]), long([0])], {}, [BIG + 1], [BIG]),
        ("PAD_V2", [long([1])], {"paddings": [[0, 1]], "value": BIG + 1}, [1, BIG + 1], [1, BIG]),
    ],
)
def test_int64_is_computed_and_judged_exactly(op, inputs, params, right, wrong):
    result, case = compute(op, *inputs, **params), case_of(op, *inputs, **params)
    assert result.tolist() == right
    assert verdict(case, result) == "pass"
    assert verdict(case, np.array(wrong, result.dtype)) == "mismatch"


def test_an_integer_that_overflows_is_unspecified():
    assert unspecified("ADD", long([2**63 - 2, 2**63 - 1]), long([1])) == [False, True]
    shorts = {"type": "int16", "data": [181, 182]}
    assert unspecified("MUL", shorts, shorts) == [False, True]
    assert unspecified("CAST", long([127, 128]), outputs=[{"type": "int8"}]) == [False, True]


@pytest.mark.parametrize(
    ("data", "values"),
    [
        ({"fill": BIG + 1}, [BIG + 1] * 3),
        ({"range": [BIG, BIG + 3]}, [BIG, BIG + 1, BIG + 2]),
        ({"repeat": [BIG + 1, -1]}, [BIG + 1, -1, BIG + 1]),
        ({"choice": [BIG + 1]}, [BIG + 1] * 3),
        ({"integers": [BIG + 1, BIG + 1]}, [BIG + 1] * 3),
    ],
)
def test_int64_data_keeps_every_bit(data, values):
    assert case_of("NEG", long(data) | {"shape": [3]}).inputs[0].tolist() == values


@pytest.mark.parametrize("value", [2**63, -(2**63) - 1, 0.5, "nan", "inf"])
def test_what_int64_cannot_hold_is_a_mistake(value):
    assert "doesn't fit int64" in refusal("NEG", long([1, value]))


def test_channel_scales_take_the_data_forms():
    def scales(**keys):
        weights = {"type": "quant4_symm", "shape": [3, 4], **keys}
        return case_of("DEQUANTIZE", weights).model.main.operands[0].quantization.channel_scales

    assert scales(channel_scales={"range": [1, 9]}) == (1, 2, 3)
    assert scales(channel_scales={"fill": 2}, channel_dim=1) == (2,) * 4
    assert scales(channel_scales={"repeat": [1, 2]}, block_size=2) == (1, 2) * 3
    with pytest.raises(CaseError, match="unknown kind of data"):
        scales(channel_scales={"filled": 2})
    with pytest.raises(CaseError, match="positive"):
        scales(channel_scales={"fill": 0})


def test_each_block_has_its_own_scale():
    weights = {"type": "quant4_symm", "data": [[1, 2, 3, -8], [7, 0, 1, 1]], "block_size": 2}
    weights["channel_scales"] = [1, 0.5, 0.25, 2]
    assert compute("FULLY_CONNECTED", [[1.0, 1, 2, 2]], weights, None).tolist() == [[-2, 9.75]]
    filter = weights | {"data": [[[[1, 2, 3, -8]]], [[[7, 0, 1, 1]]]]}
    assert "must have one scale, or one for each channel" in refusal(
        "CONV_2D", np.ones((1, 1, 1, 4)), filter, None, padding="same"
    )


@pytest.mark.parametrize("length", [16, 4096])
def test_dynamic_range_allows_8_bit_activations_and_no_fewer(length):
    rows = RANDOM.uniform(-1, 1, (3, length)).astype(np.float32) * [[1], [100], [0.01]]
    weights = RANDOM.integers(-127, 128, (8, length))
    case = case_of("FULLY_CONNECTED", rows, quantized(weights, 0.01, type="quant8_symm"), None)

    def with_steps(steps):
        return np.float32(np.rint(rows / steps) * steps @ weights.T * np.float32(0.01))

    peaks = abs(rows).max(axis=1, keepdims=True)
    ranges = np.ptp(rows, axis=1, keepdims=True)
    for steps in (peaks / 127, peaks / 127.5, ranges / 255, peaks / 2**20):
        assert verdict(case, with_steps(steps)) == "pass"
    for steps in (peaks / 7, peaks.max() / 127):
        assert verdict(case, with_steps(steps)) == "mismatch"


def test_dynamic_range_allows_errors_that_all_add_up():
    rows = np.float32([[127] + [0.499] * 999])
    weights = quantized(np.ones((1, 1000), int), 1, type="quant8_symm")
    case = case_of("FULLY_CONNECTED", rows, weights, None)
    assert verdict(case, np.float32([[127]])) != "mismatch"
    assert verdict(case, np.float32([[120]])) == "mismatch"


def test_a_dynamic_range_weight_of_minus_128_is_outside_litert_s_specification():
    weights = quantized([[-128], [-127], [-127]], 1, type="quant8_symm")
    case = case_of("FULLY_CONNECTED", [[-1.0]], weights, None)
    assert verdict(case, np.float32([[-128, 127, 127]])) == "pass"
    assert verdict(case, np.float32([[128, -127, 127]])) == "mismatch"
    random = {"type": "quant8_symm", "scale": 1, "shape": [4096, 1]}
    assert case_of("FULLY_CONNECTED", [[1.0]], random, None).inputs[1].min() == -127


def test_random_data_that_if_passes_on_keeps_its_whole_range():
    tensor = {"type": "quant8_symm", "scale": 1, "shape": [4096]}
    (case,) = load(
        inputs={"condition": {"type": "bool", "data": [True]}, "x": tensor},
        subgraphs={"copy": {"op": "CAST", "inputs": {"x": tensor}}},
        operations=[{"op": "IF", "inputs": ["condition", "copy", "copy", "x"], "outputs": ["y"]}],
    )
    assert case.inputs[1].min() == -128


def test_a_divisor_that_rounding_can_make_zero_may_be_refused():
    def refusal_of(numerator):
        (case,) = load(
            inputs={"x": {"data": [numerator]}, "three": {"data": [3]}},
            operations=[
                {"op": "FLOOR_DIV", "inputs": ["x", "three"], "outputs": ["divisor"]},
                {"op": "FLOOR_DIV", "inputs": ["x", "divisor"], "outputs": ["y"]},
            ],
        )
        target = SimulatedTarget("litert").identity
        outcome = Outcome(Status.FAILED, Stage.EXECUTE, message="division by 0")
        return judge_outcome(run_reference(case, 60), target, outcome).result.verdict

    assert (refusal_of(3), refusal_of(4)) == ("inconclusive", "error")


def test_an_exponent_that_rounding_can_make_negative_may_be_refused():
    (case,) = load(
        inputs={"x": {"data": [3]}, "base": {"type": "int32", "data": [2]}},
        constants={"one": {"data": [1]}},
        temporaries={"exponent": {"type": "int32"}},
        operations=[
            {"op": "FLOOR_DIV", "inputs": ["x", "x"], "outputs": ["quotient"]},
            {"op": "SUB", "inputs": ["quotient", "one"], "outputs": ["rest"]},
            {"op": "CAST", "inputs": ["rest"], "outputs": ["exponent"]},
            {"op": "POW", "inputs": ["base", "exponent"], "outputs": ["y"]},
        ],
    )
    outcome = Outcome(Status.FAILED, Stage.EXECUTE, message="negative exponent")
    judged = judge_outcome(run_reference(case, 60), SimulatedTarget("litert").identity, outcome)
    assert judged.result.verdict == "inconclusive"


def test_samples_show_nothing_if_rounding_can_change_their_distribution():
    def fair_samples(offset):
        (case,) = load(
            relaxed=True,
            inputs={"x": {"data": [[0.3, 0.7]]}, "offset": {"data": [offset]}},
            operations=[
                {"op": "ADD", "inputs": ["x", "offset"], "outputs": ["logits"]},
                {
                    "op": "RANDOM_MULTINOMIAL",
                    "inputs": ["logits"],
                    "params": {"samples": 2500, "seeds": [1, 2]},
                    "outputs": ["y"],
                },
            ],
        )
        return verdict(case, np.int32([[0, 1] * 1250]))

    assert (fair_samples(0), fair_samples(2000)) == ("mismatch", "inconclusive")


def test_a_16_bit_sum_may_overflow_only_an_int32_accumulator():
    rows = quantized([[32767] * 600], 1, type="quant16_symm")
    weights = quantized([[127] * 600], 1, type="quant8_symm")
    for bias, expected in (("int64", "mismatch"), ("int32", "inconclusive")):
        tensors = rows, weights, {"type": bias, "data": [0]}
        case = case_of("FULLY_CONNECTED", *tensors, outputs=[{"scale": 2**17}])
        assert compute("FULLY_CONNECTED", *tensors, outputs=[{"scale": 2**17}]) == [[19049]]
        assert verdict(case, np.int16([[19049 - 2**15]])) == expected


def test_a_result_has_rank_0_only_where_it_is_declared_so():
    assert compute("MEAN", [1.0, 3], axes=[0]).shape == (1,)
    assert compute("MEAN", [1.0, 3], axes=[0], outputs=[{"shape": []}]).tolist() == 2
    assert "must have shape [1]" in refusal("MEAN", [[1.0, 3]], axes=[1], outputs=[{"shape": []}])


def test_the_int8_lstm_follows_the_float_one():
    gates = ("forget", "cell", "output")
    constants = {f"input_to_{gate}": {"shape": [3, 4]} for gate in gates}
    constants |= {f"recurrent_to_{gate}": {"shape": [3, 3]} for gate in gates}
    constants |= {f"{gate}_bias": {"shape": [3]} for gate in gates}
    inputs = {"input": {"shape": [2, 5, 4]}}
    inputs |= {state: {"shape": [2, 3]} for state in ("output_state", "cell_state")}
    keys = {"op": "UNIDIRECTIONAL_SEQUENCE_LSTM", "by_name": True, "variations": ["quant8_signed"]}
    floats, bytes_ = load(inputs=inputs, constants=constants, **keys)
    (real,), (stored,) = (run_reference(case, 60).outcome.outputs for case in (floats, bytes_))
    scale, zero_point, *_ = bytes_.model.main.output_operands[0].quantization
    np.testing.assert_allclose((stored - float(zero_point)) * scale, real, atol=3 * scale)
    assert bytes_.nnapi_gap == "NNAPI has no UNIDIRECTIONAL_SEQUENCE_LSTM of quant8_asymm_signed"
    assert verdict(bytes_, stored) == "pass"
    assert verdict(bytes_, stored[:, ::-1]) == "mismatch"


@pytest.mark.parametrize(
    ("variations", "type_", "scales", "tolerance"),
    [
        (["dynamic_range"], "quant8_symm", 0, 0.1),
        (["dynamic_range", "per_channel"], "quant8_symm_per_channel", 5, 0.1),
        (["per_block", "int4"], "quant4_symm", 10, 1),
        (["quant16"], "quant8_symm", 0, 0.1),
        (["quant16", "per_channel", "int4"], "quant4_symm", 5, 1),
        (["quant8_signed", "per_channel", "int4"], "quant4_symm", 5, 1),
    ],
)
def test_variations_of_weights_keep_the_real_numbers(variations, type_, scales, tolerance):
    bias = {"shape": [5], "data": {"uniform": [10, 20]}}
    first, *_, last = load(
        op="FULLY_CONNECTED",
        inputs={"rows": {"shape": [3, 64]}},
        constants={"weights": {"shape": [5, 64]}, "bias": bias},
        variations=[[name] for name in variations],
    )
    weights, output = last.model.main.operands[1], last.model.main.output_operands[0]
    assert (str(weights.type), len(weights.quantization.channel_scales)) == (type_, scales)
    (real,), (varied,) = (run_reference(case, 60).outcome.outputs for case in (first, last))
    scale, zero_point, *_ = output.quantization
    tolerance += scale
    np.testing.assert_allclose((varied - float(zero_point)) * (scale or 1), real, atol=tolerance)
