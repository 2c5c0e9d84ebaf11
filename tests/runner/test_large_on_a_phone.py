"""Tests that a large case's modes don't pile up in the host's memory on the way to a phone."""

import tracemalloc

import pytest

import conformance as api
from tests.phone.config import SERIAL
from tests.support import write_cases


def verdicts_and_peak(path, out):
    """Returns the peak as a multiple of the case's tensors."""
    (case,) = api.load_cases(path)
    tracemalloc.start()
    results = api.run([case], device=SERIAL, out=out, modes=("sync", "async", "burst")).results()
    return [each.verdict for each in results], tracemalloc.get_traced_memory()[1] / case.byte_size


@pytest.mark.slow
def test_several_modes_take_the_memory_of_one(phone):
    entry = "- {name: c, op: ADD, inputs: {a: &x {type: int32, shape: [1100000]}, b: *x}}"
    path = write_cases(phone.folder / "large.yaml", entry)
    verdicts, peak = phone.call(verdicts_and_peak, path, phone.folder / "out")
    assert verdicts == ["pass"] * 3
    assert peak < 5
