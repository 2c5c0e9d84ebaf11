"""Models reach NNAPI as they are, and their outputs come back as NNAPI gave them."""

from dataclasses import replace

import numpy as np
import pytest

from conformance.model import Model, Operation, Quantization, Storage
from conformance.runtimes.base import Stage
from conformance.targets.protocol import OutputBuffer
from tests.targets.android.jobs import (
    POISON,
    X,
    Y,
    binary,
    run_jobs,
    statuses,
    with_constant_y,
    with_graph,
    with_operand,
)


def test_large_tensors_cross_intact(phone, transport):
    x, y = np.random.default_rng(0).random((2, 1000, 1000), np.float32)
    jobs = [binary("ADD", x, y)]
    jobs += [with_constant_y(jobs[0], storage=storage) for storage in Storage]
    outcomes = phone.call(run_jobs, jobs, transport)
    assert statuses(outcomes) == ["COMPUTED"] * 3
    assert all(np.array_equal(outcome.outputs[0], x + y) for outcome in outcomes)


def test_unknown_shapes_are_told_and_reported(phone):
    roomy = replace(binary(), outputs=[OutputBuffer(100, POISON)])
    jobs = [with_operand(binary(), 0, shape=shape) for shape in [(0,), None]]
    jobs += [with_operand(roomy, 3, shape=shape) for shape in [(0,), None]]
    outcomes = phone.call(run_jobs, jobs)
    assert [outcome.outputs[0].tolist() for outcome in outcomes] == [(X + Y).tolist()] * 4


@pytest.mark.parametrize("size", [0, 8])
def test_too_small_an_output_fails_by_name(phone, size):
    job = replace(with_operand(binary(), 3, shape=(0,)), outputs=[OutputBuffer(size, POISON)])
    (outcome,) = phone.call(run_jobs, [job])
    assert (outcome.stage, outcome.error.name) == (Stage.EXECUTE, "OUTPUT_INSUFFICIENT_SIZE")


def test_invalid_models_are_left_for_nnapi_to_refuse(phone):
    invalid = [
        with_constant_y(binary(), value=Y[:2]),
        with_constant_y(binary(), value=Y[:2], storage=Storage.SHARED),
        with_constant_y(binary(), value=Y[:0], storage=Storage.SHARED),
        with_graph(binary(), operations=(Operation("ADD", (0, 1), (3,)),)),
        with_graph(binary(), operations=(Operation("ADD", (0, 1, 99), (3,)),)),
        with_graph(binary(), outputs=(0,)),
        with_operand(binary(), 0, quantization=Quantization(channel_scales=(0.0, 0.0, 0.0))),
    ]
    *refused, valid = phone.call(run_jobs, [*invalid, binary()])
    assert [(outcome.stage, outcome.error.name) for outcome in refused] == [
        (Stage.BUILD, "BAD_DATA")
    ] * len(invalid)
    assert statuses([valid]) == ["COMPUTED"]


def test_an_omitted_input_reaches_nnapi(start_phone):
    (outcome,) = start_phone().call(run_jobs, [replace(binary(), inputs=[X, None])])
    assert outcome.message.startswith("ANeuralNetworksExecution_compute returned")


def test_jobs_that_nnapi_cant_be_given_keep_their_places(phone):
    empty = with_operand(replace(binary(), inputs=[X[:0], Y]), 0, shape=(0,))
    too_wide = with_operand(binary(), 3, shape=(2**40,))
    outcomes = phone.call(run_jobs, [empty, binary(), too_wide, binary("SUB")])
    assert statuses(outcomes) == ["UNAVAILABLE", "COMPUTED", "LOST", "COMPUTED"]
    assert outcomes[3].outputs[0].tolist() == (X - Y).tolist()


def test_what_api_27_lacks_is_unavailable(start_phone):
    relaxed = replace(binary(), model=Model(binary().model.main, relaxed=True))
    jobs = [relaxed, with_operand(binary(), 3, shape=(0,)), binary()]
    outcomes = start_phone(api_level=27).call(run_jobs, jobs)
    assert statuses(outcomes) == ["UNAVAILABLE", "UNAVAILABLE", "COMPUTED"]
    assert "relaxComputationFloat32toFloat16" in outcomes[0].message
    assert outcomes[2].outputs[0].tolist() == (X + Y).tolist()


@pytest.mark.parametrize("libraries", [("libandroid.so",), ("libcutils.so",), ()])
def test_shared_memory_comes_from_whatever_the_phone_has(start_phone, libraries):
    outcomes = start_phone(ashmem_libraries=libraries).call(run_jobs, [binary()])
    assert statuses(outcomes) == ["COMPUTED"]
