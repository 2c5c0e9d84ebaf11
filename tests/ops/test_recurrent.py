import numpy as np
import pytest

from tests.ops.support import compute, feature_level, refusal

UNI, BI = "UNIDIRECTIONAL_SEQUENCE_RNN", "BIDIRECTIONAL_SEQUENCE_RNN"
BATCHES, STEPS, WIDTH = 2, 4, 5


def integers(*shape, seed=0):
    return np.random.default_rng([seed, *shape]).integers(-2, 3, shape).astype(float)


def cell(units, width=WIDTH, prefix=""):
    shapes = {
        "input_weights": (units, width),
        "recurrent_weights": (units, units),
        "bias": (units,),
        "state": (BATCHES, units),
    }
    return {prefix + role: integers(*shape) for role, shape in shapes.items()}


SEQUENCE, AUX = integers(BATCHES, STEPS, WIDTH), integers(BATCHES, STEPS, 7)
ONE_STEP = {"input": SEQUENCE[:, 0], **cell(3)}
ONE_WAY = {"input": SEQUENCE, **cell(3)}
BOTH_WAYS = {"input": SEQUENCE, **cell(3, prefix="fw_"), **cell(6, prefix="bw_")}
CROSS = {"aux_input": AUX, "fw_aux_weights": integers(3, 7), "bw_aux_weights": integers(6, 7)}
PARALLEL = {"aux_input": AUX, **cell(6, 7, "bw_")}
SVDF = {
    "input": integers(2, 5),
    "feature_weights": integers(6, 5),
    "time_weights": integers(6, 4),
    "state": np.zeros((2, 24)),
}


def test_rnn_is_one_dense_layer_over_input_and_state():
    row = np.hstack([ONE_STEP["input"], ONE_STEP["state"]])
    weights = np.hstack([ONE_STEP["input_weights"], ONE_STEP["recurrent_weights"]])
    expected = np.clip(row @ weights.T + ONE_STEP["bias"], -1, 1)
    np.testing.assert_array_equal(
        compute("RNN", roles=ONE_STEP, activation="relu1"), [expected] * 2
    )


def test_a_sequence_is_its_steps_chained():
    outputs, last = compute(UNI, roles=ONE_WAY, activation="relu6", outputs=[{}, {}])
    state = ONE_WAY["state"]
    for time in range(STEPS):
        roles = ONE_WAY | {"input": SEQUENCE[:, time], "state": state}
        state, _ = compute("RNN", roles=roles, activation="relu6")
        np.testing.assert_array_equal(outputs[:, time], state)
    np.testing.assert_array_equal(last, state)


@pytest.mark.parametrize(("op", "roles"), [(UNI, ONE_WAY), (BI, BOTH_WAYS | CROSS)])
def test_time_major_only_swaps_two_dimensions(op, roles):
    params = {"merge_outputs": True} if op == BI else {}
    swapped = {role: x.swapaxes(0, 1) if x.ndim == 3 else x for role, x in roles.items()}
    result = compute(op, roles=swapped, time_major=True, **params)
    np.testing.assert_array_equal(result.swapaxes(0, 1), compute(op, roles=roles, **params))


def test_the_backward_cell_runs_over_the_reversed_sequence():
    forward, backward, *states = compute(BI, roles=BOTH_WAYS, outputs=[{}] * 4)
    reversed_ = compute(UNI, roles={"input": SEQUENCE[:, ::-1], **cell(6)})
    np.testing.assert_array_equal(forward, compute(UNI, roles=ONE_WAY))
    np.testing.assert_array_equal(backward, reversed_[:, ::-1])
    np.testing.assert_array_equal(np.hstack(states), np.hstack([forward[:, -1], backward[:, 0]]))
    merged = compute(BI, roles=BOTH_WAYS, merge_outputs=True)
    np.testing.assert_array_equal(merged, np.dstack([forward, backward]))


def test_cross_linking_is_a_wider_input():
    wider = BOTH_WAYS | {"input": np.dstack([SEQUENCE, AUX])}
    for way in ("fw", "bw"):
        role = f"{way}_input_weights"
        wider[role] = np.hstack([wider[role], CROSS[f"{way}_aux_weights"]])
    np.testing.assert_array_equal(
        compute(BI, roles=BOTH_WAYS | CROSS, merge_outputs=True),
        compute(BI, roles=wider, merge_outputs=True),
    )


def test_parallel_linking_gives_each_cell_its_own_input():
    forward, backward = compute(BI, roles=BOTH_WAYS | PARALLEL)
    reversed_ = compute(UNI, roles={"input": AUX[:, ::-1], **cell(6, 7)})
    np.testing.assert_array_equal(forward, compute(UNI, roles=ONE_WAY))
    np.testing.assert_array_equal(backward, reversed_[:, ::-1])


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_svdf_convolves_the_past_inputs_with_a_kernel_of_low_rank(rank):
    frames, state, bias = integers(6, 2, 5), SVDF["state"], integers(6 // rank)
    for frame in frames:
        roles = SVDF | {"input": frame, "state": state, "bias": bias}
        state, output = compute("SVDF", roles=roles, rank=rank)
    over_time = SVDF["time_weights"].reshape(-1, rank, 4)
    over_features = SVDF["feature_weights"].reshape(-1, rank, 5)
    expected = np.einsum("urt,urf,tbf->bu", over_time, over_features, frames[-4:]) + bias
    np.testing.assert_array_equal(output, expected)


@pytest.mark.parametrize(
    ("op", "roles", "keys", "message"),
    [
        ("RNN", ONE_STEP | cell(3, 4), {}, "input_weights must have shape [3, 5], not [3, 4]"),
        ("RNN", ONE_STEP | {"bias": [1.0]}, {}, "bias must have shape [3], not [1]"),
        ("RNN", ONE_STEP | {"state": [[1.0]]}, {}, "state must have shape [2, 3], not [1, 1]"),
        (
            "RNN",
            ONE_STEP | {"recurrent_weights": integers(3, 2)},
            {},
            "recurrent_weights must have shape [3, 3], not [3, 2]",
        ),
        (UNI, ONE_STEP, {}, "input must have rank 3, not [2, 5]"),
        (UNI, ONE_WAY, {"time_major": True}, "state must have shape [4, 3], not [2, 3]"),
        (
            BI,
            BOTH_WAYS | CROSS | {"bw_aux_weights": None},
            {},
            "bw_aux_weights must have a value where fw_aux_weights has one, not be omitted",
        ),
        (
            BI,
            BOTH_WAYS | CROSS | {"aux_input": None},
            {},
            "fw_aux_weights must be omitted where aux_input is, not have a value",
        ),
        (
            BI,
            BOTH_WAYS | CROSS | {"aux_input": AUX[:, 1:]},
            {},
            "aux_input must have shape [2, 4, 7], not [2, 3, 7]",
        ),
        (
            BI,
            BOTH_WAYS,
            {"merge_outputs": True, "outputs": [{}, {}]},
            "the number of outputs must be 1 with these parameters, not 2",
        ),
        ("SVDF", SVDF, {"rank": 0}, "rank must be at least 1, not 0"),
        ("SVDF", SVDF, {"rank": 4}, "rank must divide the number of filters, 6, not 4"),
        ("SVDF", SVDF | {"bias": integers(6)}, {"rank": 2}, "bias must have shape [3], not [6]"),
        (
            "SVDF",
            SVDF | {"state": integers(2, 18)},
            {},
            "state must have shape [2, 24], not [2, 18]",
        ),
    ],
)
def test_refusals(op, roles, keys, message):
    assert refusal(op, roles=roles, **keys) == f"{op}: {message}"


def test_time_major_of_the_unidirectional_rnn_is_0_or_1():
    roles = ONE_WAY | {"time_major": {"type": "INT32", "data": 2}}
    assert refusal(UNI, roles=roles) == f"{UNI}: time_major must be 0 or 1, not 2"


def test_feature_levels():
    halves = {role: x.astype(np.float16) for role, x in ONE_STEP.items()}
    assert feature_level("RNN", roles=ONE_STEP) == feature_level("SVDF", roles=SVDF) == 1
    assert feature_level("RNN", roles=halves) == feature_level(UNI, roles=ONE_WAY) == 3
    assert feature_level(UNI, roles=ONE_WAY, outputs=[{}, {}]) == 4
    assert feature_level(BI, roles=BOTH_WAYS | CROSS) == 3
    assert feature_level(BI, roles=BOTH_WAYS | PARALLEL) == 4
    assert feature_level(BI, roles=BOTH_WAYS, merge_outputs=True, outputs=[{}] * 3) == 4
