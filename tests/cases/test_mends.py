"""Tests that a newcomer's mistake says what to write, and that the case loads once that is done."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance import CaseError, load_cases
from tests.support import write_cases

X = "inputs: {x: {shape: [2]}}"
ADD = "op: ADD, inputs: {a: {data: [1, 2]}, b: {data: [3, 4]}}"
POOL = "op: MAX_POOL_2D, inputs: {x: {shape: [1, 4, 4, 2]}}"
CONV = "op: CONV_2D, inputs: {input: {shape: [1, 5, 5, 2]}}, constants: {%s}"
ONE = "op: RELU, inputs: {x: {%s}}"
EXACT = "{op: POW, operands: [x, eps], outputs: [y]}], outputs: {y: {type: float32, shape: [2]}}"


@pytest.mark.parametrize(
    ("keys", "wrong", "right"),
    [
        (f"op: ADD, {X}, constants: {{eps: {{%s}}}}", "data: 1e-5", "data: [1e-5]"),
        (f"{X}, constants: {{eps: {{%s}}}}, operations: [{EXACT}", "data: 0.5", "data: [0.5]"),
        (f"op: ADD, {X}, constants: {{%s}}", "eps: 1e-5", "eps: {data: [1e-5]}"),
        (f"op: GATHER, {X}, constants: {{i: {{data: [0]%s}}}}", "", ", type: int32"),
        (f"{ADD}, %s", "activation: relu", "params: {activation: relu}"),
        (f"{ADD}, %s", "expect: {y: [4, 6]}", "expect: [4, 6]"),
        (f"{ADD}, outputs: {{%s}}", "y: [4, 6]", "y: {expect: [4, 6]}"),
        (f"{ADD}, tolerance: %s", "1e-3", "{atol: 0.001, rtol: 0.001}"),
        (f"{ADD}, variations: [%s]", "int8", "quant8_signed"),
        (f"{X}, op: %s", "Sigmoid", "LOGISTIC"),
        (f"{X}, op: CAST, %s", "params: {to: int32}", "outputs: {y: {type: int32}}"),
        (f"{POOL}, params: {{%s: 2}}", "kernel_size", "filter"),
        (ONE, "shape: 2x3", "shape: [2, 3]"),
        (ONE % "shape: [2], %s", "range: [0, 1]", "data: {range: [0, 1]}"),
        (ONE % "shape: [2], data: %s", "zeros", "{fill: 0}"),
        (ONE % "data: %s", "[1 2 3]", "[1, 2, 3]"),
        (ONE % "shape: [2], scale: 1, type: %s", "int8", "quant8_asymm_signed"),
        (ONE % "shape: [2], scale: 1, type: %s", "quant8", "quant8_asymm"),
        (ONE % "shape: [2], type: quant8_asymm, scale: %s", "1/4", "0.25"),
        (ONE % "shape: [%s]" + ", matrix: {n: [2]}", "n", "$n"),
    ],
    ids=lambda value: value[-25:],
)
def test_the_mend_is_named_and_works(mistakes, load, keys, wrong, right):
    (found,) = mistakes(f"- {{name: t, {keys % wrong}}}")
    advice = right.removeprefix(", ").removeprefix("shape: ").partition(": {y")[0]
    assert advice in found.rpartition("; ")[2]
    assert load(f"- {{name: t, {keys % right}}}")


@pytest.mark.parametrize(
    ("keys", "advice"),
    [
        (CONV % "w: {shape: [3, 3, 2, 4]}, b: {shape: [4]}", "[output channels, height, width,"),
        (CONV % "bias: {shape: [4]}, filter: {shape: [4, 3, 3, 2]}", "taken in order"),
        (f"{X}, operations: [{{op: MUL, inputs: [x, 0.5], outputs: [y]}}]", "k: {data: [0.5]}"),
        (ONE % "shape: [$n]", "`matrix: {n: [1, 2]}`"),
        (ONE % "shape:[2]", "put a space after each colon"),
    ],
    ids=lambda value: value[-25:],
)
def test_advice(mistakes, keys, advice):
    (found,) = mistakes(f"- {{name: t, {keys}}}")
    assert advice in found


WORDS = st.sampled_from(["1", "-1", "1e-5", "x", "$n", "null", "true", "1/0", "(2", "data", "''"])
VALUES = st.recursive(
    WORDS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.builds("{{{}: {}}}".format, st.sampled_from(["x", "shape", "data", "op"]), inner)
    ),
    max_leaves=4,
)
PLACES = [
    *(ONE % f"{key}: %s" for key in ("shape", "data", "type", "scale", "fill", "min")),
    *(f"{ADD}, {key}: %s" for key in ("outputs", "expect", "params", "matrix", "tolerance", "z")),
    *(f"{X}, {key}: %s" for key in ("op", "operations", "constants", "subgraphs")),
    f"{POOL}, params: {{filter: %s}}",
]


@given(VALUES)
@pytest.mark.slow
def test_no_value_breaks_the_search_for_a_mend(tmp_path_factory, value):
    entries = "\n".join(f"- {{name: t{n}, {keys % value}}}" for n, keys in enumerate(PLACES))
    with pytest.raises(CaseError) as error:
        load_cases(write_cases(tmp_path_factory.mktemp("mends") / "t.yaml", entries))
    assert all(each.location.line > 1 and each.message for each in error.value.mistakes)
