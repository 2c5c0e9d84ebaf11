from dataclasses import replace

import numpy as np
import pytest

from conformance.evaluate.expected import run_reference
from conformance.judge.bounds import compare_with_bounds
from conformance.ops.recurrent import fixed_point
from tests.ops.support import case_of, compute, quantized
from tests.ops.test_recurrent_lstm import (
    COMBINATIONS,
    QUANTIZED,
    SEQUENCE,
    SIXTEEN,
    UNI,
    by_the_equations,
    cell,
    in_integers,
    in_unsigned_integers,
    one_way,
)


def verdict(case, *outputs):
    known = run_reference(case, 60)
    stored = [np.asarray(x, y.dtype) for x, y in zip(outputs, known.outcome.outputs, strict=True)]
    return compare_with_bounds(known.bounded_outputs(), stored).verdict


def in_precision(roles, dtype):
    return {role: x.astype(dtype) for role, x in roles.items()}


@pytest.mark.parametrize("parts", COMBINATIONS, ids="+".join)
def test_only_a_relaxed_lstm_may_compute_in_float16(parts):
    case = case_of("LSTM", roles=cell(*parts))
    relaxed = replace(case, model=replace(case.model, relaxed=True))
    scratch = compute("LSTM", roles=cell(*parts))[0] + 7

    def results(dtype):
        output, cell_state = by_the_equations(in_precision(cell(*parts), dtype))
        return scratch, output, cell_state, output

    assert verdict(case, *results(np.float32)) == "pass"
    assert verdict(case, *results(np.float16)) == "mismatch"
    assert verdict(relaxed, *results(np.float16)) == "pass"


def test_errors_carry_over_from_step_to_step():
    roles, outputs = in_precision(one_way("peephole", "norm"), np.float32), []
    case = case_of(UNI, roles=roles)
    for step in roles["input"].swapaxes(0, 1):
        roles["output_state"], roles["cell_state"] = by_the_equations(roles | {"input": step})
        outputs.append(roles["output_state"])
    assert verdict(case, np.stack(outputs, axis=1)) == "pass"
    assert verdict(case, np.stack(outputs, axis=1) * 1.02) == "mismatch"


def test_a_sum_may_start_from_its_bias():
    """In float16, 2048 swallows every product."""
    ones = np.ones((1, 40), np.float16)
    roles = {"input": ones, "input_weights": ones, "bias": np.float16([2048])}
    roles |= {"state": ones[:, :1], "recurrent_weights": ones[:, :1]}
    case = case_of("RNN", roles=roles)
    assert verdict(case, [[2048]], [[2048]]) == "pass"
    assert verdict(case, [[1900]], [[1900]]) == "mismatch"


def test_svdf_may_sum_in_any_order():
    x, state = np.float32(SEQUENCE[:, 0]), np.float32(SEQUENCE.reshape(2, 12))
    features, times = np.float32(SEQUENCE[0]), np.float32(SEQUENCE[1])
    roles = {"input": x, "feature_weights": features, "time_weights": times, "state": state}
    case = case_of("SVDF", roles=roles | {"bias": [0.5, -2.0]}, rank=2)
    memory = np.dstack([state.reshape(2, 4, 3)[..., :2], x @ features.T])
    new_state = np.pad(memory[..., 1:], [(0, 0), (0, 0), (0, 1)]).reshape(2, 12)
    output = (memory * times).reshape(2, 2, 6)[..., ::-1].cumsum(axis=2)[..., -1] + [0.5, -2]
    assert verdict(case, new_state, output) == "pass"
    assert verdict(case, new_state, output + 1e-4) == "mismatch"


@pytest.mark.parametrize("parts", COMBINATIONS, ids="+".join)
def test_quantized_lstm_may_round_at_every_step_or_only_once(parts):
    roles = in_integers(cell(*parts))
    case = case_of(QUANTIZED, roles=roles, hidden_zero_point=9)
    output, cell_state = by_the_equations(cell(*parts))
    output, cell_state = np.rint(output * 2**7 + 9), np.rint(cell_state * 2**11)
    assert verdict(case, *compute(QUANTIZED, roles=roles, hidden_zero_point=9)) == "pass"
    assert verdict(case, output, cell_state, output) == "pass"
    assert verdict(case, output, cell_state + 8, output) == "mismatch"
    assert verdict(case, output, cell_state, output + 3) == "mismatch"


def test_quantized_lstm_may_take_the_variance_in_one_pass(monkeypatch):
    """Sums of about 5, a little apart, whose mean square has 1 / 10 in 20 bits."""

    def in_one_pass(steps):
        mean = np.trunc(steps.mean(axis=1, keepdims=True) * 2**10) / 2**10
        squares = (steps**2).sum(axis=1, keepdims=True) * (2**20 // 10) / 2**20
        return (steps - mean) / np.sqrt(np.floor(squares - mean**2))

    roles = cell("norm", width=7, units=10)
    roles["input"][:] = 0.75
    for gate in ("input", "forget", "cell", "output"):
        roles[f"input_to_{gate}"][:] = 122 / 128
        roles[f"input_to_{gate}"][0, 0] = 113 / 128
        roles[f"recurrent_to_{gate}"][:] = 0
    roles = in_integers(roles)
    exact = compute(QUANTIZED, roles=roles)
    with monkeypatch.context() as patch:
        patch.setattr(fixed_point, "normalize", in_one_pass)
        rough = compute(QUANTIZED, roles=roles)
    assert abs(rough[1] - exact[1]).max() > 100
    assert verdict(case_of(QUANTIZED, roles=roles), *rough) in ("pass", "inconclusive")


def test_16bit_lstm_may_compute_in_fixed_point():
    """Equal widths cross the weights whole, so QUANTIZED_LSTM can stand in for a driver."""
    roles = cell(width=6)
    roles["cell_state"] *= 24
    crossed = roles | {"input": roles["output_state"], "output_state": roles["input"]}
    signed = in_integers(crossed)
    signed["output_state"] = quantized(roles["input"] * 128, 2**-7, 0, "quant8_asymm_signed")
    _, cell_state, output = compute(QUANTIZED, roles=signed)
    case = case_of(SIXTEEN, roles=in_unsigned_integers(roles))
    assert verdict(case, cell_state, output.astype(int) + 128) == "pass"
    assert verdict(case, cell_state + 12, output.astype(int) + 128) == "mismatch"
