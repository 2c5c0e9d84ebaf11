import numpy as np
import pytest

from conformance.evaluate.expected import run_reference
from tests.ops.support import load, quantized

ROWS = {"type": "int32", "data": [7, -2, 30]}


def bounds(**keys):
    (case,) = load(**keys)
    (only,) = run_reference(case, 60).bounds
    return only.low.tolist(), only.high.tolist()


def neighbours_in_float16(value):
    nearest = np.float16(value)
    other = np.nextafter(nearest, np.float16(np.sign(value - float(nearest)) * np.inf))
    return sorted([float(nearest), float(other)])


def test_relaxed_parts_may_be_rounded_before_they_are_joined():
    inputs = {"a": {"data": [0.1]}, "b": {"data": [3]}}
    low, high = neighbours_in_float16(0.1)
    assert bounds(op="CONCATENATION", inputs=inputs, relaxed=True) == ([low, 3], [high, 3])


def test_only_a_converted_part_gets_a_step():
    inputs = {"a": quantized([10], 1), "b": quantized([11], 0.3)}
    outputs = {"y": {"scale": 1}}
    assert bounds(op="CONCATENATION", inputs=inputs, outputs=outputs) == ([10, 2], [10, 4])


@pytest.mark.parametrize(
    ("op", "x", "params"),
    [
        ("PAD_V2", {"data": [1]}, {"paddings": [[1, 0]]}),
        ("FILL", {"type": "int32", "data": [1]}, {}),
    ],
)
def test_a_value_may_be_rounded_only_where_relaxed(op, x, params):
    def ends(**keys):
        both = bounds(op=op, inputs={"x": x}, params=params | {"value": 0.1}, **keys)
        return [end[0] for end in both]

    assert ends() == [np.float32(0.1)] * 2
    assert ends(relaxed=True) == neighbours_in_float16(0.1)


def test_rank_ignores_uncertain_values():
    assert bounds(op="RANK", inputs={"x": {"data": [[0.1]]}}, relaxed=True) == (2, 2)


def hashed(seeds, x=ROWS, projection="dense", **keys):
    inputs = {"seeds": {"data": seeds}, "x": x} | keys.pop("more", {})
    return bounds(op="LSH_PROJECTION", inputs=inputs, params={"projection": projection}, **keys)


def test_a_seed_that_may_be_rounded_opens_only_its_own_bit():
    assert hashed([[0.5, -1, 2]], relaxed=True) == ([1, 0, 1], [1, 0, 1])
    assert hashed([[0.5, 0.1, 2]], relaxed=True) == ([1, 0, 1], [1, 1, 1])
    assert hashed([[0.5, 0.1, 2]], projection="sparse", relaxed=True) == ([5], [7])


def test_a_computed_zero_may_be_hashed_with_either_sign():
    low, high = hashed([[0.5, 0, 2]])
    assert low == high
    operations = [
        {"op": "NEG", "inputs": ["x"], "outputs": ["seeds"]},
        {
            "op": "LSH_PROJECTION",
            "inputs": ["seeds", "rows"],
            "params": {"projection": "dense"},
            "outputs": ["bits"],
        },
    ]
    inputs = {"x": {"data": [[-0.5, 0, -2]]}, "rows": ROWS}
    assert bounds(inputs=inputs, operations=operations, outputs={"bits": {}}) == (
        [1, 0, 1],
        [1, 1, 1],
    )


def test_rows_that_may_be_rounded_open_every_bit():
    low, high = hashed([[0.5, -1]], {"data": [0.1]})
    assert low == high
    assert hashed([[0.5, -1]], {"data": [0.1]}, relaxed=True) == ([0, 0], [1, 1])


def test_an_open_sign_bit_allows_any_number():
    seeds = [[0.1, *range(31)]]
    assert hashed(seeds, projection="sparse", relaxed=True) == ([-(2**31)], [2**31 - 1])


def test_hashes_that_cancel_leave_the_bit_open():
    twice = {"type": "int32", "data": [7, 7]}
    assert hashed([[0.5]], twice, more={"weights": {"data": [1, -1]}}) == ([0], [1])
    low, high = hashed([[0.5]], twice, more={"weights": {"data": [1, -0.999]}})
    assert low == high
