import itertools

import numpy as np
import pytest

from conformance.ops.framework.nondeterminism import Unspecified
from conformance.ops.recurrent import fixed_point
from conformance.reference import Executor
from tests.ops.support import case_of, compute, feature_level, quantized, refusal

UNI, BI = "UNIDIRECTIONAL_SEQUENCE_LSTM", "BIDIRECTIONAL_SEQUENCE_LSTM"
QUANTIZED, SIXTEEN = "QUANTIZED_LSTM", "QUANTIZED_16BIT_LSTM"
PARTS = ("cifg", "peephole", "projection", "norm")
COMBINATIONS = [each for count in range(5) for each in itertools.combinations(PARTS, count)]
SEQUENCE = np.random.default_rng(1).uniform(-1, 1, (2, 4, 3))


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


ACTIVATIONS = {
    "none": lambda x: x,
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "tanh": np.tanh,
    "sigmoid": sigmoid,
}


def cell(*parts, width=3, units=6):
    """The roles of one step, with these optional parts."""
    outputs = 5 if "projection" in parts else units
    shapes = {"input": (2, width), "output_state": (2, outputs), "cell_state": (2, units)}
    for gate in ("input", "forget", "cell", "output")["cifg" in parts :]:
        shapes[f"input_to_{gate}"] = units, width
        shapes[f"recurrent_to_{gate}"] = units, outputs
        shapes[f"{gate}_bias"] = units
        if "peephole" in parts and gate != "cell":
            shapes[f"cell_to_{gate}"] = units
        if "norm" in parts:
            shapes[f"{gate}_norm"] = units
    if "projection" in parts:
        shapes |= {"projection": (outputs, units), "projection_bias": outputs}
    rng = np.random.default_rng(0)
    return {role: rng.integers(-63, 64, shape) / 128 for role, shape in shapes.items()}


def one_way(*parts):
    return cell(*parts) | {"input": SEQUENCE}


def both_ways(forward, backward):
    cells = {"fw": forward, "bw": backward}
    roles = {
        f"{way}_{role}": x for way in cells for role, x in cells[way].items() if role != "input"
    }
    return roles | {"input": SEQUENCE}


def by_the_equations(roles, activation="tanh", cell_clip=np.inf, projection_clip=np.inf):
    """The documentation's, one batch at a time. Gives the output and the cell state."""
    g = ACTIVATIONS[activation]

    def gate(name, x, h, c):
        total = roles[f"input_to_{name}"] @ x + roles[f"recurrent_to_{name}"] @ h
        total += roles.get(f"cell_to_{name}", 0) * c
        if f"{name}_norm" in roles:
            total = (total - total.mean()) / total.std() * roles[f"{name}_norm"]
        return total + roles[f"{name}_bias"]

    def step(x, h, c):
        f = sigmoid(gate("forget", x, h, c))
        i = sigmoid(gate("input", x, h, c)) if "input_bias" in roles else 1 - f
        c = (f * c + i * g(gate("cell", x, h, c))).clip(-cell_clip, cell_clip)
        h = sigmoid(gate("output", x, h, c)) * g(c)
        if "projection" in roles:
            h = roles["projection"] @ h + roles["projection_bias"]
            h = h.clip(-projection_clip, projection_clip)
        return h, c

    steps = map(step, roles["input"], roles["output_state"], roles["cell_state"])
    return [np.array(rows) for rows in zip(*steps, strict=True)]


def assert_close(actual, expected, tolerance=1e-5):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("parts", COMBINATIONS, ids="+".join)
def test_lstm_follows_the_equations(parts):
    clips = {"cell_clip": 0.25, "projection_clip": 0.0625 if "norm" in parts else 0.375}
    scratch, *states, output = compute("LSTM", roles=cell(*parts), **clips)
    assert_close(np.hstack(states), np.hstack(by_the_equations(cell(*parts), **clips)))
    np.testing.assert_array_equal(output, states[0])
    assert scratch.shape == (2, 18 if "cifg" in parts else 24)


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_lstm_activations(activation):
    roles = cell() | {"cell_bias": np.linspace(-9, 15, 6)}
    states = compute("LSTM", roles=roles, activation=activation)[1:3]
    assert_close(states, by_the_equations(roles, activation))


def test_equal_sums_normalize_to_zero():
    roles = cell("norm", units=1)
    plain = {role: x * ("_to_" not in role) for role, x in roles.items() if "norm" not in role}
    assert_close(compute("LSTM", roles=roles)[3], compute("LSTM", roles=plain)[3])


def test_only_the_scratch_buffer_is_unspecified():
    case, executor = case_of("LSTM", roles=cell()), Executor()
    results = executor.execute(case.model, case.inputs)
    assert list(map(executor.nondeterminism_of, results)) == [Unspecified(), None, None, None]


def test_a_sequence_is_its_steps_chained():
    roles = one_way(*PARTS[1:])
    outputs, *last = compute(UNI, roles=roles, outputs=[{}] * 3)
    for time in range(4):
        states = by_the_equations(roles | {"input": SEQUENCE[:, time]})
        roles["output_state"], roles["cell_state"] = states
        assert_close(outputs[:, time], states[0])
    assert_close(np.hstack(last), np.hstack(states))


def test_each_direction_has_its_own_parts():
    forward, backward = one_way("cifg", "norm"), one_way("peephole", "projection")
    results = compute(BI, roles=both_ways(forward, backward), outputs=[{}] * 6)
    fw = compute(UNI, roles=forward, outputs=[{}] * 3)
    bw = compute(UNI, roles=backward | {"input": SEQUENCE[:, ::-1]}, outputs=[{}] * 3)
    for actual, expected in zip(results, [fw[0], bw[0][:, ::-1], *fw[1:], *bw[1:]], strict=True):
        assert_close(actual, expected)


def test_cross_linking_is_a_wider_input():
    wide = both_ways(cell("cifg"), cell())
    linked = wide | {"input": SEQUENCE[..., :1], "aux_input": SEQUENCE[..., 1:]}
    for role in filter(lambda role: "input_to" in role, wide):
        linked[role], linked[role.replace("input_to", "aux_to")] = np.hsplit(wide[role], [1])
    assert_close(compute(BI, roles=linked), compute(BI, roles=wide))


def in_integers(roles):
    """For QUANTIZED_LSTM, with no loss."""
    tensors = {}
    for role, x in roles.items():
        type_, scale, zero_point = "quant8_symm", 2**-7, 0
        if role in ("input", "output_state"):
            type_, zero_point = "quant8_asymm_signed", 9
        elif role.startswith("cell_to") or role.endswith(("_norm", "cell_state")):
            type_, scale = "quant16_symm", 2**-11
        elif role.endswith("_bias"):
            type_, scale = "int32", 2**-21 if role.replace("bias", "norm") in roles else 2**-14
        tensors[role] = quantized(x / scale + zero_point, scale, zero_point, type_)
    return tensors


@pytest.mark.parametrize("parts", COMBINATIONS, ids="+".join)
def test_quantized_lstm_stays_near_the_equations(parts):
    clips = {"cell_clip": 0.25, "projection_clip": 0.375}
    roles = in_integers(cell(*parts))
    state, cell_state, output = compute(QUANTIZED, roles=roles, hidden_zero_point=9, **clips)
    expected = by_the_equations(cell(*parts), **clips)
    assert_close(output, expected[0] * 2**7 + 9, 1.5)
    assert_close(cell_state, expected[1] * 2**11, 2)
    np.testing.assert_array_equal(state, output)


def test_an_omitted_clip_is_none():
    roles, omitted = in_integers(cell("projection")), {"type": "FLOAT32", "omitted": True}
    result = compute(QUANTIZED, roles=roles | {"cell_clip": omitted, "projection_clip": omitted})
    np.testing.assert_array_equal(np.hstack(result), np.hstack(compute(QUANTIZED, roles=roles)))


def test_fixed_point_functions_are_near_the_true_ones():
    x = np.arange(-(2**15), 2**15) / 2**10
    assert_close(fixed_point.sigmoid(x), sigmoid(x), 0.0002)
    assert_close(fixed_point.tanh(x), np.tanh(x), 0.0004)
    assert not fixed_point.normalize(np.full((1, 3), 7.0)).any()


def in_unsigned_integers(roles):
    """For QUANTIZED_16BIT_LSTM, with no loss."""
    tensors = {role: quantized(x * 128 + 128, 2**-7, 128) for role, x in roles.items()}
    for role in filter(lambda role: role.endswith("bias"), roles):
        tensors[role] = quantized(roles[role] * 2**14, 2**-14, type="int32")
    cell_state = quantized(roles["cell_state"] * 2**11, 2**-11, type="quant16_symm")
    return tensors | {"cell_state": cell_state}


@pytest.mark.parametrize("width", [2, 6, 9])
def test_16bit_lstm_crosses_its_weights(width):
    roles = cell(width=width)
    cell_state, output = compute(SIXTEEN, roles=in_unsigned_integers(roles))
    for gate in ("input", "forget", "cell", "output"):
        pair = f"input_to_{gate}", f"recurrent_to_{gate}"
        crossed = np.hstack([roles[pair[1]], roles[pair[0]]])
        roles |= zip(pair, np.hsplit(crossed, [width]), strict=True)
    expected = by_the_equations(roles)
    assert_close(output, expected[0] * 128 + 128, 0.5)
    assert_close(cell_state, expected[1] * 2**11, 0.5)


@pytest.mark.parametrize(
    ("role", "leader"),
    [
        ("recurrent_to_input", "input_to_input"),
        ("input_bias", "input_to_input"),
        ("cell_to_input", "cell_to_forget"),
        ("cell_to_output", "cell_to_forget"),
        ("input_norm", "forget_norm"),
        ("output_norm", "forget_norm"),
    ],
)
def test_a_part_needs_all_its_tensors(role, leader):
    message = refusal("LSTM", roles=cell("peephole", "norm") | {role: None})
    assert message == f"LSTM: {role} must have a value where {leader} has one, not be omitted"


@pytest.mark.parametrize(
    ("role", "leader"),
    [
        ("input_bias", "input_to_input"),
        ("cell_to_input", "input_to_input"),
        ("input_norm", "input_to_input"),
        ("cell_norm", "forget_norm"),
        ("projection_bias", "projection"),
    ],
)
def test_a_tensor_needs_its_part(role, leader):
    message = refusal("LSTM", roles=cell("cifg", "peephole") | {role: np.ones(6)})
    assert message == f"LSTM: {role} must be omitted where {leader} is, not have a value"


@pytest.mark.parametrize("role", sorted(cell(*PARTS[1:]).keys() - {"input"}))
def test_every_tensor_has_its_shape_checked(role):
    roles = cell(*PARTS[1:])
    message = refusal("LSTM", roles=roles | {role: roles[role][..., 1:]})
    assert message.startswith(f"LSTM: {role} must have shape")


@pytest.mark.parametrize(
    ("op", "params", "message"),
    [
        ("LSTM", {"activation": 2}, "relu6 (3), tanh (4) or sigmoid (6), not 2"),
        ("LSTM", {"cell_clip": -1}, "cell_clip must be at least 0, not -1.0"),
        (QUANTIZED, {"hidden_scale": 0}, "hidden_scale must be positive and finite, not 0.0"),
        (
            QUANTIZED,
            {"cell_gate_scale": -1},
            "cell_gate_scale must be positive and finite, not -1.0",
        ),
        (QUANTIZED, {"hidden_zero_point": 128}, "must be from -128 to 127, not 128"),
        (
            QUANTIZED,
            {"hidden_scale": 2},
            "projection_bias must have scale 0.015625, not 6.1035156e-05",
        ),
    ],
)
def test_wrong_parameters_are_refused(op, params, message):
    roles = cell("projection")
    assert refusal(op, roles=in_integers(roles) if op == QUANTIZED else roles, **params).endswith(
        message
    )


@pytest.mark.parametrize(
    ("op", "role"),
    [
        (QUANTIZED, "cell_bias"),
        *((SIXTEEN, role) for role in ("output_state", "cell_state", "cell_bias", "input_to_cell")),
    ],
)
def test_wrong_scales_are_refused(op, role):
    roles = (in_integers if op == QUANTIZED else in_unsigned_integers)(cell())
    roles[role]["scale"] = 0.5
    assert refusal(op, roles=roles).startswith(f"{op}: {role} must have scale")


def test_feature_levels():
    both = both_ways(cell(), cell())
    assert feature_level("LSTM", roles=cell("peephole", "projection")) == 1
    assert feature_level("LSTM", roles=cell("norm")) == feature_level(UNI, roles=one_way()) == 3
    assert feature_level(UNI, roles=one_way(), outputs=[{}] * 3) == 4
    assert feature_level(BI, roles=both) == 3
    assert feature_level(BI, roles=both | {"aux_input": SEQUENCE}) == 4
    assert feature_level(BI, roles=both, merge_outputs=True, outputs=[{}] * 5) == 4
    assert feature_level(SIXTEEN, roles=in_unsigned_integers(cell())) == 3
    assert feature_level(QUANTIZED, roles=in_integers(cell())) == 4
